"""Is one model really better than another? Paired intervals, and a verdict (chapter 8)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from gnntext_course.models import MODELS
from gnntext_course.results import Record, unpack_correct


def _resample(runs: list[np.ndarray], draws: int) -> np.ndarray:
    """Each model's accuracy on redrawn documents, the same for all, and redrawn seeds."""
    rng, n, scores = np.random.default_rng(0), runs[0].shape[1], np.empty((draws, len(runs)))
    for draw in range(draws):
        weights = np.bincount(rng.integers(n, size=n), minlength=n) / n
        for k, right in enumerate(runs):
            # Drawing all S seeds would give only (S - 1) / S of their variance.
            seeds = rng.integers(len(right), size=max(len(right) - 1, 1))
            scores[draw, k] = (right @ weights)[seeds].mean()
    return scores


def differences(correct: Mapping[str, ArrayLike], baseline: str, draws: int = 2000) -> pd.DataFrame:
    """Each model's accuracy less the baseline's, in points, with an interval ``low`` to ``high``.

    ``correct[name]`` says which test documents each seed got right, and is (seeds, documents).
    ``p`` is adjusted by Holm's method. Each interval has the level of its step in that method, 95%
    or more, so that it leaves out zero exactly when p < 0.05, which is ``distinguishable``.
    """
    names = [name for name in correct if name != baseline]
    runs = [100 * np.atleast_2d(np.asarray(correct[name], float)) for name in [baseline, *names]]
    if len({right.shape[1] for right in runs}) > 1:
        raise ValueError("The models were not tested on the same documents.")
    scores = _resample(runs, draws)
    gap = np.array([right.mean() - runs[0].mean() for right in runs[1:]])
    # One document's worth is added, or a tiny test set that always agrees would give certainty.
    error = np.hypot((scores[:, 1:] - scores[:, :1]).std(axis=0), 100 / runs[0].shape[1])

    # Few seeds leave the error itself in doubt, so use Student's t (Satterthwaite, 1946).
    doubt = np.array([r.mean(axis=1).var() ** 2 / max(len(r) - 1, 1) ** 3 for r in runs])
    freedom = error**4 / (doubt[1:] + doubt[0] + error**4 / max(runs[0].shape[1] - 1, 1))
    t = stats.t(np.maximum(freedom, 1))
    p = 2 * t.sf(abs(gap) / error)

    # Holm: the least of m p-values is multiplied by m, the next by m - 1, ... until one fails.
    order, factor, adjusted = np.argsort(p), np.empty(len(p)), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    factor[order] = len(p) - np.minimum(np.arange(len(p)), np.sum(adjusted < 0.05))
    reach = error * t.isf(0.025 / factor)
    columns = {"difference": gap, "low": gap - reach, "high": gap + reach, "p": adjusted}
    return pd.DataFrame(columns | {"distinguishable": adjusted < 0.05}, index=names)


def verdict(records: Sequence[Record]) -> str:
    """What one comparison shows, in plain words. Empty if it has only one model.

    The baseline is not chosen by its score: it is svm, or else the first model without a graph.
    """
    groups = defaultdict(list)  # the seeds of each model, or of each variant if it has several
    for run in records:
        alone = all(r["variant"] == run["variant"] for r in records if r["model"] == run["model"])
        groups[run["model"] if alone else f"{run['model']} {run['variant']}".strip()].append(run)
    if len(groups) < 2:
        return ""
    if len({run["split"]["fingerprints"][1] for run in records}) > 1:
        raise ValueError("The models were not tested on the same documents.")
    if any(len({run["seed"] for run in runs}) < len(runs) for runs in groups.values()):
        raise ValueError("A model has two runs with one seed. Pass the records of one comparison.")
    correct = {name: [unpack_correct(run) for run in runs] for name, runs in groups.items()}
    setting = {name: runs[0]["setting"] for name, runs in groups.items()}
    is_graph = {name: MODELS[runs[0]["model"]].family == "graph" for name, runs in groups.items()}
    baseline = min(groups, key=lambda name: (name.split()[0] != "svm", is_graph[name]))
    table = differences(correct, baseline).sort_values("difference", ascending=False)

    def gap(name: str) -> str:
        return "{difference:+z.1f} points ({low:+z.1f} to {high:+z.1f})".format(**table.loc[name])

    def marked(name: str) -> str:
        return f"{name} (transductive)" if setting[name] == "transductive" else name

    better = table.index[table["distinguishable"] & (table["difference"] > 0)]
    worse = table.index[table["distinguishable"] & (table["difference"] < 0)]
    lines = [f"Against {marked(baseline)}, with 95% intervals widened by Holm's method:"]
    for name in table.index:
        word = "better" if name in better else "worse" if name in worse else "not distinguishable"
        lines.append(f"  {marked(name)}: {gap(name)}, {word}")
    if len(set(setting.values())) > 1:
        lines.append("Transductive models saw the test texts in training; inductive ones did not.")
    if min(map(len, correct.values())) == 1:
        lines.append("With one seed, the intervals leave out the luck of training.")

    graphs = [name for name in table.index if is_graph[name] and not is_graph[baseline]]
    kind, rivals = ("graph model", graphs) if graphs else ("other model", list(table.index))
    if winners := [name for name in rivals if name in better]:
        ending = f"{marked(winners[0])} beats {marked(baseline)} here, by {gap(winners[0])}."
    else:
        claim = "beats" if any(name in worse for name in rivals) else "is distinguishable from"
        ending = f"no {kind} {claim} {marked(baseline)} here. "
        ending += f"The best is {marked(rivals[0])}, at {gap(rivals[0])}."
    if winners and graphs:
        control = "neighbors=0" if winners[0].startswith("graphbert") else "edges=none"
        lines.append(f"A graph model can win for other reasons. To check, add --set {control}.")
    return "\n".join([*lines, f"Verdict: {ending}"])
