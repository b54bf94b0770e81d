"""A graph for each document: its distinct words, joined when they stand close (chapter 5)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from gnntext_course._util import Refusal
from gnntext_course.graphs.corpus import Encoded, flatten, ranges

Edges = Literal["window", "none", "random"]


@dataclass(frozen=True)
class DocumentGraphs:
    """Many graphs as one, with no edge between two documents and no padding."""

    words: np.ndarray  # (N,) the word number of each node, by document and first appearance
    starts: np.ndarray  # (n + 1,) document d has the nodes starts[d] to starts[d + 1] - 1
    adjacency: sparse.csr_array  # (N, N), symmetric and block-diagonal

    def select(self, rows: np.ndarray | list[int]) -> "DocumentGraphs":
        """The graphs of some documents, in time that depends on their size alone."""
        first = self.starts[rows]
        sizes = self.starts[1:][rows] - first
        starts, nodes = np.append(0, np.cumsum(sizes)), ranges(first, sizes)
        A = self.adjacency[nodes]
        shift = np.repeat(first - starts[:-1], np.diff(A.indptr[starts]))  # old number - new
        A = sparse.csr_array((A.data, A.indices - shift, A.indptr), shape=(len(nodes),) * 2)
        return DocumentGraphs(self.words[nodes], starts, A)


def document_graphs(
    documents: Encoded,
    window: int = 3,
    edges: Edges = "window",
    self_loops: bool = False,
    seed: int = 0,
) -> DocumentGraphs:
    """Join two different words, with weight 1, if some window of ``window`` tokens holds both.

    ``edges="none"`` leaves self-loops only. ``"random"`` rewires each graph and keeps every node's
    degree. In all cases a document's graph does not depend on the other documents.
    """
    if window < 1 or edges not in ("window", "none", "random"):
        raise Refusal("window must be at least 1, and edges 'window', 'none' or 'random'.")
    tokens, lengths = flatten(documents)
    document = np.repeat(np.arange(len(lengths)), lengths)  # of each token
    _, first, same = np.unique(document << 32 | tokens, return_index=True, return_inverse=True)
    node = np.argsort(np.argsort(first))[same]  # of each token
    first, N = np.sort(first), len(first)

    keys = [np.empty(0, np.int64)]
    for k in range(1, 1 if edges == "none" else min(window, lengths.max(initial=0))):
        joined = (document[:-k] == document[k:]) & (node[:-k] != node[k:])  # tokens k apart
        keys.append(_key(node[:-k][joined], node[k:][joined], N))
    pairs = np.sort(np.concatenate(keys))
    i, j = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], N or 1)  # each edge once
    starts = np.searchsorted(document[first], np.arange(len(lengths) + 1))
    A = sparse.coo_array((np.ones(len(i), np.float32), (i, j)), shape=(N, N))
    return join(tokens[first], starts, A, edges, self_loops, seed)


def join(
    words: np.ndarray, starts: np.ndarray, A: sparse.coo_array, edges: Edges, loops: bool, seed: int
) -> DocumentGraphs:
    """Graphs from each edge given once, in the order of its first node, with a control applied."""
    i, j, N = A.row.astype(np.int64), A.col.astype(np.int64), len(words)
    if edges == "random":
        _rewire(i, j, np.searchsorted(starts, i, side="right") - 1, N, seed)
    once = sparse.csr_array((A.data * (edges != "none"), (i, j)), shape=(N, N))
    identity = sparse.eye_array(N, format="csr", dtype=np.float32) * (loops or edges == "none")
    return DocumentGraphs(words, starts, once + once.T + identity)


def _key(i: np.ndarray, j: np.ndarray, N: int) -> np.ndarray:
    """One number for each undirected edge."""
    return np.minimum(i, j) * N + np.maximum(i, j)


def _rewire(i: np.ndarray, j: np.ndarray, owner: np.ndarray, N: int, seed: int) -> None:
    """Swap pairs of edges a-b, c-d for a-d, c-b, in place (Maslov and Sneppen, 2002).

    Each round pairs up all the edges of each document. A swap that would make a loop or a double
    edge is not made, so a nearly complete graph changes little.
    """
    place = np.arange(len(i)) - np.searchsorted(owner, owner)  # within the edge's document
    left = np.flatnonzero((place[:-1] % 2 == 0) & (owner[:-1] == owner[1:]))
    for turn in range(20):
        noise = np.random.default_rng([seed, turn]).integers(1 << 32, size=place.max(initial=0) + 1)
        flip = noise[place] % 2 == 1
        i[flip], j[flip] = j[flip], i[flip]
        order = np.argsort(owner << 32 | noise[place], kind="stable")
        e, f = order[left], order[left + 1]
        keys = np.concatenate([_key(i[e], j[f], N), _key(i[f], j[e], N), _key(i, j, N)])
        _, same, counts = np.unique(keys, return_inverse=True, return_counts=True)
        fresh = (counts[same[: 2 * len(e)]] == 1).reshape(2, -1).all(axis=0)
        swap = fresh & (i[e] != j[f]) & (i[f] != j[e])
        j[e[swap]], j[f[swap]] = j[f[swap]], j[e[swap]]
