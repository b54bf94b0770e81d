"""docsgc on a million short documents, with more and more links. All of them are simulated."""

import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
from common import in_fresh_process, report, size

from gnntext_course import make_classifier
from gnntext_course.models.shared import filtered
from gnntext_course.models.shared.regression import regress
from gnntext_course.tools.records.cost import measure

DOCUMENTS, CLASSES, WORDS = size(1_000_000, 1000), 5, 50_000
LABELLED = DOCUMENTS // 10


def simulate(links: int) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Ten words a text, by Zipf's law, of which a fifth tell the class. So do 4 links in 5."""
    rng, y = np.random.default_rng(0), np.arange(DOCUMENTS) % CLASSES

    def of_class(numbers: np.ndarray, classes: np.ndarray, share: float) -> np.ndarray:
        moved = numbers - numbers % CLASSES + classes
        return np.where(rng.random(numbers.shape) < share, moved, numbers)

    words = of_class((WORDS ** rng.random((DOCUMENTS, 10))).astype(int), y[:, None], 0.2)
    i, j = rng.integers(DOCUMENTS, size=(2, links))
    texts = [" ".join(f"w{word}" for word in row) for row in words]
    return texts, y, np.stack([i, of_class(j, y[i], 0.75)], axis=1)


def run(count: int) -> dict:
    texts, y, links = simulate(count)
    steps: list[float] = []

    def timed(logits: Callable, *rest: Any) -> Any:
        def step(W: Any) -> Any:
            steps.append(time.process_time())
            return logits(W)

        return regress(step, *rest)

    start = time.process_time()
    with measure() as cost, patch.object(filtered, "regress", timed):
        model = make_classifier("docsgc")
        model.fit(texts[:LABELLED], y[:LABELLED], texts[LABELLED:], links)
    return dict(cost) | {
        "links": count,
        "cpu_seconds": round(time.process_time() - start, 1),
        "steps": len(steps),
        "step_cpu_seconds": round(float(np.median(np.diff(steps))), 3),
        "accuracy": float(np.mean(model.transduction_ == y[LABELLED:])),
    }


if __name__ == "__main__":
    runs = [in_fresh_process(run, int(each * DOCUMENTS)) for each in (1.25, 2.5, 5)]
    report("links", {"documents": DOCUMENTS, "labelled": LABELLED, "runs": runs})
