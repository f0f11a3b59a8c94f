// papers.pdf. Each paper fills an even number of pages, so the next begins on a new sheet.
#import "common.typ": *
#show: plain.with(9.5pt)
#set page(paper: data.sheet, margin: (x: 18mm, top: 22mm, bottom: 16mm))
#set par(spacing: 1.1em)

#let blank = box(width: 1fr, stroke: (bottom: 0.5pt), height: 1em)

#let title(paper) = {
  let count = data.kinds.len()
  block(below: 1.6em, text(size: 14pt, weight: "bold", data.exam))
  if paper.name == "" { [Name: #blank #h(1em) Student id: #box(width: 45mm, blank)] }
  else { text(size: 13pt, paper.name) }
  v(0.4em)
  table(
    columns: (auto, ..(1fr,) * count, auto),
    rows: (auto, auto, 8mm),
    align: center + horizon,
    [Question], ..range(1, count + 1).map(str), [Total],
    [Points], ..(str(data.points),) * count, str(data.points * count),
    [Earned],
  )
  [Write each answer on the lines under its question. Work that is right up to a slip earns part.]
}

#let lines(count) = {
  let columns = if count > 6 { 2 } else { 1 }
  let rule = box(width: 100%, height: 100%, stroke: (bottom: 0.4pt + luma(110)))
  let rows = calc.ceil(count / columns)
  grid(columns: (1fr,) * columns, column-gutter: 8mm, rows: 8mm, ..(rule,) * rows * columns)
}

// A picture a little smaller than on a screen, or as large as there is room for.
#let picture(svg, widest) = {
  let natural = measure(image(bytes(svg)))
  let factor = calc.min(0.64, widest / natural.width, 115mm / natural.height)
  image(bytes(svg), width: natural.width * factor)
}

#let question(number, kind, problem) = layout(room => {
  let first = data.kinds.position(other => other.rules == kind.rules) + 1
  let whole = {
    line(length: 100%)
    [*#number. #kind.title* #h(1fr) #data.points #if data.points == 1 [point] else [points]]
    if problem.picture == none { prose(problem.question) } else {
      let drawn = picture(problem.picture, room.width)
      let tables = problem.question.parts.filter(part => part.type == "table")
      let words = calc.max(0.45 * room.width, ..tables.map(part => 0.8 * measure(prose(part)).width))
      if words + 6mm + measure(drawn).width > room.width { prose(problem.question); align(center, drawn) }
      else { grid(columns: (1fr, auto), gutter: 6mm, prose(problem.question), drawn) }
    }
    block(stroke: (left: 1pt), inset: (left: 3mm, y: 1mm), text(size: 8.5pt,
      if first == number { prose(kind.rules) } else [The rules are those of question #first.]))
    lines(kind.lines)
  }
  // A question stays on one page with its lines, if any page can hold it.
  block(whole, breakable: measure(whole, width: room.width).height > room.height)
})

#for paper in data.papers {
  set page(
    header: [#data.course #h(1em) #data.exam #h(1fr) #paper.name #h(0.6em) #paper.id #h(1em) #code(paper, 13pt)],
    footer: context align(center, text(size: 8pt)[Page #counter(page).display()]),
  )
  counter(page).update(1)
  bookmark(paper)
  title(paper)
  for (place, problem) in paper.problems.enumerate() {
    v(2em, weak: true)
    question(place + 1, data.kinds.at(place), problem)
  }
  align(center, text(size: 8pt)[This is the end of the exam. Use any space that is left for rough work.])
  pagebreak(to: "odd", weak: true)
}
