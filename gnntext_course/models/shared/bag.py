"""A linear layer for sparse inputs, such as bags of words."""

from typing import Any

import torch
from scipy import sparse
from torch import Tensor, nn

from gnntext_course.models.shared.sparse import Dropout, propagate, to_torch


class Bag(nn.Module):
    """X W + b for a SciPy matrix X, with dropout on its entries.

    With ``sparse_gradient``, the gradient of W has rows for the batch's words alone.
    """

    def __init__(
        self, inputs: int, outputs: int, dropout: float = 0.0, sparse_gradient: bool = False
    ) -> None:
        super().__init__()
        self.W = nn.Parameter(nn.init.xavier_uniform_(torch.empty(inputs, outputs)))
        self.b = nn.Parameter(torch.zeros(outputs))
        self.dropout, self.sparse_gradient = Dropout(dropout), sparse_gradient

    def forward(self, X: sparse.csr_array) -> Tensor:
        values = self.dropout(torch.as_tensor(X.data, dtype=torch.float32)).numpy()
        X = sparse.csr_array((values, X.indices, X.indptr), X.shape, copy=True)
        return propagate(to_torch(X, self.W.device), self.W, self.sparse_gradient) + self.b


class RowAdam(torch.optim.Optimizer):
    """Adam on the rows that a sparse gradient has: ``SparseAdam``, three times as fast on a CPU."""

    def __init__(self, W: Tensor, learning_rate: float) -> None:
        super().__init__([W], {"lr": learning_rate})
        self.W, self.M, self.V, self.t = W, torch.zeros_like(W), torch.zeros_like(W), 0

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        self.t += 1
        size = self.param_groups[0]["lr"] * (1 - 0.999**self.t) ** 0.5 / (1 - 0.9**self.t)
        gradient: Any = self.W.grad  # from one pass through a Bag, so no row is there twice
        parts = gradient._indices()[0].split(256), gradient._values().split(256)  # fit the cache
        for rows, G in zip(*parts, strict=True):
            M = self.M.index_select(0, rows).lerp_(G, 0.1)
            V = self.V.index_select(0, rows).mul_(0.999).addcmul_(G, G, value=0.001)
            self.M.index_copy_(0, rows, M)
            self.V.index_copy_(0, rows, V)
            self.W.index_add_(0, rows, M.div_(V.sqrt_().add_(1e-8)), alpha=-size)
