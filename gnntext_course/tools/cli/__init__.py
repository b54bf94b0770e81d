"""The `gnntext` command. Each part imports PyTorch itself, so that --help need not wait for it."""

import atexit
import gc
import json
import signal
import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from typer import Argument, Option

from gnntext_course._util import Refusal
from gnntext_course.data.report import describe
from gnntext_course.tools.cli.comparing import compare_command
from gnntext_course.tools.cli.options import Json, Source, reads_corpus
from gnntext_course.tools.cli.using import predict_command, train_command
from gnntext_course.tools.reading import load_corpus

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def gnntext(
    debug: Annotated[bool, Option("--debug", help="Show an error's traceback.")] = False,
) -> None:
    """Graph neural networks for text, measured against plain baselines."""


@app.command("data")
@reads_corpus
def data_command(
    corpus: Source,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Show how a corpus is read, and what is in it."""
    data = load_corpus(corpus, **reading)
    facts = describe(data)
    if as_json:
        return print(json.dumps(facts, indent=1))
    for name, value in (facts | {"first_texts": [text[:60] for text in data.texts[:3]]}).items():
        print(f"{name.replace('_', ' '):23}{value!r:.1000}")


app.command("compare")(compare_command)
app.command("train")(train_command)
app.command("predict")(predict_command)


@app.command("grade")
def grade_command(
    assignment: Annotated[str, Argument(help="Its number, or its autograder's zip file.")],
    folder: Annotated[Path, Argument(help="The students' notebooks: a folder or a zip.")],
    out: Annotated[Path, Option(help="Folder for the marks and feedback.")] = Path("grades"),
    timeout: Annotated[float, Option(min=1, help="Seconds for each run of a submission.")] = 600,
    jobs: Annotated[int | None, Option(min=1, help="Runs at once. Else one on each core.")] = None,
    encoding: Annotated[str | None, Option(help="Of grades.csv, if it is not UTF-8.")] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Only on a machine that holds nothing else.")
    ] = False,
) -> None:
    """Mark a folder of submissions, each in a sandbox."""
    from gnntext_course.tools.grading import Options, grade

    grades = grade(assignment, folder, out, Options(timeout, jobs, not no_sandbox), encoding)
    for status, count in grades["status"].value_counts().items():
        print(f"{count:4} {status}")
    print(f"grades.csv and the feedback are in {out}", file=sys.stderr)


def _message(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, typer.TyperException):
        message = error.format_message()
    elif isinstance(error, OSError):
        message = str(error)
    else:  # it may be a bug
        message = f"{type(error).__name__}: {error} (--debug shows where it arose.)"
    return " ".join(message.split())


def main() -> None:
    warnings.formatwarning = lambda message, *_: f"Warning: {message}\n"  # type: ignore[misc,assignment]
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    pd.set_option("mode.string_storage", "python")  # Arrow's strings refuse half an emoji
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers end too
    gc.set_threshold(100_000)  # imports and tokens make many objects, and little garbage
    atexit.register(gc.freeze)  # and none need be sought at the end
    arguments = [word for word in sys.argv[1:] if word != "--debug"]  # it may stand anywhere
    try:
        status = app(arguments or ["--help"], prog_name="gnntext", standalone_mode=False)
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        sys.exit(f"Error: {_message(error)}")
    if status == 130:
        print("Stopped. What was finished before is saved.", file=sys.stderr)
    sys.exit(status)
