"""Which row of a grid is its header, if any is."""

import re

import pandas as pd


def caseless(cells: pd.Series) -> pd.Series:
    return cells.str.normalize("NFKC").str.strip().str.casefold()


def few_values(cells: pd.Series) -> bool:
    """Whether a column could hold labels."""
    values = caseless(cells)[lambda values: values != ""]
    return min(len(values), 2) <= values.nunique() <= max(2, len(values) // 2) and len(values) > 0


def _numbered(cell: str) -> bool:
    """Whether a cell looks like a number, a date or an identifier such as P12."""
    return re.fullmatch(r"[a-z_#-]{0,4}\d[\d\W]*([ap]m.*)?", cell) is not None


def find_header(grid: pd.DataFrame, names: set[str]) -> tuple[int, str]:
    """The number of title rows, and what follows them: a "known" or "guessed" header, or ""."""
    top = grid.head(1000).apply(caseless)
    wide = (top != "").sum(axis=1) >= min(2, grid.shape[1])  # a title has one cell
    distinct = top[wide].drop_duplicates()
    labels = [c for c in top if few_values(distinct[c].iloc[1:]) and len(distinct) > 3]
    repeated = {c: set(distinct[c][distinct[c].duplicated()]) - {""} for c in labels}
    data = pd.DataFrame({c: top[c].isin(repeated[c]) for c in labels}, top.index).any(axis=1)

    # A header stands above every row that shares its label with another.
    possible = (wide | (top.iloc[:, 0] == "")) & ~data.cummax()
    if (known := (top.isin(names).sum(axis=1) * possible).head(20)).any():
        return int(known.argmax()), "known"
    first = int(wide.argmax())
    row, below = top.iloc[first], top.iloc[first + 1 :]
    numbers = below.map(_numbered).all() & ~row.map(_numbered) & (len(below) > 0)
    short = all(len(cell) <= 30 or cell.endswith("?") for cell in row)
    stands_out = numbers.any() or any(repeated.values()) and not data.iloc[first] and short
    return first, "guessed" * bool(stands_out)
