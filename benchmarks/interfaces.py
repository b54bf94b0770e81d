"""Each thing that a user does, as a command and in Python, beside the package of 0aeba49.

The texts are Facebook pages' names, joined in eights, with links. No model's defaults were chosen
on them. The networks make two epochs, so that the rest of the work shows.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

FAMILIES: dict[str, dict[str, Any]] = {
    "svm": {},
    "widemlp": {"max_epochs": 2, "hidden": 128},
    "textgcn": {"max_epochs": 2},
    "texting": {"max_epochs": 2},
    "docsage": {"hops": 1},
}
# What one would write with scikit-learn alone.
TRAIN = """
import joblib, pandas
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
table, svm = pandas.read_csv("texts.csv"), {}
model = make_pipeline(TfidfVectorizer(sublinear_tf=True), svm).fit(table["text"], table["label"])
joblib.dump(model, "plain.joblib")"""
PREDICT = """
import joblib, pandas
table, model = pandas.read_csv("new.csv"), joblib.load("plain.joblib")
table.assign(prediction=model.predict(table["text"])).to_csv("plain.csv")"""
EXPLAINED = 200  # texts, at most. The earlier package would take half an hour for them all


def write_files(room: Path, count: int) -> None:
    from gnntext_course import load_corpus

    pages, rng = load_corpus("facebook-pages"), np.random.default_rng(0)
    names = pd.Series(pages.texts).groupby(pages.labels).agg(list)
    for file, first in [("texts", 0), ("new", count)]:
        labels = names.index[np.arange(count) % len(names)]
        texts = [" ".join(names[y][k] for k in rng.integers(len(names[y]), size=8)) for y in labels]
        table = pd.DataFrame({"id": range(first, first + count), "text": texts, "label": labels})
        table.to_csv(room / f"{file}.csv", index=False)
    table[:EXPLAINED].to_csv(room / "few.csv", index=False)
    ends = rng.integers(count // len(names), size=(3 * count, 2)) * len(names)
    ends += rng.integers(len(names), size=(len(ends), 1))  # within a class
    pd.DataFrame(ends, columns=["source", "target"]).to_csv(room / "links.csv", index=False)


def timed(function: Callable, *arguments: Any, **options: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*arguments, **options), round(time.perf_counter() - start, 4)


def in_python(names: list[str]) -> dict[str, float]:
    """In a process whose package may be the earlier one, so it uses documented names alone."""
    from gnntext_course import load, load_corpus, make_classifier, save
    from gnntext_course.compare import compare
    from gnntext_course.data.report import describe
    from gnntext_course.intervals import verdict

    warnings.simplefilter("ignore")
    new, found = [*pd.read_csv("new.csv")["text"]], {}
    _, found["data"] = timed(lambda: describe(load_corpus("texts.csv")))
    corpus = load_corpus("texts.csv", links="links.csv")
    runs, found["compare svm,nb"] = timed(compare, load_corpus("texts.csv"), ["svm", "nb"], 3)
    for metric in ["accuracy", "macro_f1"]:
        _, found[f"verdict by {metric}"] = timed(verdict, runs, metric)
    make_classifier("widemlp", max_epochs=1).fit(new[:8], [0, 1] * 4)  # PyTorch's lazy imports
    for name in names:
        model = make_classifier(name, **FAMILIES[name])
        links = {"links": corpus.links} if name == "docsage" else {}
        _, found[f"train {name}"] = timed(model.fit, corpus.texts, corpus.labels, **links)
        save(model, folder := tempfile.mkdtemp(dir="."))
        model, found[f"load {name}"] = timed(load, folder)
        _, found[f"predict {name}"] = timed(model.predict, new)
        if name != "widemlp":
            _, found[f"explain {name}"] = timed(list, map(model.explain, new[:20]))
    return found


def seconds(room: Path, package: Path, *arguments: str) -> tuple[str, float]:
    options: Any = {"cwd": room, "env": os.environ | {"PYTHONPATH": str(package)}, "text": True}
    command = [sys.executable, *arguments]
    return timed(subprocess.check_output, command, stderr=subprocess.DEVNULL, **options)


def as_commands(room: Path, package: Path, names: list[str], ours: bool) -> dict[str, float]:
    commands = {"data": "data texts.csv", "compare svm,nb": "compare texts.csv --models svm,nb"}
    for name in names:
        settings = " ".join(f"--set {key}={value}" for key, value in FAMILIES[name].items())
        links = "--links links.csv" * (name == "docsage")
        commands[f"train {name}"] = (
            f"train texts.csv --model {name} {settings} {links} --out {name}"
        )
        commands[f"predict {name}"] = f"predict {name} new.csv"
        if name != "widemlp":
            commands[f"explain {name}"] = f"predict {name} few.csv --explain"
            commands |= {f"explain all {name}": f"predict {name} new.csv --explain"} if ours else {}
    gnntext = [room, package, "-m", "gnntext_course"]
    return {work: seconds(*gnntext, *words.split())[1] for work, words in commands.items()}  # type: ignore[arg-type]


def measured(count: int) -> dict[str, Any]:
    from common import ROOT, earlier_release, size

    names, found = size([*FAMILIES], ["svm"]), {}
    with tempfile.TemporaryDirectory() as folder:
        write_files(room := Path(folder), count)
        for side, package in size({"before": earlier_release(room)}, {}).items() | {
            ("after", ROOT)
        }:
            python = json.loads(seconds(room, package, __file__, *names)[0])
            commands = as_commands(room, package, names, side == "after")
            found[side] = {"command": commands, "python": python}
        scripts = {
            "train": TRAIN.format("LinearSVC()"),
            "predict": PREDICT,
            "train, with probabilities": TRAIN.format("CalibratedClassifierCV(LinearSVC())"),
        }
        found["scikit-learn"] = {
            k: seconds(room, ROOT, "-c", code)[1] for k, code in scripts.items()
        }
    return found


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(in_python(sys.argv[1:])))
    else:
        from common import report, size

        report("interfaces", {str(n): measured(n) for n in size([200, 20_000], [120])})
