"""Marking notebooks with an assignment's autograder, each in a sandbox of its own.

``submission`` opens a student's file, and ``statements`` cuts it up. ``marking`` has ``runner`` run
it in a fork of ``worker``. ``sheet`` finds what a lecturer typed, ``typed`` keeps that, and
``totals`` adds it all up. `gnntext grade` and the gradebook both go through ``mark`` and ``write``.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.tools.grading.autograder import FORMAT_VERSION, find_autograder
from gnntext_course.tools.grading.marking import Options, Result, mark_all
from gnntext_course.tools.grading.sheet import Sheet
from gnntext_course.tools.grading.submission import Submission
from gnntext_course.tools.grading.totals import Candidate, as_row, feedback, likenesses, settle
from gnntext_course.tools.outputs import check_folder
from gnntext_course.tools.reading.files import files_in, unpacked

__all__ = ["FORMAT_VERSION", "grade"]


@contextmanager
def submissions(source: Path, out: Path) -> Iterator[dict[str, Path]]:
    """The files of a folder or a zip, by their names in it."""
    with unpacked(source, "bytes in a class's download") as found:
        files = {name.as_posix(): found / name for name in files_in(found, "Thumbs.db")}
        if found.is_file() and found != source:  # the one file of a zip
            top = max((p for p in found.parents if p.name == source.name), key=lambda p: p.parts)
            files = {found.relative_to(top).as_posix(): found}
        files = {n: f for n, f in files.items() if not f.resolve().is_relative_to(out.resolve())}
        if not files:
            raise Refusal(
                f"{source} is not a folder with submissions in it, or a zip of them, outside {out}."
            )
        check_folder(out)
        yield files


def mark(candidates: list[Candidate], sheet: Sheet, options: Options) -> None:
    """Give each candidate the result of its submission."""
    waiting = {one.file: one.submission for one in candidates if one.submission}
    results = dict(mark_all(waiting, sheet.work, sheet.path.parent, options))
    for one in candidates:
        one.result = results.get(one.file, one.result)


def write(
    candidates: list[Candidate], sheet: Sheet, lead: list[str], letter: Callable[[Candidate], str]
) -> pd.DataFrame:
    """Write the sheet, with the columns ``lead`` first, and each feedback that ``letter`` names."""
    sheet.read()  # again: the lecturer may have typed during the long part
    settle(candidates, sheet)
    for one in filter(letter, candidates):
        path = sheet.path.parent / "feedback" / f"{letter(one)}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(feedback(one, sheet), "utf-8", "replace")

    present = {one.key for one in candidates}
    gone = Result("not in this run", ["The row is kept for what you typed."])
    others = {key: sheet.typed.values(key) for key in sheet.typed.rows.keys() - present}
    kept = [Candidate(k, result=gone, typed=typed) for k, typed in sorted(others.items()) if typed]
    same_as = likenesses(candidates)
    rows = {c.key: as_row(c, same_as[c.key]) | {sheet.key: c.id} for c in candidates + kept}
    columns = [*lead, *sheet.work.questions, "adjustment", "total", "needs", "notes", "same_as"]
    columns += ["file"] * (sheet.key == "id") + [*sheet.comments.values(), "comment", "remarks"]
    return sheet.write(rows, columns)


def grade(
    assignment: str, folder: Path, out: Path, options: Options, encoding: str | None = None
) -> pd.DataFrame:
    """Write ``grades.csv``, with a row for each file, and each file's feedback in ``out``."""
    work = find_autograder(assignment)
    with submissions(folder, out) as files:
        (sheet := Sheet(out / "grades.csv", "submission", work, encoding)).read()
        candidates = [Candidate(name, "", name, Submission(path)) for name, path in files.items()]
        mark(candidates, sheet, options)
        return write(candidates, sheet, ["submission", "status", "autograded"], lambda one: one.id)
