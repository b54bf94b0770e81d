"""What is in a corpus, for `gnntext data`."""

from collections import Counter
from typing import Any

import numpy as np

from gnntext_course.data.corpus import Corpus, fold
from gnntext_course.text import tokenize


def describe(corpus: Corpus) -> dict[str, Any]:
    lengths = np.array([len(tokenize(text)) for text in corpus.texts] or [0])
    keys, (train, test) = [fold(text) for text in corpus.texts], corpus.split()
    labels = Counter(key for key, _ in set(zip(keys, corpus.labels, strict=True)))
    return corpus.source | {
        "documents": len(corpus),
        "unlabeled": len(corpus.unlabeled),
        "classes": dict(Counter(corpus.labels).most_common()),
        "tokens": {
            "least": int(min(lengths)),
            "median": int(np.median(lengths)),
            "most": int(max(lengths)),
        },
        "empty_texts": int(np.sum(lengths[: len(corpus)] == 0)),
        "duplicates": len(keys) - len(labels),
        "texts_with_two_labels": sum(count > 1 for count in labels.values()),
        "split": {"given": corpus.is_test is not None, "train": len(train), "test": len(test)},
        "test_texts_in_training": corpus.overlap(),
    }
