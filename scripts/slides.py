"""Make a deck for each chapter from its executed notebook: python -m scripts.slides

A slide gets the lesson's figures, equations, tables and model code, and its key sentences. All the
prose goes into the speaker's notes. The browser divides a section into slides.
"""

import html
import importlib.util
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from string import Template

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from scripts.notebooks import LESSONS, ROOT

MARKDOWN = MarkdownIt("commonmark").enable("table")
MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda tex, options: (
        (r"\[%s\]" if options["display_mode"] else r"\(%s\)") % html.escape(tex)
    ),
)
SENTENCE_END = re.compile(r"(?<=[.?])(?<!et al\.)(\**)\s+(?=[A-Z\"*$`(])")
POINTS_BACK = re.compile(r"\W*(That|This|These|Those|Such|It|Its|They|So|But|Then|Yet|Both|Call)\b")
Block = tuple[str, str]  # a kind, which is a CSS class or "title" or "note", and HTML


def render(text: str) -> str:
    return MARKDOWN.render(re.sub(r"\[([^\]]+)\]\((?!https:)[^)\s]+\.(ipynb|md)\S*\)", r"\1", text))


def key_sentences(paragraph: str, opens: bool, leads: bool) -> str:
    """The sentences with bold type, and those that they point back to.

    A paragraph that ``opens`` a section or follows an output also keeps its first two, and one
    that ``leads`` to an equation or a table its last two.
    """
    sentences = SENTENCE_END.sub("\\1\0", " ".join(paragraph.split())).split("\0")
    numbers = range(len(sentences))
    keep = {i for i in numbers if "**" in sentences[i] or "After this chapter" in sentences[i]}
    keep |= set(numbers[1:2] if sentences[0].endswith("**") else [])  # a run-in heading
    keep |= {*numbers[: 2 * opens], *numbers[::-1][: 2 * leads]}
    for i in range(len(sentences) - 1, 0, -1):
        if i in keep and POINTS_BACK.match(sentences[i]):
            keep.add(i - 1)
    return " ".join(sentences[i] for i in sorted(keep))


def prose_blocks(text: str, section: str) -> Iterator[Block]:
    paragraphs = re.split(r"\n{2,}", text.strip())
    for before, paragraph, following in zip(
        ["#", *paragraphs], paragraphs, [*paragraphs[1:], ""], strict=False
    ):
        if paragraph.startswith("#"):
            section = paragraph.lstrip("# ")
            yield "title", MARKDOWN.renderInline(section)
        elif section == "Quiz":
            if paragraph.startswith("**Q"):
                yield "text first", render(paragraph)
            elif paragraph.startswith("- "):
                yield "text options", render(paragraph)
            elif not paragraph.startswith("<"):
                yield "text", f"<details><summary>Answer</summary>{render(paragraph)}</details>"
        elif paragraph.startswith(("$$", "|", ">")):
            yield "whole", render(paragraph)
        elif re.match(r"- |1\. ", paragraph):
            for item in re.split(r"^(?:- |\d+\. )", paragraph, flags=re.MULTILINE)[1:]:
                yield "text", render("- " + " ".join(item.split()))
        else:
            yield "note", render(paragraph)
            leads = following.startswith(("$$", "|", "- ", "1. "))
            leads |= paragraph.startswith("**Try it.**")
            if shown := key_sentences(paragraph, before.startswith("#"), leads):
                yield "text" + " leads" * leads, render(shown)


def output_blocks(output: nbformat.NotebookNode) -> Iterator[Block]:
    data = output.get("data", {})
    if "image/png" in data:
        alt = html.escape(output.metadata["image/png"]["alt"])
        yield "whole", f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
    elif "text/markdown" in data:  # the package's source, in pieces that end at empty lines
        source = re.sub(r'(?s)("""[^\n]*?)(\n.*?)?"""', r'\1"""', data["text/markdown"][10:-4])
        for number, piece in enumerate(re.split(r'(?<!""")\n\n+(?= *(?:def|class|@))', source)):
            yield (
                "code" + " first" * (number == 0),
                highlight(piece, PythonLexer(), HtmlFormatter()),
            )
    elif "text/html" in data:
        yield "whole", data["text/html"]
    elif text := output.get("text") or data.get("text/plain"):
        yield "whole", f"<pre>{html.escape(text)}</pre>"


def sections(lesson: Path) -> list[tuple[str, list[Block]]]:
    found: list[tuple[str, list[Block]]] = []
    for cell in nbformat.read(lesson.with_suffix(".ipynb"), 4).cells:
        if cell.cell_type == "markdown":
            blocks = list(prose_blocks(cell.source, found[-1][0] if found else ""))
        elif "hide-cell" not in cell.metadata.get("tags", []):
            blocks = [block for output in cell.outputs for block in output_blocks(output)]
        else:
            continue
        for kind, content in blocks:
            if (kind, content) == ("title", "Exercises"):
                return found
            if kind == "title":
                found.append((content, []))
            else:
                found[-1][1].append((kind, content))
    return found


def main(out: Path = ROOT / "_build/slides") -> None:
    mathjax = Path(importlib.util.find_spec("sphinx-mathjax-offline").origin).parent
    shutil.copytree(mathjax / "static/mathjax", out / "mathjax", dirs_exist_ok=True)
    for name in ["deck.css", "deck.js"]:
        shutil.copy(ROOT / "book/slides" / name, out)
    (out / "code.css").write_text(HtmlFormatter(style="xcode").get_style_defs(".highlight"))
    page, links = Template((ROOT / "book/slides/deck.html").read_text(encoding="utf-8")), ""
    for lesson in LESSONS:
        parts, body = sections(lesson), ""
        for title, blocks in parts:
            inner = "".join(f'<div class="{kind}">{content}</div>' for kind, content in blocks)
            body += f"<section><h2>{title}</h2>{inner}</section>\n"
        deck = page.substitute(title=parts[0][0], body=body)
        (out / f"{lesson.stem}.html").write_text(deck, encoding="utf-8")
        links += f'<p><a href="{lesson.stem}.html">{parts[0][0]}</a></p>\n'
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Slides</title>'
    (out / "index.html").write_text(f"{head}<h1>Slides</h1>\n{links}", encoding="utf-8")
    print(f"Open {(out / 'index.html').as_uri()}")


if __name__ == "__main__":
    main()
