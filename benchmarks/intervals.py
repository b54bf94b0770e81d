"""How often the verdict errs, in the tests' simulation with more trials."""

import runpy

import numpy as np
from common import ROOT, report, size

from gnntext_course.intervals import differences

tests = runpy.run_path(str(ROOT / "tests/test_intervals.py"))
simulate = tests["simulate"]


def called_different(
    trials: int, accuracies: list[float], seeds: int, seed_deviation: float, documents: int
) -> dict:
    rng = np.random.default_rng(0)
    studies = (simulate(rng, accuracies, seeds, seed_deviation, documents) for _ in range(trials))
    found = [differences(runs, "0", draws=500)["distinguishable"].any() for runs in studies]
    design: dict = {"accuracies": accuracies, "seeds": seeds, "seed_deviation": seed_deviation}
    return design | {"documents": documents, "trials": trials, "share": float(np.mean(found))}


def by_macro_f1(trials: int, shares: list[float], seeds: int, documents: int) -> dict:
    rng = np.random.default_rng(0)
    studies = (tests["simulate_answers"](rng, shares, seeds, documents) for _ in range(trials))
    found = [differences(r, "0", 200, truth=truth)["distinguishable"].any() for r, truth in studies]
    design: dict = {"shares": shares, "seeds": seeds, "documents": documents, "trials": trials}
    return design | {"share": float(np.mean(found))}


def by_folds(trials: int, folds: int, documents: int, signal: float) -> dict:
    """``naive`` takes the documents for independent, as if there were one training set."""
    rng = np.random.default_rng(0)
    studies = [tests["simulate_folds"](rng, folds, documents, signal) for _ in range(trials)]
    design: dict = {"folds": folds, "documents": documents, "signal": signal, "trials": trials}
    for name, count in {"share": folds, "naive": None}.items():
        found = [differences(r, "0", 200, folds=count)["distinguishable"].any() for r in studies]
        design[name] = float(np.mean(found))
    return design


def by_groups(trials: int, count: int, spread: float, seeds: int) -> dict:
    """``naive`` draws the documents one by one."""
    rng = np.random.default_rng(0)
    studies = [tests["simulate_groups"](rng, count, spread, seeds) for _ in range(trials)]
    design: dict = {"groups": count, "spread": spread, "seeds": seeds, "trials": trials}
    for name, whole in {"share": True, "naive": False}.items():
        found = [
            differences(r, "0", 200, groups=g if whole else None)["p"].item() < 0.05
            for r, g in studies
        ]
        design[name] = float(np.mean(found))
    return design


def drawn_labels(trials: int, gain: float, seeds: int) -> dict:
    """The share of trials that find a difference, with the seeds paired and with them apart."""
    rng = np.random.default_rng(0)
    draw = tests["simulate_drawn_labels"]
    studies = [draw(rng, [0.6, 0.6 + gain], seeds, 440) for _ in range(trials)]
    design: dict = {"gain": gain, "seeds": seeds, "trials": trials}
    for name, paired in {"share": True, "unpaired": False}.items():
        found = [differences(runs, "0", 200, paired=paired)["p"].item() < 0.05 for runs in studies]
        design[name] = float(np.mean(found))
    return design


if __name__ == "__main__":
    equal = [(2, 5, 0.005), (2, 3, 0.03), (2, 1, 0), (5, 3, 0.005)]
    uneven = [([0.9, 0.1], 3, 100), ([0.9, 0.1], 1, 600), ([0.6, 0.25, 0.1, 0.04, 0.01], 3, 300)]
    folded = [(5, 100, 0), (5, 300, 0.3), (10, 100, 0.1), (2, 60, 0.3)]
    grouped = [(20, 0, 1), (20, 1, 3), (100, 0, 3), (100, 1.5, 1)]
    figures = {
        "equal": [
            called_different(size(2000, 2), [0.76] * m, seeds, spread, 600)
            for m, seeds, spread in equal
        ],
        "gap": called_different(size(500, 2), [0.76, 0.79], 5, 0.005, 3554),
        "power": [
            called_different(size(500, 2), [0.76, 0.79], seeds, spread, 600)
            for _, seeds, spread in equal[:3]
        ],
        "drawn": [
            drawn_labels(size(1000, 2), gain, seeds) for seeds in (3, 5) for gain in (0, 0.03, 0.06)
        ],
        "macro_f1": [by_macro_f1(size(2000, 2), *design) for design in uneven],
        "groups": [by_groups(size(2000, 2), *design) for design in grouped],
        "folds": [by_folds(size(2000, 2), *design) for design in folded],
    }
    report("intervals", figures)
