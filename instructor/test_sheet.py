"""What a lecturer types outlives stale copies, spreadsheets and releases."""

import shutil

import pytest

from gnntext_course._util import Refusal
from gnntext_course.tools.grading import Options, grade, write
from gnntext_course.tools.grading.autograder import Autograder
from gnntext_course.tools.grading.marking import Result
from gnntext_course.tools.grading.sheet import Sheet
from gnntext_course.tools.grading.submission import Submission
from gnntext_course.tools.grading.totals import Candidate
from instructor.test_gradebook import gradebook, save, table
from instructor.test_grading import RELEASED

WORK = Autograder("a1", {"q1_code": 60, "q2_essay": 40}, {"q1_code": ""})


@pytest.fixture
def run(tmp_path):
    def run(rows=None, earned=36.0, encoding=None, work=WORK, **how):
        """Save ``rows`` over the sheet, and grade one student whose function earns ``earned``."""
        if rows:
            save(tmp_path / "gradebook.csv", rows, **how)
        (file := tmp_path / "7.ipynb").write_text(str(earned), encoding="utf-8")
        one = Candidate(
            "007", "陳 Łoś", file.name, Submission(file), Result(marks={"q1_code": earned})
        )
        sheet = Sheet(tmp_path / "gradebook.csv", "id", work, encoding)
        write([one], sheet, ["id", "name", "status", "total"], lambda one: one.id)
        return table(sheet.path)[0]

    return run


def test_a_stale_copy_freezes_no_mark(run):
    stale = run()
    run(earned=60.0)
    row = run([stale | {"q2_essay": "30,5"}], earned=60.0)
    assert (row["q1_code"], row["total"]) == ("60.0", "90.5") and "has changed" in row["notes"]


def test_a_stale_copy_loses_no_mark(run):
    stale = run()
    newer = run([stale | {"q2_essay": "20"}])
    run([newer | {"q2_essay": "25", "q1_code": "40"}])
    assert run([stale])["total"] == "65.0"
    assert run([stale | {"q2_essay": "20", "adjustment": "−5"}])["total"] == "60.0"


def test_an_override_is_noted_and_can_be_cleared(run):
    row = run([run() | {"q1_code": "50"}])
    assert row["notes"] == "q1_code is typed as 50, and earned 36."
    assert run([row | {"q1_code": ""}])["q1_code"] == "36.0"


@pytest.mark.parametrize("lost", [["gradebook.csv"], ["typed.json", "history"], ["history"]])
def test_either_the_sheet_or_the_typed_marks_are_enough(run, tmp_path, lost):
    run([run() | {"q1_code": "50", "q2_essay": "20"}])
    for name in lost:
        (tmp_path / name).rename(tmp_path / f"moved-{name}")
    assert run()["total"] == "70.0"


def test_entries_in_any_column_stay(run, tmp_path):
    row = run([run() | {"total": "77", "notes": "Ask her", "q2_comment": "Good", "q1_why": "x"}])
    row = run([row])
    assert [row[c] for c in ["total", "remarks", "q1_why"]] == ["77", "notes: Ask her", "x"]
    letter = (tmp_path / "feedback/007.txt").read_text(encoding="utf-8")
    assert "Good" in letter and "Total: 77" in letter and "Ask her" not in letter


def test_a_formula_for_the_total_freezes_nothing(run):
    run([run() | {"q2_essay": "4", "total": "40"}])
    assert run(earned=60.0)["total"] == "64.0"


def test_an_encoding_is_never_guessed(run, tmp_path):
    row = run([run() | {"q2_comment": "很好"}])
    with pytest.raises(Refusal, match="CSV UTF-8.*--encoding cp1252"):
        run([row | {"id": "7", "comment": "Très bien"}], codec="cp1252", delimiter=";")
    row = run(encoding="cp1252")
    assert [row[c] for c in ["comment", "q2_comment", "remarks"]] == ["Très bien", "很好", ""]
    assert run(encoding="cp1252")["comment"] == "Très bien"


def test_a_folder_holds_one_assignment(run):
    run()
    with pytest.raises(Refusal, match="is of a1. Give each"):
        run(work=Autograder("a2", WORK.questions, WORK.tests))


@pytest.mark.parametrize(
    ("commit", "hidden"), [("f5f93ad", True), ("0aeba49", True), ("0aeba49", False)]
)
def test_a_released_folder_opens_with_all_its_typed_marks(commit, hidden, tmp_path):
    shutil.unpack_archive(RELEASED / f"graded-{commit}.zip", tmp_path)
    for path in [] if hidden else tmp_path.glob("*/.grade*.json"):
        path.unlink()
    autograder = tmp_path / "autograders/a1_laplacians.zip"
    shown = ["q1_incidence", "q6_experiment", "q7_response", "Marker"]
    for _ in range(2):
        book, _ = gradebook(
            autograder, tmp_path / "class", tmp_path / "roster.csv", tmp_path / "book"
        )
        assert [row["total"] for row in book] == ["85.5", "30.0", ""]
        assert [book[0][c] for c in [*shown, "comment"]] == ["5", "22,5", "10", "A", "Très bien"]
        assert not any("changed" in row["notes"] or row["remarks"] for row in book)
        grades = grade(str(autograder), tmp_path / "class", tmp_path / "grades", Options())
        assert grades[shown].to_numpy().tolist() == [["5", "22,5", "", "A"], ["10.0", "", "3", ""]]
