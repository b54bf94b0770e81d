"""Every master against its own tests, as otter writes them into the autograder."""

import copy
import json
import re
import zipfile

import jupytext
import nbformat
import pytest
from otter.test_files import ExceptionTestFile

from scripts.assignments import MASTERS, STUDENTS, Question, build, parts, role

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
        self.zip = zipfile.ZipFile(folder / f"{self.name}.zip") if self.tested else None
        self.solved = run(cell for cell in self.master.cells if role(cell) != "helpers")

    def grade(self, question, namespace):
        """The marks, and whether the public test passed."""
        tests = ExceptionTestFile.from_string(self.zip.read(f"tests/{question.name}.py").decode())
        tests.run(namespace)
        return round(tests.score, 6), tests.passed_all_public

    def answering(self, code):
        exec(code, namespace := dict(self.solved))
        return namespace


@pytest.fixture(scope="module", params=MASTERS, ids=lambda path: path.stem)
def built(request, tmp_path_factory):
    return Built(request.param, tmp_path_factory.mktemp("built"))


def test_the_solution_earns_every_mark(built):
    assert sum(question.points for question in built.questions) == 100
    for question in built.tested:
        assert built.grade(question, built.solved) == (question.points, True), question.name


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
            assert score < question.points if mistake[2] == "wrong" else score == 0


def test_a_hard_coded_answer_passes_the_check_and_loses_marks(built):
    for question in built.tested:
        name, answers, calls = question.name.split("_", 1)[1], [], []

        def record(*arguments, function=built.solved[name], answers=answers, **options):
            answers.append(function(*arguments, **options))
            return answers[-1]

        def replay(*arguments, answers=answers, calls=calls, **options):
            calls.append(1)  # the public test comes first
            return copy.copy(answers[min(len(calls), len(answers)) - 1])

        built.solved[f"test_{name}"](record)
        score, public = built.grade(question, built.solved | {name: replay})
        assert public and score <= question.points / 2, question.name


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
            rubric = " ".join(answer.split("**Rubric.**")[1].split())
            found = re.findall(r"(?:^|\. )(\d+)( each)?:", rubric)
            assert "**Model answer.**" in answer
            assert sum(int(n) * (2 if each else 1) for n, each in found) == question.points


def test_the_seed_changes_the_hidden_tests_alone(tmp_path):
    made = []
    for seed in ["one", "other"]:
        build(MASTERS[0], tmp_path, tmp_path, seed)
        with zipfile.ZipFile(tmp_path / f"{MASTERS[0].stem}.zip") as archive:
            tests = [archive.read(name) for name in sorted(archive.namelist()) if "tests/" in name]
        made.append(((tmp_path / f"{MASTERS[0].stem}.ipynb").read_bytes(), tests))
    assert made[0][0] == made[1][0]
    assert all(one != other for one, other in zip(made[0][1], made[1][1], strict=True))
