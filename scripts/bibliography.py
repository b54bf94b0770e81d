"""Write book/bibliography.md, and each notebook's References list, from book/references.yml."""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.references import HOW_TO_ADD, ROOT, UnknownWork, Work, citations, listed_work, works

PAGE = "book/bibliography.md"
HEAD = """# Bibliography

Each work that the course cites, by the first author's surname, with the pages that cite it.

"""
SOURCES = [
    *("notebooks/*.py", "notebooks/labs/*.py", "notebooks/assignments/*.ipynb"),
    *("book/*.md", "docs/*.md", "gnntext_course/**/*.py"),
]
LIST = re.compile(r"^# ## References\n#\n((?:# - .*\n|#  +\S.*\n)+)", re.MULTILINE)
LINK = re.compile(r"\[([^\]]+)\]\(((?:[^()\s]|\([^()\s]*\))+)\)")
VENUE = re.compile(r"(?:(?:[^a-z\s]\S*|of|on|in|and|the|for|arXiv\S*|preprint)(?: |$))+")


def sources(root: Path) -> list[Path]:
    def numbers(path: Path) -> tuple[list[int], Path]:  # a10 comes after a9
        return [int(number) for number in re.findall(r"^a(\d+)", path.name)] or [99], path

    found = [path for pattern in SOURCES for path in sorted(root.glob(pattern), key=numbers)]
    return [path for path in found if path != root / PAGE]


def items(source: str) -> list[str]:
    """The items of a notebook's References list, each on one line."""
    found = LIST.search(source)
    parts = re.split(r"^# - ", found[1], flags=re.MULTILINE)[1:] if found else []
    return [" ".join(part.replace("\n#", " ").split()) for part in parts]


def prose(source: str, path: Path) -> str:
    """What a reader sees of a file, without its code and its References list."""
    if "gnntext_course" in path.parts[-4:-1]:
        return "\n\n".join(source.split('"""')[1::2])
    if path.suffix == ".ipynb":  # a handout, since the public copy has no masters
        cells = (cell for cell in json.loads(source)["cells"] if cell["cell_type"] == "markdown")
        source = "\n\n".join("".join(cell["source"]) for cell in cells)
    if path.suffix == ".py":
        parts = re.split(r"^# %%", LIST.sub("", source), flags=re.MULTILINE)
        shown = [c.partition("\n")[2] for c in parts if "[markdown]" in c.partition("\n")[0]]
        source = re.sub(r"^# ?", "", "\n".join(shown), flags=re.MULTILINE)
    return LINK.sub(r"\1;", re.sub(r"(?s)```.*?```|`[^`]*`", "", source))


def cited(path: Path) -> Iterator[Work | UnknownWork]:
    """The works that a file lists, then those that it cites, and a fault for each unknown one."""
    source, listed = path.read_text(encoding="utf-8"), []
    for item in items(source):
        try:
            listed.append(listed_work(item))
        except UnknownWork as fault:
            yield fault
    yield from listed
    text = prose(source, path).strip()
    title = text.partition("\n")[0]
    for passage in re.split(r"\n\s*\n|\n(?= *(?:[-|]|\d+\.) )", text):
        try:
            line = " ".join(re.sub(r"(?m)^ *> ", "", passage).split())
            yield from (work for _, _, work in citations(line, listed, title))
        except UnknownWork as fault:
            yield fault


def works_by_file(root: Path) -> dict[Path, list[Work]]:
    found = {path: list(dict.fromkeys(cited(path))) for path in sources(root)}
    faults = [
        f"{path.relative_to(root).as_posix()}: {fault}"
        for path, results in found.items()
        for fault in results
        if isinstance(fault, UnknownWork)
    ]
    if faults:
        raise UnknownWork("\n".join([*faults, "", HOW_TO_ADD]))
    return {path: [work for work in found[path] if isinstance(work, Work)] for path in found}


def page_link(path: Path) -> str:
    """A link from the bibliography to the page made from a file, given from the root."""
    folder, stem = path.parent.as_posix(), path.stem
    if folder == "notebooks":
        return f"[chapter {int(stem[:2])}](../notebooks/{stem}.ipynb)"
    if folder == "notebooks/labs":
        return f"[the {stem} lab](../notebooks/labs/{stem}.ipynb)"
    if folder == "notebooks/assignments":
        name = re.sub(r"^a(\d+)_.*", r"assignment \1", stem).replace("project", "the project")
        return f"[{name}](../notebooks/assignments/{stem}.ipynb)"
    if folder.startswith("gnntext_course"):
        return "[the package](api.md)"
    title = (ROOT / path).read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
    name = "the front page" if stem == "intro" else title
    return f"[{name}](../{path.as_posix()})"


def bibliography(root: Path = ROOT) -> str:
    found, lines = works_by_file(root), []
    for work in works():
        pages = [page_link(path.relative_to(root)) for path in found if work in found[path]]
        if pages:
            where = ", ".join(dict.fromkeys(pages))
            lines.append(f'- <span id="{work.key}"></span>{work.markdown()} Cited in {where}.\n')
    return HEAD + "".join(lines)


def note(item: str, work: Work) -> str:
    """What a notebook adds to a reference: all that follows the title, less what the entry has."""
    after_year = re.split(r"\(\d{4}[a-z]?\)\.? ", item, maxsplit=1)[1]
    title = LINK.match(after_year) or re.match(r"\*.+?\*|.+?(?<!\bvs)[.?](?= |$)|.+", after_year)
    assert title, f"{item} has no title."
    sentences = re.split(r"(?<=\.) (?=[A-Z\[*]|doi:|arXiv)", after_year[title.end() :].lstrip(". "))
    if VENUE.fullmatch(sentences[0].rstrip(".")) and not LINK.match(sentences[0]):
        del sentences[0]
    ours = re.compile(r"\[?(doi:|arXiv:|ISBN )" + r"|\[Code\]" * bool(work.code))
    return " ".join(sentence for sentence in sentences if not ours.match(sentence))


def rewritten(source: str, its_works: list[Work]) -> str:
    """A notebook's source, with its list made from the entries and joined by all that it cites."""
    if not (found := LIST.search(source)):
        return source
    notes = {(work := listed_work(item)): note(item, work) for item in items(source)}
    lines = [f"# - {work.markdown()} {notes.get(work, '')}".rstrip() + "\n" for work in its_works]
    return source[: found.start(1)] + "".join(lines) + source[found.end(1) :]


def stale_lists(root: Path = ROOT) -> dict[Path, str]:
    """The new source of each notebook whose list is out of date."""
    found = works_by_file(root)
    old = {path: path.read_text(encoding="utf-8") for path in found}
    return {path: new for path in found if (new := rewritten(old[path], found[path])) != old[path]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page-only", action="store_true", help="leave the notebooks as they are")
    page_only = parser.parse_args().page_only
    try:
        texts = {ROOT / PAGE: bibliography()} | ({} if page_only else stale_lists())
    except UnknownWork as fault:
        sys.exit(f"Nothing was written.\n\n{fault}")
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8", newline="\n")
        print("Wrote", path.relative_to(ROOT).as_posix())
    if len(texts) > 1:
        print("Run `make notebooks` to carry the lists into the .ipynb files.")


if __name__ == "__main__":
    main()
