"""The `gnntext` command."""

import json
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

from gnntext_course.data import load_corpus
from gnntext_course.models import DEFAULT_MODELS, MODELS
from gnntext_course.results import Record, summarize

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def gnntext() -> None:
    """Graph neural networks for text, measured against plain baselines."""


@app.command("compare")
def compare_command(
    corpus: Annotated[
        str, typer.Argument(help="reviews, imdb, MR, R8, R52, Ohsumed, 20NG or a CSV file.")
    ] = "reviews",
    models: Annotated[
        str, typer.Option(help=f"Comma-separated, from: {', '.join(MODELS)}.")
    ] = ",".join(DEFAULT_MODELS),
    seeds: Annotated[int, typer.Option(help="Runs of each model.")] = 3,
    out: Annotated[Path, typer.Option(help="Folder for the records and the plot.")] = Path("runs"),
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A model setting, such as window=10."),
    ] = None,
    label_share: Annotated[float, typer.Option(help="Share of the training labels to use.")] = 1.0,
    resume: Annotated[bool, typer.Option("--resume", help="Reuse runs saved in --out.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the records as JSON.")] = False,
) -> None:
    """Train several models on the same split of a corpus, and compare them."""
    data = load_corpus(corpus)
    settings = dict(parse_setting(assignment) for assignment in assignments or [])

    import matplotlib.pyplot as plt  # these take seconds to load, and --help needs none of them

    from gnntext_course.compare import compare
    from gnntext_course.intervals import verdict
    from gnntext_course.plots import plot_comparison

    names = [name.strip().lower() for name in models.split(",") if name.strip()]
    records = compare(
        data,
        names,
        seeds,
        settings=settings,
        label_share=label_share,
        out=out,
        resume=resume,
        on_run=_report,
    )
    plot_comparison(records)
    plt.savefig(out / "comparison.png", dpi=150)
    print(f"The records and comparison.png are in {out}", file=sys.stderr)
    print(json.dumps(records, indent=1) if as_json else _table(records))
    if conclusion := verdict(records):
        print(f"\n{conclusion}", file=sys.stderr if as_json else sys.stdout)


@app.command("grade")
def grade_command(
    assignment: Annotated[str, typer.Argument(help="Its number, or its autograder's zip file.")],
    folder: Annotated[Path, typer.Argument(help="The students' notebooks.")],
    out: Annotated[Path, typer.Option(help="Folder for the marks and feedback.")] = Path("grades"),
    timeout: Annotated[float, typer.Option(min=1, help="Seconds for each submission.")] = 600,
) -> None:
    """Mark a folder of submissions. This runs the students' code, with no sandbox."""
    from gnntext_course.grading import grade

    for status, count in grade(assignment, folder, out, timeout)["status"].value_counts().items():
        print(f"{count:4} {status}")
    print(f"grades.csv and the feedback are in {out}", file=sys.stderr)


def parse_setting(assignment: str) -> tuple[str, Any]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, not {assignment!r}.")
    with suppress(ValueError):  # numbers, true, false and null; anything else is a string
        return name, float(value) if value.startswith(".") else json.loads(value.lower())
    return name, value


def _report(run: Record) -> None:
    score = f"{run['accuracy']:.2%} in {run['seconds']:.1f} s"
    if "coverage" in run:
        score += f"; vectors {run['vectors']} cover {run['coverage']:.0%} of the words"
    print(f"{run['model']}, seed {run['seed']}: {score}", file=sys.stderr)


def _table(records: list[Record]) -> str:
    table, split = summarize(records), records[0]["split"]
    spread = table["deviation"].map(lambda value: "" if pd.isna(value) else f" ± {value:.2f}")
    table["accuracy %"] = table["accuracy"].map("{:.2f}".format) + spread
    table["macro-F1 %"] = table["macro_f1"].map("{:.2f}".format)
    table["seconds"] = table["seconds"].map("{:.1f}".format)
    columns = ["model", "setting", "seeds", "accuracy %", "macro-F1 %", "seconds"]
    sizes = f"{split['train']:,} training and {split['test']:,} test documents"
    return f"{records[0]['corpus']}: {sizes}\n{table[columns].to_string(index=False, col_space=9)}"


def main() -> None:
    warnings.formatwarning = lambda message, *_: f"Warning: {message}\n"  # type: ignore[misc,assignment]
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="gnntext", standalone_mode=False))
    except (typer.TyperException, ValueError, TypeError, OSError, RuntimeError) as error:
        message = getattr(error, "format_message", error.__str__)()
        sys.exit(f"Error: {' '.join(message.split())}")
