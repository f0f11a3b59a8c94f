"""What the kinds of problem share.

dice.py          random choices that are the same in every version of Python
reading.py       an answer's lines, and the squares, literals and sentences in them
writing.py       sentences, lists and tables, for a question or its feedback
closed_forms.py  the forms of question that an LMS can mark by itself
literals.py      literals and clauses as text
sentences.py     sentences at random, and their truth in a model
rewriting.py     the rules that lead to conjunctive normal form
search.py        DPLL, one move at a time
refutations.py   resolution on clauses of text
caves.py         a cave that is partly explored
clues.py         why a square is safe, deadly or in doubt, in words
"""
