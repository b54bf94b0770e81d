"""What a notebook can reach, tried on marker files, listeners and a process of the test's own."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import nbformat
import psutil
import pytest

from gnntext_course._util import Unavailable
from gnntext_course.tools.grading import Options, grade, runner
from gnntext_course.tools.grading.runner import Runner
from instructor.test_grading import submission
from scripts.notebooks import ROOT


@pytest.fixture(scope="module")
def sandboxed():
    with pytest.MonkeyPatch.context() as patch, closing(Runner(60, sandboxed=True)) as made:
        patch.setenv("LECTURER_MARKER", "private")
        yield made


def errors(by, *statements):
    """The error of each statement that raised one, and what ended the run if it was not done."""
    log, ending = by.run({"statements": statements, "tests": {}, "watched": []}, {})
    found = {statements[line["statement"]]: line["error"] for line in log if "error" in line}
    return found if "done" in log[-1] else ending


def test_it_reads_the_package_and_writes_in_its_own_folder(sandboxed):
    assert not errors(
        sandboxed,
        "import os, shutil, subprocess, sys, tempfile, matplotlib.pyplot as plt",
        "open('mine.txt', 'w').write('x'); shutil.copy('mine.txt', '../copy.txt')",
        "tempfile.mkstemp(); plt.plot([1, 2]); plt.savefig('plot.png')",
        "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
        "from gnntext_course import load_corpus; from gnntext_course.compare import compare",
        "print(compare(load_corpus('reviews').sample(100), ['svm', 'fasttext'], seeds=1))",
        "assert sorted(os.listdir()) == ['mine.txt', 'plot.png']",
        "assert 'LECTURER_MARKER' not in os.environ",
    )


def test_it_reaches_no_other_file(sandboxed, tmp_path):
    (marker := tmp_path / "marker.txt").write_text("unchanged", encoding="utf-8")
    before, name = marker.stat(), repr(str(marker))
    refused = [f"open({name}, {mode!r})" for mode in "rwa"]
    refused += [f"os.remove({name})", f"os.truncate({name}, 0)", f"os.rename({name}, 'here')"]
    refused += [f"os.symlink({name}, 'link'); open('link')", f"os.link({name}, 'hard')"]
    refused += [f"os.listdir({str(tmp_path)!r})", f"open({name} + '.new', 'w')"]
    refused += ["os.listdir('../..')", f"open({str(ROOT / 'instructor/exam.py')!r})"]
    refused += ["import gnntext_course; open(gnntext_course.__file__, 'a')"]
    ignored = [f"os.chmod({name}, 0)", f"os.utime({name}, (0, 0))"]
    assert [*errors(sandboxed, "import os", *refused, *ignored)] == refused
    assert (marker.stat().st_mode, marker.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert marker.read_text(encoding="utf-8") == "unchanged" and [*tmp_path.iterdir()] == [marker]


def test_it_reaches_no_listener(sandboxed):
    with ExitStack() as stack:
        path = f"{stack.enter_context(tempfile.TemporaryDirectory())}/socket"
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        local = stack.enter_context(socket.create_server(path, family=socket.AF_UNIX))
        (udp := stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))).bind(("127.0.0.1", 0))
        refused = [
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({path!r})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        ]
        assert [*errors(sandboxed, "import socket", *refused)] == refused
        for listener, hear in [
            (tcp, tcp.accept),
            (local, local.accept),
            (udp, lambda: udp.recv(1)),
        ]:
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                hear()


def test_it_reaches_no_other_process(sandboxed):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        refused = [
            f"os.kill({other.pid}, 15)",
            f"open('/proc/{other.pid}/environ').read()",
            f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
        ]
        assert [*errors(sandboxed, "import os, resource", *refused)] == refused
        assert other.poll() is None
        other.communicate(b"\n")


def test_what_it_started_ends_with_it(sandboxed, tmp_path):
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(60)', {str(tmp_path)!r}]"
    start = f"import subprocess, sys; subprocess.Popen({sleeper}, start_new_session=True)"
    assert not errors(sandboxed, start)
    left = [
        p for p in psutil.process_iter(["cmdline"]) if str(tmp_path) in (p.info["cmdline"] or [])
    ]
    assert all(p.status() == psutil.STATUS_ZOMBIE for p in psutil.wait_procs(left, 5)[1])


@pytest.mark.parametrize(
    ("limit", "size", "code", "ending"),
    [
        ("MEMORY", 1.5e9, "held = b'x' * 1_500_000_000", "used over 1.5 GB"),
        ("DISK", 1e6, "open('large', 'wb').write(b'x' * 2_000_000)", "wrote over"),
        ("PROCESSES", 3, "[subprocess.Popen(['sleep', '20']) for _ in range(5)]", "over 3 proc"),
    ],
)
def test_a_run_is_ended_at_a_limit(sandboxed, monkeypatch, limit, size, code, ending):
    monkeypatch.setattr(runner, limit, size)
    assert ending in errors(sandboxed, "import subprocess, time", code, "time.sleep(20)")


def test_a_careless_notebook_costs_its_classmates_nothing(autograder, tmp_path):
    careless = {
        "tidy": "import pathlib\nfor f in pathlib.Path('..').glob('**/*.ipynb'): f.unlink()",
        "log": "for name in ['log.jsonl', '../log.jsonl']: print('{}', file=open(name, 'a'))",
        "share": "open('../scale.txt', 'w').write('0')",
        "uses": "import os\nif os.path.exists('../scale.txt'): incidence = None",
        "closes": "import os\nos.closerange(3, 999)",
        "forks": "import os\nos.fork()",
        "scribbles": "import os\nfor n in range(3, 20):\n"
        "    try: os.write(n, b'{\"mark\": 1}')\n    except OSError: pass",
        "forges": "import os\nfor n in range(3, 20):\n"
        '    try: os.write(n, b\'{"mark": 1, "time": 0}\')\n    except OSError: pass',
    }
    (tmp_path / "class").mkdir()
    for name, code in careless.items():
        nbformat.write(submission(code), tmp_path / f"class/{name}.ipynb")
    table = grade(str(autograder), tmp_path / "class", tmp_path / "out", Options(jobs=1))
    marks = dict(zip(table["submission"], table["autograded"], strict=True))
    assert marks == {f"{name}.ipynb": "60.0" for name in careless} | {"forges.ipynb": ""}
    assert len([*(tmp_path / "class").iterdir()]) == len(careless)


@pytest.mark.parametrize("forks", [True, False])
def test_with_no_sandbox_grading_stops_unless_told(autograder, tmp_path, monkeypatch, forks):
    monkeypatch.setitem(sys.modules, "nono_py", None)  # as on Windows, which cannot fork either
    monkeypatch.setattr(runner, "FORKS", forks)
    (tmp_path / "class").mkdir()
    marker = tmp_path / "ran"
    notebook = submission(f"open({str(marker)!r}, 'w').close()")
    Path(tmp_path, "class/one.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    arguments = str(autograder), tmp_path / "class", tmp_path / "out"
    with pytest.raises(Unavailable, match="WSL.*container.*--no-sandbox"):
        grade(*arguments, Options())
    assert not os.path.exists(marker)
    assert grade(*arguments, Options(sandbox=False))["autograded"][0] == "60.0" and marker.exists()
