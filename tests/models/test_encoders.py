"""Frozen sentence encoders, and BertGCN."""

import shutil
import sys

import numpy as np
import pytest
import torch
from sklearn.metrics import log_loss

from gnntext_course import embeddings, load, load_corpus, make_classifier, save
from gnntext_course.checkpoint import Checkpoint
from gnntext_course.compare import compare
from gnntext_course.embeddings import embed
from gnntext_course.graphs import normalize
from gnntext_course.models.bertgcn import mix
from gnntext_course.presets import preset


@pytest.fixture
def encoder(tiny, tmp_path, monkeypatch):
    """A folder whose model pools by [CLS], and has a prompt."""
    library = pytest.importorskip("sentence_transformers")
    monkeypatch.setenv("GNNTEXT_CACHE", str(tmp_path / "cache"))
    options = {"prompts": {"task": "today "}, "default_prompt_name": "task", "device": "cpu"}
    model = library.SentenceTransformer(tiny["encoder"]["encoder"], **options)
    model[1], model.max_seq_length = type(model[1])(32, "cls"), 16
    model.save(str(tmp_path / "encoder"), create_model_card=False)
    return str(tmp_path / "encoder")


@pytest.fixture
def embedded(monkeypatch):
    texts, encode = [], embeddings.SentenceEncoder.encode

    def counted(encoder, some, device):
        texts.extend(text for text in some if text != embeddings._PROBE)
        return encode(encoder, some, device)

    monkeypatch.setattr(embeddings.SentenceEncoder, "encode", counted)
    return texts


def test_a_models_own_pooling_and_prompt_are_used_and_cuts_are_counted(encoder):
    import transformers

    pieces = transformers.AutoTokenizer.from_pretrained(encoder)(
        "today goal team", return_tensors="pt"
    )
    first = (
        transformers.AutoModel.from_pretrained(encoder)(**pieces).last_hidden_state[0, 0].detach()
    )
    for _ in ["embedded", "cached"]:
        with pytest.warns(UserWarning, match="1 of 2 texts were cut to the encoder's 16 pieces"):
            X = embed(["soup " * 14, "goal team"], encoder)
        assert X[1] == pytest.approx(first / first.norm(), abs=1e-5)


def test_seeds_folds_controls_and_a_second_comparison_pay_once(encoder, embedded, topics):
    settings = {"encoder": encoder, "features": "encoder", "max_epochs": 2}
    models = ["encoder", "docsgc", "docgcn", "graphbert"]
    compare(topics, models, 2, settings=settings, folds=2)
    assert sorted(embedded) == sorted(set(topics.texts))
    compare(topics, ["docsgc"], 1, settings={"encoder": encoder, "features": "both"}, controls=True)
    assert len(embedded) == len(set(topics.texts))


@pytest.mark.parametrize("name", ["encoder", "docsgc", "docgcn", "graphbert"])
def test_a_saved_model_on_embeddings(name, encoder, topics, tmp_path):
    model = make_classifier(name, features="encoder", encoder=encoder).fit(
        topics.texts, topics.labels
    )
    save(model, tmp_path / "model")
    found = load(tmp_path / "model", device="cpu").predict_proba(["goal", "soup"])
    assert found == pytest.approx(model.predict_proba(["goal", "soup"]), abs=1e-4)


def test_changed_weights_embed_again_and_stop_a_model_trained_on_the_old(encoder, embedded, tiny):
    model = make_classifier("encoder", encoder=encoder).fit(["goal", "soup"], [0, 1])
    shutil.rmtree(encoder)
    shutil.copytree(tiny["distilbert"]["pretrained"], encoder)
    embed(["goal"], encoder)
    assert embedded.count("goal") == 2
    with pytest.raises(ValueError, match="has changed since"):
        model.predict(["goal"])


def test_without_the_extra_or_the_model_there_is_one_clear_line(encoder, tmp_path, monkeypatch):
    with pytest.raises(OSError, match="^Could not load .* pass a folder[^\n]*$"):
        embed(["a"], str(tmp_path / "absent"))
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(RuntimeError, match="extra 'encoder'.*pip install sentence-transformers$"):
        make_classifier("encoder", encoder=encoder).fit(["a", "b"], [0, 1])


@pytest.mark.mirror
def test_the_real_encoder_knows_synonyms_that_training_never_saw():
    model = make_classifier("encoder").fit(["a wonderful film", "an awful film"], ["good", "bad"])
    assert model.predict(["superb", "terrible"]).tolist() == ["good", "bad"]


def test_the_mixture_by_hand():
    graph, own = torch.tensor([[0.9, 0.1]]).log() + 3, torch.tensor([[0.2, 0.8]]).log()
    for weight, first in [(0, 0.2), (0.7, 0.69), (1, 0.9)]:
        assert mix(graph, own, weight).exp()[0].tolist() == pytest.approx([first, 1 - first])


def test_bertgcn_is_the_dense_formula_on_the_kept_encoders_vectors(tiny):
    train, test = load_corpus("reviews").sample(60).split()
    settings = tiny["bertgcn"] | {"max_epochs": 4, "max_tokens": 512, "device": "cpu"}
    model = make_classifier("bertgcn", **settings).fit(train.texts, train.labels, test.texts)
    documents = model._tokenize(train.texts + test.texts)
    A = np.pad(model._build_graph(documents).toarray(), (0, 1))
    A[-1] = A[0]  # a new node with the first text, which no other node hears
    A_hat, X = torch.tensor(normalize(A).toarray()).float(), torch.zeros(len(A), 32)
    with torch.no_grad():
        pieces = model.encoder_.pieces_(train.texts + test.texts, padding=True, return_tensors="pt")
        output = model.encoder_.network_(**pieces, output_hidden_states=True)
        X[:60], X[-1] = output.hidden_states[-1][:, 0], output.hidden_states[-1][0, 0]
        graph = (A_hat @ (A_hat @ X @ model.gcn_.W0).relu() @ model.gcn_.W1).softmax(dim=1)
    own = output.logits.softmax(dim=1)
    expected = 0.7 * graph[len(train) : 60] + 0.3 * own[len(train) :]
    assert model.transduction_proba_ == pytest.approx(expected.numpy(), abs=1e-4)
    folded = (0.7 * graph[-1] + 0.3 * own[0]).numpy()
    assert model.predict_proba(train.texts[:1])[0] == pytest.approx(folded, abs=1e-4)


def test_the_graph_alone_trains_the_encoder_and_with_no_graph_the_edges_do_not_matter(tiny, topics):
    def fitted(**settings):
        model = make_classifier("bertgcn", **tiny["bertgcn"] | {"max_epochs": 1} | settings)
        return model.fit(topics.texts, topics.labels)

    words = fitted(graph_weight=1).encoder_.network_.base_model.embeddings.word_embeddings.weight
    start = fitted(learning_rate=0).encoder_.network_.base_model.embeddings.word_embeddings.weight
    assert (words - start).abs().max() > 1e-3
    real, none = (
        fitted(graph_weight=0, edges=e).predict_proba(["goal"]) for e in ("window", "none")
    )
    assert real == pytest.approx(none)


def test_the_mixture_scales_the_graphs_gradient_by_its_share_of_the_right_answer():
    graph, y = torch.tensor([[-3.0, 1, 0]], requires_grad=True), torch.tensor([0])
    encoder = torch.tensor([[5.0, 0, 0]])
    (alone,) = torch.autograd.grad(torch.nn.functional.cross_entropy(graph, y), graph)
    (mixed,) = torch.autograd.grad(-mix(graph, encoder, 0.7)[0, 0], graph)
    ours, theirs = 0.7 * graph.softmax(dim=1)[0, 0], 0.3 * encoder.softmax(dim=1)[0, 0]
    torch.testing.assert_close(mixed, alone * ours / (ours + theirs))


def test_graph_epochs_teach_the_gcn_before_any_joint_step(tiny, topics):
    def loss(graph_epochs):
        no_joint_learning = {"learning_rate": 0, "graph_learning_rate": 1e-9, "max_epochs": 1}
        settings = tiny["bertgcn"] | no_joint_learning | {"graph_weight": 1, "random_state": 0}
        settings |= {"encoder_epochs": 10, "encoder_learning_rate": 0.003}
        model = make_classifier("bertgcn", **settings, graph_epochs=graph_epochs)
        model.fit(topics.texts, topics.labels)
        return log_loss(topics.labels, model.predict_proba(topics.texts))

    assert loss(50) < loss(0) / 4


@pytest.mark.filterwarnings("ignore:.*texts were cut")
def test_on_ohsumed_bertgcn_starts_from_the_encoder_of_the_distilbert_cell(tiny):
    train, test = load_corpus("reviews").sample(60).split()
    shared = {"pretrained": tiny["distilbert"]["pretrained"], "random_state": 0, "device": "cpu"}
    alone = make_classifier("distilbert", **preset("distilbert", "Ohsumed") | shared)
    no_more_learning = {"learning_rate": 0, "max_epochs": 1}
    joint = make_classifier("bertgcn", **preset("bertgcn", "Ohsumed") | shared | no_more_learning)

    alone.fit(train.texts, train.labels)
    joint.fit(train.texts, train.labels, test.texts)
    weights = joint.encoder_.network_.state_dict(), alone.network_.state_dict()
    torch.testing.assert_close(*weights, rtol=0, atol=1e-7)


@pytest.mark.parametrize(
    ("name", "more"), [("bert", {}), ("bertgcn", {"encoder_epochs": 2, "graph_epochs": 2})]
)
@pytest.mark.parametrize("stop_after", [1, 3])
def test_an_interrupted_run_goes_on_from_its_last_epoch(
    name, more, stop_after, tiny, tmp_path, monkeypatch
):
    corpus, saves, save_epoch = load_corpus("reviews").sample(60), [], Checkpoint.save
    options = {"seeds": 1, "settings": tiny[name] | {"max_epochs": 4, "device": "cpu"} | more}
    (whole,) = compare(corpus, [name], **options)

    def counted(*arguments):
        saves.append(save_epoch(*arguments))
        if len(saves) == stop_after:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", counted)
    with pytest.raises(KeyboardInterrupt):
        compare(corpus, [name], **options, out=tmp_path)
    (resumed,) = compare(corpus, [name], **options, out=tmp_path, resume=True)
    assert resumed["mistakes"] == whole["mistakes"]
    assert len(saves) == 4 + more.get("encoder_epochs", 0)  # the GCN's quick stage is not saved
    assert [path.suffix for path in tmp_path.iterdir()] == [".json"]


def test_bertgcn_has_three_controls(tiny, topics):
    runs = compare(
        topics, ["bertgcn"], 1, settings=tiny["bertgcn"] | {"max_epochs": 1}, controls=True
    )
    assert runs.table()["model"].tolist()[1:] == [
        f"bertgcn {control}" for control in ("edges=none", "edges=random", "graph_weight=0")
    ]
    assert "Against bertgcn, its controls" in str(runs)
