"""Opens what students handed in, for whatever is then done with it."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from kb_agent.files import InputError, first_few
from kb_agent.grading.course import Course
from kb_agent.grading.digests import EXCHANGE_FILES
from kb_agent.grading.masters.assignment import Assignment
from kb_agent.grading.storage.archives import Files, file_entry, list_folder, unpack
from kb_agent.grading.storage.receipts import receipt_in
from kb_agent.notebook.cells import Master
from kb_agent.notebook.helper_files import HELPER_FILES
from kb_agent.notebook.matching.match_files import Choice, choose, is_notebook
from kb_agent.parallel import with_progress


def open_work(folder: Path, masters: list[Master]) -> tuple[Choice, Files, Files]:
    """The notebooks in a submission, the files beside them, and those of nbgrader's exchange."""
    if folder.is_symlink():
        raise InputError("the submission's folder is a link")
    receipt = receipt_in(folder)
    if receipt.refused:
        raise InputError(receipt.refused)
    # The exchange's files do not count against the student's limits.
    files = unpack(entry for entry in list_folder(folder) if entry.path not in EXCHANGE_FILES)
    exchange = unpack(
        file_entry(folder / name, name) for name in EXCHANGE_FILES if (folder / name).is_file()
    )
    choice = choose(masters, files)
    choice.notes[:0] = receipt.notes
    return choice, _helpers(files, choice), exchange


def class_work(
    course: Course, task: Assignment, warn: Callable[[str], None]
) -> Iterator[tuple[str, Choice, Files]]:
    """Each student's notebooks and other files. Those who have no notebook are warned of."""
    students = course.submitters(task.name)
    for student in with_progress(students, len(students), f"Reading {task.name}"):
        try:
            choice, helpers, _ = open_work(
                course.folder("submitted", task.name, student), task.masters
            )
        except InputError as error:
            warn(f"{student} is left out: {error}")
            continue
        if choice.answers:
            yield student, choice, helpers
        else:
            warn(f"{student} is left out: {'; '.join(choice.notes)}")


def _helpers(files: Files, choice: Choice) -> Files:
    """The student's other files, as they lay beside the notebooks."""
    helpers: Files = {}
    for home in sorted({PurePosixPath(file).parent for file in choice.files.values()}):
        for name in map(PurePosixPath, files):
            if name.is_relative_to(home) and not is_notebook(name.name):
                helpers[str(name.relative_to(home))] = files[str(name)]
    room, fitting = HELPER_FILES.most, {}
    for path in sorted(
        helpers.keys() - EXCHANGE_FILES, key=lambda path: (len(helpers[path]), path)
    ):
        if (room := room - len(helpers[path])) >= 0:
            fitting[path] = helpers[path]
    if left_out := sorted(helpers.keys() - fitting.keys() - set(EXCHANGE_FILES)):
        choice.notes.append(f"too large to be given to the code: {first_few(left_out)}")
    return fitting
