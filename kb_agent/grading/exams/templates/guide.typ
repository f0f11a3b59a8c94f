// The first page of key.pdf: how to mark.
#import "common.typ": *
#show: plain.with(9.5pt)
#set page(paper: data.sheet, margin: (x: 14mm, top: 22mm, bottom: 14mm))
#set par(spacing: 0.8em)

#heading(level: 1)[Key to #data.exam]

Keep this from students. The papers follow in the order of their codes, digits first, and each has a
bookmark. A paper's answers are at the top of its page, and their working is under them.

#table(
  columns: (auto, auto, auto, 1fr),
  [], [*Question*], [*Points*], [*Where the part marks go*],
  ..for (place, kind) in data.kinds.enumerate() {
    let title = [#kind.title #if kind.many [†]]
    (str(place + 1), title, str(data.points), prose(kind.marking))
  },
)

† Other answers than the key's may be right. To have any answer marked, run this in the course's
folder, with the paper's code and the question's number, and then type what the student wrote:

#raw("kb-agent course mark " + data.code + " 1", block: true)
