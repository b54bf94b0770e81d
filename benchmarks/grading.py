"""A class of 100, each with the model solution of assignment 1, beside the grader of 0aeba49."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import jupytext
import pandas as pd
from common import ROOT, earlier_release, report, size

MASTER = ROOT / "instructor/assignments/a1_laplacians.py"


def hand_in(folder: Path, students: int, remark: str = "") -> None:
    """Each file differs, so each has to run."""
    folder.mkdir(exist_ok=True)
    for student in range(students):
        notebook = jupytext.read(MASTER)
        notebook.cells[0].source += f"\n\nBy student {student}.{remark}"
        jupytext.write(notebook, folder / f"{student}.ipynb")


def seconds(package: Path, room: Path, folder: str) -> float:
    """Of the whole command, with the package that lies in the folder ``package``."""
    out, start = room / f"{folder}-{package.name}", time.perf_counter()
    command = [sys.executable, "-m", "gnntext_course", "grade", f"{MASTER.stem}.zip", folder]
    options: dict = {"cwd": room, "env": os.environ | {"PYTHONPATH": str(package)}, "check": True}
    subprocess.run([*command, "--out", str(out), "--jobs", "2"], capture_output=True, **options)
    taken = time.perf_counter() - start
    short = pd.read_csv(out / "grades.csv").query("autograded != 60")
    assert short.empty, f"{package.name} did not give full marks: {short.to_dict('records')}"
    return round(taken, 1)


if __name__ == "__main__":
    sys.path.append(str(ROOT))
    from scripts.assignments import build

    with tempfile.TemporaryDirectory() as name:
        build(MASTER, room := Path(name), room, "a seed")
        packages = size([earlier_release(room), ROOT], [ROOT])
        runs = {}
        for title, folder, students, remark in [
            ("Four students", "few", 4, ""),
            ("A class of 100", "class", 100, ""),
            ("That class again, with two files changed", "class", 2, " Late."),
        ]:
            hand_in(room / folder, size(students, 1), remark)
            runs[title] = [seconds(package, room, folder) for package in packages]
    report("grading", {"runs": runs})
