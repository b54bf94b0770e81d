"""Plots of training and of its results."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.decomposition import PCA

from gnntext_course.plots.style import COLORS, MARKERS, axes, legible, literal
from gnntext_course.tools.records.files import Record
from gnntext_course.tools.records.identity import by_model


def plot_history(history: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Training and validation loss by epoch, and the epoch whose weights were kept."""
    ax = axes(ax)
    ax.plot(history["loss"], color=COLORS[0], label="training")
    if "val_loss" in history:
        ax.plot(history["val_loss"], "--", color=COLORS[3], label="validation")
    ax.axvline(history["kept"].idxmax(), color="0.4", linestyle=":", label="epoch kept")
    ax.set(xlabel="epoch", ylabel="loss")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return ax


def plot_embeddings(
    vectors: np.ndarray, labels: Sequence[object] | np.ndarray, ax: Axes | None = None
) -> Axes:
    """Vectors on their first two principal components, marked by label."""
    ax, labels = axes(ax), np.asarray(labels)
    xy = PCA(2, random_state=0).fit_transform(np.asarray(vectors))
    for k, label in enumerate(np.unique(labels)):
        x, y = xy[labels == label].T
        look: dict[str, Any] = {"color": COLORS[k % 8], "marker": MARKERS[k % 7], "linewidths": 0}
        ax.scatter(x, y, s=12, alpha=0.6, label=literal(label), **look)
    ax.set(xticks=[], yticks=[], xlabel="first component", ylabel="second component")
    ax.legend(markerscale=1.8, fontsize=9)
    return legible(ax)


def _scores(runs: Any) -> tuple[pd.DataFrame, str]:
    """A row for each run, with its ``name`` and its ``score``; and the title of that score."""
    metric = getattr(runs, "metric", "accuracy")
    if isinstance(runs, pd.DataFrame):
        runs = [run.dropna().to_dict() for _, run in runs.iterrows()]
    table = pd.DataFrame(run | {"name": n} for n, seeds in by_model(runs).items() for run in seeds)
    title = "test accuracy (%)" if metric == "accuracy" else "test macro-F1 (%)"
    return table.assign(score=100 * table[metric]), title


def plot_comparison(runs: Iterable[Record] | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Test scores on one corpus: a mark for each seed, and a bar at each model's mean."""
    table, title = _scores(runs)
    order = list(table["name"].unique())
    ax = axes(ax, (6.4, 1.4 + 0.4 * len(order)))
    height, percent = table["name"].map(order.index), table["score"]
    for k, setting in enumerate(["inductive", "transductive"]):
        if (rows := table["setting"] == setting).any():
            look: dict[str, Any] = {"color": COLORS[k], "marker": MARKERS[k], "alpha": 0.7}
            ax.scatter(percent[rows], height[rows], label=setting, **look)
    means = percent.groupby(height).mean()
    ax.scatter(means, means.index, marker="|", s=300, color="black", label="mean")
    ax.set_yticks(range(len(order)), [literal(name) for name in order])
    ax.set(xlabel=title, ylim=(len(order) - 0.5, -0.5))
    ax.set_title(literal(table["corpus"].iloc[0]))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return legible(ax)


def plot_learning_curve(comparison: Any, ax: Axes | None = None) -> Axes:
    """Each model's mean score and its deviation, from ``compare`` with ``labels_per_class``."""
    tables, titles = zip(*map(_scores, comparison.parts()), strict=True)
    table, ax = pd.concat(tables), axes(ax, (7, 3.6))
    table["labels"] = [split["train"] for split in table["split"]]
    for k, (name, rows) in enumerate(table.groupby("name", sort=False)):
        curve = rows.groupby("labels")["score"].agg(["mean", "std"])
        look: dict[str, Any] = {"color": COLORS[k % 8], "marker": MARKERS[k % 7], "capsize": 2}
        marked = name + "*" * (rows["setting"].iloc[0] == "transductive")
        ax.errorbar(curve.index, curve["mean"], curve["std"], label=literal(marked), **look)
    ax.set(xscale="log", xlabel="training labels (* transductive)", ylabel=titles[0])
    ax.set_xticks(table["labels"].unique(), table["labels"].unique())
    ax.minorticks_off()
    ax.set_title(literal(table["corpus"].iloc[0]))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return legible(ax)
