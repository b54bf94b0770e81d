"""The matrices of a graph, and their spectra (chapter 1).

An adjacency matrix may be dense or sparse, and weighted. As in networkx, an isolated node has a
zero row in every Laplacian, and so counts as a component with eigenvalue 0.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from gnntext_course._util import Refusal

Matrix: TypeAlias = np.ndarray | sparse.sparray
Kind = Literal["plain", "symmetric", "random-walk"]


def adjacency_matrix(
    edges: ArrayLike, nodes: int, weights: ArrayLike | None = None
) -> sparse.csr_array:
    """A for an undirected graph, from its edges (i, j). An edge given twice weighs twice."""
    pairs = np.asarray(edges, dtype=np.int64)
    if pairs.size and pairs.shape[1:] != (2,):
        raise Refusal(f"edges must have a row (i, j) for each edge, not shape {pairs.shape}.")
    i, j = pairs.reshape(-1, 2).T
    values = np.ones(len(i)) if weights is None else np.asarray(weights, dtype=float)
    A = sparse.csr_array((values, (i, j)), shape=(nodes, nodes))
    return A + A.T - sparse.diags_array(A.diagonal())


def shuffle_edges(adjacency: Matrix, seed: int | None = 0) -> sparse.csr_array:
    """A control: the same weighted edges, with their ends dealt out again at random.

    Each node gets back as many ends as it had. Double edges merge, and loops are dropped.
    """
    A = sparse.triu(adjacency, k=1, format="coo")
    ends = np.random.default_rng(seed).permutation(np.append(A.row, A.col)).reshape(-1, 2)
    proper = ends[:, 0] != ends[:, 1]
    return adjacency_matrix(ends[proper], A.shape[0], A.data[proper])


def degrees(adjacency: Matrix) -> np.ndarray:
    """d_i = Σ_j A_ij, the total weight of the edges at each node."""
    return np.asarray(adjacency.sum(axis=1, dtype=np.float64)).ravel()


def degree_matrix(adjacency: Matrix) -> sparse.csr_array:
    """D, with the degrees on its diagonal."""
    return sparse.diags_array(degrees(adjacency), format="csr")


def inverse(values: np.ndarray) -> np.ndarray:
    """1/x, with 0 in place of 1/0, so that an isolated node stays isolated."""
    return np.divide(1, values, out=np.zeros(values.shape), where=values != 0)


def normalize(adjacency: Matrix, self_loops: bool = True) -> sparse.csr_array:
    """Â = D^(-1/2) (A + I) D^(-1/2), with D the degrees of A + I (Kipf and Welling, 2017)."""
    A = sparse.csr_array(adjacency)
    A = A + self_loops * sparse.eye_array(A.shape[0], format="csr", dtype=np.float32)
    scale = inverse(np.sqrt(degrees(A))).astype(A.dtype)
    A.data *= np.repeat(scale, np.diff(A.indptr)) * scale[A.indices]
    return A


def laplacian(adjacency: Matrix, kind: Kind = "plain") -> sparse.csr_array:
    """L = D - A, or its symmetric form D^(-1/2) L D^(-1/2), or its random-walk form D^(-1) L."""
    A = sparse.csr_array(adjacency, dtype=float)
    if A.shape[0] != A.shape[1] or abs(A - A.T).max() > 1e-6 * abs(A).max() or A.min() < 0:
        raise Refusal("A Laplacian needs a symmetric adjacency matrix with no negative weight.")
    L, D_inverse = degree_matrix(A) - A, sparse.diags_array(inverse(degrees(A)), format="csr")
    if kind == "plain":
        return L
    if kind == "symmetric":
        return D_inverse.sqrt() @ L @ D_inverse.sqrt()
    if kind == "random-walk":
        return D_inverse @ L
    raise Refusal(f"kind must be 'plain', 'symmetric' or 'random-walk', not {kind!r}.")


def spectrum(adjacency: Matrix, kind: Kind = "plain") -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues of a Laplacian, rising, and its unit eigenvectors as columns.

    Each vector's first entry that is not zero is positive. The result is dense, so graphs of over
    5,000 nodes are refused.
    """
    if (N := adjacency.shape[0]) > 5_000:
        raise Refusal(f"{N:,} nodes is over 5,000. Use scipy.sparse.linalg.eigsh on laplacian.")
    walk = kind == "random-walk"  # it has the symmetric form's eigenvalues, and vectors D^(-1/2) u
    values, U = np.linalg.eigh(laplacian(adjacency, "symmetric" if walk else kind).toarray())
    if walk:
        d = degrees(adjacency)
        U /= np.sqrt(np.where(d > 0, d, 1))[:, None]
        U /= np.linalg.norm(U, axis=0)
    first = (np.abs(U) > 1e-8).argmax(axis=0)
    return np.maximum(values, 0), U * np.sign(U[first, np.arange(N)])


def dirichlet_energy(adjacency: Matrix, signal: ArrayLike, kind: Kind = "plain") -> float:
    """xᵀLx, summed over the columns of a signal. Plain L makes it Σ_edges A_ij (x_i - x_j)²."""
    x = np.asarray(signal, dtype=float)
    return float(np.sum(x * (laplacian(adjacency, kind) @ x)))


def sparse_rows(matrix: Matrix) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The columns and the values of each row's entries."""
    A = sparse.csr_array(matrix)
    return ((A.indices[start:end], A.data[start:end]) for start, end in pairwise(A.indptr))
