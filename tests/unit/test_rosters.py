import io
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.errors import WordRacerError
from wordracer.tables.roster import Pupil, read_roster
from wordracer.tables.roster_columns import guess_fields
from wordracer.tables.roster_files import read_files, read_pasted
from wordracer.tables.roster_matching import Enrolled, match

NOW_S = datetime(2026, 9, 1, tzinfo=UTC).timestamp()


def pupils(listing):
    return read_roster(listing, guess_fields(listing), NOW_S)


def from_csv(text):
    return pupils(read_files({"class.csv": text.encode()}))


def zipped(**tables):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in tables.items():
            archive.writestr(f"export/{name}.csv", text)
    return {"export.zip": content.getvalue()}


def kinds(listed, known):
    return [step.kind for step in match(listed, [Enrolled(str(n), p) for n, p in enumerate(known)])]


@pytest.mark.parametrize(
    "pasted",
    [
        "Ada Núñez\nBen Okafor",
        "\r\n Ada  Nu\u0301n\u0303ez \r\n\r\nBen\u00a0Okafor\r\n",
        "Núñez, Ada\nOkafor, Ben",
        "Ada Núñez\nOkafor, Ben",
        "Ada Núñez,\nBen Okafor,",
        "Ada\tNúñez\nBen\tOkafor",
        "1\tNúñez, Ada\n2\tOkafor, Ben",
        "1. Ada Núñez\n2. Ben Okafor",
        "• Ada Núñez\n• Ben Okafor",
        "Room 4\nName\nNúñez, Ada\nOkafor, Ben",
        "Surname\tFirst name\nNúñez\tAda\nOkafor\tBen",
        "Name,Surname\nAda,Núñez\nBen,Okafor",
    ],
)
def test_a_list_is_read_however_it_was_pasted(pasted):
    assert pupils(read_pasted(pasted)) == [Pupil("Ada Núñez"), Pupil("Ben Okafor")]


def test_names_on_one_line_are_told_apart_by_commas():
    assert [pupil.name for pupil in pupils(read_pasted("Ada, Ben, Ada"))] == ["Ada", "Ben", "Ada"]


def test_only_id_name_class_and_birth_month_are_taken_from_a_table():
    text = (
        "School_id,Student_id,Last_name,First_name,Homeroom,DOB,Password,Race\n"
        "9,0041,Lee,Ada,K1,03/14/2021,hunter2,X\n9,0042.0,Roy,Ben,K1,04/05/2021,hunter2,X\n"
    )
    assert from_csv(text) == [
        Pupil("Ada Lee", "0041", "K1", "2021-03"),
        Pupil("Ben Roy", "0042", "K1", "2021-04"),
    ]
    assert "hunter2" not in repr(read_files({"students.csv": text.encode()}))


def test_classes_of_one_name_in_two_schools_stay_apart():
    found = from_csv("name,class,school\nAda,K1,Elm\nBen,K1,Oak\nCy,K2,Oak\n")
    assert [pupil.class_name for pupil in found] == ["K1 (Elm)", "K1 (Oak)", "K2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,dob\nAda,03/04/2021\n", "Row 2: .* day or the month first"),
        ("name,dob\nAda,1921-03-04\n", "Row 2: .* not a child's date of birth"),
        ("id,name\n101,Ada\n102,\n", "Row 3: There is no name"),
        ("name\n" + "a" * 101, "Row 2: .* over 100 characters"),
        ("name,class\n", "no children"),
        ("", "no names"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(WordRacerError, match=cause):
        from_csv(text)


def test_a_oneroster_export_gives_each_current_pupil_their_homeroom_first():
    export = zipped(
        manifest="propertyName,value\noneroster.version,1.2\n",
        users="sourcedId,status,givenName,familyName,password\n"
        "u1,,Ada,Lee,x\nu2,tobedeleted,Ben,Roy,x\nt1,,Pat,Kim,x\n",
        classes="sourcedId,status,title,classType\nc1,,Music,scheduled\nc2,,Owls,homeroom\n",
        enrollments="sourcedId,status,classSourcedId,userSourcedId,role\n"
        "e1,,c1,u1,student\ne2,,c2,u1,student\ne3,,c2,u2,student\ne4,,c2,t1,teacher\n",
        demographics="sourcedId,birthDate,sex\nu1,2021-03-14,female\n",
    )
    steps = match(pupils(read_files(export)), [])
    assert [step.pupil for step in steps if step.kind == "new"] == [
        Pupil("Ada Lee", "u1", "Owls", "2021-03")
    ]


def test_clevers_files_are_joined_and_sections_of_one_name_stay_apart():
    files = {
        "students.csv": b"School_id,Student_id,Last_name,First_name\n1,s1,Lee,Ada\n2,s2,Roy,Ben\n",
        "Sections.csv": b"School_id,Section_id,Name\n1,a,KG\n2,b,KG\n",
        "enrollments.csv": b"School_id,Section_id,Student_id\n1,a,s1\n2,b,s2\n",
    }
    expected = [Pupil("Ada Lee", "s1", "KG (a)"), Pupil("Ben Roy", "s2", "KG (b)")]
    assert pupils(read_files(files)) == expected


def test_an_export_with_a_file_missing_or_damaged_says_so():
    export = zipped(users="sourcedId\n", classes="sourcedId\n")
    with pytest.raises(WordRacerError, match=r"enrollments\.csv"):
        read_files(export)
    with pytest.raises(WordRacerError, match="damaged"):
        read_files({"export.zip": export["export.zip"][:60]})


def test_a_second_child_of_one_name_is_new_and_birth_months_tell_them_apart():
    known = [Pupil("Ada", birth_month="2021-03")]
    listed = [Pupil("Ada", birth_month="2020-11"), Pupil("ADA", birth_month="2021-03")]
    assert kinds(listed, known) == ["new", "same"]


def test_an_id_follows_a_child_to_a_new_surname_or_class_and_past_lost_zeros():
    known = [Pupil("Ada Lee", "007", "K1"), Pupil("Ben Roy", "008", "K1"), Pupil("Cy", "009", "K1")]
    listed = [Pupil("Ada Kim", "7", "K1"), Pupil("Ben Roy", "8", "K2"), Pupil("Cy", "9", "K1")]
    assert kinds(listed, known) == ["changed", "changed", "same"]


def test_a_row_number_never_gives_one_child_anothers_record():
    known = [Pupil("Ada", "1", "K1")]
    assert kinds([Pupil("Ben", "1", "K2")], known) == ["new"]
    with pytest.raises(WordRacerError, match="belongs to Ada"):
        kinds([Pupil("Ben", "1", "K1")], known)


@given(
    st.lists(
        st.builds(
            Pupil,
            st.sampled_from(["Ada", "ada", "Ben"]),
            st.sampled_from([None, None, "1", "2", "3"]),
            st.sampled_from(["K1", "K2"]),
            st.sampled_from([None, "2021-03", "2020-11"]),
        ),
        max_size=6,
    )
)
def test_importing_again_adds_and_changes_nobody(listed):
    try:
        added = [step.pupil for step in match(listed, []) if step.kind == "new"]
    except WordRacerError as error:
        assert "to different children" in str(error)
    else:
        assert set(kinds(listed, added)) <= {"same", "repeat"}


@given(st.text(alphabet='Ab 1,;\t\n"\0-/\ufeff'))
def test_any_paste_gives_names_or_a_plain_error(text):
    try:
        assert all(pupil.name.isprintable() and pupil.name for pupil in pupils(read_pasted(text)))
    except WordRacerError as error:
        assert "\n" not in str(error)
