"""The options that several commands share, and the checks on their outputs."""

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gnntext_course._util import Refusal
from gnntext_course.data.benchmarks import BENCHMARKS
from gnntext_course.data.corpus import Corpus
from gnntext_course.tools.outputs import check_file
from gnntext_course.tools.tables import TABLE_SUFFIXES

Source = Annotated[
    str, Argument(help=f"A file, a folder, or reviews, imdb, {', '.join(BENCHMARKS)}.")
]
Column = Annotated[str | None, Option(help="Its name, or its number from 1.")]
Texts = Annotated[list[str] | None, Option(help="Its name, or its number from 1. Repeat to join.")]
Encoding = Annotated[str | None, Option(help="Such as big5, if it is detected wrongly.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook that has several.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="window=10, or texting.window=5.")
]
Searches = Annotated[
    list[str] | None,
    Option("--search", metavar="NAME=A,B", help="Choose on validation data, as in hops=2,4,8."),
]
LinksFile = Annotated[
    str | None, Option(help="A table with two ids in each row, or with a column of lists of ids.")
]
LinkColumns = Annotated[str | None, Option(help="The links' ends, such as citing,cited or 1,2-")]
NumberFrom = Annotated[int | None, Option(help="Take row numbers for ids, from 0 or from 1.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Keep no copy of a replaced output.")]
Json = Annotated[bool, Option("--json", help="Print JSON alone.")]


def _reading(
    test: Annotated[str | None, Option(help="A file or folder with the test set.")] = None,
    text_column: Texts = None,
    label_column: Column = None,
    split_column: Column = None,
    group_column: Annotated[
        str | None, Option(help="Rows with one value stay on one side.")
    ] = None,
    time_column: Annotated[str | None, Option(help="Test on the latest fifth.")] = None,
    whole_labels: Annotated[bool, Option("--whole-labels", help='"a,b" is one label.')] = False,
    links: LinksFile = None,
    id_column: Column = None,
    link_columns: LinkColumns = None,
    number_from: NumberFrom = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """The options of ``load_corpus``, for every command that reads a corpus."""


def reads_corpus(command: Callable) -> Callable:
    """Show typer the options of ``_reading`` in the place of a command's ``**reading``."""
    *own, _ = signature(command).parameters.values()
    command.__signature__ = Signature([*own, *signature(_reading).parameters.values()])  # type: ignore[attr-defined]
    return command


def parse_setting(assignment: str) -> tuple[str, object]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise Refusal(f"--set takes NAME=VALUE, not {assignment!r}.")
    if value == "None":  # but edges=none is a string
        return name, None
    with suppress(ValueError):  # numbers, true, false and null; anything else is a string
        return name, float(value) if value.startswith(".") else json.loads(value.lower())
    return name, value


def parse_searches(assignments: Iterable[str]) -> dict[str, list[object]]:
    """A setting that is named twice gets all the values."""
    grid: dict[str, list[object]] = {}
    for name, _, values in (assignment.partition("=") for assignment in assignments):
        if not values:
            raise Refusal(f"--search takes NAME=A,B,..., not {name!r}.")
        found = [parse_setting(f"{name}={value.strip()}")[1] for value in values.split(",")]
        grid[name] = grid.get(name, []) + [v for v in found if v not in grid.get(name, [])]
    return grid


def check_output(
    path: Path | None, inputs: Iterable[object], suffixes: tuple[str, ...] = TABLE_SUFFIXES
) -> None:
    """Before any work: the file can be written, and replaces nothing that an input names."""
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise Refusal(f"{path} must end in {', '.join(suffixes)}.")
    names = [name for name in inputs if name and isinstance(name, str | Path)]
    check_file(path, [Path(name).expanduser() for name in names])


def say_columns(data: Corpus) -> None:
    """They may have been guessed."""
    if data.source:
        read = "The texts were the column {text_column!r}, and the labels {label_column!r}"
        print(f"{read.format(**data.source)}: {sorted(set(data.labels))!r:.200}", file=sys.stderr)
    if ends := data.source.get("link_columns"):
        print(f"The {len(data.links):,} links came from the columns {ends!r:.200}", file=sys.stderr)
