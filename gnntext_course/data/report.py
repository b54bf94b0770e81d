"""What is in a corpus, and what is amiss with its split."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from gnntext_course._util import Refusal
from gnntext_course.data.corpus import Corpus, copy_key
from gnntext_course.text import tokenize


def describe(corpus: Corpus) -> dict[str, Any]:
    """What `gnntext data` shows."""
    lengths = np.array([len(tokenize(text)) for text in corpus.texts] or [0])
    keys, (train, test) = [copy_key(text) for text in corpus.texts], corpus.split()
    labels = Counter(key for key, _ in set(zip(keys, corpus.labels, strict=True)))
    sizes = np.bincount(
        np.arange(len(corpus)) if corpus.group_numbers is None else corpus.group_numbers
    )
    return (
        corpus.source
        | {
            "documents": len(corpus),
            "unlabeled": len(corpus.unlabeled),
            "classes": dict(Counter(corpus.labels).most_common()),
            "tokens": {
                "least": int(min(lengths)),
                "median": int(np.median(lengths)),
                "most": int(max(lengths)),
            },
            "empty_texts": int(np.sum(lengths[: len(corpus)] == 0)),
            "duplicates": len(keys) - len(labels),
            "texts_with_two_labels": sum(count > 1 for count in labels.values()),
            "groups": {
                "count": len(sizes),
                "largest": int(sizes.max(initial=0)),
                "texts_not_alone": int(sizes[sizes > 1].sum()),
            },
            "split": {"given": corpus.has_test, "train": len(train), "test": len(test)},
            "test_texts_in_training": corpus.overlap(),
            "test_texts_left_out": int(corpus.leaks().sum()),
        }
        | ({} if corpus.links is None else _describe_links(corpus, train))
    )


def _homophily(train: Corpus) -> tuple[float, float, int]:
    """The share of links whose ends have one label, that share by chance, and the links counted.

    By chance, two ends would agree with the sum of the squares of the classes' shares of the ends.
    """
    ends = np.array(train.labels)[train.links[train.links.max(axis=1) < len(train)]]
    shares = np.unique(ends, return_counts=True)[1] / max(ends.size, 1)
    return np.sum(ends[:, 0] == ends[:, 1]) / max(len(ends), 1), float(shares @ shares), len(ends)


def _describe_links(corpus: Corpus, train: Corpus) -> dict[str, Any]:
    """No test label is read. A training part has none."""
    isolated = len(corpus) + len(corpus.unlabeled) - len(np.unique(corpus.links))
    facts: dict[str, Any] = {"links": len(corpus.links), "isolated_documents": isolated}
    *shares, count = _homophily(corpus if corpus.is_test == [] else train)
    found = zip(["homophily", "homophily_by_chance"], shares, strict=True)
    facts |= {name: round(float(x), 3) if count else None for name, x in found}
    return facts | {"links_with_two_labels": count}


def check_testable(corpus: Corpus) -> None:
    """Say why a corpus cannot give two classes to train on and a document to test on."""
    if len(classes := set(corpus.labels)) < 2:
        found = f"{len(corpus)} labelled documents have only {sorted(classes)!r:.80}"
        raise Refusal(f"Training needs at least 2 classes; the {found}.")
    if not corpus.test_mask().any():
        groups = corpus.group_numbers
        distinct = len(set(map(copy_key, corpus.texts) if groups is None else groups))
        copies = f" form {distinct} groups, such as copies, which stay together, and so"
        raise Refusal(
            f"{len(corpus)} documents{copies * (distinct < len(corpus))} leave none to test on; "
            "a class needs 3 or more different texts."
        )


def check_test_labels(corpus: Corpus) -> None:
    if not corpus.is_test:
        return
    pairs = set(zip(corpus.labels, corpus.is_test, strict=True))
    train, test = ({label for label, side in pairs if side == tested} for tested in (False, True))
    if train and test and not train & test:
        raise Refusal(
            f"{corpus.name}: no test label occurs in training. The test rows have "
            f"{sorted(test)!r:.200}, and the training rows {sorted(train)!r:.200}. A label such as "
            "-1 often marks hidden labels: empty those cells, or leave the test rows out."
        )


def is_uneven(corpus: Corpus) -> bool:
    """Whether one class has three quarters of the texts, so that accuracy would mislead."""
    return max(Counter(corpus.labels).values(), default=0) >= 0.75 * len(corpus) > 0


def _labels_in_texts(train: Corpus) -> Iterator[str]:
    """A class is given away if its name is in most of its texts, and in few of the others."""
    some = slice(None, None, len(train) // 2000 + 1)
    texts = [f" {' '.join(tokenize(text))} " for text in train.texts[some]]
    labels, given_away = np.array(train.labels[some], object), []
    for label in (classes := sorted(set(labels))):
        name = " ".join(tokenize(str(label)))
        holds = np.array([f" {name} " in text for text in texts]) & bool(name)
        own, others = holds[labels == label], holds[labels != label]
        if own.sum() >= 3 and own.mean() >= 0.5 and others.sum() <= own.mean() * len(others) / 10:
            given_away.append(label)
    if 2 * len(given_away) >= len(classes) > 1:
        yield (
            f"The texts hold their labels, such as {given_away[0]!r:.60}, so a model can read off "
            "the answer. Remove them, unless new texts will hold them too."
        )


def _links_at_chance(train: Corpus) -> Iterator[str]:
    share, chance, count = _homophily(train)
    error = (chance * (1 - chance) / max(count, 1)) ** 0.5
    if count >= 20 and share <= chance + 2 * error:
        cure = "Check that they name the right rows."
        if share < chance - 3 * error:
            cure = "They join unlike texts, which only docsage can use."
        yield (
            f"The links are no better than chance: {share:.0%} of them join one class, and "
            f"{chance:.0%} of random ones would. {cure}"
        )


def cautions(corpus: Corpus, folded: bool = False) -> list[str]:
    """What in the data could decide a score."""
    train, test = (corpus, corpus) if folded else corpus.split()
    found = [*_labels_in_texts(train), *(() if train.links is None else _links_at_chance(train))]
    untested = {y for y, count in Counter(train.labels).items() if count >= 5} - set(test.labels)
    if len(test) and not corpus.benchmark and (missed := sorted(untested)):
        found.append(f"No test text has the labels {missed!r:.200}, so no score speaks of them.")
    if corpus.has_test and not folded and not corpus.benchmark:
        check_test_labels(corpus)
        if new := sorted(set(test.labels) - set(train.labels)):
            found.append(f"No training text has the test labels {new!r:.200}.")
        if leaks := int(corpus.leaks().sum()):
            found.append(
                f"{leaks:,} of {len(test):,} test texts have a near copy, or another of their "
                "group, among the training texts, and are left out of the score."
            )
    return found
