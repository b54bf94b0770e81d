"""`gnntext train` and `gnntext predict`."""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
from typer import Argument, Option

from gnntext_course._util import Refusal, macro_f1
from gnntext_course.data.corpus import Corpus
from gnntext_course.data.groups import numbered
from gnntext_course.data.links import links_of_new
from gnntext_course.data.report import cautions, is_uneven
from gnntext_course.models import MODELS, make_classifier
from gnntext_course.presets import preset
from gnntext_course.tools.cli.options import (
    Column,
    Encoding,
    LinkColumns,
    LinksFile,
    NumberFrom,
    Overwrite,
    Searches,
    Settings,
    Sheet,
    Source,
    Texts,
    check_output,
    parse_searches,
    parse_setting,
    reads_corpus,
    say_columns,
)
from gnntext_course.tools.reading import load_corpus
from gnntext_course.tools.reading.ids import links_beside, row_ids
from gnntext_course.tools.reading.links import read_pairs
from gnntext_course.tools.reading.table import Table
from gnntext_course.tools.tables import to_csv, write_table

if TYPE_CHECKING:
    from gnntext_course.models.shared.base import TextClassifier


@reads_corpus
def train_command(
    corpus: Source,
    out: Annotated[Path, Option(file_okay=False, help="Folder for the model.")],
    model: Annotated[
        str | None, Option(help=f"One of {', '.join(MODELS)}. Else svm, or with links docsage.")
    ] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    answers: Annotated[Path | None, Option(help="A table for the rows with no label.")] = None,
    assignments: Settings = None,
    searches: Searches = None,
    overwrite: Overwrite = False,
    **reading: Any,
) -> None:
    """Train one model on every row that is not marked as a test row, and save it."""
    name = (model or ("docsage" if reading["links"] else "svm")).lower()
    changes = dict(parse_setting(one.removeprefix(f"{name}.")) for one in assignments or [])
    grid = parse_searches(one.removeprefix(f"{name}.") for one in searches or [])
    check_output(answers, [corpus, reading["links"], reading["test"], *changes.values()])
    data = load_corpus(corpus, **reading)

    from gnntext_course.tools.running import fitting
    from gnntext_course.tools.running.search import tune
    from gnntext_course.tools.saving import prepare_folder, save

    settings = {"random_state": seed} | preset(name, data.benchmark) | changes
    classifier = make_classifier(name, **settings)
    if both := sorted(changes.keys() & grid.keys()):
        raise Refusal(f"{both[0]} is both set and searched. Choose one of the two.")
    prepare_folder(out)
    check_output(answers, [])  # it may be that folder
    for line in cautions(data, folded=not data.has_test):
        warnings.warn(line, stacklevel=1)
    if data.links is not None and not fitting.takes_links(classifier):
        warnings.warn(f"{name} does not read the links. Try --model docsage.", stacklevel=1)
    everything, test = data.with_test(np.zeros(len(data), bool)), None
    if data.has_test:
        everything, test = data.without_leaks().split(transductive=True)
    train = fitting.without_last(everything, len(test or ()))
    if uneven := is_uneven(train):
        classifier.set_params(**fitting.balanced(classifier, but=[*changes, *grid]))
    if grid:
        chosen = tune(classifier, grid, train, metric="macro_f1" if uneven else "accuracy")
        classifier.set_params(**chosen)
        print("Chose", ", ".join(f"{key}={value}" for key, value in chosen.items()))
    fitting.fit(classifier, train)
    classifier.text_column_ = data.source["text_column"] if data.source.get("header") else ""
    save(classifier, out, overwrite)
    say_columns(data)
    weighed = ", with balanced classes" * (classifier.class_weight == "balanced")
    print(f"Saved {name}, trained on {len(train):,} texts{weighed}, in {out}")
    if answers:
        _write_answers(classifier, train, answers, overwrite)
    if test:
        found = fitting.arriving(classifier, everything, len(test))[0]
        _say_score(found, test, uneven, f"the {len(test):,} test texts, left out of training")
    elif uneven and train.test_mask().any():
        _score_a_second_fit(classifier, train)


def _score_a_second_fit(model: "TextClassifier", train: Corpus) -> None:
    from sklearn.base import clone

    from gnntext_course.tools.running.fitting import fit_and_answer

    rest, test = train.split(transductive=True)
    if missed := sorted(set(rest.labels) - set(test.labels)):
        warnings.warn(f"No text of {missed!r:.200} could be left out to score.", stacklevel=1)
    found, _ = fit_and_answer(clone(model), rest, len(test), inductive=True)
    _say_score(found, test, True, f"{len(test):,} texts that a second fit left out")


def _write_answers(model: "TextClassifier", train: Corpus, path: Path, overwrite: bool) -> None:
    from gnntext_course.tools.running.fitting import known_answers

    rows = {"id": train.ids[len(train) :]} if train.ids else {}
    labels, confidence = known_answers(model, train.unlabeled)
    table = pd.DataFrame(rows | {"text": train.unlabeled, "prediction": labels})
    write_table(table.assign(probability=confidence.astype(float).round(4)), path, overwrite)


def _say_score(answers: np.ndarray, test: Corpus, uneven: bool, which: str) -> None:
    right = pd.Series(answers == test.labels)
    if uneven or is_uneven(test):
        numbers = numbered([*test.labels, *answers]).reshape(2, -1)
        print(f"Macro-F1 on {which}: {macro_f1(*numbers):.2%}, with accuracy {right.mean():.2%}")
    else:
        print(f"Accuracy on {which}: {right.mean():.2%}")
    for label, found in right.groupby(np.array(test.labels, object)):
        print(f"  recall of {label!r}: {found.mean():.1%}, or {found.sum():,} of {len(found):,}")


def _links_of(
    model: "TextClassifier", table: Table, links: str, columns: str | None, first: int | None
) -> dict[str, list]:
    """The arguments by which ``predict`` gets the links of a table's rows."""
    from gnntext_course.models.shared.nodes import NodeClassifier

    if not isinstance(model, NodeClassifier):
        raise Refusal("This model reads no links. Train docsgc, docsage, docgcn or propagation.")
    trained, new = model.linked_ids(), row_ids([table], first, needed=True) or []
    source, layout = links_beside(table.source, [table], new, links, columns)
    pairs = links_of_new(read_pairs(source, trained + new, layout)[0], trained, new)
    return {"links": np.array(trained + new, object)[pairs].tolist(), "ids": new}


def _top_words(model: Any, texts: pd.Series, linked: dict[str, list]) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # predicting has given them
        found = model.explain_all(texts, **linked)
    return [", ".join(explanation.top_words()) for explanation in found]


def predict_command(
    folder: Annotated[Path, Argument(help="A saved model.")],
    file: Annotated[Path, Argument(exists=True, help="A table, a text on each line, or a folder.")],
    out: Annotated[Path | None, Option(help="A csv, tsv, jsonl or xlsx file to write.")] = None,
    text_column: Texts = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
    links: LinksFile = None,
    id_column: Column = None,
    link_columns: LinkColumns = None,
    number_from: NumberFrom = None,
    explain: Annotated[bool, Option("--explain", help="Add each text's top words.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Add a prediction and its probability to each row, and print the rows as CSV."""
    check_output(out, [file, folder, links])

    from gnntext_course.tools.saving import load

    model = load(folder, device=device)
    how: dict[str, Any] = {"id_column": id_column, "encoding": encoding, "sheet": sheet}
    table = Table(
        file, text_column, **how, labelled=False, expected=vars(model).get("text_column_")
    )
    texts, rows = table.column("text"), table.cells.copy()
    table.check_quotes(texts, None)
    linked = _links_of(model, table, links, link_columns, number_from) if links else {}
    P = model.predict_proba(texts, **linked)
    added = {"prediction": model.classes_[P.argmax(axis=1)]}
    added["probability"] = P.max(axis=1).astype(float).round(4)
    if explain:
        added["top_words"] = _top_words(model, texts, linked)
    if table.blank:
        added["input_row"] = rows.index + 1
    for name, values in added.items():
        while name in rows:
            name = f"new_{name}"
        rows[name] = values
    if out is None:
        sys.stdout.buffer.write(to_csv(rows).encode(errors="replace"))
    else:
        write_table(rows, out, overwrite)
    told = f"Classified {len(rows):,} texts, from the column {table.facts['text_column']!r}."
    if linked:
        told += f" They had {len(linked['links']):,} links."
    if table.blank:
        told += f" Skipped {table.blank:,} blank lines; input_row gives each text's place."
    print(told, file=sys.stderr)
