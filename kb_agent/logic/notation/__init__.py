"""The ways in which courses and books write sentences, for the parser.

`typesetting` turns LaTeX and pasted letters into plain text, `spellings` has the signs and words
that are read, and `hints` says what to write in place of those that are not. `slips` catches the
words that only look like one symbol.
"""
