"""Try settings on validation data. No test label is read.

    python -m scripts.experiments.search R8 texting '{"learning_rate": 0.001}' '{"freeze": false}'

Each JSON object is laid over the model's preset, and adds a line to results/search.jsonl. Its
"random_state" chooses the validation documents.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

from gnntext_course import Corpus, load_corpus, make_classifier
from gnntext_course.compare import compare
from gnntext_course.presets import preset

LOG = Path(__file__).resolve().parents[2] / "results/search.jsonl"


def by_epoch(corpus: Corpus, model: Any) -> dict:
    train, _ = corpus.split()
    history = model.fit(train.texts, train.labels).history_
    return {
        "val_accuracy": round(float(history["val_accuracy"].max()), 4),
        "lowest_val_loss": round(float(history["val_loss"].min()), 4),
        "val_accuracies": history["val_accuracy"].round(4).tolist(),
    }


def by_folds(corpus: Corpus, model: Any) -> dict:
    """Five folds of the training documents, with 5 labels a class, with 20, and with all."""
    training, _ = corpus.split(transductive=True)
    runs = compare(training, [model], 1, folds=5, labels_per_class=[5, 20, None])
    scores = [round(run["accuracy"], 4) for run in runs]
    return {"val_accuracy": round(sum(scores) / 3, 4), "val_accuracies": scores}


def prepared(source: str, name: str, changes: dict) -> Any:
    """The model that the tables have for this corpus, with these changes."""
    settings = preset(name, source) | changes
    if "vectors" in make_classifier(name).get_params():
        settings.setdefault("vectors", "spacy:en_core_web_lg")
    return make_classifier(name, **settings)


def trial(source: str, name: str, changes: dict) -> dict:
    corpus, model = load_corpus(source), prepared(source, name, changes)
    began = time.perf_counter()
    found = by_epoch(corpus, model) if corpus.links is None else by_folds(corpus, model)
    line = {"corpus": source, "model": name, "revision": model.revision}
    seconds = round(time.perf_counter() - began)
    return line | {"settings": model.get_params()} | found | {"seconds": seconds}


if __name__ == "__main__":
    source, name, *trials = sys.argv[1:]
    for changes in trials:
        line = trial(source, name, json.loads(changes))
        with LOG.open("a", encoding="utf-8") as log:
            print(json.dumps(line), file=log)
        print(source, name, changes, line["val_accuracy"], flush=True)
