// The rest of key.pdf: each paper's answers, and then their working.
#import "common.typ": *
#show: plain.with(8.5pt)
#set page(paper: data.sheet, margin: (x: 14mm, top: 22mm, bottom: 14mm))
#set par(spacing: 0.8em)

#let answer(place, problem) = {
  let kind = data.kinds.at(place)
  block[*#(place + 1). #kind.title* #if kind.many [†]]
  set text(size: 8.5pt, font: mono)
  set par(hanging-indent: 1.5em, spacing: 0.65em)
  for line in problem.solution.trim().split("\n") { par[#line] }
}

#for paper in data.papers {
  set page(header: [#data.exam: key #h(1fr) #paper.name #h(0.6em) #paper.id #h(1em) #code(paper, 20pt)])
  bookmark(paper)
  let answers = paper.problems.enumerate().map(each => answer(..each))
  table(columns: (1fr,) * calc.min(answers.len(), 3), inset: 2mm, stroke: 0.8pt, ..answers)
  set text(size: 7.5pt)
  columns(2, gutter: 7mm, for (place, problem) in paper.problems.enumerate() {
    block(sticky: true, above: 1.4em)[*#(place + 1). #data.kinds.at(place).title*]
    prose(problem.working)
  })
}
