"""What the searches of forward.py work with.

`space` turns a ground problem into states and operators, with `axioms` for the derived facts and
`bit_matrix` for speed. `relaxation`, `landmarks` and `novelty` measure a state. `width` makes a
heuristic for greedy search of them, and `lama` is a greedy search that uses all three in turn.
`landmark_cut` is the heuristic for A*. `solving` runs the searches, and `improvement` makes their
paths cheaper.
"""
