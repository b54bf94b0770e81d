"""What the classifiers that start from word vectors share: the table, and words new to it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.optim import Optimizer

from gnntext_course._util.errors import warn_of
from gnntext_course.graphs.corpus import Encoded
from gnntext_course.models.shared.base import Groups
from gnntext_course.models.shared.neural import NeuralClassifier
from gnntext_course.text import Document, Vocabulary
from gnntext_course.train import pick_device, seeded
from gnntext_course.vectors import WordVectors, load_vectors, pmi_vectors


class VectorClassifier(NeuralClassifier):
    """An inductive network on word vectors. A subclass writes ``make_network``.

    ``vectors`` is "pmi" (factorised from the training texts), or anything that ``load_vectors``
    takes. After ``fit``, ``coverage_`` is the share of the vocabulary that they hold; other words
    start at zero. A word that training never saw still gets its vector.
    """

    vectors: str | WordVectors = "pmi"
    freeze: bool | None = False  # whether the vectors stay as they are; None: unless "pmi"
    table_speed: float = 1.0  # multiplies the learning rate of vectors that are not frozen
    max_tokens: int | None = None  # longer documents are cut, with a warning

    def make_network(self, dimension: int, classes: int) -> nn.Module:
        """An untrained network from word vectors of this ``dimension`` to a logit per class."""
        raise NotImplementedError

    def _network(self, dimension: int, classes: int) -> nn.Module:
        """The first release taught this name, so a subclass may override either."""
        return self.make_network(dimension, classes)

    def _inputs(self, dataset: Any, rows: np.ndarray, embed: Callable[..., Tensor]) -> tuple:
        """The network's arguments for some rows. ``embed`` maps word numbers to vectors."""
        raise NotImplementedError

    def _build(self) -> None:
        V, dimension = len(self.vocabulary_), self.vectors_.matrix.shape[1]
        freeze = self.vectors != "pmi" if self.freeze is None else self.freeze
        device = pick_device(self.device)
        self.table_ = nn.Embedding.from_pretrained(torch.zeros(V, dimension), freeze).to(device)
        self.network_: Any = self._network(dimension, len(self.classes_)).to(device)

    def fit(
        self,
        texts: Iterable[str],
        labels: Iterable,
        on_epoch: Callable[[], None] | None = None,
        *,
        groups: Groups = None,
    ) -> Self:
        """``on_epoch()`` is called after each epoch, and may call ``predict``."""
        given = load_vectors(self.vectors) if self.vectors != "pmi" else None
        documents, classes = self._prepare(texts, labels, groups=groups)
        self.vectors_ = given or pmi_vectors(documents)
        matrix, self.coverage_ = self.vectors_.lookup(self.vocabulary_.words)
        dataset = self._read(documents, self.vocabulary_)
        self._check(dataset)
        with seeded(self.random_state):
            self._build()
            table, rate = self.table_.weight, self.learning_rate
            table.data.copy_(torch.from_numpy(matrix))
            optimizers: list[Optimizer] = [
                torch.optim.Adam(self.network_.parameters(), rate, fused=True)
            ]
            if table.requires_grad:  # a batch touches few rows, and the step pays for those alone
                optimizers.append(torch.optim.SparseAdam([table], rate * self.table_speed))
            model = nn.ModuleList([self.table_, self.network_])
            lesson = self._lesson(partial(self._logits, dataset, table), classes, optimizers)
            self._learn(model, optimizers, lesson, on_epoch)
        return self

    def _read(self, documents: list[Document], vocabulary: Vocabulary) -> Any:
        """Whatever ``_inputs`` takes its rows from. It is built once for all documents."""
        return self._encode(documents, vocabulary)

    def _check(self, dataset: Any) -> None:
        """Refuse training data from which this model could not learn as it is meant to."""

    def _encode(self, documents: list[Document], vocabulary: Vocabulary) -> Encoded:
        encoded, limit = vocabulary.encode(documents), self.max_tokens
        cut = sum(len(document) > limit for document in encoded) if limit else 0
        warn_of(cut, len(encoded), f"were cut to max_tokens={limit}")
        return [document[:limit] for document in encoded]

    def _logits(self, dataset: Any, table: Tensor, rows: np.ndarray) -> Tensor:
        def embed(words: np.ndarray) -> Tensor:
            return F.embedding(
                torch.as_tensor(words, device=table.device).long(), table, sparse=True
            )

        return self.network_(*self._inputs(dataset, rows, embed))

    def _extend(self, documents: list[Document]) -> tuple[Vocabulary, Tensor]:
        """The trained words and their rows, then the new words that have a vector, and theirs."""
        found = Vocabulary(documents, stop_words=self._dropped()).words
        new = [w for w in found if w in self.vectors_ and w not in self.vocabulary_.index]
        table = self.table_.weight.detach()
        table = torch.cat([table, torch.from_numpy(self.vectors_.lookup(new)[0]).to(table)])
        return Vocabulary([self.vocabulary_.words, new]), table

    @torch.no_grad()
    def _probabilities(self, documents: list[Document]) -> np.ndarray:
        vocabulary, table = self._extend(documents)
        dataset = self._read(documents, vocabulary)
        logits = self._in_batches(partial(self._logits, dataset, table), np.arange(len(documents)))
        return logits.softmax(dim=1).cpu().numpy()
