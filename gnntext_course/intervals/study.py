"""The runs of one comparison, arranged for paired tests."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.intervals.bootstrap import differences
from gnntext_course.intervals.controls import Kind, control_settings, spoils
from gnntext_course.tools.records.files import (
    Record,
    has_links,
    unpack_answers,
    unpack_correct,
    unpack_truth,
)
from gnntext_course.tools.records.identity import by_model, identity


def _check_comparable(groups: dict[str, list[Record]]) -> None:
    first, *others = [run["split"] for runs in groups.values() for run in runs]
    if any(split["fingerprints"][1] != first["fingerprints"][1] for split in others):
        raise Refusal("The models were not tested on the same documents.")
    if any({**split, "standard": 0} != {**first, "standard": 0} for split in others):
        raise Refusal("The models had different training data, so they cannot be compared.")
    if any(len({run["seed"] for run in runs}) < len(runs) for runs in groups.values()):
        raise Refusal("A model has two runs with one seed. Pass the records of one comparison.")


class Study:
    """Models that learnt from the same data, and were tested on the same documents.

    ``models`` names those that are not the ``controls`` of another.
    """

    def __init__(self, records: Sequence[Record], metric: str) -> None:
        if metric not in ("accuracy", "macro_f1"):
            raise Refusal(f"metric must be 'accuracy' or 'macro_f1', not {metric!r}.")
        self.runs = by_model(records)
        _check_comparable(self.runs)
        self.metric, self.split = metric, records[0]["split"]
        self.has_links = has_links(self.split)
        self.truth = next((unpack_truth(run) for run in records if "truth" in run), None)
        self.groups = next((unpack_truth(r, "groups") for r in records if "groups" in r), None)
        # The test documents that are independent of one another.
        self.size = self.split["test"] if self.groups is None else len(set(self.groups))
        self.controls = {name: some for name in self.runs if (some := self._controls_of(name))}
        taken = {control for some in self.controls.values() for control in some}
        self.models = [name for name in self.runs if name not in taken]

    def _answers(self, name: str) -> list[np.ndarray]:
        unpack = unpack_correct if self.metric == "accuracy" else unpack_answers
        return [unpack(run) for run in sorted(self.runs[name], key=lambda run: run["seed"])]

    def _test(self, answers: dict, baseline: str, paired: bool = False) -> pd.DataFrame:
        truth = None if self.metric == "accuracy" else self.truth
        table = differences(
            answers,
            baseline,
            truth=truth,
            folds=self.split.get("folds"),
            paired=paired,
            groups=self.groups,
        )
        return table.sort_values("difference", ascending=False, kind="stable")

    def against(self, baseline: str, rivals: Sequence[str]) -> pd.DataFrame:
        """Each rival minus the baseline, best first. Seeds that chose the labels are paired."""
        names = [baseline, *(name for name in rivals if name != baseline)]
        drawn = "labels_per_class" in self.split or self.split["label_share"] < 1
        seeds = {frozenset(run["seed"] for run in self.runs[name]) for name in names}
        answers = {name: self._answers(name) for name in names}
        return self._test(answers, baseline, paired=drawn and len(seeds) == 1)

    def above_guessing(self) -> list[str]:
        """The models that are shown to beat what can be scored without reading."""
        if (truth := self.truth) is None:
            return self.models
        guesses = [truth == np.bincount(truth).argmax()]
        if self.metric == "macro_f1":
            guesses = [np.random.default_rng(seed).permutation(truth) for seed in range(10)]
        answers = {"": guesses} | {name: self._answers(name) for name in self.models}
        return list(self._test(answers, "").query("low > 0").index)

    def baseline(self, wanted: str | None = None) -> str:
        """It is not chosen by its score: it is svm, or else the first model without a graph."""
        if wanted is None:
            return min(
                self.models,
                key=lambda n: (n.split()[0] != "svm", self.is_graph(n), n == "majority"),
            )
        for name in self.models:
            if wanted in (name, self.runs[name][0]["model"]):
                return name
        raise Refusal(f"The baseline {wanted!r} is not one of {', '.join(self.models)}.")

    def control(self, name: str) -> dict[str, Kind]:
        """The settings, if any, by which a model's graph was removed or rewired."""
        return control_settings(self.runs[name][0]["settings"], self.has_links)

    def _is_control_of(self, other: str, name: str) -> bool:
        keys, run, real = self.control(other), self.runs[other][0], self.runs[name][0]
        if not keys or self.control(name) or identity(run, keys) != identity(real, keys):
            return False
        return spoils(run["settings"], real["settings"], self.has_links)

    def _controls_of(self, name: str) -> list[str]:
        return [other for other in self.runs if self._is_control_of(other, name)]

    def estimator(self, name: str) -> str:
        return self.runs[name][0]["estimator"]

    def is_graph(self, name: str) -> bool:
        return self.runs[name][0]["family"] == "graph" and not self.control(name)

    def is_transductive(self, name: str) -> bool:
        return self.runs[name][0]["setting"] == "transductive"

    def reads_links(self, name: str) -> bool:
        return self.runs[name][0]["edges"] == "links"

    def seconds(self, name: str) -> float:
        return float(np.median([run["seconds"] for run in self.runs[name]]))
