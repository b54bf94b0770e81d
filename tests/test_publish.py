import json
import shutil
import subprocess
import sys

import pytest

from scripts.bibliography import bibliography
from scripts.notebooks import ROOT
from scripts.publish import address, git, stamp

PUBLIC = "https://github.com/owner/name"


@pytest.fixture
def clone(tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    config = (tmp_path / "_config.yml").read_text().splitlines()
    blank = ['  url: ""' if line.startswith("  url:") else line for line in config]
    (tmp_path / "_config.yml").write_text("\n".join(blank))
    git("init", "-q", root=tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "remote", ["git@github.com:owner/name.git", "https://me:secret@github.com/owner/name/"]
)
def test_the_address_comes_from_the_setting_or_else_the_remote(clone, remote):
    assert address(clone) == ""
    git("remote", "add", "origin", remote, root=clone)
    assert address(clone) == PUBLIC
    (clone / "_config.yml").write_text("repository: {url: https://example.org/course.git}")
    assert address(clone) == "https://example.org/course.git"


def test_an_address_cannot_become_code():
    with pytest.raises(ValueError, match="not a git address"):
        stamp("", 'x"; import os; "')


def test_a_github_remote_gives_a_button_and_a_download_that_installs(clone):
    page = "notebooks/assignments/a1_laplacians"
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    shutil.copytree(ROOT / "book/_static", clone / "book/_static")
    (clone / page).parent.mkdir(parents=True)
    shutil.copy(ROOT / f"{page}.ipynb", clone / f"{page}.ipynb")
    (clone / "_toc.yml").write_text(f"format: jb-book\nroot: {page}")
    git("remote", "add", "origin", PUBLIC, root=clone)
    build = "from jupyter_book.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", build, "build", ".", "-W", "-q"], cwd=clone, check=True)
    button = f"https://colab.research.google.com/github/owner/name/blob/colab/{page}.ipynb"
    assert button in (clone / f"_build/html/{page}.html").read_text(encoding="utf-8")
    download = json.loads((clone / f"_build/html/_sources/{page}.ipynb").read_bytes())
    assert f'REPOSITORY = "{PUBLIC}"' in "".join(download["cells"][2]["source"])


def test_the_bibliography_is_current():
    assert (ROOT / "book/bibliography.md").read_text("utf-8") == bibliography(), "make notebooks"
