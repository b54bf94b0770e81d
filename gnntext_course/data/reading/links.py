"""From the links that a user gives to pairs of documents, with a count of what was dropped."""

import json
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gnntext_course._util.errors import Refusal
from gnntext_course.data.edge_lists import as_links, is_numbered
from gnntext_course.data.reading.grids import as_cell
from gnntext_course.data.reading.link_tables import Layout, ends_of

# Also a networkx graph, a sparse matrix or an edge_index.
Links: TypeAlias = str | PathLike[str] | pd.DataFrame | np.ndarray | Iterable[Any]
Facts = dict[str, Any]


def as_ids(ids: Iterable | None, count: int, first: int = 0) -> list[str]:
    """A string for each of ``count`` documents. With no ids they are numbered from ``first``."""
    given = range(first, first + count) if ids is None else ids
    names = [as_cell(name).strip() for name in np.array([*given, None], object)[:-1]]
    if len(names) != count:
        raise Refusal(f"There are {count:,} documents but {len(names):,} ids.")
    return names


def _whole(name: str) -> str:
    """A gap turns a column of integers into floats, so 12.0 is the id 12."""
    if re.fullmatch(r"\d\.\d+e\+\d\d", name) and float(name).is_integer():  # as NumPy writes it
        return str(int(float(name)))
    return re.sub(r"^(\d+)\.0+$", r"\1", name)


def _places(ids: Sequence[str]) -> dict[str, int]:
    named = pd.Index(ids, object).drop("", errors="ignore")
    if len(twice := named[named.duplicated()]):
        raise Refusal(f"The id {twice[0]!r} is on several documents. Each needs its own.")
    places = {name: place for place, name in enumerate(ids) if name}
    return {_whole(name): place for name, place in places.items()} | places


def _list_reader(places: dict[str, int]) -> Callable[[str], list[str]]:
    """A cell holds an id, or a list of them, parted by a character that no id contains.

    A name such as "New York" or "Paris, Texas" is one id, even if no document has it.
    """
    used = set("".join(places))

    def split(cell: str, marks: str) -> list[str]:
        pattern = "[" + (re.escape("".join(set(marks) - used)) or "\0") + "]"
        return [name.strip() for name in re.split(pattern, cell) if name.strip()]

    def read(cell: str) -> list[str]:
        if cell in places or not cell:
            return [cell] * bool(cell)
        if cell[0] + cell[-1] in ("[]", "()", "{}"):
            with suppress(ValueError):
                return [as_cell(name) for name in json.loads(cell)]
            return re.findall("['\"](.*?)['\"](?=[, \n]|$)", cell[1:-1]) or split(
                cell[1:-1], ",;| \n"
            )
        codes = split(cell, ",;| \n\t")
        if all(re.search(r"\d", code) for code in codes):
            return codes
        return split(cell, ";|\n\t" + "," * (", " not in cell))

    return read


def _check_shift(named: set[str], places: dict[str, int]) -> None:
    """Rows that are numbered from 0 and links that count from 1 would nearly all be kept."""
    for first, other in [(0, 1), (1, 0)]:
        ours, theirs = ({str(n + k) for k in range(len(places))} for n in (first, other))
        if places.keys() == ours and named <= theirs and not named <= ours:
            raise Refusal(
                f"The documents are numbered from {first}, and the links seem to count from "
                f"{other}: they name {min(theirs - ours)}, and never {min(ours - theirs)}. If so, "
                f"give --number-from {other}. If not, delete the links to {min(theirs - ours)}."
            )


def _named_pairs(source: Links, places: dict[str, int], layout: Layout) -> tuple[list, Facts]:
    """Each link as two ids, whether or not the documents have them."""
    read = _list_reader(places)

    def holds_ids(cell: str) -> bool:
        return any(_whole(name) in places for name in read(cell))

    table, facts = ends_of(source, holds_ids, places, layout)
    pairs: list[tuple[str, str]] = []
    lists = layout.own or table.shape[1] > 2
    lists = lists or any(read(cell) != [cell] for cell in table.iloc[:, 1] if cell)
    for first, *cells in table.itertuples(index=False):
        others = [name for cell in cells for name in read(cell)]
        if not others and not (lists and _whole(first) in places):
            others = [""]  # a document's empty list is no link, and any other gap is half of one
        pairs += [(first, other) for other in others]
    return pairs, facts


def read_links(source: Links, ids: Sequence[str], layout: Layout) -> tuple[np.ndarray, Facts]:
    """Each link once, without its direction, as two places in ``ids``."""
    places, facts = _places(ids), Facts()
    if is_numbered(source):  # it may hold each link in both directions
        ends = np.unique(np.sort(as_links(source, len(ids))), axis=0)
        pairs = [(ids[i], ids[j]) for i, j in ends]
    else:
        pairs, facts = _named_pairs(source, places, layout)
        if layout.whole:
            _check_shift({_whole(name) for pair in pairs for name in pair} - {""}, places)
        found = [places.get(name, places.get(_whole(name), -1)) for p in pairs for name in p]
        ends = np.array(found, int).reshape(-1, 2)
    absent = ends.min(axis=1, initial=0) < 0
    loops = ~absent & (ends[:, 0] == ends[:, 1])
    links = np.unique(np.sort(ends[~absent & ~loops]), axis=0)
    counts = {"to_absent_ids": int(absent.sum()), "to_themselves": int(loops.sum())}
    counts["repeated"] = len(ends) - len(links) - sum(counts.values())

    dropped = ", ".join(f"{n:,} {why.replace('_', ' ')}" for why, n in counts.items() if n)
    report = f"Kept {len(links):,} of {len(ends):,} links. Dropped: {dropped}."
    if absent.any():
        row = int(absent.argmax())
        report += f" The link {pairs[row]!r:.200} names {pairs[row][ends[row].argmin()]!r:.100}, "
        report += f"and the documents have ids such as {next(iter(places), '')!r:.100}."
    elif loops.any():
        report += f" The first to itself is {pairs[int(loops.argmax())]!r:.200}."
    if not len(links):
        cure = "Spell the ids alike in both, or give --id-column, --number-from or --link-columns."
        raise Refusal(f"{report} {cure}" if len(ends) else "The links hold no pair of ids.")
    if len(links) < len(ends):
        warnings.warn(report, stacklevel=3)
    return links, facts | {"links_dropped": counts}


def links_of_new(
    source: Links, trained: list[str], new: list[str], layout: Layout | None = None
) -> np.ndarray:
    """The links that have a new document at an end, as places in ``trained + new``."""
    if both := sorted(set(new).intersection(trained) - {""}):
        raise Refusal(
            f"{len(both):,} new documents have the id of one in the trained graph, such as "
            f"{both[0]!r:.100}. Give new documents new ids. For the graph's own, see transduction_ "
            "or train --answers."
        )
    if isinstance(source, list | tuple | np.ndarray) and not len(source):
        return np.empty((0, 2), int)
    links, _ = read_links(source, trained + new, layout or Layout())
    if not (touching := links[:, 1] >= len(trained)).any():
        raise Refusal(f"No link names a new document. Their ids are such as {new[0]!r:.100}.")
    if not touching.all():
        message = f"Left out {np.sum(~touching):,} links between documents of the trained graph."
        warnings.warn(message, stacklevel=5)
    return links[touching]
