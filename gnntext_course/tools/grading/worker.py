"""The process that imports the libraries once, and forks for each run of a notebook.

A run gets its job and its log as two open files with no name, so neither lies in any folder, and
no fork inherits another's notebook. Each line of the log is written before the next step starts,
so it tells where a run was stopped.
"""

import builtins
import gc
import json
import os
import re
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil
from IPython.core.interactiveshell import InteractiveShell
from otter.test_files import ExceptionTestFile
from traitlets.config import Config

from gnntext_course.tools.grading import sandbox

_LIBRARIES = ["matplotlib.pyplot", "networkx", "torch._dynamo", "torch_geometric"]
_LIBRARIES += [f"gnntext_course.{name}" for name in ("compare", "graphs", "plots")]
_ABSENT = object()
Replaced = list[tuple[int, dict[str, Any]]]  # a statement, and the values that it wrote over


class Shell(InteractiveShell):
    system = InteractiveShell.system_raw  # for !ls. The sandbox has no terminal to give it

    def enable_gui(self, gui: object = None) -> None:
        """%matplotlib asks for one, and nobody is watching."""


def _shell() -> Shell:
    return Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def _run_statements(job: dict, report: Callable[..., None]) -> Replaced:
    shell, replaced = _shell(), []
    names, shell.db = shell.user_ns, {}  # %cd would write in the worker's folder
    for number, source in enumerate(job["statements"]):
        report(statement=number)
        before = {n: names.get(n, getattr(builtins, n, _ABSENT)) for n in job["watched"]}
        outcome = shell.run_cell(source, silent=True)
        if error := outcome.error_before_exec or outcome.error_in_exec:
            report(statement=number, error=f"{type(error).__name__}: {error!s:.200}")
        after = {n: names.get(n, getattr(builtins, n, _ABSENT)) for n in before}
        if lost := {n: v for n, v in before.items() if v is not _ABSENT and v is not after[n]}:
            replaced.append((number, lost))
    return replaced


def _test(source: str, names: dict[str, Any]) -> tuple[float, list[str]]:
    """The mark and the hints. A hidden test's lines and its answer are cut from its message."""
    (tests := ExceptionTestFile.from_string(source)).run(names)
    hints = []
    for case in (case for case in tests.test_case_results if not case.passed):
        hint = re.sub(r"^(Assertion|NotImpl)\w+: ", "", case.message.split("\n", 3)[-1])
        hints.append((hint.split(" Expected ")[0] if case.test_case.hidden else hint)[:500])
    return round(tests.score, 2), [*dict.fromkeys(hints)]


def _mark(question: str, source: str, replaced: Replaced, report: Callable[..., None]) -> None:
    """Test the notebook as it ends. Until all passes, put back what it wrote over, last first."""
    names = _shell().user_ns
    final, best = dict(names), (-1.0, False)
    for number, lost in [(None, {}), *replaced[::-1][:30]]:
        names.update(lost)
        report(question=question)
        mark, hints = _test(source, names)
        if (rank := (mark, hints != ["not attempted"])) > best:
            best = rank
            report(question=question, mark=mark, hints=hints, undone=number)
        if not hints:
            break
    names.clear()
    names.update(final)


def work(job_file: int, log_file: int) -> None:
    with open(job_file, "rb") as file:
        job = json.load(file)
    process, folder = os.getpid(), Path(job["folder"])

    def report(**facts: object) -> None:
        if os.getpid() != process:  # the notebook forked
            os._exit(0)
        os.write(log_file, f"\n{json.dumps(facts | {'time': time.time()})}\n".encode())

    os.chdir(folder / "notebook")
    sys.path.append(os.getcwd())
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR"], str(folder)))
    tempfile.tempdir = None
    if job["sandbox"]:
        try:
            sandbox.confine(folder)
        except (RuntimeError, OSError, ValueError) as error:
            return report(no_sandbox=str(error))
    replaced = _run_statements(job, report)
    for question, source in job["tests"].items():
        _mark(question, source, replaced, report)
    report(done=True)


def _fork(control: socket.socket, files: list[int]) -> int:
    if (child := os.fork()) == 0:
        try:
            control.close()
            os.setsid()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            work(*files)
        finally:
            os._exit(0)
    for file in files:
        os.close(file)
    return child


def serve(control: socket.socket) -> None:
    """Answer each pair of files with the id of their fork. When the grader is gone, end them."""
    for library in _LIBRARIES:
        import_module(library)
    _shell()
    gc.freeze()  # or each fork's collector would copy every page
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with suppress(OSError):
        while files := socket.recv_fds(control, 1, 2)[1]:
            control.sendall(_fork(control, files).to_bytes(8))
    for child in psutil.Process().children():
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)


if __name__ == "__main__":
    if sys.argv[1:]:
        serve(socket.socket(fileno=int(sys.argv[1])))
    else:  # Windows cannot fork, so there each run is a new Python
        log = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        work(os.dup(0), log)
