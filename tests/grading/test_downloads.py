"""Whose work is it: each system's names, wrapping folders, and when to refuse."""

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, collect, import_roster
from tests.grading.intake import collected, everything, files_of, stamp_of, version, zip_file
from tests.grading.sample import write_files, zipped

SYSTEMS = {  # Kim's first and second attempts, and Lee's only one
    "canvas": ("ashkim_101_9001_{}", "ashkim_101_9007_{}", "birchlee_102_9002_{}"),
    "blackboard": (
        "Lab_1 (adding)_k_ash_attempt_2030-01-29-10-00-00_{}",
        "Lab_1 (adding)_k_ash_attempt_2030-01-30-23-59-00_{}",
        "Lab_1 (adding)_lbirch_attempt_2030-01-30-11-00-00_{}",
    ),
    "brightspace": (
        "40101-7001 - Kim Ash - Jan 30, 2030 1205 PM/{}",
        "40101-7001 - Kim Ash - Jan 30, 2030 1159 PM/{}",
        "40102-7001 - Lee Birch-Oak - Feb 2, 2030 905 AM/{}",
    ),
    "brightspace, flat": (
        "40101-7001 - Kim Ash - Dec 31, 2029 1159 PM - {}",
        "40101-7001 - Kim Ash - Jan 30, 2030 1159 PM - {}",
        "40102-7001 - Lee Birch-Oak - 2 February 2030 0905 - {}",
    ),
    "moodle": (
        "Kim Ash_4001_assignsubmission_onlinetext/onlinetext.html",
        "Kim Ash_4001_assignsubmission_file/{}",
        "Lee Birch_4002_assignsubmission_file_/{}",
    ),
    "moodle, flat": (
        "Kim Ash_4001_assignsubmission_onlinetext_onlinetext.html",
        "Kim Ash_4001_assignsubmission_file_{}",
        "Lee Birch_4002_assignsubmission_file_{}",
    ),
}
IDS = {
    "canvas": ("ashkim_101", "birchlee_102"),
    "blackboard": ("k_ash", "lbirch"),
    "brightspace": ("Kim_Ash_40101", "Lee_Birch-Oak_40102"),
    "moodle": ("Kim_Ash", "Lee_Birch"),
}
WRAPPINGS = {
    "none": lambda files: files,
    "folders": lambda files: {f"AI 101/spring/{name}": data for name, data in files.items()},
    "a zip beside a note": lambda files: {"gradebook_AI101.zip": zipped(files), "notes.txt": ""},
}


@pytest.mark.parametrize(
    "wrapping", ["none", *(pytest.param(w, marks=pytest.mark.slow) for w in [*WRAPPINGS][1:])]
)
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_gives_one_student_a_person_with_the_last_attempt(root, system, wrapping):
    first, second, other = SYSTEMS[system]
    files = {
        first.format("adding.ipynb"): version(root, "first"),
        second.format("adding.ipynb"): version(root, "second"),
        second.format("mine.py"): "x = 1",
        second.format("timestamp.txt"): "2001-01-01 00:00:00 UTC",
        other.format("Ten.zip"): zipped({"adding.ipynb": version(root, "other")}),
        "index.html": "",
    }
    done = collected(root, WRAPPINGS[wrapping](files))
    kim, lee = IDS[system.partition(",")[0]]
    assert {name for name in done if done[name].change == "new"} == {kim, lee}
    assert files_of(root, kim)["adding.ipynb"] == version(root, "second")
    assert files_of(root, kim)["mine.py"] == b"x = 1"
    assert files_of(root, lee) == {"adding.ipynb": version(root, "other")}
    assert stamp_of(root, kim) == ("2030-01-30 23:59:00 UTC" if system[0] == "b" else "")


def test_a_class_zip_beside_a_loose_notebook_is_opened(root, tmp_path):
    both = {
        f"ten_{who}_attempt_2030-01-30-10-00-00_adding.ipynb": version(root, who) for who in "ab"
    }
    loose = {"ten_c_attempt_2030-01-31-09-00-00_adding.ipynb": version(root, "c")}
    write_files(tmp_path, {"week 3.zip": zipped(both), **loose, "d_ten.ipynb": version(root, "d")})
    collect(Course(root), "ten", tmp_path)
    for who in "abcd":
        assert files_of(root, who) == {"adding.ipynb": version(root, who)}


@pytest.mark.parametrize(
    "names",
    [
        ("AI 101/spring/ada/adding.ipynb", "AI 101/spring/bo/adding.ipynb"),
        ("section1/ada/adding.ipynb", "section2/bo/adding.ipynb"),
        ("submitted/ada/ten/adding.ipynb", "submitted/bo/ten/adding.ipynb"),
        ("ten/ada.ipynb", "ten/bo.ipynb"),
        ("mail/ada_adding.ipynb", "mail/adding - bo.ipynb"),
        ("ada/my project/adding.ipynb", "bo/drafts/old/adding.ipynb"),
    ],
)
def test_plain_names_are_found_through_wrapping_folders(root, names):
    assert set(collected(root, {name: version(root, name) for name in names})) == {"ada", "bo"}
    assert files_of(root, "bo") == {"adding.ipynb": version(root, names[1])}


@pytest.mark.parametrize(
    "names",
    [
        ("ai101_ten_ada.ipynb", "ai101_ten_bo.ipynb"),
        ("tuesday/ada/adding.ipynb", "tuesday/bo/adding.ipynb", "cy_adding.ipynb"),
        ("tuesday/1/adding.ipynb", "tuesday/2/adding.ipynb", "cy_adding.ipynb"),
        ("Ada/adding.ipynb", "ada/adding.ipynb"),
    ],
)
def test_where_two_people_could_become_one_nothing_is_collected(root, names):
    before = everything(root)
    with pytest.raises(InputError, match=r"several people's work.*--pattern"):
        collected(root, {name: version(root, name) for name in names})
    assert everything(root) == before


def test_one_students_drafts_and_helpers_are_not_taken_for_a_class(root, tmp_path):
    files = {name: version(root, name, solved=False) for name in ("scratch.ipynb", "old/x.ipynb")}
    files |= {"adding.ipynb": version(root, "good"), "helpers.py": "", "img_10_20_a.png": ""}
    (done,) = collect(Course(root), "ten", zip_file(tmp_path / "ada.zip", files))
    assert done.name == "ada" and files_of(root, "ada")["adding.ipynb"] == version(root, "good")
    with pytest.raises(InputError, match="the work of 'bo' or of 'wumpus'"):
        collect(Course(root), "ten", zip_file(tmp_path / "bo.zip", {"wumpus/adding.ipynb": ""}))


def test_a_name_inside_a_students_own_zip_is_not_believed(root):
    theirs = zipped({"ashkim_101_9999_adding.ipynb": version(root, "other")})
    kims = {"ashkim_101_9001_adding.ipynb": version(root, "kim")}
    collected(root, kims | {"birchlee_102_9002_Ten.zip": theirs})
    assert files_of(root, "ashkim_101") == {"adding.ipynb": version(root, "kim")}


@pytest.mark.parametrize(
    "pattern",
    [
        r"ai101_ten_(?P<student>[a-z]+)_(?P<time>\d{8}T\d{4})",
        r".*_(?P<student_id>[a-z]+)_(?P<timestamp>\w+)\.ipynb",
    ],
)
def test_a_pattern_and_a_dry_run(root, pattern):
    files = {f"in/ai101_ten_{who}_20300130T2359.ipynb": version(root, who) for who in ("ada", "bo")}
    before = everything(root)
    rehearsed = collected(root, files, pattern=pattern, dry_run=True)
    assert everything(root) == before
    assert rehearsed == collected(root, files, pattern=pattern)
    assert files_of(root, "bo") == {"adding.ipynb": version(root, "bo")}
    assert stamp_of(root, "ada") == "2030-01-30 23:59:00 UTC"
    for bad, cause in [
        ("(", "not a regular"),
        ("x", "needs a group"),
        ("(?P<student>q)", "no file"),
    ]:
        with pytest.raises(InputError, match=cause):
            collected(root, files, pattern=bad)


def test_names_that_are_mostly_not_on_the_roster_are_refused(root, tmp_path):
    write_files(tmp_path, {"class.csv": "id\nada\nbo\n"})
    import_roster(Course(root), tmp_path / "class.csv")
    files = {f"{who}_ten.ipynb": version(root, who) for who in ("ada", "x", "y")}
    with pytest.raises(InputError, match="2 of the 3 names here match nobody"):
        collected(root, files)
    done = collected(root, files | {"bo.ipynb": version(root, "bo")})
    assert [name for name in done if done[name].has_warning] == ["x", "y"]
    assert set(collected(root, {"z_ten.ipynb": version(root, "z")}, new_students=True)) == {"z"}


def test_moodles_namesakes_stay_two_people(root, tmp_path):
    def of(number):
        return {f"Kim Ash_{number}_assignsubmission_file/adding.ipynb": version(root, number)}

    assert set(collected(root, of(1)) | collected(root, of(2))) == {"Kim_Ash", "Kim_Ash_2"}
    assert files_of(root, "Kim_Ash") == {"adding.ipynb": version(root, 1)}


def test_moodles_worksheet_tells_a_rosters_namesakes_apart(root, tmp_path):
    sheet = "Identifier,Full name,Email address,Last modified (submission)\n"
    sheet += 'Participant 2,Kim Ash,a@u.example,"Wednesday, 30 January 2030, 11:59 PM"\n'
    sheet += "Participant 1,Kim Ash,b@u.example,-\n"
    listing = "id,name,email\nka,Kim Ash,a@u.example\nkb,Kim Ash,b@u.example\n"
    write_files(tmp_path, {"sheet.csv": sheet, "class.csv": listing})
    import_roster(Course(root), tmp_path / "class.csv")
    files = {f"Kim Ash_{n}_assignsubmission_file/adding.ipynb": version(root, n) for n in (1, 2)}
    with pytest.raises(InputError, match=r"may be from ka or kb.*--times"):
        collected(root, files)
    collected(root, files, times=tmp_path / "sheet.csv")
    assert files_of(root, "ka") == {"adding.ipynb": version(root, 2)}
    assert stamp_of(root, "ka") == "2030-01-30 23:59:00 UTC"


def test_moodles_number_means_nothing_in_another_assignment(root):
    collected(root, {"Kim Ash_7_assignsubmission_file/adding.ipynb": version(root, "kim")})
    names = ("Lee Birch_7", "Kim Ash_8")
    files = {f"{name}_assignsubmission_file/first.ipynb": name for name in names}
    assert set(collected(root, files, "pair")) == {"Kim_Ash", "Lee_Birch"}
    assert files_of(root, "Kim_Ash", "pair") == {"first.ipynb": b"Kim Ash_8"}


def test_blackboards_receipt_says_where_the_login_begins(root):
    start = "Lab_1_k_ash_attempt_2030-01-30-10-00-00"
    files = {f"{start}_adding.ipynb": version(root, "kim")}
    with pytest.raises(InputError, match="where the title ends"):
        collected(root, files)
    assert set(collected(root, files | {f"{start}.txt": "Name: Kim Ash (k_ash)\n"})) == {"k_ash"}
    assert files_of(root, "k_ash").keys() == {"adding.ipynb"}


def test_a_later_attempt_keeps_what_it_does_not_replace(root):
    def at(minute, file):
        return f"7-1 - Kim Ash - Jan 30, 2030 11{minute} PM/{file}"

    files = {at(50, "adding.ipynb"): version(root, "kim"), at(50, "a.py"): "1", at(51, "a.py"): "2"}
    (done,) = collected(root, files).values()
    assert files_of(root, done.name) == {"adding.ipynb": version(root, "kim"), "a.py": b"2"}
    assert done.notes == ["adding.ipynb is from an earlier upload"]
    collected(root, files | {at(52, "adding (1).ipynb"): "{ cut short"})
    assert "adding.ipynb" not in files_of(root, done.name)  # old work must not stand in for new


def test_a_helper_gets_back_the_name_that_the_notebook_knows_it_by(root):
    work = version(root, "open('data.csv'); %run step-1.py")
    files = {"adding-1.ipynb": work, "mine.py": "old", "mine-1.py": "new", "data-2.csv": "d"}
    files |= {"step-1.py": "1", "plot-1.png": "a", "plot-2.png": "b", "tools (1).py": "t"}
    collected(root, {f"ada_1_{100 + n}_{name}": files[name] for n, name in enumerate(files)})
    assert files_of(root, "ada_1") == {
        **{"adding.ipynb": work, "mine.py": b"new", "data.csv": b"d", "tools.py": b"t"},
        **{"step-1.py": b"1", "plot-1.png": b"a", "plot-2.png": b"b"},
    }


def test_another_assignments_download_is_refused(root):
    with pytest.raises(InputError, match="another assignment, ten"):
        collected(root, {"ada_1_10_adding.ipynb": version(root, "ada")}, "pair")


def test_a_file_that_another_system_once_named_stays_with_its_uploader(root):
    files = {
        f"{who}_10{n}_adding.ipynb": version(root, who) for n, who in enumerate(["a_1", "b_2"])
    }
    files["c_3_103_ten_a_attempt_2030-01-30-10-00-00_adding.ipynb"] = version(root, "c")
    assert set(collected(root, files)) == {"a_1", "b_2", "c_3"}
