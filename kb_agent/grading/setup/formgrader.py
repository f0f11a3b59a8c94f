"""Makes Formgrader tell the same story as `course export`, where nbgrader lets us."""

from functools import cached_property
from typing import Any

from nbformat.v4 import new_markdown_cell
from nbgrader.preprocessors import GetGrades
from traitlets import Unicode
from traitlets.config import Config

from kb_agent.grading.course import Course
from kb_agent.grading.reports.wording import headline, may_be_shown
from kb_agent.grading.scores import Result, results


def share_time_zone(config: Config) -> None:
    """Give Formgrader the zone that the settings put in c.Term.timezone, now or further down."""

    class Term(Config):
        def __setitem__(self, name: str, value: Any) -> None:
            super().__setitem__(name, value)
            if name == "timezone":
                config.NbGraderAPI.setdefault(name, value)

    earlier, config.Term = config.Term, Term()
    for name, value in earlier.items():
        config.Term[name] = value


class GetTheScore(GetGrades):  # type: ignore[misc]
    """nbgrader's step that puts marks on a feedback page, with the score that export gives."""

    root = Unicode(".", help="The course's folder.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        """Finding the results also brings the gradebook's late penalties up to date."""
        facts = resources["nbgrader"]
        assignment, student = facts["assignment"], facts["student"]
        if assignment not in self._results:
            self._results[assignment] = results(self._course, assignment)
        everyone = self._results[assignment]
        own = [each for each in everyone if each.student.id == student]
        result = next(iter(own or (each for each in everyone if each.submitter == student)), None)
        nb, resources = super().preprocess(nb, resources)
        if result is None or not may_be_shown(result):
            nb.cells = []
        if result is not None:
            text = f"**{assignment}: {headline(result)}**"
            nb.cells.insert(0, new_markdown_cell(text))  # type: ignore[no-untyped-call]
            if result.score is not None and len(self._course.masters(assignment)) == 1:
                facts.update(score=result.score, late_penalty=result.late_penalty or 0.0)
        return nb, resources

    @cached_property
    def _course(self) -> Course:
        return Course(self.root)

    @cached_property
    def _results(self) -> dict[str, list[Result]]:
        return {}
