"""`course adjust`: the instructor gives a score, excuses a student, or accepts a held score.

A decision outlasts regrading. It was made about the work that was there, so new work reopens it.

>>> [_decision(text, most=100) for text in ("87,5", "90%", "Excuse")]
[87.5, 90.0, 'excuse']
"""

from kb_agent.files import InputError, excerpt
from kb_agent.grading.course import Course
from kb_agent.grading.holds import Reason
from kb_agent.grading.lms.tables import number_in
from kb_agent.grading.roster import Roster
from kb_agent.grading.scores import Result, results_in
from kb_agent.grading.storage.decisions import EVERYONE, Accepted, Decisions, Given

_WORDS = {"accept": "accept", "excuse": "excuse", "excused": "excuse", "ex": "excuse"}
_WORDS |= {"undo": "undo", "none": "undo"}
_THE_CLASS = ("all", "everyone", EVERYONE)


def adjust(
    course: Course,
    assignment: str,
    student: str,
    decision: str | float,
    why: str = "",
    *,
    reason: str | None = None,
) -> list[Result]:
    """Record a decision, and give the results that it changes.

    `decision` is a score, "excuse", "accept" or "undo". `student` may be "all", to accept one
    `reason` for the whole class or to undo that.
    """
    name = course.assignment_called(assignment)
    with course.lock(), course.gradebook() as book:
        before, roster = results_in(course, name, book), Roster(course, book)
        decisions, why = Decisions.load(course.root, name), " ".join(why.split())
        choice = _decision(str(decision), before[0].max_score if before else 0.0)
        if not why and choice != "undo":
            raise InputError("say why, with --why: it is kept beside the score")
        if reason and choice not in ("accept", "undo"):
            raise InputError("--reason goes with accept or undo; a reason in words goes in --why")
        if student.casefold() in _THE_CLASS and student not in roster.people:
            _for_the_class(decisions, before, choice, why, _reason(reason))
        else:
            called = roster.called(student)
            if (result := next((r for r in before if r.student.id == called), None)) is None:
                raise InputError(f"{called} was dropped; `course roster --restore` undoes that")
            team = next(each for each in roster.teams(name) if called in each.members)
            if choice == "undo":
                _undo(decisions, roster.entries_of(called), team.entries, _reason(reason))
            elif choice == "accept":
                _accept(decisions, result, why, _reason(reason))
            else:
                score = None if isinstance(choice, str) else choice
                decisions.given[called] = Given(score, why, result.work)
        decisions.save(course.root, name)
        after = results_in(course, name, book)
    return [now for then, now in zip(before, after, strict=True) if now != then]


def _decision(text: str, most: float) -> str | float:
    if (word := text.strip().casefold()) in _WORDS:
        return _WORDS[word]
    if (number := number_in(word.removesuffix("%"))) is None or word.startswith(("+", "-")):
        raise InputError(f"{excerpt(text)} is not a whole score, accept, excuse or undo")
    score = number * most / 100 if word.endswith("%") else number
    if score > 1.5 * most:  # there is room for extra credit, but not for a slip of the finger
        raise InputError(f"{score:g} is far above the assignment's {most:g} points")
    return score


def _reason(text: str | None) -> Reason | None:
    try:
        return None if text is None else Reason(text.strip().casefold().replace("_", "-"))
    except ValueError:
        raise InputError(f"{excerpt(text or '')} is not one of {', '.join(Reason)}") from None


def _accept(decisions: Decisions, result: Result, why: str, reason: Reason | None) -> None:
    student, holds = result.student.id, [h for h in result.holds if reason in (None, h.reason)]
    if result.score is None:
        raise InputError(f"{student} has no score to accept; grade the work, or give a score")
    if not holds:
        raise InputError(f"{student}'s score is not held{f' for {reason}' if reason else ''}")
    accepted = decisions.accepted.setdefault(student, [])
    accepted += [Accepted(hold.reason, hold.facts, why, result.work) for hold in holds]


def _undo(decisions: Decisions, own: list[str], team: list[str], reason: Reason | None) -> None:
    """Forget the scores that were given to `own`, and the holds that were accepted for `team`."""
    count = len(decisions.given) + sum(map(len, decisions.accepted.values()))
    for entry in () if reason else own:
        decisions.given.pop(entry, None)
    for entry in team:
        accepted = decisions.accepted.pop(entry, [])
        if kept := [each for each in accepted if reason not in (None, each.reason)]:
            decisions.accepted[entry] = kept
    if count == len(decisions.given) + sum(map(len, decisions.accepted.values())):
        raise InputError("there is no such adjustment to undo")


def _for_the_class(
    decisions: Decisions,
    results: list[Result],
    choice: str | float,
    why: str,
    reason: Reason | None,
) -> None:
    if choice == "undo" and reason:
        _undo(decisions, [], list(decisions.accepted), reason)
        return
    if choice != "accept":
        raise InputError("for the whole class, you can accept one --reason, or undo one")
    scored = [each for each in results if each.score is not None]
    reasons = sorted({hold.reason for each in scored for hold in each.holds})
    if not reasons:
        raise InputError("no score is held")
    if reason not in reasons and (reason or len(reasons) > 1):
        raise InputError(
            f"choose with --reason from what scores are held for: {', '.join(reasons)}"
        )
    reason = reason or reasons[0]
    holds = [(each, hold) for each in scored for hold in each.holds if hold.reason == reason]
    if reason.is_about_the_assignment:
        accepted = decisions.accepted.setdefault(EVERYONE, [])
        accepted += [
            Accepted(reason, facts, why, "") for facts in sorted({h.facts for _, h in holds})
        ]
    else:
        for result in {each.student.id: each for each, _ in holds}.values():
            _accept(decisions, result, why, reason)
