"""Why a model chose a class: its margin over the runner-up, divided among words and neighbours."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from gnntext_course._util.errors import Refusal
from gnntext_course.graphs.matrices import Matrix, sparse_rows
from gnntext_course.models.shared.base import TextClassifier
from gnntext_course.text import Document, Tokens

Terms = tuple[list[str], np.ndarray, np.ndarray]  # words, their terms (words, classes), the bias


@dataclass(frozen=True)
class Explanation:
    """A prediction, and what makes up its ``margin``: its logit minus that of the ``runner_up``.

    ``weights["contribution"]`` is each word's share. For a document in a graph of documents,
    ``neighbors["contribution"]`` is the share of each other one, by its id. These shares and the
    ``bias`` add up to the margin.

    In TextING and DADGNN a word's share is that of its node after it has heard its neighbours.
    They also give the text's graph as ``adjacency``, and the readout's gate, from 0 to 1, as
    ``weights["attention"]``.
    """

    text: str
    tokens: Tokens
    label: object
    probability: float
    weights: pd.DataFrame
    adjacency: sparse.csr_array
    runner_up: object = None
    margin: float = 0.0
    bias: float = 0.0
    neighbors: pd.DataFrame | None = None

    def top_words(self, count: int = 5) -> list[str]:
        """The text's own words that did most for the prediction."""
        shares = self.weights["contribution"]
        return list(shares[shares > 0].nlargest(count).index)


def top_two(logits: np.ndarray) -> tuple[int, int]:
    best, second = np.argsort(-logits, kind="stable")[:2]
    return int(best), int(second)


def explanation(
    document: Document,
    classes: np.ndarray,
    logits: np.ndarray,
    bias: float,
    weights: pd.DataFrame,
    adjacency: sparse.csr_array | None = None,
    neighbors: pd.DataFrame | None = None,
) -> Explanation:
    best, second = top_two(logits)
    return Explanation(
        document.text,
        document,
        classes.tolist()[best],
        float(softmax(logits)[best]),
        weights,
        sparse.csr_array((len(weights),) * 2) if adjacency is None else adjacency,
        runner_up=classes.tolist()[second],
        margin=float(logits[best] - logits[second]),
        bias=float(bias),
        neighbors=neighbors,
    )


def word_sum(document: Document, classes: np.ndarray, found: Terms) -> Explanation:
    """The explanation of logits that are a bias, plus a term for each word of the text."""
    words, terms, bias = found
    logits = terms.sum(axis=0) + bias
    best, second = top_two(logits)
    weights = pd.DataFrame({"contribution": terms[:, best] - terms[:, second]}, words)
    return explanation(document, classes, logits, bias[best] - bias[second], weights)


def linear_terms(X: Matrix, W: np.ndarray, b: np.ndarray, words: list[str]) -> Iterator[Terms]:
    """For each row of X W + b, where X has a column for each of the words."""
    if not sparse.issparse(X) or X.shape[1] != len(words):
        raise Refusal("explain needs a weight for each word, and this model has none.")
    for columns, values in sparse_rows(X):
        yield [words[k] for k in columns], values[:, None] * W[columns], b


class WordSumClassifier(TextClassifier):
    """A classifier whose logits are a bias, plus a term for each word of the text."""

    def _terms(self, documents: list[Document]) -> Iterator[Terms]:
        raise NotImplementedError

    def explain(self, text: str) -> Explanation:
        """Each word's share in what ``predict`` answers. ``plots.highlight`` draws it."""
        return next(self.explain_all([text]))

    def explain_all(self, texts: Iterable[str]) -> Iterator[Explanation]:
        documents = self._new_documents(texts)
        for document, terms in zip(documents, self._terms(documents), strict=True):
            yield word_sum(document, self.classes_, terms)
