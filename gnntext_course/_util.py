"""Plumbing with nothing to teach: errors, limits, progress bars, whole files and macro-F1."""

import os
import secrets
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm


class Refusal(ValueError):
    """The input is at fault, and the message says what to do about it."""


class Unavailable(Refusal, RuntimeError):
    """The input needs an extra that is not installed, or a newer release."""


class Caution(UserWarning):
    """A warning that could decide a comparison, and so goes into its records and its verdict."""


def warn_of(count: int, total: int, what: str) -> None:
    """Say what is so of ``count`` texts, if any. Where they are most, it is a ``Caution``."""
    if count:
        kind = Caution if count > total / 2 else UserWarning
        warnings.warn(f"{count} of {total} texts {what}.", kind, stacklevel=4)


LIMITS = {
    "bytes in the data": (200_000_000, "Use a part of it."),
    "bytes in a class's download": (20_000_000_000, "Unpack it, and name the folder."),
    "rows": (6_000_000, "Delete stray and empty rows, or use a part of the table."),
    "columns": (1_000, "Put quotes around texts that hold the separator."),
    "cells, counting the empty ones": (20_000_000, "Delete stray cells and unused columns."),
    "characters in one text": (1_000_000, "Cut it into parts."),
    "runs in one comparison": (10_000, "Use fewer seeds."),
    "settings in one search": (1_000, "Try fewer values."),
    "documents in all the folds": (20_000_000, "Use fewer folds."),
    "nodes in the corpus graph": (500_000, "Raise min_count, use fewer texts, or use texting."),
    "pairs of words in shared windows": (50_000_000, "Raise min_count, or lower window."),
    "documents in Graph-BERT's graph": (100_000, "Use fewer texts, or another model."),
    "documents in the search for neighbours": (100_000, "Give links, or use fewer texts."),
    "edges for docgcn": (2_000_000, "Use docsgc."),
    "dense features for a network of your own": (250_000_000, "Raise min_count."),
    "weights in the table of words": (400_000_000, "Raise min_count, or lower hidden."),
    "weights in a linear model": (100_000_000, "Raise min_count, or merge classes."),
    "weights for logreg": (30_000_000, "Raise min_count, merge classes, or use svm."),
    "weights for L-BFGS": (10_000_000, "Raise min_count, merge classes, or use svm."),
    "pairs of a node and a class": (50_000_000, "Use fewer texts, or merge classes."),
}


def check_limit(count: int, what: str) -> None:
    limit, remedy = LIMITS[what]
    if count > limit:
        raise Refusal(f"There are at least {count:,} {what}; the limit is {limit:,}. {remedy}")


def progress_bar(**options: Any) -> tqdm:
    """A bar in a terminal or a notebook, silent in a log file or with ``TQDM_DISABLE=1``."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        options["disable"] = True
    return tqdm(leave=False, **options)


def macro_f1(truth: np.ndarray, answers: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The mean of 2 hits / (members + answers), over the classes that have either."""
    C = max(truth.max(), answers.max()) + 1
    weights = np.ones(len(truth)) if weights is None else weights
    hits = np.bincount(truth, weights * (answers == truth), C)
    both = np.bincount(truth, weights, C) + np.bincount(answers, weights, C)
    return float(np.mean(2 * hits[both > 0] / both[both > 0]))


def write_whole(path: Path, content: bytes) -> None:
    """Write and then rename, so that an interruption leaves the old file or the new one."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")  # no other writer has this name
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
