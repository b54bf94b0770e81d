"""A student's answer to a hand-marked question, as HTML in which all that they wrote is inert.

Markdown is drawn without its HTML, links or outside images. A table in an output is made again
from the text of its cells. A formula is left as escaped TeX, for the page to draw.
"""

import re
from html import escape

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST = 5000  # characters of one output
IMAGES = ["image/png", "image/jpeg", "image/gif"]
MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
MARKDOWN.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)


def text_of(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else str(value)


def _table(table: Tag) -> str:
    def cell(one: Tag) -> str:
        spans = {name: str(one.get(name, "")) for name in ("colspan", "rowspan")}
        sizes = "".join(f' {k}="{int(v)}"' for k, v in spans.items() if re.fullmatch(r"\d\d?", v))
        return f"<{one.name}{sizes}>{escape(one.get_text()[:200])}</{one.name}>"

    rows = ("".join(map(cell, row(["td", "th"]))) for row in table("tr"))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def shown(data: dict) -> str:
    """An output's image, tables, Markdown or plain text."""
    for kind in filter(data.__contains__, IMAGES):
        content = re.sub(r"[^A-Za-z0-9+/=]", "", text_of(data[kind]))
        return f'<img alt="A plot by the student" src="data:{kind};base64,{content}">'
    html = text_of(data.get("text/html", ""))
    if "<table" in html and len(html) < 20 * LONGEST:
        page = BeautifulSoup(html, "html.parser")
        parts = [part for part in page(["table", "p"]) if not part.find_parent("table")]
        return "".join(
            _table(p) if p.name == "table" else f"<p>{escape(p.text)}</p>" for p in parts
        )
    for kind in filter(data.__contains__, ["text/markdown", "text/latex"]):
        return MARKDOWN.render(text_of(data[kind])[:LONGEST])
    text = text_of(data.get("text/plain", "(An output that is neither text nor an image.)"))
    return f"<pre>{escape(text[:LONGEST])}{' (cut)' * (len(text) > LONGEST)}</pre>"


def cell_html(cell: dict) -> str:
    if cell.get("cell_type") != "code":
        # Colab keeps a pasted image in the text itself.
        inline = r"!\[[^\]]*\]\(data:(image/\w+);base64,([^)]*)\)"
        pasted = [{kind: content} for kind, content in re.findall(inline, cell["source"])]
        pasted += (cell.get("attachments") or {}).values()
        return MARKDOWN.render(re.sub(inline, "", cell["source"])) + "".join(map(shown, pasted))
    html = [f'<pre class="code">{escape(cell["source"])}</pre>']
    for output in cell.get("outputs") or []:
        text = output.get("text", f"{output.get('ename')}: {output.get('evalue')}")
        html.append(shown(output.get("data") or {"text/plain": text}))
    return "".join(html)


def answer(cells: list[dict], number: int, handout: set[str]) -> tuple[str, str]:
    """What the student added under question ``number``: as HTML, and its prose alone."""
    titles = {source.partition("\n")[0].strip() for source in handout}
    lines = [cell["source"].strip().partition("\n")[0].strip() for cell in cells]
    starts = [i for i, line in enumerate(lines) if line in titles and re.match(r"## \d+\.", line)]
    first = next((i for i in starts if lines[i].startswith(f"## {number}.")), None)
    warning = "<p><b>The question's heading is gone, so this is the whole notebook.</b></p>"
    if first is not None:
        cells, warning = cells[first : min((i for i in starts if i > first), default=None)], ""
    added = [c for c in cells if c["source"].strip() not in handout or c.get("outputs")]
    prose = " ".join(c["source"] for c in added if c.get("cell_type") == "markdown")
    html = warning + ("".join(map(cell_html, added)) or "<p><i>No answer.</i></p>")
    return html, " ".join(prose.casefold().split())
