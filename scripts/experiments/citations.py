"""Chapter 7's runs on Cora and Citeseer, saved one by one in results/Cora and results/Citeseer.

    python scripts/experiments/citations.py Cora graphbert 3 k=3 residual=raw

The arguments are a network, a model (graphbert, gcn, gcn-residual or kmeans), a number of seeds,
and changes to the model's settings. A run that is saved is not repeated. Two changes are special:
`split=random` draws a split with the sizes that Graph-BERT's authors use, and `watch=true` also
scores the test nodes after every epoch. With `--search` in front, the test nodes are never scored,
and the validation accuracy goes to results/search.jsonl.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from torch_geometric.data import Data
from torch_geometric.utils import index_to_mask, to_scipy_sparse_matrix

from gnntext_course.data.planetoid import load_planetoid
from gnntext_course.graphs import normalize
from gnntext_course.models.graphbert.tasks import GraphBertLearner
from gnntext_course.models.layers import GNN, ResidualGCN
from gnntext_course.tasks import classify_nodes
from gnntext_course.tools.cli.options import parse_setting
from gnntext_course.tools.records.cost import hardware, measure, versions
from gnntext_course.tools.records.files import FORMAT_VERSION, write_record
from gnntext_course.train import seeded

RESULTS = Path(__file__).resolve().parents[2] / "results"


def random_split(data: Data, seed: int) -> Data:
    """As many training nodes as Planetoid has, of any class; 300 to validate; 1,000 to test."""
    order = torch.as_tensor(np.random.default_rng(seed).permutation(data.num_nodes))
    parts = order[: data.train_mask.sum()], order[1200:1500], order[200:1200]
    data = data.clone()
    data.train_mask, data.val_mask, data.test_mask = (index_to_mask(p, len(order)) for p in parts)
    return data


def cluster(Z: np.ndarray, y: np.ndarray, seed: int) -> dict[str, float]:
    clusters = KMeans(y.max() + 1, n_init=10, random_state=seed).fit_predict(Z)
    nmi = normalized_mutual_info_score(y, clusters)
    return {"nmi": nmi, "adjusted_rand": adjusted_rand_score(y, clusters)}


def kmeans(data: Data, seed: int, hops: int = 0, untrained: bool = False) -> dict[str, float]:
    """The baselines for clustering: Â^hops X, or the output of an untrained Graph-BERT."""
    X, A = data.x.numpy(), to_scipy_sparse_matrix(data.edge_index, num_nodes=data.num_nodes)
    for _ in range(hops):
        X = normalize(A) @ X
    if untrained:
        X = GraphBertLearner(random_state=seed).pretrain(X, A).represent()
    return cluster(X, data.y.numpy(), seed)


def graphbert(data: Data, seed: int, watch: bool = False, **settings: Any) -> tuple:
    y, found = data.y.numpy(), {}
    fit, held, test = (np.flatnonzero(m) for m in (data.train_mask, data.val_mask, data.test_mask))
    learner = GraphBertLearner(random_state=seed, **settings)
    learner.pretrain(data.x.numpy(), to_scipy_sparse_matrix(data.edge_index, num_nodes=len(y)))
    if learner.pretraining != "none":
        found = cluster(learner.represent(), y, seed)
    scores = []

    def score_test() -> None:
        scores.append(np.mean(learner.logits(test).argmax(dim=1).numpy() == y[test]))

    learner.fine_tune(y, fit, held, score_test if watch else None)
    found |= {"best_epoch_accuracy": max(scores)} if watch else {}
    return (
        learner.logits(np.arange(len(y))),
        learner.history_,
        found | {"settings": asdict(learner)},
    )


def gcn(data: Data, seed: int, network: type[GNN], layers: int = 2) -> tuple:
    """The recipe of the GCN lab, at any depth."""
    data = data.clone()
    data.x = torch.nn.functional.normalize(data.x, p=1).to_sparse()
    with seeded(seed):
        model = network([data.num_features, *[16] * (layers - 1), int(data.y.max()) + 1])
        return *classify_nodes(model, data, patience=200), {"settings": {"layers": layers}}


def run(network: str, model: str, seed: int, changes: dict, test: bool) -> dict:
    data, settings = load_planetoid(network), dict(changes)
    if settings.pop("split", None) == "random":
        data = random_split(data, seed)
    if model == "kmeans":
        return kmeans(data, seed, **settings)
    with measure() as cost:
        if model == "graphbert":
            logits, history, found = graphbert(data, seed, **settings)
        else:
            kind = {"gcn": GNN, "gcn-residual": ResidualGCN}[model]
            logits, history, found = gcn(data, seed, kind, **settings)
    found |= {"val_accuracy": history["val_accuracy"].max(), "epochs": len(history)} | cost
    right = (logits.argmax(dim=1) == data.y)[data.test_mask]
    return found | ({"accuracy": int(right.sum()) / len(right)} if test else {})


if __name__ == "__main__":
    search = sys.argv[1] == "--search"
    network, model, seeds, *assignments = sys.argv[1 + search :]
    changes = dict(sorted(map(parse_setting, assignments)))
    variant = " ".join(f"{key}={value}" for key, value in changes.items() if key != "watch")
    for seed in range(int(seeds)):
        name = "-".join([network, model, *variant.split(), f"seed{seed}.json"])
        path = RESULTS / network / name
        if path.exists() and not search:
            continue
        found = run(network, model, seed, changes, test=not search)
        record: Any = {"corpus": network, "model": model, "variant": variant, "seed": seed} | found
        if search:
            with (RESULTS / "search.jsonl").open("a", encoding="utf-8") as log:
                print(json.dumps(record), file=log)
        else:
            record |= {"format_version": FORMAT_VERSION, "setting": "transductive"}
            record |= {"hardware": hardware(), "versions": versions()}
            path.parent.mkdir(exist_ok=True)
            write_record(record, path)
        shown = ("val_accuracy", "accuracy", "epochs", "seconds", "nmi")
        print(name, {key: round(float(record[key]), 4) for key in shown if key in record})
