"""Runs made side by side."""

from types import SimpleNamespace

import pytest
import torch

from gnntext_course import load_corpus
from gnntext_course.compare import compare
from gnntext_course.results import read_records
from gnntext_course.tools.running import jobs


@pytest.mark.slow
def test_two_jobs_score_as_one_thread_does_and_resume(tmp_path):
    corpus, seen = load_corpus("reviews").sample(200), []
    corpus.texts[0] = "!"  # fit warns of it
    options = {"models": ["textgcn", "texting"], "seeds": 2, "settings": {"max_epochs": 3}}
    with pytest.warns(UserWarning, match="no token"):
        together = compare(corpus, **options, n_jobs=2, out=tmp_path, on_run=seen.append)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        alone = compare(corpus, **options)
    finally:
        torch.set_num_threads(threads)
    assert [run["mistakes"] for run in together] == [run["mistakes"] for run in alone]
    assert len(seen) == len(read_records(tmp_path)) == 4
    assert all(run["peak_memory_mb"] > 100 and run["hardware"]["threads"] == 1 for run in together)
    assert compare(corpus, **options, n_jobs=2, out=tmp_path, resume=True) == together


@pytest.mark.parametrize(
    ("settings", "gigabytes", "gpu", "expected"),
    [
        ({"max_epochs": 9}, 64, False, 8),
        ({"max_epochs": 9}, 3.5, False, 3),
        ({"max_epochs": 9}, 0.5, False, 1),
        ({"max_epochs": 9}, 64, True, 1),
        ({"max_epochs": 9, "pretrained": "bert"}, 64, False, 1),
        ({"C": 1}, 64, False, 1),
    ],
)
def test_auto_uses_the_cores_that_memory_allows(settings, gigabytes, gpu, expected, monkeypatch):
    memory = SimpleNamespace(available=int(gigabytes * 1e9))
    monkeypatch.setattr(jobs.psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(jobs.joblib, "cpu_count", lambda: 8)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    corpus = SimpleNamespace(texts=["x" * 100_000], unlabeled=[])
    run = SimpleNamespace(header={"settings": settings}, parts=[corpus])
    assert jobs.affordable_jobs([run]) == expected


@pytest.mark.parametrize("count", [0, -2, "many", 1.5])
def test_a_senseless_number_of_jobs_is_refused(topics, count):
    with pytest.raises(ValueError, match="The jobs must be"):
        compare(topics, ["svm"], n_jobs=count)
