"""The five corpora of Yao, Mao and Luo (2019), with their standard splits, and four with links."""

import numpy as np
import pandas as pd

from gnntext_course.data.corpus import Corpus
from gnntext_course.data.download import fetch
from gnntext_course.data.links import undirected

BENCHMARKS: tuple[str, ...] = ("MR", "R8", "R52", "Ohsumed", "20NG")
BENCHMARKS += ("cora-text", "facebook-pages", "wisconsin", "texas")


def read_lines(path: str) -> list[str]:
    """Lines end at \\n alone: the texts hold \\r and \\x85, at which ``splitlines`` would cut."""
    return fetch(path).read_bytes().decode("latin-1").removesuffix("\n").split("\n")


def _without_loops(pairs: np.ndarray) -> np.ndarray:
    """Each link once, and none from a document to itself."""
    links = undirected(pairs)
    return links[links[:, 0] != links[:, 1]]


def _cora_text() -> Corpus:
    """The abstracts and citations of Tu et al. (2017). This is not the Planetoid Cora."""
    files = (read_lines(f"datasets/cora/{name}.txt") for name in ("data", "group", "graph"))
    texts, labels, cited = ([line.strip() for line in lines] for lines in files)
    links = _without_loops(np.array([line.split() for line in cited], int))
    corpus = Corpus("cora-text", texts, labels, links=links, benchmark="cora-text")
    return corpus.hide(np.array(labels) == "")


def _facebook_pages() -> Corpus:
    """The pages and mutual likes of Rozemberczki et al. (2021). A page's text is its name."""
    pages = pd.read_csv(fetch("input/target/facebook_target.csv"), keep_default_na=False)
    links = _without_loops(pd.read_csv(fetch("input/edges/facebook_edges.csv")).to_numpy())
    texts, labels = list(pages["page_name"]), list(pages["page_type"])
    return Corpus("facebook-pages", texts, labels, links=links, benchmark="facebook-pages")


def _web_pages(name: str) -> Corpus:
    """WebKB, as in Pei et al. (2020). The words are not given, so a text is "w15 w88 ..."."""
    pages = pd.read_table(fetch(f"new_data/{name}/out1_node_feature_label.txt"))
    pages = pages.sort_values("node_id")
    flags = (np.array(row.split(","), int) for row in pages["feature"])
    texts = [" ".join(f"w{word}" for word in np.flatnonzero(row)) for row in flags]
    links = _without_loops(pd.read_table(fetch(f"new_data/{name}/out1_graph_edges.txt")).to_numpy())
    return Corpus(name, texts, list(pages["label"].astype(str)), links=links, benchmark=name)


def load_benchmark(name: str) -> Corpus:
    """The raw texts of a benchmark, with its labels, and its test set or its links."""
    if name == "cora-text":
        return _cora_text()
    if name == "facebook-pages":
        return _facebook_pages()
    if name in ("wisconsin", "texas"):
        return _web_pages(name)
    if name in ("R8", "R52"):  # a line is: label, text
        train, test = (read_lines(f"data/{name}/{part}.txt") for part in ("train", "test"))
        labels, texts = zip(*(line.split("\t", 1) for line in train + test), strict=True)
        is_test = [False] * len(train) + [True] * len(test)
    else:  # a file of texts, and one whose lines are: name, split, label
        texts = tuple(read_lines(f"data/corpus/{name.lower()}.txt"))
        rows = [line.strip().split("\t") for line in read_lines(f"data/{name.lower()}.txt")]
        labels = tuple({"0": "negative", "1": "positive"}.get(row[2], row[2]) for row in rows)
        is_test = ["test" in row[1] for row in rows]
    return Corpus(name, [text.strip() for text in texts], list(labels), is_test, benchmark=name)
