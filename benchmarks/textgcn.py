"""TextGCN on R8: the graph against Python loops, and an epoch against PyG's GCNConv."""

import math
import time
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from common import report, size
from scipy import sparse
from torch_geometric.nn import GCNConv

from gnntext_course import load_corpus
from gnntext_course.data.benchmarks import read_lines
from gnntext_course.data.groups import hold_out
from gnntext_course.graphs import corpus_graph, normalize, tfidf, word_counts
from gnntext_course.graphs.corpus import positive_pmi
from gnntext_course.models.shared.sparse import to_torch
from gnntext_course.models.textgcn import TextGCN, TextGCNClassifier
from gnntext_course.text import Vocabulary
from gnntext_course.train import Examples, learn, train

EPOCHS = size(10, 1)


def by_products(documents: list[list[str]]) -> sparse.csr_array:
    vocabulary = Vocabulary(documents)
    encoded, V = vocabulary.encode(documents), len(vocabulary)
    return corpus_graph(tfidf(word_counts(encoded, V))[0], positive_pmi(encoded, V, 20))


def by_loops(documents: list[list[str]]) -> sparse.csr_array:
    n, index = len(documents), Vocabulary(documents).index
    encoded = [[n + index[word] for word in document] for document in documents]
    alone, together, total = Counter[int](), Counter[tuple[int, int]](), 0
    for document in encoded:
        for start in range(max(1, len(document) - 19)):
            window = sorted(set(document[start : start + 20]))
            alone.update(window)
            together.update(combinations(window, 2))
            total += 1
    edges = [
        (i, j, math.log(ratio))
        for (i, j), count in together.items()
        if (ratio := count * total / (alone[i] * alone[j])) > 1
    ]
    df = Counter(word for document in encoded for word in set(document))
    for d, document in enumerate(encoded):
        edges += [(d, w, tf * math.log(n / df[w])) for w, tf in Counter(document).items()]
    rows, columns, weights = zip(*edges, strict=True)
    upper = sparse.csr_array((weights, (rows, columns)), shape=(n + len(index),) * 2)
    return upper + upper.T


class PyGTextGCN(torch.nn.Module):
    """GCNConv at its best: a normalised CSR matrix, and no product with the identity."""

    def __init__(self, ours: TextGCN) -> None:
        super().__init__()
        self.W0 = torch.nn.Parameter(ours.W0.detach().clone())
        self.first = GCNConv(1, 1, normalize=False, bias=False)
        self.first.lin = torch.nn.Identity()
        self.second = GCNConv(*ours.W1.shape, normalize=False, bias=False)
        self.second.lin.weight.data = ours.W1.detach().T.clone()

    def forward(self, A_hat: torch.Tensor) -> torch.Tensor:
        H = self.first(self.W0, A_hat).relu()
        return self.second(F.dropout(H, 0.5, self.training), A_hat)


def timed(function: Callable, *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def main() -> None:
    documents = [line.split() for line in read_lines("data/corpus/R8.clean.txt")][: size(None, 100)]
    A, products = timed(by_products, documents)
    expected, loops = timed(by_loops, documents)
    assert abs(A - expected).max() < 1e-3

    labels = np.unique(load_corpus("R8").split()[0].labels, return_inverse=True)[1][
        : len(documents)
    ]
    classifier = TextGCNClassifier(max_epochs=EPOCHS, patience=EPOCHS)
    held = hold_out(labels, 0.1, 0)
    fit, held, y = np.flatnonzero(~held), np.flatnonzero(held), torch.as_tensor(labels)
    A_hat, ours = to_torch(normalize(A)), TextGCN(A.shape[0], 8)
    pyg = PyGTextGCN(ours)
    torch.testing.assert_close(ours.eval()(A_hat), pyg.eval()(A_hat))

    def train_pyg() -> None:
        train(
            pyg,
            [torch.optim.Adam(pyg.parameters(), 0.02, fused=True)],
            lambda: [F.cross_entropy(pyg(A_hat)[fit], y[fit])],
            lambda: (pyg(A_hat)[held], y[held]),
            max_epochs=EPOCHS,
            patience=EPOCHS,
        )

    optimizer = torch.optim.Adam(ours.parameters(), 0.02, fused=True)
    examples = Examples(lambda rows: ours(A_hat)[rows], labels, fit, held)  # as in `fit`
    our_epoch = timed(learn, classifier, ours, [optimizer], examples)[1] / EPOCHS
    pyg_epoch = timed(train_pyg)[1] / EPOCHS
    report(
        "textgcn",
        {
            "graph_seconds": {"ours": products, "loops": loops, "ratio": loops / products},
            "epoch_seconds": {"ours": our_epoch, "pyg": pyg_epoch, "ratio": pyg_epoch / our_epoch},
        },
    )


if __name__ == "__main__":
    main()
