"""What a fit may and may not learn from the test set."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data

from gnntext_course import Corpus, make_classifier
from gnntext_course.compare import compare
from gnntext_course.models import MODELS
from gnntext_course.models.layers import GNN
from gnntext_course.tasks import classify_nodes
from gnntext_course.tools.running import fitting
from gnntext_course.train import seeded


@pytest.mark.parametrize("name", MODELS)
def test_compare_shows_a_model_no_more_than_its_setting_allows(name, topics, tiny, monkeypatch):
    if name.startswith("encoder"):
        pytest.importorskip("sentence_transformers")
    made, fit = [], fitting.fit

    def fitted(test_texts, test_labels):
        texts, labels = topics.texts + test_texts, topics.labels + test_labels
        settings = {"max_epochs": 3} if "max_epochs" in make_classifier(name).get_params() else {}
        corpus = Corpus("c", texts, labels, [False] * 100 + [True] * 2)
        compare(corpus, [name], 1, settings=tiny.get(name, {}) | settings)
        return made[-1].predict_proba(topics.texts)

    monkeypatch.setattr(fitting, "fit", lambda m, *rest: made.append(m) or fit(m, *rest))
    original = fitted(["goal team", "soup salt"], ["sport", "food"])
    assert np.array_equal(original, fitted(["goal team", "soup salt"], ["food", "other"]))
    changed = fitted(["goal soup novel", "bread match"], ["sport", "food"])
    assert np.array_equal(original, changed) != MODELS[name].transductive


def test_node_classification_learns_and_reads_no_test_label():
    club = nx.karate_club_graph()
    y = torch.tensor([club.nodes[i]["club"] == "Officer" for i in club]).long()
    fit, held = (torch.isin(torch.arange(34), torch.tensor(n)) for n in ([0, 33], [1, 32]))
    edge_index, test = torch.tensor(list(club.to_directed().edges)).T, ~(fit | held)

    def logits(y):
        data = Data(torch.eye(34), edge_index, y=y, train_mask=fit, val_mask=held)
        with seeded(0):
            return classify_nodes(GNN([34, 16, 2]), data, max_epochs=40, device="cpu")[0]

    assert (logits(y).argmax(dim=1) == y)[test].float().mean() > 0.85
    assert torch.equal(logits(y), logits(y.where(~test, 99)))
