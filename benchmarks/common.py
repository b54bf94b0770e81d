"""Shared by the benchmarks: a fresh process, an earlier release, and a place for the figures.

With GNNTEXT_QUICK=1 a benchmark runs at a tiny size, and stores nothing.
"""

import io
import json
import os
import subprocess
import tarfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from gnntext_course.tools.records.cost import hardware, versions

ROOT = Path(__file__).resolve().parents[1]
QUICK = bool(os.environ.get("GNNTEXT_QUICK"))
T = TypeVar("T")


def size(full: T, quick: T) -> T:
    return quick if QUICK else full


def in_fresh_process(function: Callable[..., T], *arguments: Any) -> T:
    """So that one measurement's memory is not counted in the next."""
    if QUICK:
        return function(*arguments)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def earlier_release(folder: Path) -> Path:
    """A folder with the package of commit 0aeba49. A quick run may have no history."""
    if QUICK:
        return ROOT
    packed = subprocess.check_output(["git", "archive", "0aeba49", "gnntext_course"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder / "0aeba49", filter="data")
    return folder / "0aeba49"


def report(name: str, figures: dict[str, Any]) -> None:
    text = json.dumps(figures | {"hardware": hardware(), "versions": versions()}, indent=1)
    if not QUICK:
        (ROOT / "results/benchmarks" / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    print(text)
