"""One run of a notebook, in a fork of ``worker``: started, watched, and ended with all it began."""

import json
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event, Lock
from typing import IO, Any

import psutil

from gnntext_course._util import Unavailable
from gnntext_course.tools.grading import sandbox

MEMORY, DISK, PROCESSES, FILES = 4e9, 2e9, 100, 20_000  # for one run; the first two are bytes
CRASH = "made Python stop"
FORKS = hasattr(os, "fork")
_WORKER = [sys.executable, "-P", "-m", "gnntext_course.tools.grading.worker"]


def default_jobs() -> int:
    """A run on each core, as far as the memory allows."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(min(cores, int(psutil.virtual_memory().total // MEMORY)), 1)


def _environment(home: str) -> dict[str, str]:
    """Of the lecturer's, only what Python needs in order to start."""
    found = {name: os.environ.get(name, "") for name in ("LD_LIBRARY_PATH", "SYSTEMROOT")}
    found |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], home)
    found["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    found["PYTHONUSERBASE"], found["PYTHONPATH"] = site.getuserbase(), str(sandbox.PACKAGE.parent)
    found |= {"PIP_NO_INDEX": "1", "PIP_DRY_RUN": "1"}  # a student's %pip must change nothing
    found |= {"PYTHONUTF8": "1", "MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1", "USER": "student"}
    return {name: value for name, value in found.items() if value}


def _family(run: psutil.Process) -> set[psutil.Process]:
    """The run, what it started, and their orphans, which stay in its process group."""
    found = set()
    with suppress(psutil.Error):
        found = {run, *run.children(recursive=True)}
    for number in psutil.pids() if FORKS else []:
        with suppress(OSError, psutil.Error):
            if os.getpgid(number) == run.pid:
                found.add(psutil.Process(number))
    return found


def _kill(run: psutil.Process) -> None:
    family = _family(run)
    if FORKS:
        with suppress(OSError):
            os.killpg(run.pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()


def _excess(run: psutil.Process, folder: Path, log: IO[bytes]) -> str:
    """The limit that a run has passed, if any."""
    family, memory, sizes = _family(run), 0, [os.fstat(log.fileno()).st_size]
    for process in family:
        with suppress(psutil.Error):
            memory += process.memory_info().rss
    with suppress(OSError, RecursionError):
        sizes += (path.lstat().st_size for path in folder.rglob("*"))
    limits = {
        f"started over {PROCESSES} processes": len(family) > PROCESSES,
        f"used over {MEMORY / 1e9:g} GB": memory > MEMORY,
        f"wrote over {DISK / 1e9:g} GB or {FILES:,} files": sum(sizes) > DISK or len(sizes) > FILES,
    }
    return next((limit for limit, passed in limits.items() if passed), "")


def _lines(log: IO[bytes]) -> list[dict]:
    """A notebook can find the log's descriptor, so what is no line of ours is passed over."""
    log.seek(0)
    found = []
    for line in log.read(50_000_000).split(b"\n"):
        with suppress(ValueError, RecursionError):
            if line.startswith(b"{") and "time" in (facts := json.loads(line)):
                found.append(facts)
    return found


class Runner:
    """Threads may share it. The worker starts with the first run, and ends with ``close``."""

    def __init__(self, timeout: float, sandboxed: bool) -> None:
        self.timeout, self.sandboxed = timeout, sandboxed
        self.stop, self._lock = Event(), Lock()
        self._home = TemporaryDirectory(ignore_cleanup_errors=True)
        self._worker: subprocess.Popen | None = None

    def _python(self, *arguments: str, **options: Any) -> subprocess.Popen:
        quiet: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        home = self._home.name
        options = quiet | {"cwd": home, "env": _environment(home)} | options
        return subprocess.Popen([*_WORKER, *arguments], start_new_session=True, **options)

    def _start(self, job: IO[bytes], log: IO[bytes]) -> int:
        """The id of the run's process, or 0 if the worker is gone."""
        if not FORKS:
            return self._python(stdin=job, stdout=log).pid
        with self._lock:
            if self._worker is None or self._worker.poll() is not None:
                self._control, theirs = socket.socketpair()
                with theirs:
                    self._worker = self._python(str(theirs.fileno()), pass_fds=[theirs.fileno()])
            with suppress(ConnectionError):
                socket.send_fds(self._control, [b"."], [job.fileno(), log.fileno()])
                return int.from_bytes(self._control.recv(8))
            return 0

    def _watch(self, number: int, folder: Path, log: IO[bytes]) -> str:
        """Wait for a run, and say what ended it in case its log is not complete."""
        start = time.monotonic()
        with suppress(psutil.NoSuchProcess):
            run = psutil.Process(number)
            try:
                while run.status() != psutil.STATUS_ZOMBIE and not self.stop.wait(0.05):
                    if time.monotonic() - start > self.timeout:
                        return f"was still running after {self.timeout:g} seconds"
                    if limit := _excess(run, folder, log):
                        return limit
            finally:
                _kill(run)
        return CRASH

    def run(self, job: dict, beside: Mapping[str, Path]) -> tuple[list[dict], str]:
        """A job's log, and what ended it. The files of ``beside`` are copied to its folder."""
        if self.sandboxed:
            sandbox.check()
        scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        with scratch, TemporaryFile() as order, TemporaryFile() as log:
            folder = Path(scratch.name).resolve()
            (folder / "notebook").mkdir()  # so that ".." is the notebook's own too
            for name, path in beside.items():
                (copy := folder / "notebook" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
            job = job | {"folder": str(folder), "sandbox": self.sandboxed}
            order.write(json.dumps(job).encode())
            order.seek(0)
            number = self._start(order, log)
            ending = self._watch(number, folder, log) if number else CRASH
            lines = _lines(log)
        if self.stop.is_set():
            raise InterruptedError
        if lines and "no_sandbox" in lines[0] and len(lines) == 1:
            raise Unavailable(f"The sandbox did not start: {lines[0]['no_sandbox']!r:.200}")
        return lines, ending

    def close(self) -> None:
        if self._worker is not None:
            self._control.close()
            self._worker.kill()
            self._worker.wait()
        self._home.cleanup()
