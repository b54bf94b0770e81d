"""A corpus of labelled texts, and the ways to divide it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np


def hold_out(labels: Sequence | np.ndarray, share: float, seed: int | None) -> np.ndarray:
    """A mask of about ``share`` of each class. Every class keeps at least one member outside it."""
    rng = np.random.default_rng(seed)
    labels = np.asarray(labels)
    held = np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        members = rng.permutation(np.flatnonzero(labels == label))
        held[members[: min(round(share * len(members)), len(members) - 1)]] = True
    return held


def fold(text: str) -> str:
    """Two texts are copies if they differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


@dataclass(frozen=True, repr=False)
class Corpus:
    """Texts and their labels. ``is_test`` marks a given test set, where there is one.

    ``unlabeled`` holds further texts, for transductive models. ``source`` says how a file was read.
    """

    name: str
    texts: list[str]
    labels: list[str]
    is_test: list[bool] | None = None
    unlabeled: list[str] = field(default_factory=list)
    source: dict[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if len(self.texts) != len(self.labels):
            raise ValueError(f"There are {len(self.texts)} texts but {len(self.labels)} labels.")

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"Corpus({self.name!r}, {len(self)} documents, {len(set(self.labels))} classes)"

    def select(self, mask: np.ndarray) -> "Corpus":
        """The documents at which a Boolean mask is true, in their order."""
        rows = np.flatnonzero(mask)
        is_test = None if self.is_test is None else [self.is_test[i] for i in rows]
        texts, labels = [self.texts[i] for i in rows], [self.labels[i] for i in rows]
        return Corpus(self.name, texts, labels, is_test, self.unlabeled)

    def sample(self, size: int, seed: int = 0) -> "Corpus":
        """About ``size`` documents, with the classes in the same proportions."""
        return self.select(~hold_out(self.labels, max(0, 1 - size / len(self)), seed))

    def split(self) -> tuple["Corpus", "Corpus"]:
        """Training and test documents: the standard split, or else a fixed fifth of each class.

        In the second case, copies of a text stay on one side.
        """
        if self.is_test is not None:
            is_test = np.array(self.is_test, dtype=bool)
        else:
            keys = [fold(text) for text in self.texts]
            distinct = dict(zip(keys, self.labels, strict=True))
            held = dict(zip(distinct, hold_out(list(distinct.values()), 0.2, seed=0), strict=True))
            is_test = np.array([held[key] for key in keys], dtype=bool)
        return self.select(~is_test), self.select(is_test)

    def overlap(self) -> int:
        """How many test texts are copies of a training text."""
        train, test = self.split()
        known = set(map(fold, train.texts))
        return sum(fold(text) in known for text in test.texts)

    def fingerprint(self) -> str:
        """A short hash that changes with any text or label."""
        content = json.dumps([[*self.texts], [*map(str, self.labels)], *self.unlabeled])
        return hashlib.sha256(content.encode()).hexdigest()[:16]
