"""What the classifiers on one graph of documents and words share (chapter 4)."""

import numpy as np
from scipy import sparse

from gnntext_course._util import Refusal, check_limit
from gnntext_course.graphs.corpus import Counting, corpus_graph, fold_in_edges, positive_pmi, tfidf
from gnntext_course.graphs.documents import Edges
from gnntext_course.graphs.matrices import Matrix, degrees, shuffle_edges
from gnntext_course.models.shared.base import TextClassifier
from gnntext_course.text import Document


class CorpusGraphClassifier(TextClassifier):
    """Its nodes are the texts, the ``unlabeled`` texts and ``vocabulary_.words``, in that order."""

    family = "graph"
    transductive = True
    window: int = 20
    edges: Edges = "window"  # between words; "none" and "random" are controls
    counting: Counting = "windows"

    def word_edges(self, documents: list[Document]) -> Matrix:
        """The weights between ``vocabulary_.words``: positive PMI, unless you override this.

        Return a symmetric matrix, sparse or dense. The controls apply to it too.
        """
        encoded = self.vocabulary_.encode(documents)
        return positive_pmi(encoded, len(self.vocabulary_), self.window, self.counting)

    def _build_graph(self, documents: list[Document]) -> sparse.csr_array:
        V = len(self.vocabulary_)
        check_limit(len(documents) + V, "nodes in the corpus graph")
        check_limit((len(documents) + V) * len(self.classes_), "pairs of a node and a class")
        T, self.idf_ = tfidf(self._counts(documents))
        P = sparse.csr_array((V, V) if self.edges == "none" else self.word_edges(documents))
        x = np.random.default_rng(0).random(V)  # P x = Pᵀ x tests symmetry without a copy of P
        if P.shape != (V, V) or P.min() < 0 or not np.allclose(P @ x, P.T @ x, rtol=1e-4):
            raise Refusal(f"word_edges must be {V} by {V}, symmetric, and nowhere negative.")
        own = type(self).word_edges is not CorpusGraphClassifier.word_edges
        if own and self.edges != "none" and not P.count_nonzero():
            raise Refusal("word_edges gave no edge. For a graph with none, set edges='none'.")
        A = corpus_graph(T, shuffle_edges(P, self.random_state) if self.edges == "random" else P)
        self.word_degrees_, self.n_edges_ = degrees(A)[-V:] + 1, A.nnz // 2
        return A

    def _edges_of_new(self, documents: list[Document]) -> tuple[sparse.csr_array, np.ndarray]:
        """New documents' rows of Â, at the words, and their degrees."""
        return fold_in_edges(tfidf(self._counts(documents), self.idf_)[0], self.word_degrees_)
