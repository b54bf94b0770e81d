"""From one table, or from a table for each part of a split, to a corpus."""

import warnings
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.data.corpus import Corpus
from gnntext_course.data.links import whole
from gnntext_course.data.report import check_test_labels
from gnntext_course.tools.reading.files import check_size, unpacked
from gnntext_course.tools.reading.folders import find_tables, part_of
from gnntext_course.tools.reading.header import caseless
from gnntext_course.tools.reading.labels import (
    check_labels,
    check_texts,
    tidy,
)
from gnntext_course.tools.reading.table import Table
from gnntext_course.tools.reading.times import latest_fifth

_ORDER = ["", "train", "dev", "test", "unlabelled"]


def _sources(source: object, archives: ExitStack) -> list[tuple[str, object]]:
    """Each table with its part of the split, which is "" where nothing names one."""
    if isinstance(source, Path):
        path = archives.enter_context(unpacked(source))
        tables: list[tuple[str, object]] = []
        size = 0
        for part, file in find_tables(path) if path.is_dir() else [("", path)]:
            table = archives.enter_context(unpacked(file))
            check_size(size := size + table.stat().st_size)
            tables.append((part, table))
        return tables
    if not isinstance(source, Mapping):
        return [("", source)]
    fit = all(isinstance(t, pd.DataFrame) or hasattr(t, "to_pandas") for t in source.values())
    if not (source and fit and all(part_of(str(key)) for key in source)):
        wanted = "A dict must map train, dev and test to DataFrames or Datasets"
        raise Refusal(f"{wanted}. This one has the keys {list(source)!r:.200}.")
    return [(part_of(key), table) for key, table in source.items()]


def _like(first: Table, part: str, source: object) -> Table:
    """A later table, with the columns of the first. A test set often comes without labels."""
    known = {f"{role}_column": first.facts[f"{role}_column"] for role in ("text", "label")}
    table = replace(first, source=source, like=first, name=part, split_column=None, **known)
    forms = {t.facts["header"] or t.facts.get("separator") for t in (first, table)}
    wanted = table.given["text"] + table.given["label"]
    if len(forms) == 1 and set(wanted) <= set(caseless(table.cells.columns)):
        return table
    table.warn(f"does not have the columns {wanted} as {first.name} does.")
    table = replace(table, text_column=None, label_column=None, expected=known["text_column"])
    if part in ("train", "dev") or table.has_labels():
        return table
    return replace(table, labelled=False, like=None)


def _rows(table: Table, part: str) -> pd.DataFrame:
    """The text, label and part of each row, by its file and its number there."""
    rows = pd.DataFrame({"text": table.column("text"), "label": "", "part": part or "train"})
    if table.labelled and part != "unlabelled":
        rows["label"] = table.column("label")
        table.check_columns()
        table.check_quotes(rows["text"], rows["label"])
        rows = rows.assign(**{r: table.column(r) for r in ("group", "time") if table.given[r]})
    if part in ("", "train") and (table.split_column or table.choices("split")[0]):
        names = table.column("split")
        rows["part"] = caseless(names).map(part_of)
        for row, name in names[(rows["part"] == "") & (rows["label"] != "")].items():
            wanted = "is not train, validation or test"
            raise Refusal(f"{table.name}: in row {row + 1}, the split {name!r:.60} {wanted}.")
    return rows.assign(file=table.name, row=rows.index + 1)


def _read(
    source: object, test: object, options: dict[str, Any]
) -> tuple[list[Table], pd.DataFrame]:
    with ExitStack() as archives:
        sources = sorted(_sources(source, archives), key=lambda pair: _ORDER.index(pair[0]))
        own = len(sources)
        sources += [] if test is None else [("test", t) for _, t in _sources(test, archives)]
        first = Table(sources[0][1], **options)
        tables, parts = [first], [_rows(first, sources[0][0])]
        size = parts[0]["text"].str.len().sum()
        for part, table in sources[1:]:
            tables.append(_like(first, part, table))
            parts.append(_rows(tables[-1], part))
            check_size(size := size + parts[-1]["text"].str.len().sum())
    if parts[own:] and any(((p["part"] == "test") & (p["label"] != "")).any() for p in parts[:own]):
        raise Refusal("The data has a test set of its own. Leave out --test, or that set.")
    return tables, pd.concat(parts, ignore_index=True)


def _is_test(rows: pd.DataFrame, name: str) -> list[bool] | None:
    """The test rows, or else the dev rows, among those with a label."""
    parts = rows["part"][rows["label"] != ""]
    if "time" in rows:
        if parts.nunique() > 1:
            raise Refusal(f"{name} has a split of its own. Leave out --time-column, or that split.")
        return latest_fifth(rows[rows["label"] != ""])
    if set(parts) == {"test"}:
        raise Refusal(f"{name}: the split marks no training row with a label, only test rows.")
    if "test" in set(parts):
        return (parts == "test").tolist()
    if {"train", "dev"} <= set(parts):
        notice = (
            f"no test row has a label, so the {sum(parts == 'dev'):,} dev rows are the test set"
        )
        warnings.warn(f"{name}: {notice}.", stacklevel=2)
        return (parts == "dev").tolist()
    if "test" in set(rows["part"]):
        notice = "no test row has a label, so compare tests on a fifth of the other rows"
        warnings.warn(f"{name}: {notice}.", stacklevel=2)
    return None


def read_corpus(
    source: object, test: object, whole_labels: bool, **options: Any
) -> tuple[Corpus, list[int], list[Table]]:
    """The corpus, the row that each document came from, and the tables, made with ``options``."""
    name = source.resolve().name if isinstance(source, Path) else "table"
    tables, rows = _read(source, test, options)
    first = tables[0]
    rows.loc[rows["part"] == "unlabelled", "label"] = ""
    known, others = rows[rows["label"] != ""], rows[rows["label"] == ""]
    check_labels(known, name, first.facts["label_column"], whole_labels)
    check_texts(rows["text"], name, first.facts["text_column"])
    if len(others):
        notice = f"{len(others)} of {len(rows)} rows have no label, and stay unlabelled."
        warnings.warn(f"{name}: {notice}", stacklevel=2)
    facts = first.facts | {"columns": list(first.cells.columns), "rows": len(rows)}
    labelled = list(known["text"]), tidy(known["label"], name), _is_test(rows, name)
    groups = None
    if "group" in known:  # a row that names no group is on its own
        named = caseless(known["group"]).map(whole)
        groups = [group or row for row, group in named.items()]
    check_test_labels(corpus := Corpus(name, *labelled, list(others["text"]), facts, groups=groups))
    return corpus, [*known.index, *others.index], tables
