import io
import stat
import sys
import zipfile

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, collect, grade, write_feedback
from kb_agent.grading.intake.file_names import read_name
from kb_agent.grading.storage import archives
from kb_agent.grading.storage.archives import SUBMISSION_FILES, SUBMISSION_SIZE, Entry
from kb_agent.grading.storage.receipts import receipt_in
from tests.grading.intake import files_of
from tests.grading.sample import Work, write_files, zipped


@pytest.mark.parametrize(
    ("file", "student", "late"),
    [
        ("lovelaceada_101_9001_Ex0.zip", "lovelaceada_101", False),
        ("lovelaceada_LATE_101_9001_Ex0-2.zip", "lovelaceada_101", True),
        ("van_der_berg_101_9001_Ex0_12_13_final.zip", "van_der_berg_101", False),
        ("王小明_102_9002_作业.zip", "王小明_102", False),
        ("group7_103_9003_linked_list.ipynb", "group7_103", False),
        ("slate_104_text.html", "slate_104", False),
        ("LATE_anon_a1B2c_9004_Ex0.zip", "anon_a1B2c", True),
        ("_105_9005_Ex0.zip", "105", False),
        ("ada.zip", "ada", False),
        ("ada (1).zip", "ada", False),
        ("student-1.zip", "student-1", False),
        ("ada.lovelace_Ex0-1.zip", "ada.lovelace", False),
        ("ada_Ex0_final.zip", "ada", False),
        ("Ex0_ada.zip", "ada", False),
        ("ada_LATE_Ex0.zip", "ada", True),
        ("ada - Linked List (2).ipynb", "ada", False),
        ("alex0/Ex0.zip", "alex0", False),
        ("=SUM(A1)/Ex0.zip", "=SUM(A1)", False),
        ("Ex0 (1).zip", "", False),
    ],
)
def test_whose_a_file_is(file, student, late):
    sent = read_name(Entry(file, 0, bytes), ["ex0", "linked_list"])
    assert (sent.student, sent.late) == (student, late)


def taken(root, download, assignment="ten"):
    return {each.name: each for each in collect(Course(root), assignment, download)}


def test_from_canvas_and_back(root, tmp_path):
    first, second = Work(root, "pair/first").bytes(), Work(root, "pair/second").bytes()
    both = {"first.ipynb": first, "second.ipynb": second}
    download = {
        "ada_1_10_Pair.zip": zipped({"first.ipynb": "old"}),
        "ada_LATE_1_11_Pair-1.zip": zipped({**both, "timestamp.txt": "2001-01-01"}),
        "王_2_20_作业.zip": zipped(
            {"a/b/一.ipynb": first, "a\\b\\二.ipynb": second, "a/.DS_Store": ""}
        ),
        "bo_3_30_first-2.ipynb": first,
        "bo_3_31_first (1).ipynb": second,
        "bo_4_40_Pair.zip": b"PK\3\4 cut short",
    }
    write_files(tmp_path, {"submissions.zip": zipped(download)})
    changes = {n: c.change for n, c in taken(root, tmp_path / "submissions.zip", "pair").items()}
    assert changes == {"ada_1": "new", "王_2": "new", "bo_3": "new", "bo_4": "refused"}
    for student in ("ada_1", "王_2", "bo_3"):
        assert files_of(root, student, "pair") == both
    assert receipt_in(root / "submitted" / "ada_1" / "pair").late

    results = grade(Course(root), "pair").results
    assert [(r.student.lms_user_id, r.status, r.score) for r in results] == [
        *(("1", "graded", 8), ("3", "graded", 8), ("4", "unreadable", None), ("2", "graded", 8))
    ]
    write_feedback(Course(root), "pair", tmp_path / "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as bundle:
        starts = {name.removesuffix("_feedback.html") for name in bundle.namelist()}
        assert starts == {"ada_1_11", "王_2_20", "bo_3_31", "bo_4_40"}
        assert "no score yet" in bundle.read("bo_4_40_feedback.html").decode()


@pytest.mark.parametrize("wrapper", ["", "downloads/"])
def test_a_folder_of_zips_folders_and_bare_notebooks(root, tmp_path, wrapper):
    work = Work(root).bytes()
    download = {
        "ada/Ten.zip": zipped({"adding.ipynb": work}),
        "bo.zip": zipped({"Ten.zip": zipped({"adding.ipynb.json": work})}),
        "cy_adding.ipynb": work,
        "di/ten/adding.ipynb": work,
        "grades.csv": "",
    }
    write_files(tmp_path, {wrapper + name: content for name, content in download.items()})
    assert taken(root, tmp_path)["grades.csv"].change == "skipped"
    for student in ("ada", "bo", "cy", "di"):
        assert files_of(root, student) == {"adding.ipynb": work}


def test_collecting_again_keeps_what_it_replaces_and_knows_a_renamed_student(root, tmp_path):
    old, new = Work(root, solved=False).bytes(), Work(root).bytes()
    write_files(tmp_path, {"byron_1_10_adding.ipynb": old, "lovelace_1_11_adding.ipynb": new})
    for file, change in [
        ("byron_1_10", "new"),
        ("byron_1_10", "unchanged"),
        ("lovelace_1_11", "replaced"),
    ]:
        assert taken(root, tmp_path / f"{file}_adding.ipynb")["byron_1"].change == change
    assert files_of(root, "byron_1") == {"adding.ipynb": new}
    assert (root / "superseded" / "byron_1" / "ten" / "1" / "adding.ipynb").read_bytes() == old


def test_a_date_in_two_students_names_does_not_make_them_one(root, tmp_path):
    write_files(tmp_path, {f"{name}_12_25_adding.ipynb": Work(root) for name in ("ada", "bo")})
    assert set(taken(root, tmp_path)) == {"ada_12", "bo_12"}


def with_member(**facts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("adding.ipynb", "elsewhere")
        for fact, value in facts.items():
            setattr(archive.infolist()[0], fact, value)
    return buffer.getvalue()


def test_bad_archives_are_refused_by_name_and_the_rest_go_on(root, tmp_path):
    nested = zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})})
    bad = {
        "up": (zipped({"../../../out.txt": ""}), "leaves the folder"),
        "back": (zipped({"..\\out.txt": ""}), "leaves the folder"),
        "absolute": (zipped({str(tmp_path / "out.txt"): ""}), "leaves the folder"),
        "link": (with_member(external_attr=(stat.S_IFLNK | 0o777) << 16), "is a link"),
        "huge": (with_member(file_size=SUBMISSION_SIZE.most + 1), "over the limit"),
        "locked": (with_member(flag_bits=1), "password"),
        "many": (zipped({str(n): "" for n in range(SUBMISSION_FILES.most + 1)}), "over the limit"),
        "nested": (nested, "over the limit"),
    }
    download = {f"{name}.zip": data for name, (data, _) in bad.items()}
    download |= {"good.ipynb": Work(root), "../stray.ipynb": ""}
    collected = taken(root, write_files(tmp_path, {"all.zip": zipped(download)}) / "all.zip")
    for name, (_, cause) in bad.items():
        (note,) = collected[name].notes
        assert collected[name].change == "refused" and note.startswith(name) and cause in note
        assert files_of(root, name) == {}
    assert (collected["good"].change, collected["../stray.ipynb"].change) == ("new", "skipped")
    assert not [*tmp_path.rglob("out.txt"), *root.parent.rglob("out.txt")]


def test_as_many_files_as_are_collected_can_be_graded(root, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "SUBMISSION_FILES", SUBMISSION_FILES._replace(most=3))
    work = zipped({"adding.ipynb": Work(root), "notes.txt": ""})  # the zip itself is the third
    assert taken(root, write_files(tmp_path, {"ada.zip": work}))["ada"].change == "new"
    [result], _ = grade(Course(root), "ten")
    assert result.score == 10


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_on_disk_is_not_followed(root, tmp_path):
    write_files(tmp_path, {"ada.ipynb": Work(root)})
    (tmp_path / "bo.ipynb").symlink_to(root / "source" / "ten" / "adding.ipynb")
    assert taken(root, tmp_path)["bo"].change == "refused"


def test_a_download_that_names_nobody_is_refused(root, tmp_path):
    write_files(tmp_path, {"Ten.zip": zipped({"adding.ipynb": Work(root)})})
    for download in (tmp_path, tmp_path / "Ten.zip"):
        with pytest.raises(InputError, match="names its student"):
            taken(root, download)
