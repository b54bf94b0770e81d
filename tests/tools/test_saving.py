import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from gnntext_course import load, make_classifier, save
from gnntext_course.vectors import WordVectors

RELEASED = sorted(Path(__file__).parents[1].glob("saved/*/*/"))


@pytest.fixture
def saved(topics, tmp_path):
    save(make_classifier("svm").fit(topics.texts, topics.labels), tmp_path)
    return tmp_path


@pytest.mark.parametrize("folder", RELEASED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_model_from_each_release_opens_whole(folder, tmp_path, monkeypatch):
    """Never make these again. A new format, or a release with new models, gets a new folder."""
    monkeypatch.chdir(folder.parent)  # some name their encoder by a relative path
    monkeypatch.setenv("GNNTEXT_CACHE", str(tmp_path))
    expected = json.loads((folder.parent / "expected.json").read_bytes())
    probabilities = load(folder, device="cpu").predict_proba(expected["texts"])
    assert probabilities == pytest.approx(np.array(expected[folder.name]), abs=1e-4)


@pytest.mark.parametrize("labels", [(3, 7), (True, False), ("好", "差"), (0.5, 1.5)])
def test_labels_keep_their_type(labels, tmp_path):
    save(make_classifier("logreg").fit(["a", "b"], labels), tmp_path)
    predicted = load(tmp_path).predict(["a", "b"]).tolist()
    assert repr(predicted) == repr(list(labels))


def test_a_tokenizer_of_ones_own_is_passed_again(tmp_path):
    save(make_classifier("svm", tokenizer=list).fit(["aa", "bb"], [0, 1]), tmp_path)
    with pytest.raises(ValueError, match="tokenizer="):
        load(tmp_path)
    assert load(tmp_path, tokenizer=list).predict(["abb"]).tolist() == [1]


def test_vectors_and_encoders_are_inside_the_folder(topics, tiny, tmp_path):
    words = sorted({*" ".join(topics.texts).split(), "unseen"})
    vectors = WordVectors("mine", words, np.random.default_rng(0).normal(size=(len(words), 4)))
    encoder = shutil.copytree(tiny["bert"]["pretrained"], tmp_path / "encoder")
    for name, settings in {
        "texting": {"vectors": vectors},
        "bert": {"pretrained": str(encoder)},
    }.items():
        model = make_classifier(name, max_epochs=1, **settings).fit(topics.texts, topics.labels)
        before = model.predict_proba(["unseen Soup"])
        save(model, tmp_path / name)
        if name == "bert":
            shutil.rmtree(encoder)
        assert load(tmp_path / name).predict_proba(["unseen Soup"]) == pytest.approx(
            before, abs=1e-5
        )


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("*.json", lambda data: data[:-20], "damaged"),
        ("*.json", lambda data: b"[]", "damaged"),
        ("*.json", lambda data: data.replace(b"soup", b"soap"), "damaged"),
        ("*.json", lambda data: data.replace(b'version": 2', b'version": 3'), "newer"),
        ("*.safetensors", lambda data: data[:-8], "damaged"),
        ("*.safetensors", lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        ("*.safetensors", None, "incomplete"),
        ("*.json", None, "not a saved model"),
    ],
)
def test_a_damaged_or_newer_model_is_named(saved, pattern, damage, message):
    (path,) = saved.glob(pattern)
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises((ValueError, OSError, RuntimeError), match=message):
        load(saved)


@pytest.mark.parametrize("renames", [0, 1])
def test_an_interrupted_save_leaves_the_earlier_model(saved, monkeypatch, renames):
    replace, done = Path.replace, []

    def interrupted(self, target):
        if len(done) == renames:
            raise KeyboardInterrupt
        done.append(replace(self, target))

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save(make_classifier("logreg").fit(["a", "b"], [0, 1]), saved)
    assert load(saved).predict(["soup"]).tolist() == ["food"]


def test_other_files_are_left_alone(saved, tmp_path_factory):
    (saved / "notes.txt").write_text("mine")
    save(model := make_classifier("logreg").fit(["a", "b"], [0, 1]), saved)
    assert len(list(saved.iterdir())) == 3
    ((other := tmp_path_factory.mktemp("other")) / "model.json").write_text("{}")
    with pytest.raises(FileExistsError, match="not ours"):
        save(model, other)


def test_the_home_folder_and_a_tokenizer_that_does_not_belong(saved, monkeypatch):
    for variable in ["HOME", "USERPROFILE"]:
        monkeypatch.setenv(variable, str(saved))
    save(load("~"), "~/copy")
    with pytest.raises(ValueError, match="default tokenizer"):
        load(saved / "copy", tokenizer=str.split)


@pytest.mark.parametrize("name", ["textgcn", "textgcn-inductive"])
def test_a_model_is_as_transductive_as_it_was(name, topics, tmp_path):
    save(make_classifier(name, max_epochs=1).fit(topics.texts, topics.labels), tmp_path)
    assert load(tmp_path).transductive == (name == "textgcn")
