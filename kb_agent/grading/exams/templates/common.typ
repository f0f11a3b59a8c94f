// What the papers and the key share. Every word comes from `data`, as a string, and stays text.

#let data = json(bytes(sys.inputs.data))
#let fonts = ("DejaVu Sans", ..json(bytes(sys.inputs.fonts)))
#let mono = ("DejaVu Sans Mono", ..fonts)

#let plain(size, body) = {
  set text(font: fonts, fallback: false, size: size, lang: "en")
  show raw: set text(font: mono, size: 1.2em)
  set table(stroke: 0.4pt, inset: (x: 0.5em, y: 0.35em))
  body
}

// Many narrow columns cannot wrap their words, so they get smaller type if they must.
#let fitted(body) = layout(room => {
  text(size: calc.clamp(room.width / measure(body).width, 0.75, 1) * 1em, body)
})

// Markdown, as `outline` in typesetting.py gives it.
#let prose(node) = {
  if node.type == "code_inline" { return raw(node.text) }
  if node.type in ("fence", "code_block") { return raw(node.text.trim(at: end), block: true) }
  if node.type == "softbreak" { return [ ] }
  if node.type == "hardbreak" { return linebreak() }
  if "text" in node { return [#node.text] }
  if node.type == "table" {
    let rows = node.parts.map(part => part.parts).join()
    let cells = rows.map(row => row.parts.map(prose)).join()
    let whole = table(columns: rows.first().parts.len(), ..cells)
    return if whole.columns.len() > 4 { fitted(whole) } else { whole }
  }
  let parts = node.parts.map(prose)
  if node.type == "bullet_list" { return list(..parts) }
  if node.type == "ordered_list" { return enum(start: node.start, ..parts) }
  if node.type == "paragraph" { return par(parts.join()) }
  if node.type == "em" { return emph(parts.join()) }
  if node.type in ("strong", "th", "heading") { return strong(parts.join()) }
  parts.join()
}

#let code(paper, size) = text(font: mono, weight: "bold", size: size, paper.code)

#let bookmark(paper) = {
  show heading: none
  heading(paper.code + " " + paper.name)
}
