"""The search for near copies: on real corpora, and on ten times the IMDB reviews."""

from dataclasses import replace

import numpy as np
from common import in_fresh_process, report, size

from gnntext_course import load_corpus
from gnntext_course.data.groups import near_copies
from gnntext_course.results import standard_runs, unpack_correct
from gnntext_course.tools.records.cost import measure


def run(name: str, times: int) -> dict:
    """Each further round of the texts has its letters moved on by one, and so is new."""
    texts, letters = load_corpus(name).texts[: size(None, 50)], "abcdefghijklmnopqrstuvwxyz"
    ciphers = [str.maketrans(letters, letters[k:] + letters[:k]) for k in range(times)]
    texts = [text.lower().translate(cipher) for cipher in ciphers for text in texts]
    with measure() as cost:
        sizes = np.bincount(near_copies(texts))
    counts = {"texts": len(texts), "grouped": sizes[sizes > 1].sum(), "largest": sizes.max()}
    return {name: int(count) for name, count in counts.items()} | dict(cost)


def worth(name: str) -> dict:
    """The stored runs' accuracy on the whole test set, and on its texts with no near copy."""
    corpus = replace(load_corpus(name), groups_complete=False)
    leaks, runs = corpus.leaks()[corpus.test_mask()], standard_runs().query("corpus == @name")
    found: dict = {"test": len(leaks), "with_a_copy": int(leaks.sum())}
    for model in ["svm", "textgcn"]:
        right = np.array(
            [unpack_correct(run) for _, run in runs.query("model == @model").iterrows()]
        )
        found[model] = [right.mean(), right[:, ~leaks].mean()]
    return found


if __name__ == "__main__":
    cases = {f"`{name}`": (name, 1) for name in ["reviews", "R8", "20NG", "imdb"]}
    cases["`imdb`, ten times"] = "imdb", 10
    runs = {title: in_fresh_process(run, *cases[title]) for title in cases}
    report(
        "groups",
        {"runs": runs, "worth": {name: worth(name) for name in size(["R8", "20NG"], ["R8"])}},
    )
