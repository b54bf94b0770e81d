"""Texts that depend on one another form a group, and a split keeps each group whole (chapter 9)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse.csgraph import connected_components

from gnntext_course.text import is_unspaced, tokenize

RUN = 5  # tokens in a row; twice as many where each character is a token
COMMON = 50  # a run in more texts is compared with one of them alone, so time grows in line
_PRIME = np.uint64(0x9E3779B97F4A7C15)


def numbered(values: Sequence | np.ndarray) -> np.ndarray:
    """0, 1, 2, ... for the distinct values, in order of first appearance."""
    return pd.factorize(np.asarray(values, object), use_na_sentinel=False)[0]


def _runs(tokens: list[str]) -> np.ndarray:
    """A hash of each distinct run of tokens."""
    size = 2 * RUN if is_unspaced(tokens) else RUN
    if len(tokens) < size:
        return np.empty(0, np.uint64)
    words = np.fromiter(map(hash, tokens), np.int64, len(tokens)).view(np.uint64)
    return np.convolve(words, _PRIME ** np.arange(size, dtype=np.uint64), "valid")


def _holders(runs: list[np.ndarray]) -> tuple[sparse.csr_array, np.ndarray]:
    """Which texts hold each run that several do (runs, texts), and each text's number of runs.

    A run that most texts hold, such as a signature, says nothing of any, and is not counted.
    """
    n, hashes = len(runs), np.concatenate([np.empty(0, np.uint64), *runs])
    bits = np.uint64(n.bit_length())  # the low bits make way for the text's number
    texts = np.repeat(np.arange(n, dtype=np.uint64), [len(some) for some in runs])
    (keys := hashes >> bits << bits | texts).sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
    texts, hashes = (keys - (keys >> bits << bits)).astype(np.int32), keys >> bits
    starts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1])[: len(keys)])
    H = sparse.csr_array(
        (np.ones(len(keys), np.int32), texts, np.append(starts, len(keys))), (len(starts), n)
    )
    counts = np.diff(H.indptr)
    usual = counts > max(n / 2, 10)
    return H[(counts > 1) & ~usual], np.bincount(texts, minlength=n) - H[usual].sum(axis=0)


def _alike(runs: list[np.ndarray]) -> sparse.coo_array:
    """For each pair of near copies, the share of the shorter one's runs that the other has."""
    H, sizes = _holders(runs)
    counts, R = np.diff(H.indptr), H.copy()
    R.data[np.repeat(counts > COMMON, counts)] = 0
    R.data[H.indptr[:-1]] = 1
    R.eliminate_zeros()
    M, parts = H.T.tocsr(), []
    for start in range(0, len(runs), 2000):
        shared = (M[start : start + 2000] @ R).tocoo()
        i, j = shared.row + start, shared.col
        shorter, longer = np.minimum(sizes[i], sizes[j]), np.maximum(sizes[i], sizes[j])
        # A stock phrase that is all of a short text must not tie it to every long one.
        near = (2 * shared.data >= shorter) & (shared.data >= np.minimum(longer / 5, 5)) & (i != j)
        parts.append((shared.data[near] / shorter[near], i[near], j[near]))
    shares, i, j = map(np.concatenate, zip(*parts, strict=True))
    return sparse.coo_array((shares, (i, j)), (len(runs),) * 2)


def _cut(alike: sparse.coo_array, groups: np.ndarray) -> np.ndarray:
    """Near copies can form a chain through a corpus. One of over a third is cut at weak ties.

    A text that a tenth of the corpus copies directly, as retweets do, keeps those copies.
    """
    n = len(groups)
    chained = np.bincount(groups)[groups] > max(n / 3, 10)
    if not chained.any():
        return groups
    pieces = DisjointSet(np.flatnonzero(chained).tolist())
    A = (alike + alike.T).tocsr()
    copies = np.diff(A.indptr)
    for hub in np.flatnonzero(chained & (copies > max(n / 10, 10)) & (copies <= n / 2)).tolist():
        if pieces.subset_size(hub) == 1:
            for i in A[[hub]].indices.tolist():
                if pieces.subset_size(i) == 1:
                    pieces.merge(hub, i)
    edges = np.flatnonzero(chained[alike.row])
    edges = edges[np.lexsort([alike.col[edges], alike.row[edges], -alike.data[edges]])]
    for i, j in zip(alike.row[edges].tolist(), alike.col[edges].tolist(), strict=True):
        if pieces.subset_size(i) + pieces.subset_size(j) <= max(n / 100, 5):
            pieces.merge(i, j)
    groups[chained] = [n + pieces[i] for i in np.flatnonzero(chained).tolist()]
    return groups


def near_copies(texts: Sequence[str]) -> np.ndarray:
    """A group number for each text.

    Two texts are in one group if they have the same tokens, or if half of the shorter one's runs
    of five tokens are also in the other.
    """
    first: dict[int, int] = {}
    which: list[int] = []
    runs: list[np.ndarray] = []
    for text in texts:
        tokens = tokenize(text)
        which.append(first.setdefault(hash(tuple(tokens) or text), len(first)))
        if len(first) > len(runs):
            runs.append(_runs(tokens))
    if not runs:
        return np.empty(0, int)
    alike = _alike(runs)
    return numbered(_cut(alike, connected_components(alike, directed=False)[1])[which])


def merged(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The finest groups that keep those of both numberings whole."""
    n = len(one)
    ties = sparse.coo_array((np.ones(n), (one, n + other)), (2 * n, 2 * n))
    return numbered(connected_components(ties, directed=False)[1][one])


def _as_units(labels: np.ndarray, groups: np.ndarray | None) -> tuple[np.ndarray, ...]:
    """Each text's group from 0, and each group's size and its rarest class, which it stands for."""
    groups = np.arange(len(labels)) if groups is None else numbered(groups)
    _, y, counts = np.unique(labels, return_inverse=True, return_counts=True)
    order = np.lexsort([y, counts[y], groups])
    return groups, np.bincount(groups), y[order][np.unique(groups[order], return_index=True)[1]]


def hold_out(
    labels: Sequence | np.ndarray, share: float, seed: int | None, groups: np.ndarray | None = None
) -> np.ndarray:
    """A mask of about ``share`` of each class, in whole groups. Each class keeps one outside."""
    rng = np.random.default_rng(seed)
    groups, sizes, classes = _as_units(np.asarray(labels), groups)
    held = np.zeros(len(sizes), dtype=bool)
    for label in np.unique(classes):
        members = rng.permutation(np.flatnonzero(classes == label))
        wanted = round(share * sizes[members].sum())
        members = members[np.argsort(sizes[members] > wanted, kind="stable")][:-1]
        held[members[np.cumsum(sizes[members]) - sizes[members] / 2 < wanted]] = True
    return held[groups]


def deal(labels: Sequence, count: int, groups: np.ndarray | None = None) -> np.ndarray:
    """The fold of each text. The groups of each class are dealt out in turn, largest first."""
    groups, sizes, classes = _as_units(np.asarray(labels), groups)
    order = np.lexsort([np.random.default_rng(0).random(len(sizes)), -sizes, classes])
    return (np.argsort(order) % count)[groups]
