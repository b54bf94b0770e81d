"""A student's file: a notebook, a script, or a zip with one of those and the files beside it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from gnntext_course._util import Refusal
from gnntext_course.tools.reading.files import files_in, unpacked

_FILE_SIZE = 100e6  # bytes


class Ungraded(Exception):
    """A status and its cause."""


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass
class Submission:
    path: Path
    beside: dict[str, Path] = field(default_factory=dict)  # its owner's other files, by name

    def __post_init__(self) -> None:
        self.version = digest(self.path)

    @cached_property
    def key(self) -> str:
        """All that its result depends on."""
        others = {name: digest(path) for name, path in self.beside.items()}
        return json.dumps([self.version, self.path.suffix, others], sort_keys=True)


@dataclass
class Notebook:
    cells: list[dict]
    notes: list[str]  # on what was odd
    beside: dict[str, Path]


def _in_zip(folder: Path, assignment: str) -> tuple[Path, dict[str, Path]]:
    files = [folder / name for name in files_in(folder)]
    found = [file for file in files if file.suffix.lower() == ".ipynb"]
    if len(found := [file for file in found if assignment in file.name] or found) != 1:
        raise Ungraded("unreadable", f"The zip holds {len(found)} notebooks, and not one.")
    home = found[0].parent
    return found[0], {str(f.relative_to(home)): f for f in files if f.is_relative_to(home)}


def _cells(file: Path, assignment: str) -> tuple[list[dict], list[str]]:
    content = file.read_bytes()
    if file.suffix.lower() == ".py" and not content.startswith(b"{"):
        script = {"cell_type": "code", "source": content.decode("utf-8-sig", "replace")}
        return [script], ["It is a script, so it has no outputs. Ask for the .ipynb file."]
    notebook = json.loads(content)
    cells = [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]
    named = (notebook.get("metadata") or {}).get("otter", {}).get("assignment_name")
    if named not in (None, assignment):
        raise Ungraded("other assignment", f"This is {named!s:.50}, not {assignment}.")
    odd = {"Its name does not end in .ipynb.": file.suffix != ".ipynb", "No metadata.": not named}
    return cells, [note for note, true in odd.items() if true]


@contextmanager
def opened(submission: Submission, assignment: str) -> Iterator[Notebook]:
    """A zip stays unpacked for the while."""
    with ExitStack() as stack:
        try:
            if submission.path.stat().st_size > _FILE_SIZE:
                raise Ungraded("unreadable", f"The file is over {_FILE_SIZE / 1e6:.0f} MB.")
            found = stack.enter_context(unpacked(submission.path))
            file, beside = _in_zip(found, assignment) if found.is_dir() else (found, {})
            notebook = Notebook(*_cells(file, assignment), submission.beside | beside)
        except Refusal as error:
            raise Ungraded("unreadable", str(error)) from error
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise Ungraded("unreadable", "The file is damaged, or is not a notebook.") from error
        yield notebook
