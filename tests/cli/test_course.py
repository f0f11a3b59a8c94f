import csv

from kb_agent.grading import Course
from tests.grading.sample import Work, write_files, write_masters, zipped


def test_from_an_empty_folder_to_the_report(cli, tmp_path, monkeypatch):
    from kb_agent.files import bundled as bundle
    from kb_agent.grading.setup import new_course

    config = (bundle.bundled("course") / "nbgrader_config.py").read_text()
    files = {"nbgrader_config.py": config, "teaching-notes.md": ""}
    write_masters(write_files(tmp_path / "bundle", files) / "source")
    monkeypatch.setattr(new_course, "bundled", lambda name: tmp_path / "bundle")
    root = tmp_path / "AI 101"
    assert "The course AI-101 is ready" in cli("course", "init", root).out
    with Course(root).gradebook() as book:
        book.add_student("absent")

    wrong = Work(root).body("add-3", "return '<script>'")
    download = {"ada_1_5_Ten.zip": zipped({"adding.ipynb": wrong}), "bo_2_6_Ten.zip": "no"}
    write_files(tmp_path / "in", download)
    monkeypatch.chdir(root / "source")
    collected = cli("course", "collect", "Ten", tmp_path / "in")
    assert "1 new, 1 refused" in collected.out and "bo_2: refused: Ten.zip" in collected.err
    graded = cli("course", "grade", "ten", "--course", root, "--jobs", 1)
    assert graded.status == 0 and "9/10" in graded.out

    cli("course", "export", "ten", "--out", tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["student"], row["status"], row["score"], row["max_score"]) for row in rows] == [
        ("absent", "missing", "", "10"),
        ("ada_1", "graded", "9", "10"),
        ("bo_2", "unreadable", "", "10"),
    ]
    write_files(tmp_path, {"canvas.csv": "Student,ID,Ten (4)\nAda,1,\n"})
    assert "Ada,1,9\n" in cli("course", "export", "ten", "--canvas", tmp_path / "canvas.csv").out

    assert cli("course", "feedback", "ten").status == 0
    report = cli("course", "report", "ten", "--out", tmp_path / "report.html", "--no-names")
    assert "mean 9" in report.out and "1 of 1 lost points on test-3" in report.out
    for page in (root / "feedback" / "ada_1" / "ten" / "adding.html", tmp_path / "report.html"):
        text = page.read_text()
        assert "got &lt;script&gt;, expected 4" in text
        assert "<script>" not in text and "7000" not in text and "bo_2" not in text


def test_bad_input_is_one_line(cli, tmp_path):
    finished = cli("course", "grade", "ex0", "--course", tmp_path)
    assert finished.status == 2 and finished.err.count("\n") == 1 and "not a course" in finished.err
