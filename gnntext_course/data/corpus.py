"""A corpus of labelled texts, and the ways to divide it."""

import hashlib
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gnntext_course._util import Refusal, check_limit
from gnntext_course.data.groups import deal, hold_out, merged, near_copies, numbered
from gnntext_course.data.links import as_links, undirected


def keep_per_class(labels: Sequence, count: int | np.ndarray, seed: int) -> np.ndarray:
    """A mask of ``count`` members of each class, or all that it has. Larger counts add to it."""
    order = np.random.default_rng(seed).permutation(len(labels))
    shuffled = pd.Series(labels)[order]
    return shuffled.groupby(shuffled).cumcount().sort_index().to_numpy() < count


def copy_key(text: str) -> str:
    """Two texts are copies if they differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


@dataclass(frozen=True, repr=False, eq=False)
class Corpus:
    """Texts and their labels. ``is_test`` marks a given test set. A training part has [].

    ``unlabeled`` holds further texts, for transductive models. ``source`` says how a file was read.
    ``links`` has a row (i, j) for each link, and the documents are numbered ``texts`` first and
    then ``unlabeled``. ``ids`` names them in that order. ``benchmark`` chooses the presets.

    ``groups`` has a value, such as its author, for each of ``texts``. Texts with one value stay on
    one side of every split, and so do near copies, unless ``groups_complete`` says to seek none.
    """

    name: str
    texts: list[str]
    labels: list[str]
    is_test: list[bool] | None = None
    unlabeled: list[str] = field(default_factory=list)
    source: dict[str, Any] = field(default_factory=dict)
    links: Any = None
    ids: list[str] | None = None
    benchmark: str = ""
    groups: Any = None
    groups_complete: bool = False

    def __post_init__(self) -> None:
        if len(self.texts) != len(self.labels):
            raise Refusal(f"There are {len(self.texts)} texts but {len(self.labels)} labels.")
        if self.is_test is not None:
            object.__setattr__(self, "is_test", [*map(bool, self.is_test)] * any(self.is_test))
        if self.groups is not None and len(self.groups) != len(self):
            raise Refusal(f"There are {len(self)} texts but {len(self.groups)} values of groups.")
        if self.links is not None:
            object.__setattr__(self, "links", as_links(self.links, len(self) + len(self.unlabeled)))

    def __eq__(self, other: object) -> bool:
        facts = attrgetter("name", "labels", "is_test")
        same = isinstance(other, Corpus) and self.fingerprint() == other.fingerprint()
        return same and facts(self) == facts(other)

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"Corpus({self.name!r}, {len(self)} documents, {len(set(self.labels))} classes)"

    @cached_property
    def group_numbers(self) -> np.ndarray | None:
        """The group of each text, near copies included. None if each text is on its own."""
        found = np.arange(len(self)) if self.groups is None else numbered(self.groups)
        if not self.groups_complete:
            found = merged(found, near_copies(self.texts))
        return found if found.max(initial=-1) + 1 < len(self) else None

    def with_test(self, mask: np.ndarray) -> "Corpus":
        """The same corpus, with the documents at which a mask is true as its given test set."""
        return replace(self, is_test=mask.tolist(), groups=self.group_numbers, groups_complete=True)

    def _arrange(
        self, labelled: np.ndarray, before: ArrayLike = (), after: ArrayLike = ()
    ) -> "Corpus":
        """Some rows with their labels, and others without, before and after ``unlabeled``."""
        texts, n = [*self.texts, *self.unlabeled], len(labelled)
        order = np.r_[labelled, before, len(self) : len(texts), after].astype(int)
        new = np.full(len(texts), -1)
        new[order] = range(len(order))
        links = None if self.links is None else new[self.links]
        return replace(
            self,
            texts=[texts[i] for i in labelled],
            labels=[self.labels[i] for i in labelled],
            is_test=self.is_test and [self.is_test[i] for i in labelled],
            unlabeled=[texts[i] for i in order[n:]],
            source={},
            links=None if links is None else links[links.min(axis=1) >= 0],
            ids=self.ids and [self.ids[i] for i in order],
            groups=None if self.groups is None else np.asarray(self.groups, object)[labelled],
        )

    def _as_mask(self, mask: np.ndarray) -> np.ndarray:
        given = np.asarray(mask)
        if given.shape != (len(self),) or not np.isin(given, [False, True]).all():
            raise Refusal(
                f"A mask is True or False for each of the {len(self):,} documents. From row "
                "numbers, make one with numpy.isin(range(len(corpus)), rows)."
            )
        return given.astype(bool)

    def select(self, mask: np.ndarray) -> "Corpus":
        """The documents at which a Boolean mask is true, in their order, and their links."""
        return self._arrange(np.flatnonzero(self._as_mask(mask)))

    def hide(self, mask: np.ndarray) -> "Corpus":
        """Move some documents to the front of ``unlabeled``. Every link stays."""
        mask = self._as_mask(mask)
        return self._arrange(np.flatnonzero(~mask), before=np.flatnonzero(mask))

    def sample(self, size: int, seed: int = 0) -> "Corpus":
        """About ``size`` documents, with the classes in the same proportions."""
        sample = self.select(~hold_out(self.labels, max(0, 1 - size / len(self)), seed))
        if self.links is not None and len(sample.links) < len(self.links):
            kept = f"The sample keeps {len(sample.links):,} of {len(self.links):,} links."
            warnings.warn(f"{kept} To use fewer labels and every link, use hide.", stacklevel=2)
        return sample

    def _distinct(self) -> tuple[list, np.ndarray | None, np.ndarray]:
        """The label and the group of each distinct text, and which of them each document is."""
        keys = [copy_key(text) for text in self.texts]
        which, groups = numbered(keys), self.group_numbers
        labels = list(dict(zip(keys, self.labels, strict=True)).values())
        first = np.unique(which, return_index=True)[1]
        return labels, None if groups is None else groups[first], which

    @property
    def has_test(self) -> bool:
        """Whether a test set is given."""
        return bool(self.is_test)

    def test_mask(self) -> np.ndarray:
        """The given test set, or else a fixed fifth of each class, in whole groups."""
        if self.has_test:
            return np.array(self.is_test, dtype=bool)
        labels, groups, which = self._distinct()
        return hold_out(labels, 0.2, 0, groups)[which]

    def split(self, transductive: bool = False) -> tuple["Corpus", "Corpus"]:
        """Training and test documents, by ``test_mask``, each with the links among them.

        With ``transductive`` the first also has the test texts, last in ``unlabeled``, and so
        keeps every link.
        """
        marked = self.with_test(is_test := self.test_mask())
        shown = np.flatnonzero(is_test & transductive)
        test = replace(marked.select(is_test), is_test=None)
        return marked._arrange(np.flatnonzero(~is_test), after=shown), test

    def folds(self, count: int) -> list["Corpus"]:
        """The corpus ``count`` times, each with its share of every class as the test set."""
        labels, groups, which = self._distinct()
        most = len(labels if groups is None else set(groups))
        if not isinstance(count, int | np.integer) or not 2 <= count <= most:
            raise Refusal(
                f"folds must be from 2 to the {most} distinct texts or groups: {count!r}."
            )
        check_limit(int(count) * len(self), "documents in all the folds")
        if "time_column" in self.source:
            raise Refusal("Folds would train on later texts. Give --folds or --time-column.")
        if self.has_test:
            warnings.warn("The folds take the place of the given test set.", stacklevel=3)
        fold = deal(labels, count, groups)[which]
        return [self.with_test(fold == k) for k in range(count)]

    def overlap(self) -> int:
        """How many test texts are copies of a training text."""
        train, test = self.split()
        known = set(map(copy_key, train.texts))
        return sum(copy_key(text) in known for text in test.texts)

    def leaks(self) -> np.ndarray:
        """A mask of the test texts whose group has a training text. A given split can have some."""
        if (groups := self.group_numbers) is None:
            return np.zeros(len(self), bool)
        is_test = self.test_mask()
        return is_test & np.isin(groups, groups[~is_test])

    def without_leaks(self) -> "Corpus":
        """The same, with its test set marked, and the ``leaks`` moved to ``unlabeled``."""
        marked = self.with_test(self.test_mask())
        if (leaks := marked.leaks()).sum() == sum(marked.is_test or ()) > 0:
            raise Refusal(
                f"Each of the {leaks.sum():,} test texts has a near copy, or another of its group, "
                "among the training texts, so none can be scored. Give a test set of new texts."
            )
        return marked.hide(leaks)

    def fingerprint(self) -> str:
        """A short hash that changes with any text, label or link."""
        content = json.dumps([[*self.texts], [*map(str, self.labels)], *self.unlabeled]).encode()
        links = b"" if self.links is None else undirected(self.links).astype("<i8")
        return hashlib.sha256(content + bytes(links)).hexdigest()[:16]
