"""Inputs that break other implementations, for every model in the table."""

import os
import subprocess
import sys
import tracemalloc
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from gnntext_course import load, make_classifier, save
from gnntext_course.models import MODELS

TINY = ["good film", "bad film", "good plot", "bad plot"]


@pytest.fixture(params=MODELS)
def model(request, tiny):
    if request.param.startswith("encoder"):
        pytest.importorskip("sentence_transformers")
    return make_classifier(request.param, **tiny.get(request.param, {}))


@pytest.fixture
def brief(model):
    return model.set_params(max_epochs=3) if "max_epochs" in model.get_params() else model


@pytest.fixture
def reader(model):
    if type(model).__name__ == "MajorityClassifier":
        pytest.skip("it does not read")
    return model


def test_learns(reader, topics):
    train, test = topics.split()
    assert reader.fit(train.texts, train.labels).score(test.texts, test.labels) >= 0.9


@pytest.mark.parametrize(
    "texts", [["品質很好", "品質很差"], ["café naïve", "привет мир"], ["good", "bad"]]
)
def test_learns_any_script_from_four_documents(reader, texts):
    assert reader.fit(texts * 2, [0, 1] * 2).predict(texts).tolist() == [0, 1]


@pytest.mark.parametrize("sizes", [(40, 40), (108, 12)], ids=["small", "uneven"])
@pytest.mark.parametrize("name", [n for n in MODELS if hasattr(make_classifier(n), "patience")])
@pytest.mark.slow
def test_a_network_does_not_stop_before_it_has_begun_to_learn(name, sizes):
    """One word among five tells the class. Nearest neighbours mostly share the other four."""
    rng, filler = np.random.default_rng(0), [f"w{i}" for i in range(20)]
    labels = ["good"] * sizes[0] + ["bad"] * sizes[1]
    texts = [" ".join(rng.permutation([label, *rng.choice(filler, 4)])) for label in labels * 2]
    enough = 0.55 if name in ("graphbert", "docgcn") else 0.75
    for seed in range(3):
        model = make_classifier(name, random_state=seed).fit(texts[: len(labels)], labels)
        assert f1_score(labels, model.predict(texts[len(labels) :]), average="macro") > enough


@pytest.mark.slow
def test_balanced_weights_lift_the_small_class(model):
    """One word is on all 12 texts of the small class, and on 24 of the 108 others."""
    texts, labels = ["maybe"] * 36 + ["the team"] * 84, ["a"] * 12 + ["b"] * 108
    unweighted = clone(model).set_params(class_weight=None)
    plain = unweighted.fit(texts, labels).predict_proba(["maybe"])[0, 0]
    balanced = model.set_params(class_weight="balanced").fit(texts, labels)
    assert balanced.predict_proba(["maybe"])[0, 0] > max(plain + 0.05, 0.499)


def test_a_tokenizer_may_be_a_generator(brief, topics):
    lazy = clone(brief).set_params(tokenizer=lambda text: (word for word in text.split()))
    found, expected = (
        m.fit(topics.texts, topics.labels).predict_proba(TINY) for m in (lazy, brief)
    )
    assert found == pytest.approx(expected, abs=1e-5)


def test_empty_texts_get_a_prediction_and_one_warning(brief):
    texts = ["good film", "bad film", "", "  ", "!!!"]
    if type(brief).__name__ == "BertClassifier":  # to BERT, a punctuation mark is a token
        texts[-1] = "\n"
    with pytest.warns(UserWarning, match="3 of 5 texts have no token") as caught:
        brief.fit(texts, [1, 0, 1, 0, 1])
    assert len(caught) == 1
    for batch in (texts, ["", "?"]):
        with pytest.warns(UserWarning, match="no token") as caught:
            probabilities = brief.predict_proba(batch)
        assert len(caught) == 1
        assert probabilities.sum(axis=1) == pytest.approx(np.ones(len(batch)), abs=1e-5)
    assert brief.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["a", "b", "c"], [0, 1], "3 texts but 2 labels"),
        (["a", "b"], [1, 1], "2 classes; got 1 in 2 texts"),
        ([], [], "got 0 in 0 texts"),
        (["a", "b"], ["x", None], "1 of 2 labels are missing"),
        (["a", "b"], ["x", 1], "mix"),
        (["a", None], [0, 1], "Text 1 is None"),
        ("ab", [0, 1], "not a str"),
    ],
)
def test_bad_input_is_named(model, texts, labels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(texts, labels)
    with pytest.raises(NotFittedError):
        model.predict(["a"])


def test_a_class_of_one_document(brief, topics):
    brief.fit([*topics.texts, "rain wind"], [*topics.labels, "weather"])
    probabilities = brief.predict_proba(["rain"])
    assert probabilities.shape == (1, 3) and np.isfinite(probabilities).all()


def test_a_prediction_does_not_depend_on_its_batch(brief, topics):
    brief.fit(topics.texts, topics.labels)
    texts = ["goal unseenword", "zzz", "soup " * 3000, "the team"]
    alone = np.vstack([brief.predict_proba([text]) for text in texts])
    assert brief.predict_proba(texts) == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize("pair", [("spam", "ham"), (3, 7), (True, False)])
def test_the_same_labels_come_back(brief, pair):
    predicted = brief.fit(pd.Series(TINY, index=[9, 7, 5, 3]), pair * 2).predict(TINY).tolist()
    assert all(label in pair and type(label) is type(pair[0]) for label in predicted)


class LargestTensor(torch.overrides.TorchFunctionMode):
    entries = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor) and result.layout == torch.strided:
            self.entries = max(self.entries, result.numel())
        return result


@pytest.mark.slow
def test_no_dense_matrix_for_a_long_document_of_40_000_words(model):
    if "max_epochs" in model.get_params():
        model.set_params(max_epochs=1)
    texts = [*TINY, " ".join(f"w{i}" for i in range(40_000))]
    tracemalloc.start()
    with LargestTensor() as largest:
        model.fit(texts, [0, 1, 0, 1, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert max(peak, largest.entries) < 40_000**2 / 2  # NumPy's bytes, and PyTorch's entries


@pytest.mark.slow
def test_scikit_learns_tools(brief, topics):
    pipeline = Pipeline([("lower", FunctionTransformer(np.char.lower)), ("model", clone(brief))])
    search = GridSearchCV(pipeline, {"model__min_count": [1, 2]}, cv=2, error_score="raise")
    assert len(search.fit(topics.texts, topics.labels).predict(TINY)) == 4
    options = {"cv": 2, "scoring": "roc_auc", "error_score": "raise"}
    assert cross_val_score(brief, pd.Series(topics.texts), topics.labels, **options).shape == (2,)


def test_a_saved_model_gives_the_same_answers(brief, topics, tmp_path):
    brief.fit(topics.texts, topics.labels)
    if hasattr(brief, "device"):
        brief.set_params(device="cuda")  # as if it had been trained on one
    save(brief, tmp_path)
    loaded, texts = load(tmp_path, device="cpu"), ["goal unseenword", "zzz", "soup bread the"]
    assert loaded.predict_proba(texts) == pytest.approx(brief.predict_proba(texts), abs=1e-4)
    assert loaded.predict(texts).tolist() == brief.predict(texts).tolist()
    assert vars(loaded).keys() == vars(brief).keys() - {"_groups"}
    save(loaded, tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".safetensors"]


@pytest.mark.slow
def test_a_seed_gives_the_same_result_in_two_fresh_processes(tiny):
    names = [n for n in MODELS if find_spec("sentence_transformers") or "encoder" not in n]
    program = f"""
from gnntext_course import load_corpus, make_classifier
from gnntext_course.models import MODELS
train, test = load_corpus("reviews").sample(150).split()
for name in {names}:
    model = make_classifier(name, random_state=3, **{tiny!r}.get(name, {{}}))
    if "max_epochs" in model.get_params():
        model.set_params(max_epochs=2, device="cpu")
    print(model.fit(train.texts, train.labels).predict_proba(test.texts).tolist())
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second and len(first.splitlines()) == len(names)


def test_unknown_names_are_listed():
    with pytest.raises(ValueError, match="Choose from logreg, svm"):
        make_classifier("gcn")
    with pytest.raises(ValueError, match="svm has no setting window"):
        make_classifier("svm", window=3)
    with pytest.raises(ValueError, match="positions must be true or false, not 'no'"):
        make_classifier("bert", positions="no")
