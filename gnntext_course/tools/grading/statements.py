"""A notebook as a list of statements, so that a fault in one cannot stop the next."""

import ast
import re
import warnings
from dataclasses import dataclass
from threading import Lock

_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
# Magics that only measure or silence the Python that they are given.
_AROUND_CELL = re.compile(r"\A(?:\s*(?:#.*\n\s*)*%%(?:time|timeit|capture|prun)\b.*)+")
_AROUND_LINE = re.compile(r"(?m)^([ \t]*)%time +")
_PREPARES = re.compile(r"get_ipython\(\)\.run_cell_magic\('(write)?file'|sys\.path\.")
_PARSING = Lock()  # the filters of warnings belong to all threads


@dataclass(eq=False)
class Statement:
    cell: int
    tree: ast.stmt
    source: str

    @property
    def place(self) -> str:
        """How a note names it."""
        return f"Cell {self.cell}, at `{self.source.splitlines()[0]:.60}`,"


def _without_block(lines: list[str], line: int) -> tuple[list[str], str]:
    """Blank the unindented line at or before ``line``, and all that is indented under it."""
    starts = [i for i, text in enumerate(lines) if re.match(r"[^\s#)\]}]", text)]
    first = max((i for i in starts if i < line), default=0)
    last = min((i for i in starts if i >= line and i > first), default=len(lines))
    return [*lines[:first], *[""] * (last - first), *lines[last:]], lines[first]


def _parse(source: str, number: int) -> tuple[list[ast.stmt], list[str]]:
    """A cell's statements, less those that are not Python, and a note on each of those."""
    from IPython.core.inputtransformer2 import TransformerManager

    source = _AROUND_CELL.sub(lambda magic: "pass" + "\n" * magic[0].count("\n"), source)
    lines = _AROUND_LINE.sub(r"\1", source).replace("\0", "").split("\n")
    stand_ins: list[ast.stmt] = []  # a broken function raises its syntax error when it is called
    notes: list[str] = []
    for _ in range(100):
        try:
            with _PARSING, warnings.catch_warnings(action="ignore"):  # the student's, such as "\d"
                code = TransformerManager().transform_cell(
                    "pass\n" * bool(notes) + "\n".join(lines)
                )
                return [*ast.parse(code).body, *stand_ins], notes
        except SyntaxError as error:
            line = max((error.lineno or 1) - bool(notes), 1)
            notes.append(f"Cell {number} has a syntax error in line {line}: {error.msg}.")
            lines, opening = _without_block(lines, line)
            if name := re.match(r"(?:def|class) +([A-Za-z_]\w*)", opening):
                failing = f"lambda *_, **__: exec({f'raise SyntaxError({notes[-1]!r})'!r})"
                stand_ins += ast.parse(f"{name[1]} = {failing}").body
    return stand_ins, [f"Cell {number} is not Python, and was left out."]


def statements(cells: list[dict]) -> tuple[list[Statement], list[str]]:
    """Each top-level statement of the code cells, and a note on each cell's first syntax error."""
    found, notes = [], []
    for number, cell in enumerate(cells, start=1):
        if cell.get("cell_type") == "code":
            try:
                trees, faults = _parse(cell["source"], number)
                found += [Statement(number, tree, ast.unparse(tree)) for tree in trees]
            except (RecursionError, MemoryError, RuntimeError, SyntaxError, ValueError):
                faults = [f"Cell {number} could not be parsed, and was left out."]
            notes += faults[:1]
    return found, notes


def _names(tree: ast.AST) -> tuple[set[str], set[str]]:
    """The names that a statement sets, and the others that it reads."""
    nodes = list(ast.walk(tree))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    bound |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return bound, {node.id for node in variables} - bound


def wanted(code: list[Statement], functions: set[str]) -> set[str]:
    """The names of the tested functions, and those that they read, also through a helper."""
    defined = [one.tree for one in code if isinstance(one.tree, ast.FunctionDef | ast.ClassDef)]
    reads = [(tree.name, _names(tree)[1]) for tree in defined]
    found = set(functions)
    while more := {n for name, read in reads if name in found for n in read} - found:
        found |= more
    return found


def essentials(code: list[Statement], functions: set[str]) -> list[Statement]:
    """The imports and definitions, and the statements that set a name which the tests need."""
    names, kept = wanted(code, functions), []
    for one in reversed(code):
        bound, read = _names(one.tree)
        if isinstance(one.tree, _DEFINITIONS) or _PREPARES.match(one.source):
            kept.append(one)
        elif bound & names:
            kept.append(one)
            names |= read
    return kept[::-1]
