"""An epoch of WideMLP on R8: our recipe, and its authors' (dense AdamW, every row, batch 16).

These are two recipes, and not two programs for one. Both times leave out tokenizing.
"""

import time

import numpy as np
import torch
import torch.nn.functional as F
from common import report, size
from torch import nn

from gnntext_course import load_corpus, make_classifier
from gnntext_course.models import BERT
from gnntext_course.presets import preset
from gnntext_course.pretrained import load_tokenizer
from gnntext_course.train import batches


def authors(documents: list[list[str]], y: torch.Tensor) -> dict:
    pieces = load_tokenizer(BERT)
    encoded = [torch.tensor(pieces.convert_tokens_to_ids(document)) for document in documents]
    bag, output = nn.EmbeddingBag(len(pieces), 1024, mode="mean"), nn.Linear(1024, int(y.max()) + 1)
    weights = [*bag.parameters(), *output.parameters()]
    optimizer, start = torch.optim.AdamW(weights, 0.001), time.perf_counter()
    for rows in batches(np.random.default_rng(0).permutation(len(y)), 16):
        batch = [encoded[row] for row in rows]
        starts = torch.tensor([0, *map(len, batch)]).cumsum(0)[:-1]
        logits = output(F.dropout(bag(torch.cat(batch), starts).relu()))
        optimizer.zero_grad()
        F.cross_entropy(logits, y[rows]).backward()
        optimizer.step()
    seconds = time.perf_counter() - start
    return {"epoch_seconds": round(seconds, 2), "parameters": sum(p.numel() for p in weights)}


if __name__ == "__main__":
    train, test = load_corpus("R8").sample(size(10**6, 40)).split()
    tokens = {text: load_tokenizer(BERT).tokenize(text) for text in train.texts + test.texts}
    model = make_classifier("widemlp", tokenizer=tokens.get, **preset("widemlp", "R8"))
    start = time.perf_counter()
    model.fit(train.texts, train.labels)
    ours = {
        "epoch_seconds": round((time.perf_counter() - start) / len(model.history_), 2),
        "epochs": len(model.history_),
        "parameters": model.n_parameters_,
        "accuracy": model.score(test.texts, test.labels),
    }
    y = np.unique(train.labels, return_inverse=True)[1]
    rows, _ = model._validation_split(y)  # the documents that ours trained on
    theirs = authors([tokens[train.texts[row]] for row in rows], torch.as_tensor(y[rows]))
    ratio = round(theirs["epoch_seconds"] / ours["epoch_seconds"], 1)
    report("widemlp", {"ours": ours, "authors": theirs, "ratio": ratio})
