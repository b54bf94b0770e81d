"""Runs made one after another, or side by side in processes of one thread each."""

import warnings
from collections.abc import Generator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing

import joblib
import psutil
import torch

from gnntext_course._util import Refusal, progress_bar
from gnntext_course.tools.records.files import Record
from gnntext_course.tools.running.run import Run

Warned = list[tuple[str, type[Warning]]]


def _trains_a_network(run: Run) -> bool:
    return "max_epochs" in run.header["settings"]


def affordable_jobs(runs: Sequence[Run]) -> int:
    """A job for each core, as far as memory allows, if the runs train small networks on a CPU.

    A job is allowed 1 GB, and 100 bytes for each character: more than TextGCN takes on 20NG.
    Linear models, and a few short texts, finish before a new process could load PyTorch.
    A pretrained encoder uses every core by itself.
    """
    settings = [run.header["settings"] for run in runs]
    networks = any(map(_trains_a_network, runs))
    encoders = any(
        "pretrained" in one or one.get("features", "tfidf") != "tfidf" for one in settings
    )
    if not networks or encoders or torch.cuda.is_available():
        return 1
    corpus = runs[0].parts[0]
    characters = sum(map(len, [*corpus.texts, *corpus.unlabeled]))
    if characters < 50_000:
        return 1
    room = psutil.virtual_memory().available // (10**9 + 100 * characters)
    return max(1, min(joblib.cpu_count(), room))


def check_jobs(n_jobs: int | str) -> None:
    if n_jobs != "auto" and (not isinstance(n_jobs, int) or n_jobs < -1 or n_jobs == 0):
        raise Refusal(f"The jobs must be a number above 0, -1 or 'auto', not {n_jobs!r}.")


def _in_a_worker(number: int, run: Run) -> tuple[int, Record, Warned]:
    torch.set_num_threads(1)
    with warnings.catch_warnings(record=True) as caught:
        record = run.make()
    return number, record, [(str(warning.message), warning.category) for warning in caught]


def finished(runs: dict[int, Run], n_jobs: int | str) -> Generator[tuple[int, Record], None, None]:
    """Each run's number and record, as soon as it ends."""
    if not runs:
        return
    jobs = affordable_jobs([*runs.values()]) if n_jobs == "auto" else int(n_jobs)
    jobs = min(joblib.effective_n_jobs(jobs), len(runs))
    if jobs < 2:
        for number, run in runs.items():
            yield number, run.make()
        return
    # The long runs go first, so that no core waits at the end. And joblib replaces a worker that
    # has grown by 300 MB since its first run, which costs some seconds and needs no warning.
    order = sorted(runs, key=lambda number: not _trains_a_network(runs[number]))
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="joblib")
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        pool = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        ended = pool(joblib.delayed(_in_a_worker)(number, runs[number]) for number in order)
    with closing(ended), progress_bar(total=len(runs), desc="comparing", unit="run") as bar:
        try:
            for number, record, warned in ended:
                bar.clear()
                for message, category in warned:
                    warnings.warn(message, category, stacklevel=3)
                yield number, record
                bar.update()
        except BrokenProcessPool as error:
            cure = "The finished runs are saved. Go on with --resume --jobs 1."
            raise Refusal(f"A run was killed, perhaps for want of memory. {cure}") from error
