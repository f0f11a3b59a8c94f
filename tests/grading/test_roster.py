import shutil

import pytest

from kb_agent.files import InputError
from kb_agent.grading import Course, fill_gradebook, grade
from kb_agent.grading.lms.identities import Identity, match
from tests.grading.intake import (
    by_student,
    collected,
    enrolled,
    everything,
    files_of,
    scores,
    version,
)
from tests.grading.sample import write_files

pytestmark = pytest.mark.slow

LISTS = {
    "plain": "id,first_name,last_name,email\nkash,Kim,Åsh,kash@u.example\nlbirch,Lee,Birch,\n",
    "names": 'Student,E-mail\n"Åsh, Kim",kash@u.example\nLee Birch,lbirch@u.example\n',
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Ten (7)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10\n"Åsh, Kim",101,0071,kash,A,\n"Birch, Lee",102,0072,lbirch,A,\n'
    ),
    "canvas, split": (
        "LastName,FirstName,ID,SIS Login ID,Section\nÅsh,Kim,101,kash,A\nBirch,Lee,102,lbirch,A\n"
    ),
    "moodle": (
        "Identifier,Full name,Email address,Grade\n"
        "Participant 4001,Kim Åsh,kash@u.example,\nParticipant 4002,Lee Birch,lbirch@u.example,\n"
    ),
    "blackboard": (
        "Last Name,First Name,Username,Student ID,Last Access,Availability\n"
        "Åsh,Kim,kash,71,,Yes\nBirch,Lee,lbirch,72,,Yes\n"
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
        "#71,#kash,Åsh,Kim,#\n#72,#lbirch,Birch,Lee,#\n"
    ),
}
NAMES = {
    "canvas": "ashkim_101_9001_adding.ipynb",
    "moodle": "Kim Åsh_4001_assignsubmission_file/adding.ipynb",
    "blackboard": "ten_kash_attempt_2030-01-30-10-00-00_adding.ipynb",
    "brightspace": "40101-7001 - Kim Åsh - Jan 30, 2030 1159 PM/adding.ipynb",
}


def people(root):
    with Course(root).gradebook() as book:
        return {s.id: (s.first_name, s.last_name) for s in book.students}


@pytest.mark.parametrize("kind", LISTS)
def test_each_list_reads_the_same_however_a_spreadsheet_saved_it(root, kind):
    text = LISTS[kind]
    assert enrolled(root, text).added == ["kash", "lbirch"]
    assert people(root) == {"kash": ("Kim", "Åsh"), "lbirch": ("Lee", "Birch")}
    before, semicolons = everything(root), text.replace(",", ";").replace("; ", ", ")
    for saved in (
        f"sep=;\n{semicolons};;\n".replace("\n", "\r\n").encode("cp1252"),
        f"AI 101, spring\n\n{text}".encode("utf-8-sig"),
        semicolons.replace(";", "\t").encode("utf-16"),
    ):
        assert list(enrolled(root, saved).joined) == ["kash", "lbirch"]
    assert everything(root) == before


@pytest.mark.parametrize("roster_first", [True, False])
@pytest.mark.parametrize("own_list", [pytest.param(True, marks=pytest.mark.slow), False])
@pytest.mark.parametrize("system", NAMES)
def test_a_roster_and_a_download_meet_in_one_student(root, system, own_list, roster_first):
    steps = [
        lambda: enrolled(root, LISTS[system if own_list else "plain"]),
        lambda: collected(root, {NAMES[system]: version(root, "kim")}),
    ]
    for step in steps if roster_first else steps[::-1]:
        step()
    (kim,) = Course(root).submitters("ten")
    assert people(root) == {kim: ("Kim", "Åsh"), "lbirch": ("Lee", "Birch")}


def test_a_roster_mends_the_duplicates_that_nbgraders_import_made(root):
    collected(root, {NAMES["canvas"]: version(root, "kim")})
    with Course(root).gradebook() as book:
        book.add_student("kash", first_name="Kim", last_name="Ash")
    enrolled(root, LISTS["canvas"])
    assert set(people(root)) == {"ashkim_101", "lbirch"}


def test_a_namesake_in_another_section_is_another_student(root):
    enrolled(root, "id,name\nkash,Kim Ash\n")
    assert enrolled(root, "username,name\nkash2,Kim Ash\n").added == ["kash2"]


@pytest.mark.parametrize(
    ("claim", "person"),
    [
        (Identity(name="birchlee", keys={"lms": "102"}), Identity("102", "Kim Ash")),
        (Identity("li_na"), Identity("lin_a")),
        (Identity(name="Kim Ash", keys={"lms": "1"}), Identity("k", "Kim Ash", {"lms": "2"})),
        (Identity(keys={"email": "k@a.example"}), Identity("x", "", {"email": "k@b.example"})),
        (Identity(name="राम"), Identity("r", "रोमी")),
    ],
)
def test_a_coincidence_is_no_match(claim, person):
    assert match([claim], {person.id: person}) == ({}, {})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kash\nlbirch\n", "class.csv: this is not a class list"),
        ("id,name\n", "has no students"),
        ("id,name\nkash,Kim\nKash,Kay\n", "class.csv:3: 'Kash' is also on line 2"),
        ("name\nKim Ash\nKim Ash\n", "class.csv:3: .*add a column of ids"),
        ("id,name\nok,A\n../up,B\n", "class.csv:3: the id '../up' cannot"),
        ("id,name\n1.23E+11,A\n", "class.csv:2: a spreadsheet has rounded"),
        ("id,name\nkash,Ash, Kim\n", "class.csv:2: this row has 3 fields"),
        ('id,name\nkash,"Kim\nlbirch,Lee\n', "never closed"),
        ("id,group\nkash,#N/A\nlbirch,#N/A\n", "class.csv:2: .*spreadsheet error"),
        ("id,group\nkash,A\n,B\n", "class.csv:3: this row has no id"),
    ],
)
def test_a_bad_list_is_refused_by_its_line_and_changes_nothing(root, text, cause):
    before = everything(root)
    with pytest.raises(InputError, match=cause):
        enrolled(root, text)
    assert everything(root) == before


@pytest.fixture(scope="module")
def graded(new_course):
    """a, b and c have 10, 9 and 8, and handed in in that order. d's work is a copy of a's."""
    root = new_course()
    works = {"a": 0, "b": 1, "c": 2, "d": 0}
    name = "ten_{}_attempt_2030-01-1{}-10-00-00_adding.ipynb"
    collected(root, {name.format(s, n): version(root, 0, works[s]) for n, s in enumerate(works)})
    grade(Course(root), "ten")
    return root


@pytest.fixture
def term(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def test_every_member_gets_the_groups_score(term):
    enrolled(term, "id,team\nb,Red\ne,red\na,Blue\nd,Blue\nf,Blue\ng,Idle\nc,\n", "ten")
    assert scores(term) == {"a": 10, "b": 9, "c": 8, "d": 10, "e": 9, "f": 10, "g": None}
    assert by_student(term)["e"].submitter == "b"


def test_new_groups_leave_past_individual_work_alone_unless_told(term):
    groups = "id,group\na,Red\nb,Red\ne,Red\n"
    assert enrolled(term, groups).individual == ["ten"]
    assert [scores(term)[student] for student in "abe"] == [10, 9, None]
    enrolled(term, groups, "ten")
    assert [scores(term)[student] for student in "abe"] == [9, 9, 9]  # b's came later
    (term / "submitted/b/ten/timestamp.txt").write_text("")
    assert [by_student(term)[student].status for student in "abe"] == ["error"] * 3


@pytest.mark.parametrize(
    "name",
    [
        "Red Team_12_assignsubmission_file/adding.ipynb",
        "Red Team-Lee Birch_4002_assignsubmission_file/adding.ipynb",
        "ten_Red Team_attempt_2030-01-30-10-00-00_adding.ipynb",
        "55-7001 - Red Team - Lee Birch - Jan 30, 2030 1159 PM/adding.ipynb",
        "redteam_102_9001_adding.ipynb",
    ],
)
def test_work_under_a_groups_name_goes_to_the_group(root, name):
    enrolled(root, "id,name,group\nkash,Kim Ash,Red Team\nlbirch,Lee Birch,Red Team\n")
    collected(root, {name: version(root, "ours")})
    assert [each.submitter for each in by_student(root).values()] == ["kash", "kash"]


def test_moodles_numbers_from_another_assignment_mislead_nobody(root, tmp_path):
    sheet = "Identifier,Full name,Grade\nParticipant 1,Kim Ash,\nParticipant 2,Kim Birch,\n"
    enrolled(root, sheet)
    names = ("Kim Birch_1", "Kim Ash_2")
    collected(root, {f"{n}_assignsubmission_file/adding.ipynb": version(root, n) for n in names})
    assert files_of(root, "Kim_Ash") == {"adding.ipynb": version(root, "Kim Ash_2")}
    write_files(tmp_path, {"sheet.csv": sheet})
    with pytest.raises(InputError, match="is this its worksheet"):
        fill_gradebook(tmp_path / "sheet.csv", "ten", list(by_student(root).values()))


@pytest.mark.parametrize(("encoding", "named"), [("cp1250", True), ("utf-16", False)])
def test_a_roster_that_is_not_unicode_has_its_encoding_named(root, tmp_path, cli, encoding, named):
    write_files(tmp_path, {"class.csv": "id,name\nlw,Łukasz Wiśniewski\n".encode(encoding)})
    status, _, err = cli("course", "roster", str(tmp_path / "class.csv"), "--course", str(root))
    assert status == 0 and ("read as cp1252" in err) == named


@pytest.mark.parametrize(
    "text",
    [
        "identifier,github_username,github_id,name\nKim Ash,kimcodes,9,\nLee Birch,,,\n",
        "Section,Student Last,Student First Middle,Email\n1,Ash,Kim,k@u.example\n1,Birch,Lee,l@u\n",
        "Student Number,Legal First Name,Legal Last Name\n71,Kim,Ash\n72,Lee,Birch\n",
    ],
)
def test_names_are_read_under_a_registrars_or_github_classrooms_headings(root, text):
    assert enrolled(root, text).system is None
    assert sorted(people(root).values()) == [("Kim", "Ash"), ("Lee", "Birch")]


def test_a_list_whose_names_cannot_be_read_says_so(root):
    assert enrolled(root, "Email,Nom\nk@u.example,Ash\n").nameless


def test_a_groups_name_has_no_case(root):
    assert enrolled(root, "id,group\na,Owls\nb,owls\n").groups == {"Owls": ["a", "b"]}


def test_new_groups_give_nobody_the_score_of_work_that_is_in(term):
    assert enrolled(term, "id,group\nb,Red\ne,Red\n").individual == ["ten"]
    assert scores(term)["e"] is None and by_student(term, "pair")["e"].group == "Red"
