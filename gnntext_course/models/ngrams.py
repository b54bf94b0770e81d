"""The strongest rival with no graph and no pre-training: an SVM on words, pairs and their parts."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from gnntext_course.graphs.corpus import flatten, word_counts
from gnntext_course.graphs.matrices import inverse, sparse_rows
from gnntext_course.models.linear import SVMClassifier, weights_of
from gnntext_course.models.shared.explanation import Explanation, word_sum
from gnntext_course.text import Document, Vocabulary


def character_ngrams(word: str) -> list[str]:
    """Each run of 3 to 5 characters, with a space for either end of the word."""
    word = f" {word} "
    return [word[i : i + n] for n in (3, 4, 5) for i in range(len(word) - n + 1)]


def _in_two_texts(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1]) > 1


class NgramSVMClassifier(SVMClassifier):
    """The SVM on three blocks of sublinear TF-IDF: words, pairs of words and character n-grams.

    Each block has length 1, times ``pair_weight`` for the pairs, and then the whole has length 1.
    A pair or an n-gram must be in two training texts. A new word is known by its n-grams.
    """

    class_weight: Literal["balanced", None] = "balanced"
    ngrams: int = 2
    pair_weight: float = 0.7

    def _needs_known_words(self) -> bool:
        return False

    def _character_counts(self, documents: list[Document], fit: bool) -> sparse.csr_array:
        """(texts, words) times (words, n-grams), so that each word is spelt out once."""
        words = Vocabulary([token for token in d if " " not in token] for d in documents)
        spelt = [character_ngrams(word) for word in words.words]
        if fit:
            self.characters_ = Vocabulary([sorted({gram for grams in spelt for gram in grams})])
        G = word_counts(self.characters_.encode(spelt), len(self.characters_))
        return word_counts(words.encode(documents), len(words)) @ G

    def _features(self, documents: list[Document], fit: bool = False) -> sparse.csr_array:
        tokens, characters = self._counts(documents), self._character_counts(documents, fit)
        if fit:
            names, grams = np.array(self.vocabulary_.words, object), self.characters_.words
            kept = _in_two_texts(tokens) | [" " not in name for name in names]
            common = _in_two_texts(characters)
            tokens, characters = tokens[:, kept], characters[:, common]
            self.vocabulary_ = Vocabulary([names[kept]])
            self.characters_ = Vocabulary([np.array(grams, object)[common]])
            self.is_pair_ = np.array([" " in name for name in names[kept]])
        counts = sparse.hstack([tokens, characters], "csr", dtype=float)
        counts.sort_indices()
        if fit:
            self.tfidf_ = TfidfTransformer(norm=None, sublinear_tf=True).fit(counts)
        X = sparse.csr_array(self.tfidf_.transform(counts, copy=False))
        block = np.append(self.is_pair_, np.full(len(self.characters_), 2)).astype(np.int32)
        place = (
            3 * np.repeat(np.arange(X.shape[0], dtype=np.int32), np.diff(X.indptr))
            + block[X.indices]
        )
        lengths = np.sqrt(np.bincount(place, X.data**2, 3 * X.shape[0])).reshape(-1, 3)
        X.data *= (inverse(lengths) * [1, self.pair_weight, 1]).ravel()[place]
        return normalize(X, copy=False)

    def _explanations(self, documents: list[Document]) -> Iterator[Explanation]:
        """A pair's term is divided between its words, and an n-gram's among those that hold it."""
        tokens, V = Vocabulary(documents), len(self.vocabulary_)
        columns = self.vocabulary_.encode([token] for token in tokens.words)
        spelt = self.characters_.encode(character_ngrams(t) * (" " not in t) for t in tokens.words)
        features = [np.append(own, V + grams) for own, grams in zip(columns, spelt, strict=True)]
        W, b = weights_of(self.model_)
        for document, (found, x) in zip(
            documents, sparse_rows(self._features(documents)), strict=True
        ):
            uses = [(word, features[tokens.index[t]]) for t in document for word in t.split(" ")]
            words = Vocabulary([[word for word, _ in uses]])
            used, counts = flatten([some for _, some in uses])
            place, user = np.searchsorted(found, used), [words.index[word] for word, _ in uses]
            shares = (x[place] / np.bincount(place)[place])[:, None] * W[used]
            np.add.at(
                terms := np.zeros((len(words), len(b))), np.repeat(user, counts).astype(int), shares
            )
            yield word_sum(document, self.classes_, words.words, terms, b)
