"""TextING and DADGNN on R8: an epoch against padded batches, and at ten times the documents.

The vectors are random, with 300 dimensions: their values do not change the cost.
"""

import time

import numpy as np
import psutil
import torch
from common import in_fresh_process, report, size
from torch_geometric.utils import to_dense_adj, to_dense_batch

from gnntext_course import load_corpus, make_classifier
from gnntext_course.models.shared.sparse import GraphBatch
from gnntext_course.models.texting import TextING
from gnntext_course.text import Vocabulary, tokenize
from gnntext_course.tools.records.cost import measure
from gnntext_course.vectors import WordVectors

SETTINGS = {"stop_words": "english", "batch_size": 64, "max_epochs": 1, "device": "cpu"}


class PaddedTextING(TextING):
    """The same layers on (B, L, ·) tensors. L is ``longest``, or else the batch's longest."""

    longest: int | None = None

    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__(inputs, classes, edge_dropout=0.5, message_weights=False)

    def forward(self, X: torch.Tensor, graphs: GraphBatch) -> torch.Tensor:
        owner, shape = torch.repeat_interleave(graphs.sizes), (self.longest, len(graphs.sizes))
        X, real = to_dense_batch(X, owner, 0.0, *shape)
        edges, weights = torch.stack([graphs.target, graphs.source]), graphs.edge_weight
        h = torch.tanh(self.encode(self.dropout(X)))
        for _ in range(self.steps):
            A = to_dense_adj(edges, owner, self.edge_dropout(weights), *shape)
            h = self.update(A @ h, h)
        G = torch.sigmoid(self.f1(h)) * torch.tanh(self.f2(h)) * real[..., None]
        largest = G.masked_fill(~real[..., None], -1).amax(dim=1)
        return self.output(self.dropout(G.sum(dim=1) / graphs.sizes[:, None] + largest))


def epoch(name: str, copies: int = 1, pad_to: str | None = None) -> dict:
    """One epoch with validation, and the memory that fitting adds to the loaded process."""
    train, _ = load_corpus("R8").sample(size(10**6, 60)).split()
    documents = [tokenize(text) for text in train.texts]
    words = Vocabulary(documents).words
    vectors = WordVectors(
        "random", words, np.random.default_rng(0).normal(0, 0.3, (len(words), 300))
    )
    model = make_classifier(name, vectors=vectors, **SETTINGS)
    model.fit(train.texts[:20], train.labels[:20])  # pays for PyTorch's lazy imports
    longest = max(len(set(document) - model._dropped()) for document in documents)
    if pad_to:
        PaddedTextING.longest = longest if pad_to == "corpus" else None
        padded = PaddedTextING(300, len(model.classes_)).eval()
        padded.load_state_dict(model.network_.state_dict())
        graphs = model._dataset(model._tokenize(train.texts[:20]), model.vocabulary_)
        inputs = torch.randn(len(graphs.words), 300), GraphBatch(graphs)
        torch.testing.assert_close(padded(*inputs), model.network_(*inputs))

    make, started = PaddedTextING if pad_to else model.make_network, []

    def make_and_note(dimension: int, classes: int) -> torch.nn.Module:
        started.append(time.perf_counter())
        return make(dimension, classes)

    model.make_network = make_and_note
    before = psutil.Process().memory_info().rss / 1e6
    with measure() as cost:
        model.fit(train.texts * copies, train.labels * copies)
    seconds = time.perf_counter() - started[0]
    return {
        "graph_seconds": round(cost["seconds"] - seconds, 2),
        "epoch_seconds": round(seconds, 2),
        "added_memory_mb": round(cost["peak_memory_mb"] - before),
        "peak_memory_mb": cost["peak_memory_mb"],
    }


if __name__ == "__main__":
    cases = {
        "texting": ("texting",),
        "texting, padded to the corpus's longest": ("texting", 1, "corpus"),
        "texting, padded to the batch's longest": ("texting", 1, "batch"),
        "texting x10": ("texting", 10),
        "dadgnn": ("dadgnn",),
        "dadgnn x10": ("dadgnn", 10),
    }
    report("documents", {case: in_fresh_process(epoch, *given) for case, given in cases.items()})
