"""What the kinds of problem share.

dice.py          random choices that are the same in every version of Python
reading.py       an answer's lines, and the squares, literals and sentences in them
writing.py       sentences, lists and tables, for a question or its feedback
closed_forms.py  the forms of question that an LMS can mark by itself
literals.py      literals and clauses as text
caves.py         a cave that is partly explored
"""
