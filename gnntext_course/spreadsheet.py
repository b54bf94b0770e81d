"""Tables that people open in a spreadsheet."""

from pathlib import Path
from typing import Any

import pandas as pd


def _as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. Numbers need none."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky and pd.isna(pd.to_numeric(cell, errors="coerce")) else cell


def to_csv(table: pd.DataFrame) -> str:
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\r\n")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write and then rename. The byte-order mark tells Excel that the file is UTF-8."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(to_csv(table).encode("utf-8-sig", errors="replace"))
    partial.replace(path)
