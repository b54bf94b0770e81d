"""One graph for a whole corpus: TF-IDF and PMI edges (chapter 4)."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from scipy import sparse

from gnntext_course._util import Refusal, check_limit
from gnntext_course.text import Tokens, Vocabulary

Encoded = Sequence[np.ndarray]  # documents as word numbers, from Vocabulary.encode
Counting = Literal["windows", "positions"]
_CHUNK = 8_000_000  # tokens in the windows that are held at once


def flatten(documents: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """All tokens end to end, and the length of each document."""
    lengths = np.array([len(document) for document in documents], dtype=np.int64)
    return np.concatenate([np.empty(0, np.int32), *documents]), lengths


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges start, start + 1, ..., start + length - 1, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def _count(tokens: np.ndarray, lengths: np.ndarray, n_words: int) -> sparse.csc_array:
    pointers = np.append(0, np.cumsum(lengths)).astype(np.int32)
    ones = np.ones(len(tokens), np.int32)
    counts = sparse.csr_array((ones, tokens, pointers), shape=(len(lengths), n_words))
    counts = counts.tocsc()  # a linear-time sort that puts repeats side by side
    counts.sum_duplicates()
    return counts


def word_counts(documents: Encoded, n_words: int) -> sparse.csr_array:
    """The bag of words: how often each word is in each document. (documents, words)"""
    return _count(*flatten(documents), n_words).tocsr()


def tfidf(
    counts: sparse.csr_array, idf: np.ndarray | None = None
) -> tuple[sparse.csr_array, np.ndarray]:
    """tf · ln(n / df), and the IDF it used. Pass that IDF back to weight new documents."""
    if idf is None:
        df = (counts > 0).sum(axis=0)
        idf = np.log(counts.shape[0] / np.maximum(df, 1))
    weights = sparse.csr_array(counts.multiply(idf))
    weights.eliminate_zeros()
    return weights, idf


def _windows(documents: Encoded, n_words: int, window: int) -> Iterator[sparse.csc_array]:
    """The window-by-word count matrix, some rows at a time. A short document is one window."""
    tokens, lengths = flatten(documents)
    per_document = np.where(lengths > 0, np.maximum(lengths - window + 1, 1), 0)
    starts = ranges(np.cumsum(lengths) - lengths, per_document)
    sizes = np.repeat(np.minimum(lengths, window), per_document)
    widest = int(sizes.max(initial=1))
    check_limit(min(widest, n_words) ** 2 // 2, "pairs of words in shared windows")
    step = max(1, _CHUNK // widest // max(1, widest // 20))  # a wide window holds many more pairs
    for i in range(0, len(starts), step):
        rows = slice(i, i + step)
        yield _count(tokens[ranges(starts[rows], sizes[rows])], sizes[rows], n_words)


def positive_pmi(
    documents: Encoded, n_words: int, window: int, counting: Counting = "windows"
) -> sparse.csr_array:
    """PMI(i, j) = ln(#W(i, j) · #W / (#W(i) · #W(j))), where it is positive and i ≠ j."""
    if window < 1 or counting not in ("windows", "positions"):
        raise Refusal("window must be at least 1, and counting 'windows' or 'positions'.")
    together = sparse.csr_array((n_words, n_words), dtype=np.int32)  # #W(i, j)
    alone = np.zeros(n_words)  # #W(i)
    total = 0  # #W
    for M in _windows(documents, n_words, window):  # (windows, words)
        if counting == "windows":
            M.data[:] = 1
        together += M.T @ M.tocsr()
        check_limit(together.nnz // 2, "pairs of words in shared windows")
        alone += np.diff(M.indptr)
        total += M.shape[0]

    i, j = np.repeat(np.arange(n_words), np.diff(together.indptr)), together.indices
    ratio = together.data * float(total) / (alone[i] * alone[j])
    together.data = np.where((ratio > 1) & (i != j), np.log(ratio), 0)
    together.eliminate_zeros()
    return together.tocsc().T  # the same symmetric matrix, with each row in order


def word_pmi(
    documents: Sequence[Tokens], window: int = 20, counting: Counting = "windows"
) -> tuple[sparse.csr_array, list[str]]:
    """Positive PMI between words over a sliding window, and the word of each row.

    ``counting="windows"`` follows the TextGCN paper: #W(i, j) counts the windows that hold both
    words. ``"positions"`` follows its authors' code, which counts every pair of positions.
    """
    if any(isinstance(document, str) for document in documents):
        raise TypeError("word_pmi takes a list of tokens for each document, not a string.")
    vocabulary = Vocabulary(documents)
    pmi = positive_pmi(vocabulary.encode(documents), len(vocabulary), window, counting)
    return pmi, vocabulary.words


def corpus_graph(document_word: sparse.csr_array, word_word: sparse.csr_array) -> sparse.csr_array:
    """The adjacency matrix, documents first and then words, without self-loops."""
    T, P = document_word.astype(np.float32), word_word.astype(np.float32)
    no_edges = sparse.csr_array((T.shape[0], T.shape[0]), dtype=np.float32)
    return sparse.block_array([[no_edges, T], [T.T.tocsr(), P]], format="csr")


def fold_in_edges(
    T: sparse.csr_array, word_degrees: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """For new documents with TF-IDF edges T: their rows of Â, at the words, and their degrees."""
    d = np.asarray(T.sum(axis=1))[:, None] + 1  # (new, 1), with the self-loop
    return sparse.csr_array(T.multiply(d**-0.5).multiply(word_degrees**-0.5)), d
