"""What the documents' own tables say about their links: the ids, and the other columns' roles."""

from os import PathLike
from pathlib import Path

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.data.links import Links
from gnntext_course.tools.reading.header import caseless
from gnntext_course.tools.reading.link_tables import Layout
from gnntext_course.tools.reading.table import Table


def row_numbers(tables: list[Table]) -> tuple[list[int], int]:
    """The place of each row from 0, and the number of rows. The empty ones count in both."""
    numbers: list[int] = []
    size = 0
    for table in tables:
        places, in_file = table.cells.index - table.top, isinstance(table.source, Path)
        if in_file and (gaps := set(range(places[-1])) - set(places)):
            raise Refusal(
                f"{table.name}: row {table.top + min(gaps) + 1} holds no text, and row numbers may "
                "or may not count it. If they do, give it a text. If not, delete it."
            )
        numbers += [size + place for place in places]
        size += len(places) if in_file else len(table.source)  # type: ignore[arg-type]
    return numbers, size


def row_ids(tables: list[Table], number_from: int | None, needed: bool) -> list[str] | None:
    """An id for each row of the tables. None if none was asked for, and there is no column "id"."""
    if number_from is not None:
        if tables[0].id_column:
            raise Refusal("Give --id-column or --number-from, and not both.")
        return [str(number_from + row) for row in row_numbers(tables)[0]]
    if not tables[0].id_column:
        if not all(list(caseless(table.cells.columns)).count("id") == 1 for table in tables):
            if not needed:
                return None
            raise Refusal(
                f"Links need ids, and {tables[0].name} has no column 'id'. Its columns are "
                f"{list(tables[0].cells.columns)!r:.300}. Choose one with --id-column. If the "
                "links give row numbers, add --number-from 0, or 1."
            )
        for table in tables:
            table.given["id"] = ["id"]
    return [cell for table in tables for cell in table.column("id")]


def _is_same(links: object, source: object) -> bool:
    if isinstance(links, str | PathLike) and isinstance(source, str | PathLike):
        return Path(links).expanduser().resolve() == Path(source).expanduser().resolve()
    return links is source


def links_beside(
    source: object, tables: list[Table], ids: list[str], links: Links, columns: str | None
) -> tuple[Links, Layout]:
    """The links and their layout. If they are in the ``source`` itself, it is not read again."""
    first, roles = tables[0], dict[str, str]()
    for role in ("id", "text", "label", "split", "group", "time"):
        names = first.facts.get(f"{role}_column", [])
        roles |= dict.fromkeys([names] if isinstance(names, str) else names, role)
    if not _is_same(links, source):
        return links, Layout(columns, first.encoding, roles if first.facts["header"] else {})
    distinct = [table.cells.loc[:, ~table.cells.columns.duplicated()] for table in tables]
    cells, name = pd.concat(distinct, ignore_index=True), first.facts.get("id_column", "(row)")
    return cells.assign(**{name: ids}), Layout(columns, None, roles | {name: "id"}, own=True)
