"""What the classifiers whose nodes are documents share: features, edges, and new documents."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import softmax
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted
from torch import Tensor

from gnntext_course._util import Refusal, check_limit
from gnntext_course.data.links import Links, as_ids, as_links, links_of_new
from gnntext_course.embeddings import ENCODER
from gnntext_course.graphs.context import nearest_neighbors
from gnntext_course.graphs.matrices import Matrix, adjacency_matrix, shuffle_edges
from gnntext_course.models.linear import calibrated, margins
from gnntext_course.models.shared.base import Groups, TextClassifier
from gnntext_course.models.shared.explanation import Explanation
from gnntext_course.models.shared.features import Features, chosen_features
from gnntext_course.text import Document


class Joined(NamedTuple):
    """The trained graph's nodes ``old``, and after them some new documents."""

    X: sparse.csr_array
    A: sparse.csr_array  # row i says whom node i hears
    old: np.ndarray
    alone: np.ndarray  # for each new document, whether its text alone is to classify it


class NodeClassifier(TextClassifier):
    """Each document is a node. ``edges="auto"`` is the links, or with none the nearest neighbours.

    "none", "random" and, for the neighbours, "random-neighbors" are controls. A text that is passed
    to ``predict`` hears the documents that it is linked to, or in a graph of neighbours the nodes
    most like it. Those edges run one way, and so change no trained node. If the graph is one of
    links and none leads from the text to it, an SVM on the same features classifies the text.
    """

    family = "graph"
    transductive = True
    arrival_revision = 2  # as `revision`, for what only the texts given to `predict` depend on
    edges: Literal["auto", "links", "neighbors", "none", "random", "random-neighbors"] = "auto"
    neighbors: int = 5
    features: Features = "tfidf"
    encoder: str = ENCODER  # a name on the Hugging Face hub, or a folder
    device: str = "auto"

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable,
        unlabeled: Iterable[str] | None = None,
        links: Links | None = None,
        ids: Iterable | None = None,
        *,
        groups: Groups = None,
    ) -> Self:
        """``links`` are pairs of document numbers, counting ``texts`` and then ``unlabeled``.

        The labels of the ``unlabeled`` texts are then in ``transduction_``. Later documents link
        to these by their ``ids``, which are those numbers unless you give others.
        """
        documents, y = self._prepare(texts, labels, unlabeled, groups)
        pairs = as_links(() if links is None else links, len(documents))
        check_limit(len(documents) * len(self.classes_), "pairs of a node and a class")
        self.ids_ = as_ids(ids, len(documents))
        self.linked_ = len(pairs) > 0 and self.edges in ("auto", "links", "random")
        X = self._features(documents, fit=True).astype(np.float32)
        self.adjacency_ = self._join(X, pairs)
        self.text_model_ = self._fit_text_model(X[: len(y)], y) if self.linked_ else None
        self._transduce(self._fit_nodes(X, y)[len(y) :])
        return self

    def predict_proba(
        self, texts: Iterable[str], links: Links | None = None, ids: Iterable | None = None
    ) -> np.ndarray:
        """``links`` join the new texts to the trained documents and to each other, by their ids.

        With no ``ids``, the new texts are numbered on from the trained documents.
        """
        documents = self._new_documents(texts)
        if not documents:
            return np.empty((0, len(self.classes_)))
        graph = self._joined(documents, links, ids)
        P = self._new_logits(graph).softmax(dim=1).numpy()
        if graph.alone.any():
            X = graph.X[len(graph.old) :][graph.alone]
            P[graph.alone] = softmax(margins(self.text_model_, X), axis=1)
        return P

    def predict(
        self, texts: Iterable[str], links: Links | None = None, ids: Iterable | None = None
    ) -> np.ndarray:
        """The most probable label of each text."""
        best = self.predict_proba(texts, links, ids).argmax(axis=1)
        return self.classes_[best]

    def explain_all(
        self, texts: Iterable[str], links: Links | None = None, ids: Iterable | None = None
    ) -> Iterator[Explanation]:
        """Of these models, only the linear ``docsgc`` and ``docsage`` can explain."""
        return super().explain_all(texts)

    def linked_ids(self) -> list[str]:
        """The ids of the documents to which new ones can be linked."""
        check_is_fitted(self)
        if not self.ids_:
            raise Refusal("This model was saved without ids. Train it again to give it links.")
        if not self.linked_:
            raise Refusal("This model was trained without links, so it cannot use any.")
        return self.ids_

    def _needs_known_words(self) -> bool:
        return self.features == "tfidf"

    def _features(self, documents: list[Document], fit: bool = False) -> Matrix:
        return chosen_features(self, super()._features, documents, fit)

    def _fit_text_model(self, X: Matrix, y: np.ndarray) -> LinearSVC:
        svm = LinearSVC(class_weight=self.class_weight, random_state=self.random_state)
        return calibrated(svm.fit(X, y), X, y, *self._validation_split(y))

    def _fit_nodes(self, X: Matrix, y: np.ndarray) -> Tensor:
        """Train on the first ``len(y)`` nodes, and give every node's logits, on the CPU."""
        raise NotImplementedError

    def _new_logits(self, graph: Joined) -> Tensor:
        """The logits of the graph's new documents, on the CPU."""
        raise NotImplementedError

    def _reach(self) -> int | None:
        """The steps over which a node's words can affect another. None: the whole graph."""
        return None

    def _trained_features(self) -> sparse.csr_array:
        return vars(self)["X_"]

    def _neighbors(self, nodes: int) -> int:
        """In a tiny corpus there are fewer, or every document would hear the same."""
        return 0 if self.edges == "none" else min(self.neighbors, max(nodes // 4, 1))

    def _join(self, X: Matrix, links: np.ndarray) -> sparse.csr_array:
        if self.edges == "links" and not len(links):
            raise Refusal("edges='links' needs a corpus with links. Give --links.")
        if self.edges == "none":
            return sparse.csr_array((X.shape[0],) * 2, dtype=np.float32)
        if self.linked_:
            A = adjacency_matrix(links, X.shape[0])
        else:
            check_limit(X.shape[0], "documents in the search for neighbours")
            count = self._neighbors(X.shape[0])
            A = nearest_neighbors(X, X, count and count + 1)  # one is the document itself
        A = sparse.triu(A + A.T, k=1, format="csr").sign().astype(np.float32)
        return shuffle_edges(A, self.random_state).sign() if "random" in self.edges else A + A.T

    def _heard(self, links: Links | None, ids: Iterable | None, n: int) -> sparse.csr_array:
        """A row for each new document: whom it is linked to, of the trained nodes and the new."""
        N, pairs = self.adjacency_.shape[0], np.empty((0, 2), int)
        if links is not None:
            pairs = links_of_new(links, self.linked_ids(), as_ids(ids, n, first=N))
        return sparse.csr_array(adjacency_matrix(pairs, N + n)[N:].sign(), dtype=np.float32)

    def _joined(
        self, documents: list[Document], links: Links | None, ids: Iterable | None
    ) -> Joined:
        new, N = self._features(documents).astype(np.float32), self.adjacency_.shape[0]
        heard = self._heard(links, ids, len(documents))
        _, part = connected_components(heard[:, N:], directed=False)
        alone = ~np.isin(part, part[heard[:, :N].sum(axis=1) > 0])
        if self.text_model_ is None and alone.any():  # they hear the documents most like them
            near = nearest_neighbors(new, self._trained_features(), self._neighbors(N))
            near.resize(heard.shape)
            heard = (heard + sparse.diags_array(alone * 1.0) @ near.sign()).astype(np.float32)
            alone = np.zeros_like(alone)
        if "random" in self.edges:  # a control has the wrong neighbours here too
            i, j = heard.nonzero()
            j = np.random.default_rng(self.random_state).permutation(N)[j % N]
            heard = sparse.csr_array((np.ones(len(i), np.float32), (i, j)), heard.shape)
        old, reach = np.unique(heard.indices[heard.indices < N]), self._reach()
        for _ in range(reach or 0):  # the farthest are there for their neighbours' degrees
            old = np.union1d(old, self.adjacency_[old].indices)
        if reach is None:
            old = np.arange(N)
        blocks = [[self.adjacency_[old][:, old], None], [heard[:, old], heard[:, N:]]]
        X = sparse.vstack([self._trained_features()[old], sparse.csr_array(new)], "csr")
        return Joined(X, sparse.block_array(blocks, format="csr"), old, alone)
