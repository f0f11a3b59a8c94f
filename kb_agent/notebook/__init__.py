"""A notebook as a file: its cells, and the answers in them.

`cells` reads a notebook, whatever saved it. `matching` finds a student's answers in one, for the
grader and for the hand-in alike. `helper_files` knows which other files those answers need.
"""
