"""Documents that arrive after training, with their links."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import normalize as unit
from sklearn.semi_supervised import LabelSpreading
from torch_geometric.nn import SAGEConv

from gnntext_course import Corpus, load, load_corpus, make_classifier, save
from gnntext_course.compare import compare, tune
from gnntext_course.graphs import adjacency_matrix
from gnntext_course.graphs.matrices import shuffle_edges
from gnntext_course.models.docgcn import DocGCNClassifier
from gnntext_course.models.shared.nodes import NodeClassifier

every_model = pytest.mark.parametrize("name", ["docsgc", "docsage", "docgcn", "propagation"])
IDS = [f"p{i}" for i in range(200)]


def fitted(name, linked, **settings):
    """On the first 160 documents. The links that are returned each touch one of the other 40."""
    old = linked.links.max(axis=1) < 160
    model = make_classifier(name, **settings)
    model.fit(linked.texts[:160], linked.labels[:160], links=linked.links[old], ids=IDS[:160])
    return model, np.array(IDS)[linked.links[~old]].tolist()


@every_model
def test_a_saved_model_labels_silent_texts_by_their_links(name, linked, tmp_path):
    model, links = fitted(name, linked)
    save(model, tmp_path)
    model, texts = load(tmp_path), linked.texts[160:]
    assert model.predict(texts, links, IDS[160:]).tolist() == linked.labels[160:]
    assert model.score(texts, linked.labels[160:]) < 0.95


@every_model
def test_a_label_travels_through_another_new_document(name, linked):
    model, _ = fitted(name, linked, **{"hops": 2} if name == "docsage" else {})
    for old, label in [("p0", "sport"), ("p1", "food")]:
        links = [("far", "near"), ("near", old)]
        assert model.predict(["today"] * 2, links, ["far", "near"]).tolist() == [label] * 2


@every_model
def test_only_the_neighbourhood_is_read_and_it_gives_the_whole_graphs_answer(name, monkeypatch):
    texts = [f"{'ab'[i // 50 % 2]} w{i % 7}" for i in range(400)]
    model = make_classifier(name).fit(texts, [t[0] for t in texts], links=nx.path_graph(400))
    new = model._tokenize(["w1", "a"]), [(400, 48), (401, 52), (400, 401)], None
    near = model._joined(*new)
    monkeypatch.setattr(model, "_reach", lambda: None)
    whole = model._joined(*new)
    assert len(near.old) < 15 < len(whole.old)
    torch.testing.assert_close(model._new_logits(near), model._new_logits(whole))


def test_what_cannot_be_linked_is_named(linked):
    model, _ = fitted("docsgc", linked)
    for links, ids, message in [
        ([("p1", "p2")], ["p1"], "have the id of one in the trained graph"),
        ([("new", "P1")], ["new"], "Kept 0 of 1 links.*'P1'.*such as 'p0'"),
        ([("p1", "p2")], ["new"], "No link names a new document"),
        ([("new", "p2")], ["new", "more"], "1 documents but 2 ids"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(["goal"], links, ids)
    assert model.predict(["goal"], links=[]).tolist() == ["sport"]
    with pytest.raises(ValueError, match="trained without links"):
        make_classifier("docsgc").fit(["a", "b"], [0, 1]).predict(["a"], [(2, 0)])


@pytest.mark.parametrize("name", ["docsgc", "docgcn"])
def test_a_model_saved_without_ids_asks_to_be_trained_again(name):
    folder = Path(__file__).parents[1] / "saved/4cdcc56"
    texts = json.loads((folder / "expected.json").read_bytes())["texts"]
    with pytest.raises(ValueError, match="Train it again to give it links"):
        load(folder / name).predict(texts[:1], [("new", 0)], ["new"])


def test_an_inductive_comparison_hides_the_test_texts_and_gives_their_links(linked, monkeypatch):
    sizes, fit = [], NodeClassifier._join
    monkeypatch.setattr(
        NodeClassifier, "_join", lambda m, X, a: sizes.append(X.shape[0]) or fit(m, X, a)
    )
    runs = compare(linked, ["docsgc"], 1, inductive=True, controls=True)
    assert sizes == [160] * 3 and {run["setting"] for run in runs} == {"inductive"}
    real, none, rewired = (run["accuracy"] for run in runs)
    assert real == 1 and max(none, rewired) < 0.9
    assert runs.table()["edges"].tolist() == ["links", "none", "rewired links"]


def test_the_rewired_control_spoils_the_edges_that_the_model_has(linked, topics):
    runs = compare(linked, ["docsgc"], 1, settings={"edges": "neighbors"}, controls=True)
    assert runs.table()["edges"].tolist() == ["neighbours", "none", "rewired neighbours"]
    near, shuffled = (
        make_classifier("docsgc", edges=edges).fit(linked.texts, linked.labels, links=linked.links)
        for edges in ("neighbors", "random-neighbors")
    )
    assert (shuffled.adjacency_ != shuffle_edges(near.adjacency_).sign()).nnz == 0

    rewired = make_classifier("docsgc", edges="random").fit(topics.texts, topics.labels)
    graph = rewired._joined(rewired._tokenize(topics.texts), None, None)
    i, j = graph.A[len(graph.old) :].nonzero()
    j = graph.old[j]
    assert np.mean(np.array(topics.labels)[i] == np.array(topics.labels)[j]) < 0.65


def test_propagation_is_scikit_learns_label_spreading():
    graph = nx.connected_watts_strogatz_graph(40, 4, 0.3, seed=0)
    A, labels = adjacency_matrix([*graph.edges], 40).toarray(), [0, 1, 2, 0, 1]
    theirs = LabelSpreading(kernel=lambda X, Y: A, alpha=0.85, max_iter=1000, tol=1e-12)
    theirs.fit(np.zeros((40, 1)), labels + [-1] * 35)
    ours = make_classifier("propagation").fit(["a"] * 5, labels, ["b"] * 35, graph)
    assert ours.transduction_proba_ == pytest.approx(theirs.label_distributions_[5:], abs=1e-5)


def test_docsage_is_logistic_regression_on_own_words_beside_pygs_mean(linked):
    train, _ = linked.split(transductive=True)
    model = make_classifier("docsage", hops=1, C=30)
    model.fit(train.texts, train.labels, train.unlabeled, train.links)
    X = torch.tensor(model.X_.toarray())
    edges = torch.tensor(np.vstack([train.links, train.links[:, ::-1]]).T)
    mean = SAGEConv(1, 1).propagate(edges, x=(X, X))
    both, n = np.hstack([X, 0.7 * unit(mean)]), len(train)
    expected = LogisticRegression(C=60).fit(both[:n], train.labels).predict_proba(both[n:])
    assert model.transduction_proba_ == pytest.approx(expected, abs=0.05)


def test_docsage_survives_links_that_mislead_an_average(topics):
    pairs = np.random.default_rng(0).integers(100, size=(300, 2))
    texts = [f"{label} w{i % 9}" for i, label in enumerate(topics.labels)]
    corpus = Corpus("mixed", texts, topics.labels, links=pairs[pairs[:, 0] != pairs[:, 1]])
    mean, apart = compare(corpus, ["docsgc", "docsage"], 1, settings={"docsgc.hops": 30})
    assert apart["accuracy"] == 1 >= mean["accuracy"]


def test_links_choose_the_default_models_and_are_never_dropped_in_silence(linked):
    runs = compare(linked, seeds=1, settings={"max_epochs": 2})
    assert [run["model"] for run in runs] == [
        "svm",
        "svm-ngrams",
        "nb",
        "propagation",
        "docsgc",
        "docsage",
        "docgcn",
    ]
    with pytest.warns(UserWarning, match="None of these models reads the links"):
        compare(linked, ["svm", "sgc"], 1)


def test_a_search_keeps_the_links_and_reads_no_test_label(linked):
    search = GridSearchCV(make_classifier("docsgc"), {"hops": [0, 2]})
    for options in [{"models": [search]}, {"models": ["docsgc"], "search": {"hops": [0, 2]}}]:
        (run,) = compare(linked, seeds=1, **options)
        assert run["accuracy"] == 1 and run["chosen"] == {"hops": 2}

    is_test = [i >= 60 for i in range(200)]
    lies = [label if i < 60 else "ab"[i // 2 % 2] for i, label in enumerate(linked.labels)]
    corpus = Corpus("lies", linked.texts, lies, is_test, links=linked.links)
    assert tune(make_classifier("docsgc"), {"hops": [0, 2]}, corpus) == {"hops": 2}
    for grid, message in [({"hops": [2, -1]}, "hops must be"), ({"hop": [2]}, "has the setting")]:
        with pytest.raises(ValueError, match=message):
            compare(linked, ["docsgc"], search=grid)


def test_an_own_network_on_documents_gets_features_controls_and_new_links(linked):
    class Sage(DocGCNClassifier):
        def make_network(self, features, classes):
            return SAGEConv(features, classes)

    runs = compare(
        linked, [Sage(learning_rate=0.1, max_epochs=30)], 1, controls=True, inductive=True
    )
    assert runs[0]["accuracy"] == 1 and runs[1]["accuracy"] < 0.9


def test_fit_takes_every_form_of_links(linked):
    A = adjacency_matrix(linked.links, 200)
    for links in [A, sparse.coo_matrix(A), torch.tensor(linked.links.T), nx.Graph(A)]:
        model = make_classifier("propagation").fit(linked.texts, linked.labels, links=links)
        assert (model.adjacency_ != A).nnz == 0


@pytest.mark.mirror
@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("facebook-pages", (22470, 4, 170823)),
        ("wisconsin", (251, 5, 450)),
        ("texas", (183, 5, 279)),
    ],
)
def test_the_linked_corpora_have_their_published_sizes(name, sizes):
    corpus = load_corpus(name)
    assert (len(corpus), len(set(corpus.labels)), len(corpus.links)) == sizes


def test_a_model_that_cannot_explain_says_so_with_links_too(linked):
    model, links = fitted("propagation", linked)
    with pytest.raises(ValueError, match="cannot explain"):
        model.explain_all(linked.texts[160:], links=links, ids=IDS[160:])
