import csv
import io

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Result, as_csv, fill_gradebook
from kb_agent.grading.gradebook import Person

RESULTS = [
    Result(Person("ada_101", lms_user_id="101"), "graded", 10, score=0.1 + 0.2 + 7.2),
    Result(Person("bkim"), "graded", 10, score=0.0),
    Result(Person("=SUM(A1)", lms_user_id="103"), "unreadable", 10, ["@cut, short"]),
]
CANVAS = [
    ["Student", "ID", "SIS Login ID", "Ex0: Lists (71)", "Ex01 (72)", "Ex0 Current Score"],
    ["", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "10", "\x1e5", "(read only)"],
    ["Lovelacé, Ada", "101", "ada", "", "-1", ""],
    ["Kim; Bo", "102", "BKim", "", "", ""],
    ["=SUM(A1)", "103", "sum", "EX", "", ""],
]


def parsed(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=delimiter))


def saved(folder, rows=CANVAS, delimiter=",", encoding="utf-8", above=""):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    (folder / "canvas.csv").write_bytes((above + out.getvalue()).encode(encoding))
    return folder / "canvas.csv"


def test_only_graded_work_has_a_score_and_names_stay_text():
    rows = list(csv.DictReader(io.StringIO(as_csv("ex0", RESULTS))))
    assert [(row["student"], row["score"], row["notes"]) for row in rows] == [
        *(("ada_101", "7.5", ""), ("bkim", "0", ""), ("'=SUM(A1)", "", "'@cut, short"))
    ]


@pytest.mark.parametrize(
    ("delimiter", "encoding", "above", "score"),
    [
        (",", "utf-8", "", "7.5"),
        (";", "utf-8-sig", "", "7,5"),
        (";", "cp1252", "sep=;\r\n", "7,5"),
        ("\t", "utf-16", "Autumn\r\n\r\n", "7.5"),
    ],
)
def test_one_column_of_canvas_s_gradebook_is_filled(tmp_path, delimiter, encoding, above, score):
    file, warnings = saved(tmp_path, CANVAS, delimiter, encoding, above), []
    expected = [row[:4] for row in CANVAS[:5]]  # the rest would undo newer grades
    expected[3][3], expected[4][3] = score, "0"
    assert parsed(fill_gradebook(file, "ex0", RESULTS, warn=warnings.append), delimiter) == expected
    assert warnings == ["no score, so left as they were: '=SUM(A1)'"]


def test_other_points_possible_are_refused_unless_told_what_to_do(tmp_path):
    options = {"column": "Ex01", "overwrite": ["all"]}
    with pytest.raises(InputError, match="5 points possible"):
        fill_gradebook(saved(tmp_path), "ex0", RESULTS, **options)
    for scale, score in ((True, "3.75"), (False, "7.5")):
        text = fill_gradebook(saved(tmp_path), "ex0", RESULTS, scale=scale, **options)
        assert parsed(text)[3][3] == score


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Name", "Score"]], "not a gradebook from Canvas"),
        ([["Student", "ID", "Quiz (1)"]], "no column is called 'ex0'.*'Quiz"),
        ([["Student", "ID", "Ex0 (1)", "Ex0 (2)"]], "several columns"),
        ([*CANVAS, CANVAS[3]], "2 rows are for 'ada_101'"),
        ([*CANVAS, ["Ng", " Di", "104", "di", "", "", "9"]], "canvas.csv:7: this row has 7 fields"),
    ],
)
def test_an_ambiguous_gradebook_is_refused(tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        fill_gradebook(saved(tmp_path, rows), "ex0", RESULTS, system="canvas")


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("Student,ID,Ex0 (1)\nAda,101,EX\n", None),
        ("Student,ID,Ex0 (1)\nAda,101,N/A\n", None),
        ("LastName,FirstName,ID,Quiz (2),Ex0 (1)\nL,Ada,101,4,\n", "7.5"),
        ("Username,Ex0 [Total Pts: 10 Score] |1\nbkim,Needs Grading\n", "0"),
        ("Username,Ex0 [Total Pts: 10 Score] |1\nbkim,Exempt\n", None),
        ("OrgDefinedId,Username,Ex0 Text Grade,Ex0 Points Grade\n#9,#bkim,a,\n", "0"),
        ("Identifier,Email address,Grade can be changed,Grade\nParticipant 1,bkim@u,Yes,\n", "0"),
        ("Identifier,Email address,Grade can be changed,Grade\nParticipant 1,bkim@u,No,3\n", None),
    ],
)
def test_each_system_s_cell_is_filled_unless_it_is_excused_or_locked(tmp_path, text, filled):
    (tmp_path / "grades.csv").write_text(text)
    warnings = []
    header, *rows = parsed(
        fill_gradebook(tmp_path / "grades.csv", "ex0", RESULTS, warn=warnings.append)
    )
    assert [row[-1] for row in rows] == ([filled] if filled else [])
    assert not {"Quiz (2)", "Ex0 Text Grade"} & set(header)
    assert any("left as" in warning for warning in warnings) == (not filled)


@pytest.mark.parametrize(
    ("text", "system", "cause"),
    [
        ("Username,Ex0 [Total Pts: 10 Letter] |1\nbkim,\n", None, "does not hold points"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,A,,Good\n", None, "grade in points"),
        ("Student,ID,Ex0 (1)\nAda,101,\n", "moodle", "it looks like Canvas's"),
        ("id,ex0\nbkim,\n", None, "cannot tell which system"),
    ],
)
def test_a_file_that_cannot_take_points_is_refused(tmp_path, text, system, cause):
    (tmp_path / "grades.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        fill_gradebook(tmp_path / "grades.csv", "ex0", RESULTS, system=system)
