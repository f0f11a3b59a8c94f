"""What the dungeon's agent finds its way with.

- ways.py searches for paths, hoping that the squares not yet seen are passable.
- survey.py cuts the floor plan into areas again, once some squares are barred.
- intention.py watches the causal links that depend on those areas.
- scouting.py and targeting.py serve it when it has no plan.
- reasons.py words the agent's decisions.
"""
