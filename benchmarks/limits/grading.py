"""Trials of what students hand in, and of what their code does."""

import zipfile
from pathlib import Path

from nbformat.v4 import new_code_cell

from benchmarks.limits.trials import stopped_if, trial
from kb_agent.files import InputError
from kb_agent.grading import Course, collect, grade, import_roster, init_course
from kb_agent.grading.autograde import sandbox
from kb_agent.grading.intake.downloads import DOWNLOAD_FILES, INNER_ARCHIVES
from kb_agent.grading.lms.class_lists import CLASS_SIZE
from kb_agent.grading.runner import capture, confinement
from kb_agent.grading.runner.messages import Job, Step
from kb_agent.grading.storage import archives
from kb_agent.grading.walls import bubblewrap
from kb_agent.notebook import cells as notebooks
from kb_agent.notebook.helper_files import HELPER_FILES
from tests.grading.sample import Work, write_files, write_masters, zipped


def right_work():
    init_course("course", masters=write_masters(Path("masters")))
    return Work(Path("course"))


def graded(files):
    """Collect and grade one student's zip. The notes, if it gets full marks."""
    write_files(Path("download"), {"ada.zip": zipped(files)})
    collect(Course("course"), "ten", "download")
    [result], _ = grade(Course("course"), "ten", jobs=1)
    if result.status != "graded":
        raise InputError(" ".join(result.notes))
    assert result.score == 10, result
    return " ".join(result.notes)


@trial(DOWNLOAD_FILES, usual=400)
def a_download_full_of_litter(size):
    litter = {f"__MACOSX/{n}": "" for n in range(size - 2)}
    work = {f"{name}/adding.ipynb": right_work() for name in ("ada", "bob")}
    write_files(Path(), {"class.zip": zipped(work | litter)})
    assert len(collect(Course("course"), "ten", "class.zip")) == 2


@trial(INNER_ARCHIVES, usual=2_000_000, margin=2_000_000)
def a_zip_for_each_section(size):
    work = right_work().bytes()
    with zipfile.ZipFile("class.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for section in range(20):
            people = [100 + 2 * section, 101 + 2 * section]
            files = {f"student_{n}_9{n}_adding.ipynb": work for n in people}
            download.writestr(f"section{section}.zip", zipped(files).rjust(size // 20, b"\0"))
    assert len(collect(Course("course"), "ten", "class.zip")) == 40


@trial(CLASS_SIZE, usual=150)
def a_large_class(size):
    right_work()
    rows = "".join(f"s{n},s{n}@example.edu\n" for n in range(size))
    Path("class.csv").write_text(f"id,email\n{rows}")
    import_roster(Course("course"), "class.csv")


@trial(archives.SUBMISSION_SIZE, usual=200_000, margin=200_000)  # the zip itself counts too
def a_large_data_file(size):
    work = right_work().bytes()
    graded({"adding.ipynb": work, "data": bytes(size - len(work))})


@trial(archives.SUBMISSION_FILES, usual=5)
def many_files(size):
    graded({"adding.ipynb": right_work()} | {f"{n}.txt": "" for n in range(size - 2)})


@trial(archives.ARCHIVE_DEPTH, usual=1)
def zips_in_zips(size):
    files = {"adding.ipynb": right_work()}
    for _ in range(size - 1):
        files = {"inner.zip": zipped(files)}
    graded(files)


@trial(archives.PATH_LENGTH, usual=40)
def a_deep_folder(size):
    graded({("subfolder/" * size)[: size - 17] + "/adding.ipynb": right_work()})


@trial(notebooks.NOTEBOOK_CELLS, usual=80)
def many_cells(size):
    work = right_work()
    work.cells += [new_code_cell(f"x{n} = {n}") for n in range(size - len(work.cells))]
    graded({"adding.ipynb": work})


@trial(notebooks.NOTEBOOK_TEXT, usual=30_000)
def a_long_cell(size):
    work = right_work()
    room = size - sum(len(cell.source) for cell in work.cells)
    work.cells.append(new_code_cell(("print(1 + 2)\n" * (room // 13)).ljust(room)))
    graded({"adding.ipynb": work})


@trial(HELPER_FILES, usual=10_000)
def a_large_helper(size):
    stopped_if("too large" in graded({"adding.ipynb": right_work(), "data": bytes(size)}))


def ran(source):
    """What came of one cell in the sandbox."""
    job = Job({"only": [Step("cell", source, is_test=True, apart=True)]})
    return sandbox.Sandbox().run(job).notebooks["only"][0]


def stopped_by(cause, source):
    failure = ran(source).failure
    stopped_if(failure and cause in f"{failure.ename} {failure.evalue}")
    assert failure is None, failure


@trial(confinement.PROCESSES, usual=1, margin=4)
def many_processes(size):
    sleepers = f"[subprocess.Popen(['sleep', '2']) for _ in range({size})]"
    stopped_by("TooManyProcesses", f"import subprocess\nfor each in {sleepers}: each.wait()")


@trial(confinement.WRITTEN_FILE, usual=100_000)
def a_large_file(size):
    stopped_by("too large", f"with open('file', 'wb') as file: file.write(bytes({size}))")


@trial(bubblewrap.SCRATCH_SIZE, usual=1 << 20, margin=1 << 20)
def many_megabytes(size):
    write = "pathlib.Path(str(n)).write_bytes(bytes(1 << 20))"
    stopped_by("No space", f"import pathlib\nfor n in range({size >> 20}): {write}")


@trial(capture.PRINTED, usual=500)
def much_printing(size):
    stopped_if("Too much output" in str(ran(f"print('x' * {size - 1})").outputs))


@trial(capture.DISPLAYED, usual=10_000, margin=1000)
def a_large_picture(size):
    source = f"display({{'image/svg+xml': 'x' * {size}}}, raw=True)"
    stopped_if("Too much output" in str(ran(source).outputs))
