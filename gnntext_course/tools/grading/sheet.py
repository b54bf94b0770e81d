"""The table that the grader writes again and again, and that a lecturer types in.

Each row names its edition, and history/ has each edition as it was written. So a cell was typed if
it differs from its own edition, however old the copy that was saved, and it goes to ``Typed``.
"""

import json
import re
import shutil
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

import pandas as pd

from gnntext_course._util import Refusal, write_whole
from gnntext_course.tools.grading.autograder import Autograder
from gnntext_course.tools.grading.typed import Entry, Typed
from gnntext_course.tools.reading.grids import read_grid
from gnntext_course.tools.tables import write_table

Row = dict[str, str]
# Text that is typed in one of these moves to the column "remarks".
COMPUTED = ["name", "status", "autograded", "needs", "notes", "same_as"]


def as_number(cell: object) -> float | None:
    """A spreadsheet in another language writes 7.5 as 7,5."""
    text = str(cell).strip().replace(",", ".").replace("−", "-")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else None


def _plain(cell: str) -> str:
    """Less the apostrophe that kept a spreadsheet from running it."""
    return re.sub(r"^'(?=\s*[=+@-])", "", unicodedata.normalize("NFC", cell).strip())


def plain_key(cell: str) -> str:
    """The same before and after a program has taken it for a number: 007, 7 and 7.0."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", _plain(cell))


def read_rows(path: Path, names: set[str], encoding: str | None) -> tuple[list[list[str]], dict]:
    """A table's rows from its header, which has one of ``names``, and how it was read.

    A few names and comments are too little to tell an encoding by, so it is never guessed.
    """
    if path.suffix.lower() != ".xlsx":
        content = path.read_bytes()
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            encoding = "utf-16"
        elif content.decode(errors="ignore").encode() == content:
            encoding = "utf-8"
        elif not encoding:
            raise Refusal(
                f"{path} is not in UTF-8. Save it as 'CSV UTF-8', or name its encoding, as in "
                "--encoding cp1252 for Excel in Western Europe and the Americas."
            )
    cells, facts = read_grid(path, names, encoding, None, labelled=True, spaced=False)
    rows = [row for row in cells.fillna("").to_numpy().tolist() if any(row)]
    for top, row in enumerate(rows):
        if names & {cell.strip().casefold() for cell in row}:
            return rows[top:], facts
    raise Refusal(f"{path} has no column named {' or '.join(map(repr, sorted(names)))}.")


def same(cell: str, ours: str, lossy: bool = False) -> bool:
    """Whether a spreadsheet could have saved ``ours`` as ``cell``, perhaps with ? for a letter."""
    cell, ours = (" ".join(_plain(text).split()) for text in (cell, ours))
    if cell == ours or (as_number(cell) is not None and as_number(cell) == as_number(ours)):
        return True
    pattern = "".join(re.escape(c) if c.isascii() else r"(?:\?\?|.)" for c in ours * lossy)
    return lossy and re.fullmatch(pattern, cell) is not None


class Sheet:
    def __init__(self, path: Path, key: str, work: Autograder, encoding: str | None) -> None:
        """``key`` is the column that names a row."""
        self.path, self.key, self.work, self.encoding = path, key, work, encoding
        self.history = path.parent / "history"
        self.typed = Typed(path.parent, work.name)
        self.new: set[tuple[str, str]] = set()  # the cells that this run found typed
        self.comments = {q: f"{q.split('_')[0]}_comment" for q in work.by_hand}
        own = [*work.questions, *self.comments.values(), "adjustment", "comment", "total", "file"]
        self.columns = [key, *own, *COMPUTED, "remarks", "edition"]

    @cached_property
    def _editions(self) -> dict[str, dict[str, Row]]:
        """The first format kept one edition, with no name, in a hidden file."""
        found = {path.stem: json.loads(path.read_bytes()) for path in self.history.glob("*.json")}
        if (hidden := self.path.with_name(f".{self.path.stem}.json")).exists():
            found[""] = {
                key: {c: str(v) for c, v in made["row"].items()} | {"version": made["version"]}
                for key, made in json.loads(hidden.read_bytes()).items()
            }
        return found

    def versions(self, key: str) -> set[str]:
        """Those of every file that a row has had."""
        return {edition.get(key, {}).get("version", "") for edition in self._editions.values()} - {
            ""
        }

    def teammates(self, key: str, file: str) -> set[str]:
        """The rows that have had this file at the same time as ``key``."""
        return {
            mate
            for edition in self._editions.values()
            for mate, row in edition.items()
            if mate != key and row.get("file") == edition.get(key, {}).get("file") == file
        }

    def _rows(self) -> tuple[list[Row], bool]:
        (header, *cells), facts = read_rows(self.path, {self.key}, self.encoding)
        ours = {column.casefold(): column for column in self.columns}
        header = [ours.get(name.strip().casefold(), name.strip()) for name in header]
        questions = {name for name in header if re.match(r"q\d+_", name)} - {*self.columns}
        if questions and not self.typed.path.exists() and not {*self.work.questions} <= {*header}:
            raise Refusal(f"{self.path} is of another assignment. Give each its own --out.")
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise Refusal(f"{self.path} has two columns named {twice[0]!r}. Rename one.")
        header = [name or f"column {k}" for k, name in enumerate(header, start=1)]
        rows = [dict(zip(header, map(_plain, row), strict=True)) for row in cells]
        return rows, not facts["encoding"].startswith("utf")

    def _changes(self, key: str, row: Row, written: Row, lossy: bool) -> Iterator[tuple[str, str]]:
        """The cells that were typed. With no edition to go by, those that we cannot have made."""
        unchanged = [written]
        if "edition" not in written:
            unchanged += [edition.get(key, {}) for edition in self._editions.values()]
            marks = [as_number(row.get(question)) or 0 for question in self.work.tests]
            ours = [*COMPUTED, "total", "file"]
            ours += self.work.tests if same(row.get("autograded", ""), f"{sum(marks):.2f}") else []
            row = {c: cell for c, cell in row.items() if cell and c not in ours}
        for column, cell in row.items():
            if not any(same(cell, one.get(column, ""), lossy) for one in unchanged):
                yield column, cell

    def _take(self, key: str, column: str, cell: str, written: Row) -> None:
        earlier = self.typed.rows[key].get("remarks" if column in COMPUTED else column)
        if column in COMPUTED:
            if not (cell := cell.replace(written.get(column, ""), "").strip()):
                return
            column, cell = "remarks", f"{earlier.value if earlier else ''} {column}: {cell}".strip()
        time = self.path.stat().st_mtime
        if earlier and (column == "remarks" or same(earlier.value, written.get(column, ""))):
            time = max(time, earlier.time + 0.001)  # it was typed over that entry, so is later
        self.typed.enter(key, column, Entry(cell, time, written.get("version")))
        self.new.add((key, column))

    def read(self) -> None:
        """Take what was typed in the sheet, and saved from the marking pages."""
        rows, lossy = self._rows() if self.path.exists() else ([], False)
        seen = set()
        for row in rows:
            name, key = row.pop("edition", ""), plain_key(row.pop(self.key))
            edition, taken = self._editions.get(name, {}), self.typed.taken.setdefault(name, {})
            if key not in edition and len(like := [k for k in edition if same(key, k, lossy)]) == 1:
                key = like[0]
            if key and key in seen:
                raise Refusal(f"{self.path} has two rows for {key!r}. Delete one.")
            seen.add(key)
            for column, cell in self._changes(key, row, written := edition.get(key, {}), lossy):
                if key and taken.get(place := f"{key} | {column}") != cell:
                    taken[place] = cell
                    self._take(key, column, cell, written)
        self.typed.read_pages()

    def write(self, rows: dict[str, Row], columns: list[str]) -> pd.DataFrame:
        """``rows`` go by their keys. The sheet that this replaces is kept in history/."""
        name = f"{self.path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}"
        rows = {key: row | {"edition": name} for key, row in rows.items()}
        self.history.mkdir(exist_ok=True)
        if self.path.exists():
            shutil.copy(self.path, self.history / f"before-{name}.csv")
        write_whole(self.history / f"{name}.json", json.dumps(rows).encode())
        self.typed.save()
        added = [c for row in rows.values() for c in row if c not in [*self.columns, "version"]]
        order = [*dict.fromkeys([*columns, *added, "edition"])]
        table = pd.DataFrame(
            [[row.get(c, "") for c in order] for row in rows.values()], None, order
        )
        write_table(table, self.path, overwrite=True)
        return table
