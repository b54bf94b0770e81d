"""From a name, or from a user's files and tables, to a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.data.benchmarks import BENCHMARKS, load_benchmark
from gnntext_course.data.corpus import Corpus
from gnntext_course.data.embedded import EMBEDDED, load_embedded
from gnntext_course.data.links import as_links, is_numbered, kept_links, undirected
from gnntext_course.tools.reading.files import data_in
from gnntext_course.tools.reading.ids import links_beside, row_ids, row_numbers
from gnntext_course.tools.reading.links import check_shift, read_pairs
from gnntext_course.tools.reading.parts import read_corpus

_NAMES = (*EMBEDDED, *BENCHMARKS)


def _as_path(source: object, missing: str) -> object:
    if isinstance(source, str | PathLike) and not (source := Path(source).expanduser()).exists():
        raise FileNotFoundError(f"'{source}' is not {missing}.")
    return source


def _as_table(texts: Iterable, labels: Iterable) -> pd.DataFrame:
    from gnntext_course.models.shared.base import as_labels  # scikit-learn is slow to import

    pair = Corpus("table", list(texts), as_labels(labels))
    if odd := [t for t in pair.texts if isinstance(t, bytes) or not pd.api.types.is_scalar(t)]:
        raise TypeError(f"A text must be a string, not {odd[0]!r:.60}.")
    return pd.DataFrame({"text": pair.texts, "label": pair.labels}, dtype=object)


def _named_corpus(source: object, with_options: bool) -> Corpus | None:
    given = source.lower().removeprefix("course:") if isinstance(source, str) else ""
    if not (name := next((name for name in _NAMES if name.lower() == given), None)):
        return None
    own = Path(str(source))
    if own.is_file() or own.is_dir() and data_in(own):
        raise Refusal(f"Write ./{own} for your own data, or course:{name} for the course's corpus.")
    if with_options:
        raise Refusal(f"{name} takes no links, test set, groups or times. Only your own data does.")
    corpus = load_embedded(name) if name in EMBEDDED else load_benchmark(name)
    return replace(corpus, groups_complete=True)  # so that its split stays as in the papers


@pd.option_context("mode.string_storage", "python")  # Arrow's strings refuse half an emoji
def load_corpus(
    source: Any = "course:reviews",
    labels: Iterable | None = None,
    *,
    test: Any = None,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    split_column: str | None = None,
    whole_labels: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    links: Any = None,
    id_column: str | None = None,
    link_columns: str | None = None,
    number_from: int | None = None,
    group_column: str | None = None,
    time_column: str | None = None,
) -> Corpus:
    """Load a corpus by name, or from a file, a folder, a table, or texts and their ``labels``.

    ``reviews`` and ``imdb`` need no network. The benchmarks, such as ``MR`` and ``cora-text``, are
    downloaded once, or read from the folder that ``GNNTEXT_MIRROR`` names. A
    table is a DataFrame or a Hugging Face ``Dataset``, and a dict of them gives a split, as does a
    second file or table in ``test``. Several text columns are joined. Labels become strings, and
    with ``whole_labels`` "a,b" is one label.

    Near copies stay on one side of every split, and so do the rows that share a value of
    ``group_column``. With ``time_column``, the latest fifth of the rows is the test set.

    ``links`` is a file, a DataFrame or a list with two ids in each row, or a networkx graph. A cell
    may hold a list of ids, and ``links`` may be the ``source`` itself. ``link_columns``, such as
    "citing,cited" or "1,2-", says where the ends are. The documents' ids are in ``id_column``,
    which is "id" by default, or ``number_from`` numbers the rows. A list of texts is numbered from
    0, and a sparse matrix or an ``edge_index`` counts the rows from 0 whatever their ids.
    """
    alone = isinstance(source, str | PathLike | pd.DataFrame | Mapping)
    if alone if labels is not None else not (alone or hasattr(source, "to_pandas")):
        raise TypeError("Pass a name, a path or a table alone, or texts with their labels.")
    if labels is not None:
        source = _as_table(source, labels)
        number_from = None if links is None else number_from or 0
    if named := _named_corpus(
        source, any(x is not None for x in (links, test, group_column, time_column))
    ):
        return named
    corpus, rows, tables = read_corpus(
        _as_path(source, f"a file, a folder or one of {', '.join(_NAMES)}"),
        _as_path(test, "a file or a folder"),
        whole_labels,
        text_column=text_column,
        label_column=label_column,
        split_column=split_column,
        id_column=id_column,
        group_column=group_column,
        time_column=time_column,
        encoding=encoding,
        sheet=sheet,
    )
    ids = row_ids(tables, number_from, needed=links is not None and not is_numbered(links))
    if links is None:
        return replace(corpus, ids=ids and [ids[row] for row in rows])
    facts: dict[str, Any] = {}
    if isinstance(links, np.ndarray) and links.shape == (2, 2) and links[0, 1] != links[1, 0]:
        raise Refusal("A 2 by 2 array may be two pairs or an edge_index. Pass a list of pairs.")
    if is_numbered(links):  # it counts the empty rows too
        numbers, size = row_numbers(tables)
        names, pairs = [*map(str, numbers)], undirected(as_links(links, size)).astype(str).tolist()
    else:
        names = ids or []
        links, layout = links_beside(source, tables, names, links, link_columns)
        pairs, facts = read_pairs(links, names, layout)
        check_shift(pairs, names)
    kept, facts["links_dropped"] = kept_links(pairs, names)
    ids = [(ids or names)[row] for row in rows]
    links = undirected(np.argsort(rows)[kept])
    return replace(corpus, links=links, ids=ids, source=corpus.source | facts)
