"""Grades the submission in Gradescope's folders, as `course grade` would, and writes results.json.

Students see at once how they do on the visible tests, from a run that has no hidden test and no
seed. The scored tests are shown when the instructor publishes the grades.
"""

import sys

import msgspec
import nbformat

from kb_agent.files import InputError, read_bytes, write_whole
from kb_agent.files.bundled import PACKAGE
from kb_agent.grading.autograde.sandbox import Sandbox
from kb_agent.grading.autograde.submission import Autograder, Marked
from kb_agent.grading.gradescope.bundle import PACKED, Packed
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.privacy import HideSecrets
from kb_agent.grading.masters.versions import Versions
from kb_agent.grading.reports.feedback import said_by
from kb_agent.grading.reports.wording import with_step_names
from kb_agent.grading.storage.archives import SUBMISSION_SIZE
from kb_agent.grading.storage.seed import SEED_VARIABLE
from kb_agent.notebook.cells import Json, step_names

_SOURCE = PACKAGE.parent
_ROOT = _SOURCE.parent


def main() -> None:
    """Whatever is printed is for the instructor. If grading fails, no score is written."""
    packed = msgspec.json.decode(read_bytes(_SOURCE / PACKED, SUBMISSION_SIZE), type=Packed)
    whole = {name: Versions(*each) for name, each in packed.notebooks.items()}
    task = Assignment.of(packed.name, whole, packed.support, packed.seed)
    autograder = _ready(task, packed)
    if "--rehearse" in sys.argv:
        return
    marked = seen = autograder.mark(_ROOT / "submission")
    print(marked.status, *marked.notes, sep="\n")
    is_secret = any(
        s.whole["source"] != s.given.source for m in task.masters for s in m.having("test")
    )
    if is_secret and marked.status == "graded":
        visible = {name: each._replace(blank=each.released) for name, each in whole.items()}
        public = Assignment.of(task.name, visible, task.support, "")
        seen = _ready(public, packed).mark(_ROOT / "submission")
    if "error" in (marked.status, seen.status):
        sys.exit("; ".join(marked.notes + seen.notes))
    tests = _tests(task, marked, "after_published" if is_secret else "visible")
    trials = [
        {key: test[key] for key in ("status", "output", "visibility")}
        | {"name": f"Visible tests: {test['name']}"}
        for test in (_tests(task, seen, "visible") if is_secret and seen.marks else [])
    ]
    results = {
        "score": round(sum(test["score"] for test in tests), 4),
        "output": "\n".join(_notes(task, seen)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": marked.status, "notes": marked.notes},
        "tests": trials + tests,
    }
    write_whole(
        _ROOT / "results" / "results.json", msgspec.json.format(msgspec.json.encode(results))
    )


def _ready(task: Assignment, packed: Packed) -> Autograder:
    private = (_SOURCE / PACKED).parent
    box = Sandbox([private, _ROOT / "results"], {SEED_VARIABLE: task.seed} if task.seed else {})
    if box.walls != "bubblewrap":  # as in most containers
        private.chmod(0o700)
        if not box.run_as("nobody") and box.unconfined:
            cause = "students' code can be neither confined nor run as another user"
            raise InputError(f"{cause} ({box.unconfined.why})")
    autograder = Autograder(task, box, packed.seconds, packed.megabytes)
    autograder.rehearse(lambda message: print("warning:", message))
    return autograder


def _tests(task: Assignment, marked: Marked, visibility: str) -> list[Json]:
    tests = []
    for master in task.masters:
        steps, said = step_names(task.notebooks[master.name].released), {}
        if master.name in marked.notebooks:
            notebook = nbformat.from_dict(marked.notebooks[master.name])  # type: ignore[no-untyped-call]
            HideSecrets().preprocess(
                notebook, {"seed": task.seed, "nbgrader": {"assignment": task.name}}
            )
            said = {
                c.metadata.nbgrader.grade_id: said_by(c, steps)
                for c in notebook.cells
                if "nbgrader" in c.metadata
            }
        for test in master.having("test"):
            mark = marked.marks.get(master.name, {}).get(test.name)
            score = (mark and mark.score) or 0.0
            errors, printed = said.get(test.name, ([f"{master.file} is absent or unreadable"], ""))
            tests.append(
                {
                    "name": f"{master.name}, {steps[test.name]}",
                    "score": score,
                    "max_score": test.points,
                    "status": "passed" if score == test.points and not errors else "failed",
                    "output": "\n".join(filter(None, [printed, *errors])),
                    "visibility": visibility,
                    "extra_data": {"notebook": master.name, "cell": test.name},
                }
            )
    return tests


def _notes(task: Assignment, marked: Marked) -> list[str]:
    steps = {f"{name}.ipynb": step_names(each.released) for name, each in task.notebooks.items()}
    notes = [with_step_names(note, steps.get(note.partition(":")[0], {})) for note in marked.notes]
    if marked.status != "graded":
        return ["No notebook could be graded. Mend this, and submit again:", *notes]
    if task.manual_points:
        notes.append(f"Your instructor marks the other {task.manual_points:g} points.")
    return notes


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
