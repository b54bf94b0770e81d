"""The baselines to beat: linear models on a bag of words (chapter 0)."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.utils import compute_sample_weight

from gnntext_course._util import check_limit
from gnntext_course.embeddings import ENCODER
from gnntext_course.graphs.matrices import Matrix
from gnntext_course.models.shared.base import Groups, Splitter, TextClassifier
from gnntext_course.models.shared.explanation import Explanation, linear_sums
from gnntext_course.models.shared.features import Features, chosen_features
from gnntext_course.text import Document

ALPHAS = (1.0, 0.3, 0.1, 0.03, 0.01, 0.001)


def weights_of(model: LogisticRegression | LinearSVC) -> tuple[np.ndarray, np.ndarray]:
    """W (features, classes) and b. scikit-learn keeps one column for two classes."""
    W, b = model.coef_.T, model.intercept_
    return (W, b) if len(b) > 1 else (np.hstack([0 * W, W]), np.append(0, b))


def margins(model: LogisticRegression | LinearSVC, X: Matrix) -> np.ndarray:
    W, b = weights_of(model)
    return X @ W + b


def calibrated(
    svm: LinearSVC, X: Matrix, y: np.ndarray, fit: np.ndarray, held: np.ndarray
) -> LinearSVC:
    """Scale its margins to logits, by the factor that best suits a twin on held-out documents."""
    if len(held):
        scores = margins(clone(svm).fit(X[fit], y[fit]), X[held])
        scale = minimize_scalar(
            lambda s: -log_softmax(s * scores, axis=1)[np.arange(len(held)), y[held]].mean(),
            bounds=(0.1, 10),
        ).x
        svm.coef_, svm.intercept_ = scale * svm.coef_, scale * svm.intercept_
    return svm


class MajorityClassifier(TextClassifier):
    """Always the commonest class: what a model scores without reading."""

    def fit(self, texts: Iterable[str], labels: Iterable, *, groups: Groups = None) -> Self:
        _, y = self._prepare(texts, labels, groups=groups)
        self.shares_ = np.bincount(y, compute_sample_weight(self.class_weight, y)) / len(y)
        self.n_parameters_ = len(self.shares_)
        return self

    def _probabilities(self, documents: list[Document]) -> np.ndarray:
        return np.tile(self.shares_, (len(documents), 1))


class LinearClassifier(TextClassifier):
    """softmax(XW + b), where a row of X is a document's sublinear TF-IDF, of length 1."""

    ngrams: int = 1  # 2 also counts pairs of adjacent words, and 3 triples

    def fit(self, texts: Iterable[str], labels: Iterable, *, groups: Groups = None) -> Self:
        documents, y = self._prepare(texts, labels, groups=groups)
        X = self._features(documents, fit=True)
        check_limit(X.shape[1] * len(self.classes_), "weights in a linear model")
        self.model_ = self._solve(X, y)
        self.n_parameters_ = self.model_.coef_.size + self.model_.intercept_.size
        return self

    def _splitter(self) -> Splitter:
        split, dropped = super()._splitter(), self._dropped()

        def with_ngrams(text: str) -> list[str]:
            words = [word for word in split(text) if word not in dropped]
            tokens = words.copy()
            for n in range(2, self.ngrams + 1):
                tokens += [" ".join(words[i : i + n]) for i in range(len(words) - n + 1)]
            return tokens

        return split if self.ngrams == 1 else with_ngrams

    def _solve(self, X: sparse.csr_array, y: np.ndarray) -> LogisticRegression | LinearSVC:
        raise NotImplementedError

    def _probabilities(self, documents: list[Document]) -> np.ndarray:
        return softmax(margins(self.model_, self._features(documents)), axis=1)

    def _explanations(self, documents: list[Document]) -> Iterator[Explanation]:
        X, words = self._features(documents), self.vocabulary_.words
        return linear_sums(documents, self.classes_, words, X, *weights_of(self.model_))


class NaiveBayesClassifier(LinearClassifier):
    """Multinomial naive Bayes on which words and pairs a text holds (Wang and Manning, 2012).

    ``alpha`` is added to every count. With many classes, adding 1 drowns the counts of the small
    ones, so ``alpha=None`` chooses ``alpha_`` from ``ALPHAS`` on five folds of the training texts.
    """

    revision = 2
    ngrams: int = 2
    alpha: float | None = None

    def _features(self, documents: list[Document], fit: bool = False) -> sparse.csr_array:
        return self._counts(documents).sign()

    def _solve(self, X: sparse.csr_array, y: np.ndarray) -> LogisticRegression:
        weights = compute_sample_weight(self.class_weight, y)
        self.alpha_ = self.alpha or self._choose_alpha(X, y, weights)
        bayes = MultinomialNB(alpha=self.alpha_).fit(X, y, weights)
        linear = LogisticRegression()  # ln p(class) + Σ ln p(word | class) has its form
        linear.coef_, linear.intercept_ = bayes.feature_log_prob_, bayes.class_log_prior_
        return linear

    def _choose_alpha(self, X: sparse.csr_array, y: np.ndarray, weights: np.ndarray) -> float:
        def right(fit: np.ndarray, held: np.ndarray) -> list[float]:
            known = X[:, X[fit].sum(axis=0) > 0]  # a test text's new words are dropped too
            if known.shape[1] == 0:
                return [0] * len(ALPHAS)
            models = (MultinomialNB(alpha=a).fit(known[fit], y[fit], weights[fit]) for a in ALPHAS)
            return [weights[held] @ (bayes.predict(known[held]) == y[held]) for bayes in models]

        return self._best_on_folds(ALPHAS, right, y)


class LogisticClassifier(LinearClassifier):
    """Logistic regression."""

    C: float = 1.0  # a larger C regularises less

    def _solve(self, X: sparse.csr_array, y: np.ndarray) -> LogisticRegression:
        check_limit(X.shape[1] * len(self.classes_), "weights for logreg")
        return LogisticRegression(C=self.C, class_weight=self.class_weight, max_iter=1000).fit(X, y)


class SVMClassifier(LinearClassifier):
    """A linear support vector machine, calibrated by temperature scaling (Guo et al., 2017).

    One factor, fitted on held-out documents, turns margins into probabilities. It changes no
    prediction, and unlike cross-validated calibration it allows a class of one document.
    """

    C: float = 1.0

    def _svm(self) -> LinearSVC:
        return LinearSVC(C=self.C, class_weight=self.class_weight, random_state=self.random_state)

    def _solve(self, X: Matrix, y: np.ndarray) -> LinearSVC:
        return calibrated(self._svm().fit(X, y), X, y, *self._validation_split(y))


class EncoderClassifier(SVMClassifier):
    """The SVM as a linear probe, on a frozen sentence encoder's vectors (chapter 11)."""

    family = "sequence"
    features: Features = "encoder"
    encoder: str = ENCODER  # a name on the Hugging Face hub, or a folder
    device: str = "auto"

    def _needs_known_words(self) -> bool:
        return self.features == "tfidf"

    def _features(self, documents: list[Document], fit: bool = False) -> Matrix:
        return chosen_features(self, super()._features, documents, fit)
