"""Students who work a released problem set, with nothing but its notebook."""

import json
import re

from kb_agent.checks.problem_sets.deck import Deck


def deck_in(text):
    return Deck.from_text(re.search(r'ProblemSet\(\\?"([\w+/=]+)', text)[1])


def worked(released, student_id, answer=lambda problem: problem.solution, problems_of=None):
    """The notebook's text with an id typed, and the `answer` to each of that id's problems."""
    notebook, deck = json.loads(released), deck_in(released)
    for cell in notebook["cells"]:
        source = "".join(cell["source"]).replace('student_id = ""', f'student_id = "{student_id}"')
        if found := re.match(r"answer_(\d+) = ", source):
            problem = deck.deal(problems_of or student_id, int(found[1]))
            source = source.replace("\n\n", f"\n{answer(problem)}\n")
        cell["source"] = source
    return json.dumps(notebook)
