"""Logistic regression on filtered features, which ``docsgc`` and ``docsage`` both are.

Shapes: N documents, F features, B filters, C classes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from torch import Tensor

from gnntext_course._util import Refusal
from gnntext_course.data.links import Links, as_ids
from gnntext_course.graphs.matrices import Matrix, sparse_rows
from gnntext_course.models.linear import weights_of
from gnntext_course.models.shared.explanation import Explanation, linear_sums, top_two
from gnntext_course.models.shared.nodes import Joined, NodeClassifier
from gnntext_course.models.shared.regression import regress, zero_weights
from gnntext_course.models.shared.sparse import propagate, to_torch
from gnntext_course.text import Document

Filter = Callable[[Tensor], Tensor]  # from H to S H, for some N by N matrix S


class FilteredClassifier(NodeClassifier):
    """Σ unit(S X) W + b, over the filters S of a subclass. ``unit`` scales each row to length 1.

    S X is never stored: S (X W) sends only C columns across the edges.
    """

    revision = 2
    C: float = 30.0  # a larger C regularises less

    def _filters(self, A: sparse.csr_array) -> list[Filter]:
        raise NotImplementedError

    def _features(self, documents: list[Document], fit: bool = False) -> Matrix:
        X = super()._features(documents, fit)
        if fit:  # each feature's row of R, below. A word's is its place in the alphabet
            words = [] if self.features == "encoder" else list(map(str, self.vocabulary_.words))
            places = np.array(words, object).argsort().argsort()
            self.draws_ = np.append(places, np.arange(len(words), X.shape[1]))
        return X

    def _unit_filters(self, X: Matrix, A: sparse.csr_array) -> list[Filter]:
        """Each filter, with row i divided by the length of row i of S X."""
        # A row times random numbers keeps its length, nearly, so it need not be formed.
        R = np.random.default_rng(0).standard_normal((X.shape[1], 128), np.float32) / 128**0.5
        XR = propagate(to_torch(X), torch.from_numpy(R[self.draws_]))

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
        W, weight_decay = zero_weights(self.X_.shape[1], columns), 1 / (self.C * len(rows))
        return regress(lambda W: logits(W)[rows], W, y[rows], weight_decay, self.class_weight)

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
        if links is not None or (name := as_ids([id], 1)[0]) not in self.ids_:
            raise Refusal("id names a document of the trained graph, which has its links already.")
        graph = Joined(self.X_, self.adjacency_, np.arange(len(self.ids_)), np.zeros(1, bool))
        nodes = np.array([self.ids_.index(name)])
        return next(self._explain(graph, self.ids_, nodes, self._tokenize([text])))

    def explain_all(
        self, texts: Iterable[str], links: Links | None = None, ids: Iterable | None = None
    ) -> Iterator[Explanation]:
        """An explanation for each answer that ``predict`` gives with these arguments."""
        documents, N = self._new_documents(texts), self.adjacency_.shape[0]
        new, trained = as_ids(ids, len(documents), N), self.ids_ or as_ids(None, N)
        graph = self._joined(documents, links, new)
        names = [trained[node] for node in graph.old] + new
        return self._explain(graph, names, np.arange(len(graph.old), len(names)), documents)

    def _explain(
        self, graph: Joined, ids: Sequence[str], nodes: np.ndarray, documents: list[Document]
    ) -> Iterator[Explanation]:
        if self.features != "tfidf":
            raise Refusal("explain needs a weight for each word, so features must be 'tfidf'.")
        filters, words = self._unit_filters(graph.X, graph.A), self.vocabulary_.words
        every = self._model(graph.X, filters)(torch.tensor(self.W_)).numpy()
        W = self.W_.reshape(len(self.W_), len(filters), -1)  # (F + 1, B, C)
        S_ii = np.stack([_diagonal(S, graph.A, nodes) for S in filters], axis=1)  # (nodes, B)
        lone = [document for document, alone in zip(documents, graph.alone, strict=True) if alone]
        if lone:
            X = graph.X[nodes[graph.alone]]
            by_text = linear_sums(lone, self.classes_, words, X, *weights_of(self.text_model_))

        def heard(i: int, best: int, second: int) -> pd.DataFrame:
            S_i = np.stack([_row(S, i, len(every)) for S in filters], axis=1)  # (N, B)
            others = np.flatnonzero(S_i.any(axis=1) & (np.arange(len(every)) != i))
            shares = S_i[others] * (graph.X[others] @ (W[:-1, :, best] - W[:-1, :, second]))
            columns = {
                "contribution": shares.sum(axis=1),
                "linked": np.isin(others, graph.A[[i]].indices),
            }
            return pd.DataFrame(columns, [ids[node] for node in others.tolist()])

        for k, (columns, x) in enumerate(sparse_rows(graph.X[nodes])):
            if graph.alone[k]:
                yield next(by_text)
                continue
            best, second = top_two(every[nodes[k]])
            w = W[columns, :, best] - W[columns, :, second]  # the margin's weights: (words, B)
            yield Explanation(
                documents[k],
                self.classes_,
                every[nodes[k]],
                np.sum(W[-1, :, best] - W[-1, :, second]),
                [words[column] for column in columns],
                {"contribution": x * (w @ S_ii[k])},
                heard=partial(heard, nodes[k], best, second),
            )


@torch.enable_grad()
def _row(S: Filter, i: int, nodes: int) -> np.ndarray:
    """Row i of S, which is the gradient of (S h)ᵢ with respect to h."""
    h = torch.zeros(nodes, 1, requires_grad=True)
    return torch.autograd.grad(S(h)[i, 0], h)[0][:, 0].numpy()


def _diagonal(S: Filter, A: sparse.csr_array, nodes: np.ndarray) -> np.ndarray:
    """Sᵢᵢ for some nodes. Those that cannot hear one another are probed by the same column."""
    _, part = connected_components(A[nodes][:, nodes], directed=False)
    column, found = pd.Series(part).groupby(part).cumcount().to_numpy(), np.empty(len(nodes))
    for first in range(0, column.max() + 1, 64):
        some = np.flatnonzero((first <= column) & (column < first + 64))
        H = torch.zeros(A.shape[0], column[some].max() + 1 - first)
        H[nodes[some], column[some] - first] = 1
        found[some] = S(H)[nodes[some], column[some] - first]
    return found
