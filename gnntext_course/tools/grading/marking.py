"""From submissions to marks. What stops a run is left out of the next, so the rest is marked."""

import ast
import hashlib
import json
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path

from gnntext_course._util import Refusal, progress_bar, write_whole
from gnntext_course.tools.grading.autograder import Autograder
from gnntext_course.tools.grading.runner import CRASH, Runner, default_jobs
from gnntext_course.tools.grading.statements import Statement, essentials, statements, wanted
from gnntext_course.tools.grading.submission import Submission, Ungraded, opened

_REVISION = 2  # raise it when a file may get another result, and none that was kept is used


@dataclass
class Result:
    status: str = "graded"
    notes: list[str] = field(default_factory=list)
    marks: dict[str, float] = field(default_factory=dict)
    hints: dict[str, list[str]] = field(default_factory=dict)
    functions: str = ""  # a hash that comments, docstrings and layout do not change


@dataclass
class Options:
    timeout: float = 600
    jobs: int | None = None
    sandbox: bool = True


class _Marker:
    """The runs of one notebook. A question keeps the best mark that any of them gave it."""

    def __init__(self, work: Autograder, runner: Runner, beside: Mapping[str, Path]) -> None:
        self.work, self.runner, self.beside = work, runner, beside
        self.result = Result()
        self.errors: dict[Statement, str] = {}
        self.remarks: dict[str, str] = {}  # on how a question's mark was reached
        self.stopped: set[str] = set()  # the questions whose test ended a run

    def _run(self, code: list[Statement], questions: list[str], why: str) -> tuple[list[dict], str]:
        job = {
            "statements": [one.source for one in code],
            "tests": {question: self.work.tests[question] for question in questions},
            "watched": sorted(wanted(code, self.work.functions)),
        }
        log, ending = self.runner.run(job, self.beside)
        if not log:
            raise Ungraded("crashed", f"The grader {ending} before it came to the notebook.")
        for line in log:
            if "error" in line:
                self.errors[code[line["statement"]]] = f"{line['error']:.250}"
            if "mark" in line:
                self._enter(line, code, why)
        return log, ending

    def _enter(self, line: dict, code: list[Statement], why: str) -> None:
        question, mark, hints = line["question"], float(line["mark"]), line["hints"]
        marks, blank = self.result.marks, self.result.hints.get(question) == ["not attempted"]
        if not 0 <= mark <= self.work.questions[question]:
            raise ValueError(mark)
        if mark > marks.get(question, -1) or blank and hints != ["not attempted"]:
            marks[question], self.result.hints[question] = mark, [f"{hint:.500}" for hint in hints]
            if line["undone"] is not None:
                place = code[line["undone"]].place
                why = f"{place} used a name again, so {question} was marked as it was before that."
            self.remarks[question] = why.replace("{question}", question)

    def _after_fault(
        self, code: list[Statement], log: list[dict], ending: str, first: bool
    ) -> list[Statement]:
        """The code for the next run: what has been seen to be quick, and the essentials."""
        last, steps = log[-1], [line for line in log if "error" not in line]
        # Time and memory add up, so in a whole notebook the step that they end may be innocent.
        long = time.time() - last["time"] > self.runner.timeout / 2
        guilty = long or ending == CRASH or not first
        quick = {
            code[step["statement"]]
            for step, after in pairwise(steps)
            if "statement" in step and after["time"] - step["time"] < 0.1 and guilty and first
        }
        if "statement" in last:
            fate = ", and was left out" * guilty
            self.result.notes.append(f"{code[last['statement']].place} {ending}{fate}.")
            code = [one for k, one in enumerate(code) if k != last["statement"] or not guilty]
        elif guilty:
            self.stopped.add(question := last["question"])
            self.result.notes.append(f"The test of {question} {ending}.")
            self.result.marks.setdefault(question, 0.0)
            self.result.hints.setdefault(question, [f"Your function {ending}."])
        kept = quick | set(essentials(code, self.work.functions))
        return [one for one in code if one in kept]

    def _finish(self, code: list[Statement], questions: list[str], why: str) -> list[Statement]:
        """Run until each question has been tested to the end, or has stopped a run."""
        for attempt in range(10 + len(questions)):
            log, ending = self._run(code, questions, why)
            if "done" in log[-1]:
                return code
            code = self._after_fault(code, log, ending, first=not attempt and not why)
            reached = questions.index(log[-1].get("question", questions[0]))
            if not (questions := [q for q in questions[reached:] if q not in self.stopped]):
                return code
        raise Ungraded("crashed", f"Run after run was stopped. {self.result.notes[-1]}")

    def mark(self, code: list[Statement]) -> Result:
        result, work = self.result, self.work
        code = self._finish(code, [*work.tests], "")
        # An experiment can break a right function, as when it turns the gradients off.
        needed = essentials(code, work.functions)
        short = [q for q in work.tests if result.hints[q] not in ([], ["not attempted"])]
        if (short := [q for q in short if q not in self.stopped]) and needed != code:
            self._finish(needed, short, "{question} was marked without the experiments.")
        result.notes += filter(None, self.remarks.values())
        errors = sorted(self.errors.items(), key=lambda error: error[0] not in needed)
        result.notes += [f"{one.place} raised {error}" for one, error in errors[:3]]
        result.notes += [f"{len(errors) - 3} more statements raised errors."] * (len(errors) > 3)
        return result


def _fingerprint(code: list[Statement], functions: set[str]) -> str:
    trees = {one.tree.name: one.tree for one in code if isinstance(one.tree, ast.FunctionDef)}
    bodies = [
        [ast.dump(line) for line in tree.body[ast.get_docstring(tree) is not None :]]
        for name, tree in sorted(trees.items())
        if name in functions
    ]
    return hashlib.sha256(json.dumps(bodies).encode()).hexdigest() if bodies else ""


def mark(submission: Submission, work: Autograder, runner: Runner) -> Result:
    try:
        with opened(submission, work.name) as notebook:
            if not work.tests:
                return Result(notes=notebook.notes)
            code, faults = statements(notebook.cells)
            result = _Marker(work, runner, notebook.beside).mark(code)
    except Ungraded as fault:
        return Result(fault.args[0], [fault.args[1]])
    except (Refusal, InterruptedError):
        raise
    except Exception as error:  # whatever one notebook did, the rest of the class is graded
        return Result("crashed", [f"The grader failed on this file: {error!r:.200}"])
    result.notes[:0] = notebook.notes + faults
    if all(hints == ["not attempted"] for hints in result.hints.values()):
        result.status = "no answers found"
    else:
        result.status = "graded, with notes" if result.notes else "graded"
        result.functions = _fingerprint(code, work.functions)
    return result


def mark_all(
    submissions: Mapping[str, Submission], work: Autograder, out: Path, options: Options
) -> Iterator[tuple[str, Result]]:
    """Each submission's result, in order. They are kept in ``out``, and none is marked twice."""
    (kept := out / ".marked").mkdir(exist_ok=True)

    def result(submission: Submission) -> Result:
        inputs = json.dumps([_REVISION, submission.key, asdict(work), float(options.timeout)])
        saved = kept / f"{hashlib.sha256(inputs.encode()).hexdigest()}.json"
        if saved.exists():
            return Result(**json.loads(saved.read_bytes()))
        found = mark(submission, work, runner)
        if found.status != "crashed":  # that may be this machine's fault, and may pass
            write_whole(saved, json.dumps(asdict(found)).encode())
        return found

    distinct = {submission.key: submission for submission in submissions.values()}
    pool = ThreadPoolExecutor(options.jobs or default_jobs())  # a thread only waits for its run
    with closing(Runner(options.timeout, options.sandbox)) as runner:
        try:
            futures = {key: pool.submit(result, one) for key, one in distinct.items()}
            for name in progress_bar(iterable=submissions, desc="grading", unit="submission"):
                yield name, futures[submissions[name].key].result()
        finally:
            runner.stop.set()
            pool.shutdown(cancel_futures=True)
