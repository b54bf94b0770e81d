"""From each format to a grid of strings. A header is one more row of the grid."""

import json
import warnings
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from gnntext_course._util import Refusal, check_limit
from gnntext_course.data.links import as_cell
from gnntext_course.tools.reading import lines
from gnntext_course.tools.reading.files import (
    OTHER_FORMAT,
    check_shape,
    check_size,
    decode,
    unpacked,
)
from gnntext_course.tools.reading.folders import read_documents

Grid = tuple[pd.DataFrame, dict[str, Any]]  # the cells, and how they were read


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    """An index with a name, or of strings, is data too. It goes last, so no column moves."""
    for level, name in enumerate(table.index.names):
        values = table.index.get_level_values(level)
        if name is not None or not pd.api.types.is_numeric_dtype(values):
            column = "index" if name is None else str(name)
            table = table if column in table else table.assign(**{column: values})
    return table


def with_header(table: Any, classes: dict[str, Any] | None = None) -> Grid:
    """A DataFrame or a Hugging Face ``Dataset``. ``classes`` has names for a column's numbers."""
    if not isinstance(table, pd.DataFrame):
        features = getattr(table, "features", None) or {}
        classes = {column: getattr(kind, "names", None) for column, kind in features.items()}
        if not isinstance(table := table.to_pandas(), pd.DataFrame):
            raise Refusal("A streaming Dataset cannot be read. Load it with streaming=False.")
    for column, names in (classes or {}).items():
        if names and column in table:  # -1, which is no label, has no name
            table = table.assign(**{column: table[column].map(dict(enumerate(names)))})
    check_shape(*table.shape)
    table = _with_index(table)
    rows = [list(table.columns), *table.astype(object).to_numpy().tolist()]
    return pd.DataFrame(rows, range(-1, len(table)), dtype=object).map(as_cell), {"header": True}


def _json(content: str, name: str) -> Grid:
    """One list of objects, or an object on each line."""
    pieces = [content] if content.lstrip().startswith("[") else content.split("\n")
    wanted = 'a list of objects, or one on each line, such as {"text": "...", "label": "a"}'
    rows: list[dict] = []
    for number, line in enumerate(pieces, start=1):
        try:
            value = json.loads(line) if line.strip() else {}
            rows += [dict(**row) for row in (value if isinstance(value, list) else [value]) or [{}]]
        except (ValueError, TypeError) as error:
            number += getattr(error, "lineno", 1) - 1
            raise Refusal(f"{name} must be {wanted}. See line {number}.") from error
    if any(row and all(isinstance(cell, dict | list) for cell in row.values()) for row in rows[:1]):
        raise Refusal(f"{name} must be {wanted}. In pandas, save it with orient='records'.")
    check_shape(len(rows), len({key for row in rows for key in row}))
    return with_header(pd.DataFrame(rows, dtype=object))


def _check_sheets(path: Path) -> None:
    """One stray cell far from the others would make pandas fill the whole rectangle."""
    from openpyxl import load_workbook

    cells = 0
    with closing(load_workbook(path, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # a file may misstate them
            height = width = 0
            for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
                check_shape(number, 0)
                if filled := [k for k, cell in enumerate(row, start=1) if cell not in (None, "")]:
                    height, width = number, max(width, filled[-1])
                    check_shape(1, cells + height * width)
            cells += height * width


def _workbook(path: Path, sheet: str | None) -> Grid:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(part.file_size for part in archive.infolist()))
        _check_sheets(path)
        options: Any = {"header": None, "dtype": object, "keep_default_na": False}
        sheets = pd.read_excel(path, sheet_name=None, engine="openpyxl", **options)
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise Refusal(f"{path.name} is damaged, or is not an xlsx workbook.") from error
    filled = [name for name, cells in sheets.items() if cells.size]
    tables = [name for name in filled if min(sheets[name].shape) > 1] or filled  # not mere notes
    if not filled:
        return pd.DataFrame(), {}
    if len(chosen := [name for name in filled if name == sheet] if sheet else tables) != 1:
        raise Refusal(f"{path.name} has the sheets {filled}. Choose one with --sheet.")
    return sheets[chosen[0]].map(as_cell), {"sheet": chosen[0]}


def _parquet(path: Path) -> Grid:
    """A value that repeats is stored once, so only reading the rows tells their size."""
    from pyarrow import ArrowException, DictionaryArray, parquet

    try:
        with parquet.ParquetFile(path) as file:
            check_shape(file.metadata.num_rows, file.metadata.num_columns)
            size = 0
            for batch in file.iter_batches(batch_size=128):
                for cells in batch.columns:
                    if isinstance(cells, DictionaryArray):
                        cells = cells.dictionary_decode()
                    check_size(size := size + cells.nbytes)
            table = file.read()
    except (ArrowException, OSError) as error:
        raise Refusal(f"{path.name} is damaged, or is not a Parquet file.") from error
    about = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    features = about.get("info", {}).get("features", {})
    classes = {name: kind["names"] for name, kind in features.items() if "names" in kind}
    return with_header(table.to_pandas(), classes)


def _text(content: str, name: Path, names: set[str], labelled: bool, spaced: bool | None) -> Grid:
    suffix = name.suffix.lower()
    if "\0" in content:
        line = content.count("\n", 0, content.index("\0")) + 1
        raise Refusal(f"{name} is not a text file: line {line} has a null. {OTHER_FORMAT}")
    check_shape(content.count("\n"), 1)
    if suffix in (".jsonl", ".ndjson", ".json") or content.lstrip().startswith('{"'):
        return _json(content, name.name)
    if lines.is_fasttext(content):
        return with_header(pd.DataFrame(map(lines.fasttext_row, content.split("\n"))))
    if suffix == ".txt" and not labelled and "\t" not in content.split("\n")[0]:
        return pd.DataFrame(content.split("\n")), {"header": False}
    may_be_spaced = spaced is None and labelled and suffix != ".csv"
    separator = lines.find_separator(content, names, labelled, may_be_spaced)
    if spaced or separator == " ":
        rows = [line.strip().partition(" ")[::2] for line in content.split("\n")]
        facts = {"header": True, "separator": " "}
        return with_header(pd.DataFrame(rows, columns=["label", "text"]))[0], facts
    if lines.ends_in_quotes(content, separator):
        raise Refusal(f"{name} ends inside a quote, so it may be cut off. Check its last row.")
    cells: list = []
    width = 0
    for row in lines.split_cells(content, separator):
        cells.append(row if any(row) else [])
        width = max(width, len(cells[-1]))
        check_limit(width, "columns")
        check_shape(len(cells), width)
    cells = [row + [None] * (width - len(row)) for row in cells]
    return pd.DataFrame(cells, dtype=object), {"separator": separator.strip("\x1f")}


def read_grid(
    path: Path,
    names: set[str],
    encoding: str | None,
    sheet: str | None,
    labelled: bool,
    spaced: bool | None = None,
) -> Grid:
    """``names`` are what columns may be called. The cells that a short row lacks are missing.

    Unless ``labelled``, one column is enough. ``spaced`` says whether each line is a label, a
    space and a text, and None leaves that to be found.
    """
    with unpacked(path) as path:
        check_size(path.stat().st_size)
        if path.is_dir():
            documents, found = read_documents(path, encoding)
            cells, facts = with_header(documents)
        elif path.suffix.lower() in (".xlsx", ".xlsm"):
            return _workbook(path, sheet)
        elif path.suffix.lower() in (".parquet", ".pq"):
            return _parquet(path)
        else:
            content, found = decode(path, encoding)
            cells, facts = _text(content, Path(path.name), names, labelled, spaced)
    if found not in ("utf_8", "", encoding):
        notice = f"{path.name}: read as {found}. If that is wrong, give --encoding."
        warnings.warn(notice, stacklevel=2)
    return cells, facts | {"encoding": found}
