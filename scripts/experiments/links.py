"""What chapter 10 needs of the linked corpora beyond `gnntext compare`.

It writes the lesson's facts, and its one paper, to gnntext_course/data/cora_text.json.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from gnntext_course import Corpus, load_corpus, make_classifier
from gnntext_course.data.corpus import keep_per_class
from gnntext_course.data.report import describe
from gnntext_course.graphs import adjacency_matrix

ROOT = Path(__file__).resolve().parents[2]
OTHERS = ["facebook-pages", "wisconsin", "texas"]


def one_paper(corpus: Corpus) -> dict:
    """With 20 labels a class: a test paper that the SVM gets wrong, and docsgc gets right.

    Of those with seven neighbours, one of another class and none with a label that the models saw,
    it is the one on which docsgc is surest.
    """
    train, test = corpus.split(transductive=True)
    hidden = ~keep_per_class(train.labels, 20, seed=0)
    task, n = train.hide(hidden), len(test)
    none = [None] * len(corpus.unlabeled)
    labels = np.array([*task.labels, *np.array(train.labels)[hidden], *none, *test.labels], object)
    svm = make_classifier("svm").fit(task.texts, task.labels)
    model = make_classifier("docsgc").fit(task.texts, task.labels, task.unlabeled, task.links)
    alone, linked = svm.predict_proba(test.texts), model.transduction_proba_[-n:]
    was, now = (model.classes_[P.argmax(axis=1)] == labels[-n:] for P in (alone, linked))

    A, first = sparse.csr_array(model.adjacency_), len(labels) - n
    near = [np.sort(A[[first + k]].indices) for k in range(n)]
    fits = [len(j) == 7 and j.min() >= len(task) and all(labels[j]) for j in near]
    alike = np.array([np.sum(labels[j] == labels[first + k]) for k, j in enumerate(near)])
    k = int(np.argmax(linked.max(axis=1) * (~was & now & fits & (alike == 6))))
    why = model.explain(test.texts[k], id=first + k)
    shares = why.neighbors["contribution"].astype(float)

    vectorizer = TfidfVectorizer(stop_words="english", min_df=3)
    X = vectorizer.fit_transform(task.texts + task.unlabeled).toarray()
    words, known = vectorizer.get_feature_names_out(), labels[: len(train)]

    def top(weights: np.ndarray, count: int) -> list[str]:
        return words[np.argsort(-weights, kind="stable")[:count]].tolist()

    excess = {c: X[: len(train)][known == c].mean(axis=0) - X.mean(axis=0) for c in model.classes_}
    own = why.weights["contribution"].astype(float)
    return {
        "class_words": {c: top(weights, 4) for c, weights in excess.items()},
        "paper": {
            "label": labels[first + k],
            "words": top(X[first + k], 4),
            "svm": alone[k].round(2).tolist(),
            "docsgc": linked[k].astype(float).round(2).tolist(),
            "runner_up": why.runner_up,
            "margin": round(why.margin, 3),
            "bias": round(why.bias, 3),
            "own_words": round(own.sum(), 3),
            "top_words": own.nlargest(3).round(3).to_dict(),
            "further_off": round(shares[~why.neighbors["linked"]].sum(), 3),
            "neighbors": [
                {"label": labels[j], "words": top(X[j], 2), "share": round(shares[str(j)], 3)}
                for j in near[k]
            ],
        },
    }


def nearest_neighbor_facts(corpus: Corpus) -> dict:
    """The graph that docsgc builds when it is given no links, and how much of it is citations."""
    train, _ = corpus.split(transductive=True)
    model = make_classifier("docsgc", edges="neighbors")
    model.fit(train.texts, train.labels, train.unlabeled)
    edges = np.column_stack(sparse.triu(model.adjacency_).nonzero())
    cited = adjacency_matrix(train.links, model.adjacency_.shape[0])
    facts = describe(replace(train, links=edges, is_test=[False] * len(train)))
    found = {key: facts[key] for key in ["links", "homophily", "homophily_by_chance"]}
    return found | {"also_citations": int(np.count_nonzero(cited[edges[:, 0], edges[:, 1]]))}


def main() -> None:
    corpus = load_corpus("cora-text")
    facts = {"corpus": describe(corpus), "nearest_neighbors": nearest_neighbor_facts(corpus)}
    facts["others"] = {name: describe(load_corpus(name)) for name in OTHERS}
    facts |= one_paper(corpus)
    path = ROOT / "gnntext_course/data/cora_text.json"
    path.write_bytes((json.dumps(facts, indent=1) + "\n").encode())


if __name__ == "__main__":
    main()
