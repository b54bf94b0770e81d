"""From a file or an object of links to the columns that hold their ends."""

import json
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import dropwhile
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.tools.reading.files import check_shape, check_size, unpacked
from gnntext_course.tools.reading.grids import read_grid, with_header
from gnntext_course.tools.reading.header import caseless

_NAMES = {"source", "target", "from", "to", "src", "dst", "citing", "cited", "id1", "id2"}
_NOT_ENDS = {"", "weight"}  # pandas leaves its index without a name
_NONE = "The links must be a table with two ids in each row, and it has none."
_IN_PYTHON = "Load it in Python, and pass it as load_corpus(..., links=array)."
HoldsIds = Callable[[str], bool]


@dataclass(frozen=True)
class Layout:
    """What is known of a table of links before it is read."""

    columns: str | None = None  # the user's choice, such as "citing,cited" or "1,2-"
    encoding: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)  # of the documents' columns, by name
    own: bool = False  # whether it is the documents' own table


def _rows_of_text(grid: pd.DataFrame, ids: Collection[str]) -> pd.DataFrame:
    """Drop the comments and titles, and part a line by spaces where nothing else parts it."""
    lines = [list(row) for row in grid.itertuples(index=False)]
    apart = [line for line in lines if line[0] not in ids and not line[0].startswith(("#", "%"))]
    starts = sum(_alone(line) or (line[0].split() or [""])[0] in ids for line in apart)
    spaced = starts > sum(line[0] in ids and not _alone(line) for line in lines)
    rows = []
    for first, *rest in lines:
        if first in ids or not first.startswith(("#", "%")):
            named = not any(rest) and all(word in ids for word in first.split())
            parted = (spaced or named) and first and first not in ids
            rows.append([*first.split(), *filter(None, rest)] if parted else [first, *rest])
    rows = list(dropwhile(lambda row: _alone(row) and row[0] not in ids, rows))
    return _cells(_padded(rows))


def _alone(row: list[str]) -> bool:
    return not any(row[1:])


def _padded(rows: list[list]) -> pd.DataFrame:
    width = max(map(len, rows), default=0)
    check_shape(len(rows), width)
    return pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=object)


def _under_header(grid: pd.DataFrame, ids: Collection[str], names: set[str]) -> pd.DataFrame:
    """The columns are named by the header if there is one, and numbered from 1 if not."""
    grid = grid.iloc[grid.head(20).apply(caseless).isin(names).sum(axis=1).ge(2).argmax() :]
    top, body = grid.iloc[0], grid.iloc[1:]
    unknown = top[top.map(lambda cell: cell != "" and cell not in ids)]
    numbered = body.iloc[:, 0].head(20).str.contains(r"\d").all()
    wordy = len(unknown) == (top != "").sum() and not top.str.contains(r"^\d|\d\d").any()
    if caseless(unknown).isin(names).any() or (numbered and wordy) or not top.iloc[0]:
        return body[(body != top).any(axis=1)].set_axis(list(top), axis=1)
    return grid.set_axis([str(k + 1) for k in range(grid.shape[1])], axis=1)


def _cells(grid: pd.DataFrame) -> pd.DataFrame:
    grid = grid.fillna("").map(str.strip)
    return grid.loc[(grid != "").any(axis=1), (grid != "").any()]


def _from_file(path: Path, ids: Collection[str], layout: Layout) -> pd.DataFrame:
    names = _NAMES | {name.casefold() for name in layout.roles}
    grid, facts = read_grid(path, names, layout.encoding, None, labelled=True, spaced=False)
    if (grid := _cells(grid)).size and "header" not in facts:
        grid = _rows_of_text(grid, ids)
    if grid.shape[1] < 2:
        raise Refusal(_NONE)
    if facts.get("header"):
        return grid.iloc[1:].set_axis(list(grid.iloc[0]), axis=1)
    if list(grid.iloc[0]) == ["0", "1"]:
        notice = "took the first row, 0 and 1, for a link. If it is pandas' header, delete it."
        warnings.warn(f"{path.name}: {notice}", stacklevel=2)
    return _under_header(grid, ids, names)


def _read(path: Path, ids: Collection[str], layout: Layout) -> object:
    """A file's links, as a table or as the Python object that it holds."""
    suffix = path.suffix.lower()
    if suffix in (".mtx", ".npz", ".npy", ".pt", ".pkl"):
        raise Refusal(f"{path.name} holds a matrix or an array. {_IN_PYTHON}")
    if suffix in (".graphml", ".gexf", ".gml", ".net"):
        from gnntext_course.tools.reading.graph_files import read_graph  # networkx is slow to load

        return read_graph(path, ids)
    if suffix == ".json":
        check_size(path.stat().st_size)
        with suppress(ValueError):  # it may have an object on each line
            found = json.loads(path.read_bytes())
            return found.get("links", found.get("edges", found)) if type(found) is dict else found
    return _from_file(path, ids, layout)


def _table(source: Any, ids: Collection[str], layout: Layout) -> pd.DataFrame:
    """The cells, as strings. A Python object has no title, header or comment to look for."""
    if isinstance(source, str | PathLike):
        if not Path(source).expanduser().exists():
            raise FileNotFoundError(f"'{source}' is not a file of links.")
        with unpacked(Path(source).expanduser()) as path:
            source = _read(path, ids, layout)
    if hasattr(source, "is_multigraph"):  # a networkx graph
        source = list(source.edges())
    elif isinstance(source, Mapping) and any(str(key) in ids for key in source):
        source = list(source.items())
    elif hasattr(source, "tolist"):
        source = source.tolist()
    if not isinstance(source, pd.DataFrame) and not hasattr(source, "to_pandas"):
        source = pd.DataFrame(source if isinstance(source, Mapping) else list(source), dtype=object)
        source = source.rename(columns=lambda k: str(k + 1) if isinstance(k, int) else k)
    grid = with_header(source)[0]
    return grid.iloc[1:].map(str.strip).set_axis(list(grid.iloc[0]), axis=1)


def _chosen(names: list[str], wanted: str) -> list[int]:
    """The places that --link-columns names. "2-" is column 2 and all that follow it."""
    places: list[int] = []
    folded = [name.casefold() for name in names]
    for word in (word.strip().casefold() for word in wanted.split(",")):
        number = re.fullmatch(r"([1-9]\d*)(-?)", word)
        if word in folded:
            places.append(folded.index(word))
        elif number and int(number[1]) <= len(names):
            places += range(int(number[1]) - 1, len(names) if number[2] else int(number[1]))
        else:
            raise Refusal(f"The links have no column {word!r}. They have {names!r:.300}.")
    return places


def _is_list(cells: pd.Series) -> bool:
    return bool(cells.str.contains(r"^\[|\S[,;| ]+\S").any())


def _likely(table: pd.DataFrame, free: list[int], holds_ids: HoldsIds, own: bool) -> list[int]:
    """The columns that may be ends, of those that are ``free``."""
    if any(k and not table.columns[k] and table.iloc[:, k].map(holds_ids).any() for k in free):
        return []  # rows go on past the header, so they may be lists
    if len(free) > 2:
        free = [k for k in free if table.columns[k].casefold() not in _NOT_ENDS]
    if len(named := [k for k in free if table.columns[k].casefold() in _NAMES]) == 2 - own:
        return named
    if len(free) == 2 and not own:
        return free
    cells = {k: table.iloc[:, k][lambda cells: cells != ""] for k in free}
    found = [k for k in free if any(map(holds_ids, cells[k].unique()[:1000]))]
    if own:  # a year, or a label's number, could pass for an id
        return [k for k in found if _is_list(cells[k])]
    if len(found) > 2 and found[:2] == [0, 1]:  # weights repeat, and ids do not
        most = max(cells[k].nunique() for k in found)
        found[2:] = [k for k in found[2:] if 5 * cells[k].nunique() > min(len(cells[k]), most)]
    return found


def ends_of(
    source: Any, holds_ids: HoldsIds, ids: Collection[str], layout: Layout
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A column of ids, then one or more of the ids that each is linked to; and their names."""
    if (table := _table(source, ids, layout)).empty:
        raise Refusal(_NONE)
    names = list(table.columns)
    roles = [layout.roles.get(name) for name in names]
    own = layout.own or {"id", "text"} <= set(roles)
    if not own:  # "target" may name the documents' labels, and here an end
        roles = [None if n.casefold() in _NAMES else r for n, r in zip(names, roles, strict=True)]
    first = [roles.index("id")] if own else []
    if layout.columns:
        places = _chosen(names, layout.columns)
        places = first + places if len(places) == 1 else places
    else:
        free = [k for k, role in enumerate(roles) if not role or (role == "id" and not own)]
        places = first + _likely(table, free, holds_ids, own)
    for k in places:
        if roles[k] not in (None, "id"):
            raise Refusal(f"The {roles[k]} column, {names[k]!r}, cannot be an end of a link.")
    if len(places) < 2 or (len(places) > 2 and not layout.columns):
        if (
            table.shape[1] > 9
            and len(table) in (2, table.shape[1])
            and (table != "").all(axis=None)
        ):
            raise Refusal(f"The links look like an edge_index or a matrix. {_IN_PYTHON}")
        row = table.iloc[(table != "").sum(axis=1).argmax()]
        raise Refusal(
            f"Which columns hold the links? They are {names!r:.200}, and one row is "
            f"{[cell[:40] for cell in row]!r:.300}. The documents have ids such as "
            f"{next(iter(ids), '')!r:.100}. Name the two ends, as in --link-columns 1,2. If a line "
            "has a document and then all that it links to, give --link-columns 1,2-"
        )
    return table.iloc[:, places], {"link_columns": [names[k] for k in places]}
