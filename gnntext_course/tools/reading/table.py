"""From a grid of strings to its columns: which hold the texts and the labels."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pandas as pd

from gnntext_course._util import Refusal, check_limit
from gnntext_course.text import tokenize
from gnntext_course.tools.reading.grids import read_grid, with_header
from gnntext_course.tools.reading.header import few_values, find_header

_NAMES = {  # the first wins over the others
    "text": "text review sentence document content message comment body 文本 內容 内容 評論 评论",
    "label": "label class category sentiment target topic 標籤 标签 類別 类别 分類 分类",
    "split": "split",
}
_ROLES = [*_NAMES, "id", "group", "time"]
Names = str | Sequence[str] | None


def _folded(names: Any) -> list[str]:
    names = [] if names is None else [names] if pd.api.types.is_scalar(names) else names
    return [normalize("NFKC", str(name)).strip().casefold() for name in names]


def _words(cells: pd.Series) -> float:
    """The mean number of words in a cell."""
    words = [[w for w in tokenize(cell[:200]) if w.isalpha()] for cell in cells.head(200) if cell]
    return sum(map(len, words)) / max(len(words), 1)


@dataclass
class Table:
    """A user's rows, as strings in ``cells``. ``facts`` says how they were read."""

    source: object  # a path, a DataFrame or a Dataset
    text_column: Names = None
    label_column: str | None = None
    split_column: str | None = None
    id_column: str | None = None
    group_column: str | None = None
    time_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    labelled: bool = True
    expected: Names = None  # names for the text columns that win over the usual ones
    like: "Table | None" = None  # the training table, whose form the other parts share
    name: str = "table"
    cells: pd.DataFrame = field(init=False)
    facts: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        self.given = {role: _folded(getattr(self, f"{role}_column")) for role in _ROLES}
        known = [name for names in self.given.values() for name in names] + _folded(self.expected)
        known += _folded(self.like.cells.columns) if self.like else []
        names = {n for n in known if n and not n.isdigit()} | {*" ".join(_NAMES.values()).split()}
        if isinstance(self.source, Path):
            self.name = self.source.resolve().name
            spaced = self.like.facts.get("separator") == " " if self.like else None
            options = self.encoding, self.sheet, self.labelled, spaced
            grid, self.facts = read_grid(self.source, names, *options)
        else:
            grid, self.facts = with_header(self.source)
        filled = grid.fillna("").map(str.strip) != ""
        grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
        self.cells = self._under_header(grid, names) if grid.size else grid
        if self.cells.empty:
            raise Refusal(f"{self.name} has 0 rows of data.")
        self.blank = int((~filled.any(axis=1)).loc[: grid.index[-1]].sum())  # rows passed over
        if self.facts.get("separator") == " " and not self.like:
            self.warn("took the first word of each line for its label.")

    def _under_header(self, grid: pd.DataFrame, names: set[str]) -> pd.DataFrame:
        absent, grid = grid.isna(), grid.fillna("")
        if "header" in self.facts:  # the format settles it
            first, kind = 0, "known" if self.facts["header"] else ""
        else:
            first, kind = find_header(grid, names)
        if kind == "guessed" and self.like and not self.like.facts["header"]:
            kind = ""
        for _, title in grid.iloc[:first].head(5).iterrows():
            self.warn(f"skipped a row above the table: {' '.join(title).strip()!r:.80}")
        self.ragged = absent.iloc[first:].mean().to_numpy() > 0.1  # columns that many rows lack
        row, body, self.facts["header"] = grid.iloc[first], grid.iloc[first + 1 :], bool(kind)
        self.top = grid.index[first] + 1 if kind else grid.index[first] * bool(first)  # of the data
        if not kind:
            return grid.iloc[first:].rename(columns=lambda k: str(k + 1))
        if kind == "guessed":
            self.warn(f"took {list(row)!r:.200} for a header. If it is data, add one above it.")
        if (again := (body == row).all(axis=1) & (len(row) > 1)).any():
            self.warn(f"skipped {again.sum()} more copies of the header.")
        return body[~again].set_axis(list(row), axis=1)

    def warn(self, message: str) -> None:
        warnings.warn(f"{self.name}: {message}", stacklevel=2)

    def _width(self) -> int:
        """The number of columns, less those at the end that a header leaves without a name."""
        named = [k + 1 for k, name in enumerate(self.cells.columns) if name.strip()]
        return named[-1] if named and self.facts.get("separator") else self.cells.shape[1]

    def choices(self, role: str) -> list[list[int]]:
        """For each column that is wanted, the places where it could be."""
        names = _folded(self.cells.columns)
        if self.given[role]:
            return [
                [k for k, name in enumerate(names) if name == wanted]
                or [k for k in range(len(names)) if str(k + 1) == wanted]
                for wanted in self.given[role]
            ]
        expected = [name for name in _folded(self.expected) if name.strip("0123456789")]
        if role == "text" and expected and set(expected) <= set(names):
            return [[names.index(name)] for name in expected]
        for usual in [role], _NAMES[role].split():
            if found := [k for k, name in enumerate(names) if name in usual]:
                return [found]
        return [[] if role == "split" else self._by_content(role, names[: self._width()])]

    def _by_content(self, role: str, names: list[str]) -> list[int]:
        others = ["id", "split", *_NAMES["label"].split()]
        roles = [r for r in self.given if self.given[r] or (r, role) == ("text", "label")]
        taken = [k for r in roles for places in self.choices(r) for k in places]
        free = {k: self.cells.iloc[:, k] for k, n in enumerate(names) if n not in others}
        few = [k for k, cells in free.items() if k not in taken and few_values(cells)]
        wordy = [k for k, cells in free.items() if k not in taken and _words(cells) > 1.2]
        lettered = [k for k, cells in free.items() if k not in taken and _words(cells)]
        alone = [0] * (len(names) == 1 and not self.labelled)
        texts = [k for k in wordy if k not in few] or wordy or lettered or alone
        return few if role == "label" else texts

    def places(self, role: str) -> list[int]:
        """Where the column of a role, such as "label", is. Texts may have several."""
        for k, found in enumerate(choices := self.choices(role)):
            if len(found) != 1:
                given, listed = self.given[role], ", ".join(map(repr, self.cells.columns))
                fault = f"no single column {given[k]!r}" if given else f"no clear {role} column"
                flags = "--text-column and --label-column" if role in ("text", "label") else ""
                raise Refusal(
                    f"{self.name} has {fault}. Its columns are {listed:.500}, and its first row "
                    f"is {list(self.cells.iloc[0])!r:.200}. Choose by name or by number with "
                    f"{flags or f'--{role}-column'}."
                )
        return [found[0] for found in choices]

    def has_labels(self) -> bool:
        """Whether a column has a usual name for labels or, with no header, looks like them."""
        named = set(_folded(self.cells.columns)) & set(_NAMES["label"].split())
        return bool(named) or not self.facts["header"] and len(self.choices("label")[0]) == 1

    def check_columns(self) -> None:
        """Once the user has named the texts' column, empty cells after it are no sign of a cut."""
        texts, label = self.places("text"), self.places("label")[0]
        if label in texts:
            raise Refusal(f"{self.name}: the texts and the labels cannot be one column.")
        rest = self.cells.iloc[:, [k for k in range(sum(~self.ragged)) if k not in (*texts, label)]]
        if not (self.facts["header"] or self.given["text"]):
            for row in rest.index[(rest == "").any(axis=1)]:
                raise Refusal(
                    f"{self.name}: row {row + 1} leaves a cell empty, so other rows may hold a "
                    "text cut at the separator. If not, give --text-column and --label-column."
                )

    def _spill(self, last_text: int) -> pd.Series | str:
        """The cells past the end of a row, which are the rest of a text that lacked its quotes."""
        roles = [role for role in self.given if self.given[role] or role == "label"]
        used = [p[0] for r in roles if self.labelled for p in self.choices(r) if len(p) == 1]
        width = self._width() if self.facts["header"] or not self.labelled else sum(~self.ragged)
        width = max(width, last_text + 1, *(k + 1 for k in used))
        extra = self.cells.iloc[:, width:]
        if (spilt := extra[(extra.map(str.strip) != "").any(axis=1)]).empty:
            return ""
        s, row = self.facts["separator"], spilt.index[0] + 1
        if last_text + 1 == width:
            count = f"{len(spilt)} rows, the first of them row {row}"
            self.warn(f"joined the extra cells to the text in {count}.")
            rest = spilt.apply(lambda cells: (s + s.join(cells)).rstrip(s), axis=1)
            return rest.reindex(self.cells.index, fill_value="")
        if self.given["text"] and not self.ragged[width:].any():
            return ""
        raise Refusal(
            f"{self.name}: row {row} has more cells than the {width} expected. Give every column "
            f"a name in a header, or put quotes around texts that hold {s!r}."
        )

    def column(self, role: str) -> pd.Series:
        """The cells of a column, without outer spaces. Several columns of text are joined."""
        places = self.places(role)
        names = list(self.cells.columns[places])
        self.facts[f"{role}_column"] = names if names[1:] else names[0]
        parts = {k: self.cells.iloc[:, k] for k in places}
        if role == "text":
            parts[max(places)] = parts[max(places)] + self._spill(max(places))
        first, *others = (part.str.strip() for part in parts.values())
        cells = first.str.cat(others, sep=" ").str.strip() if others else first
        check_limit(cells.str.len().max(), "characters in one text")
        return cells

    def check_quotes(self, texts: pd.Series, labels: pd.Series | None) -> None:
        """Two bare quotes can pass for one cell that holds the rows between them."""
        if not (s := self.facts.get("separator")) or not (gaps := self.cells.shape[1] - 1):
            return
        texts = texts[texts.str.contains("\n", regex=False)]
        inner = texts.str.count(rf"{re.escape(s)}(?![ \n])")
        known = set() if labels is None else set(labels) - {""}
        for row, text in texts[inner >= texts.str.count("\n") * gaps].items():
            fault = f"row {row + 1} seems to hold other rows. Check its quotes."
            if labels is None:
                return self.warn(fault)
            lines = [line.split(s) for line in text.split("\n")]
            if self.places("label") > self.places("text"):  # where a row's label would stand
                found = [cells[1:] for cells in lines[:-1]]
            else:
                found = [cells[:-1] for cells in lines[1:]]
            if any(known.intersection(cells) for cells in found):
                raise Refusal(f"{self.name}: {fault} A quote within a text is written twice.")
