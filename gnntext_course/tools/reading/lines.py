"""From the text of a file to rows of cells: a delimited table, or lines that carry a label."""

import re
from collections import Counter
from collections.abc import Iterator

from gnntext_course._util import check_limit

_FASTTEXT = re.compile(r"(?<!\S)__label__(\S+)\s*")
_SAMPLE = 100_000  # characters


def split_cells(content: str, separator: str) -> Iterator[list[str]]:
    """Each row of a table. Unlike in ``csv``, a quote that opens no quoted cell is text."""
    quoted = rf' *"((?:[^"]++|"")*+)" *(?=[{separator}\n]|\Z)'
    row = []
    for cell in re.finditer(rf"(?:{quoted}|([^{separator}\n]*))([{separator}]|\n|\Z)", content):
        row.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        if cell[3] != separator:
            yield row
            row = []
        elif len(row) > _SAMPLE:  # do not wait for the end of such a row
            check_limit(len(row), "columns")


def ends_in_quotes(content: str, separator: str) -> bool:
    """Whether a table that puts its texts in quotes opens one at its end, and never closes it."""
    before, quote, rest = content.replace('""', "").rpartition('"')
    opens = bool(quote) and before.endswith((separator, "\n"))
    if not opens or "\n" in rest.strip() and content.endswith("\n") or not rest.strip():
        return False
    closes = before.count('"') % 2 or rest.lstrip(" ").startswith((separator, "\n"))
    return not closes and '"' in before


def find_separator(content: str, names: set[str], labelled: bool, spaced: bool) -> str:
    """The separator that gives most rows one width, or sets off a column's name.

    If none does, a space may follow a label where ``spaced``, and one column is enough unless
    ``labelled``.
    """
    sample = content[:_SAMPLE]
    top = [line.casefold() for line in sample.split("\n") if line.strip()][:20] or [""]

    def evidence(s: str) -> float:
        named = any({c.strip('" ') for c in line.split(s)} & names for line in top if s in line)
        widths = [len(row) for row in split_cells(sample, s) if "".join(row).strip()]
        commonest = max(Counter(width for width in widths if width > 1).values(), default=0)
        return commonest / max(len(widths), 1) + named / 2

    score = evidence(separator := max("\t;|,", key=evidence))
    prose = separator == "," and ", " in top[0] or top[0].strip('" ') in names
    if score < 0.9 and spaced and _starts_with_labels(sample):
        return " "
    alone = score < 0.9 or prose and score <= 1
    return "\x1f" if alone and not labelled else separator  # \x1f parts nothing


def _starts_with_labels(content: str) -> bool:
    """Whether a few words, each used again and again, start nearly all the lines."""
    lines = [line.strip(" ") for line in content.split("\n") if line.strip()]
    counts = Counter(line.split(" ")[0] for line in lines)
    plain = not any(re.search(r'[\t;|,"]', word) for word in counts)
    plain = plain and sum(" " in line for line in lines) > len(lines) / 2
    return plain and len(counts) > 1 and [*counts.values()].count(1) <= counts.total() / 20


def is_fasttext(content: str) -> bool:
    return re.match(r"\s*(__label__[^\s;|,]+ |.* __label__\S+ *(\n|\Z))", content) is not None


def fasttext_row(line: str) -> dict:
    labels = _FASTTEXT.findall(line)
    return {"text": _FASTTEXT.sub("", line), "label": labels if labels[1:] else "".join(labels)}
