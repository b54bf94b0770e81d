"""The records of one comparison, as a notebook shows them."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from gnntext_course.data.corpus import Corpus
from gnntext_course.intervals import verdict
from gnntext_course.results import Record, summarize, unpack_array, unpack_correct

_PLAIN = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'  # dollar signs are not mathematics


class _Texts(pd.DataFrame):
    def _repr_html_(self) -> str:
        return _PLAIN.format(self.to_html(classes="texts", escape=True, index=False))


class Comparison(list[Record]):
    """A list with a record for each run. It shows itself as a table and a verdict."""

    def __init__(self, train: Corpus, test: Corpus) -> None:
        self._train, self._test = train, test

    def table(self) -> pd.DataFrame:
        """A row for each model, written out for reading. ``summarize`` gives the numbers."""
        table = summarize(self)
        spread = table["deviation"].map(lambda value: "" if pd.isna(value) else f" ± {value:.2f}")
        table["accuracy %"] = table["accuracy"].map("{:.2f}".format) + spread
        table["macro-F1 %"] = table["macro_f1"].map("{:.2f}".format)
        table["seconds"] = table["seconds"].map("{:.1f}".format)
        return table[["model", "setting", "seeds", "accuracy %", "macro-F1 %", "seconds"]]

    def _title(self) -> str:
        sizes = "{train:,} training and {test:,} test documents".format(**self[0]["split"])
        return f"{self[0]['corpus']}: {sizes}"

    def __str__(self) -> str:
        table = self.table().to_string(index=False, col_space=9)
        return f"{self._title()}\n{table}\n\n{verdict(self)}".strip()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        *lines, last = escape(verdict(self)).split("\n")
        table = self.table().to_html(index=False, escape=True)
        ending = f"<p>{'<br>'.join(lines)}</p><p><b>{last}</b></p>"
        return _PLAIN.format(f"<p>{escape(self._title())}</p>{table}{ending}")

    def _answers(self, model: str | None, seed: int) -> pd.DataFrame:
        runs = [run for run in self if model in (None, run["model"]) and run["seed"] == seed]
        if not runs or "mistakes" not in runs[0]:
            raise ValueError(f"No predictions are stored for {model or 'any model'}, seed {seed}.")
        table = pd.DataFrame({"text": self._test.texts, "label": self._test.labels})
        table = table.assign(predicted=table["label"], probability=np.nan)
        wrong, mistakes = ~unpack_correct(runs[0]), runs[0]["mistakes"]
        classes = np.unique(self._train.labels)
        table.loc[wrong, "predicted"] = classes[unpack_array(mistakes["classes"], "<u4")]
        table.loc[wrong, "probability"] = unpack_array(mistakes["per_mille"], "<u2") / 1000
        return table

    def mistakes(self, model: str | None = None, count: int = 10, seed: int = 0) -> pd.DataFrame:
        """The test texts that a model (by default the first) got wrong with most confidence."""
        return _Texts(self._answers(model, seed).dropna().nlargest(count, "probability"))

    def confusion(self, model: str | None = None, seed: int = 0) -> pd.DataFrame:
        """How many test texts of each label (rows) were given each class (columns)."""
        answers = self._answers(model, seed)
        classes = np.unique(self._train.labels + self._test.labels)
        counts = pd.crosstab(answers["label"], answers["predicted"])
        return counts.reindex(index=classes, columns=classes, fill_value=0)

    def plot_confusion(self, model: str | None = None, seed: int = 0, ax: Any = None) -> Any:
        from gnntext_course.plots import plot_matrix

        counts = self.confusion(model, seed)
        digits = 0 if len(counts) <= 15 else None
        ax = plot_matrix(counts.to_numpy(), list(counts.index), digits=digits, ax=ax)
        ax.set(title=model or self[0]["model"], xlabel="predicted", ylabel="true label")
        return ax
