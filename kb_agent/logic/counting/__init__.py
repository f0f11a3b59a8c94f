"""Model counting, for `probability` and `count_models`.

There are two counters: the sweep of exact.py, and the search of circuit.py.

probability.py     a query's share of the weight, and the error of an estimate
models.py          a knowledge base's models, their weights, and samples of them
components.py      unit propagation, and the split into independent parts
variable_order.py  the order in which one part's variables get their values
exact.py           dynamic programming along that order: read this one first
marginals.py       the way back along it, which gives each variable's probability
estimate.py        the same with a sample of the states, when there are too many
by_total.py        counting under a bound such as "exactly 10 of these", by generating functions
circuit.py         a part as the record of a DPLL search, which by_total.py evaluates
unweighted.py      `count_models`: a whole number, from such circuits
"""
