"""Under a locale that is not UTF-8, as on Windows, nothing may lean on the default encoding."""

import os
import subprocess
import sys

import pytest

from scripts.notebooks import ROOT

ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
STEPS = """
import locale, pathlib, shutil, sys, warnings
warnings.simplefilter("ignore", EncodingWarning)  # in other people's libraries
warnings.filterwarnings("error", category=EncodingWarning, module="gnntext_course|scripts")
assert locale.getpreferredencoding().lower() != "utf-8"
folder = pathlib.Path(sys.argv[1])

from gnntext_course.tools.cli import main
texts, model = folder / "texts.csv", folder / "model"
for command in [
    ["data", texts],
    ["compare", texts, "--models", "svm,nb", "--seeds", 1, "--out", folder, "--resume"],
    ["train", texts, "--model", "svm", "--out", model],
    ["predict", model, texts],
]:
    sys.argv[1:] = map(str, command)
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, command

from scripts import notebooks, publish
lesson = notebooks.LESSONS[6]
for suffix in [".py", ".ipynb"]:
    shutil.copy(lesson.with_suffix(suffix), folder)
assert notebooks.refresh_prose(folder / lesson.name)
publish.stamp(lesson.with_suffix(".ipynb"), publish.ROOT, publish.site_address(), [])
"""


@pytest.mark.slow
def test_the_commands_and_the_scripts_work_under_a_code_page(tmp_path):
    rows = [f"{'好吃' if n % 2 else '太慢'} λ {n},{'好' if n % 2 else '差'}\n" for n in range(40)]
    (tmp_path / "texts.csv").write_text("text,label\n" + "".join(rows), encoding="utf-8")
    command = [sys.executable, "-X", "warn_default_encoding", "-c", STEPS, tmp_path]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | ASCII, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    assert "好吃 λ 1" in done.stdout.decode()
