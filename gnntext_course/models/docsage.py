"""A linear GraphSAGE: Hamilton et al., "Inductive Representation Learning on Large Graphs" (2017).

Taught in chapter 10.
"""

import numpy as np
from scipy import sparse
from torch import Tensor

from gnntext_course.graphs.matrices import Matrix, degrees, inverse
from gnntext_course.models.shared.filtered import Filter, FilteredClassifier
from gnntext_course.models.shared.sparse import propagate, to_torch

HOPS = (1, 4)


def surroundings(M: Tensor, H: Tensor, hops: int) -> Tensor:
    """M H + M² H + ... + M^hops H, where M H is the mean over each node's neighbours."""
    total = 0 * H
    for _ in range(hops):
        total = propagate(M, H + total)
    return total


class DocSAGEClassifier(FilteredClassifier):
    """A document's own words have one set of weights, and its neighbours' mean has another.

    Where links join unlike documents, it can therefore ignore the neighbours, or reverse them.
    ``hops=1`` is GraphSAGE's mean. None chooses ``hops_`` from ``HOPS``, on three folds.
    """

    hops: int | None = None
    neighbor_weight: float = 0.7  # the length of the neighbours' features; a document's own is 1
    C: float = 300.0

    def _reach(self) -> int:
        return self.hops_

    def _filters(self, A: sparse.csr_array) -> list[Filter]:
        M, hops = to_torch(sparse.diags_array(inverse(degrees(A))) @ A), self.hops_  # D⁻¹ A
        return [lambda H: H, lambda H: surroundings(M, H, hops)]

    def _unit_filters(self, X: Matrix, A: sparse.csr_array) -> list[Filter]:
        own, around = super()._unit_filters(X, A)
        return [own, lambda H: self.neighbor_weight * around(H)]

    def _fit_nodes(self, X: Matrix, y: np.ndarray) -> Tensor:
        self.X_ = sparse.csr_array(X)
        self.hops_: int = self._choose_hops(y) if self.hops is None else self.hops
        return super()._fit_nodes(X, y)

    def _choose_hops(self, y: np.ndarray) -> int:
        models = []
        for hops in HOPS:
            self.hops_ = hops
            models.append(self._model(self.X_, self._unit_filters(self.X_, self.adjacency_)))

        def right(fit: np.ndarray, held: np.ndarray) -> list[int]:
            answers = (logits(self._solve(logits, y, fit))[held].argmax(dim=1) for logits in models)
            return [np.sum(found.numpy() == y[held]) for found in answers]

        return self._best_on_folds(HOPS, right, y, folds=3)
