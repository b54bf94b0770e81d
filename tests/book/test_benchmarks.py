"""Every benchmark still runs. At this size its figures mean nothing, and are not stored."""

import json
import os
import subprocess
import sys

import pytest

from scripts.notebooks import ROOT

NAMES = {path.stem for path in ROOT.glob("benchmarks/*.py")} - {"common"}
WITH_MASTERS = {"course", "grading"}  # instructor/ tests these


def figures(name):
    env = os.environ | {"GNNTEXT_QUICK": "1", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, f"benchmarks/{name}.py"]
    printed = "\n" + subprocess.check_output(command, cwd=ROOT, env=env, text=True)
    return json.loads(printed[printed.rindex("\n{\n") :]).keys() - {"hardware", "versions"}


@pytest.mark.mirror
@pytest.mark.parametrize("name", sorted(NAMES - WITH_MASTERS))
def test_a_benchmark_runs_and_gives_figures(name):
    assert figures(name)
