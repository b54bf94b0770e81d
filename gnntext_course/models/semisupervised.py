"""Two ways to learn from unlabelled texts with no graph: a graph's fair rivals (chapter 8)."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gnntext_course._util import check_limit
from gnntext_course.graphs.matrices import Matrix
from gnntext_course.models.linear import SVMClassifier, calibrated, margins
from gnntext_course.models.shared.base import Groups
from gnntext_course.text import Document

DIMENSIONS = (30, 100, 300)


class LSAClassifier(SVMClassifier):
    """The SVM on a truncated SVD of the TF-IDF of all the texts (Deerwester et al., 1990).

    ``dimension=None`` chooses ``dimension_`` from ``DIMENSIONS``, on five folds of the labels.
    """

    transductive = True
    dimension: int | None = None

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable,
        unlabeled: Iterable[str] | None = None,
        *,
        groups: Groups = None,
    ) -> Self:
        documents, y = self._prepare(texts, labels, unlabeled, groups)
        X = super()._features(documents, fit=True).astype(np.float32)
        most = min(self.dimension or max(DIMENSIONS), *X.shape)
        check_limit(X.shape[1] * most, "weights in a linear model")
        _, _, V = randomized_svd(X, most, random_state=self.random_state)
        Z = X @ V.T
        self.dimension_ = most if self.dimension else self._choose_dimension(Z[: len(y)], y)
        self.components_, Z = V[: self.dimension_], normalize(Z[:, : self.dimension_])
        self.model_ = self._solve(Z[: len(y)], y)
        self.n_parameters_ = self.components_.size + self.model_.coef_.size
        self._transduce(margins(self.model_, Z)[len(y) :])
        return self

    def _choose_dimension(self, Z: np.ndarray, y: np.ndarray) -> int:
        def right(fit: np.ndarray, held: np.ndarray) -> list[int]:
            if len(set(y[fit])) < 2:
                return [0] * len(DIMENSIONS)
            cuts = (normalize(Z[:, :dimension]) for dimension in DIMENSIONS)
            return [sum(self._svm().fit(X[fit], y[fit]).predict(X[held]) == y[held]) for X in cuts]

        return min(self._best_on_folds(DIMENSIONS, right, y), Z.shape[1])

    def _features(self, documents: list[Document], fit: bool = False) -> Matrix:
        return normalize(super()._features(documents) @ self.components_.T)


class SelfTrainingClassifier(SVMClassifier):
    """An SVM that is trained again on its own surest answers (Yarowsky, 1995).

    In round r of R, the surest r / (R + 1) of each predicted class count as labelled.
    """

    transductive = True
    rounds: int = 3

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable,
        unlabeled: Iterable[str] | None = None,
        *,
        groups: Groups = None,
    ) -> Self:
        documents, y = self._prepare(texts, labels, unlabeled, groups)
        X, n = sparse.csr_array(self._features(documents, fit=True)), len(y)
        check_limit(X.shape[1] * len(self.classes_), "weights in a linear model")
        svm = self._svm().fit(X[:n], y)
        for r in range(1, self.rounds + 1):
            scores = margins(svm, X)[n:]
            sure = surest(scores, r / (self.rounds + 1))
            svm.fit(X[np.r_[:n, n + sure]], np.r_[y, scores[sure].argmax(axis=1)])
        self.model_ = calibrated(svm, X[:n], y, *self._validation_split(y))
        self.n_parameters_ = svm.coef_.size + svm.intercept_.size
        self._transduce(margins(self.model_, X)[n:])
        return self


def surest(scores: np.ndarray, share: float) -> np.ndarray:
    """Of the rows that are given each class, the ``share`` whose lead over the next is largest."""
    second, first = np.sort(scores)[:, -2:].T
    order = np.argsort(second - first, kind="stable")
    members = [order[scores[order].argmax(axis=1) == c] for c in range(scores.shape[1])]
    return np.concatenate([rows[: round(share * len(rows))] for rows in members])
