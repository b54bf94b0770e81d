"""Label propagation: Zhou et al., "Learning with Local and Global Consistency" (2004).

Taught in chapter 10. Shapes: N documents, C classes.
"""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from gnntext_course._util import Refusal
from gnntext_course.graphs.matrices import Matrix, normalize
from gnntext_course.models.shared.nodes import Joined, NodeClassifier


def spread(A_bar: sparse.csr_array, Y: np.ndarray, alpha: float) -> np.ndarray:
    """The limit of F ← (1 - α) Ā F + α Y."""
    F = Y
    for _ in range(300):
        F = (1 - alpha) * (A_bar @ F) + alpha * Y
    return F


class PropagationClassifier(NodeClassifier):
    """The known labels spread along the edges. With links, no text is read.

    A document that no label reaches gets the commonest class.
    """

    alpha: float = 0.15  # the share of its own label that a node takes back at each step

    def _needs_known_words(self) -> bool:
        return not self.linked_

    def _reach(self) -> int:
        return 1

    def _logits(self, F: np.ndarray) -> Tensor:
        return torch.from_numpy(np.log(F + 1e-30 * self.shares_))

    def _fit_nodes(self, X: Matrix, y: np.ndarray) -> Tensor:
        if self.alpha > 1:
            raise Refusal(f"alpha is a share, so it must be at most 1, not {self.alpha}.")
        Y = np.zeros((X.shape[0], len(self.classes_)))
        Y[range(len(y)), y] = 1
        if self.class_weight:
            Y /= Y.sum(axis=0)
        self.X_, self.shares_, self.n_parameters_ = sparse.csr_array(X), Y.sum(0) / Y.sum(), 0
        self.F_ = spread(normalize(self.adjacency_, self_loops=False), Y, self.alpha)  # (N, C)
        return self._logits(self.F_)

    def _new_logits(self, graph: Joined) -> Tensor:
        # The trained nodes keep their scores, and act as the new ones' labels.
        n = len(graph.old)
        A_bar = normalize(graph.A, self_loops=False)[n:]
        return self._logits(spread(A_bar[:, n:], A_bar[:, :n] @ self.F_[graph.old], self.alpha))
