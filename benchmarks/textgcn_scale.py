"""TextGCN's time and memory on the IMDB reviews, once and ten times over.

Copies add documents and windows but no new words or word pairs, which fresh text would.
"""

import numpy as np
import torch
from common import in_fresh_process, report, size

from gnntext_course import load_corpus
from gnntext_course.graphs import normalize
from gnntext_course.models.shared.sparse import to_torch
from gnntext_course.models.textgcn import TextGCN, TextGCNClassifier
from gnntext_course.tools.records.cost import measure
from gnntext_course.train import Examples, learn

EPOCHS = 2


def run(copies: int) -> dict:
    corpus = load_corpus("imdb").sample(size(10**6, 50))
    model = TextGCNClassifier(stop_words="english", min_count=5, max_epochs=EPOCHS)
    documents, y = model._prepare(corpus.texts, corpus.labels)
    with measure() as graph:
        A_hat = to_torch(normalize(model._build_graph(documents * copies)))
    network, y = TextGCN(A_hat.shape[0], 2), np.tile(y, copies)
    optimizer = torch.optim.Adam(network.parameters(), model.learning_rate, fused=True)
    with measure() as training:
        examples = Examples(lambda rows: network(A_hat)[rows], y, *model._validation_split(y))
        learn(model, network, [optimizer], examples)
    training["seconds"] /= EPOCHS
    sizes = {"documents": copies * len(corpus), "nodes": A_hat.shape[0], "edges": model.n_edges_}
    return sizes | {"graph": graph, "epoch": training}


if __name__ == "__main__":
    report("textgcn_scale", {f"x{copies}": in_fresh_process(run, copies) for copies in (1, 10)})
