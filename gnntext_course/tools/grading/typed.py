"""typed.json: all that a lecturer has typed, and nothing that the grader computed.

An entry comes from the sheet, or from a file that a marking page saved. The later one counts.
"""

import json
import secrets
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from gnntext_course._util import Refusal, write_whole

FORMAT_VERSION = 2  # of a graded folder. The first format had no number, and no typed.json


@dataclass
class Entry:
    value: str
    time: float  # in seconds since 1970
    version: str | None  # of the student's file that the lecturer had in view, if that is known


def _read(path: Path, assignment: str) -> dict:
    try:
        stored = json.loads(path.read_bytes())
        newer, named = stored["format_version"] > FORMAT_VERSION, stored["assignment"]
    except (ValueError, KeyError, TypeError) as error:
        raise Refusal(f"{path} is damaged, or is no file of marks. Move it away.") from error
    if newer:
        raise Refusal(f"{path} was made by a newer gnntext-course. Upgrade to use it.")
    if named != assignment:
        raise Refusal(f"{path} is of {named}. Give each assignment its own --out.")
    return stored


class Typed:
    def __init__(self, folder: Path, assignment: str) -> None:
        self.path, self.assignment = folder / "typed.json", assignment
        stored = _read(self.path, assignment) if self.path.exists() else {}
        self.name = stored.get("name") or secrets.token_hex(8)  # for the browser's storage
        # For each edition of the sheet, the changes that have been taken from it.
        self.taken: dict[str, dict[str, str]] = stored.get("taken", {})
        self.rows: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._merge(stored)

    def _merge(self, stored: dict) -> None:
        for key, row in stored.get("rows", {}).items():
            for column, entry in row.items():
                self.enter(key, column, Entry(**entry))

    def enter(self, key: str, column: str, entry: Entry) -> None:
        earlier = self.rows[key].get(column)
        if earlier is None or entry.time > earlier.time:
            self.rows[key][column] = entry

    def read_pages(self) -> None:
        """Each stays where it is. An old one changes nothing, because its entries are older."""
        folder = self.path.parent
        for path in [*folder.glob("marks*.json"), *folder.glob("marking/marks*.json")]:
            self._merge(_read(path, self.assignment))

    def values(self, key: str) -> dict[str, str]:
        """An empty entry records that a cell was cleared."""
        return {column: entry.value for column, entry in self.rows[key].items() if entry.value}

    def save(self) -> None:
        rows = {k: {c: asdict(e) for c, e in row.items()} for k, row in self.rows.items() if row}
        stored = {"format_version": FORMAT_VERSION, "assignment": self.assignment}
        stored |= {"name": self.name, "rows": rows, "taken": self.taken}
        write_whole(self.path, json.dumps(stored, indent=1).encode())
