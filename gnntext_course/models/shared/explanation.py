"""Why a model chose a class: its margin over the runner-up, divided among words and neighbours."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from gnntext_course._util import Refusal
from gnntext_course.graphs.matrices import Matrix, sparse_rows
from gnntext_course.text import Document


def top_two(logits: np.ndarray) -> tuple[int, int]:
    best, second = np.argsort(-logits, kind="stable")[:2]
    return int(best), int(second)


class Explanation:
    """The ``label`` of a ``text``, its ``probability``, and what makes up its ``margin``.

    The margin is the label's logit minus that of the ``runner_up``. The shares in ``weights`` and
    ``neighbors`` and the ``bias`` add up to it. Those tables are made when they are first read.
    """

    def __init__(
        self,
        document: Document,
        classes: np.ndarray,
        logits: np.ndarray,
        bias: float,
        words: list[str],
        columns: dict[str, np.ndarray],
        graph: Callable[[], sparse.csr_array] | None = None,
        heard: Callable[[], pd.DataFrame] | None = None,
    ) -> None:
        best, second = top_two(logits)
        self.text, self.tokens = document.text, document
        self.label, self.runner_up = classes[[best, second]].tolist()
        self.probability = float(1 / np.exp(logits - logits[best]).sum())
        self.margin, self.bias = float(logits[best] - logits[second]), float(bias)
        self._words, self._columns, self._graph, self._heard = words, columns, graph, heard

    @cached_property
    def weights(self) -> pd.DataFrame:
        """Each word's ``contribution``.

        In TextING and DADGNN that is its node's, after it has heard its neighbours. They also give
        the readout's gate, from 0 to 1, as ``attention``.
        """
        return pd.DataFrame(self._columns, self._words, dtype=float)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The graph of the text's words, which has edges in TextING and DADGNN alone."""
        return self._graph() if self._graph else sparse.csr_array((len(self._words),) * 2)

    @cached_property
    def neighbors(self) -> pd.DataFrame | None:
        """In a graph of documents, the ``contribution`` of each other one, by its id."""
        return self._heard() if self._heard else None

    def top_words(self, count: int = 5) -> list[str]:
        """The text's own words that did most for the prediction."""
        shares = self._columns["contribution"]
        return [self._words[k] for k in np.argsort(-shares, kind="stable")[:count] if shares[k] > 0]


def word_sum(
    document: Document, classes: np.ndarray, words: list[str], terms: np.ndarray, bias: np.ndarray
) -> Explanation:
    """Explain logits that are a bias, plus ``terms`` (words, classes)."""
    best, second = top_two(logits := terms.sum(axis=0) + bias)
    shares = {"contribution": terms[:, best] - terms[:, second]}
    return Explanation(document, classes, logits, bias[best] - bias[second], words, shares)


def linear_sums(
    documents: list[Document],
    classes: np.ndarray,
    words: list[str],
    X: Matrix,
    W: np.ndarray,
    b: np.ndarray,
) -> Iterator[Explanation]:
    """Explain each row of X W + b, where X has a column for each of the ``words``."""
    if not sparse.issparse(X) or X.shape[1] != len(words):
        raise Refusal("explain needs a weight for each word, and this model has none.")
    for document, (columns, x) in zip(documents, sparse_rows(X), strict=True):
        yield word_sum(document, classes, [words[k] for k in columns], x[:, None] * W[columns], b)
