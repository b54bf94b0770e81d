"""The course stays apart from its tools, and its classifiers form a tree."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gnntext_course import make_classifier
from gnntext_course.models import MODELS

ROOT = Path(__file__).parents[1]
READ = sorted(
    p for part in ["models", "graphs"] for p in ROOT.glob(f"gnntext_course/{part}/**/*.py")
)
OURS = {
    cls
    for name in MODELS
    for cls in type(make_classifier(name)).__mro__
    if cls.__module__.startswith("gnntext_course")
}


@pytest.mark.parametrize("path", READ, ids=lambda path: path.stem)
def test_models_and_graphs_import_no_tool(path):
    tree = ast.parse(path.read_bytes())
    imports = [ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom)]
    assert not [line for line in imports if "tools" in re.findall(r"\w+", line)]


def test_each_classifier_has_one_parent_of_ours():
    assert [cls.__name__ for cls in OURS if len(OURS & {*cls.__bases__}) != 1] == ["TextClassifier"]


def test_the_manuals_family_tree_has_every_classifier():
    page = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    tree = page.split("## The classifiers")[1].split("```")[1].removeprefix("text")
    lines = [re.findall(r"\w+", line) for line in tree.strip().splitlines()]
    told = {(f"{child}Classifier", f"{line[0]}Classifier") for line in lines for child in line[1:]}
    assert told == {(c.__name__, c.__base__.__name__) for c in OURS if c.__base__ in OURS}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["svm", "svm-ngrams", "nb", "logreg"])
def test_a_linear_model_is_trained_and_used_without_pytorch(name, topics_csv):
    commands = [f"train topics.csv --model {name} --out m", "predict m topics.csv --explain"]
    for command in commands:
        python = [sys.executable, "-X", "importtime", "-m", "gnntext_course", *command.split()]
        done = subprocess.run(python, cwd=topics_csv.parent, capture_output=True, check=True)
        imported = re.findall(rb"(?m)\| +([\w.]+)\s*$", done.stderr)
        assert b"sklearn" in imported and b"torch" not in imported
