"""An assignment's autograder: a zip that otter-grader made, with a note of its questions."""

import ast
import importlib.util
import json
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gnntext_course._util import Refusal, Unavailable

FORMAT_VERSION = 1  # of course.json, which names an autograder's assignment and its questions


@dataclass
class Autograder:
    name: str
    questions: dict[str, int]  # the marks that each is out of
    tests: dict[str, str]  # the source of a question's tests. The others are marked by hand

    @property
    def by_hand(self) -> list[str]:
        return [question for question in self.questions if question not in self.tests]

    @cached_property
    def functions(self) -> set[str]:
        """The student's functions, which the tests' arguments name."""
        nodes = [node for source in self.tests.values() for node in ast.parse(source).body]
        tests = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        return {argument.arg for test in tests for argument in test.args.args}


def find_autograder(assignment: str) -> Autograder:
    """By its number or name in autograders/, or by the path of its zip."""
    if importlib.util.find_spec("otter") is None:
        raise Unavailable("Grading needs the extra 'grading': pip install 'otter-grader[grading]'")
    number = re.fullmatch(r"a?0*(\d+)(_\w+)?", assignment.lower())
    pattern = f"a{number[1]}_*.zip" if number else f"{Path(assignment).name}.zip"
    path = next(Path("autograders").glob(pattern), Path(assignment))
    try:
        with zipfile.ZipFile(path) as archive:
            course = json.loads(archive.read("course.json"))
            files = [name for name in archive.namelist() if re.fullmatch(r"tests/.*\.py", name)]
            tests = {Path(name).stem: archive.read(name).decode() for name in files}
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        remedy = "Make them with `make assignments SEED=...`, and give a number or a zip's path."
        raise Refusal(f"{assignment} is not one of the autograders. {remedy}") from error
    if course["format_version"] > FORMAT_VERSION:
        raise Refusal(f"{path} was made by a newer gnntext-course. Upgrade to use it.")
    questions = course["questions"]
    return Autograder(course["name"], questions, {q: tests[q] for q in questions if q in tests})
