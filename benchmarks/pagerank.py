"""Chapter 12's PageRank for one question, on a million simulated passages.

The functions are read from the lesson. Each passage mentions five others, drawn with probability
1 / rank, so the graph has hubs. The scores are random: this measures cost, and not recall.
"""

import ast

import numpy as np
from common import ROOT, in_fresh_process, report, size
from scipy import sparse

from gnntext_course.graphs import adjacency_matrix, degrees
from gnntext_course.tools.records.cost import measure

LESSON = ROOT / "notebooks/12_search.py"
PASSAGES, MENTIONS = size(1_000_000, 1000), 5


def lesson_functions() -> dict:
    body = ast.parse(LESSON.read_text(encoding="utf-8")).body
    wanted = {"scaled", "ranking", "restarts", "walk_matrix", "pagerank"}
    functions = [node for node in body if getattr(node, "name", "") in wanted]
    names = {"np": np, "sparse": sparse, "degrees": degrees}
    exec(compile(ast.Module(functions, []), LESSON, "exec"), names)
    return names


def simulated_graph(rng: np.random.Generator) -> sparse.csr_array:
    popularity = 1 / np.arange(1, PASSAGES + 1)
    sources = np.repeat(np.arange(PASSAGES), MENTIONS)
    targets = rng.choice(rng.permutation(PASSAGES), len(sources), p=popularity / popularity.sum())
    pairs = np.column_stack([sources, targets])[sources != targets]
    return adjacency_matrix(pairs, PASSAGES).sign()


def one_question() -> dict:
    lesson, rng = lesson_functions(), np.random.default_rng(0)
    with measure() as building:
        A = simulated_graph(rng)
    scores = rng.exponential(size=PASSAGES)
    with measure() as searching:
        r = lesson["restarts"](scores, power=8)
        s = lesson["pagerank"](A, r, alpha=0.5)
        lesson["ranking"](s)
    # How far the result is from solving its equation, on a graph with no isolated passage.
    residual = np.abs(0.5 * r + 0.5 * (A @ (s / degrees(A))) - s).sum()
    assert residual < 1e-5
    assert max(building["peak_memory_mb"], searching["peak_memory_mb"]) < 2000
    del building["hardware"], searching["hardware"]  # the report has it
    return {"passages": PASSAGES, "edges": A.nnz // 2, "graph": building, "question": searching}


if __name__ == "__main__":
    report("pagerank", in_fresh_process(one_question))
