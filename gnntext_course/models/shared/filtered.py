"""Logistic regression on filtered features, which ``docsgc`` and ``docsage`` both are.

Shapes: N documents, F features, B filters, C classes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor

from gnntext_course._util.errors import Refusal
from gnntext_course.data.reading.links import Links, as_ids
from gnntext_course.graphs.matrices import Matrix
from gnntext_course.models.linear import weights_of
from gnntext_course.models.shared.explanation import (
    Explanation,
    explanation,
    linear_terms,
    top_two,
    word_sum,
)
from gnntext_course.models.shared.nodes import Joined, NodeClassifier
from gnntext_course.models.shared.regression import regress, zero_weights
from gnntext_course.models.shared.sparse import propagate, to_torch
from gnntext_course.text import Document

Filter = Callable[[Tensor], Tensor]  # from H to S H, for some N by N matrix S


class FilteredClassifier(NodeClassifier):
    """Σ unit(S X) W + b, over the filters S of a subclass. ``unit`` scales each row to length 1.

    S X is never stored: S (X W) sends only C columns across the edges.
    """

    C: float = 30.0  # a larger C regularises less

    def _filters(self, A: sparse.csr_array) -> list[Filter]:
        raise NotImplementedError

    def _unit_filters(self, X: Matrix, A: sparse.csr_array) -> list[Filter]:
        """Each filter, with row i divided by the length of row i of S X."""
        # A row times random numbers keeps its length, nearly, so it need not be formed.
        R = np.random.default_rng(0).standard_normal((X.shape[1], 128), np.float32) / 128**0.5
        XR = propagate(to_torch(X), torch.from_numpy(R))

        def unit(S: Filter) -> Filter:
            lengths = S(XR).norm(dim=1, keepdim=True).clamp(min=1e-6)
            return lambda H: S(H) / lengths

        return [unit(S) for S in self._filters(A)]

    def _model(self, X: Matrix, filters: list[Filter]) -> Callable[[Tensor], Tensor]:
        """From W (F + 1, B C), whose last row is the bias, to the logits (N, C)."""
        features = to_torch(X)

        def logits(W: Tensor) -> Tensor:
            H, b = propagate(features, W[:-1]).chunk(len(filters), 1), W[-1].chunk(len(filters))
            return torch.stack([S(H[k]) + b[k] for k, S in enumerate(filters)]).sum(dim=0)

        return logits

    def _solve(self, logits: Callable[[Tensor], Tensor], y: np.ndarray, rows: np.ndarray) -> Tensor:
        columns = len(self._filters(self.adjacency_)) * len(self.classes_)
        W, decay = zero_weights(self.X_.shape[1], columns), 1 / (self.C * len(rows))
        return regress(lambda W: logits(W)[rows], W, y[rows], decay, self.class_weight)

    def _fit_nodes(self, X: Matrix, y: np.ndarray) -> Tensor:
        self.X_: sparse.csr_array = sparse.csr_array(X)
        logits = self._model(X, self._unit_filters(X, self.adjacency_))
        W = self._solve(logits, y, np.arange(len(y)))
        self.W_, self.n_parameters_ = W.numpy(), W.numel()
        return logits(W)

    def _new_logits(self, graph: Joined) -> Tensor:
        logits = self._model(graph.X, self._unit_filters(graph.X, graph.A))
        return logits(torch.tensor(self.W_))[len(graph.old) :]

    def explain(
        self, text: str, links: Iterable | None = None, id: object | None = None
    ) -> Explanation:
        """The shares of a text's own words, and of each document that it hears, in its answer.

        For a new text, ``links`` lists the ids of the documents that it is linked to. For one that
        ``fit`` was given, pass its ``id``.
        """
        if id is None:
            pairs = None if links is None else [("(new)", other) for other in links]
            return next(self.explain_all([text], pairs, ["(new)"]))
        known = vars(self).get("ids_", [])
        if links is not None or (name := as_ids([id], 1)[0]) not in known:
            raise Refusal("id names a document of the trained graph, which has its links already.")
        graph = Joined(self.X_, self.adjacency_, np.arange(len(known)), np.empty(0, bool))
        return next(self._explain(graph, known, {known.index(name): self._tokenize([text])[0]}))

    def explain_all(
        self, texts: Iterable[str], links: Links | None = None, ids: Iterable | None = None
    ) -> Iterator[Explanation]:
        """An explanation for each answer that ``predict`` gives with these arguments."""
        documents, N = self._new_documents(texts), self.adjacency_.shape[0]
        new, trained = as_ids(ids, len(documents), N), vars(self).get("ids_") or as_ids(None, N)
        graph = self._joined(documents, links, new)
        names = [trained[node] for node in graph.old] + new
        return self._explain(graph, names, dict(enumerate(documents, start=len(graph.old))))

    def _explain(
        self, graph: Joined, ids: Sequence[str], documents: dict[int, Document]
    ) -> Iterator[Explanation]:
        if self.features != "tfidf":
            raise Refusal("explain needs a weight for each word, so features must be 'tfidf'.")
        filters, words = self._unit_filters(graph.X, graph.A), np.array(self.vocabulary_.words)
        every = self._model(graph.X, filters)(torch.tensor(self.W_)).numpy()
        W = self.W_.reshape(len(self.W_), len(filters), -1)  # (F + 1, B, C)
        for i, document in documents.items():
            if i >= len(graph.old) and graph.alone[i - len(graph.old)]:
                (terms,) = linear_terms(graph.X[[i]], *weights_of(self.text_model_), words.tolist())
                yield word_sum(document, self.classes_, terms)
                continue
            best, second = top_two(every[i])
            w = W[..., best] - W[..., second]  # the margin's weights: (F + 1, B)
            S_i = np.stack([_row(S, i, len(every)) for S in filters], axis=1)  # (N, B)
            heard = np.flatnonzero(S_i.any(axis=1) & (np.arange(len(every)) != i))
            own, shares = graph.X[[i]], (S_i[heard] * (graph.X[heard] @ w[:-1])).sum(axis=1)
            weights = {"contribution": own.data * (w[own.indices] @ S_i[i])}
            neighbors = {"contribution": shares, "linked": np.isin(heard, graph.A[[i]].indices)}
            yield explanation(
                document,
                self.classes_,
                every[i],
                w[-1].sum(),
                pd.DataFrame(weights, words[own.indices].tolist()),
                neighbors=pd.DataFrame(neighbors, [ids[node] for node in heard.tolist()]),
            )


@torch.enable_grad()
def _row(S: Filter, i: int, nodes: int) -> np.ndarray:
    """Row i of S, which is the gradient of (S h)ᵢ with respect to h."""
    h = torch.zeros(nodes, 1, requires_grad=True)
    return torch.autograd.grad(S(h)[i, 0], h)[0][:, 0].numpy()
