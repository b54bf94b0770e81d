"""Graph-BERT for texts: each document is a node (chapter 7)."""

from dataclasses import fields
from operator import attrgetter
from typing import Literal

import numpy as np
from scipy import sparse
from torch import Tensor

from gnntext_course._util import check_limit
from gnntext_course.graphs.matrices import Matrix
from gnntext_course.models.graphbert.network import Residual, Subgraphs
from gnntext_course.models.graphbert.tasks import GraphBertLearner
from gnntext_course.models.shared.nodes import Joined, NodeClassifier
from gnntext_course.train import Score


class GraphBertClassifier(NodeClassifier):
    """Graph-BERT on the links between documents, or on their nearest neighbours by cosine.

    Its settings are those of ``GraphBertLearner``, which it holds, with defaults for texts.
    """

    revision = 2
    k: int = 7
    hidden: int = 32
    layers: int = 2
    heads: int = 2
    residual: Residual = "raw"
    embeddings: str = "raw+role+rank+hop"
    position_scale: float = 0.05
    dropout: float = 0.5
    pretraining: Literal["none", "attributes", "structure", "both"] = "none"
    pretraining_epochs: int = 10
    batch_size: int = 256
    learning_rate: float = 0.01
    weight_decay: float = 0.0
    max_epochs: int = 50
    patience: int = 5
    keep_by: Score = "macro_f1"

    @property
    def graph_(self) -> Subgraphs:
        """Each document's context."""
        return self.learner_.graph_

    def _new_learner(self) -> GraphBertLearner:
        return GraphBertLearner(**{f.name: getattr(self, f.name) for f in fields(GraphBertLearner)})

    def _build(self) -> None:
        self.learner_ = learner = self._new_learner()
        learner.graph_ = self.__dict__.pop("graph_")
        for name in ("network_", "head_", "shortcut_"):  # `load` gives their weights to the learner
            self.__dict__.pop(name)
        learner.network_ = learner.make_network(learner.graph_.X.shape[1])
        learner.add_head(len(self.classes_))

    def _fit_nodes(self, X: Matrix, y: np.ndarray) -> Tensor:
        check_limit(X.shape[0], "documents in Graph-BERT's graph")
        self.learner_ = learner = self._new_learner().pretrain(X, self.adjacency_)
        learner.fine_tune(y, *self._validation_split(y))
        self.history_, self.n_parameters_ = attrgetter("history_", "n_parameters_")(learner)
        return learner.logits(np.arange(X.shape[0]))

    def _trained_features(self) -> sparse.csr_array:
        return self.graph_.X

    def _new_logits(self, graph: Joined) -> Tensor:
        new = np.arange(len(graph.old), graph.X.shape[0])
        subgraphs = Subgraphs(graph.X, graph.A, self.k, targets=new)
        return self.learner_.logits(np.arange(len(new)), subgraphs)
