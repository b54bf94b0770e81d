"""A mock class of 30, from the download to the upload, with a regrade in between."""

import csv
import json
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import nbformat
import pytest

from instructor.test_grading import NAME, submission, with_cell
from scripts.notebooks import ROOT

PEOPLE = [("José", "Núñez"), ("小明", "陳"), ("=1+1", "=2+2")]
PEOPLE += [(f"Given{n}", f"Family{n}") for n in range(3, 30)]
MISSING, TWICE, BLANK, DRIVE, DAMAGED, STRAY, COPIER, CARELESS, CLOSED, BONUS = range(3, 13)
TEAMS = {26: "Team Red", 27: "Team Red", 28: "Team Blue", 29: "Team Blue"}
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501
SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"
ESSAY = r"""The cut is $\frac{1}{2}$ of the volume, since

$$\begin{aligned} x^\top L x &= \sum_{(i,j)} w_{ij} (x_i - x_j)^2 \end{aligned}$$

| Method | Conductance |
|---|---|
| **sweep** | 0.13 |

[A link](page.html) ![An image](plot.png) $\href{page.html}{x}$ """


def file_name(system, n, upload=0):
    """A team's files bear its name, and in Moodle its own number, which is also a student's."""
    first, last = PEOPLE[n] if n < 30 else ("Not", "Enrolled")
    if system == "Moodle":
        owner = f"{TEAMS[n]}_{755 - n}" if n in TEAMS else f"{first} {last}_{700 + n}"
        return f"{owner}_assignsubmission_file/{NAME}{' (1)' * upload}.ipynb"
    name = "".join(filter(str.isalnum, TEAMS.get(n, last + first))).lower()
    return f"{name}_{'LATE_' * (n == 1)}{700 + n}_{9000 + 100 * upload + n}_{NAME}.ipynb"


def roster(system):
    if system == "Moodle":
        head = ["Identifier", "Full name", "Group", "Grade", "Maximum Grade"]
        head += ["Grade can be changed", "Last modified (grade)", "Feedback comments"]
        return [head] + [
            [f"Participant {700 + n}", " ".join(p), TEAMS.get(n, "Default group"), "", "20.00"]
            + ["No" if n == CLOSED else "Yes", "-", "An old comment"]
            for n, p in enumerate(PEOPLE)
        ]
    head = ["Student", "ID", "Section", "Assignment 1 (41)", "Assignment 10 (42)", "Final Score"]
    above = [["", "", "", "Manual Posting", "", ""]]
    above += [["    Points Possible", "", "", "20.00", "100.00", "(read only)"]]
    return [head, *above] + [
        [f"{p[1]}, {p[0]}", str(700 + n), "A", "EX" * (n == CLOSED), "7.00", "7.00"]
        for n, p in enumerate(PEOPLE)
    ]


def answered(n, last_cell="", solved=5):
    """Each student's functions and essay differ a little."""
    notebook = submission(last_cell, solved)
    written = [cell for cell in notebook.cells if cell.source == "*Write your answer here.*"]
    written[0].source, written[1].source = f"Essay {n}. {ESSAY}{SCRIPT}", "It falls."
    frame = f"<table onclick='x()'><tr><th>mu</th><td>0.5{SCRIPT}</td></tr></table>"
    data = {"image/png": PIXEL}, {"text/html": frame}, {"text/html": SCRIPT, "text/plain": "plain"}
    outputs = [nbformat.v4.new_output("display_data", one) for one in data]
    plot = nbformat.v4.new_code_cell("1", outputs=outputs)
    notebook.cells.insert(notebook.cells.index(written[0]), plot)
    own = f"    mine = {n}\n    # BEGIN SOLUTION"
    with_cell(notebook, "def incidence", lambda code: code.replace("    # BEGIN SOLUTION", own))
    return notebook


def download(system):
    notebooks = {n: answered(n) for n in range(31) if n not in (MISSING, 27, 29)}
    notebooks |= {BLANK: submission(solved=0), COPIER: answered(0, "# My own work")}
    tidy = "import pathlib\nfor f in pathlib.Path('..').glob('**/*.ipynb'): f.unlink()"
    notebooks[CARELESS] = answered(CARELESS, f"{tidy}\nprint(1, file=open('log.jsonl', 'a'))")
    with_cell(notebooks[DRIVE], "import networkx", "from google.colab import drive\n{}".format)
    files = {file_name(system, n): json.dumps(one) for n, one in notebooks.items()}
    files[file_name(system, DAMAGED)] = "{"
    files[file_name(system, TWICE, upload=1)] = json.dumps(answered(TWICE, solved=4))
    files["by e-mail-2.ipynb"] = files.pop(file_name(system, STRAY))
    return files


def write(path, rows, codec="utf-8", **dialect):
    with path.open("w", encoding=codec, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def table(path):
    header, *rows = read(path)
    return [dict(zip(header, row, strict=True)) for row in rows]


def save(path, rows, **how):
    write(path, [[*rows[0]], *([*row.values()] for row in rows)], **how)


def gradebook(autograder, files, students, out, *options):
    command = [sys.executable, "-m", "scripts.gradebook", autograder, files, students, "--out", out]
    done = subprocess.run([*command, *options], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return table(out / "gradebook.csv"), done.stdout


def mark_in_the_browser(out, stale):
    from scripts.stills import chromium

    with chromium() as browser:
        page, faults = browser.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.goto((out / "marking/q6_experiment.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        first = page.locator("section").first
        assert first.locator("mjx-container svg").count() == 3
        assert first.locator("table").count() == 2 and first.locator("td strong").count() == 1
        assert SCRIPT in first.inner_text() and "It falls." not in first.inner_text()
        assert not page.locator("main :is(a, script, [onclick], [onerror])").count()
        assert "both sweeps" in page.locator("aside").inner_text() and page.title() != "ran"
        for question, parts in {"q6_experiment": "5 7.5 6 4", "q7_response": "6 4 0"}.items():
            page.get_by_role("link", name=question).click()
            page.wait_for_selector("body[data-ready]")
            for k, box in enumerate(page.locator("input").all()):
                box.fill(parts.split()[k % len(parts.split())])
        page.locator("textarea").first.fill("Où est la limite ?")
        page.reload()
        assert page.locator("output").last.inner_text() == "Mark: 10."
        assert page.locator("textarea").first.input_value() == "Où est la limite ?"
        with page.expect_download() as saved:
            page.get_by_role("button").click()
        saved.value.save_as(out / saved.value.suggested_filename)
    assert not faults


def mark_in_the_sheet(out, stale):
    for n, row in enumerate(stale[:30]):
        if row["file"] and n not in (27, 29):  # one row is enough for a team
            row |= {"q6_experiment": "22,5", "q7_response": "10"}
    stale[0]["q7_comment"] = "Où est la limite ?"


@pytest.mark.parametrize("system", ["Canvas", "Moodle"])
@pytest.mark.parametrize(
    "by_hand", [mark_in_the_sheet, pytest.param(mark_in_the_browser, marks=pytest.mark.site)]
)
def test_a_class_of_thirty(autograder, tmp_path, system, by_hand):
    out, files = tmp_path / "out", download(system)
    write(tmp_path / "roster.csv", roster(system))
    groups = [["canvas_user_id", "group_name"], *([700 + n, team] for n, team in TEAMS.items())]
    write(tmp_path / "groups.csv", groups)
    options = ["--column", "assignment 1", "--teams", tmp_path / "groups.csv"] * (
        system == "Canvas"
    )

    def run(rows=None):
        if rows:  # sorted, in Excel
            save(out / "gradebook.csv", rows[::-1], codec="utf-8-sig", delimiter=";")
        with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return gradebook(autograder, archive.filename, tmp_path / "roster.csv", out, *options)

    book, told = run()
    assert [row["id"] for row in book[:30]] == [str(700 + n) for n in range(30)]
    assert {n: row["status"] for n, row in enumerate(book) if row["status"] != "graded"} == {
        MISSING: "no submission",
        **({TWICE: "no file chosen"} if system == "Moodle" else {}),
        BLANK: "no answers found",
        DRIVE: "graded, with notes",
        DAMAGED: "unreadable",
        STRAY: "no submission",
        30: "matches nobody",
        31: "matches nobody",
    }
    assert [book[n]["file"] for n in TEAMS] == [file_name(system, n) for n in (26, 26, 28, 28)]
    assert {n: row["same_as"] for n, row in enumerate(book) if row["same_as"]} == {
        0: "functions: 709. q6_experiment: 709.",
        COPIER: "functions: 700. q6_experiment: 700.",
    }
    assert "Not in the upload" in told and book[2]["name"][:2] == "'="
    assert all(row["needs"] and not row["total"] for row in book)

    book[STRAY]["file"] = "by e-mail"
    if system == "Moodle":
        book[TWICE]["file"] = "(1)"
    stale, _ = run(book)
    assert (stale[TWICE]["q5_smooth"], stale[STRAY]["status"], len(stale)) == ("0.0", "graded", 31)

    by_hand(out, stale)
    files[file_name(system, BLANK)] = json.dumps(answered(BLANK))
    run()  # the regrade, while the lecturer still has the sheet open
    stale[0] |= {"q1_incidence": "5", "adjustment": "-2", "comment": "Très bien"}
    stale[MISSING] |= {"q6_experiment": "0", "q7_response": "0"}
    stale[BONUS]["adjustment"], stale[13]["q7_response"] = "20", "51"
    marked = {path: path.stat().st_mtime_ns for path in (out / ".marked").iterdir()}
    totals = dict.fromkeys(range(30), 92.5) | {0: 85.5, MISSING: 0.0, TWICE: 82.5, BONUS: 100.0}
    del totals[DAMAGED], totals[13]
    start = datetime.now(UTC).replace(microsecond=0)
    for rows in [stale, None]:
        book, _ = run(rows)
        assert {n: float(row["total"]) for n, row in enumerate(book) if row["total"]} == totals
        assert "has changed" in book[BLANK]["notes"] and "0 to 15" in book[13]["needs"]
    assert marked == {path: path.stat().st_mtime_ns for path in (out / ".marked").iterdir()}

    feedback = (out / "feedback/700.txt").read_text(encoding="utf-8")
    parts = ["22.5 of 25", "Total: 85.5 of 100", "Très bien", "    Où est la limite ?"]
    parts += ["7.5 of 8 for the two sweeps"] * (by_hand is mark_in_the_browser)
    assert all(part in feedback for part in parts) and "709" not in feedback

    del totals[CLOSED]
    assert uploaded(out, system, start) == {str(700 + n): f"{t / 5:.2f}" for n, t in totals.items()}


def uploaded(out, system, start):
    """The totals by id, from an upload that holds nothing else."""
    header, *rows = read(out / "upload.csv")
    if system == "Canvas":
        assert header == ["Student", "ID", "Section", "Assignment 1 (41)"]
        assert rows.pop(0) == ["    Points Possible", "", "", "20.00"]
        return {row[1]: row[3] for row in rows}
    assert header == ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    assert all(datetime.fromisoformat(row[3]) >= start for row in rows)
    return {row[0].removeprefix("Participant "): row[2] for row in rows}


@pytest.fixture
def pair(autograder, tmp_path):
    """Grades Ann and Bob in Canvas, after typing in their rows and adding some notebooks."""
    (files := tmp_path / "files").mkdir()
    head = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Assignment 1 (41)"]
    people = [["Lee, Ann", 1, "", "", "", ""], ["Ray, Bob", 2, "", "", "", ""]]
    write(tmp_path / "roster.csv", [head, ["Points Possible", "", "", "", "", 100], *people])

    def run(uploads=None, ann=None, bob=None):
        for name, notebook in (uploads or {}).items():
            (files / name).write_text(json.dumps(notebook), encoding="utf-8")
        if ann or bob:
            rows = table(sheet := tmp_path / "out/gradebook.csv")
            save(sheet, [rows[0] | (ann or {}), rows[1] | (bob or {})])
        return gradebook(autograder, files, tmp_path / "roster.csv", tmp_path / "out")[0]

    return run


BY_HAND = {"q6_experiment": "20", "q7_response": "10"}


def test_a_pair_keeps_its_marks_and_stays_together_when_it_resubmits(pair):
    pair({"leeann_1_50_a1.ipynb": answered(0, solved=4)})
    ann, bob = pair(ann=BY_HAND, bob={"file": "leeann_1_50_a1.ipynb"})
    assert 30 < float(ann["total"]) == float(bob["total"]) < 90
    for uploads in [{"leeann_LATE_1_60_a1-1.ipynb": answered(0)}, {}]:
        for row in pair(uploads):
            assert row["total"] == "90.0" and "has changed since" in row["notes"]


def test_a_blank_notebook_that_came_last_waits_for_a_choice(pair):
    uploads = {
        "leeann_1_50_solved.ipynb": answered(0),
        "leeann_1_51_a1.ipynb": submission(solved=0),
    }
    assert "The file that counts" in pair(uploads)[0]["needs"]
    ann, _ = pair(ann=BY_HAND | {"file": "solved"})
    assert ann["total"] == "90.0" and "has changed" not in ann["notes"]
