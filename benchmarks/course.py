"""The seconds that a class waits: for each lesson and model solution."""

import tempfile
from pathlib import Path

import jupytext
from common import QUICK, ROOT, report, size
from nbclient import NotebookClient

from gnntext_course.tools.records.cost import measure


def seconds(path: Path, folder: str) -> int:
    """In a new kernel, start-up included."""
    with measure() as cost:
        NotebookClient(jupytext.read(path)).execute(cwd=folder)
    return round(cost["seconds"])


def notebooks(pattern: str, folder: str) -> dict[str, int]:
    paths = sorted(ROOT.glob(pattern), key=lambda p: (p.stem[2].isdigit(), p))  # a10 after a9
    return {path.stem: seconds(path, folder) for path in paths}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        figures = {
            "solutions": notebooks(f"instructor/assignments/{size('a', 'a11')}*.py", folder),
            "lessons": {} if QUICK else notebooks("notebooks/*.py", folder),
        }
    report("course", figures)
