"""Paired intervals over test documents and seeds (chapter 8)."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, stats

from gnntext_course._util import Refusal

Scorer = Callable[[np.ndarray], np.ndarray]  # from weights (documents, draws) to (seeds, draws)


def _by_accuracy(right: np.ndarray) -> Scorer:
    return lambda weights: 100 * right @ weights


def _by_macro_f1(answers: np.ndarray, truth: np.ndarray) -> Scorer:
    """A class's F1 is 2 hits / (2 hits + misses + false alarms), so only mistakes need counting."""
    C, n = max(truth.max(), answers.max()) + 1, len(truth)
    seed, wrong = np.nonzero(answers != truth)
    members = sparse.csr_array((np.ones(n), (truth, range(n))), (C, n))
    missed, alarmed = (
        sparse.csr_array((np.ones(len(wrong)), (C * seed + named, wrong)), (C * len(answers), n))
        for named in (truth[wrong], answers[seed, wrong])
    )

    def score(weights: np.ndarray) -> np.ndarray:
        misses, alarms = ((M @ weights).reshape(len(answers), C, -1) for M in (missed, alarmed))
        hits = members @ weights - misses
        both = 2 * hits + misses + alarms
        return 100 * (2 * hits / both.clip(1e-300)).sum(axis=1) / (both > 0).sum(axis=1)

    return score


def _resample(
    scorers: list[Scorer], seeds: list[int], draws: int, paired: bool, groups: np.ndarray
) -> np.ndarray:
    """Each model's score on redrawn groups of documents, the same for all, and redrawn seeds."""
    rng, G, blocks = np.random.default_rng(0), groups.max() + 1, []
    for start in range(0, draws, 50):
        counts, chosen = [], []
        for _ in range(min(50, draws - start)):
            counts.append(np.bincount(rng.integers(G, size=G), minlength=G)[groups])
            # Drawing all S seeds would give only (S - 1) / S of their variance.
            some = [rng.integers(S, size=max(S - 1, 1)) for S in (seeds[:1] if paired else seeds)]
            chosen.append(some * len(seeds) if paired else some)
        weights = np.ascontiguousarray(np.transpose(counts) / np.sum(counts, axis=1))
        drawn = zip(scorers, map(np.transpose, zip(*chosen, strict=True)), strict=True)
        blocks.append(
            [np.take_along_axis(score(weights), rows, 0).mean(0) for score, rows in drawn]
        )
    return np.hstack(blocks).T


def _doubt(scores: np.ndarray) -> float:
    """The square of a mean's variance over seeds, divided by its degrees of freedom."""
    return scores.var() ** 2 / max(len(scores) - 1, 1) ** 3


def differences(
    correct: Mapping[str, ArrayLike],
    baseline: str,
    draws: int = 2000,
    *,
    truth: np.ndarray | None = None,
    folds: int | None = None,
    paired: bool = False,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Each model's accuracy less the baseline's, in points, with an interval ``low`` to ``high``.

    ``correct[name]`` says which test documents each seed got right, and is (seeds, documents).
    ``p`` is adjusted by Holm's method. Each interval has the level of its step in that method, 95%
    or more, so that it leaves out zero exactly when p < 0.05, which is ``distinguishable``.

    For macro-F1, pass each document's class number as ``truth``, and the predicted numbers in
    ``correct``. Pass the number of ``folds`` if the answers come from a cross-validation. Pass
    ``paired`` if a seed means the same to every model, as it does when it chooses the labels.
    Documents with one value of ``groups``, such as near copies, are drawn together.
    """
    names = [name for name in correct if name != baseline]
    kind = float if truth is None else int
    runs = [np.atleast_2d(np.asarray(correct[name], kind)) for name in [baseline, *names]]
    if len({right.shape[1] for right in runs}) > 1:
        raise Refusal("The models were not tested on the same documents.")
    if paired and len({len(right) for right in runs}) > 1:
        raise Refusal("To be paired, the models need the same seeds.")

    scorers = [_by_accuracy(one) if truth is None else _by_macro_f1(one, truth) for one in runs]
    n = runs[0].shape[1]
    group = np.arange(n) if groups is None else np.unique(groups, return_inverse=True)[1]
    drawn, members = _resample(scorers, [*map(len, runs)], draws, paired, group), np.bincount(group)
    worth = n**2 / (members @ members)  # in independent documents, at the least (Kish, 1965)
    scores = [score(np.full((n, 1), 1 / n))[:, 0] for score in scorers]
    gap = np.array([each.mean() - scores[0].mean() for each in scores[1:]])
    # One document's worth is added, or a tiny test set that always agrees would give certainty.
    sizes = np.array([n]) if truth is None else np.unique(truth, return_counts=True)[1]
    one = 100 / len(sizes) * np.sqrt(np.mean(1.0 / sizes**2))
    error = np.hypot((drawn[:, 1:] - drawn[:, :1]).std(axis=0), one)
    if worth < n:  # a few large groups spread too little when they are redrawn
        error *= np.sqrt(worth / max(worth - 1, 0.5))

    # Few seeds leave the error itself in doubt, so use Student's t (Satterthwaite, 1946).
    first, *others = scores
    doubt = [_doubt(each - first) if paired else _doubt(each) + _doubt(first) for each in others]
    freedom = error**4 / (np.array(doubt) + error**4 / max(worth - 1, 1))
    if folds:  # they share training data, so their errors are alike (Nadeau and Bengio, 2003)
        error *= np.sqrt(1 + folds / (folds - 1))
    t = stats.t(np.maximum(freedom, 1))
    p = 2 * t.sf(abs(gap) / error)

    # Holm: the least of m p-values is multiplied by m, the next by m - 1, ... until one fails.
    order, factor, adjusted = np.argsort(p), np.empty(len(p)), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    factor[order] = len(p) - np.minimum(np.arange(len(p)), np.sum(adjusted < 0.05))
    reach = error * t.isf(0.025 / factor)
    low, high = np.clip([gap - reach, gap + reach], -100, 100)
    columns = {"difference": gap, "low": low, "high": high, "p": adjusted}
    return pd.DataFrame(columns | {"distinguishable": adjusted < 0.05}, index=names)
