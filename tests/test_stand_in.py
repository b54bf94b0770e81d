"""Every neural model on a stand-in for a GPU, which CI has in place of a real one."""

import importlib
import warnings
from unittest.mock import Mock

import pytest
import torch

import gnntext_course
from gnntext_course import load, make_classifier, save
from gnntext_course.models import MODELS
from gnntext_course.models.layers import readout
from gnntext_course.models.shared.base import TextClassifier
from gnntext_course.models.shared.sparse import GraphBatch
from tests.stand_in import stand_in_gpu

NEURAL = [name for name in MODELS if hasattr(make_classifier(name), "max_epochs")]


@pytest.mark.parametrize("name", NEURAL)
@pytest.mark.filterwarnings("ignore:.*(cuDNN|torch-scatter)")
def test_fit_predict_save_and_load(name, topics, tiny, tmp_path, monkeypatch):
    # For a real GPU, transformers may look for compiled kernels.
    monkeypatch.setattr("transformers.modeling_utils.kernelize", Mock(), raising=False)
    texts, labels, new = topics.texts[:20], topics.labels[:20], topics.texts[20:24]
    model = make_classifier(name, **tiny.get(name, {}) | {"max_epochs": 2})
    with stand_in_gpu() as gpu:
        model.fit(texts, labels, **({"unlabeled": new} if model.transductive else {}))
        assert gpu.used  # "auto" chose it
        expected = model.predict_proba(new)
        save(model, tmp_path)
        assert load(tmp_path, device="cuda").predict_proba(new) == pytest.approx(expected, abs=1e-5)
        if type(model)._explanations is not TextClassifier._explanations:
            assert model.explain(new[0]).probability == pytest.approx(expected[0].max(), abs=1e-5)
    assert load(tmp_path).predict_proba(new) == pytest.approx(expected, abs=1e-5)


def test_it_catches_a_graph_left_on_the_cpu(topics, monkeypatch):
    right = GraphBatch.__init__
    monkeypatch.setattr(GraphBatch, "__init__", lambda self, graphs, device: right(self, graphs))
    make_classifier("dadgnn", max_epochs=1, device="cpu").fit(topics.texts, topics.labels)
    with stand_in_gpu(), pytest.raises(RuntimeError, match="same device"):
        make_classifier("dadgnn", max_epochs=1).fit(topics.texts, topics.labels)


def test_it_keeps_the_rules_of_a_gpu():
    with stand_in_gpu():
        here, there = torch.arange(3), torch.arange(3, device="cuda")
        assert (there[here] * here.sum()).cpu().numpy().tolist() == [0, 3, 6]
        for mistake in (lambda: here + there, lambda: here[there], there[:2].numpy):
            with pytest.raises((RuntimeError, TypeError), match="same device|to numpy"):
                mistake()


def test_pygs_advice_to_install_an_add_on_reaches_no_student():
    def advice():
        with stand_in_gpu():
            H = torch.ones(2, 2, device="cuda", requires_grad=True)
            readout(H, torch.zeros(2, dtype=torch.long, device="cuda"), "max")
        return sum("torch-scatter" in str(warning.message) for warning in seen)

    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        assert advice() == 1
        importlib.reload(gnntext_course)  # pytest drops the filters that an import sets
        assert advice() == 1
