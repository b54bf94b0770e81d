"""Gather the chapters' references into book/bibliography.md: python -m scripts.bibliography"""

import re
import unicodedata

import jupytext

from scripts.notebooks import LESSONS, ROOT

ENTRY = re.compile(r"^- (?:[A-Z][.\w-]*\. )+(.+?)(?:,| and| et| \().*?(\d{4})\)\. [\[*]?(.{12})")


def bibliography() -> str:
    entries: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    for lesson in LESSONS:
        references = jupytext.read(lesson).cells[-1].source.split("## References\n\n")[1]
        link = f"[{int(lesson.stem[:2])}](../notebooks/{lesson.stem}.ipynb)"
        for item in re.split(r"\n(?=- )", references.split("\n\n")[0]):
            line = " ".join(item.split())
            key = tuple(unicodedata.normalize("NFD", p.lower()) for p in ENTRY.match(line).groups())
            entries.setdefault(key, (line, []))[1].append(link)
    lines = [
        f"{line} Chapter{'s' * (len(links) > 1)} {', '.join(links)}."
        for _, (line, links) in sorted(entries.items())
    ]
    head = "# Bibliography\n\nThe chapters' references, by the first author's surname.\n\n"
    return head + "\n".join(lines) + "\n"


if __name__ == "__main__":
    (ROOT / "book/bibliography.md").write_bytes(bibliography().encode())
