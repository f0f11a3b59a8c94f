"""A notebook as a file: reading its cells, running them, and handing the work in.

`cells` reads a notebook, whatever saved it, and `running` runs one cell, in which `lacking`
forgives imports that fail and are not used. `matching` finds a student's answers, for the grader
and for the hand-in alike.

`learning` puts the notebooks in a student's folder, and `editions` carries the work over into a
corrected one. `site_kernel` is Python's part in the course's site.

`handing_in` zips the work with its `helper_files`, and reports on its `trial`. `last_cell` does
that from inside a notebook.
"""
