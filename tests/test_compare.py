import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from gnntext_course import Corpus, load_corpus, make_classifier
from gnntext_course._util import LIMITS
from gnntext_course.compare import compare
from gnntext_course.data.corpus import keep_per_class
from gnntext_course.plots import plot_learning_curve
from gnntext_course.results import read_records, summarize, unpack_correct
from gnntext_course.tools.records.identity import record_name
from scripts.summarize import ROOT, TABLES, summary


def test_a_record_repeats_its_run(tmp_path):
    corpus = load_corpus("reviews").sample(300)
    records = compare(corpus, ["svm", "textgcn", "textgcn-inductive"], 1, out=tmp_path)
    assert sorted(read_records(tmp_path), key=records.index) == records
    assert [run["setting"] for run in records] == ["inductive", "transductive", "inductive"]
    assert all(run["split"] == records[0]["split"] for run in records)
    train, test = corpus.split()
    for run in records:
        model = make_classifier(run["model"], **run["settings"])
        if run["setting"] == "transductive":
            predicted = model.fit(train.texts, train.labels, unlabeled=test.texts).transduction_
        else:
            predicted = model.fit(train.texts, train.labels).predict(test.texts)
        assert np.array_equal(unpack_correct(run), predicted == test.labels)
        assert run["accuracy"] == np.mean(predicted == test.labels)


def test_an_interruption_loses_nothing_and_resume_repeats_nothing(topics, tmp_path):
    def interrupt(record):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(topics, ["svm"], 2, out=tmp_path, on_run=interrupt)
    (path,) = tmp_path.iterdir()
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"seconds": -1}))

    def reused(corpus, **options):
        runs = compare(corpus, ["svm"], 2, out=tmp_path, resume=True, **options)
        return [run["seconds"] == -1 for run in runs]

    assert reused(topics) == [True, False]
    assert reused(topics, settings={"C": 2}) == [False, False]
    assert reused(replace(topics, labels=topics.labels[::-1])) == [False, False]


def test_resume_knows_a_record_from_before_a_setting_existed(topics, tmp_path):
    (run,) = compare(topics, ["svm"], 1, out=tmp_path)
    del run["settings"]["min_count"]
    next(tmp_path.iterdir()).unlink()
    (tmp_path / record_name(run)).write_text(json.dumps(run | {"seconds": -1}))
    assert compare(topics, ["svm"], 1, out=tmp_path, resume=True)[0]["seconds"] == -1


def test_mistakes_and_confusion_against_the_model_with_all_text_escaped():
    sample = load_corpus("reviews").sample(300)
    texts, labels = [f"<img> {text}" for text in sample.texts], [f"<{x}>" for x in sample.labels]
    corpus = Corpus("<script>", texts, labels)
    comparison, (train, test) = compare(corpus, ["logreg", "svm"], 1), corpus.split()
    model = make_classifier("svm").fit(train.texts, train.labels)
    predicted = model.predict(test.texts)
    assert np.array_equal(comparison.confusion("svm"), confusion_matrix(test.labels, predicted))
    confidence = model.predict_proba(test.texts).max(axis=1) * (predicted != test.labels)
    worst = comparison.mistakes("svm", 3)
    assert list(worst["text"]) == [test.texts[k] for k in np.argsort(-confidence)[:3]]
    assert worst["probability"].iloc[0] == pytest.approx(confidence.max(), abs=1e-3)
    page = comparison._repr_html_() + worst._repr_html_()
    assert "Verdict" in page and not any(tag in page for tag in ["<script", "<img", "<positive"])
    assert comparison.plot_confusion("svm").get_title() == "svm"


def test_unlabelled_texts_reach_transductive_models_alone(topics):
    models = ["textgcn", "textgcn-inductive"]
    more = compare(replace(topics, unlabeled=["goal today"] * 5), models, 1)
    added = [
        a["parameters"] - b["parameters"]
        for a, b in zip(more, compare(topics, models, 1), strict=True)
    ]
    assert added == [5 * 200, 0]


def test_copies_stay_together_or_are_refused(topics):
    doubled = Corpus("c", topics.texts + [text.upper() for text in topics.texts], topics.labels * 2)
    assert doubled.overlap() == 0
    with pytest.raises(ValueError, match="Each of the 100 test texts has a near copy"):
        compare(replace(doubled, is_test=[False] * 100 + [True] * 100), ["svm"], 1)


@pytest.mark.parametrize(
    ("model", "what"),
    [
        ("svm", "characters in one text"),
        ("textgcn", "nodes in the corpus graph"),
        ("textgcn", "pairs of words in shared windows"),
        ("graphbert", "documents in Graph-BERT's graph"),
        ("docsgc", "documents in the search for neighbours"),
        ("docgcn", "edges for docgcn"),
        ("widemlp", "weights in the table of words"),
    ],
)
def test_a_limit_says_what_to_change(topics, monkeypatch, model, what):
    monkeypatch.setitem(LIMITS, what, (30, "Do this."))
    with pytest.raises(ValueError, match=f"{what}; the limit is 30. Do this."):
        make_classifier(model).fit(topics.texts, topics.labels)


def test_a_share_of_the_labels(topics):
    (run,) = compare(topics, ["textgcn"], 1, label_share=0.1)
    assert (run["split"]["train"], run["split"]["test"]) == (8, 20)
    assert run["variant"] == "label_share=0.1" and run["accuracy"] >= 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["svm", "nope"]}, "Unknown model"),
        ({"settings": {"widnow": 3}}, "has the setting widnow"),
        ({"settings": {"device": "tpu"}}, "device must be"),
        ({"seeds": 0}, "one seed"),
        ({"settings": {"svm.window": 3}}, "has the setting svm.window"),
        ({"metric": "recall"}, "metric must be"),
        ({"folds": 1}, "folds must be"),
        ({"labels_per_class": [5, 0]}, "whole numbers above 0"),
    ],
)
def test_mistakes_are_refused_before_any_run(topics, tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        compare(topics, out=tmp_path, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "message"), [('{"format_version": 99}', "newer"), ('{"form', "not a record")]
)
def test_unreadable_records(tmp_path, content, message):
    (tmp_path / "x-seed0.json").write_text(content)
    with pytest.raises(ValueError, match=message):
        read_records(tmp_path)


def test_summary_by_hand(topics):
    (run,) = compare(topics, ["svm"], 1)
    (row,) = summarize([run | {"accuracy": a} for a in (0.7, 0.8, 0.9)]).itertuples()
    assert (row.seeds, row.accuracy, row.deviation) == pytest.approx((3, 80, 10))


def test_the_package_ships_the_current_results():
    for name in TABLES:
        shipped = (ROOT / f"gnntext_course/data/{name}.csv").read_text("utf-8")
        assert shipped == summary(name), "run scripts/summarize.py"
    for run in read_records(ROOT / "results"):
        assert unpack_correct(run).mean() == pytest.approx(run["accuracy"])


def test_runs_on_an_edited_corpus_are_not_averaged_with_the_old_ones(topics):
    edited = Corpus("topics", topics.texts, topics.labels[::-1])
    table = summarize([*compare(topics, ["svm"], 2), *compare(edited, ["svm"], 2)])
    assert table["seeds"].tolist() == [2, 2]


def test_a_bad_value_for_the_second_model_stops_the_first(topics, tmp_path):
    with pytest.raises(ValueError, match="window must be"):
        compare(topics, ["svm", "textgcn"], settings={"window": 0}, out=tmp_path)
    assert not list(tmp_path.iterdir())


def uneven(size, share, seed=0):
    """Random words, so that the labels cannot be learnt."""
    rng = np.random.default_rng(seed)
    texts = [" ".join(f"w{i}" for i in rng.integers(300, size=12)) for _ in range(size)]
    return Corpus("noise", texts, ["a" if i < share * size else "b" for i in range(size)])


@pytest.mark.filterwarnings("ignore:.*one class")
@pytest.mark.parametrize("metric", ["accuracy", "macro_f1"])
def test_random_words_have_no_winner(metric):
    text = str(compare(uneven(900, 0.7), ["svm", "logreg", "majority"], metric=metric))
    assert "commonest class scores 70.0%" in text and "Verdict: no winner" in text


def test_one_answer_for_every_text_is_warned_of():
    with pytest.warns(UserWarning, match="logreg predicts one class"):
        comparison = compare(uneven(200, 0.9), ["logreg"], 1, metric="accuracy")
    assert "scores 90.0% (macro-F1 47.4%)" in str(comparison)


def test_a_handful_gets_no_verdict_until_it_is_cross_validated(topics):
    few = topics.sample(30)
    assert "No verdict: 6 test documents" in str(compare(few, ["svm", "majority"], 1))
    assert "Verdict: use svm" in str(compare(few, ["svm", "majority"], 1, folds=3))


def test_folds_are_scikit_learns_cross_validation_on_the_same_parts():
    corpus = load_corpus("reviews").sample(300)
    comparison = compare(corpus, ["nb"], 1, folds=4)
    parts = PredefinedSplit(np.argmax([part.is_test for part in corpus.folds(4)], axis=0))
    predicted = cross_val_predict(make_classifier("nb"), corpus.texts, corpus.labels, cv=parts)
    assert np.array_equal(unpack_correct(comparison[0]), predicted == corpus.labels)
    assert np.array_equal(comparison.confusion(), confusion_matrix(corpus.labels, predicted))


def test_folds_keep_copies_together_and_say_when_they_replace_a_split(topics):
    doubled = Corpus("c", topics.texts * 2, topics.labels * 2, [False] * 150 + [True] * 50)
    with pytest.warns(UserWarning, match="take the place of the given test set"):
        parts = doubled.folds(5)
    assert [(part.overlap(), sum(part.is_test)) for part in parts] == [(0, 40)] * 5


def test_a_learning_curve_has_a_comparison_for_each_count(topics):
    runs = compare(topics, ["svm", "nb"], 2, labels_per_class=[2, 10, None])
    assert [part[0]["split"]["train"] for part in runs.parts()] == [4, 20, 80]
    assert str(runs).count("Verdict") == 3 and len(runs.table()) == 6
    assert plot_learning_curve(runs).lines[0].get_xdata().tolist() == [4, 20, 80]


def test_the_seed_chooses_the_labels_and_a_larger_count_adds_to_them(topics):
    small, large, other = (keep_per_class(topics.labels, n, s) for n, s in [(3, 0), (9, 0), (3, 1)])
    assert sorted(np.array(topics.labels)[small]) == ["food"] * 3 + ["sport"] * 3
    assert large[small].all() and not np.array_equal(small, other)


def test_a_control_scores_as_that_model_does_alone(topics):
    runs = compare(topics, ["textgcn-inductive"], 2, settings={"max_epochs": 1}, controls=True)
    train, test = topics.split()
    alone = make_classifier("textgcn-inductive", max_epochs=1, edges="random", random_state=1)
    found = alone.fit(train.texts, train.labels).predict(test.texts) == test.labels
    assert len(runs) == 6 and found.tolist() == unpack_correct(runs[-1]).tolist()


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [(["good", "bad"] * 10, [1, 0] * 10, "form 2 groups"), (["good"] * 20, [1] * 20, "2 classes")],
)
def test_a_corpus_with_nothing_to_test_on_is_told_the_true_cause(texts, labels, cause):
    with pytest.raises(ValueError, match=cause):
        compare(load_corpus(texts, labels), ["svm"])


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("name", "model"),
    [("R8", "svm"), ("cora-text", "docsgc"), ("cora-text", "docsage"), ("cora-text", "lsa")]
    + [("MR", model) for model in ["nb", "sgc", "textgcn", "textgcn-inductive", "fasttext"]],
)
def test_a_stored_run_is_what_the_package_gives_today(name, model):
    """If this fails after a change to a model, raise its revision, and run `make results`."""
    (run,) = compare(load_corpus(name), [model], 1)
    runs = read_records(ROOT / "results" / name)
    (stored,) = (r for r in runs if (r["model"], r["variant"], r["seed"]) == (model, "", 0))
    assert np.mean(unpack_correct(run) == unpack_correct(stored)) > 0.99


WAIMAI = Path(os.environ.get("GNNTEXT_MIRROR", ""), "waimai/waimai_10k_zh_tw.csv")


@pytest.mark.mirror if WAIMAI.exists() else pytest.mark.skip("the package does not download it")
def test_textgcn_learns_chinese_reviews_of_nine_to_one():
    corpus = load_corpus(WAIMAI)
    kept = keep_per_class(corpus.labels, np.where(np.array(corpus.labels) == "0", 1800, 200), 0)
    runs = compare(corpus.select(kept), ["svm", "textgcn"], 5, metric="macro_f1")
    assert min(run["macro_f1"] for run in runs[5:]) > runs[0]["macro_f1"] - 0.08
