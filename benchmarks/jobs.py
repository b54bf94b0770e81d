"""`make demo`, the default comparison: with one job, as it is, and as it was at 0aeba49."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import ROOT, earlier_release, report, size


def seconds(package: Path, *options: str) -> float:
    environment = {key: os.environ[key] for key in os.environ.keys() - {"OMP_NUM_THREADS"}}
    environment["PYTHONPATH"] = str(package)
    command = [sys.executable, "-m", "gnntext_course", "compare", *options]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        tiny = ["--models", "svm", "--seeds", "1"] * size(0, 1)
        subprocess.run(command + tiny, cwd=folder, env=environment, check=True)
        return round(time.perf_counter() - start, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as room:
        found = {
            "`gnntext compare`": seconds(ROOT),
            "The same with `--jobs 1`": seconds(ROOT, "--jobs", "1"),
            "At 0aeba49, which has no `svm-ngrams`": seconds(earlier_release(Path(room))),
        }
    report("jobs", {"seconds": found})
