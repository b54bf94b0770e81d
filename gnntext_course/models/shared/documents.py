"""What TextING and DADGNN share as classifiers: a graph for each document, and explanations."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gnntext_course._util import Refusal
from gnntext_course.graphs.documents import DocumentGraphs, Edges, document_graphs, join
from gnntext_course.graphs.matrices import normalize
from gnntext_course.models.shared.base import Groups
from gnntext_course.models.shared.explanation import Explanation
from gnntext_course.models.shared.on_vectors import VectorClassifier
from gnntext_course.models.shared.sparse import GraphBatch
from gnntext_course.text import Document, Tokens, Vocabulary
from gnntext_course.train import batches


def _own_edges(
    graphs: DocumentGraphs, vocabulary: Vocabulary, own: list[Iterable[tuple] | None]
) -> sparse.csr_array:
    """What ``document_edges`` gave for each document, as the upper triangle of a matrix."""
    weights = {}
    for first, end, edges in zip(graphs.starts, graphs.starts[1:], own, strict=False):
        node = {vocabulary.words[graphs.words[n]]: n for n in range(first, end)}
        for a, b, *weight in () if edges is None else edges:
            if a != b and a in node and b in node:
                weights[*sorted([node[a], node[b]])] = weight[0] if weight else 1
    w = np.array(list(weights.values()), float)
    if not np.all(np.isfinite(w) & (w >= 0)):
        raise Refusal("document_edges must give finite weights of at least 0.")
    i, j = np.array(list(weights), int).reshape(-1, 2).T
    return sparse.csr_array((w, (i, j)), graphs.adjacency.shape)


class DocumentGraphClassifier(VectorClassifier):
    """A graph for each document. Override ``make_network``, ``document_edges``, or both.

    The network is called with the nodes' word vectors and a ``GraphBatch``, and gives a row of
    logits for each document. ``explain`` also needs its ``nodes`` and ``classify``, as in TextING.
    """

    family = "graph"
    window: int = 3
    edges: Edges = "window"  # "none" and "random" are controls: what does the graph add?
    _self_loops = False

    def document_edges(self, tokens: Tokens) -> Iterable[tuple] | None:
        """A document's edges, each (word, word) or (word, word, weight). None: use the window.

        ``tokens.text`` is the raw text. Edges are undirected. One that names a word with no node
        is dropped, and one given twice keeps its last weight. The controls apply to them too.
        """
        return None

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable,
        on_epoch: Callable[[], None] | None = None,
        *,
        groups: Groups = None,
    ) -> Self:
        """Tokens, a graph for each text, and training. ``on_epoch()`` may call ``predict``."""
        documents, y = self._prepare(texts, labels, groups=groups)
        graphs = self._dataset(documents, self.vocabulary_)
        own = type(self).document_edges is not DocumentGraphClassifier.document_edges
        if own and self.edges != "none" and not sparse.triu(graphs.adjacency, k=1).nnz:
            raise Refusal(
                "document_edges left the training texts with no edge. Each end must be one of the "
                "text's own tokens, spelt as it is there, and not its position."
            )
        return self._train(documents, graphs, y, on_epoch)

    def _dataset(self, documents: list[Document], vocabulary: Vocabulary) -> DocumentGraphs:
        graphs = document_graphs(self._encode(documents, vocabulary), self.window)
        A = sparse.triu(graphs.adjacency, format="csr")  # each edge once
        own = [self.document_edges(document) for document in documents]
        if any(edges is not None for edges in own):
            by_window = np.repeat([edges is None for edges in own], np.diff(graphs.starts))
            A = sparse.diags_array(by_window * 1.0) @ A + _own_edges(graphs, vocabulary, own)
        A.sum_duplicates()
        seed = self.random_state or 0
        graphs = join(graphs.words, graphs.starts, A.tocoo(), self.edges, self._self_loops, seed)
        return replace(graphs, adjacency=normalize(graphs.adjacency, self_loops=False))

    def _inputs(
        self, dataset: DocumentGraphs, rows: np.ndarray, embed: Callable[..., Tensor]
    ) -> tuple[Tensor, GraphBatch]:
        graphs = dataset.select(rows)
        X = embed(graphs.words)
        return X, GraphBatch(graphs, X.device)

    def _explanations(self, documents: list[Document]) -> Iterator[Explanation]:
        if not hasattr(self.network_, "nodes"):
            raise TypeError("explain needs a network with nodes and classify, as TextING has.")
        vocabulary, table = self._extend(documents)
        dataset = self._dataset(documents, vocabulary)
        for rows in batches(np.arange(len(documents)), self.batch_size):
            graphs = dataset.select(rows)
            logits, gates, shares = self._shares(graphs, table)
            for k, row in enumerate(rows):
                nodes = slice(*graphs.starts[k : k + 2])
                second, best = np.sort(logits[k])[-2:]
                yield Explanation(
                    documents[row],
                    self.classes_,
                    logits[k],
                    best - second - shares[nodes].sum(),
                    [vocabulary.words[word] for word in graphs.words[nodes]],
                    {"attention": gates[nodes], "contribution": shares[nodes]},
                    partial(lambda row: dataset.select([row]).adjacency.sign(), row),
                )

    def _shares(self, graphs: DocumentGraphs, table: Tensor) -> list[np.ndarray]:
        """The logits, each node's gate, and each node's share of its document's margin."""
        batch = GraphBatch(graphs, table.device)
        with torch.no_grad():
            gates, G = self.network_.nodes(table[graphs.words.astype(np.int64)], batch)
        with torch.enable_grad():
            # The logits are piecewise linear in G, so gradient times input divides them exactly.
            logits = self.network_.classify(G.requires_grad_(), batch)
            ranked = logits.sort(descending=True, stable=True).values
            (gradient,) = torch.autograd.grad((ranked[:, 0] - ranked[:, 1]).sum(), G)
        return [x.detach().cpu().numpy() for x in (logits, gates[:, 0], (G * gradient).sum(dim=1))]
