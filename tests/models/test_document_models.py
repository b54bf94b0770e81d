"""TextING and DADGNN against dense, literal transcriptions of their equations."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch.testing import assert_close

from gnntext_course import make_classifier
from gnntext_course.graphs import normalize
from gnntext_course.graphs.documents import DocumentGraphs
from gnntext_course.models.dadgnn import DADGNN
from gnntext_course.models.shared.sparse import Dropout, GraphBatch
from gnntext_course.models.texting import TextING
from gnntext_course.plots import highlight, plot_explanation

both_models = pytest.mark.parametrize("name", ["texting", "dadgnn"])
SWITCHES = ["decouple", "attention", "diffusion", "attention_readout"]


def dense_texting(m, x, A):
    u, h = m.update, torch.tanh(m.encode(x))
    for _ in range(m.steps):
        a = A @ h @ u.W_a.weight.T
        z = torch.sigmoid(u.W_z(a) + u.U_z(h))
        r = torch.sigmoid(u.W_r(a) + u.U_r(h))
        h = z * torch.tanh(u.W_h(a) + u.U_h(r * h)) + (1 - z) * h
    g = torch.sigmoid(m.f1(h)) * torch.tanh(m.f2(h))
    return m.output(g.mean(dim=0) + g.amax(dim=0))


def dense_dadgnn(m, x, A_hat):
    H, N = m.first(x).relu(), len(x)
    H = m.second(H) if m.decouple else H
    for layer in m.layers:
        heads = []
        for k in range(layer.heads):
            A = A_hat
            if layer.attention:
                Z = H @ layer.W[k]
                pairs = torch.cat([Z[:, None].expand(-1, N, -1), Z.expand(N, -1, -1)], dim=-1)
                e = torch.relu(pairs @ layer.a[k].T.flatten())
                A = e.masked_fill(A_hat == 0, -torch.inf).softmax(dim=1)
            T = (
                sum(z * A.matrix_power(n) for n, z in enumerate(layer.zeta[k]))
                if layer.diffusion
                else A
            )
            heads.append(T @ H)
        H = torch.cat(heads, dim=1) @ layer.W_a
        H = H if m.decouple else H.relu()
    H = H if m.decouple else m.second(H)
    return (torch.sigmoid(m.W_b(H)) * H if m.W_b else H).sum(dim=0)


def assert_equal_with_gradients(model, dense, graph, self_loops):
    parts = [graph, nx.path_graph(1), nx.star_graph(3)]
    A = normalize(nx.to_scipy_sparse_array(nx.disjoint_union_all(parts), weight=None), self_loops)
    batch = GraphBatch(DocumentGraphs(np.arange(25), np.array([0, 20, 21, 25]), A))
    for parameter in model.eval().parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    X, A = torch.randn(25, 6, requires_grad=True), torch.tensor(A.toarray(), dtype=torch.float32)
    blocks = [slice(0, 20), slice(20, 21), slice(21, 25)]
    outputs = model(X, batch), torch.stack([dense(model, X[b], A[b, b]) for b in blocks])
    assert_close(*outputs, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad(out.sin().sum(), [X, *model.parameters()]) for out in outputs]
    assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_texting(graph):
    assert_equal_with_gradients(TextING(6, 3, hidden=16, steps=3), dense_texting, graph, False)


@pytest.mark.parametrize("off", [None, *SWITCHES])
def test_dadgnn(graph, off):
    model = DADGNN(6, 3, hidden=16, **{switch: switch != off for switch in SWITCHES})
    assert_equal_with_gradients(model, dense_dadgnn, graph, True)


@pytest.mark.parametrize("off", SWITCHES)
def test_the_classifier_passes_each_switch_on(off):
    model = (
        make_classifier("dadgnn", max_epochs=1, **{off: False}).fit(["a b", "c"], [0, 1]).network_
    )
    layer = model.layers[0]
    found = [model.decouple, layer.attention, layer.diffusion, model.W_b is not None]
    assert found == [switch != off for switch in SWITCHES]


@both_models
@pytest.mark.parametrize("edges", ["window", "none", "random"])
def test_only_edges_let_word_order_matter_and_the_batch_never_does(name, edges, topics):
    model = make_classifier(name, edges=edges, window=2, max_epochs=2).fit(
        topics.texts, topics.labels
    )
    texts = ["goal soup team salt the a very new", "soup a goal the salt new team very", "oven"]
    together = model.predict_proba(texts)
    assert together == pytest.approx(np.vstack([model.predict_proba([t]) for t in texts]), abs=1e-6)
    assert np.allclose(together[0], together[1], atol=1e-6, rtol=0) == (edges == "none")


@both_models
def test_contributions_add_up_to_the_margin(name, topics):
    model = make_classifier(name, max_epochs=8).fit(topics.texts, topics.labels)
    text = "The coach, the team and a goal today, zzz"
    explanation, (food, sport) = model.explain(text), model.predict_proba([text])[0]
    bias = model.network_.output.bias.diff().item() if name == "texting" else 0
    weights = explanation.weights
    assert (explanation.label, explanation.probability) == ("sport", pytest.approx(sport, abs=1e-6))
    assert list(weights.index) == ["the", "coach", "team", "a", "goal", "today"]
    assert weights["contribution"].sum() + bias == pytest.approx(np.log(sport / food), abs=1e-3)
    assert weights["attention"].between(0, 1).all()
    assert [label.get_text() for label in plot_explanation(explanation).texts] == list(
        weights.index
    )


@both_models
def test_a_drawn_text_stays_text(name):
    texts = ["<script>alert(1)</script> Good & $x$", "bad"]
    model = make_classifier(name, max_epochs=1, tokenizer=str.split).fit(texts, ["<i>", "<u>"])
    page = highlight(model.explain(texts[0] + " <img>"))._repr_html_()
    assert "&lt;script&gt;" in page and ">Good</span>" in page and "&lt;img&gt;" in page
    assert not any(tag in page for tag in ("<script", "<img", "<i>", "<u>"))
    with pytest.warns(UserWarning, match="no token"):
        empty = model.explain(" ")
    assert empty.weights.empty and "<span" not in highlight(empty)
    assert not plot_explanation(empty).texts


@pytest.mark.parametrize("p", [0.25, 0.5])
def test_dropout_drops_its_share_at_every_byte_and_keeps_the_mean(p):
    torch.manual_seed(0)
    dropout, X = Dropout(p), torch.ones(20_000, 8)
    assert (dropout(X) == 0).float().mean(dim=0).tolist() == pytest.approx([p] * 8, abs=0.015)
    assert dropout(X).mean().item() == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(X), X)
