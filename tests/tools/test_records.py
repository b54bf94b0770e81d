"""Which runs are the same run: for resuming, for summaries and for the verdict."""

import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from gnntext_course import Corpus, load_corpus, presets
from gnntext_course.compare import compare
from gnntext_course.intervals import verdict
from gnntext_course.models.linear import SVMClassifier
from gnntext_course.results import read_records, summarize, unpack_correct
from gnntext_course.text import tokenize
from gnntext_course.tools.records.identity import digest
from gnntext_course.vectors import pmi_vectors

RELEASED = sorted(Path(__file__).parents[1].glob("records/*/"))  # never make these again


@pytest.fixture(scope="module")
def reviews():
    return load_corpus("reviews").sample(400)


def test_runs_with_different_training_data_get_no_verdict(reviews):
    other = compare(reviews, ["nb"], 2)
    for options in [{"label_share": 0.05}, {"labels_per_class": 5}]:
        with pytest.raises(ValueError, match="different training data"):
            verdict(compare(reviews, ["svm"], **options) + other)
    texts = [
        text if test else text[1:]
        for text, test in zip(reviews.texts, reviews.test_mask(), strict=True)
    ]
    with pytest.raises(ValueError, match="different training data"):
        verdict(compare(replace(reviews, texts=texts), ["svm"]) + other)


def test_two_lambdas_are_two_models(reviews, tmp_path):
    def run(tokenizer):
        return compare(
            reviews, ["svm"], 1, settings={"tokenizer": tokenizer}, out=tmp_path, resume=True
        )

    words, letters = run(lambda text: text.split()), run(lambda text: list(text))
    assert words[0]["correct"] != letters[0]["correct"]
    assert "svm (2): " in verdict(words + letters) and len(summarize(words + letters)) == 2


def test_vectors_are_known_by_their_numbers_and_files_by_their_state(topics, tmp_path):
    def saved(vectors):
        settings = {"vectors": vectors, "max_epochs": 1}
        compare(topics, ["cnn"], 1, settings=settings, out=tmp_path, resume=True)
        return len(read_records(tmp_path))

    documents = [tokenize(text) for text in topics.texts]
    assert [saved(pmi_vectors(documents, window=w)) for w in (2, 20, 2)] == [1, 2, 2]
    for count, numbers in [(3, "1 0"), (4, "0.5 1")]:
        words = {word for document in documents for word in document}
        (tmp_path / "v.txt").write_text("".join(f"{word} {numbers}\n" for word in words))
        assert saved(str(tmp_path / "v.txt")) == saved(str(tmp_path / "v.txt")) == count


@pytest.mark.parametrize("source", ["def f(text): return text", "class f: pass"])
def test_own_code_matches_only_by_the_revision_that_it_declares(source):
    def made(ending=""):
        exec(source + ending, namespace := {"__name__": "__main__"})
        return digest(namespace["f"])

    assert made() != made()
    assert made("\nf.revision = 1") == made("\nf.revision = 1") != made("\nf.revision = 2")
    lock = threading.Lock()
    assert digest(lock) != digest(lock)


@pytest.mark.slow
def test_an_own_class_has_one_hash_in_every_process():
    program = """
from gnntext_course.tools.records.identity import digest
from gnntext_course.models.linear import SVMClassifier
DROP = {"a", "b", "c"}
class Mine(SVMClassifier):
    revision = 1
    def fit(self, texts, labels):
        return super().fit([t for t in texts if t not in DROP], labels)
print(digest(Mine))"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second and b"unknown" not in first


def test_a_changed_preset_or_revision_is_another_experiment(topics, tmp_path, monkeypatch):
    def rows():
        compare(replace(topics, benchmark="MR"), ["svm"], 2, out=tmp_path, resume=True)
        return summarize(read_records(tmp_path))["seeds"].tolist()

    assert rows() == rows() == [2]
    monkeypatch.setitem(presets._TUNED, "svm", {"MR": {"C": 5}})
    assert rows() == [2, 2]
    monkeypatch.setattr(SVMClassifier, "revision", 2)
    assert rows() == [2, 2, 2]


def test_a_users_corpus_named_r8_loses_its_leaks_and_gets_no_preset(topics):
    texts, labels = topics.texts + topics.texts[:10], topics.labels + topics.labels[:10]
    own = Corpus("R8", texts, labels, [False] * 80 + [True] * 30)
    with pytest.warns(UserWarning, match="of 30 test texts have a near copy"):
        (run,) = compare(own, ["textgcn"], 1, settings={"max_epochs": 1})
    assert run["settings"]["min_count"] == 1


@pytest.mark.parametrize("folder", RELEASED, ids=lambda path: path.name)
def test_released_records_open_whole(folder):
    old = read_records(folder)
    assert summarize(old)["seeds"].sum() == len(old) > 0
    assert all(unpack_correct(run).mean() == pytest.approx(run["accuracy"]) for run in old)
    assert "Verdict: " in verdict([run for run in old if run["split"] == old[0]["split"]])


def test_a_released_record_resumes_unless_its_model_has_a_new_revision(reviews, tmp_path):
    shutil.copytree(RELEASED[0].with_name("1"), tmp_path, dirs_exist_ok=True)
    old = read_records(tmp_path)
    svm, textgcn = compare(reviews, ["svm", "textgcn"], 1, out=tmp_path, resume=True)
    assert svm["seconds"] == old[0]["seconds"] and textgcn["seconds"] != old[1]["seconds"]
    assert len(read_records(tmp_path)) == 3 and old[1] in read_records(tmp_path)
    compare(reviews, ["svm"], 1, out=tmp_path)
    assert len(read_records(tmp_path)) == 3


def test_a_segmenter_that_yields_and_cannot_be_copied_runs_each_time(topics, tmp_path):
    class Segmenter:  # as jieba's is
        def __init__(self):
            self.lock = threading.RLock()

        def cut(self, text):
            yield from text.split()

    options = {"settings": {"tokenizer": Segmenter().cut}, "out": tmp_path, "resume": True}
    for count in (2, 4):
        assert compare(topics, ["svm"], 2, **options).table()["seeds"].tolist() == [2]
        assert len(read_records(tmp_path)) == count
