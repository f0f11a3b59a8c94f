"""Whether the work on a problem set was done on its author's own problems.

The tests mark the problems of whatever id was typed, and say in their outputs which that was. So
the score is right for those problems, and this holds for `nbgrader autograde` too.

>>> sorted(ids_of(Identity("KAsh", "Kim Ash", {EMAIL: "kim.ash@example.edu"})))
['kash', 'kim.ash', 'kim.ash@example.edu']
"""

from collections.abc import Collection

from kb_agent.files import excerpt
from kb_agent.grading.lms.identities import EMAIL, PARTICIPANT, Identity
from kb_agent.notebook.cells import Json, Master, cells_of
from kb_agent.notebook.matching.student_ids import codes_in, marked_for, plain_id


def ids_of(student: Identity) -> set[str]:
    """All that a student may type for an id. A name is not among them: two may share it."""
    lasting = [value for kind, value in student.keys.items() if not kind.startswith(PARTICIPANT)]
    login = student.keys.get(EMAIL, "").partition("@")[0]
    return {plain_id(each) for each in [student.id, login, *lasting] if each}


def is_problem_set(master: Master) -> bool:
    """Whether `course problems` wrote it."""
    return any(codes_in(slot.given.source) for slot in master.having("answer"))


def why_not_theirs(master: Master, graded: Json, ids: Collection[str]) -> str | None:
    """Why a graded notebook may not be the work of a student who has `ids`, if it may not."""
    answers = {slot.name: slot.given for slot in master.having("answer")}
    written = [cell for cell in cells_of(graded) if cell.name in answers]
    codes = {code for cell in answers.values() for code in codes_in(cell.source)}
    if any(codes_in(cell.source) - codes for cell in written):
        return "the work was done on another problem set, or an earlier one of this name"
    typed = set(ids_marked(graded).values())
    if strange := sorted(typed - {*ids}):
        return f"the work was done under the id {excerpt(strange[0])}"
    if not typed and any(cell.gist != answers[cell.name or ""].gist for cell in written):
        return "there are answers, but no id that says whose problems they answer"
    return None


def ids_marked(graded: Json) -> dict[str | None, str]:
    """The id whose problem each test marked, by the test's name."""
    return {
        cell.get("metadata", {}).get("nbgrader", {}).get("grade_id"): student
        for cell in graded["cells"]
        for output in cell.get("outputs", [])
        if (student := marked_for("".join(output.get("data", {}).get("text/plain", ""))))
    }
