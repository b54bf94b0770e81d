"""Do the authors' starting weights and schedules beat ours? No test label is read.

    python -m scripts.experiments.starts

Each fit adds a line to results/starts.jsonl, and a fit that is there is not repeated.
"""

import json
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import nn
from torch_geometric.utils import to_scipy_sparse_matrix

from gnntext_course import load_corpus
from gnntext_course.data.planetoid import load_planetoid
from gnntext_course.models.graphbert.tasks import GraphBertLearner
from scripts.experiments.search import LOG, by_epoch, prepared

FITS = LOG.with_name("starts.jsonl")


def dadgnn(network: Any) -> None:
    """KEAML-JLU/DADGNN: the last ζ makes their sum 1, and attention has Glorot's start for ReLU."""
    for layer in network.layers:
        width = layer.W.shape[1]
        layer.zeta[:, -1] *= 2
        layer.W.copy_(torch.eye(width))  # their attention reads the scores as they are
        layer.a.normal_(0, (4 / (2 * width + 1)) ** 0.5)


def cnn(network: Any) -> None:
    """yoonkim/CNN_sentence: filters within ±0.01, and zeros elsewhere."""
    for weights in network.parameters():
        weights.zero_()
    network.filters.weight.uniform_(-0.01, 0.01)


def lstm(network: Any) -> None:
    """The usual cure for a short memory: a forget gate that starts open (Gers et al., 2000)."""
    for name, weights in network.lstm.named_parameters():
        weights.zero_() if "bias" in name else nn.init.xavier_uniform_(weights)
    _, forget, _, _ = network.lstm.bias_ih_l0.chunk(4)
    forget.fill_(1)


def graphbert(network: nn.Module) -> None:
    """jwzhanggy/Graph-Bert: BERT's start, with a deviation of 0.02 and no biases."""
    for name, weights in network.named_parameters():
        if weights.ndim > 1:
            weights.normal_(0, 0.02)
        elif name.endswith("bias"):
            weights.zero_()


STARTS = {start.__name__: start for start in (dadgnn, cnn, lstm, graphbert)}

# What each author's code has, where a setting of ours can match it. The LSTM has no such code.
SCHEDULES: dict[str, dict[str, Any]] = {
    "dadgnn": {
        "layers": 5,
        "hops": 5,
        "learning_rate": 0.001,
        "decay": 1.0,
        "max_epochs": 100,
        "patience": 10,
    },
    "cnn": {"batch_size": 50, "max_epochs": 25, "patience": 25},
    "lstm": {"patience": 10},
    "graphbert": {"weight_decay": 0.0005, "max_epochs": 150, "patience": 150},
}
CHECKED = [("graphbert", "Cora"), ("dadgnn", "MR"), ("cnn", "MR"), ("lstm", "MR"), ("dadgnn", "R8")]
RECIPES = ["ours", "start", "start and schedule"]


def restart(model: Any, name: str) -> None:
    """Give every network that the model makes its authors' starting weights."""
    make = model.make_network

    @torch.no_grad()
    def network(*shape: int) -> nn.Module:
        STARTS[name](made := make(*shape))
        return made

    model.make_network = network


def by_nodes(network: str, learner: GraphBertLearner) -> dict:
    data = load_planetoid(network)
    A = to_scipy_sparse_matrix(data.edge_index, num_nodes=data.num_nodes)
    labelled, held = np.flatnonzero(data.train_mask), np.flatnonzero(data.val_mask)
    learner.pretrain(data.x.numpy(), A).fine_tune(data.y.numpy(), labelled, held)
    accuracies = learner.history_["val_accuracy"].round(4)
    return {"val_accuracy": accuracies.max(), "val_accuracies": accuracies.tolist()}


def validated(model: str, corpus: str, recipe: str, seed: int) -> dict:
    changes: dict[str, Any] = {"random_state": seed} | (
        SCHEDULES[model] if "schedule" in recipe else {}
    )
    on_nodes = model == "graphbert"
    learner = GraphBertLearner(**changes) if on_nodes else prepared(corpus, model, changes)
    if "start" in recipe:
        restart(learner, model)
    return by_nodes(corpus, learner) if on_nodes else by_epoch(load_corpus(corpus), learner)


if __name__ == "__main__":
    FITS.touch()
    saved = [json.loads(line) for line in FITS.read_bytes().splitlines()]
    for (model, corpus), seed, recipe in product(CHECKED, range(3), RECIPES):
        fit: dict[str, Any] = {"model": model, "corpus": corpus, "recipe": recipe, "seed": seed}
        if not any(fit.items() <= line.items() for line in saved):
            found = validated(**fit)
            with FITS.open("a", encoding="utf-8") as log:
                print(json.dumps(fit | found), file=log)
            print(fit, found["val_accuracy"], flush=True)
