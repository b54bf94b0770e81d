"""A user's estimators, networks and edges, through compare."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from torch_geometric.nn import GCNConv, global_mean_pool

from gnntext_course import Corpus, load_corpus, make_classifier
from gnntext_course.compare import compare
from gnntext_course.intervals import verdict
from gnntext_course.models.shared.documents import DocumentGraphClassifier
from gnntext_course.models.shared.sparse import propagate, to_torch
from gnntext_course.models.textgcn import TextGCNClassifier
from gnntext_course.models.texting import TextINGClassifier
from gnntext_course.plots import plot_comparison
from gnntext_course.results import read_records, summarize, unpack_correct
from gnntext_course.tools.running.entrants import seeded_copy
from gnntext_course.vectors import WordVectors


class Spy(ClassifierMixin, BaseEstimator):
    """Transductive, and with no probabilities: a text is sport if it has one of these words."""

    family, transductive, revision = "graph", True, 1

    def __init__(self, words=("goal", "match", "team", "coach", "league", "score")):
        self.words = words

    def fit(self, texts, labels, unlabeled):
        self.transduction_ = [
            "sport" if {*t.split()} & {*self.words} else "food" for t in unlabeled
        ]
        return self


def test_any_estimator_reaches_the_table_the_plot_the_records_and_resume(topics, tmp_path):
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC())
    models = {
        "base": "svm",
        "a/b $x$": Spy(),
        "tuned": GridSearchCV(pipeline, {"linearsvc__C": [1, 2]}),
    }
    first = compare(topics, models, 2, out=tmp_path)
    assert not hasattr(models["tuned"], "best_params_")
    assert first.table()["model"].tolist() == [*models] and all(r["accuracy"] == 1 for r in first)
    assert "Verdict: use base, " in verdict(first)
    assert "a/b $x$ (transductive)" in str(first) and len(summarize(read_records(tmp_path))) == 3
    assert len(plot_comparison(first).get_yticklabels()) == 3
    assert first.confusion("a/b $x$").to_numpy().tolist() == [[10, 0], [0, 10]]
    assert compare(topics, models, 2, out=tmp_path, resume=True) == first
    with pytest.warns(UserWarning, match="a/b .* predicts one class"):
        changed = compare(topics, {"a/b $x$": Spy(("zzz",))}, 1, out=tmp_path, resume=True)
    assert changed[0]["accuracy"] == 0.5 and len(changed.mistakes(count=99)) == 10


def test_every_random_state_is_seeded():
    pipeline = make_pipeline(TfidfVectorizer(), SGDClassifier(random_state=99))
    grid = {"sgdclassifier": [SGDClassifier()]}
    search = GridSearchCV(pipeline, grid, cv=StratifiedKFold(shuffle=True))
    model = seeded_copy(search, 7)
    parts = [model.estimator[-1], model.param_grid["sgdclassifier"][0], model.cv]
    assert [part.random_state for part in parts] == [7, 7, 7] and pipeline[-1].random_state == 99


def test_an_instance_runs_with_its_own_settings():
    corpus = load_corpus("reviews").sample(500)
    (train, test), model = corpus.split(), make_classifier("logreg", C=100)
    (run,), (default,) = compare(corpus, {"logreg": model}, 1), compare(corpus, ["logreg"], 1)
    right = model.fit(train.texts, train.labels).predict(test.texts) == test.labels
    assert np.array_equal(unpack_correct(run), right) and run["correct"] != default["correct"]


def test_ones_own_graph_of_neighbours_needs_only_the_two_usual_controls(topics):
    class Mine(DummyClassifier):
        family = "graph"

        def __init__(self, edges="neighbors"):
            super().__init__()
            self.edges = edges

    runs = compare(topics, {"mine": Mine()}, 1, controls=True)
    assert [run["settings"]["edges"] for run in runs] == ["neighbors", "none", "random"]


def test_a_graph_inside_a_pipeline_is_a_graph_with_controls(topics):
    wrapped = make_pipeline(make_classifier("texting", max_epochs=1))
    runs = compare(topics, {"mine": wrapped}, 1, controls=True)
    assert [run["settings"]["textingclassifier__edges"] for run in runs] == [
        "window",
        "none",
        "random",
    ]
    assert "Against mine, its controls" in verdict(runs)
    with pytest.warns(UserWarning, match="Spy has no controls"):
        compare(topics, [Spy()], 1, controls=True)


class Network(torch.nn.Module):
    def __init__(self, dimension, classes):
        super().__init__()
        self.conv, self.output = GCNConv(dimension, 32), torch.nn.Linear(32, classes)

    def forward(self, X, graphs):
        H = self.conv(X, graphs.edge_index).relu()
        return self.output(global_mean_pool(H, graphs.batch, len(graphs.sizes)))


class Ends(DocumentGraphClassifier):
    learning_rate = 0.03

    def make_network(self, dimension, classes):
        return Network(dimension, classes)

    def document_edges(self, tokens):
        return [(tokens[0], tokens[-1]), (tokens[0], "absent")]


def test_an_own_network_learns_what_only_its_own_edges_show():
    """Every text has the same words. The label says which of them stands last."""
    rng, texts = np.random.default_rng(0), []
    for last, other in [("good", "bad"), ("bad", "good")] * 150:
        texts.append(" ".join(["not", *rng.permutation([other, *"abcdef"]), last]))
    corpus = Corpus("ends", texts, [text.split()[-1] for text in texts])
    ends = Ends(vectors=WordVectors("one-hot", ["not", "good", "bad", *"abcdef"], np.eye(9)))
    with pytest.warns(UserWarning, match="one class"):
        runs = compare(corpus, {"svm": "svm", "ends": ends}, 1, controls=True)
    assert [run["accuracy"] for run in runs[:3]] == pytest.approx([0.5, 1, 0.5], abs=0.02)
    assert "Verdict: use ends, which beats every other model." in verdict(runs)


def test_own_document_edges_equal_the_window_that_they_copy(topics):
    class Pairs(TextINGClassifier):
        def document_edges(self, tokens):
            assert tokens.text.split() == tokens
            return zip(tokens, tokens[1:], strict=False)

    for edges in ["window", "none", "random"]:
        own, window = (
            model.set_params(edges=edges, dropout=0, max_epochs=1).fit(topics.texts, topics.labels)
            for model in (Pairs(), make_classifier("texting", window=2))
        )
        found, expected = own.predict_proba(topics.texts), window.predict_proba(topics.texts)
        assert found == pytest.approx(expected, abs=1e-5)


def test_none_means_the_window_whatever_the_other_texts_of_a_call_give(topics):
    class Some(TextINGClassifier):
        def document_edges(self, tokens):
            return [(tokens[0], tokens[-1])] if "soup" in tokens else None

    model = Some(max_epochs=1).fit(topics.texts, topics.labels)
    alone = model.predict_proba(["goal the team"])[0]
    assert model.predict_proba(["goal the team", "soup a bread"])[0] == pytest.approx(
        alone, abs=1e-6
    )


def test_own_word_edges_and_a_setting_of_zero(topics):
    class SameInitial(TextGCNClassifier):
        threshold: float = 0.0

        def word_edges(self, documents):
            initials = np.array([word[0] for word in self.vocabulary_.words])
            return (initials[:, None] == initials) - np.eye(len(initials)) > self.threshold

    real, none = (
        SameInitial(edges=e, max_epochs=1).fit(topics.texts, topics.labels)
        for e in ("window", "none")
    )
    assert real.n_edges_ - none.n_edges_ == 6 + 3  # score, soup, salt, spice; the, team, today
    assert compare(topics, [SameInitial()], 1)[0]["setting"] == "transductive"

    SameInitial.word_edges = lambda self, documents: np.eye(len(self.vocabulary_), k=1)
    with pytest.raises(ValueError, match="symmetric"):
        SameInitial().fit(topics.texts, topics.labels)


def test_a_subclass_may_change_a_default_in_any_style():
    class Typed(TextINGClassifier):
        window: int = 10

    class Bare(TextINGClassifier):
        window = 10

    @dataclass(kw_only=True, repr=False, eq=False)
    class Decorated(TextINGClassifier):
        window: int = 10

    for cls in (Typed, Bare, Decorated):
        assert clone(cls()).window == 10 and cls(window=4).get_params()["window"] == 4
        with pytest.raises(ValueError, match="window must be"):
            cls(window=0).fit(["a", "b"], [0, 1])


@pytest.mark.parametrize("width", [1, 20])
def test_the_gradient_on_a_directed_graph(width):
    H = torch.ones(3, width, requires_grad=True)
    propagate(to_torch(sparse.csr_array(np.eye(3, k=1))), H).sum().backward()
    assert H.grad[:, 0].tolist() == [0, 1, 1]


@pytest.mark.filterwarnings("ignore:.*one class")
@pytest.mark.slow
def test_the_manuals_example_runs():
    page = (Path(__file__).parents[3] / "docs/models.md").read_text(encoding="utf-8")
    code = page.split("## Your own networks and edges")[1].split("```")[1].removeprefix("python")
    exec(
        code.replace("\ncompare(", "\nruns = compare("),
        found := {"load_corpus": load_corpus, "__name__": "__main__"},
    )
    assert len(found["runs"]) == 7 and "Against stems, its controls" in verdict(found["runs"])
