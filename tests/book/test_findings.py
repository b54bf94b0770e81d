"""Each figure is worked out from the stored runs, and then sought on its page."""

import re
from math import ceil

import numpy as np
import pandas as pd
import pytest

from gnntext_course.results import published, standard_runs, stored_runs
from scripts.notebooks import ROOT
from scripts.tables.benchmarks import benchmark

TOPICS = ["20NG", "R8", "R52", "Ohsumed"]
PRETRAINED = {"widemlp-vectors", "texting", "dadgnn", "cnn", "lstm", "encoder", "encoder-tfidf"}
PRETRAINED |= {"distilbert", "bert", "bertgcn"}
RUNS = pd.concat(map(stored_runs, ["runs", "links", "web"]))
MEANS = 100 * RUNS.groupby(["corpus", "variant", "model"])["accuracy"].mean()
STANDARD = 100 * standard_runs().groupby(["corpus", "model"])["accuracy"].mean()
OVER_SVM = STANDARD.unstack().sub(STANDARD.unstack()["svm"], axis=0)


WORDS = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def says(words, page="book/intro.md"):
    return words in " ".join((ROOT / page).read_text(encoding="utf-8").replace("\n# ", " ").split())


def test_on_topics_no_graph_without_pretraining_gains_a_point():
    graphs = OVER_SVM.loc[TOPICS, ["textgcn", "textgcn-inductive", "sgc", "graphbert"]]
    assert says(f"relatives gain under {WORDS[ceil(graphs.max(axis=None))]} point over it")
    assert says(f"It gains up to {WORDS[round(OVER_SVM.loc[TOPICS, 'svm-ngrams'].max())]} itself")


def test_the_largest_gains_come_with_pretraining():
    assert set(OVER_SVM.columns[OVER_SVM.max() > OVER_SVM["svm-ngrams"].max()]) <= PRETRAINED
    assert says(f"gains {WORDS[round(OVER_SVM.loc['MR', 'texting'])]} points on film reviews")
    assert MEANS["MR", "", "texting"] - MEANS["MR", "edges=none", "texting"] < 0.5
    mpnet = MEANS["MR", "encoder=sentence-transformers/all-mpnet-base-v2", "encoder"]
    assert says(f"with no graph gains {WORDS[round(mpnet - STANDARD['MR', 'svm'])]} (")
    alone = MEANS["Ohsumed", "bfloat16=True graph_weight=0", "bertgcn"]
    assert says(f"graph adds about {WORDS[round(STANDARD['Ohsumed', 'bertgcn'] - alone)]} point")
    theirs = published().query("model == 'bertgcn'").set_index("corpus")["accuracy"]
    assert says(f"up to {(theirs - STANDARD[:, 'svm'])[TOPICS].max():.1f} points above our SVM's")


def test_with_few_labels_a_rival_with_no_graph_does_as_well():
    news, papers = MEANS["R8", "label_share=0.05"], MEANS["cora-text", "labels_per_class=20"]
    similar = MEANS["cora-text", "edges=neighbors labels_per_class=20", "docsgc"]
    assert news["lsa"] > news["textgcn"] > news["svm"]
    assert papers["selftrain"] > similar > papers["svm"]
    assert says("On news and on research papers, a simpler method with no graph did as well")


def test_real_links_help_a_great_deal_or_mislead():
    pages = MEANS["facebook-pages", ""]
    gain = pages["docsage"] - pages[["svm", "svm-ngrams"]].max()
    assert all(says(f"about {gain:.0f} points", page) for page in ["book/intro.md", "README.md"])
    web = [MEANS[corpus, "folds=5"] for corpus in ["wisconsin", "texas"]]
    cost = min(found["svm"] - found["docsgc"] for found in web)
    assert says(f"cost such a model over {cost // 10 * 10:.0f} on university web pages")


def test_chapter_9_says_what_the_copies_are_worth():
    lesson, worth = "notebooks/09_your_texts.py", benchmark("groups")["worth"]
    one_in = {name: round(found["test"] / found["with_a_copy"]) for name, found in worth.items()}
    assert says(f"20NG's test posts, one in {WORDS[one_in['20NG']]} has", lesson)
    for model in ["svm", "textgcn"]:
        assert says(
            f"about {WORDS[round(-100 * np.diff(worth['20NG'][model])[0])]} point each", lesson
        )
    most = max(-100 * np.diff(worth["R8"][model])[0] for model in ["svm", "textgcn"])
    assert says(f"On R8 it is one in {one_in['R8']}, and costs {most:.1f} at most", lesson)


@pytest.mark.parametrize(
    ("row", "corpus", "variant"),
    [
        *(
            ("far above chance", c, v)
            for c in ["cora-text", "facebook-pages"]
            for v in ["", "labels_per_class=20"]
        ),
        *(("below chance", corpus, "folds=5") for corpus in ["wisconsin", "texas"]),
        *(("few labels", corpus, "label_share=0.05") for corpus in ["R8", "MR"]),
        ("opinions in short texts", "MR", None),
        *(("many labels on topics", corpus, None) for corpus in TOPICS),
    ],
)
def test_the_guide_leads_to_within_about_a_point_of_the_best(row, corpus, variant):
    """Among the models with no pretraining, and among all. The guide starts from the SVM."""
    lesson = (ROOT / "notebooks/10_links.py").read_text(encoding="utf-8")
    guide = lesson.split("## Given my data")[1].split("## Pitfalls")[0]
    (line,) = (line for line in guide.split("\n") if "|" in line and row in line.split("|")[1])
    advised = ["svm", *re.findall(r"`([\w-]+)`", line.split("|")[3])]
    scores = STANDARD[corpus] if variant is None else MEANS[corpus, variant]
    for rivals in [scores.drop(list(PRETRAINED), errors="ignore"), scores]:
        assert rivals.reindex(advised).max() > rivals.max() - 1.1
