"""`gnntext compare`."""

import io
import itertools
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from gnntext_course.models import MODELS
from gnntext_course.results import Record
from gnntext_course.tools.cli.options import (
    Json,
    Overwrite,
    Searches,
    Settings,
    Source,
    check_output,
    parse_searches,
    parse_setting,
    reads_corpus,
    say_columns,
)
from gnntext_course.tools.outputs import write_output
from gnntext_course.tools.reading import load_corpus

if TYPE_CHECKING:
    from gnntext_course.comparison import Comparison


@reads_corpus
def compare_command(
    corpus: Source = "course:reviews",
    models: Annotated[str | None, Option(help=f"From {', '.join(MODELS)}.")] = None,
    seeds: Annotated[int, Option(help="Runs of each model.")] = 3,
    out: Annotated[Path, Option(file_okay=False, help="For the records and the plot.")] = Path(
        "runs"
    ),
    assignments: Settings = None,
    controls: Annotated[bool, Option("--controls", help="Also remove and rewire edges.")] = False,
    metric: Annotated[str | None, Option(help="accuracy, or for uneven classes macro_f1.")] = None,
    folds: Annotated[int | None, Option(help="Cross-validate, for a small corpus.")] = None,
    labels_per_class: Annotated[str, Option(help="Counts to try, such as 5,20,all.")] = "all",
    export: Annotated[list[Path] | None, Option(help="A csv, xlsx, md or tex table.")] = None,
    label_share: Annotated[float, Option(help="Share of the training labels to use.")] = 1.0,
    resume: Annotated[bool, Option("--resume", help="Reuse runs saved in --out.")] = False,
    as_json: Json = False,
    jobs: Annotated[str, Option(help="Runs at once. auto: a core each, if that pays.")] = "auto",
    searches: Searches = None,
    inductive: Annotated[bool, Option("--inductive", help="Hide test texts in training.")] = False,
    baseline: Annotated[str | None, Option(help="The model to measure against.")] = None,
    plot: Annotated[Path | None, Option(help="A pdf, svg or png file for the plot.")] = None,
    overwrite: Overwrite = False,
    **reading: Any,
) -> None:
    """Train several models on the same split of a corpus, and compare them."""
    settings = dict(map(parse_setting, assignments or []))
    inputs = [corpus, reading["links"], reading["test"], *settings.values()]
    for path in export or []:
        check_output(path, inputs)
    check_output(plot, inputs, (".pdf", ".svg", ".png"))
    data = load_corpus(corpus, **reading)
    words = labels_per_class.lower().replace(" ", "").split(",")
    counts: Any = [None if n == "all" else int(n) if n.isdecimal() else n for n in words]

    from gnntext_course.compare import compare

    names = None if models is None else models.lower().replace(",", " ").split()
    records = compare(
        data,
        names,
        seeds,
        settings=settings,
        controls=controls,
        metric=metric and metric.lower().replace("-", "_"),
        folds=folds,
        label_share=label_share,
        labels_per_class=counts,
        out=out,
        resume=resume,
        on_run=_report,
        n_jobs=int(jobs) if jobs.removeprefix("-").isdecimal() else jobs,
        search=parse_searches(searches or []),
        inductive=inductive,
        baseline=baseline and baseline.lower(),
    )
    say_columns(data)
    print(records, file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print(json.dumps(records, indent=1))
    for path in export or []:
        records.export(path, overwrite)
    if plot:
        write_output(plot, _drawn(records, plot.suffix[1:].lower()), overwrite)
    print(f"The records and {_save_plot(records, out).name} are in {out}", file=sys.stderr)


def _report(run: Record) -> None:
    score = f"{run['accuracy']:.2%} in {run['seconds']:.1f} s"
    if "coverage" in run:
        score += f"; vectors {run['vectors']} cover {run['coverage']:.0%} of the words"
    for setting, value in run.get("chosen", {}).items():
        score += f"; chose {setting}={value}"
    name = f"{run['model']} {run['variant']}".strip()
    print(f"{name}, seed {run['seed']}: {score}", file=sys.stderr)


def _drawn(records: "Comparison", kind: str) -> bytes:
    """The scores, and under them the differences with their intervals."""
    import matplotlib.pyplot as plt

    from gnntext_course.plots import plot_comparison, plot_learning_curve

    scores, curve = records.scores(), len(records.parts()) > 1
    heights = [3.6 if curve else 1.4 + 0.3 * len(scores)]
    if gaps := scores["difference"].count():
        heights.append(1 + 0.3 * gaps)
    figure = plt.figure(figsize=(8, sum(heights)), layout="constrained")
    top, *below = figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    (plot_learning_curve if curve else plot_comparison)(records, top)
    for ax in below:
        records.plot_differences(ax)
    figure.savefig(content := io.BytesIO(), format=kind, dpi=150)
    return content.getvalue()


def _save_plot(records: "Comparison", folder: Path) -> Path:
    """It takes the first name that is free, so an earlier plot stays."""
    content = _drawn(records, "png")
    for number in itertools.count(1):
        path = folder / ("comparison.png" if number == 1 else f"comparison-{number}.png")
        with suppress(FileExistsError), path.open("xb") as file:
            file.write(content)
            break
    return path
