"""The sizes past which the package refuses to start, where it would run out of memory or time."""

from gnntext_course._util.errors import Refusal

LIMITS = {
    "bytes in the data": (200_000_000, "Use a part of it."),
    "bytes in a class's download": (20_000_000_000, "Unpack it, and name the folder."),
    "rows": (6_000_000, "Delete stray and empty rows, or use a part of the table."),
    "columns": (1_000, "Put quotes around texts that hold the separator."),
    "cells, counting the empty ones": (20_000_000, "Delete stray cells and unused columns."),
    "characters in one text": (1_000_000, "Cut it into parts."),
    "runs in one comparison": (10_000, "Use fewer seeds."),
    "settings in one search": (1_000, "Try fewer values."),
    "documents in all the folds": (20_000_000, "Use fewer folds."),
    "nodes in the corpus graph": (500_000, "Raise min_count, use fewer texts, or use texting."),
    "pairs of words in shared windows": (50_000_000, "Raise min_count, or lower window."),
    "documents in Graph-BERT's graph": (100_000, "Use fewer texts, or another model."),
    "documents in the search for neighbours": (100_000, "Give links, or use fewer texts."),
    "edges for docgcn": (2_000_000, "Use docsgc."),
    "dense features for a network of your own": (250_000_000, "Raise min_count."),
    "weights in the table of words": (400_000_000, "Raise min_count, or lower hidden."),
    "weights in a linear model": (100_000_000, "Raise min_count, or merge classes."),
    "weights for logreg": (30_000_000, "Raise min_count, merge classes, or use svm."),
    "weights for L-BFGS": (10_000_000, "Raise min_count, merge classes, or use svm."),
    "pairs of a node and a class": (50_000_000, "Use fewer texts, or merge classes."),
}


def check_limit(count: int, what: str) -> None:
    limit, remedy = LIMITS[what]
    if count > limit:
        raise Refusal(f"There are at least {count:,} {what}; the limit is {limit:,}. {remedy}")
