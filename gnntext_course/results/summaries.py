"""Tables of runs: the summary of any records, and those that the package ships."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Literal

import pandas as pd

from gnntext_course.tools.records.files import Record
from gnntext_course.tools.records.identity import identity

# The variants of a stored run that still count as its model's own. docs/measurements.md says why.
STANDARD = r"((tokenizer=google|max_epochs=|bfloat16=)\S+ ?)*"
#: What the book calls each model in its tables and figures.
NAMES = {
    "logreg": "Logistic regression",
    "svm": "SVM",
    "svm-ngrams": "SVM on n-grams",
    "nb": "Naive Bayes",
    "lsa": "SVM on LSA",
    "selftrain": "Self-trained SVM",
    "fasttext": "fastText",
    "widemlp": "WideMLP",
    "widemlp-tfidf": "WideMLP on TF-IDF",
    "widemlp-2": "WideMLP, two layers",
    "widemlp-vectors": "WideMLP on vectors",
    "textgcn": "TextGCN",
    "textgcn-inductive": "Inductive TextGCN",
    "texting": "TextING",
    "dadgnn": "DADGNN",
    "graphbert": "Graph-BERT",
    "sgc": "SGC",
    "cnn": "CNN",
    "lstm": "LSTM",
    "distilbert": "DistilBERT",
    "bert": "BERT",
    "encoder": "MiniLM",
    "encoder-tfidf": "MiniLM + TF-IDF",
    "bertgcn": "BertGCN",
}


def summarize(runs: Iterable[Record] | pd.DataFrame) -> pd.DataFrame:
    """A row for each experiment: means over its seeds, with scores in percent.

    ``deviation`` is the sample standard deviation of the accuracy, and NaN for a single run. Runs
    that differ in data, settings or revision get separate rows.
    """
    table = pd.DataFrame(runs)
    if "settings" in table:  # whole records
        table = table.assign(
            identity=[identity(run.dropna().to_dict()) for _, run in table.iterrows()]
        )
        table["variant"] = table.groupby("identity")["variant"].transform("first")
    table = table.assign(accuracy=100 * table["accuracy"], macro_f1=100 * table["macro_f1"])
    keys = [key for key in ["corpus", "model", "vectors", "variant", "setting"] if key in table]
    table["data"] = table.get("identity", "")
    groups = table.groupby([*keys, "data"], sort=False, dropna=False)
    means = groups.agg(
        seeds=("seed", "size"),
        accuracy=("accuracy", "mean"),
        deviation=("accuracy", "std"),
        macro_f1=("macro_f1", "mean"),
        seconds=("seconds", "mean"),
        parameters=("parameters", "max"),
        peak_memory_mb=("peak_memory_mb", "max"),
    )
    return means.droplevel("data").reset_index()


def stored_runs(
    table: Literal["runs", "citations", "chinese", "links", "web"] = "runs",
) -> pd.DataFrame:
    """The runs that the book cites, a row each. The package ships them.

    "runs" has the five benchmarks, "citations" Cora and Citeseer, "chinese" the Chinese reviews,
    "links" cora-text, and "web" facebook-pages, wisconsin and texas.
    """
    with files("gnntext_course.data").joinpath(f"{table}.csv").open("rb") as file:
        return pd.read_csv(file).fillna({"variant": ""})


def standard_runs() -> pd.DataFrame:
    """The stored runs that fill the table of benchmarks: no control, sweep or withheld label."""
    runs = stored_runs()
    return runs[runs["variant"].str.fullmatch(STANDARD)]


def published() -> pd.DataFrame:
    """Accuracies from the papers, in percent, each with where it was read."""
    with files("gnntext_course.data").joinpath("published.csv").open("rb") as file:
        return pd.read_csv(file)
