"""Fine-tuning, on a tiny encoder."""

import shutil
import sys

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from gnntext_course import make_classifier

pytestmark = pytest.mark.parametrize("name", ["distilbert", "bert"])
ORDERED = ["goal soup team", "team soup goal"]


def test_every_weight_is_trained_and_the_inputs_are_the_tokenizers_own(name, tiny, topics):
    model = make_classifier(name, **tiny[name] | {"max_epochs": 1, "device": "cpu"})
    model.fit(topics.texts, topics.labels)
    before = AutoModel.from_pretrained(model.pretrained).state_dict()
    for key, after in model.network_.base_model.state_dict().items():
        assert "key.bias" in key or "k_lin.bias" in key or not torch.equal(before[key], after), key
    texts = ["The goals today", "soup"]
    inputs = AutoTokenizer.from_pretrained(model.pretrained)(
        texts, padding=True, return_tensors="pt"
    )
    expected = model.network_(inputs["input_ids"], inputs["attention_mask"]).logits.softmax(dim=1)
    assert model.predict_proba(texts) == pytest.approx(expected.detach().numpy(), abs=1e-5)


def test_16_bits_round_the_answers_and_leave_the_weights_in_32(name, tiny, topics):
    model = make_classifier(name, **tiny[name] | {"device": "cpu"}, bfloat16=True)
    rounded = model.fit(topics.texts, topics.labels).predict_proba(topics.texts)
    exact = model.set_params(bfloat16=False).predict_proba(topics.texts)
    assert 0 < abs(rounded - exact).max() < 0.05
    assert {weight.dtype for weight in model.network_.parameters()} == {torch.float32}


def test_without_positions_the_order_of_words_is_invisible(name, tiny):
    with_, without = (
        make_classifier(
            name, **tiny[name] | {"max_epochs": 150, "learning_rate": 0.003}, positions=on
        ).fit(ORDERED, [0, 1])
        for on in (True, False)
    )
    assert with_.predict(ORDERED).tolist() == [0, 1]
    assert np.allclose(*without.predict_proba(ORDERED), atol=1e-5)


def test_shuffling_moves_whole_words(name, tiny):
    def pieces(text, shuffle):
        model = make_classifier(name, **tiny[name] | {"max_epochs": 1}, shuffle=shuffle)
        (numbers,) = model.fit(["goal", "soup"], [0, 1])._encode(model._tokenize([text]))
        return model.pieces_.convert_ids_to_tokens(numbers[1:-1])

    plain, mixed = (pieces("goals match team coach league score", on) for on in (False, True))
    assert mixed != plain and sorted(mixed) == sorted(plain)
    assert mixed[mixed.index("goal") + 1] == "##s"
    assert pieces("品質很好差", True) != list("品質很好差")


def test_cut_texts_are_counted(name, tiny):
    model = make_classifier(name, **tiny[name] | {"max_epochs": 1}, max_tokens=4)
    with pytest.warns(UserWarning, match="1 of 2 texts were cut to max_tokens=4"):
        model.fit(["goal team match", "soup salt"], [0, 1])
    with pytest.raises(ValueError, match="from 3 to 512"):
        model.set_params(max_tokens=513).fit(ORDERED, [0, 1])


def test_a_missing_extra_is_named(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(RuntimeError, match="pip install transformers"):
        make_classifier(name, pretrained="absent").fit(ORDERED, [0, 1])


def test_an_incomplete_folder_is_refused(name, tiny, tmp_path):
    whole = tiny[name]["pretrained"]
    shutil.copytree(whole, tmp_path / "wordless", ignore=shutil.ignore_patterns("vocab.txt"))
    shutil.copytree(whole, tmp_path / "deeper")
    AutoConfig.from_pretrained(whole, num_hidden_layers=2).save_pretrained(tmp_path / "deeper")
    problems = {"wordless": "no vocabulary", "deeper": "do not fit", "absent": "pass a folder"}
    for folder, message in problems.items():
        with pytest.raises((ValueError, OSError), match=message):
            make_classifier(name, pretrained=str(tmp_path / folder)).fit(ORDERED, [0, 1])
