"""Every master against its own tests, as otter writes them into the autograder."""

import ast
import json
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import version

import jupytext
import nbformat
import pytest
import yaml
from otter.test_files import ExceptionTestFile

from scripts.assignments import MASTERS, STUDENTS, Question, build, parts, role
from scripts.gradebook.pages import shares
from scripts.notebooks import ROOT

SEEDS = range(int(os.environ.get("GNNTEXT_SEEDS", 3)))
MISTAKE = re.compile(r"^( *)# (wrong|copied): (.*)\n.*$", re.MULTILINE)


def run(cells):
    namespace = {"__name__": "notebook"}
    for cell in cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    return namespace


class Built:
    def __init__(self, source, folder):
        build(source, folder, folder, seed="a test's seed")
        self.name, self.master = source.stem, jupytext.read(source)
        self.student = nbformat.read(folder / f"{self.name}.ipynb", 4)
        self.questions = [part for part in parts(self.master) if isinstance(part, Question)]
        self.tested = [question for question in self.questions if question.having("test")]
        self.named = {question.name.split("_", 1)[1]: question for question in self.tested}
        self.zip = zipfile.ZipFile(folder / f"{self.name}.zip") if self.tested else None
        self.solved = run(cell for cell in self.master.cells if role(cell) != "helpers")

    def grade(self, question, namespace, seed=None):
        """The marks, and whether the public test passed. ``seed`` stands for another secret."""
        source = self.zip.read(f"tests/{question.name}.py").decode()
        if seed is not None:
            source = re.sub(r"default_rng\(\d{3,}\)", f"default_rng({seed})", source)
        tests = ExceptionTestFile.from_string(source)
        tests.run(namespace)
        self.messages = [case.message for case in tests.test_case_results if not case.passed]
        return round(tests.score, 6), tests.passed_all_public

    def answering(self, code, **names):
        exec(code, namespace := self.solved | names)
        return namespace


@pytest.fixture(scope="module", params=MASTERS, ids=lambda path: path.stem)
def built(request, tmp_path_factory):
    return Built(request.param, tmp_path_factory.mktemp("built"))


def test_the_solution_earns_every_mark(built):
    assert sum(question.points for question in built.questions) == 100
    for question in built.tested:
        for seed in SEEDS:
            assert built.grade(question, built.solved, seed) == (question.points, True), (
                question.name,
                seed,
            )


def test_the_untouched_notebook_runs_and_earns_none(built, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    untouched = run(built.student.cells)
    assert capsys.readouterr().out.count("Not attempted") == len(built.tested)
    for question in built.tested:
        assert built.grade(question, untouched) == (0, False), question.name


def test_a_plausible_mistake_loses_marks_and_a_copied_answer_all(built):
    for question in built.tested:
        code = question.having("solution")[0].source
        mistakes = list(MISTAKE.finditer(code))
        assert "wrong" in [mistake[2] for mistake in mistakes], question.name
        for mistake in mistakes:
            changed = code.replace(mistake[0], mistake[1] + mistake[3])
            score, public = built.grade(question, built.answering(changed))
            assert not public, f"The student's check misses: {mistake[3]}"
            assert score <= (0.75 * question.points if mistake[2] == "wrong" else 0), mistake[3]


def test_every_wrong_answer_loses_a_quarter_of_its_marks(built):
    if not built.tested:
        return
    source = (ROOT / f"instructor/assignments/wrong/{built.name}.py").read_text(encoding="utf-8")
    answers = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    assert {answer.name for answer in answers} == built.named.keys()
    for answer in answers:
        question, fault = built.named[answer.name], f"{answer.name}: {ast.get_docstring(answer)}"
        namespace = built.answering(ast.unparse(answer), right=built.solved[answer.name])
        for seed in SEEDS:
            assert built.grade(question, namespace, seed)[0] <= 0.75 * question.points, (
                fault,
                seed,
            )
            # It must lose them for its fault, and not because it cannot run.
            assert all("\nAssertionError" in message for message in built.messages), fault


def test_the_checks_own_answers_earn_half_a_mark(built):
    for name, question in built.named.items():
        answers, calls = [], []

        def record(*arguments, function=built.solved[name], answers=answers, **options):
            answers.append(function(*arguments, **options))
            return answers[-1]

        def replay(*arguments, answers=answers, calls=calls, **options):
            calls.append(1)  # the public test comes first
            return answers[(len(calls) - 1) % len(answers)]

        built.solved[f"test_{name}"](record)
        score, public = built.grade(question, built.solved | {name: replay})
        assert public and score == 0.5, question.name


def test_zeros_of_the_right_shape_earn_nothing(built):
    def zeros(value):
        return tuple(map(zeros, value)) if isinstance(value, tuple) else 0 * value

    for name, question in built.named.items():

        def answer(*arguments, function=built.solved[name], **options):
            return zeros(function(*arguments, **options))

        assert built.grade(question, built.solved | {name: answer})[0] == 0, name


def test_the_handout_says_who_gives_each_mark(built):
    text = "\n".join(cell.source for cell in built.student.cells)
    given = re.findall(r"\*\*(\d+) marks\*\*, given (by hand|by the autograder)", text)
    by_hand = {str(n): int(marks) for n, (marks, by) in enumerate(given, 1) if by == "by hand"}
    assert re.findall(r"^## (\d+)\.", text, re.M) == [str(n + 1) for n in range(len(given))]
    assert sum(int(marks) for marks, _ in given) == 100
    stated = built.student.cells[0].source.split("**There are 100 marks.**")[1]
    if built.tested:
        assert re.findall(r"\d+", stated.split("other")[1]) == [
            str(sum(by_hand.values())),
            *by_hand,
        ]
    else:
        assert stated == " All are given by hand."


def test_the_handout_splits_the_hand_marks_as_the_rubric_does(built):
    text = "\n".join(cell.source for cell in built.student.cells)
    for question in (one for one in built.questions if one not in built.tested):
        rubric = question.cells[-1].source.split("**Rubric.**")[1]
        assert f"given by hand: {question.split}." in text
        given = [int(marks) for marks in re.findall(r"(?:^|\.)\s+(\d+):", rubric)]
        assert [marks for marks, _ in shares(question, question.points)] == given
        assert sum(given) == question.points


def test_the_committed_notebook_is_the_masters(built):
    assert nbformat.read(STUDENTS / f"{built.name}.ipynb", 4) == built.student, "make assignments"


def test_students_get_no_solution_and_no_hidden_test(built):
    text = json.dumps(built.student)
    for secret in ["SOLUTION", "# wrong", "Model answer", "**Rubric", "HIDDEN"]:
        assert secret not in text
    for question in built.questions:
        for cell in question.having("hidden"):
            assert cell.source.split("(")[0] not in text
        if not question.having("test"):
            answer = question.having("solution")[-1].source
            assert "**Model answer.**" in answer


def test_the_seed_changes_the_hidden_tests_alone(tmp_path):
    made = []
    for seed in ["one", "other"]:
        build(MASTERS[0], tmp_path, tmp_path, seed)
        with zipfile.ZipFile(tmp_path / f"{MASTERS[0].stem}.zip") as archive:
            tests = [archive.read(name) for name in sorted(archive.namelist()) if "tests/" in name]
        made.append(((tmp_path / f"{MASTERS[0].stem}.ipynb").read_bytes(), tests))
    assert made[0][0] == made[1][0]
    assert all(one != other for one, other in zip(made[0][1], made[1][1], strict=True))


def test_gradescope_installs_the_versions_that_are_tested_here(tmp_path):
    (tmp_path / "course.whl").touch()
    build(MASTERS[0], tmp_path, tmp_path, "a seed")
    with zipfile.ZipFile(tmp_path / f"{MASTERS[0].stem}.zip") as archive:
        conda = yaml.safe_load(archive.read("environment.yml"))["dependencies"]
        pinned, files = archive.read("constraints.txt").decode().split(), archive.namelist()
    pip = conda[-1]["pip"]
    assert "python={}.{}".format(*sys.version_info) in conda
    assert f"torch=={version('torch').split('+')[0]}+cpu" in pip and "/whl/cpu" in pip[0]
    assert {f"{name}=={version(name)}" for name in ["scipy", "joblib", "ipykernel"]} < {*pinned}
    named = [line.split("/autograder/source/")[1] for line in pip if "/autograder/" in line]
    assert named == ["constraints.txt", "course.whl"] and {*named} < {*files}


def test_any_letter_survives_a_locale_that_is_not_utf_8(tmp_path):
    master = MASTERS[0].read_text(encoding="utf-8").replace("An edge of weight 4", "λ 電")
    (tmp_path / "own.py").write_text(master, encoding="utf-8")
    command = [sys.executable, "-m", "scripts.assignments", tmp_path / "own.py"]
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run(
        [*command, "--students", tmp_path], cwd=ROOT, env=os.environ | ascii_only, check=True
    )
    assert "λ 電" in (tmp_path / "own.ipynb").read_text(encoding="utf-8")


def test_gradescope_shows_each_mark_and_no_hidden_answer(tmp_path):
    built = Built(MASTERS[0], tmp_path)
    assert json.loads(built.zip.read("otter_config.json"))["show_hidden"]
    built.grade(
        built.named["conductance"], built.solved | {"conductance": lambda A, inside: A[0, 0] - 7}
    )
    visible, hidden = built.messages
    assert "Expected" in visible and "Wrong on a weighted graph." in hidden
    assert ", got" not in hidden and "nx." not in hidden and "expect(" not in hidden
