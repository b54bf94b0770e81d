"""A model's training does not change unless its revision does.

After raising a revision, run this file. It adds that revision's figures, and replaces none.
"""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock, patch

import numpy as np
import pytest

from gnntext_course import load_corpus, make_classifier
from gnntext_course.models import MODELS

KNOWN = Path(__file__).with_name("revisions.json")
ENCODER = str(Path(__file__).parents[1] / "saved/small_encoder")
SHORT = {"max_epochs": 3, "max_tokens": 32, "device": "cpu"}
SHORT |= {"pretrained": ENCODER, "encoder": ENCODER}
# Three epochs are too few for rounding errors to grow, so this holds on any processor.
TOLERANCE = 0.005


# The stored encoder knows a dozen words. It could not classify reviews, but it pins the training.
@patch("gnntext_course.models.bert.check_readable", Mock())
@patch("gnntext_course.embeddings.check_readable", Mock())
def footprint(name, **changes):
    """The log-odds of eight new texts after a short fit, and each epoch's training loss."""
    train, test = load_corpus("reviews").sample(100).split()
    model = make_classifier(name)
    model.set_params(**{key: SHORT[key] for key in SHORT.keys() & model.get_params()} | changes)
    if name == "lsa":  # further down, singular values tie, and rounding picks the directions
        model.set_params(dimension=10)
    more = {"unlabeled": test.texts[8:]} if MODELS[name].transductive else {}
    P = model.fit(train.texts, train.labels, **more).predict_proba(test.texts[:8])
    losses = model.history_["loss"] if hasattr(model, "history_") else []
    return [np.log(P[:, 1] / P[:, 0]).tolist(), list(losses)]


def same(found, known):
    (odds, losses), (known_odds, known_losses) = found, known
    error = np.abs(np.subtract(odds, known_odds)).max()
    close = error <= TOLERANCE * np.abs(known_odds).max() + 1e-6
    return close and losses == pytest.approx(known_losses, rel=TOLERANCE / 10)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", MODELS)
def test_training_is_as_it_was_at_this_revision(name, tiny):
    if name.startswith("encoder"):
        pytest.importorskip("sentence_transformers")
    known = json.loads(KNOWN.read_bytes())[f"{name} {make_classifier(name).revision}"]
    assert same(footprint(name), known), "Raise its revision, run this file and `make results`."


@pytest.mark.parametrize(
    ("name", "change"),
    [("texting", {"edge_dropout": 0}), ("textgcn", {"dropout": 0.4}), ("svm", {"C": 0.9})],
)
def test_a_small_change_is_noticed(name, change):
    assert not same(footprint(name, **change), footprint(name))


if __name__ == "__main__":
    known = json.loads(KNOWN.read_bytes())
    with TemporaryDirectory() as os.environ["GNNTEXT_CACHE"]:
        for name in MODELS:
            found = [np.round(part, 6).tolist() for part in footprint(name)]
            known.setdefault(f"{name} {make_classifier(name).revision}", found)
    lines = (f" {json.dumps(key)}: {json.dumps(known[key])}" for key in sorted(known))
    KNOWN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
