"""A user's labels: one spelling for each, and a stop where no model could learn them."""

import re
import warnings

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.tools.reading.header import caseless


def tidy(labels: pd.Series, name: str) -> list[str]:
    """Each label in its commonest spelling."""
    labels = labels.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)  # 1.0 is 1
    merged = labels.groupby(caseless(labels)).transform(lambda same: same.mode()[0])
    if changes := {f"{a!r} as {b!r}" for a, b in zip(labels, merged, strict=True) if a != b}:
        warnings.warn(f"{name}: read the label {', '.join(sorted(changes)):.500}.", stacklevel=2)
    counts = merged.value_counts()
    if len(lone := counts.index[counts == 1]) and counts.max() > 2:
        notice = f"only one row has the label {list(lone)!r:.200}. A total, header or slip?"
        warnings.warn(f"{name}: {notice}", stacklevel=2)
    return list(merged)


def _check_one_label(rows: pd.DataFrame, name: str) -> None:
    """A list is several labels. So is "a,b" where a or b also stands alone or on the other side."""
    pieces = {label: re.split(r"\s*[,;|]\s*", label) for label in set(rows["label"])}
    firsts, lasts = ({some[k] for some in pieces.values()} for k in (0, -1))

    def several(label: str, some: list[str]) -> bool:
        if not some[1:]:
            words = label.split()
            return len(words) > 1 and set(words) <= pieces.keys() or label.count("__label__") > 1
        return label[0] + label[-1] in ("[]", "{}") or some[0] in lasts or some[-1] in firsts

    found = rows[rows["label"].isin([label for label in pieces if several(label, pieces[label])])]
    for row in found.head(1).itertuples():
        raise Refusal(
            f"{name}: {len(found):,} rows have several labels, such as {row.label!r:.80} in row "
            f"{row.row} of {row.file}. Each text takes one label, so keep one in each row. If the "
            "commas or spaces are part of the names, add --whole-labels."
        )


def _check_repeated(rows: pd.DataFrame, name: str, column: str) -> None:
    if (classes := rows["label"].nunique()) >= max(10, 0.7 * rows["text"].nunique()):
        raise Refusal(
            f"{name}: nearly every label differs. The column {column!r} has {classes:,} values in "
            f"{len(rows):,} rows, such as {rows['label'].iloc[0]!r:.80}. Choose the columns with "
            "--text-column and --label-column."
        )


def check_labels(rows: pd.DataFrame, name: str, column: str, whole_labels: bool) -> None:
    """Lists of a few labels differ from row to row, and so do texts that were taken for labels."""
    labels = set(rows["label"])
    listed = len({piece for label in labels for piece in re.split(r"\s*[,;|]\s*", label)})
    if not whole_labels:
        sure = rows["label"].str.match(r'\[["\d].*\]$') | (listed < len(labels))
        _check_one_label(rows[sure], name)
    _check_repeated(rows, name, column)
    if not whole_labels:
        _check_one_label(rows, name)


def check_texts(texts: pd.Series, name: str, column: object) -> None:
    """An index of a split has only "train" and "test" where the texts should be."""
    if set(caseless(texts)) <= {"train", "training", "test", "dev", "val", "validation"}:
        raise Refusal(
            f"{name} has no column of texts: {column!r} only says which rows are for training. "
            "Join this file to the one that holds the texts."
        )
