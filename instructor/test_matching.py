"""Whose file is whose, and what is read from a roster and written for its system."""

import pytest

from gnntext_course._util import Refusal
from instructor.test_gradebook import read, roster, write
from scripts.gradebook.matching import candidates, owners
from scripts.gradebook.roster import read_roster, read_teams

ROSTERS = {
    "plain": "Class list\n\nSTUDENT ID;Name\n007;Ann Lee\n1;Bob Ray\n2;Sam Roe\n3;Sam Roe\n;\n"
    "s9;José Núñez\n10;陳小明\n101.0;Eva Kim\n20270045;Li Wu\n",
    "teams": "id,name,Team\n1,Ann Lee,Red\n2,Bob Ray,Red\n3,Sam Roe,\n",
    "tutorials": "id,name,group\n1,Ann Lee,Monday\n2,Bob Ray,Monday\n",
    "Moodle": "Identifier,Full name,Grade,Maximum grade\nParticipant 4,Ann Lee,,9\n",
    "hidden": "Identifier,Grade,Maximum grade\nParticipant 4,,9\nParticipant 5,,9\n",
    "groups": "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 1,A B,Red,,9\n"
    "Participant 2,C D,Red,,9\nParticipant 3,E F,Blue_2,,9\nParticipant 4,G H,Default group,,9\n",
    "Canvas": 'Student,ID,Section,Task (7)\nPoints Possible,,,9\n"Núñez, José",4,A,\n'
    '"Lee, Ann",5,A,\n"Ray, Bob",6,A,\n',
}


def listed(kind, folder):
    (folder / "roster.csv").write_text(ROSTERS[kind], encoding="utf-8")
    return read_roster(folder / "roster.csv")


@pytest.mark.parametrize(
    ("kind", "file", "ids"),
    [
        ("plain", "7.ipynb", "007"),
        ("plain", "101.ipynb", "101.0"),
        ("plain", "lee_ann/a1_laplacians (2).ipynb", "007"),
        ("plain", "a1-S9.ipynb", "s9"),
        ("plain", "week3_20270045_mine.ipynb", "20270045"),
        ("plain", "Ann Lee - assignment 1 final-2.ipynb", "007"),
        ("plain", "nunezjose_LATE_4411_98765_a1.ipynb", "s9"),
        ("plain", "陳小明_3_assignsubmission_file/a1.ipynb", "10"),
        ("plain", "3/Sam Roe.ipynb", "3"),
        ("plain", "Sam Roe.ipynb", ""),
        ("plain", "assignment 1 ann.ipynb", ""),
        ("plain", "a1_laplacians-2.ipynb", ""),
        ("plain", "Mary Ann Lee.ipynb", ""),
        ("plain", "Joann Lee.ipynb", ""),
        ("plain", "20270045 Ann Lee.ipynb", ""),
        ("plain", "Red_2_assignsubmission_file/a1.ipynb", ""),
        ("teams", "Bob Ray.ipynb", "1 2"),
        ("teams", "red.ipynb", "1 2"),
        ("teams", "3.ipynb", "3"),
        ("tutorials", "Bob Ray.ipynb", "2"),
        ("Moodle", "Ann Lee_4_assignsubmission_file_a1.ipynb", "4"),
        ("Moodle", "Red_4_assignsubmission_file/a1.ipynb", ""),
        ("hidden", "Participant_5_assignsubmission_file/a1.ipynb", "5"),
        ("groups", "Red_3_assignsubmission_file/a1.ipynb", "1 2"),
        ("groups", "Blue 2_1_assignsubmission_file/a1.ipynb", "3"),
        ("groups", "Green_1_assignsubmission_file/a1.ipynb", ""),
        ("groups", "Default group_assignsubmission_file/a1.ipynb", ""),
        ("Canvas", "núñezjosé_LATE_4_90_a1_5_6_x.ipynb", "4"),
        ("Canvas", "nezjos_4_90_a1.ipynb", "4"),
        ("Canvas", "red_5_90_a1.ipynb", ""),
    ],
)
def test_a_file_is_one_students_or_one_teams_or_waits(kind, file, ids, tmp_path):
    found = owners(file, listed(kind, tmp_path), "a1_laplacians")
    assert [student.id for student in found] == ids.split()


@pytest.mark.parametrize("file", ["teamred_5_90_a1.ipynb", "teamred_LATE_90_a1.ipynb"])
def test_canvas_teams_come_from_its_export_of_groups(file, tmp_path):
    students = listed("Canvas", tmp_path)
    groups = [["name", "canvas_user_id", "user_id", "group_name"], ["", "4", "5", ""]]
    write(tmp_path / "groups.csv", groups + [["", n, "4", "Team Red"] for n in "56"])
    read_teams(tmp_path / "groups.csv", students, None)
    assert [student.id for student in owners(file, students, "a1_laplacians")] == ["5", "6"]


def test_an_anonymous_download_from_canvas_is_refused_with_the_cure(tmp_path):
    with pytest.raises(Refusal, match="gnntext grade.*turn anonymous grading off"):
        candidates({"anon_aB3x9_90_a1.ipynb": tmp_path}, listed("Canvas", tmp_path), "a1", str)


def test_a_module_that_was_handed_in_apart_lies_beside_the_notebook(tmp_path):
    names = [f"Ann Lee_4_assignsubmission_file/{n}" for n in ["a1.ipynb", "cuts.py", "a1.pdf"]]
    files = dict.fromkeys(names, tmp_path / "roster.csv")
    (one,) = candidates(files, listed("Moodle", tmp_path), "a1", lambda key: "")
    assert one.file == names[0] and [*one.submission.beside] == ["cuts.py", "a1.pdf"]


def test_moodle_drops_an_apostrophe_from_a_name(tmp_path):
    rows = [
        ["Identifier", "Full name", "Grade", "Maximum Grade"],
        ["Participant 14", "Seán O'Brien", "", "100"],
    ]
    write(tmp_path / "roster.csv", rows)
    file = "Seán OBrien_14_assignsubmission_file/a1.ipynb"
    assert len(owners(file, read_roster(tmp_path / "roster.csv"), "a1")) == 1


def test_a_plain_roster_gains_a_column(tmp_path):
    listed("tutorials", tmp_path).write({"1": 81.5}, 100, tmp_path / "upload.csv")
    assert read(tmp_path / "upload.csv") == [["id", "name", "total"], ["1", "Ann Lee", "81.50"]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (roster("Canvas"), "--column. It has 'Assignment 1 .41.', 'Assignment 10"),
        ([["id", "name"], ["1", "A"], ["01", "B"]], "two rows with the id"),
        ([["id", "name"], ["1", "A"], ["", "B"]], "B has no id"),
        ([["name", "email"], ["A", "a"]], "no column named 'id'"),
        ([["ID", "Name des Kontos", "Status"], ["Teilnehmer/in4", "A B", ""]], "in English"),
        ([["Identifiant", "Nom complet"], ["Participant 4", "A B"]], "in English"),
        ([["Identifier", "Grade", "Scale"], ["Participant 4", "", "Fail\nPass"]], "in points"),
    ],
)
def test_an_ambiguous_roster_is_refused(rows, message, tmp_path):
    write(tmp_path / "roster.csv", rows)
    with pytest.raises(Refusal, match=message):
        read_roster(tmp_path / "roster.csv")
