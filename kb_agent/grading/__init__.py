"""Setting up a course, and collecting, grading and exporting a class's work, on nbgrader.

Read the files at the top in this order:

1. `course` finds a course on disk, with its settings, its folders and its gradebook.
2. `gradebook` reads and writes one assignment's scores in nbgrader's tables.
3. `records` keeps what those tables have no place for: a submission's status, and its notes.
   `digests` tells whether the work or the tests have changed since.
4. `roster` knows who is in the class, by each system's ids, and who works in a group.
5. `deadlines` keeps the due dates and the extensions, and applies the late policy.
6. `attempts` says what makes an upload a new attempt, and `submissions` whose marks still count.
7. `scores` decides each student's score, and whether it is final. `holds` has the reasons why it
   may not be, and `adjustments` is how an instructor settles them.

The folders follow a submission through the term. `setup` makes the course, and `intake` takes in a
download. `autograde` runs the answers in it, in the `runner`, and `reports` writes the feedback and
the spreadsheets. `site`, `similarity`, `tournament` and `gradescope` each serve one command. Below
them all, `masters` reads the instructor's notebooks, `lms` a system's files, and `storage` ours.

Names are imported on first use: nbgrader takes seconds to import, and the process that runs a
student's code, which starts once a student, lives in this package too.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Course": "course",
    "Result": "scores",
    "adjust": "adjustments",
    "as_csv": "reports.spreadsheets",
    "change_roster": "intake.enroll",
    "class_report": "reports.class_report",
    "collect": "intake.collect",
    "copy_notebooks": "..notebook.learning",
    "due_dates": "deadlines",
    "fill_gradebook": "reports.lms_export",
    "find_similar": "similarity.report",
    "grade": "autograde.whole_class",
    "hand_in": "..notebook.handing_in",
    "hold_tournament": "tournament.contest",
    "import_roster": "intake.enroll",
    "init_course": "setup.new_course",
    "keep_tests_private": "setup.hooks",
    "late_policy": "deadlines",
    "make_problem_set": "setup.problem_set",
    "release_assignment": "setup.releasing",
    "results": "scores",
    "set_due": "deadlines",
    "student_version": "masters.versions",
    "upgrade_course": "setup.upgrade",
    "write_autograder": "gradescope.bundle",
    "write_feedback": "reports.feedback",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _HOMES[name]
    return getattr(import_module(home if home.startswith(".") else f".{home}", __name__), name)
