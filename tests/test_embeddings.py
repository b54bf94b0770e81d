"""Other people's drivers, networks, versions and checkpoints."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import torch
import transformers
from sklearn.utils import get_tags

from gnntext_course import embeddings, load, load_corpus, make_classifier, save, train
from gnntext_course.embeddings import embed

TEXTS, LABELS = ["goal team", "soup bread"] * 4, ["sport", "food"] * 4


@pytest.fixture
def encoder(tiny, tmp_path, monkeypatch):
    pytest.importorskip("sentence_transformers")
    monkeypatch.setenv("GNNTEXT_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(tiny["encoder"]["encoder"], tmp_path / "encoder")


def test_a_gpu_with_an_old_driver_does_not_stop_the_cpu(monkeypatch, tmp_path):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda *_: pytest.fail("CUDA was started."))
    save(make_classifier("textgcn", device="cpu").fit(TEXTS, LABELS), tmp_path)
    assert load(tmp_path, device="cpu").predict(["soup"]).tolist() == ["food"]


def zero_rows(path):
    with closing(sqlite3.connect(path)) as cache, cache:
        cache.execute("UPDATE texts SET vector = zeroblob(length(vector))")


def test_a_damaged_cache_changes_no_vector(encoder, tmp_path):
    right = embed(TEXTS, str(encoder))
    (path,) = tmp_path.glob("cache/embeddings/*.sqlite")
    zero_rows(path)
    assert embed(TEXTS, str(encoder)) == pytest.approx(right, abs=1e-6)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.warns(UserWarning, match=f"Could not use the cache .*{path.name}"):
        assert embed(TEXTS, str(encoder)) == pytest.approx(right, abs=1e-6)


def test_encoders_that_differ_in_letter_case_share_no_vector(encoder, tmp_path):
    cased = shutil.copytree(encoder, tmp_path / "cased")
    (cased / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    assert not np.allclose(embed(["Goal"], str(encoder)), embed(["Goal"], str(cased)), atol=1e-3)


def test_a_saved_probe_outlives_a_librarys_new_configuration_keys(encoder, tmp_path, monkeypatch):
    save(make_classifier("encoder", encoder=str(encoder)).fit(TEXTS, LABELS), tmp_path / "model")
    embeddings._loaded.cache_clear()
    monkeypatch.setattr(embeddings.SentenceEncoder, "later_modules", lambda _: [{"new": 1}])
    assert load(tmp_path / "model").predict(TEXTS).tolist() == LABELS


@pytest.mark.parametrize("name", ["encoder", "docsgc"])
def test_a_frozen_encoder_runs_on_the_device_that_was_named(name, encoder, monkeypatch):
    devices = []
    monkeypatch.setattr(train, "pick_device", lambda name: devices.append(name) or "cpu")
    make_classifier(name, features="encoder", encoder=str(encoder), device="cpu").fit(TEXTS, LABELS)
    assert set(devices) == {"cpu"}


def test_an_encoder_with_no_vocabulary_is_refused(encoder):
    (encoder / "vocab.txt").unlink()
    with pytest.raises((ValueError, OSError), match="no vocabulary|Could not load"):
        embed(TEXTS, str(encoder))


@pytest.mark.parametrize("kind", ["Bert", "Roberta", "DebertaV2", "ModernBert"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.slow
def test_a_checkpoint_of_16_bits_with_a_head_of_its_own(kind, dtype, tiny, tmp_path):
    pieces = transformers.AutoTokenizer.from_pretrained(tiny["bert"]["pretrained"])
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    shape |= {"num_attention_heads": 2, "max_position_embeddings": 34, "pad_token_id": 0}
    config = getattr(transformers, f"{kind}Config")(vocab_size=len(pieces), **shape)
    network = transformers.AutoModelForSequenceClassification.from_config(config)
    for name, weights in network.named_parameters():
        if "classifier" in name:
            weights.data.fill_(5)
    network.to(dtype).save_pretrained(tmp_path / "start")
    pieces.save_pretrained(tmp_path / "start")

    longest = 33 if kind == "Roberta" else 34
    model = make_classifier("bert", pretrained=str(tmp_path / "start"), max_tokens=longest)
    with pytest.warns(UserWarning, match="were cut"):
        model.set_params(max_epochs=1).fit([*TEXTS, "goal " * 50], [*LABELS, "sport"])
    assert all(w.dtype == torch.float32 and w.abs().max() < 4 for w in model.network_.parameters())
    save(model, tmp_path / "model")
    found = load(tmp_path / "model").predict_proba(TEXTS)
    assert found == pytest.approx(model.predict_proba(TEXTS), abs=1e-4)


def test_the_input_is_declared_as_texts_and_a_stream_is_named():
    tags = get_tags(make_classifier("svm")).input_tags
    assert tags.string and tags.one_d_array and not tags.two_d_array

    class Stream:
        def to_pandas(self):
            yield

    with pytest.raises(ValueError, match="streaming=False"):
        load_corpus(Stream())
