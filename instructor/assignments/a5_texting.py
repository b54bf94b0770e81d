# %% [markdown]
# # Assignment 5: a TextING that can read
#
# TextING's edges have no direction, so it cannot tell "good, not bad" from "bad, not good". You
# build a version that can, from the graph to the readout, and a way to explain it that does not
# trust its attention.
#
# Use neither PyG nor the package's `readout`, which calls it. A column $(j, i)$ of `edge_index` is
# an arrow from $j$ to $i$.
#
# *About 3 hours. It needs chapter 5 and PyTorch.*

# %%
# Set-up

# %% tags=["imports"]
import numpy as np
import pandas as pd
import torch

from gnntext_course.checks import check, expect

# %% tags=["helpers"]
rng = np.random.default_rng(0)  # in the autograder, it comes from the secret seed


def normal(*shape):
    return torch.tensor(rng.normal(size=shape)).float()


def random_edges(nodes, edges):
    return torch.tensor(rng.integers(nodes, size=(2, edges)))


# %% [markdown] question="directed_graph" points=12
# ## 1. Arrows in reading order
#
# A node is a distinct word, numbered by first appearance. Draw an arrow from each token to each of
# the next `window - 1` tokens, unless the two are the same word. List each arrow once, sorted by
# source and then by target. A text with no arrow has an `edge_index` of shape (2, 0).


# %% tags=["solution"]
def directed_graph(tokens, window):
    """Returns the distinct words as a list, and a tensor of integers (2, E)."""
    # BEGIN SOLUTION
    node = {word: k for k, word in enumerate(dict.fromkeys(tokens))}
    arrows = {
        (node[word], node[later])
        for t, word in enumerate(tokens)
        # wrong: for later in tokens[t + 1 : t + window + 1]
        for later in tokens[t + 1 : t + window]
        if later != word
    }
    return list(node), torch.tensor(sorted(arrows), dtype=torch.long).reshape(-1, 2).T
    # END SOLUTION


# %% tags=["test"]
def test_directed_graph(directed_graph):
    words, arrows = directed_graph(["so", "so", "not", "good", "not"], 2)
    assert words == ["so", "not", "good"], "List each word once, in order of first appearance."
    expect(arrows, [[0, 1, 2], [1, 2, 1]], "A window of 2 joins adjacent tokens alone.")
    expect(directed_graph(["wow"], 3)[1], np.zeros((2, 0)), "One word has no arrow.")


# %% tags=["hidden"]
def test_against_all_pairs(directed_graph):
    tokens = [f"w{k}" for k in rng.integers(12, size=20)]
    words, arrows = directed_graph(tokens, 3)
    assert words == list(pd.unique(pd.Series(tokens))), "The words are not in order."
    A, node = np.zeros((len(words),) * 2), [words.index(token) for token in tokens]
    for s, t in np.ndindex(20, 20):
        A[node[s], node[t]] += 0 < t - s < 3 and node[s] != node[t]
    expect(arrows, np.array(A.nonzero()), "List each arrow once, and sort them.")


# %% [markdown] question="pack" points=12
# ## 2. A batch without padding
#
# Join a list of graphs `(x, edge_index)` into one. Return the joined `x`, the joined `edge_index`
# with its node numbers shifted, and `batch`, the number of each node's graph. A graph may have no
# edges, or no nodes.


# %% tags=["solution"]
def pack(graphs):
    """Returns x (N, ...), edge_index (2, E) and batch (N,)."""
    # BEGIN SOLUTION
    xs, edges = zip(*graphs, strict=True)
    sizes = torch.tensor([len(x) for x in xs])
    # wrong: starts = torch.cat([torch.zeros(1).long(), sizes[:-1]])
    starts = sizes.cumsum(0) - sizes
    shifted = [arrows + start for arrows, start in zip(edges, starts, strict=True)]
    return torch.cat(xs), torch.cat(shifted, dim=1), torch.repeat_interleave(sizes)
    # END SOLUTION


# %% tags=["test"]
def test_pack(pack):
    pair = torch.tensor([7, 8]), torch.tensor([[0], [1]])
    single = torch.tensor([9]), torch.zeros(2, 0, dtype=torch.long)
    x, edge_index, batch = pack([pair, single, pair])
    expect(x, [7, 8, 9, 7, 8], "Join the features in order.")
    expect(edge_index, [[0, 3], [1, 4]], "Shift by the nodes of all the earlier graphs.")
    expect(batch, [0, 0, 1, 2, 2], "batch has an entry for each node.")


# %% tags=["hidden"]
def test_against_pyg(pack):
    from torch_geometric.data import Batch, Data

    graphs = [(normal(n, 3), random_edges(n or 1, n)) for n in rng.permutation([0, 2, 5, 7, 3])]
    theirs = Batch.from_data_list([Data(*graph) for graph in graphs])
    for name, found in zip(["x", "edge_index", "batch"], pack(graphs), strict=True):
        expect(found, theirs[name], f"{name} is wrong. An empty graph has a number too.")


# %% [markdown] question="two_way_step" points=14
# ## 3. Hear the left and the right apart
#
# Give the two directions weights of their own, as [Li et al.
# (2016)](https://arxiv.org/abs/1511.05493) did. With $j \to i$ for an arrow, and $\Vert$ for
# joining rows end to end,
#
# $$a_i = \Big(\sum_{j \to i} h_j W_\text{left}\Big) \,\Big\Vert\, \Big(\sum_{i \to j} h_j W_\text{right}\Big), \qquad h_i \leftarrow \mathrm{GRU}(a_i, h_i).$$
#
# `gru(a, h)` is given, as an `nn.GRUCell` or any function of the two.


# %% tags=["solution"]
def two_way_step(h, edge_index, W_left, W_right, gru):
    """h: (N, f). W_left, W_right: (f, f). Returns what gru returns."""
    # BEGIN SOLUTION
    earlier, later = edge_index
    left = torch.zeros_like(h).index_add(0, later, h[earlier])
    # wrong: right = left
    right = torch.zeros_like(h).index_add(0, earlier, h[later])
    return gru(torch.cat([left @ W_left, right @ W_right], dim=1), h)
    # END SOLUTION


# %% tags=["test"]
def test_two_way_step(two_way_step):
    h, arrow = torch.tensor([[1.0], [2]]), torch.tensor([[0], [1]])
    a = two_way_step(h, arrow, torch.tensor([[10.0]]), torch.tensor([[100.0]]), lambda a, h: a)
    expect(a, [[0, 200], [10, 0]], "Node 0 has a word on its right, and node 1 one on its left.")


# %% tags=["hidden"]
def test_against_matrices(two_way_step):
    A = torch.tensor(rng.random((9, 9)) < 0.3).float()
    h, W_left, W_right, gru = normal(9, 4), normal(4, 4), normal(4, 4), torch.nn.GRUCell(8, 4)
    dense = gru(torch.cat([A.T @ h @ W_left, A @ h @ W_right], dim=1), h)
    found = two_way_step(h, A.nonzero().T, W_left, W_right, gru)
    expect(found, dense, "The message goes first into the GRU, and the state second.", 1e-4)


# %% [markdown] question="softmax_readout" points=14
# ## 4. A readout whose weights compete
#
# TextING's gates need not sum to 1. Return instead $g = \sum_i \alpha_i h_i$ for each graph, where
# $\alpha$ is the softmax of the scores **within that graph**. A graph with no node gets zeros.
#
# Use no loop over graphs. Scores may be as large as 1,000 in one graph and $-1{,}000$ in the next,
# so look at `Tensor.scatter_reduce`.


# %% tags=["solution"]
def softmax_readout(H, scores, batch, graphs):
    """H: (N, f). scores, batch: (N,). graphs: their number. Returns (graphs, f)."""
    # BEGIN SOLUTION
    # wrong: top = scores.detach().max().expand(graphs)
    top = scores.new_full((graphs,), -torch.inf).scatter_reduce(0, batch, scores.detach(), "amax")
    weights = (scores - top[batch]).exp()
    alpha = weights / weights.new_zeros(graphs).index_add(0, batch, weights)[batch]
    # copied: import torch_geometric.utils as u; return u.scatter(alpha[:, None] * H, batch, 0, graphs)
    return H.new_zeros(graphs, H.shape[1]).index_add(0, batch, alpha[:, None] * H)
    # END SOLUTION


# %% tags=["test"]
def test_softmax_readout(softmax_readout):
    H, batch = torch.tensor([[4.0], [8], [5]]), torch.tensor([0, 0, 1])
    g = softmax_readout(H, torch.tensor([1.0, 3, 2]).log(), batch, 3)
    expect(g, [[7], [5], [0]], "The weights are 1/4 and 3/4 in graph 0, and 1 in graph 1.")
    g = softmax_readout(H, torch.tensor([1000.0, 1000, -1000]), batch, 2)
    expect(g, [[6], [5]], "Subtract each graph's own largest score before you exponentiate.")


# %% tags=["hidden"]
def test_against_a_loop(softmax_readout):
    batch = torch.tensor([0] * 4 + [2] * 6 + [3])
    H, scores = normal(11, 3), normal(11) + 300 * (batch - 2)
    by_loop = torch.stack([scores[batch == k].softmax(0) @ H[batch == k] for k in range(5)])
    g = softmax_readout(H, scores.requires_grad_(), batch, 5)
    expect(g, by_loop, "Check empty graphs, and scores of very different sizes.", 1e-4)
    assert g.requires_grad, "No gradient reaches the scores."


# %% [markdown] question="occlusion" points=13
# ## 5. Explain by leaving out
#
# `predict(documents)` gives a row of class probabilities for each list of tokens. Find the class
# that it predicts for the whole text. Then, for each distinct word, remove **all** its occurrences,
# and record how far the probability of *that* class falls. Call `predict` only once.


# %% tags=["solution"]
def occlusion(predict, tokens):
    """Returns a dict from each distinct word to its fall in probability."""
    # BEGIN SOLUTION
    words = list(dict.fromkeys(tokens))
    shorter = [[token for token in tokens if token != word] for word in words]
    whole, *others = np.asarray(predict([tokens, *shorter]))
    # wrong: falls = [whole.max() - other.max() for other in others]
    falls = [whole.max() - other[whole.argmax()] for other in others]
    return dict(zip(words, falls, strict=True))
    # END SOLUTION


# %% tags=["test"]
def test_occlusion(occlusion):
    def predict(documents):
        return np.array([[0.1, 0.9] if "good" in words else [0.8, 0.2] for words in documents])

    falls = occlusion(predict, ["good", "good", "film"])
    assert set(falls) == {"good", "film"}, "Return a dict with a key for each distinct word."
    hint = "Remove both copies of 'good', and follow the class that the whole text had."
    expect([falls["good"], falls["film"]], [0.7, 0], hint)


# %% tags=["hidden"]
def test_three_classes(occlusion):
    votes, calls = {word: normal(3) for word in "abcdef"}, []

    def predict(documents):
        calls.append(1)
        return torch.stack([sum(votes[w] for w in d) for d in documents]).softmax(1).numpy()

    tokens = list(rng.permutation(list("aabcccdef")))
    falls, whole = occlusion(predict, tokens), predict([tokens])[0]
    assert len(calls) == 2, "Call predict once, with all the texts."
    for word in votes:
        without = predict([[token for token in tokens if token != word]])[0]
        expect(falls[word], (whole - without)[whole.argmax()], "A word's fall is wrong.")


# %% [markdown] question="experiment" points=20
# ## 6. Experiment: does direction help?
#
# In the next cell, each text is filler words around either "good not bad" (class 1) or "bad not
# good" (class 0). `Reader` puts your functions together. With `directed=False`, it adds the reverse
# of every arrow.
#
# Train both versions on the first 300 texts, with three seeds, and report their accuracy on the
# other 200. Sixty full-batch steps of Adam at 0.02 are enough. Then apply `occlusion` to 50 test
# texts with a trained directed model, and compare the mean fall for "good", "not", "bad" and the
# fillers.
#
# Explain both results in about 150 words. Would you expect the same gain on film reviews?

# %%
from torch import nn

fillers, draws = [f"w{k}" for k in range(30)], np.random.default_rng(0)
number = {word: k for k, word in enumerate(["good", "not", "bad", *fillers])}
labels, texts = torch.tensor(draws.integers(2, size=500)), []
for label in labels:
    words, place = draws.permutation(fillers)[:8].tolist(), draws.integers(9)
    texts.append(words[:place] + ["bad", "not", "good"][:: -1 if label else 1] + words[place:])


class Reader(nn.Module):
    def __init__(self, directed, h=16):
        super().__init__()
        self.directed, self.table = directed, nn.Embedding(len(number), h)
        self.W = nn.Parameter(torch.randn(2, h, h) / h**0.5)
        self.gru, self.score, self.output = nn.GRUCell(2 * h, h), nn.Linear(h, 1), nn.Linear(h, 2)

    def prepare(self, documents):
        graphs = []
        for words, arrows in (directed_graph(tokens, 2) for tokens in documents):
            arrows = arrows if self.directed else torch.cat([arrows, arrows.flip(0)], dim=1)
            graphs.append((torch.tensor([number[word] for word in words]), arrows))
        return *pack(graphs), len(graphs)

    def forward(self, x, edge_index, batch, graphs):  # call it as model(*model.prepare(documents))
        h = two_way_step(self.table(x), edge_index, *self.W, self.gru)
        return self.output(softmax_readout(h, self.score(h)[:, 0], batch, graphs))


# %% tags=["solution"]
# BEGIN SOLUTION
def fit(directed, seed):
    torch.manual_seed(seed)
    model = Reader(directed)
    inputs, optimizer = model.prepare(texts[:300]), torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(60):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(*inputs), labels[:300]).backward()
        optimizer.step()
    return lambda documents: model(*model.prepare(documents)).softmax(dim=1).detach().numpy()


accuracy = {}
for directed in [False, True]:
    for seed in range(3):
        predict = fit(directed, seed)
        accuracy[directed, seed] = np.mean(predict(texts[300:]).argmax(1) == labels[300:].numpy())
accuracy = pd.Series(accuracy).unstack().rename_axis("directed")
falls = pd.DataFrame([occlusion(predict, tokens) for tokens in texts[300:350]]).mean()
print(accuracy, falls[["good", "not", "bad"]].round(2), f"fillers {falls[fillers].mean():.2f}")
assert accuracy.loc[True].min() > 0.95 and accuracy.loc[False].max() < 0.62
assert falls[["good", "not", "bad"]].max() > 0.1 > falls[fillers].abs().max()
# END SOLUTION

# %% [markdown] tags=["solution"]
# **Model answer.** The directed model is nearly perfect, and the undirected one is at chance. The
# reverse of a text of one class is an equally likely text of the other, and both have the same
# undirected graph, so no such model can do better than guess. Occlusion gives the fillers almost
# nothing, and its falls among the rule's three words are very unequal. A word that is part of the
# rule may still get a small fall, because the other two keep their order. Occlusion measures what
# is *necessary* given the rest, and it feeds the model texts unlike any in training. The task was
# built so that order is all that matters. In reviews the words alone say most: shuffling them cost
# chapter 0's networks very little. So I would expect a small gain at best, and would test it with
# this control.
#
# **Rubric.** 7: both versions, three seeds. 4: the falls. 6: why chance is the ceiling without
# direction. 3: no claim about real text from a made-up task.

# %% [markdown] question="merging" points=15
# ## 7. Explain: what is still lost
#
# Find two different texts that have the same directed graph with a window of 2, and the same count
# of every word. Say why the graph loses the difference. Propose a change to the construction that
# keeps it, and say what chapter 0's experiments suggest that the change would cost.

# %% [markdown] tags=["solution"]
# **Model answer.** "the dog and the cat and the" and "the cat and the dog and the" have the same
# words and the same arrows. A repeated word is one node, so the text is a walk that makes two loops
# from "the", and the graph does not record which loop came first. Give each *token* a node, and the
# graph is a chain that fixes the text. But repeated words were the only short cuts. Without them
# the graph has a CNN's wiring, and the steps between two words grow with their distance. One could
# keep token nodes and add a third kind of edge between copies of a word, at the price of more nodes
# and another weight matrix.
#
# **Rubric.** 6: a correct pair. 4: merging as the cause. 5: a sound change, and its cost.
