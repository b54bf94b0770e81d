"""Links that the build adds, so that a notebook keeps plain words that read well on Colab.

Each citation leads to the bibliography, a term's first use on a page to the glossary, a function's
name to the API, "chapter 4" to that chapter, and a chapter's first formula to the notation.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from docutils import nodes
from sphinx.util import logging

from scripts.glossary import terms, uses
from scripts.references import HOW_TO_ADD, UnknownWork, Work, citations, listed_work

BIBLIOGRAPHY, GLOSSARY, NOTATION = "book/bibliography", "book/glossary", "book/notation"
API = "book/api"
LOGGER = logging.getLogger(__name__)
Span = tuple[int, int, dict[str, Any]]  # a start, an end, and the link's attributes


def references_list(doctree: nodes.document) -> nodes.Element:
    for section in doctree.findall(nodes.section):
        if section[0].astext() == "References":
            return section.next_node(nodes.bullet_list) or nodes.bullet_list()
    return nodes.bullet_list()


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while (node := node.parent) is not None:
        yield node


def paragraphs(doctree: nodes.document) -> list[nodes.paragraph]:
    """All prose but the References list, and the list of contents."""
    references = references_list(doctree)
    return [
        paragraph
        for paragraph in doctree.findall(nodes.paragraph)
        if not any(
            above is references or "toctree-wrapper" in above.get("classes", [])
            for above in ancestors(paragraph)
        )
    ]


def link_spans(parent: nodes.Element, find: Callable[[str, nodes.Element], Iterable[Span]]) -> None:
    """Link what ``find`` picks from plain, bold and italic text. Code, maths and links stay."""
    children: list[nodes.Node] = []
    for child in parent.children:  # each line of the source is a text of its own
        if isinstance(child, nodes.Text) and children and isinstance(children[-1], nodes.Text):
            child = nodes.Text(str(children.pop()) + str(child))
        children.append(child)
    linked: list[nodes.Node] = []
    for child in children:
        if isinstance(child, nodes.Text):
            text, reached = child.astext().replace("\n", " "), 0
            for start, end, attributes in find(text, parent):
                link = nodes.reference("", text[start:end], internal=True, **attributes)
                linked += [nodes.Text(text[reached:start]), link]
                reached = end
            child = nodes.Text(text[reached:])
        elif isinstance(child, nodes.strong | nodes.emphasis):
            link_spans(child, find)
        linked.append(child)
    parent[:] = linked


def redirect_links(paragraph: nodes.paragraph, find: Callable[..., Iterator[Span]]) -> None:
    """A citation that is a link already leads straight to the paper on Colab."""
    for link in paragraph.findall(nodes.reference):
        text = " ".join(link.astext().split())
        for start, end, attributes in find(text, link):
            if (start, end) == (0, len(text)):
                link.attributes |= attributes | {"internal": True}


def link_citations(doctree: nodes.document, address: str) -> None:
    def warn(fault: UnknownWork, where: nodes.Node) -> None:
        LOGGER.warning(f"{fault}\n{HOW_TO_ADD}", location=where)

    def find(text: str, parent: nodes.Element) -> Iterator[Span]:
        lineage = [parent, *ancestors(parent)]
        row = next((node for node in lineage if isinstance(node, nodes.row)), None)
        passage = row or next(node for node in lineage if isinstance(node, nodes.paragraph))
        whole = passage.astext().replace("\n", " ")
        before = whole[: max(whole.find(text), 0)]
        try:
            for start, end, work in citations(text, listed, title + before):
                link = {"refuri": f"{address}#{work.key}", "reftitle": work.title}
                yield start, end, link | {"classes": ["cites"]}
        except UnknownWork as fault:
            warn(fault, parent)

    title = doctree.next_node(nodes.title).astext()
    listed: list[Work] = []
    for item in references_list(doctree):
        try:
            listed.append(listed_work(" ".join(item.astext().split())))
        except UnknownWork as fault:
            warn(fault, item)
    for paragraph in paragraphs(doctree):
        redirect_links(paragraph, find)
        link_spans(paragraph, find)


def link_terms(doctree: nodes.document, address: str) -> None:
    def find(text: str, parent: nodes.Element) -> Iterator[Span]:
        for start, end, term in uses(text, bold=isinstance(parent, nodes.strong)):
            if term not in seen:
                seen.add(term)
                link = {"refuri": f"{address}#{term.key}", "reftitle": term.meaning}
                yield start, end, link | {"classes": ["term"]}

    seen: set[object] = set()
    for paragraph in paragraphs(doctree):
        if not any(isinstance(above, nodes.thead) for above in ancestors(paragraph)):
            link_spans(paragraph, find)


def link_chapters(doctree: nodes.document, addresses: dict[int, str]) -> None:
    def find(text: str, parent: nodes.Element) -> Iterator[Span]:
        for mention in re.finditer(r"\b[Cc]hapter (\d+)\b", text):
            if address := addresses.get(int(mention[1])):
                yield *mention.span(), {"refuri": address}

    for paragraph in paragraphs(doctree):
        link_spans(paragraph, find)


def link_names(doctree: nodes.document, objects: dict[str, Any], address: str) -> None:
    """A function or a class of the API, unless the page's own code gives that name to another."""
    public = [name for name, entry in objects.items() if entry.objtype in ("function", "class")]
    public = [name for name in public if not objects[name].aliased]
    counts = Counter(name.rpartition(".")[2] for name in public)
    anchors = {name.rpartition(".")[2]: objects[name].node_id for name in public}
    cells = (cell for cell in doctree.findall(nodes.container) if "cell_input" in cell["classes"])
    code = "\n".join(cell.astext() for cell in cells)
    own = {*re.findall(r"(?m)^(?:def|class) (\w+)", code), *re.findall(r"(?m)^(\w+) =", code)}
    for paragraph in paragraphs(doctree):
        for literal in list(paragraph.findall(nodes.literal)):
            name = literal.astext().partition("(")[0]
            linked = any(isinstance(above, nodes.reference) for above in ancestors(literal))
            if counts[name] == 1 and name not in own and not linked:
                target = {"refuri": f"{address}#{anchors[name]}", "classes": ["api"]}
                link = nodes.reference("", "", literal.deepcopy(), internal=True, **target)
                literal.parent.replace(literal, link)


def link_notation(doctree: nodes.document, address: str) -> None:
    """A line before the first paragraph that has a symbol or leads to a formula."""
    for paragraph in paragraphs(doctree):
        following = paragraph.next_node(descend=False, siblings=True)
        has_maths = paragraph.next_node(nodes.math) or isinstance(following, nodes.math_block)
        if has_maths and isinstance(paragraph.parent, nodes.section):
            link = nodes.reference("", "notation page", internal=True, refuri=address)
            words = [nodes.Text("The symbols are listed on the "), link, nodes.Text(".")]
            note = nodes.paragraph("", "", *words, classes=["notation"])
            paragraph.parent.insert(paragraph.parent.index(paragraph), note)
            return


def mark_entries(doctree: nodes.document) -> None:
    """Give each row of the glossary an address, and each Chinese cell its language."""
    table = doctree.next_node(nodes.table)
    table["classes"].append("terms")
    rows = table.next_node(nodes.tbody).children
    if len(rows) != len(terms()):
        LOGGER.warning("A row of the glossary lacks a cell, or a link to a section", location=table)
        return
    for row, term in zip(rows, terms(), strict=True):
        row["ids"].append(term.key)
        for cell, language in [(row[1], "zh-Hant-TW"), (row[2], "zh-Hans-CN")]:
            cell[0].insert(0, nodes.raw("", f'<span lang="{language}">', format="html"))
            cell[0].append(nodes.raw("", "</span>", format="html"))


def add_links(app: Any, doctree: nodes.document, name: str) -> None:
    def address(page: str) -> str:
        return app.builder.get_relative_uri(name, page)

    if name == GLOSSARY:
        mark_entries(doctree)
    elif name != BIBLIOGRAPHY:
        link_citations(doctree, address(BIBLIOGRAPHY))
        link_terms(doctree, address(GLOSSARY))
        lessons = (page for page in app.env.found_docs if re.match(r"notebooks/\d\d_", page))
        link_chapters(
            doctree, {int(page[10:12]): address(page) for page in lessons if page != name}
        )
    if name.startswith("notebooks/"):
        link_names(doctree, app.env.get_domain("py").objects, address(API))
    if name.rpartition("/")[0] == "notebooks":
        link_notation(doctree, address(NOTATION))


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-resolved", add_links, priority=400)  # before formulas become raw HTML
    app.add_css_file("links.css")
    return {"parallel_read_safe": True}
