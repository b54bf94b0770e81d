"""From the automatic marks and the typed ones to each row's total, notes and feedback."""

from collections import defaultdict
from dataclasses import dataclass, field

from gnntext_course.tools.grading.marking import Result
from gnntext_course.tools.grading.sheet import Row, Sheet, as_number, plain_key, same
from gnntext_course.tools.grading.submission import Submission

CHANGED = "The file has changed since you typed its marks."
PARTS = " parts"  # after a question's name: what a marking page stores of its rubric


@dataclass
class Candidate:
    """One row of the sheet: a student, or a file. Those with one file are a team."""

    id: str
    name: str = ""
    file: str = ""
    submission: Submission | None = None
    result: Result = field(default_factory=lambda: Result("no submission"))
    notes: list[str] = field(default_factory=list)  # for the lecturer alone
    needs: list[str] = field(default_factory=list)  # what the lecturer must do, to get a total
    passed_over: list[str] = field(default_factory=list)  # the student's other notebooks
    answers: dict[str, str] = field(default_factory=dict)  # to compare with the others'
    typed: Row = field(default_factory=dict)
    marks: dict[str, float] = field(default_factory=dict)
    total: float | None = None

    @property
    def key(self) -> str:
        return plain_key(self.id)

    @property
    def version(self) -> str:
        return self.submission.version if self.submission else ""


def _gather(one: Candidate, team: list[Candidate], sheet: Sheet) -> None:
    """What was typed for a student, and else for all the teammates who have an entry."""
    entries, questions = dict(sheet.typed.rows[one.key]), sheet.work.questions
    one.typed, shared = sheet.typed.values(one.key), {one.version, *sheet.versions(one.key)}
    for column in [*questions, *sheet.comments.values(), *(q + PARTS for q in questions)]:
        found = [sheet.typed.rows[mate.key].get(column) for mate in team]
        theirs = [entry for entry in found if entry and entry.value and entry.version in shared]
        if theirs and all(same(entry.value, theirs[0].value) for entry in theirs):
            if column not in one.typed:
                one.typed[column], entries[column] = theirs[0].value, theirs[0]
        elif theirs and column in questions:
            one.notes.append(f"{column} differs within the team.")
    marked = [entries[q] for q in questions if q in entries and entries[q].value]
    if marked and max(marked, key=lambda entry: entry.time).version != one.version:
        one.notes.append(CHANGED)


def _add_up(one: Candidate, sheet: Sheet) -> None:
    questions, automatic = sheet.work.questions, one.result.marks
    most = sum(questions.values())
    ranges = {name: (0, points) for name, points in questions.items()}
    one.marks = dict(automatic)
    for name, (low, high) in (ranges | {"adjustment": (-most, most), "total": (0, most)}).items():
        if (mark := as_number(one.typed.get(name))) is not None and low <= mark <= high:
            one.marks[name] = mark
            if automatic.get(name, mark) != mark:
                one.notes.append(f"{name} is typed as {mark:g}, and earned {automatic[name]:g}.")
        elif name in one.typed:
            one.needs.append(f"{name} must be from {low} to {high}, and is {one.typed[name]!r}.")
    if one.result.status == "no submission" and one.marks.keys() & questions.keys():
        one.marks = dict.fromkeys(sheet.work.tests, 0.0) | one.marks
    typed, lacking = one.marks.pop("total", None), [q for q in questions if q not in one.marks]
    total = None if lacking else max(round(sum(one.marks.values()), 2), 0)
    if typed is not None and typed == total and (one.key, "total") in sheet.new:
        del sheet.typed.rows[one.key]["total"], one.typed["total"]  # a formula, perhaps
    elif typed is not None:
        one.notes.append("The total is typed, and does not follow the marks.")
        total = typed
    if total is None and not one.needs:
        one.needs.append(f"Marks for {', '.join(lacking)}.")
    elif total is not None and total > most:
        one.notes.append(f"The marks come to {total:g}, and the total stops at {most}.")
    one.total = None if total is None or one.needs else min(total, most)


def settle(candidates: list[Candidate], sheet: Sheet) -> None:
    """Give each candidate its marks, and its total if nothing is in the way."""
    teams = defaultdict(list)
    for one in candidates:
        teams[one.file or one.id].append(one)
        for column, entry in list(sheet.typed.rows[one.key].items()):
            if entry.version is None or {(one.key, "file"), (one.key, column)} <= sheet.new:
                entry.version = one.version  # it was typed along with the choice of this file
            automatic = str(one.result.marks.get(column))
            if (one.key, column) in sheet.new and same(entry.value, automatic):
                entry.value = ""  # that overrides nothing, and must not freeze the mark
    for one in candidates:
        _gather(one, teams[one.file or one.id], sheet)
        _add_up(one, sheet)


def likenesses(candidates: list[Candidate]) -> dict[str, str]:
    """For each key, which answers are also another's, who is not of the same team."""
    holders: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for one in candidates:
        for answer in ({"functions": one.result.functions} | one.answers).items():
            holders[answer] += [one] * bool(answer[1])
    found: dict[str, str] = defaultdict(str)
    for (what, _), group in holders.items():
        for one in group:
            if others := [other.id for other in group if other.file != one.file]:
                more = f" and {len(others) - 5} more" * (len(others) > 5)
                found[one.key] += f"{what}: {', '.join(others[:5])}{more}. "
    return found


def as_row(one: Candidate, same_as: str) -> Row:
    automatic, notes = one.result.marks, " ".join([*one.result.notes, *one.notes])
    row = {"name": one.name, "status": one.result.status, "file": one.file}
    row |= {question: str(mark) for question, mark in automatic.items()}
    row["autograded"] = str(round(sum(automatic.values()), 2)) if automatic else ""
    row["total"] = "" if one.total is None else str(float(one.total))
    row |= {"needs": " ".join(one.needs), "notes": notes, "same_as": same_as.strip()}
    row = {c: "".join(x if x.isprintable() else " " for x in cell) for c, cell in row.items()}
    row |= {column: cell for column, cell in one.typed.items() if not column.endswith(PARTS)}
    return row | {"version": one.version}


def _parts(typed: str, mark: float | None) -> list[str]:
    """A page stores lines such as "4 of 5 for the cut". A mark typed later may overrule them."""
    given = [as_number(line.split(" ")[0]) for line in typed.splitlines()]
    adds_up = None not in given and round(sum(filter(None, given)), 2) == mark
    return typed.splitlines() if adds_up and len(given) > 1 else []


def feedback(one: Candidate, sheet: Sheet) -> str:
    """For the student: marks, hints and comments, and no hidden test or classmate."""
    work, lines = sheet.work, [*one.result.notes]
    if not one.marks and not one.result.status.startswith("graded"):
        lines = [" ".join([f"Not marked ({one.result.status}).", *lines])]
    else:
        for name, points in work.questions.items():
            mark = one.marks.get(name)
            given = "to be marked by hand, out" if mark is None else f"{mark:g}"
            details = [*one.result.hints.get(name, [])]
            details += _parts(one.typed.get(name + PARTS, ""), mark)
            details += one.typed.get(sheet.comments.get(name, ""), "").splitlines()
            lines += [f"{name}: {given} of {points}", *(f"    {line}" for line in details)]
    if "adjustment" in one.marks:
        lines.append(f"Adjustment: {one.marks['adjustment']:+g}")
    if one.total is not None:
        lines.append(f"\nTotal: {one.total:g} of {sum(work.questions.values())}")
    lines += [f"\n{one.typed['comment']}"] if "comment" in one.typed else []
    title = f"{one.name} ({one.id})" if one.name else one.id
    return "\n".join([f"{work.name}: {title}\n", *lines]) + "\n"
