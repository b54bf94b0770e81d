"""The authors' starting weights reach the network that is trained."""

import torch

from gnntext_course import make_classifier
from scripts.experiments.starts import restart


def untrained(name, corpus):
    model = make_classifier(name, learning_rate=1e-12, max_epochs=1)
    restart(model, name)
    return model.fit(corpus.texts, corpus.labels).network_


def test_kims_filters_start_small(topics):
    assert 0.009 < untrained("cnn", topics).filters.weight.abs().max() <= 0.01


def test_dadgnns_hops_start_with_a_sum_of_one(topics):
    for layer in untrained("dadgnn", topics).layers:
        assert torch.allclose(layer.zeta.sum(dim=1), torch.ones(2))
