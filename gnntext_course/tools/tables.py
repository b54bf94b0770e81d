"""Tables written in each format, so that a user's text stays text in a spreadsheet or a paper."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from gnntext_course._util import Refusal
from gnntext_course.tools.outputs import write_output

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx", ".md", ".tex")
_LATEX = {c: rf"\{c}" for c in "&%$#_{}"} | {"±": r"$\pm$", "[": "{[}", "*": "{*}"}
_SPELT = "backslash", "asciitilde", "asciicircum", "less", "greater", "bar"
_LATEX |= {c: rf"\text{name}{{}}" for c, name in zip("\\~^<>|", _SPELT, strict=True)}


def as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. Numbers need none."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    number = risky and re.fullmatch(r"[+-]([\d.,]+([eE][+-]?\d+)?%?)?", cell.strip())
    return f"'{cell}" if risky and not number else cell


def to_csv(table: pd.DataFrame, separator: str = ",") -> str:
    safe = table.map(as_text).rename(columns=as_text)
    return safe.to_csv(index=False, sep=separator, lineterminator="\r\n")


def _to_xlsx(table: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, content = Workbook(), io.BytesIO()
    for i, row in enumerate([table.columns, *table.to_numpy().tolist()], start=1):
        for j, value in enumerate(row, start=1):
            text = isinstance(value, str)
            if text and (len(value) > 32_767 or ILLEGAL_CHARACTERS_RE.search(value)):
                raise Refusal(f"Row {i} is too long for xlsx, or has a control character.")
            if text or pd.notna(value):
                book.active.cell(i, j, value).data_type = "s" if text else "n"
    book.save(content)
    return content.getvalue()


def _written(column: pd.Series) -> list[str]:
    """Numbers get as many decimals each, so that their points align when they are set right."""
    if pd.api.types.is_float_dtype(column):
        digits = next((d for d in range(1, 4) if column.round(d).equals(column)), 4)
        return ["" if pd.isna(x) else f"{x:z.{digits}f}" for x in column]
    return ["" if pd.isna(cell) else " ".join(str(cell).split()) for cell in column]


def _to_markup(table: pd.DataFrame, latex: bool) -> str:
    escape, number = (_for_latex, "${}$".format) if latex else (_for_markdown, str)
    numeric, columns = [], []
    for name, column in table.items():
        numeric.append(pd.api.types.is_numeric_dtype(column))
        write = number if numeric[-1] else escape
        cells = [cell and write(cell) for cell in _written(column)]
        columns.append([escape(" ".join(str(name).split())), *cells])
    header, *rows = zip(*columns, strict=True)
    if not latex:
        rule = ["---:" if right else "---" for right in numeric]
        return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
    top, *body = (" & ".join(row) + r" \\" for row in [header, *rows])
    sides = "".join("r" if right else "l" for right in numeric)
    lines = [r"% This needs \usepackage{booktabs}.", rf"\begin{{tabular}}{{{sides}}}", r"\toprule"]
    return "\n".join([*lines, top, r"\midrule", *body, r"\bottomrule", "\\end{tabular}\n"])


def _for_latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~:@]", r"\\\g<0>", text)


def write_table(table: pd.DataFrame, path: Path, overwrite: bool = False) -> None:
    """The suffix chooses the format. A byte-order mark tells Excel that a CSV file is UTF-8."""
    match path.suffix.lower():
        case ".xlsx":
            content = _to_xlsx(table)
        case ".jsonl":
            if table.columns.has_duplicates:
                raise Refusal("Two columns have one name, which JSON cannot hold. Write csv.")
            content = table.to_json(orient="records", lines=True, force_ascii=False).encode()
        case ".md" | ".tex" as suffix:
            content = _to_markup(table, suffix == ".tex").encode(errors="replace")
        case ".csv" | ".tsv" as suffix:
            text = to_csv(table, "\t" if suffix == ".tsv" else ",")
            content = text.encode("utf-8-sig", errors="replace")
        case _:
            raise Refusal(f"{path.name} must end in one of {', '.join(TABLE_SUFFIXES)}.")
    write_output(path, content, overwrite)
