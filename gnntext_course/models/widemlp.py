"""WideMLP: Galke and Scherp, "Bag-of-Words vs. Graph vs. Sequence in Text Classification" (2022).

Taught in chapter 8. Shapes: B documents, V words, h hidden units, C classes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import torch
import torch.nn.functional as F
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from torch import Tensor, nn

from gnntext_course.limits import check_limit
from gnntext_course.models.bag import Bag, RowAdam
from gnntext_course.models.base import TextClassifier
from gnntext_course.models.dropout import Dropout
from gnntext_course.models.layers import readout
from gnntext_course.models.sequence import SequenceClassifier
from gnntext_course.text import Tokens
from gnntext_course.train import batches, pick_device, seeded, train


class WideMLP(nn.Module):
    """ReLU(X W₀ + b₀) W₁ + b₁, where X is a bag of words. More ``layers`` go in between."""

    def __init__(
        self, words: int, classes: int, hidden: int = 1024, layers: int = 1, dropout: float = 0.5
    ) -> None:
        super().__init__()
        self.bag = Bag(words, hidden, sparse_gradient=True)
        self.rest = nn.Sequential()
        for outputs in [hidden] * (layers - 1) + [classes]:
            self.rest.extend([nn.ReLU(), Dropout(dropout), nn.Linear(hidden, outputs)])

    def forward(self, X: sparse.csr_array) -> Tensor:
        return self.rest(self.bag(X))  # (B, V) -> (B, h) -> (B, C)


@dataclass(kw_only=True, repr=False, eq=False)
class WideMLPClassifier(TextClassifier):
    """A row of X is a text's counts, scaled to sum to 1, or its TF-IDF, scaled to length 1."""

    weighting: Literal["counts", "tfidf"] = "counts"
    hidden: int = 1024
    layers: int = 1
    dropout: float = 0.5
    batch_size: int = 128
    learning_rate: float = 0.001
    decay: float = 1.0  # multiplies the learning rate after each epoch
    max_epochs: int = 50
    patience: int = 3
    device: str = "auto"

    def _network(self, words: int, classes: int) -> Any:
        return WideMLP(words, classes, self.hidden, self.layers, self.dropout)

    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> Self:
        if self.weighting not in ("counts", "tfidf"):
            raise ValueError(f"weighting must be 'counts' or 'tfidf', not {self.weighting!r}.")
        device, rng = pick_device(self.device), np.random.default_rng(self.random_state)
        documents, classes = self._prepare(texts, labels)
        tfidf = self.weighting == "tfidf"
        self.tfidf_ = TfidfTransformer(norm="l2" if tfidf else "l1", use_idf=tfidf)
        X = self.tfidf_.fit_transform(self._counts(documents))
        check_limit(X.shape[1] * self.hidden, "weights in the table of words")
        y = torch.as_tensor(classes, device=device)
        labelled, held = self._validation_split(classes)
        size = min(self.batch_size, len(labelled) // 16 + 1)  # a small corpus needs steps too

        def losses() -> Iterator[Tensor]:
            for rows in batches(rng.permutation(labelled), size):
                yield F.cross_entropy(network(X[rows]), y[rows])
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] *= self.decay

        with seeded(self.random_state):
            self.network_ = network = self._network(X.shape[1], len(self.classes_)).to(device)
            table, *others = network.parameters()
            rate = self.learning_rate
            optimizers = [RowAdam(table, rate), torch.optim.Adam(others, rate, fused=True)]
            self.history_ = train(
                network,
                optimizers,
                losses,
                (lambda: (network(X[held]), y[held])) if len(held) else None,
                max_epochs=self.max_epochs,
                patience=self.patience,
            )
        network.zero_grad()
        self.n_parameters_ = sum(p.numel() for p in network.parameters())
        return self

    @torch.no_grad()
    def _probabilities(self, documents: list[Tokens]) -> np.ndarray:
        X = self.tfidf_.transform(self._counts(documents))
        logits = [self.network_(X[rows]) for rows in batches(np.arange(len(documents)), 1024)]
        return torch.cat(logits).softmax(dim=1).cpu().numpy()


class MeanMLP(nn.Sequential):
    """The layers, applied to the mean of each document's word vectors."""

    def forward(self, X: Tensor, lengths: Tensor) -> Tensor:  # type: ignore[override]
        document = torch.repeat_interleave(lengths)  # of each token
        return super().forward(readout(X, document, "mean", size=len(lengths)))


@dataclass(kw_only=True, repr=False, eq=False)
class VectorMLPClassifier(SequenceClassifier):
    """The paper's GloVe + WideMLP. Pretrained vectors are frozen; "pmi" is trained."""

    freeze: bool | None = None
    hidden: int = 1024
    max_epochs: int = 100
    patience: int = 8

    def _network(self, dimension: int, classes: int) -> nn.Module:
        first, last = nn.Linear(dimension, self.hidden), nn.Linear(self.hidden, classes)
        return MeanMLP(first, nn.ReLU(), Dropout(self.dropout), last)
