# %% [markdown]
# # Assignment 6: design a diffusion
#
# DADGNN learns its filter and its attention, and chapter 6 found limits in both. Here you design
# filters on purpose, measure how far they reach, and build an attention that can do what DADGNN's
# cannot.
#
# *About 3 hours. It needs chapter 6, NumPy and PyTorch.*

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


def random_attention(size=9):
    A = rng.random((size, size)) ** 4
    return A / A.sum(axis=1, keepdims=True)


# %% [markdown] question="appnp" points=15 banned="gnntext_course.models"
# ## 1. Diffusion by restarts
#
# APPNP ([Gasteiger, Bojchevski and Günnemann, 2019](https://arxiv.org/abs/1810.05997)) has no list
# of coefficients. It starts from $Z = H$, and repeats $K$ times
#
# $$Z \leftarrow (1 - \alpha)\, A Z + \alpha H.$$
#
# Return $Z$, and also the coefficients $\zeta_0, \dots, \zeta_K$ for which
# $Z = \sum_n \zeta_n A^n H$. Work these out on paper: they are not quite DADGNN's starting values.


# %% tags=["solution"]
def appnp(A, H, alpha, K):
    """A: (N, N). H: (N, C). Returns Z (N, C) and zeta (K + 1,)."""
    # BEGIN SOLUTION
    Z = H
    for _ in range(K):
        # wrong: Z = (1 - alpha) * (A @ Z) + alpha * Z
        Z = (1 - alpha) * (A @ Z) + alpha * H
    # wrong: return Z, [alpha * (1 - alpha) ** n for n in range(K + 1)]
    return Z, [alpha * (1 - alpha) ** n for n in range(K)] + [(1 - alpha) ** K]
    # END SOLUTION


# %% tags=["test"]
def test_appnp(appnp):
    Z, zeta = appnp(np.array([[0.0, 1], [1, 0]]), np.array([[8.0], [0]]), 0.5, 2)
    expect(Z, [[6], [2]], "Each step restarts from H, and not from the current Z.")
    expect(zeta, [0.5, 0.25, 0.25], "The coefficients must sum to 1. Look at the last.")


# %% tags=["hidden"]
def test_the_limit(appnp):
    A, H, alpha = random_attention(), rng.normal(size=(9, 2)), rng.uniform(0.2, 0.4)
    limit = alpha * np.linalg.solve(np.eye(9) - (1 - alpha) * A, H)
    expect(appnp(A, H, alpha, 100)[0], limit, "Many steps should give personalised PageRank.")


# %% tags=["hidden"]
def test_the_coefficients(appnp):
    A, H, alpha = random_attention(), rng.normal(size=(9, 2)), rng.uniform(0.2, 0.4)
    for K in [0, 4]:
        Z, zeta = appnp(A, H, alpha, K)
        powers = [np.linalg.matrix_power(A, n) @ H for n in range(K + 1)]
        expect(np.tensordot(zeta, powers, 1), Z, f"For K = {K}, zeta does not give your Z.")


# %% [markdown] question="design_filter" points=15
# ## 2. From a response to its coefficients
#
# On a symmetric graph, diffusion has the response
# $g(\lambda) = \sum_{n=0}^K \zeta_n (1 - \lambda)^n$. Go the other way. Given the wanted response
# at some frequencies, return the $\zeta_0, \dots, \zeta_K$ with the least sum of squared errors.
# The problem is linear in $\zeta$.


# %% tags=["solution"]
def design_filter(frequencies, wanted, K):
    """frequencies, wanted: (F,), with F > K. Returns (K + 1,)."""
    # BEGIN SOLUTION
    # wrong: powers = frequencies[:, None] ** np.arange(K + 1)
    powers = (1 - frequencies[:, None]) ** np.arange(K + 1)
    return np.linalg.lstsq(powers, wanted, rcond=None)[0]
    # END SOLUTION


# %% tags=["test"]
def test_design_filter(design_filter):
    grid = np.linspace(0, 2, 9)
    hint = "The response is a polynomial in 1 - λ, with the constant first."
    expect(design_filter(grid, grid, 2), [1, -1, 0], hint)
    expect(design_filter(grid, grid, 0), [1], "With K = 0, the best constant is the mean.")


# %% tags=["hidden"]
def test_least_squares(design_filter):
    grid, wanted = rng.uniform(0, 2, 30), rng.normal(size=30)
    best = np.polyfit(1 - grid, wanted, 4)[::-1]
    expect(design_filter(grid, wanted, 4), best, "This is not the least-squares fit.", 1e-4)


# %% [markdown] question="reach" points=15
# ## 3. How far does a word hear?
#
# "Diffusion reaches 16 tokens" says where the last trickle ends. A fairer measure is the mean
# distance, weighted by how much is heard. For a text with no repeated word, node $i$ is at position
# $i$. With $T = \sum_n \zeta_n A^n$, return for each word
#
# $$\mathrm{reach}_i = \frac{\sum_j |T_{ij}|\, |i - j|}{\sum_j |T_{ij}|}.$$
#
# $A$ is small and dense, and need not be symmetric. The $\zeta_n$ may be negative.


# %% tags=["solution"]
def reach(A, zeta):
    """A: (N, N). zeta: (K + 1,). Returns (N,)."""
    # BEGIN SOLUTION
    # wrong: T = sum(z * A**n for n, z in enumerate(zeta))
    T = sum(z * np.linalg.matrix_power(A, n) for n, z in enumerate(zeta))
    distance = abs(np.arange(len(A))[:, None] - np.arange(len(A)))
    return (abs(T) * distance).sum(axis=1) / abs(T).sum(axis=1)
    # END SOLUTION


# %% tags=["test"]
def test_reach(reach):
    A = np.array([[1 / 2, 1 / 2, 0], [1 / 3, 1 / 3, 1 / 3], [0, 1 / 2, 1 / 2]])  # "not very good"
    expect(reach(A, [0, 1]), [1 / 2, 2 / 3, 1 / 2], "Sum along each row of T.")
    expect(reach(A, [0, 0, 1])[0], 3 / 4, "`A ** 2` squares each entry, and is not A times A.")
    expect(reach(A, [1, -1]), [1 / 2] * 3, "Take the absolute value of T, after the sum.")


# %% tags=["hidden"]
def test_against_a_loop(reach):
    A, zeta = random_attention(), rng.normal(size=4)
    T = abs(
        zeta[0] * np.eye(9) + A @ (zeta[1] * np.eye(9) + A @ (zeta[2] * np.eye(9) + zeta[3] * A))
    )
    by_loop = [np.average([abs(i - j) for j in range(9)], weights=T[i]) for i in range(9)]
    expect(reach(A, zeta), by_loop, "Check negative coefficients, and rows against columns.")


# %% [markdown] question="dynamic_attention" points=20
# ## 4. Attention that depends on who asks
#
# In DADGNN every listener ranks its neighbours alike (chapter 6, exercise 4). GATv2 ([Brody, Alon
# and Yahav, 2022](https://arxiv.org/abs/2105.14491)) repairs that by moving the non-linearity
# inside:
#
# $$e_{ij} = \mathrm{LeakyReLU}(h_i W_\text{own} + h_j W_\text{other})\; a, \qquad A_{ij} = \frac{\exp e_{ij}}{\sum_{k \in \mathcal N(i)} \exp e_{ik}}.$$
#
# The slope of LeakyReLU is 0.2. Return $A_{ij}$ for each column $(j, i)$ of `edge_index`, in which
# $i$ listens to $j$. Add no self-loops, and do not use PyG's `softmax`. The scores are small enough
# to exponentiate.


# %% tags=["solution"]
def dynamic_attention(H, edge_index, W_own, W_other, a):
    """H: (N, f). W_own, W_other: (f, h). a: (h,). Returns (E,)."""
    # BEGIN SOLUTION
    j, i = edge_index
    pairs = (H @ W_own)[i] + (H @ W_other)[j]
    # wrong: e = torch.nn.functional.leaky_relu(pairs @ a, 0.2)
    e = torch.nn.functional.leaky_relu(pairs, 0.2) @ a
    # copied: import torch_geometric.utils as u; return u.softmax(e, i)
    return e.exp() / e.new_zeros(len(H)).index_add(0, i, e.exp())[i]
    # END SOLUTION


# %% tags=["test"]
def test_dynamic_attention(dynamic_attention):
    H, edges = torch.tensor([[0.0], [1]]), torch.tensor([[0, 1, 0, 1], [0, 0, 1, 1]])
    W = torch.tensor([[1.0, -1]])
    A = dynamic_attention(H, edges, W, -W, -torch.ones(2) * np.log(3) / 0.8)
    hint = "Here each node should prefer itself, 3 to 1. Apply LeakyReLU before a, not after."
    expect(A, [0.75, 0.25, 0.25, 0.75], hint)


# %% tags=["hidden"]
def test_against_pyg(dynamic_attention):
    from torch_geometric.nn import GATv2Conv

    H, edges = normal(8, 3), torch.tensor(np.array((rng.random((8, 8)) < 0.4).nonzero()))
    W_own, W_other, a = normal(3, 4), normal(3, 4), normal(4) / 2
    layer = GATv2Conv(3, 4, add_self_loops=False, bias=False)
    layer.lin_r.weight.data, layer.lin_l.weight.data = W_own.T, W_other.T
    layer.att.data = a.reshape(1, 1, 4)
    theirs = layer(H, edges, return_attention_weights=True)[1][1][:, 0]
    hint = "Normalise over the neighbours of the listener, who is in the second row."
    expect(dynamic_attention(H, edges, W_own, W_other, a), theirs, hint, 1e-4)


# %% [markdown] question="experiment" points=20
# ## 5. Experiment: two limits, measured
#
# **Reach.** `chain` is equal attention on 61 words with a window of 5. Report the reach of the
# middle word for one hop; for DADGNN's starting $\zeta$, with $K = 4$; for APPNP with
# $\alpha = 0.1$ and $K = 10$; and for the filter with $K = 4$ that best fits
# $g(\lambda) = e^{-3\lambda}$ on $[0, 2]$.
#
# **Look-up.** In the graph `lookup`, each of 6 listeners is joined to the same 6 speakers, and
# `partner` marks the one that it should attend to. Train `static_attention` and your
# `dynamic_attention`, with $h = 16$, to maximise the mean log weight on those edges. Use 300 steps
# of Adam at 0.02, and three seeds. Report the mean weight on the partners.
#
# Explain both results in about 150 words.

# %%
near = abs(np.arange(61)[:, None] - np.arange(61)) < 5
chain = near / near.sum(axis=1, keepdims=True)

H = torch.eye(6).repeat(2, 1)  # speaker k and listener 6 + k have the same features
lookup = torch.cartesian_prod(torch.arange(6), 6 + torch.arange(6)).T
partner = lookup[1] - lookup[0] == 6


def static_attention(H, edge_index, W_own, W_other, a):
    """DADGNN's scores, for this one graph: its 36 edges are in order of speaker."""
    j, i = edge_index
    e = torch.relu(((H @ W_own)[i] + (H @ W_other)[j]) @ a)
    return e.reshape(6, 6).softmax(dim=0).flatten()


# %% tags=["solution"]
# BEGIN SOLUTION
grid = np.linspace(0, 2, 101)
filters = {
    "one hop": [0, 1],
    "DADGNN": 0.5 ** np.arange(1, 6),
    "APPNP": appnp(chain, np.eye(61), 0.1, 10)[1],
    "heat": design_filter(grid, np.exp(-3 * grid), 4),
}
far = pd.Series({name: reach(chain, zeta)[30] for name, zeta in filters.items()})


def fit(attention, seed):
    torch.manual_seed(seed)
    weights = [torch.randn(*shape).div(4).requires_grad_() for shape in [(6, 16), (6, 16), (16,)]]
    optimizer = torch.optim.Adam(weights, 0.02)
    for _ in range(300):
        optimizer.zero_grad()
        on_partner = attention(H, lookup, *weights)[partner]
        (-on_partner.log().mean()).backward()
        optimizer.step()
    return on_partner.mean().item()


static, dynamic = (
    [fit(f, seed) for seed in range(3)] for f in [static_attention, dynamic_attention]
)
print(far.round(1), np.round(static, 2), np.round(dynamic, 2), sep="\n")
assert far["DADGNN"] < far["one hop"] < far["heat"] < far["APPNP"] < 6
assert max(static) < 0.5 and min(dynamic) > 0.95
# END SOLUTION

# %% [markdown] tags=["solution"]
# **Model answer.** DADGNN's starting filter touches words 16 tokens away, yet its reach is *less*
# than that of one hop, because over half of its weight is on $A^0$. Even APPNP's ten hops reach
# under 6 tokens, of a possible 40. With equal attention a walk steps both ways, so its distance
# grows only as the square root of the hops. To hear far, attention has to steer. In the look-up,
# dynamic attention puts nearly all the weight on the partner, and static attention stays under a
# half. Its score is a rising function of a listener's number plus a speaker's number, so all
# listeners rank the speakers alike, apart from ties. Six listeners cannot then have six different
# favourites.
#
# **Rubric.** 5: the four reaches. 6: both attentions, three seeds. 4: why reach grows slowly. 5:
# the shared ranking.

# %% [markdown] question="high_pass" points=15
# ## 6. Explain: could DADGNN learn a high-pass filter?
#
# Fit $g(\lambda) = \lambda^2$ with $K = 2$, by hand. Then suppose that one head applies this $T$,
# with the symmetric $\hat A$ on a graph whose nodes all have the same degree, and that the readout
# is a plain sum. What are the logits? What does that tell you about the filters that training is
# likely to find?

# %% [markdown] tags=["solution"]
# **Model answer.** $\lambda^2 = (1 - (1 - \lambda))^2$, so $\zeta = (1, -2, 1)$. With equal
# degrees, the constant vector $\mathbf 1$ is the eigenvector of frequency 0, and $T$ is symmetric.
# So the logits are $\mathbf 1^\top T H = g(0)\, \mathbf 1^\top H = 0$, for every text. More
# generally a plain sum sees $g(0)$ alone, and gives no gradient that would shape the response at
# any other frequency. High frequencies reach the loss only through the gates, the next layer's
# attention, or unequal degrees. It is no surprise that the learnt filters stay low-pass.
#
# **Rubric.** 4: the coefficients. 6: the logits, with the reason. 5: the consequence for training.
