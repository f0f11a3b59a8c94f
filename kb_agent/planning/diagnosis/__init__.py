"""What explanation.py works with.

`reach` knows which literals can ever hold, alone and in pairs. `regression` finds the steps that
would give one that cannot, and `causes` follows those down to what is missing. `trials` plans for
changed problems, when nothing is missing in that way. `wording` has the phrases.
"""
