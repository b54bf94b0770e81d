# %% [markdown]
# # Assignment 4: a better corpus graph?
#
# TextGCN's edges were one choice among many. You build other weights for both kinds of edge, prune
# the graph, and replace the network by a linear model that trains in a moment. That makes it cheap
# to ask which of the choices matter.
#
# *About 3 hours. It needs chapter 4, NumPy and SciPy.*

# %%
# Set-up

# %% tags=["imports"]
import numpy as np
import pandas as pd
from scipy import sparse

from gnntext_course.checks import check, expect

# %% tags=["helpers"]
rng = np.random.default_rng(0)  # in the autograder, it comes from the secret seed


def random_counts(rows=8, columns=12):
    return rng.integers(1, 5, size=(rows, columns)) * (rng.random((rows, columns)) < 0.4)


def random_symmetric(size=12):
    upper = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 0.5), 1)
    return upper + upper.T


# %% [markdown] question="npmi" points=20 banned="gnntext_course.graphs"
# ## 1. Normalised PMI
#
# PMI gives its heaviest edges to the rarest words. **Normalised PMI** (Bouma, "Normalized
# (Pointwise) Mutual Information in Collocation Extraction", 2009) divides by the largest value that
# the pair could have, so that 1 means "never apart":
#
# $$\mathrm{NPMI}(i, j) = \frac{\mathrm{PMI}(i, j)}{-\ln p(i, j)}.$$
#
# Count windows as in chapter 4. A word counts once in a window, however often it is there. A
# document shorter than the window is one window, and an empty one has none. Return a sparse matrix
# that holds NPMI where $i \ne j$ and the PMI is positive.


# %% tags=["solution"]
def npmi(documents, V, window):
    """documents: lists of word numbers from 0 to V - 1. Returns sparse (V, V)."""
    # BEGIN SOLUTION
    windows = [
        set(document[start : start + window])
        for document in documents
        if len(document)
        # wrong: for start in range(len(document) - window + 1)
        for start in range(max(len(document) - window + 1, 1))
    ]
    places = np.array([(k, word) for k, words in enumerate(windows) for word in words]).T
    M = sparse.csr_array((np.ones(places.shape[1]), places), shape=(len(windows), V))
    together, alone, total = (M.T @ M).tocoo(), M.sum(axis=0), len(windows)
    ratio = together.data * total / (alone[together.row] * alone[together.col])
    keep = (ratio > 1) & (together.row != together.col)
    # wrong: values = np.log(ratio[keep])
    values = np.log(ratio[keep]) / -np.log(together.data[keep] / total)
    return sparse.csr_array((values, (together.row[keep], together.col[keep])), shape=(V, V))
    # END SOLUTION


# %% tags=["test"]
def test_npmi(npmi):
    P = npmi([[0, 0, 1], [2], [2], [2]], 3, window=20)
    hint = "A short document is one window. Words 0 and 1 are never apart, so their NPMI is 1."
    expect(P, [[0, 1, 0], [1, 0, 0], [0, 0, 0]], hint)
    P = npmi([[0, 1, 2], [3], [3], []], 4, window=2)
    expect(P.toarray()[0], [0, 0.5, 0, 0], "Four windows: 0 1, then 1 2, then 3, and 3 again.")


# %% tags=["hidden"]
def test_against_the_definition(npmi):
    documents = [rng.integers(14, size=length).tolist() for length in [0, 2, 4, 9, 15, 20]]
    windows = [d[k : k + 4] for d in documents if d for k in range(max(len(d) - 3, 1))]
    inside, by_hand = np.array([[w in one for one in windows] for w in range(15)]), np.eye(15) * 0
    for i, j in np.ndindex(15, 15):
        if i != j and (p := np.mean(inside[i] & inside[j])):
            by_hand[i, j] = max(np.log(p / inside[i].mean() / inside[j].mean()), 0) / -np.log(p)
    expect(npmi(documents, 15, 4), by_hand, "Check repeated words, empty texts and negative PMI.")


# %% tags=["hidden"]
def test_words_that_are_everywhere(npmi):
    a, b, c = rng.permutation(9)[:3].tolist()
    P = npmi([[a, b], [b, a, c]], 9, 5)
    assert sparse.issparse(P), "Return a sparse matrix."
    expect(P, np.zeros((9, 9)), "A pair that is in every window has PMI 0, and so no edge.")


# %% [markdown] question="bm25" points=15 banned="gnntext_course.graphs"
# ## 2. BM25 edges
#
# With TF-IDF, the tenth "movies" in a review adds as much as the first. Search engines use **BM25**
# (Robertson and Zaragoza, "The Probabilistic Relevance Framework", 2009), which levels off, and
# allows for a document's length $\ell_d$ against the mean length $\bar\ell$:
#
# $$T_{dw} = \ln\Big(1 + \frac{n - \mathrm{df}(w) + 0.5}{\mathrm{df}(w) + 0.5}\Big) \cdot \frac{(k + 1)\, \mathrm{tf}(d, w)}{\mathrm{tf}(d, w) + k\,(1 - b + b\, \ell_d / \bar\ell)}.$$
#
# The length counts tokens. Keep the matrix sparse throughout, and leave `counts` as it is.


# %% tags=["solution"]
def bm25(counts, k=1.5, b=0.75):
    """counts: sparse (n, V). Returns sparse (n, V)."""
    # BEGIN SOLUTION
    tf, length = counts.tocoo(), counts.sum(axis=1)
    # wrong: df = counts.sum(axis=0)
    df = (counts > 0).sum(axis=0)
    idf = np.log(1 + (counts.shape[0] - df + 0.5) / (df + 0.5))
    damping = k * (1 - b + b * length / length.mean())
    values = idf[tf.col] * (k + 1) * tf.data / (tf.data + damping[tf.row])
    return sparse.csr_array((values, (tf.row, tf.col)), shape=counts.shape)
    # END SOLUTION


# %% tags=["test"]
def test_bm25(bm25):
    counts = sparse.csr_array([[3, 0], [0, 1]])
    expect(bm25(counts, k=1, b=0), np.log(2) * np.diag([1.5, 1]), "df counts documents.")
    expect(bm25(counts, k=1, b=1), np.log(2) * np.eye(2) * 4 / 3, "The lengths are 3 and 1.")


# %% tags=["hidden"]
def test_against_the_dense_formula(bm25):
    tf, k, b = random_counts(), rng.uniform(1, 2), rng.uniform(0.3, 0.9)
    df, length = (tf > 0).sum(axis=0), tf.sum(axis=1, keepdims=True)
    dense = (
        np.log(9 / (df + 0.5)) * (k + 1) * tf / (tf + k - k * b + k * b * length / length.mean())
    )
    T = bm25(sparse.csr_array(tf), k, b)
    assert sparse.issparse(T), "Return a sparse matrix."
    expect(T, dense, "The weights differ from the formula.")


# %% [markdown] question="strongest" points=10 banned="gnntext_course.graphs"
# ## 3. Prune the graph
#
# Most of TextGCN's memory goes on word–word edges. Keep an edge, with its weight, only if it is
# among the `k` heaviest edges of **at least one** of its two ends. The result is symmetric again. A
# node may have fewer than `k` edges, and ties may go either way.


# %% tags=["solution"]
def strongest(P, k):
    """P: sparse, symmetric and positive (V, V). Returns sparse (V, V)."""
    # BEGIN SOLUTION
    P = sparse.csr_array(P, copy=True)
    for row in np.split(P.data, P.indptr[1:-1]):  # views, so this changes P
        row[np.argsort(-row)[k:]] = 0
    P.eliminate_zeros()
    # wrong: return P + P.T
    return P.maximum(P.T)
    # END SOLUTION


# %% tags=["test"]
def test_strongest(strongest):
    P = sparse.csr_array([[0.0, 3, 2], [3, 0, 1], [2, 1, 0]])
    hint = "Node 2 keeps its edge to 0, though 0 would drop it. No weight changes."
    expect(strongest(P, 1), [[0, 3, 2], [3, 0, 0], [2, 0, 0]], hint)


# %% tags=["hidden"]
def test_against_ranks(strongest):
    P = random_symmetric()
    for k in [2, 3, 20]:
        top = (-P).argsort(axis=1).argsort(axis=1) < k
        expect(strongest(sparse.csr_array(P), k), P * (top | top.T), f"Wrong for k = {k}.")


# %% [markdown] question="two_hops" points=20 banned="gnntext_course.graphs"
# ## 4. TextGCN without the network
#
# Drop TextGCN's ReLU and the documents' rows of $W_0$. The logits of the documents are then $FW$,
# where $F$ is the block of $\hat A^2$ whose rows are documents and whose columns are words. That is
# logistic regression on the features $F$, in the manner of SGC ([Wu et al.,
# 2019](https://arxiv.org/abs/1902.07153)).
#
# Write $\hat A$ in four blocks, self-loops included, and multiply out the one block of $\hat A^2$
# that you need. Compute $F$ from `T` and `P` in that way, without building $A$.


# %% tags=["solution"]
def two_hops(T, P):
    """T: sparse (n, V). P: sparse, symmetric (V, V), with no diagonal. Returns sparse (n, V)."""
    # BEGIN SOLUTION
    documents = sparse.diags_array((1 + T.sum(axis=1)) ** -0.5)
    # wrong: words = sparse.diags_array((1 + P.sum(axis=0)) ** -0.5)
    words = sparse.diags_array((1 + T.sum(axis=0) + P.sum(axis=0)) ** -0.5)
    across = documents @ T @ words
    among_words = words @ (P + sparse.eye_array(P.shape[0])) @ words
    # wrong: return across @ among_words
    return documents @ documents @ across + across @ among_words
    # END SOLUTION


# %% tags=["test"]
def test_two_hops(two_hops):
    F = two_hops(sparse.csr_array([[1.0]]), sparse.csr_array((1, 1)))
    expect(F, [[0.5]], "There are two walks: by the document's self-loop, and by the word's.")
    F = two_hops(sparse.csr_array([[3.0, 0]]), sparse.csr_array([[0, 5.0], [5, 0]]))
    by_hand = [[1 / 8 + 1 / 18, 5 / 2 / 54**0.5]]
    expect(F, by_hand, "The degrees are 4, 9 and 6. A word's counts both kinds of edge.")


# %% tags=["hidden"]
def test_against_the_whole_matrix(two_hops):
    T, P = random_counts().astype(float), random_symmetric()
    A = np.block([[np.zeros((8, 8)), T], [T.T, P]]) + np.eye(20)
    A_hat = A / np.sqrt(np.outer(A.sum(axis=1), A.sum(axis=1)))
    F = two_hops(sparse.csr_array(T), sparse.csr_array(P))
    expect(F, (A_hat @ A_hat)[:8, 8:], "This is not the document-word block of the square.")


# %% [markdown] question="experiment" points=20
# ## 5. Experiment: which edges matter?
#
# The next cell prepares 3,000 review sentences. `score(F, size, seed)` trains logistic regression
# on `size` rows of `F`, and returns its accuracy on 1,000 others. The seed chooses the rows.
#
# Compare five sets of features: TF-IDF alone; and `two_hops` with TF-IDF and PMI, with TF-IDF and
# NPMI, with BM25 and NPMI, and with BM25 and NPMI pruned to `k=10`. Use a window of 20, with 200
# and with 2,000 labels, and 10 seeds. Report each one's mean paired difference from TF-IDF alone,
# with its standard error, and the number of word–word edges.
#
# In about 150 words: which choices matter? In which of chapter 3's settings is this experiment?

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize as unit_length

from gnntext_course import load_corpus
from gnntext_course.graphs import tfidf, word_counts
from gnntext_course.graphs.corpus import positive_pmi
from gnntext_course.text import Vocabulary, tokenize

reviews = load_corpus("reviews").sample(3000)
tokens = [tokenize(text) for text in reviews.texts]
vocabulary = Vocabulary(tokens, min_count=5)
documents, V, y = vocabulary.encode(tokens), len(vocabulary), np.array(reviews.labels)
counts = word_counts(documents, V)
T, P = tfidf(counts)[0], positive_pmi(documents, V, window=20)


def score(F, size, seed):
    F, rows = unit_length(F), np.random.default_rng(seed).permutation(3000)
    model = LogisticRegression(class_weight="balanced").fit(F[rows[:size]], y[rows[:size]])
    return 100 * model.score(F[rows[2000:]], y[rows[2000:]])


# %% tags=["solution"]
# BEGIN SOLUTION
normalised, saturated = npmi(documents, V, 20), bm25(counts)
graphs = {
    "TF-IDF, PMI": (T, P),
    "TF-IDF, NPMI": (T, normalised),
    "BM25, NPMI": (saturated, normalised),
    "BM25, NPMI, pruned": (saturated, strongest(normalised, 10)),
}
alone = {n: pd.Series([score(T, n, seed) for seed in range(10)]) for n in [200, 2000]}
rows = {}
for name, graph in graphs.items():
    F, rows[name] = two_hops(*graph), {"edges": graph[1].nnz // 2}
    for n, baseline in alone.items():
        gain = pd.Series([score(F, n, seed) for seed in range(10)]) - baseline
        rows[name] |= {f"gain, {n}": gain.mean(), f"SE, {n}": gain.sem()}
table = pd.DataFrame(rows).T
print(table.round(2).to_string())
gains = table[["gain, 200", "gain, 2000"]]
assert (gains.iloc[:3].abs() < 1.5).all(axis=None) and (gains.iloc[3] < -1.5).all()
assert table["edges"].iloc[-1] < table["edges"].iloc[0] / 4
# END SOLUTION

# %% [markdown] tags=["solution"]
# **Model answer.** The weights hardly matter: the three full graphs are within about a point of
# plain TF-IDF, with few labels or with many. The features are a fixed linear map of the weighted
# counts, so the graph adds no information about a document. It only changes which weights the
# penalty favours. Pruning removes nine tenths of the word–word edges, and costs about three points.
# A likely reason is that the heaviest edges are the chance meetings of rare words, and that with
# fewer edges each of them counts for more. The standard errors cover the draw of the rows from
# these 3,000 sentences, and not the choice of the corpus. The experiment is transductive: the
# vocabulary, the IDF, the PMI and the degrees all come from every sentence, those that are scored
# included. That holds for "TF-IDF alone" too.
#
# **Rubric.** 8: all five, paired, with errors and edge counts. 7: conclusions that follow from the
# student's own table. 5: transductive, with the reason.

# %% [markdown] question="rare_words" points=15
# ## 6. Explain: does NPMI cure the rare words?
#
# A corpus has $10^6$ windows. Words $a$ and $b$ are in one and the same window, and in no other.
# Words $c$ and $d$ are each in 10,000 windows, and share 5,000. Compute the PMI and the NPMI of
# both pairs. Which pair would you trust? Propose a weight that agrees with you, and show that it
# does.

# %% [markdown] tags=["solution"]
# **Model answer.** For $a$ and $b$, PMI is $\ln 10^6 \approx 13.8$, and NPMI is 1. For $c$ and $d$,
# PMI is $\ln 50 \approx 3.9$, and NPMI is $\ln 50 / \ln 200 \approx 0.74$. The ratio falls from 3.5
# to 1.35, but the single meeting still wins. Both measure how strong an association is, and neither
# how much evidence there is. Multiply NPMI by $m / (m + 5)$, where $m$ counts the shared windows:
# the first pair gets 0.17 and the second keeps 0.74. A minimum count would also do.
#
# **Rubric.** 6: the four numbers. 4: strength is not evidence. 5: a weight that reverses the order,
# with its values.
