"""What the executive thinks with.

- places.py cuts a map into areas, and domain.pddl and domain.py tell the planner of them.
- reach.pddl and reach.py do the same for the textbook search, which needs an easier domain.
- metered_search.py calls the planner and the path search, and charges for both.
- execution.py turns a plan's steps into actions.
- dijkstra.py finds the quickest route from place to place.
"""
