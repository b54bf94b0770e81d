"""The lectures' form, and what the builder takes from a lesson."""

import base64
import io

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from scripts.slides import LECTURES, ROOT
from scripts.slides.lecture import ending, read
from scripts.slides.lesson import LectureError

PROSE = r"""# 1. A lesson

$$\begin{aligned} H &= A X, \\ Z &= H W. \end{aligned}$$

$$Y = A X$$

> | Part | Job |
> |---|---|
> | [Test](other.md) | to score |
"""
CODE = 'class Net:\n    def step(self):\n        """Why."""\n        a = 1\n        return a < 2'
SCORES = pd.DataFrame(
    [["1.5 (-0.5 to 2.5)", "2"], ["3", "4"], ["5", "6"]],
    index=pd.MultiIndex.from_tuples([("svm", "R8"), ("svm", "MR"), ("gcn", "MR")]),
    columns=pd.MultiIndex.from_tuples([("gain", "few"), ("gain", "all")]),
)


@pytest.fixture
def build(tmp_path):
    """The body of a one-slide lecture on a small lesson."""
    picture = io.BytesIO()
    Image.new("RGB", (200, 100)).save(picture, "png", dpi=(110, 110))
    png = {"image/png": base64.b64encode(picture.getvalue()).decode()}
    outputs = [
        new_output(
            "stream", text="1,706 texts <b>\nsvm  1: 81.9   5: 91.7%\n{'a': 'b'}\nsame: True\n"
        ),
        new_output("display_data", png, metadata={"image/png": {"alt": 'A "plot"'}}),
        new_output("display_data", {"text/html": SCORES.to_html()}),
    ]
    cells = [new_markdown_cell(PROSE), new_code_cell(CODE, outputs=outputs)]
    cells[1].metadata.name = "run"
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")

    def build(body):
        text = f"Notes: Hello.\n\n## A claim\n\n{body}\n\nNotes: Say so."
        (tmp_path / "talk.md").write_text(text, encoding="utf-8")
        slides = read(tmp_path / "talk.md", tmp_path / "lesson.ipynb")
        return BeautifulSoup(slides[1].body, "html.parser")

    return build


def test_every_chapter_has_a_lecture():
    lessons = sorted(path.stem for path in ROOT.glob("notebooks/*.py"))
    assert [lecture.stem for lecture in LECTURES] == lessons


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda path: path.stem)
def test_a_lecture_fits_its_lesson_and_its_hour(lecture):
    slides = read(lecture, ROOT / f"notebooks/{lecture.stem}.ipynb")
    assert 20 <= len(slides) <= 30
    assert ending(slides, ROOT / f"notebooks/{lecture.stem}.ipynb")[-1].title == "References"
    assert sum(slide.asks for slide in slides) >= 2
    assert len({slide.title for slide in slides}) == len(slides)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("{{run | # texts}}", "1,706"),
        ("{{run | svm *\n5: #}}", "91.7%"),
        ("{{run | svm / MR | all}}", "4"),
        ("{{run | gcn | gain / few}}", "5"),
        ("{{run | R8 | few | (# to}}", "−0.5"),
        ("@table run | rows: gcn; R8 | columns: all", "gain all gcn MR 6 svm R8 2"),
        ("@print run | lines: texts", "1,706 texts <b>"),
        ("@prose-table to score", "Part Job Test to score"),
        ("@equation Y=", r"\[Y = A X\]"),
        ("@equation Z = H W", r"\[\begin{aligned} H &= A X, \\ Z &= H W\end{aligned}\]"),
        ("@equation H = | one line", r"\[H = A X,\qquad Z = H W\]"),
        ("@equation H = | line 1", r"\[H = A X\]"),
        ("@code Net.step", "def step ( self ): a = 1 return a < 2"),
        ("@code run | from: a = 1 | to: a = 1", "a = 1"),
    ],
)
def test_a_part_is_taken_by_name(build, source, shown):
    assert build(source).get_text(" ").split() == shown.split()


def test_a_heading_has_no_name_from_the_code(build):
    with pytest.raises(LectureError, match="underscore"):
        build("Notes: First.\n\n## `load_corpus` reads")


def test_a_table_in_steps_keeps_its_first_column(build):
    table = build("@steps\n@prose-table to score")
    assert [cell.text for cell in table.select(".fragment")] == ["to score"]


def test_a_figure_keeps_its_description_and_can_be_cut(build):
    image = build("@figure run | across: 50-100 | down: 0-20").img
    assert image["alt"] == 'A "plot"'
    assert Image.open(io.BytesIO(base64.b64decode(image["src"].split(",")[1]))).size == (100, 20)


@pytest.mark.parametrize(
    "source",
    [
        "@figure gone",
        "@figure run 2",
        "@figure run | across: half",
        "@figur run",
        "@table run | row: svm",
        "@table run | rows: nb",
        "@print run | lines: 1",
        "@print run | lines: 'a'",
        "@print run | lines: same",
        "@equation Q =",
        "@equation A X",
        "@equation H = | line 3",
        "@code Net.gone",
        "@live gone",
        "@right",
        "{{run}}",
        "{{run | loss #}}",
        "{{run | : #}}",
        "{{run | MR | all}}",
        "Notes: Twice.",
    ],
)
def test_a_missing_or_ambiguous_name_fails_and_says_where(build, source):
    with pytest.raises(LectureError, match='talk.md, "A claim"'):
        build(source)
