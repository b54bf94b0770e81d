"""What Graph-BERT keeps of a graph: intimacy, contexts, hops and roles (chapter 7)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import safe_sparse_dot

from gnntext_course._util import Refusal
from gnntext_course.graphs.matrices import Matrix, degrees, inverse

_CHUNK = 256  # rows of a node-by-node matrix that are held at once


def _walk(adjacency: Matrix) -> sparse.csr_array:
    """A D⁻¹, whose column j says where a walker at j goes next."""
    return sparse.csr_array(adjacency) @ sparse.diags_array(inverse(degrees(adjacency)))


def exact_intimacy(adjacency: Matrix, alpha: float = 0.15) -> np.ndarray:
    """S = α (I - (1 - α) A D⁻¹)⁻¹. It is dense, so graphs of over 10,000 nodes are refused."""
    if (N := adjacency.shape[0]) > 10_000:
        raise Refusal(f"{N:,} nodes is over 10,000. Use intimacy or contexts.")
    return alpha * np.linalg.inv(np.eye(N) - (1 - alpha) * _walk(adjacency).toarray())


def intimacy(
    adjacency: Matrix, rows: np.ndarray, alpha: float = 0.15, tolerance: float = 1e-3
) -> sparse.csr_array:
    """Some rows of S, each entry at most ``tolerance`` too low (Andersen et al., 2007)."""
    return _push(_walk(adjacency), rows, alpha, tolerance)


def _push(
    M: sparse.csr_array, rows: np.ndarray, alpha: float, tolerance: float
) -> sparse.csr_array:
    if not 0 < alpha <= 1 or tolerance <= 0:
        raise Refusal("alpha must be in (0, 1], and tolerance above 0.")
    # Throughout, S[rows] = P + R S. No column of S sums to over 1, so the error is at most max R.
    R = _one_hot(rows, M.shape[0])
    P = sparse.csr_array(R.shape)
    while (large := R.data > tolerance).any():
        pushed = R.copy()
        pushed.data[~large], R.data[large] = 0, 0
        pushed.eliminate_zeros()
        P, R = P + alpha * pushed, R + (1 - alpha) * pushed @ M
    return P + alpha * R


def _one_hot(nodes: np.ndarray, N: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(nodes)), nodes, range(len(nodes) + 1)), (len(nodes), N))


def _hops(step: sparse.csr_array, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """The distance of each connected pair: grow a ball round either end in turn until they meet."""
    hops, pairs = np.zeros(len(i), np.int64), np.arange(len(i))
    this, other = _one_hot(i, step.shape[0]), _one_hot(j, step.shape[0])
    while (apart := this.multiply(other).sum(axis=1) == 0).any():
        pairs, this, other = pairs[apart], other[apart], this[apart] @ step
        hops[pairs] += 1
    return hops


class Contexts(NamedTuple):
    """A row of k + 1 places for each target node: itself, then its context by falling intimacy."""

    nodes: np.ndarray  # -1 fills a row when the pushes reach fewer than k others
    intimacy: np.ndarray
    hops: np.ndarray


def contexts(
    adjacency: Matrix,
    k: int = 7,
    alpha: float = 0.15,
    tolerance: float = 1e-3,
    targets: np.ndarray | None = None,
) -> Contexts:
    """For each target i (by default every node), the k largest entries of row i of S.

    Ties go to the lower node number. Entries within ``tolerance`` of each other may swap.
    """
    if k < 0:
        raise Refusal(f"k must be at least 0, not {k}.")
    M, N = _walk(adjacency), adjacency.shape[0]
    step = (M + sparse.eye_array(N)).astype(bool).tocsr()
    targets = np.arange(N) if targets is None else targets
    shape = len(targets), k + 1
    nodes, values, hops = np.full(shape, -1), np.zeros(shape), np.zeros(shape, np.int64)
    for start in range(0, len(targets), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        S = _push(M, targets[chunk], alpha, tolerance)
        for row, (a, b) in enumerate(zip(S.indptr, S.indptr[1:], strict=False), start):
            j, s = S.indices[a:b], S.data[a:b].round(12)  # rounding errors must not break ties
            best = np.lexsort((j, -s, j != targets[row]))[: k + 1]
            nodes[row, : len(best)], values[row, : len(best)] = j[best], s[best]
        real = nodes[chunk] >= 0
        hops[chunk][real] = _hops(step, targets[chunk].repeat(real.sum(axis=1)), nodes[chunk][real])
    return Contexts(nodes, values, hops)


def _scramble(x: np.ndarray) -> np.ndarray:
    """A fixed hash of 64-bit numbers: SplitMix64 (Steele, Lea and Flood, 2014)."""
    x = x + 0x9E3779B97F4A7C15
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9
    x = (x ^ x >> 27) * 0x94D049BB133111EB
    return x ^ x >> 31


def wl_colors(adjacency: Matrix, rounds: int = 2) -> np.ndarray:
    """Weisfeiler-Lehman colours: each round hashes a node's colour with its neighbours' colours.

    A colour is a 64-bit number that depends on no process, node order or edge weight.
    """
    A = (sparse.csr_array(adjacency) != 0).astype(np.uint64)
    colors = np.zeros(A.shape[0], np.uint64)
    for _ in range(rounds):
        colors = _scramble(colors + A @ _scramble(colors))  # a sum ignores the neighbours' order
    return colors


def nearest_neighbors(queries: Matrix, X: Matrix, count: int) -> sparse.csr_array:
    """1 at (i, j) for the ``count`` rows j of X with the largest positive product with query i."""
    blocks, XT = [], sparse.csr_array(X.T) if sparse.issparse(X) else X.T
    step = min(_CHUNK, 1 + 25_000_000 // X.shape[0])
    for start in range(0, queries.shape[0], step):
        products = safe_sparse_dot(queries[start : start + step], XT, dense_output=True)
        best = np.argpartition(-products, min(count, X.shape[0]) - 1)[:, :count]
        chosen = np.zeros(products.shape, bool)
        np.put_along_axis(chosen, best, True, axis=1)
        blocks.append(sparse.csr_array(chosen & (products > 0), dtype=np.float32))
    return sparse.vstack(blocks, format="csr")
