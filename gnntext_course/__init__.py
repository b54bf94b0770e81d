"""Graph neural networks for text: the package behind the book."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gnntext_course.data import Corpus, load_corpus
from gnntext_course.models import make_classifier

if TYPE_CHECKING:
    from gnntext_course.saving import load, save

__all__ = ["Corpus", "load", "load_corpus", "make_classifier", "save"]


def __getattr__(name: str) -> Any:
    if name not in ("load", "save"):  # these import PyTorch, which takes seconds
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("gnntext_course.saving"), name)
