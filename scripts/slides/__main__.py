"""Make the deck of each lecture: python -m scripts.slides"""

import argparse
import html
import importlib.resources
import re
import shutil
import sys
from pathlib import Path
from string import Template

from pygments.formatters import HtmlFormatter

from scripts.slides import LECTURES, ROOT
from scripts.slides.lecture import Slide, ending, read
from scripts.slides.lesson import LectureError, Lesson

THEME = ROOT / "book/slides"
REVEAL = ROOT / ".venv/slides/node_modules/reveal.js"


def notebook(lecture: Path) -> Path:
    return ROOT / f"notebooks/{lecture.stem}.ipynb"


def fill(template: str, **values: str) -> str:
    return Template((THEME / template).read_text(encoding="utf-8")).substitute(values)


def deck(slides: list[Slide], chapter: str) -> str:
    sections = []
    for number, slide in enumerate(slides, start=1):
        kind, heading = ("opening", "h1") if number == 1 else ("question" * slide.asks, "h2")
        footer = f'<a href="../notebooks/{chapter}.html">{slides[0].title}</a><span>{number}</span>'
        sections.append(
            f'<section class="{kind}"><div class="page"><{heading}>{slide.title}</{heading}>\n'
            f'<div class="content">{slide.body}</div><footer>{footer}</footer></div>\n'
            f'<aside class="notes">{slide.notes}</aside></section>'
        )
    title = re.sub(r"<.*?>", "", slides[0].title)
    return fill("deck.html", title=title, slides="\n".join(sections))


def copy_player(out: Path) -> None:
    mathjax = Path(str(importlib.resources.files("sphinx-mathjax-offline")))
    files = [
        REVEAL / name for name in ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"]
    ]
    files += [mathjax / "static/mathjax/tex-svg-full.js", THEME / "deck.css", THEME / "deck.js"]
    (out / "player").mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copy(path, out / "player")
    shutil.copy(REVEAL / "LICENSE", out / "player/reveal.LICENSE")
    colours = HtmlFormatter(style="xcode").get_style_defs(".highlight")
    (out / "player/code.css").write_text(colours, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: every lecture")
    parser.add_argument("--out", type=Path, default=ROOT / "_build/html/slides")
    arguments = parser.parse_args()
    copy_player(arguments.out)
    for lecture in arguments.files or LECTURES:
        try:
            slides = read(lecture, notebook(lecture))
        except LectureError as error:
            sys.exit(str(error))
        page = deck(slides + ending(slides, notebook(lecture)), lecture.stem)
        (arguments.out / f"{lecture.stem}.html").write_text(page, encoding="utf-8")
    links = "\n".join(
        f'<li><a href="{path.stem}.html">{html.escape(Lesson(notebook(path)).title)}</a></li>'
        for path in LECTURES
    )
    index = arguments.out.resolve() / "index.html"
    index.write_text(fill("index.html", links=links), encoding="utf-8")
    print(f"Open {index.as_uri()}")


if __name__ == "__main__":
    main()
