"""Logistic regression on features that are never stored, for SGC and its relatives."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.utils import compute_sample_weight
from torch import Tensor

from gnntext_course._util import check_limit


def regress(
    logits: Callable[[Tensor], Tensor], W: Tensor, y: np.ndarray, decay: float, balance: str | None
) -> Tensor:
    """Logistic regression by L-BFGS, from a start W whose last row is the bias."""
    W = W.clone().requires_grad_()
    share = torch.tensor(compute_sample_weight(balance, y)).float()
    optimizer = torch.optim.LBFGS(
        [W], max_iter=60, history_size=10, tolerance_change=1e-6, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimizer.zero_grad()
        errors = F.cross_entropy(logits(W), torch.as_tensor(y), reduction="none")
        total = (share * errors).mean() + decay / 2 * W[:-1].square().sum()
        total.backward()
        return total.detach()

    optimizer.step(loss)
    return W.detach()


def zero_weights(features: int, classes: int) -> Tensor:
    """A start for ``regress``. L-BFGS keeps some thirty copies of it."""
    check_limit(features * classes, "weights for L-BFGS")
    return torch.zeros(features + 1, classes)
