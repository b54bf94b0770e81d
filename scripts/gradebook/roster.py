"""The class list that Canvas or Moodle exports, or a plain one, and the upload that is made of it.

The forms follow lib/gradebook_importer.rb of Canvas, and mod/assign/feedback/offline of Moodle.
"""

import csv
import io
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from gnntext_course._util import Refusal, write_whole
from gnntext_course.tools.grading.sheet import as_number, plain_key, read_rows
from gnntext_course.tools.tables import as_text

IDS = ["identifier", "id", "student id", "student number", "id number", "username"]
NAMES = [["student"], ["full name"], ["name"], ["student name"], ["firstname", "lastname"]]
NAMES += [["first name", "last name"], ["first name", "surname"]]
IDENTITY = {*IDS, *(name for names in NAMES for name in names), "email", "email address"}
IDENTITY |= {"sis user id", "sis login id", "integration id", "root account", "section"}
TEAMS = ["team", "team name", "pair"]
GROUPS = ["group", "group name", "group_name"]  # in a plain roster, that may be a whole tutorial
MODIFIED = "Last modified (grade)"
IN_ENGLISH = "Export Moodle's worksheet in English: choose that language in your own preferences."


@dataclass
class Student:
    id: str
    name: str
    team: str
    row: list[str]  # the roster's own cells
    out_of: str  # the marks that the system expects a total to be out of, or ""
    closed: str  # why the system would take no total, or ""


@dataclass
class Roster:
    system: str  # "Canvas", "Moodle" or "plain"
    header: list[str]
    above: list[list[str]]  # Canvas's row of points
    separator: str
    column: int  # for the totals
    students: list[Student]

    def write(self, totals: dict[str, float], out_of: float, path: Path) -> None:
        """Only the students with a total, and only their identity and this assignment.

        Canvas takes any other cell, blank or old, for a change, and Moodle any old comment.
        """
        commas = any("," in student.out_of for student in self.students)
        kept = [k for k, name in enumerate(self.header) if name.strip().casefold() in IDENTITY]
        kept = [k for k in kept if k != self.column]
        rows = [[row[k] for k in [*kept, self.column]] for row in [self.header, *self.above]]
        for student in (one for one in self.students if one.id in totals):
            total = f"{totals[student.id] * (as_number(student.out_of) or out_of) / out_of:.2f}"
            total = total.replace(".", ",") if commas else total
            rows.append([*(student.row[k] for k in kept), total])
        if self.system == "Moodle":  # it skips a row that is dated before the grade that it holds
            now = datetime.now(UTC).isoformat(timespec="seconds")
            rows = [[*rows[0], MODIFIED], *([*row, now] for row in rows[1:])]
        separator = self.separator if commas and self.system == "Canvas" else ","
        writer = csv.writer(text := io.StringIO(), delimiter=separator)
        writer.writerows(map(as_text, row) for row in rows)
        write_whole(path, text.getvalue().encode("utf-8-sig"))


def totals_column(header: list[str], system: str, wanted: str | None) -> int:
    """Where the totals go. A plain roster gets a new column if it has none of that name."""
    names = [name.strip().casefold() for name in header]
    if system == "Canvas":
        columns = [i for i, name in enumerate(names) if re.search(r"\(\d+\)$", name)]
        sought = rf"(?<!\w){re.escape(wanted.casefold())}(?!\w)" if wanted else ""
        if len(found := [i for i in columns if re.search(sought, names[i])]) != 1:
            listed = ", ".join(repr(header[i]) for i in found or columns) or "none"
            raise Refusal(f"Name one of the roster's assignments with --column. It has {listed}.")
        return found[0]
    if system == "Moodle" and "maximum grade" not in names:
        raise Refusal(
            "The worksheet has no maximum grade. In Moodle, set the assignment to be graded in "
            "points, and not on a scale, and export the worksheet again."
        )
    wanted = wanted or ("Grade" if system == "Moodle" else "total")
    if system == "Moodle" and wanted.casefold() not in names:
        raise Refusal(f"The worksheet has no column {wanted!r}. Name its grade with --column.")
    return names.index(wanted.casefold()) if wanted.casefold() in names else len(names)


def _student(cells: dict[str, str], row: list[str], system: str, column: int) -> Student:
    number = next(cells[name] for name in IDS if name in cells)
    names = next((names for names in NAMES if set(names) <= set(cells)), [])
    teams = TEAMS + GROUPS * (system == "Moodle")  # Moodle has that column only for teams
    team = next((cells[name] for name in teams if name in cells), "")
    closed = {
        "is excused, or was not set this assignment": row[column].strip().upper() in ("EX", "N/A"),
        "has a grade that Moodle has locked": cells.get("grade can be changed") == "No",
    }
    return Student(
        re.sub(r"^Participant\s*", "", number) if system == "Moodle" else number,
        " ".join(cells[name] for name in names).strip(),
        "" if re.match("Default group$|Member of more|Not a member", team) else team,
        row,
        cells.get("maximum grade", ""),
        next((reason for reason, true in closed.items() if true), ""),
    )


def _system(header: list[str], rows: list[list[str]]) -> str:
    """Moodle's ids are "Participant 12", with that word in the user's language."""
    if any(row[0].strip().casefold() == "points possible" for row in rows):
        return "Canvas"
    if header[0] == "identifier" and all(row[0].startswith("Participant") for row in rows):
        return "Moodle"
    named = any(set(names) <= set(header) for names in NAMES)
    if not named and "status" in header and all(re.match(r"\D{8,}\d+$", row[0]) for row in rows):
        raise Refusal(IN_ENGLISH)
    return "plain"


def read_roster(path: Path, wanted: str | None = None, encoding: str | None = None) -> Roster:
    try:
        (titles, *rows), facts = read_rows(path, set(IDS), encoding)
    except Refusal as error:
        raise Refusal(f"{error} {IN_ENGLISH * ('no column' in str(error))}".strip()) from error
    header = [name.strip().casefold() for name in titles]
    system = _system(header, rows)
    if (column := totals_column(titles, system, wanted)) == len(header):
        titles, rows = [*titles, wanted or "total"], [[*row, ""] for row in rows]
    points = [row for row in rows if row[0].strip().casefold() == "points possible"][:1]

    students: dict[str, Student] = {}
    for row in (row for row in rows if row not in points):
        one = _student(dict(zip(header, map(str.strip, row), strict=False)), row, system, column)
        if not one.id and one.name:
            raise Refusal(f"{one.name} has no id in {path}.")
        if plain_key(one.id) in students:
            raise Refusal(f"{path} has two rows with the id {one.id}.")
        if one.id:
            one.out_of = points[0][column] if points else one.out_of
            if system != "plain" and not as_number(one.out_of):
                raise Refusal(f"In {system}, give the assignment some points, and export again.")
            students[plain_key(one.id)] = one
    if not students:
        raise Refusal(f"{path} has no students.")
    return Roster(system, titles, points, facts.get("separator", ","), column, [*students.values()])


def read_teams(path: Path, roster: Roster, encoding: str | None) -> None:
    """Put the students in the teams of a table, such as the one that Canvas exports."""
    (titles, *rows), _ = read_rows(path, {*TEAMS, *GROUPS}, encoding)
    header = [name.strip().casefold() for name in titles]
    if not (ids := [name for name in ["canvas_user_id", *IDS] if name in header]):
        raise Refusal(f"{path} has no column named 'id' or 'canvas_user_id'.")
    team = next(header.index(name) for name in TEAMS + GROUPS if name in header)
    students = {plain_key(student.id): student for student in roster.students}
    seen: dict[str, str] = {}
    for row in (row for row in rows if row[team].strip()):
        key, name = plain_key(row[header.index(ids[0])]), row[team].strip()
        if seen.setdefault(key, name) != name:
            raise Refusal(f"{path} puts {key} in two teams: {seen[key]} and {name}.")
        if key not in students:
            raise Refusal(f"{path} has the id {key!r}, which the roster lacks.")
        students[key].team = name
