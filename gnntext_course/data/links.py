"""Links between documents, by their places or by their ids."""

import json
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from gnntext_course._util import Refusal

Links: TypeAlias = Any  # pairs, a networkx graph or, by places, a matrix or an edge_index


def _in_range(pairs: np.ndarray, documents: int) -> np.ndarray:
    numbers = pairs.shape[1:] == (2,) and pairs.dtype.kind in "iu"
    if not numbers or not np.all((pairs >= 0) & (pairs < documents)):
        raise Refusal(f"links must be pairs of document numbers, from 0 to {documents - 1}.")
    return pairs


def is_numbered(links: Any) -> bool:
    """Whether the links are a matrix or an ``edge_index``, which hold places and not ids."""
    if sparse.issparse(links) or hasattr(links, "edge_index"):
        return True
    if not hasattr(links, "dtype") or len(shape := tuple(links.shape)) != 2:
        return False
    if shape == (2, 2):  # PyG's are tensors
        return not isinstance(links, np.ndarray)
    return np.asarray(links).dtype.kind in "biuf" and (shape[0] == 2 or shape[0] == shape[1] > 3)


def as_links(links: Any, documents: int) -> np.ndarray:
    """Document numbers as an array (links, 2), or an error."""
    if hasattr(links, "adj"):
        links = list(links.edges())
    if not is_numbered(links):
        return _in_range(np.asarray(links) if len(links) else np.empty((0, 2), int), documents)
    links = getattr(links, "edge_index", links)
    if not sparse.issparse(links) and len(links) == 2:
        return _in_range(np.asarray(links).T, documents)
    if tuple(links.shape) != (documents, documents):
        raise Refusal(f"A matrix of links must be {documents} by {documents}, not {links.shape}.")
    return np.column_stack((links if sparse.issparse(links) else np.asarray(links)).nonzero())


def undirected(pairs: np.ndarray) -> np.ndarray:
    """Each link once, with its smaller end first, in order."""
    return np.unique(np.sort(pairs), axis=0)


def as_cell(value: object) -> str:
    """A missing value is empty. A gap turns a column of integers into floats, so 1.0 is "1"."""
    if not pd.api.types.is_scalar(value):
        value = value.tolist() if isinstance(value, np.ndarray) else value
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.isna(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("\r\n", "\n")


def as_ids(ids: Iterable | None, count: int, first: int = 0) -> list[str]:
    """A string for each of ``count`` documents. With no ids they are numbered from ``first``."""
    given = range(first, first + count) if ids is None else ids
    names = [as_cell(name).strip() for name in np.array([*given, None], object)[:-1]]
    if len(names) != count:
        raise Refusal(f"There are {count:,} documents but {len(names):,} ids.")
    return names


def whole(name: str) -> str:
    """A gap turns a column of integers into floats, so 12.0 is the id 12."""
    if re.fullmatch(r"\d\.\d+e\+\d\d", name) and float(name).is_integer():  # as NumPy writes it
        return str(int(float(name)))
    return re.sub(r"^(\d+)\.0+$", r"\1", name)


def places_of(ids: Sequence[str]) -> dict[str, int]:
    named = pd.Index(ids, object).drop("", errors="ignore")
    if len(twice := named[named.duplicated()]):
        raise Refusal(f"The id {twice[0]!r} is on several documents. Each needs its own.")
    places = {name: place for place, name in enumerate(ids) if name}
    return {whole(name): place for name, place in places.items()} | places


def kept_links(pairs: Sequence[Sequence[str]], ids: Sequence[str]) -> tuple[np.ndarray, dict]:
    """Pairs of ids as places in ``ids``, each link once, and counts of those that were dropped."""
    places = places_of(ids)
    found = [places.get(name, places.get(whole(name), -1)) for pair in pairs for name in pair]
    ends = np.array(found, int).reshape(-1, 2)
    absent = ends.min(axis=1, initial=0) < 0
    loops = ~absent & (ends[:, 0] == ends[:, 1])
    links = undirected(ends[~absent & ~loops])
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
    return links, counts


def links_of_new(links: Links, trained: list[str], new: list[str]) -> np.ndarray:
    """The links that have a new document at an end, as places in ``trained + new``."""
    if both := sorted(set(new).intersection(trained) - {""}):
        raise Refusal(
            f"{len(both):,} new documents have the id of one in the trained graph, such as "
            f"{both[0]!r:.100}. Give new documents new ids. For the graph's own, see transduction_ "
            "or train --answers."
        )
    ids = trained + new
    if is_numbered(links):
        links = np.array(ids, object)[undirected(as_links(links, len(ids)))]
    rows = np.array(list(links.edges()) if hasattr(links, "adj") else links, object)
    if not rows.size:
        return np.empty((0, 2), int)
    if rows.ndim != 2 or rows.shape[1] != 2:
        raise Refusal("The links of new documents must be pairs of ids, such as [('n1', 'p17')].")
    links, _ = kept_links([[as_cell(name).strip() for name in row] for row in rows], ids)
    if not (touching := links[:, 1] >= len(trained)).any():
        raise Refusal(f"No link names a new document. Their ids are such as {new[0]!r:.100}.")
    if not touching.all():
        message = f"Left out {np.sum(~touching):,} links between documents of the trained graph."
        warnings.warn(message, stacklevel=5)
    return links[touching]
