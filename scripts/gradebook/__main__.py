"""Grade a class's download, and write the totals for Canvas or Moodle.

Run it, give the hand marks on the pages in marking/, and run it again. book/instructor.md has the
steps.
"""

import argparse
import sys
from pathlib import Path
from urllib.parse import quote

from gnntext_course._util import Refusal
from gnntext_course.tools import grading
from gnntext_course.tools.grading.autograder import Autograder, find_autograder
from gnntext_course.tools.grading.sheet import Sheet
from gnntext_course.tools.grading.totals import Candidate
from gnntext_course.tools.outputs import check_file
from scripts.gradebook.matching import candidates, hold_doubtful, keep_teams
from scripts.gradebook.pages import questions_of, read_answers, write_pages
from scripts.gradebook.roster import GROUPS, read_roster, read_teams


def assignment_named(name: str) -> Autograder:
    """The project has no tests, and so no zip."""
    questions = questions_of(name).values()
    if questions and not any(question.having("test") for question in questions):
        return Autograder(name, {question.name: question.points for question in questions}, {})
    return find_autograder(name)


def letter(one: Candidate) -> str:
    return "" if one.result.status == "matches nobody" else quote(one.id, safe="")


def gradebook(options: argparse.Namespace) -> None:
    work, out = assignment_named(options.assignment), options.out
    roster = read_roster(options.roster, options.column, options.encoding)
    lists = [path for path in (options.roster, options.teams) if path]
    if options.teams:
        read_teams(options.teams, roster, options.encoding)
    for name in ["upload.csv", "gradebook.csv"]:
        check_file(out / name, lists)
    (sheet := Sheet(out / "gradebook.csv", "id", work, options.encoding)).read()

    with grading.submissions(options.submissions, out) as files:
        files = {n: path for n, path in files.items() if not any(map(path.samefile, lists))}
        rows = candidates(files, roster, work.name, lambda k: sheet.typed.values(k).get("file", ""))
        keep_teams(rows, sheet)
        how = grading.Options(options.timeout, options.jobs, not options.no_sandbox)
        grading.mark(rows, sheet, how)
        hold_doubtful(rows)
        answers = read_answers(rows, sheet)
    totalled = rows[: len(roster.students)]
    for one, student in zip(totalled, roster.students, strict=True):
        one.notes += [f"Not in the upload: this student {student.closed}."] * bool(student.closed)
    table = grading.write(rows, sheet, ["id", "name", "status", "total"], letter)
    write_pages(rows, answers, sheet, out / "marking")
    closed = {student.id for student in roster.students if student.closed}
    totals = {c.id: c.total for c in totalled if c.total is not None and c.id not in closed}
    roster.write(totals, sum(work.questions.values()), out / "upload.csv")

    for row in table.to_dict("records"):
        told = [row["notes"][:400], row["same_as"] and f"The same as another's: {row['same_as']}"]
        told += [f"Needs: {row['needs']}"] * (row["needs"][:9] not in ("", "Marks for"))
        if row["status"] != "graded" or any(told):
            line = " ".join(filter(None, told))
            print(f"{row['name'] or row['file'] or row['id']}: {row['status']}. {line}".strip())
    grouped = {name.strip().casefold() for name in roster.header} & {*GROUPS}
    if grouped and not any(student.team for student in roster.students):
        print(f"If the roster's groups work as teams, add --teams {options.roster}.")
    print(f"\n{len(totals)} of {len(totalled)} students have a total in {out / 'upload.csv'}.")
    if len(totals) + len(closed) < len(totalled):
        print(f"The column needs of {sheet.path} says what the others lack.")
        print(f"Give the hand marks on the pages in {out / 'marking'}, and run this again.")


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.gradebook", description=__doc__)
    add = parser.add_argument
    add("assignment", help="its number, the path of its autograder, or: project")
    add("submissions", type=Path, help="the zip or folder of the students' files")
    add("roster", type=Path, help="from Canvas or Moodle, or ids and names")
    add("--out", type=Path, default=Path("grades"), help="one for each assignment")
    add("--column", help="the roster's column for the totals, or a part of its name")
    add("--teams", type=Path, help="a table of ids and teams, such as Canvas's export of groups")
    add("--encoding", help="of a roster or a gradebook.csv that is not UTF-8, such as cp1252")
    add("--jobs", type=int, help="runs at once; else one on each core")
    add("--timeout", type=float, default=600, help="seconds for each run")
    add("--no-sandbox", action="store_true", help="only on a machine that holds nothing else")
    options = parser.parse_args()
    if options.timeout < 1 or options.jobs is not None and options.jobs < 1:
        parser.error("--jobs and --timeout must be at least 1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        gradebook(options)
    except (Refusal, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
