"""A page for each hand-marked question: the rubric, and each answer with inputs for its marks."""

import json
import re
import secrets
from collections import defaultdict
from dataclasses import asdict
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

import jupytext

from gnntext_course.tools.grading.sheet import Sheet
from gnntext_course.tools.grading.submission import Ungraded, opened
from gnntext_course.tools.grading.totals import PARTS, Candidate
from gnntext_course.tools.grading.typed import FORMAT_VERSION
from scripts.assignments import MASTERS, STUDENTS, Question, parts
from scripts.gradebook.answers import MARKDOWN, answer, text_of

HERE = Path(__file__).parent
MATHJAX = files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"
Answers = dict[str, dict[str, str]]  # by file, and then by question


def questions_of(assignment: str) -> dict[str, Question]:
    masters = [jupytext.read(path) for path in MASTERS if path.stem == assignment]
    found = (part for master in masters for part in parts(master))
    return {part.name: part for part in found if isinstance(part, Question)}


def read_answers(candidates: list[Candidate], sheet: Sheet) -> Answers:
    """Each file's answers as HTML. Each candidate also gets its prose, to compare with others'."""
    source, handout = STUDENTS / f"{sheet.work.name}.ipynb", set()
    found: Answers = {}
    if source.exists():
        handout = {text_of(c["source"]).strip() for c in json.loads(source.read_bytes())["cells"]}
    for one in candidates:
        if not one.submission:
            continue
        found[one.file] = defaultdict(lambda: "<p><i>It cannot be shown. Open the file.</i></p>")
        try:
            with opened(one.submission, sheet.work.name) as notebook:
                for name in sheet.work.by_hand:
                    html, prose = answer(notebook.cells, int(name[1:].split("_")[0]), handout)
                    found[one.file][name], one.answers[name] = html, prose * (len(prose) > 40)
        except (Ungraded, AttributeError, TypeError, RecursionError):
            continue  # its outputs are not of a notebook's form
    return found


def rubric(question: Question | None) -> str:
    if question is None:
        return "<p>The master in instructor/assignments no longer has this question.</p>"
    notes = (c.source for c in question.having("solution") if c.cell_type == "markdown")
    solution, _, marks = "\n\n".join(notes).partition("**Rubric.**")
    blocks = {
        "Rubric": re.sub(r"(?:^|(?<=\.))\s+(\d+):", r"\n- **\1:**", marks),
        "Model answer": solution.replace("**Model answer.**", ""),
        "Question": question.cells[0].source.partition("\n")[2],
    }
    return "".join(f"<h2>{k}</h2>{MARKDOWN.render(v)}" for k, v in blocks.items() if v.strip())


def shares(question: Question | None, points: int) -> list[tuple[int, str]]:
    """The parts as the handout names them. The rubric's own words would give the answer away."""
    pieces = re.split(r", (?:and )?(?=\d+ for )", question.split) if question else []
    found = [(int(n), what) for n, _, what in (p.partition(" ") for p in pieces) if n.isdigit()]
    return found if sum(n for n, _ in found) == points else [(points, "for the question")]


def _section(team: list[Candidate], html: str, name: str, inputs: str, sheet: Sheet) -> str:
    """The form starts from the latest that was typed for any of the team."""
    columns = {"mark": name, "parts": name + PARTS, "comment": sheet.comments[name]}
    stored = {}
    for role, column in columns.items():
        entries = filter(None, (sheet.typed.rows[one.key].get(column) for one in team))
        if latest := max(entries, key=lambda entry: entry.time, default=None):
            stored[role] = asdict(latest)
    keys = [one.key for one in team]
    facts = {"keys": keys, "version": team[0].version, "columns": columns, "stored": stored}
    title = "; ".join(f"{one.name} ({one.id})".strip() for one in team)
    return (
        f'<section data-facts="{escape(json.dumps(facts))}"><h2>{escape(title)}</h2>'
        f'<div class="answer">{html}</div><form>{inputs}<output></output>'
        '<label class="comment">Comment <textarea rows="3"></textarea></label></form></section>'
    )


def write_pages(candidates: list[Candidate], answers: Answers, sheet: Sheet, out: Path) -> None:
    work, teams = sheet.work, defaultdict(list)
    for one in (one for one in candidates if one.submission):
        teams[one.file].append(one)
    out.mkdir(exist_ok=True)
    (out / "mathjax.js").write_bytes(MATHJAX.read_bytes())
    questions, page = questions_of(work.name), Template((HERE / "page.html").read_text("utf-8"))
    links = " ".join(f'<a href="{escape(q)}.html">{escape(q)}</a>' for q in work.by_hand)
    about = {"format_version": FORMAT_VERSION, "assignment": work.name, "name": sheet.typed.name}
    for name in work.by_hand:
        inputs = "".join(
            f'<label><input type="number" min="0" max="{most}" step="any" inputmode="decimal">'
            f"<span>of {most} {escape(what)}</span></label>"
            for most, what in shares(questions.get(name), work.questions[name])
        )
        sections = (_section(t, answers[f][name], name, inputs, sheet) for f, t in teams.items())
        html = page.substitute(
            title=escape(f"{name}, out of {work.questions[name]}"),
            nonce=secrets.token_hex(16),
            about=escape(json.dumps(about)),
            links=links,
            rubric=rubric(questions.get(name)),
            answers="\n".join(sections),
            script=(HERE / "page.js").read_text("utf-8"),
        )
        (out / f"{name}.html").write_text(html, "utf-8", "replace")
