"""From a table of links, whose cells may hold lists, to pairs of ids."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from gnntext_course._util import Refusal
from gnntext_course.data.links import Links, as_cell, places_of, whole
from gnntext_course.tools.reading.link_tables import Layout, ends_of

Facts = dict[str, Any]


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


def check_shift(pairs: list, ids: Sequence[str]) -> None:
    """Rows that are numbered from 0 and links that count from 1 would nearly all be kept."""
    named = {whole(name) for pair in pairs for name in pair} - {""}
    for first, other in [(0, 1), (1, 0)]:
        ours, theirs = ({str(n + k) for k in range(len(ids))} for n in (first, other))
        if set(ids) == ours and named <= theirs and not named <= ours:
            raise Refusal(
                f"The documents are numbered from {first}, and the links seem to count from "
                f"{other}: they name {min(theirs - ours)}, and never {min(ours - theirs)}. If so, "
                f"give --number-from {other}. If not, delete the links to {min(theirs - ours)}."
            )


def read_pairs(source: Links, ids: Sequence[str], layout: Layout) -> tuple[list, Facts]:
    """Each link as two ids, whether or not the documents have them."""
    places = places_of(ids)
    read = _list_reader(places)

    def holds_ids(cell: str) -> bool:
        return any(whole(name) in places for name in read(cell))

    table, facts = ends_of(source, holds_ids, places, layout)
    pairs: list[tuple[str, str]] = []
    lists = layout.own or table.shape[1] > 2
    lists = lists or any(read(cell) != [cell] for cell in table.iloc[:, 1] if cell)
    for first, *cells in table.itertuples(index=False):
        others = [name for cell in cells for name in read(cell)]
        if not others and not (lists and whole(first) in places):
            others = [""]  # a document's empty list is no link, and any other gap is half of one
        pairs += [(first, other) for other in others]
    return pairs, facts
