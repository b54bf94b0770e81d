"""Turn a lecture's text into slides, filling in what it takes from its lesson."""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from scripts.slides.lesson import LectureError, Lesson


def maths(tex: str, options: dict[str, bool]) -> str:
    return (r"\[%s\]" if options["display_mode"] else r"\(%s\)") % html.escape(tex)


MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable(["table", "smartquotes"]).use(dollarmath_plugin, renderer=maths)
LAYOUT = {
    "left": '<div class="columns"><div>',
    "right": "</div><div>",
    "below": "</div></div>",
    "answer": '<div class="fragment answer">',
}
OPTIONS = {
    "figure": {"across", "down"},
    "table": {"rows", "columns"},
    "print": {"lines"},
    "code": {"from", "to"},
}


ABBREVIATIONS = {
    "BERT": "bidirectional encoder representations from transformers",
    "CNN": "convolutional neural network",
    "DADGNN": "deep attention diffusion graph neural network",
    "GCN": "graph convolutional network",
    "GNN": "graph neural network",
    "LSTM": "long short-term memory",
    "MLP": "multilayer perceptron",
    "PMI": "pointwise mutual information",
    "SGC": "simple graph convolution",
    "SVM": "support vector machine",
    "TF-IDF": "term frequency times inverse document frequency",
}
REFERENCES = 14  # on one slide


@dataclass
class Slide:
    """Each part is HTML."""

    title: str
    body: str
    notes: str
    asks: bool


def formula(lesson: Lesson, argument: str) -> str:
    """A lesson breaks its formulas for phones. A slide may join the lines, or take one of them."""
    piece, option, place = re.findall(r"^(.*?)( \| one line| \| line (\d))?$", argument)[0]
    tex = lesson.equation(piece)
    if not option:
        return tex
    parts = re.split(r"(?s)(\\begin\{(?:.?matrix|cases)\}.*?\\end\{\w+\})", tex)
    for k in range(0, len(parts), 2):  # a matrix keeps its rows and columns
        marked = re.sub(r",\s*&", r",\\qquad ", parts[k]).replace("\\\\", "\0")
        parts[k] = re.sub(r"\\(begin|end)\{(aligned|gathered)\}|&(\s*\\quad)?", "", marked)
    lines = [line.strip() for line in "".join(parts).split("\0")]
    lines = [lesson.choose(lines, f"line {place} of '{piece}'", place)] if place else lines
    return re.sub(",\0", r",\\qquad ", "\0".join(lines)).replace("\0", " ").rstrip(".,")


def embed(lesson: Lesson, kind: str, argument: str) -> str:
    """The HTML for one line that starts with @."""
    if kind == "equation":
        return f"<div>{maths(formula(lesson, argument), {'display_mode': True})}</div>"
    name, *others = argument.split(" | ")
    options = {key: value for key, _, value in (other.partition(": ") for other in others)}
    if unknown := set(options) - OPTIONS.get(kind, set()):
        raise LectureError(f"@{kind} has no option '{min(unknown)}'")
    makers = {
        "figure": lambda: lesson.figure(name, **options),
        "table": lambda: lesson.table(name).html(**options),
        "prose-table": lambda: MARKDOWN.render(without_links(lesson.prose_table(name))),
        "print": lambda: lesson.lines(name, options.get("lines", "")),
        "code": lambda: lesson.code(name, options.get("from", ""), options.get("to", "")),
        "html": lambda: lesson.html(name),
        "live": lambda: lesson.live(name),
    }
    if kind not in makers:
        raise LectureError(f"there is no @{kind}")
    return makers[kind]()


def without_links(markdown: str) -> str:
    return re.sub(r"\[([^\]]+)\]\(\S+?\)", r"\1", markdown)


def fill_numbers(lesson: Lesson, text: str) -> str:
    def number(mention: re.Match[str]) -> str:
        value = lesson.number(*" ".join(mention[1].split()).split(" | "))
        return re.sub(r"(?<![\w)])-(?=\d)", "−", value)

    return re.sub(r"\{\{([\w-]+(?: \d)?\s+\|[^{}]*)\}\}", number, text)


def slide(lesson: Lesson, source: str) -> Slide:
    title, _, rest = fill_numbers(lesson, source).partition("\n")
    body, *notes = re.split(r"(?m)^Notes:", rest)
    if len(notes) != 1 or not notes[0].strip():
        raise LectureError("a slide ends with one 'Notes:'")
    if unfilled := re.search(r"\{\{[\w\s-]+(\||\}\})", title + notes[0] + " " + body):
        raise LectureError(f"cannot read '{unfilled[0]}'")
    if "_" in re.sub(r"\$.*?\$", "", title):
        raise LectureError("a heading is in words, and has no name with an underscore")
    body, in_steps = re.subn(r"(?m)^@steps$", "", body)
    first, *pieces = re.split(r"(?m)^@([\w-]+) *(.*)$", body)
    page, layout = MARKDOWN.render(first), []
    for kind, argument, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if kind in LAYOUT:
            layout.append(kind)
            page += LAYOUT[kind] + MARKDOWN.render(argument + text)
        else:
            page += embed(lesson, kind, argument.strip()) + MARKDOWN.render(text)
    if not re.fullmatch(r"(left right (below )?)?(answer )?", "".join(f"{k} " for k in layout)):
        raise LectureError("the order is @left, @right, @below, @answer")
    page = re.sub(r"\\\)</span>([.,:;?”)]+)", r"\\)\1</span>", page)  # no line starts with a stop
    if in_steps:  # a row's first cell is there to be asked about, and a key shows each other one
        page = re.sub(r"(?<=</td>\n)<td>", '<td class="fragment">', page)
    page += "</div>" * ("answer" in layout)
    page += LAYOUT["below"] * ("left" in layout and "below" not in layout)
    return Slide(MARKDOWN.renderInline(title), page, MARKDOWN.render(notes[0]), "answer" in layout)


def ending(slides: list[Slide], notebook: Path) -> list[Slide]:
    """For a deck that is printed, or read with no book: its abbreviations, and its references."""
    shown = re.sub(
        r"(?s)<(script|style).*?</\1>|<.*?>", " ", " ".join(s.title + s.body for s in slides)
    )
    used = [f"**{short}**: {long}" for short, long in ABBREVIATIONS.items() if short in shown]
    works = Lesson(notebook).references()
    lists = [("Abbreviations", used)] * bool(used)
    lists += [("References", works[k : k + REFERENCES]) for k in range(0, len(works), REFERENCES)]
    return [
        Slide(
            title,
            f'<div class="{title.lower()}">{as_list(items)}</div>',
            "<p>For the handout.</p>",
            False,
        )
        for title, items in lists
    ]


def as_list(items: list[str]) -> str:
    return MARKDOWN.render("".join(f"- {item}\n" for item in items))


def read(lecture: Path, notebook: Path) -> list[Slide]:
    """The slides of a lecture. What precedes its first heading goes under the lesson's title."""
    lesson = Lesson(notebook)
    text = f"## {lesson.title}\n" + lecture.read_text(encoding="utf-8")
    slides, faults = [], []
    for source in re.split(r"(?m)^## ", text)[1:]:
        try:
            slides.append(slide(lesson, source))
        except LectureError as error:
            faults.append(f'{lecture.name}, "{source.splitlines()[0]}": {error}')
    if faults:
        raise LectureError("\n".join(faults))
    return slides
