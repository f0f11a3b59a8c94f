"""An assignment's masters, ready to grade against."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from kb_agent import __version__
from kb_agent.files import InputError
from kb_agent.files.bundled import read_support
from kb_agent.grading.course import Course
from kb_agent.grading.masters.versions import Versions, versions
from kb_agent.grading.runner.messages import Rules
from kb_agent.grading.storage.archives import Files
from kb_agent.grading.storage.secrecy import is_private
from kb_agent.grading.storage.seed import seed_for
from kb_agent.notebook.cells import Json, Master
from kb_agent.notebook.matching import names

# The calls of the first release's test cells that no later release can answer.
_RETIRED_CHECK = re.compile(
    r"^(ex1\.check_explorer_tree|ex2\.check_knowledge|ex4\.check_(careful|agent)"
    r"|check_find_threats|check_near_sighted)(?=\(.*points=)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Assignment:
    """What is in source/ for one assignment."""

    name: str
    notebooks: dict[str, Versions]
    masters: list[Master]
    support: Files  # the files beside the notebooks, with those in private/
    seed: str

    @classmethod
    def load(cls, course: Course, name: str) -> "Assignment":
        """Read it as it is now, whether or not it has been generated since it was last edited."""
        name = course.assignment_called(name)
        made = {p.stem: versions(p, course.config, course.root) for p in course.masters(name)}
        for path in course.masters(name):
            _insist_on_python(made[path.stem].solved, path)
        support = read_support(course.folder("source", name))
        try:
            return cls.of(name, made, support, seed_for(course.root, name))
        except ValueError:
            cause = "GenerateAssignment's preprocessors add or remove cells after SaveCells"
            raise InputError(cause, course.root) from None

    @classmethod
    def of(cls, name: str, made: dict[str, Versions], support: Files, seed: str) -> "Assignment":
        """From the versions of each of its notebooks."""
        masters = [Master.of(stem, *each) for stem, each in made.items()]
        return cls(name, made, masters, support, seed)

    @property
    def blanks(self) -> dict[str, Json]:
        """Each notebook as the gradebook keeps it."""
        return {stem: each.blank for stem, each in self.notebooks.items()}

    @property
    def public_files(self) -> Files:
        """The files beside the notebooks, less those in private/."""
        return {name: data for name, data in self.support.items() if not is_private(name)}

    @property
    def students_code(self) -> str:
        """All the code that students are given."""
        cells = [s.given.source for m in self.masters for s in m.slots if s.given.kind == "code"]
        modules = [data for name, data in self.public_files.items() if name.endswith(".py")]
        return "\n".join([*cells, *(data.decode(errors="replace") for data in modules)])

    def as_released(self) -> "Assignment":
        """The same, with no hidden test, private file or seed."""
        made = {name: each._replace(blank=each.released) for name, each in self.notebooks.items()}
        return Assignment.of(self.name, made, self.public_files, "")

    @property
    def manual_points(self) -> float:
        """The points that a person gives."""
        return sum(s.points or 0.0 for m in self.masters for s in m.slots if s.role != "test")

    def insist_on_current_checks(self) -> None:
        """Refuse to grade with a check that is gone, which would give everyone 0 for its step."""
        for master in self.masters:
            for slot in master.having("test"):
                if retired := _RETIRED_CHECK.search(slot.whole["source"]):
                    raise InputError(
                        f"{self.name} calls {retired[0]}, which this release does not have, so"
                        f" nothing was graded; run `kb-agent course upgrade --take {self.name}`"
                        " first"
                    )

    def digest(self) -> str:
        """Changes whenever a cell, as nbgrader generates it, or a file beside it does."""
        cells = {m.name: [(s.whole["source"], s.marks) for s in m.slots] for m in self.masters}
        files = {name: hashlib.sha256(data).hexdigest() for name, data in self.support.items()}
        facts = json.dumps([__version__, self.seed, cells, files], sort_keys=True)
        return hashlib.sha256(facts.encode()).hexdigest()

    def rules(self) -> Rules:
        """Which names are the student's to set, and which belong to the tests."""
        code = [s for master in self.masters for s in master.slots if s.given.kind == "code"]
        solutions = [slot.solution for slot in code if slot.role == "answer"]
        others = [slot.whole["source"] for slot in code if slot.role != "answer"]
        shared = frozenset(name for source in solutions for name in names.used(source))
        mentioned = frozenset(name for source in others for name in names.used(source))
        files = [PurePosixPath(file) for file in self.support if file.endswith(".py")]
        parts = [[p for p in file.with_suffix("").parts if p != "__init__"] for file in files]
        modules = [".".join(p) for p in parts if p and set(p) <= mentioned and p[-1] not in shared]
        answered = frozenset(
            name for slot in code if slot.role == "answer" for name in slot.definitions
        )
        tests, answers = (
            "".join(s.whole["source"] for s in code if s.role == "test"),
            "".join(solutions),
        )
        read = [
            file
            for file in self.support
            if (name := PurePosixPath(file).name) in tests and name not in answers
        ]
        private = [*filter(is_private, self.support)]
        return Rules(answered, shared, mentioned, modules, read, [*self.support], private)


def _insist_on_python(notebook: Json, file: Path) -> None:
    kernel, facts = (notebook["metadata"].get(key, {}) for key in ("kernelspec", "language_info"))
    language = str(kernel.get("language") or facts.get("name") or "python")
    if not language.lower().startswith(("python", "ipython")):
        cause = f"this notebook is in {language}, and kb-agent runs only Python"
        raise InputError(f"{cause}; `nbgrader autograde` can grade it", file)
