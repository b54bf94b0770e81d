"""The front page's findings and chapter 10's guide, against the stored runs."""

import re

import pandas as pd
import pytest

from gnntext_course.results import published, standard_runs, stored_runs
from scripts.notebooks import ROOT

TOPICS = ["20NG", "R8", "R52", "Ohsumed"]
PRETRAINED = {"widemlp-vectors", "texting", "dadgnn", "cnn", "lstm", "encoder", "encoder-tfidf"}
PRETRAINED |= {"distilbert", "bert", "bertgcn"}
RUNS = pd.concat(map(stored_runs, ["runs", "links", "web"]))
MEANS = 100 * RUNS.groupby(["corpus", "variant", "model"])["accuracy"].mean()
STANDARD = 100 * standard_runs().groupby(["corpus", "model"])["accuracy"].mean()
OVER_SVM = STANDARD.unstack().sub(STANDARD.unstack()["svm"], axis=0)


def test_on_topics_no_graph_without_pretraining_gains_a_point():
    graphs = ["textgcn", "textgcn-inductive", "sgc", "graphbert"]
    assert OVER_SVM.loc[TOPICS, graphs].max(axis=None) < 1


def test_the_larger_gains_come_with_pretraining():
    assert set(OVER_SVM.columns[OVER_SVM.max() > 2]) <= PRETRAINED
    assert round(OVER_SVM.loc["MR", "texting"]) == 4
    assert MEANS["MR", "", "texting"] - MEANS["MR", "edges=none", "texting"] < 0.5
    mpnet = MEANS["MR", "encoder=sentence-transformers/all-mpnet-base-v2", "encoder"]
    assert round(mpnet - STANDARD["MR", "svm"]) == 9
    alone = MEANS["Ohsumed", "bfloat16=True graph_weight=0", "bertgcn"]
    assert round(STANDARD["Ohsumed", "bertgcn"] - alone) == 1
    theirs = published().query("model == 'bertgcn'").set_index("corpus")["accuracy"]
    assert round((theirs - STANDARD[:, "svm"])[TOPICS].max(), 1) == 3.8


def test_with_few_labels_a_rival_with_no_graph_does_as_well():
    news, papers = MEANS["R8", "label_share=0.05"], MEANS["cora-text", "labels_per_class=20"]
    similar = MEANS["cora-text", "edges=neighbors labels_per_class=20", "docsgc"]
    assert news["lsa"] > news["textgcn"] > news["svm"]
    assert papers["selftrain"] > similar > papers["svm"]


def test_real_links_help_a_great_deal_or_mislead():
    for case, sign in [
        (("facebook-pages", ""), 1),
        *(((c, "folds=5"), -1) for c in ["wisconsin", "texas"]),
    ]:
        assert sign * (MEANS[case]["docsgc"] - MEANS[case]["svm"]) > 20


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
