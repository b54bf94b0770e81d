"""Plots of training and of its results."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.decomposition import PCA

from gnntext_course.plots.style import COLORS, MARKERS, axes, legible, literal
from gnntext_course.results import Record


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
    vectors: np.ndarray, labels: Sequence[Any] | np.ndarray, ax: Axes | None = None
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


def plot_comparison(runs: Iterable[Record] | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Test accuracy on one corpus: a mark for each seed, and a bar at each model's mean."""
    table = pd.DataFrame(runs)
    names = (table["model"] + " " + table["variant"]).str.strip()
    order = list(names.unique())
    ax = axes(ax, (6.4, 1.4 + 0.4 * len(order)))
    height, percent = names.map(order.index), 100 * table["accuracy"]
    for k, setting in enumerate(["inductive", "transductive"]):
        if (rows := table["setting"] == setting).any():
            look: dict[str, Any] = {"color": COLORS[k], "marker": MARKERS[k], "alpha": 0.7}
            ax.scatter(percent[rows], height[rows], label=setting, **look)
    means = percent.groupby(height).mean()
    ax.scatter(means, means.index, marker="|", s=300, color="black", label="mean")
    ax.set_yticks(range(len(order)), [literal(name) for name in order])
    ax.set(xlabel="test accuracy (%)", ylim=(len(order) - 0.5, -0.5))
    ax.set_title(literal(table["corpus"].iloc[0]))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return legible(ax)
