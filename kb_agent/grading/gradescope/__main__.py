"""Grades the submission in Gradescope's folders, as `course grade` would, and writes results.json.

Students see at once how they do on the visible tests, from a run that has no hidden test and no
seed. The scored tests are shown when the instructor publishes the grades.
"""

import sys
from typing import Any, NoReturn

import msgspec
import nbformat

from kb_agent.files import InputError, read_bytes, write_whole
from kb_agent.files.bundled import PACKAGE
from kb_agent.grading.autograde.explaining import Explainer
from kb_agent.grading.autograde.sandbox import Sandbox
from kb_agent.grading.autograde.submission import Autograder, Marked
from kb_agent.grading.gradescope.bundle import PACKED, Packed
from kb_agent.grading.holds import Reason
from kb_agent.grading.lms.identities import EMAIL, Identity
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.masters.ownership import ids_of, is_problem_set, why_not_theirs
from kb_agent.grading.masters.versions import Versions
from kb_agent.grading.reports.feedback import said_by, shown_by
from kb_agent.grading.reports.wording import with_step_names
from kb_agent.grading.storage.archives import SUBMISSION_SIZE
from kb_agent.grading.storage.seed import SEED_VARIABLE
from kb_agent.notebook.cells import Json, step_names
from kb_agent.notebook.matching.student_ids import plain_id

_SOURCE = PACKAGE.parent
_ROOT = _SOURCE.parent
_SUBMISSION = _ROOT / "submission"
_METADATA = _ROOT / "submission_metadata.json"


def main() -> None:
    """Whatever is printed is for the instructor. If grading fails, no score is written."""
    packed = msgspec.json.decode(read_bytes(_SOURCE / PACKED, SUBMISSION_SIZE), type=Packed)
    whole = {name: Versions(*each) for name, each in packed.notebooks.items()}
    task = Assignment.of(packed.name, whole, packed.support, packed.seed)
    box = _sandbox(task.seed)
    autograder = Autograder(task, box, packed.seconds, packed.megabytes)
    autograder.rehearse(lambda message: print("warning:", message))
    if "--rehearse" in sys.argv:
        return
    is_secret = any(
        s.whole["source"] != s.given.source for m in task.masters for s in m.having("test")
    )
    public, seen = _sandbox(""), None
    if is_secret or box.unconfined:  # first, so that the scored run can have left it nothing
        visible = Autograder(task.as_released(), public, packed.seconds, packed.megabytes)
        visible.try_masters()
        seen = visible.mark(_SUBMISSION)
    marked = autograder.mark(_SUBMISSION)
    print(marked.status, *marked.notes, sep="\n")
    if "error" in (marked.status, seen and seen.status):
        sys.exit("; ".join(marked.notes + (seen.notes if seen else [])))
    if cause := _wrong_id(task, marked, packed.students):
        advice = "Submit the problems of your own id, or ask your instructor to give a score."
        _withhold(f"This has no score, as {cause}. {advice}", cause)
    if doubts := [str(h) for h in marked.holds if h.reason is Reason.ALTERED]:
        _withhold("This has no score until your instructor has read it.", "; ".join(doubts))
    explained = _notebooks(marked)
    again = None if box.unconfined else public
    Explainer(task, again, packed.seconds, packed.megabytes).explain(explained, _SUBMISSION)
    tests = _tests(task, marked, explained, "after_published" if is_secret else "visible")
    trials = [
        {key: test[key] for key in ("status", "output", "visibility")}
        | {"name": f"Visible tests: {test['name']}"}
        for test in (_tests(task, seen, _notebooks(seen), "visible") if seen and seen.marks else [])
    ]
    results = {
        "score": round(sum(test["score"] for test in tests), 4),
        "output": "\n".join(_notes(task, seen or marked)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": marked.status, "notes": marked.notes},
        "tests": trials + tests,
    }
    _write(results)


def _withhold(to_student: str, cause: str) -> NoReturn:
    """Gradescope cannot hold a score, so the run fails, and the instructor sees why."""
    _write({"output": to_student, "output_format": "text", "stdout_visibility": "hidden"})
    sys.exit(f"no score was written: {cause}")


def _write(results: Json) -> None:
    write_whole(
        _ROOT / "results" / "results.json", msgspec.json.format(msgspec.json.encode(results))
    )


def _wrong_id(task: Assignment, marked: Marked, students: list[set[str]]) -> str | None:
    """Why a problem set may not be the work of those who submitted it, if it may not."""
    sets = [m for m in task.masters if is_problem_set(m) and m.name in marked.notebooks]
    if not sets or not _METADATA.exists():
        return None
    ids: set[str] = set()
    for user in msgspec.json.decode(read_bytes(_METADATA, SUBMISSION_SIZE)).get("users", []):
        email, number = (str(user.get(key) or "") for key in ("email", "sid"))
        exact = {plain_id(each) for each in (email, number) if each}
        listed = [known for known in students if known & exact]
        ids.update(ids_of(Identity(number, keys={EMAIL: email})), *listed)
    causes = (why_not_theirs(master, marked.notebooks[master.name], ids) for master in sets)
    return next(filter(None, causes), None) if ids else None  # a trial run has no user


def _sandbox(seed: str) -> Sandbox:
    private = (_SOURCE / PACKED).parent
    box = Sandbox([private, _ROOT / "results"], {SEED_VARIABLE: seed} if seed else {})
    if box.walls != "bubblewrap":  # as in most containers
        private.chmod(0o700)
        if not box.run_as("nobody") and box.unconfined:
            raise InputError(f"students' code cannot be confined here ({box.unconfined.why})")
    return box


def _notebooks(marked: Marked) -> dict[str, Any]:
    return {name: nbformat.from_dict(each) for name, each in marked.notebooks.items()}  # type: ignore[no-untyped-call]


def _tests(task: Assignment, marked: Marked, shown: dict[str, Any], visibility: str) -> list[Json]:
    """Each test's score in `marked`, with its outputs in the notebooks that are `shown`."""
    tests = []
    for master in task.masters:
        steps = step_names(task.notebooks[master.name].released)
        ran = shown[master.name].cells if master.name in shown else []
        cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in ran}
        for test in master.having("test"):
            mark = marked.marks.get(master.name, {}).get(test.name)
            score = (mark and mark.score) or 0.0
            errors, printed, worked = [f"{master.file} is absent or unreadable"], "", []
            if cell := cells.get(test.name):
                errors, printed = said_by(cell, steps)
                worked = shown_by(cell, "text/markdown")
            tests.append(
                {
                    "name": f"{master.name}, {steps[test.name]}",
                    "score": score,
                    "max_score": test.points,
                    "status": "passed" if score == test.points and not errors else "failed",
                    "output": "\n".join(filter(None, [printed, *errors, *worked])),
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
