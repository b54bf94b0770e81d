"""The package, installed outside the checkout beside the dependencies that are already here."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest

from scripts.notebooks import ROOT, first_code_cell
from scripts.publish import publish


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    shutil.copytree(ROOT / "gnntext_course", folder / "gnntext_course")
    for name in ("pyproject.toml", "README.md", "LICENSE", "_config.yml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "set-up cell"])
def test_compare_runs_from_an_installed_copy(way, source, topics_csv, tmp_path):
    home = tmp_path / "env"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, gnntext = (os.path.join(paths["scripts"], name) for name in ("python", "gnntext"))
    if way == "wheel":
        run(sys.executable, "-m", "build", "--wheel", source)
        (wheel,) = source.glob("dist/*.whl")
        run(python, "-m", "pip", "install", "--force-reinstall", "--no-deps", wheel)
    else:
        run("git", "init", "-q", cwd=source)
        run("git", "add", ".", cwd=source)
        run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "x", cwd=source)
        run("git", "clone", "-q", "--bare", source, remote := tmp_path / "remote.git")
        run("git", "remote", "add", "origin", remote, cwd=source)
        (source / "_config.yml").write_text("repository: {url: ''}")
        shutil.copytree(ROOT / "notebooks/assignments", source / "notebooks/assignments")
        publish(source)
        opened = run("git", "show", "colab:notebooks/assignments/a1_laplacians.ipynb", cwd=remote)
        cell = first_code_cell(nbformat.reads(opened, 4)).source
        (empty := tmp_path / "empty").mkdir()
        run(python, "-c", f"{cell}\nimport gnntext_course", cwd=empty)
    installed = {path.name.split("-")[0] for path in Path(paths["purelib"]).glob("*.dist-info")}
    assert installed == {"gnntext_course"}  # torch and numpy were not replaced

    output = run(gnntext, "compare", topics_csv, "--seeds", "1", "--json", cwd=tmp_path)
    assert {record["accuracy"] for record in json.loads(output)} == {1}
    check = "from gnntext_course.results import *; print(len(stored_runs()) * len(published()))"
    check += "; from gnntext_course.plots import live; live('context')"
    assert int(run(python, "-c", check, cwd=tmp_path)) > 0
