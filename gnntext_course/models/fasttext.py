"""fastText: Joulin et al., "Bag of Tricks for Efficient Text Classification" (2017). Chapter 8."""

import zlib
from typing import Any

import numpy as np
from scipy import sparse
from torch import nn

from gnntext_course._util import Refusal
from gnntext_course.graphs.corpus import word_counts
from gnntext_course.models.shared.bag import Bag
from gnntext_course.models.widemlp import WideMLPClassifier
from gnntext_course.text import Document


class FastTextClassifier(WideMLPClassifier):
    """A linear layer on the mean embedding of words and bigrams: a narrow WideMLP with no ReLU.

    Bigrams are hashed into ``buckets`` rows of the table. With 0 buckets there are none.
    """

    revision = 3
    buckets: int = 200_003
    hidden: int = 32
    dropout: float = 0.0
    learning_rate: float = 0.01

    def make_network(self, words: int, classes: int) -> nn.Module:
        if self.layers != 1:
            raise Refusal(f"fasttext is linear, so layers must be 1, not {self.layers}.")
        table = Bag(words, self.hidden, self.dropout, sparse_gradient=True)
        return nn.Sequential(table, nn.Linear(self.hidden, classes))

    def _prepare(self, *data: Any, **more: Any) -> tuple[list[Document], np.ndarray]:
        prepared = super()._prepare(*data, **more)
        words = self.vocabulary_.words
        self.hashes_ = np.array([zlib.crc32(ascii(word).encode()) for word in words], np.int64)
        return prepared

    def _counts(self, documents: list[Document]) -> sparse.csr_array:
        encoded, V = self.vocabulary_.encode(documents), len(self.vocabulary_)
        if self.buckets:
            pairs = (self.hashes_[w[:-1]] * 116_049_371 + self.hashes_[w[1:]] for w in encoded)
            encoded = [np.r_[w, V + p % self.buckets] for w, p in zip(encoded, pairs, strict=True)]
        return word_counts(encoded, V + self.buckets)
