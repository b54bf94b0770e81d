"""Graph-BERT's contexts: local pushes against the dense inverse, and on a graph ten times larger.

The graphs grow by preferential attachment, two edges for each new node, so they have hubs.
"""

import networkx as nx
import numpy as np
from common import in_fresh_process, report, size
from scipy import sparse

from gnntext_course.graphs.context import contexts, exact_intimacy
from gnntext_course.tools.records.cost import measure
from gnntext_course.tools.records.files import Cost

K = 7


def graph(nodes: int) -> sparse.csr_array:
    return nx.to_scipy_sparse_array(nx.barabasi_albert_graph(nodes, 2, seed=0), dtype=float)


def local(nodes: int) -> tuple[Cost, np.ndarray]:
    A = graph(nodes)
    with measure() as cost:
        found = contexts(A, K)
    return cost, found.nodes[:, 1:]


def dense(nodes: int) -> tuple[Cost, np.ndarray]:
    """Only the inverse is timed, while `contexts` is also timed on its sorting and its hops."""
    A = graph(nodes)
    with measure() as cost:
        S = exact_intimacy(A)
    np.fill_diagonal(S, 0)
    best = np.array([np.argsort(-row.round(12), kind="stable")[:K].copy() for row in S])
    return cost, best


if __name__ == "__main__":
    (small, ours), (inverse, exact) = (
        in_fresh_process(f, size(10_000, 200)) for f in (local, dense)
    )
    large, _ = in_fresh_process(local, size(100_000, 200))
    overlap = np.mean([len(set(a) & set(b)) / K for a, b in zip(ours, exact, strict=True)])
    figures = {"k": K, "local_10000": small, "dense_10000": inverse, "local_100000": large}
    ratio = round(inverse["seconds"] / small["seconds"], 1)
    report("contexts", figures | {"speed_ratio": ratio, "top_k_overlap": round(overlap, 4)})
