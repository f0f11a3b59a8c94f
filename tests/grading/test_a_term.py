"""One term on each system, by the commands alone, from the roster to the filled gradebook.

Kim resubmits. Lee is a day and a bit late. Max is as late, with an extension. Noa hands in for a
group that Oli is in too. Pat hands in nothing.
"""

import csv
import io
from datetime import datetime

import pytest

from tests.grading.intake import configure, version, zip_file
from tests.grading.sample import write_files, zipped

CLASS = ["Kim Ash", "Lee Birch", "Max Cedar", "Noa Elm", "Oli Fir", "Pat Gum"]
DUE = datetime(2030, 1, 30, 23, 59)
UPLOADS = [  # who, when, and how many answers are wrong
    (0, datetime(2030, 1, 29, 9, 5), 6),
    (3, datetime(2030, 1, 30, 12, 0), 2),
    (0, datetime(2030, 1, 30, 23, 58), 1),
    (1, datetime(2030, 2, 1, 0, 30), 0),
    (2, datetime(2030, 2, 1, 0, 30), 0),
]
EXPECTED = ["9", "8", "10", "8", "8"]  # Pat's row does not change, and is left out


def login(who):
    first, last = CLASS[who].lower().split()
    return first[0] + last


def canvas(uploads):
    rows = [["Student", "ID", "SIS Login ID", "Section", "Quiz (6)", "Ten (7)", "Current Score"]]
    rows += [["    Points Possible", "", "", "", "5.00", "10.00", "(read only)"]]
    rows += [
        [", ".join(name.split()[::-1]), 101 + who, login(who), "A", "3.00", "", "60"]
        for who, name in enumerate(CLASS)
    ]
    names = {
        who: f"{''.join(CLASS[who].lower().split()[::-1])}{'_LATE' * (when > DUE)}_{101 + who}"
        f"_{9000 + number}_Ten.zip"
        for number, (who, when, _) in enumerate(uploads)
    }
    return rows, {names[who]: wrong for who, _, wrong in uploads}


def moodle(uploads):
    times = {who: when.strftime("%A, %d %B %Y, %I:%M %p") for who, when, _ in uploads}
    rows = [["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]]
    rows[0] += ["Last modified (submission)", "Last modified (grade)"]
    rows += [
        [
            f"Participant {41 + n}",
            name,
            f"{login(n)}@u.example",
            "",
            "10.00",
            times.get(n, "-"),
            "-",
        ]
        for n, name in enumerate(CLASS)
    ]
    name = "{}_{}_assignsubmission_file/Ten.zip"
    return rows, {name.format(CLASS[who], 41 + who): wrong for who, _, wrong in uploads}


def blackboard(uploads):
    rows = [["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]]
    rows[0] += ["Quiz [Total Pts: 5 Score] |6", "Ten [Total Pts: 10 Score] |7"]
    rows += [
        [*name.split()[::-1], login(who), 700 + who, "", "Yes", "3.00", ""]
        for who, name in enumerate(CLASS)
    ]
    name = "Lab 1_{}_attempt_{:%Y-%m-%d-%H-%M-%S}_Ten.zip"
    return rows, {name.format(login(who), when): wrong for who, when, wrong in uploads}


def brightspace(uploads):
    rows = [["OrgDefinedId", "Username", "Last Name", "First Name"]]
    rows[0] += [f"{name} Points Grade <Numeric MaxPoints:10 Weight:5>" for name in ("Quiz", "Ten")]
    rows[0] += ["End-of-Line Indicator"]
    rows += [
        [f"#{700 + who}", f"#{login(who)}", *name.split()[::-1], "3", "", "#"]
        for who, name in enumerate(CLASS)
    ]
    name = "{}-7001 - {} - {:%b %d, %Y %I%M %p}/Ten.zip"
    return rows, {name.format(401 + who, CLASS[who], when): wrong for who, when, wrong in uploads}


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "roster_first"),
    [(canvas, True), (moodle, True), (blackboard, True), (brightspace, True), (canvas, False)],
)
def test_a_term(cli, root, tmp_path, monkeypatch, system, roster_first):
    def course(*arguments):
        finished = cli("course", *arguments, "--course", root)
        assert finished.status == 0, finished.err
        return finished

    def collect(uploads):
        rows, files = system(uploads)
        log = [["email", "submitted"], *([f"{login(w)}@u.example", t] for w, t, _ in uploads)]
        write_files(tmp_path, {"times.csv": as_csv(rows if system is moodle else log)})
        works = {n: zipped({"adding.ipynb": version(root, n, wrong)}) for n, wrong in files.items()}
        has_times = system is moodle or (system is canvas and len(uploads) == len(UPLOADS))
        download = zip_file(tmp_path / "AI 101 download.zip", works)
        course("collect", "ten", download, *["--times", "times.csv"] * has_times)
        course("grade", "ten")

    monkeypatch.chdir(tmp_path)
    configure(root, 'c.Term.timezone = "Asia/Kolkata"', "late_policy(c, percent_a_day=10)")
    groups = "username,group\nnelm,Red\nofir,Red\n"
    write_files(tmp_path, {"class.csv": as_csv(system([])[0]), "groups.csv": groups})
    if not roster_first:
        collect(UPLOADS[:2])
    course("roster", "class.csv")
    course("roster", "groups.csv", *["--assignment", "ten"] * (not roster_first))
    course("due", "ten", "2030-01-30", "23:59")
    assert (
        "until 2030-02-01 23:59:59" in course("due", "ten", "2030-02-01", "--student", "mcedar").out
    )
    collect(UPLOADS[:2])
    collect(UPLOADS)

    filled = course("export", "ten", f"--{system.__name__}", "class.csv")
    header, *rows = csv.reader(io.StringIO(filled.out))
    (at,) = (at for at, title in enumerate(header) if title.startswith(("Ten", "Grade")))
    assert [row[at] for row in rows if "Points Possible" not in row[0]] == EXPECTED
    assert "Quiz" not in filled.out and "'-" not in filled.out
    assert filled.err.count("warning") == 1 and "left as they were: 'Pat Gum'" in filled.err
    assert len(course("export", "ten").out.splitlines()) == 1 + len(CLASS)
