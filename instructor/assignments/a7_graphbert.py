# %% [markdown]
# # Assignment 7: telling a transformer about a graph
#
# Chapter 7's Graph-BERT chooses a context by pushes, and describes the graph by three embeddings
# that proved of little use. You build other answers to both problems, and test one of them on a
# task where structure is everything.
#
# *About 3 hours. It needs chapter 7, NumPy and PyTorch. Adjacency matrices here are dense,
# symmetric NumPy arrays.*

# %%
# Set-up

# %% tags=["imports"]
import networkx as nx
import numpy as np
import pandas as pd
import torch

from gnntext_course.checks import check, expect

# %% tags=["helpers"]
rng = np.random.default_rng(0)  # in the autograder, it comes from the secret seed


def random_graph(size=10, weighted=True):
    """A path keeps it connected."""
    upper = np.triu(rng.random((size, size)) < 0.2, 1) | np.eye(size, k=1, dtype=bool)
    upper = upper * (rng.uniform(0.1, 3, (size, size)) if weighted else 1.0)
    return upper + upper.T


# %% [markdown] question="walk_pagerank" points=15 banned="networkx gnntext_course.graphs"
# ## 1. Intimacy by walking
#
# Column $j$ of the intimacy matrix says where a walker from $j$ stops. So simulate the walkers.
# Before each move, **including the first**, a walker stops with probability $\alpha$. Otherwise it
# moves to a neighbour, chosen in proportion to the edge's weight. No node is isolated.
#
# Return the share of the `walks` walkers that stop at each node. Draw all random numbers from
# `rng`.


# %% tags=["solution"]
def walk_pagerank(A, start, alpha, walks, rng):
    """A: (N, N). rng: a NumPy Generator. Returns (N,), which sums to 1."""
    # BEGIN SOLUTION
    move = A / A.sum(axis=1, keepdims=True)
    walking, stopped = np.zeros(len(A), int), np.zeros(len(A), int)  # the walkers at each node
    # wrong: walking += rng.multinomial(walks, move[start])
    walking[start] = walks
    while walking.any():
        stopping = rng.binomial(walking, alpha)
        stopped += stopping
        walking = rng.multinomial(walking - stopping, move).sum(axis=0)
    return stopped / walks
    # END SOLUTION


# %% tags=["test"]
def test_walk_pagerank(walk_pagerank):
    path = np.array([[0.0, 1, 0], [1, 0, 1], [0, 1, 0]])
    shares = walk_pagerank(path, 0, 0.5, 5000, np.random.default_rng(0))
    hint = "This is chapter 7's hand case. Half of the walkers stop before they move."
    expect(shares, np.array([7, 4, 1]) / 12, hint, tolerance=0.03)


# %% tags=["hidden"]
def test_against_networkx(walk_pagerank):
    A, start = random_graph(), int(rng.integers(10))
    theirs = nx.pagerank(nx.from_numpy_array(A), 0.7, {start: 1}, max_iter=500)
    shares = walk_pagerank(A, start, 0.3, 10_000, rng)
    expect(shares, [theirs[i] for i in range(10)], "Do walkers follow the weights?", 0.025)
    counts = 7 * np.asarray(walk_pagerank(A, start, 0.3, 7, rng))
    expect(counts, counts.round(), "Seven walkers must give shares that are sevenths.")


# %% [markdown] question="return_probabilities" points=15 banned="networkx"
# ## 2. A role that is a measurement
#
# A Weisfeiler–Lehman colour is only a name, so nearly equal roles look unrelated. The **random-walk
# encoding** ([Dwivedi et al., 2022](https://arxiv.org/abs/2110.07875)) gives numbers instead: the
# probability that a walker from $i$, who never stops, is back at $i$ after exactly $1, 2, \dots, K$
# moves. An isolated node gets zeros.


# %% tags=["solution"]
def return_probabilities(A, K):
    """A: (N, N), with weights. Returns (N, K)."""
    # BEGIN SOLUTION
    d = A.sum(axis=1, keepdims=True)
    # wrong: move = A / d
    move = A / np.where(d > 0, d, 1)
    power, columns = np.eye(len(A)), []
    for _ in range(K):
        power = power @ move
        columns.append(power.diagonal())
    return np.stack(columns, axis=1)
    # END SOLUTION


# %% tags=["test"]
def test_return_probabilities(return_probabilities):
    found = return_probabilities(np.pad(1 - np.eye(3), (0, 1)), 3)  # a triangle, and a lone node
    expect(found[0], [0, 1 / 2, 1 / 4], "The first column is after one move, not after none.")
    expect(found[3], [0, 0, 0], "An isolated node has degree 0. Do you divide by it?")


# %% tags=["hidden"]
def test_against_the_spectrum(return_probabilities):
    A = random_graph()
    values, U = np.linalg.eigh(A / np.sqrt(np.outer(A.sum(axis=0), A.sum(axis=0))))
    expected = np.pad(U**2 @ values[:, None] ** np.arange(1, 7), ((0, 1), (0, 0)))
    expect(return_probabilities(np.pad(A, (0, 1)), 6), expected, "Check weights and lone nodes.")


# %% [markdown] question="wl_kernel" points=20 banned="networkx"
# ## 3. Comparing two graphs by their colours
#
# Let the nodes start with given colours, such as words. Refine them by the WL rule for `rounds`
# rounds. In each of the rounds 0 to `rounds`, count the pairs of one node from each graph that have
# the same colour. The total is the **WL subtree kernel** ([Shervashidze et al.,
# 2011](https://jmlr.org/papers/v12/shervashidze11a.html)). With no rounds, it is the dot product of
# two bags of words.
#
# The two graphs must share their names for the colours. The package's `wl_colors` takes no starting
# colours, so write your own.


# %% tags=["solution"]
def wl_kernel(A, colors_a, B, colors_b, rounds):
    """A, B: unweighted. colors_a, colors_b: a string for each node. Returns a whole number."""
    # BEGIN SOLUTION
    from collections import Counter

    def refine(adjacency, colors, names):
        heard = [[colors[j] for j in np.flatnonzero(row)] for row in adjacency]
        # wrong: keys = [(own, frozenset(h)) for own, h in zip(colors, heard)]
        keys = [(own, tuple(sorted(h))) for own, h in zip(colors, heard, strict=True)]
        return [names.setdefault(key, len(names)) for key in keys]

    total = 0
    for _ in range(rounds + 1):
        counts, names = Counter(colors_b), {}
        total += sum(counts[color] for color in colors_a)
        colors_a, colors_b = refine(A, colors_a, names), refine(B, colors_b, names)
    return total
    # END SOLUTION


# %% tags=["test"]
def test_wl_kernel(wl_kernel):
    path, edge = nx.to_numpy_array(nx.path_graph(3)), nx.to_numpy_array(nx.path_graph(2))
    graphs = path, ["very", "good", "very"], edge, ["good", "very"]
    expect(wl_kernel(*graphs, 0), 3, "Round 0 has one pair for 'good' and two for 'very'.")
    hint = "Neighbours are a multiset: two 'very' are not one. Only the 'very' nodes match now."
    expect(wl_kernel(*graphs, 1), 3 + 2, hint)


# %% tags=["hidden"]
def test_against_hashes(wl_kernel):
    def hashes(A, colors):
        graph = nx.from_numpy_array(A)
        nx.set_node_attributes(graph, dict(enumerate(colors)), "word")
        found = nx.weisfeiler_lehman_subgraph_hashes(graph, node_attr="word", iterations=3)
        return np.array([[colors[i], *found[i]] for i in graph])

    for _ in range(4):
        A, order = random_graph(12, weighted=False), rng.permutation(12)
        a = rng.choice(["x", "y"], 12)
        B, b = A[order][:, order][:11, :11], a[order][:11]
        pairs = (hashes(A, a.tolist())[:, None] == hashes(B, b.tolist())).sum()
        found = wl_kernel(A, a.tolist(), B, b.tolist(), 3)
        expect(found, pairs, "A colour must not depend on the graph or on the order of nodes.")


# %% [markdown] question="hop_attention" points=15
# ## 4. Put the graph in the scores
#
# Graph-BERT adds each node's distance from the target to its input. Graphormer ([Ying et al.,
# 2021](https://arxiv.org/abs/2106.05234)) adds a learnt number for the distance between each *pair*
# to their attention score:
#
# $$\mathrm{softmax}_j\Big(\frac{Q_i \cdot K_j}{\sqrt h} + b_{\,\mathrm{hops}(i, j)}\Big)\, V.$$
#
# Write it for a batch of subgraphs. A distance past the end of `b` uses its last entry. All the
# arguments are tensors, and `padding` is true at the padded places. No node attends to those, and
# their own rows of the output may hold anything. Each subgraph has at least one real node.


# %% tags=["solution"]
def hop_attention(Q, K, V, hops, b, padding):
    """Q, K, V: (B, k, h). hops: (B, k, k). b: (m,). padding: (B, k). Returns (B, k, h)."""
    # BEGIN SOLUTION
    scores = Q @ K.transpose(1, 2) / Q.shape[2] ** 0.5 + b[hops.clamp(max=len(b) - 1)]
    # wrong: return scores.masked_fill(padding[:, None], 0).softmax(dim=2) @ V
    return scores.masked_fill(padding[:, None], -torch.inf).softmax(dim=2) @ V
    # END SOLUTION


# %% tags=["test"]
def test_hop_attention(hop_attention):
    zeros, V = torch.zeros(1, 3, 1), torch.tensor([[[4.0], [8], [100]]])
    hops, b = torch.tensor([[[0, 5, 1], [5, 0, 1], [1, 1, 0]]]), torch.tensor([3.0, 1]).log()
    found = hop_attention(zeros, zeros, V, hops, b, torch.tensor([[False, False, True]]))
    hint = "Each node prefers itself 3 to 1. Padding needs a weight of 0, and not a score of 0."
    expect(found[0, :2], [[5], [7]], hint)


# %% tags=["hidden"]
def test_against_pytorch(hop_attention):
    (Q, K, V), b = torch.tensor(rng.normal(size=(3, 2, 5, 4))), torch.tensor(rng.normal(size=3))
    hops, padding = torch.tensor(rng.integers(6, size=(2, 5, 5))), torch.arange(10).view(2, 5) > 7
    mask = torch.cat([b, b[-1].repeat(3)])[hops] - 1e9 * padding[:, None]
    theirs = torch.nn.functional.scaled_dot_product_attention(Q, K, V, mask)
    found = hop_attention(Q, K, V, hops, b, padding)
    expect(found[~padding], theirs[~padding], "Check the root of h, and the axis of the softmax.")


# %% [markdown] question="experiment" points=20
# ## 5. Experiment: names against measurements
#
# `houses(noise, seed)` hangs 40 little "houses" on a ring, and adds `noise` random edges. A node's
# label is its place: ring, door, floor, eave or roof. There are no features. `score(X, y)` trains a
# random forest on the rows of half the nodes, and returns its accuracy on the rest.
#
# For 0, 20, 80 and 320 noisy edges and three seeds, compare one-hot WL colours after 1, 2 and 3
# rounds with `return_probabilities` for $K = 8$. Also count the distinct colours. (`pd.get_dummies`
# makes one-hot rows.)
#
# Explain in about 150 words. What does this suggest about Graph-BERT's role embedding on Cora?

# %%
from sklearn.ensemble import RandomForestClassifier

from gnntext_course.graphs.context import wl_colors


def houses(noise, seed):
    graph, y = nx.cycle_graph(120), ["ring"] * 120
    for k in range(40):
        graph = nx.disjoint_union(graph, nx.house_graph())
        graph.add_edge(3 * k, len(y))
        y += ["door", "floor", "eave", "eave", "roof"]
    extra = np.random.default_rng(seed).integers(len(y), size=(noise, 2)).tolist()
    graph.add_edges_from((i, j) for i, j in extra if i != j)
    return nx.to_numpy_array(graph), np.array(y)


def score(X, y):
    X, fit = np.asarray(X), np.random.default_rng(0).random(len(y)) < 0.5
    forest = RandomForestClassifier(50, random_state=0).fit(X[fit], y[fit])
    return 100 * forest.score(X[~fit], y[~fit])


# %% tags=["solution"]
# BEGIN SOLUTION
rows = []
for noise in [0, 20, 80, 320]:
    for seed in range(3):
        A, y = houses(noise, seed)
        row = {"noise": noise, "walks": score(return_probabilities(A, 8), y)}
        for rounds in [1, 2, 3]:
            X = pd.get_dummies(wl_colors(A, rounds))
            row |= {f"WL {rounds}": score(X, y), f"colours {rounds}": X.shape[1]}
        rows.append(row)
table = pd.DataFrame(rows).groupby("noise").mean()
print(table.round().to_string())
assert table.loc[0, "walks"] > 99 > table.loc[0, "WL 3"] and table.loc[80, "colours 3"] > 250
assert table.loc[80, "walks"] > table.loc[80, ["WL 1", "WL 2", "WL 3"]].max() + 10
# END SOLUTION

# %% [markdown] tags=["solution"]
# **Model answer.** With no noise, the return probabilities name every place, and three rounds of WL
# do not. A walk of three moves finds the roof's triangle, while WL sees only trees of degrees. With
# 80 noisy edges, most of the 320 nodes have a colour of their own after three rounds. A test node's
# colour was then never seen in training, and says nothing. Fewer rounds give colours that repeat,
# but that know little more than the degree. The return probabilities stay far ahead. One more edge
# changes them only a little, so similar places stay close. Enough noise hurts them too. Cora is
# irregular, like the noisy graph, so many of its roles are unique. Its labels are also topics, and
# not places. Both predict what chapter 7 measured: the role adds nothing.
#
# **Rubric.** 9: the table, with the counts of colours. 7: unique names do not generalise, and
# measurements change gradually. 4: the link to Cora.

# %% [markdown] question="sampling" points=15
# ## 6. Explain: walkers or pushes?
#
# 1. A node's true share is $p$. What is the standard error of your estimate from $R$ walkers? How
#    many make it 0.001 when $p = 0.05$, and how many moves do they make in all, with
#    $\alpha = 0.15$?
# 2. Graph-BERT's context needs a *row* of $S$. How do you get the row from your function?

# %% [markdown] tags=["solution"]
# **Model answer.** The count is binomial, so the error is $\sqrt{p(1 - p)/R}$. For 0.001 that needs
# $R = 0.0475 / 10^{-6} = 47{,}500$ walkers. Each makes $(1 - \alpha)/\alpha \approx 5.7$ moves on
# average, so about 270,000 in all, for one node, and with no guarantee. Halving the error costs
# four times as much. Walkers from $i$ estimate the column, $S_{ji}$. On an undirected graph
# $S_{ij} = S_{ji}\, d_i / d_j$, so multiply entry $j$ by $d_i / d_j$. That also multiplies the
# error, most at the nodes of low degree, which are the ones that the row favours.
#
# **Rubric.** 8: the error, the walkers and the moves. 7: the rescaling, the right way round.
