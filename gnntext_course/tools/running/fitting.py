"""What a classifier is given of a corpus, and how it is asked for its answers."""

from collections.abc import Collection
from dataclasses import replace
from inspect import signature
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, StratifiedGroupKFold

from gnntext_course._util import Refusal
from gnntext_course.data.corpus import Corpus
from gnntext_course.data.links import undirected
from gnntext_course.models.linear import MajorityClassifier
from gnntext_course.models.shared.base import TextClassifier

Answers = tuple[np.ndarray, np.ndarray]  # a label for each text, and its probability or NaN


def is_transductive(model: BaseEstimator) -> bool:
    return bool(getattr(model, "transductive", False))


def takes_links(model: BaseEstimator) -> bool:
    return is_transductive(model) and "links" in signature(model.fit).parameters


def balanced(model: BaseEstimator, but: Collection[str] = ()) -> dict[str, object]:
    """The settings that weigh the classes evenly in a model, or in its steps, where none is set."""
    if isinstance(model, MajorityClassifier):
        return {}
    unset = [key for key, value in model.get_params().items() if value is None and key not in but]
    return {key: "balanced" for key in unset if key.split("__")[-1] == "class_weight"}


def fit(model: BaseEstimator, task: Corpus, checkpoint: Path | None = None) -> np.ndarray | None:
    """Fit a model on a corpus. A transductive one also gets its unlabelled texts and its links.

    Some libraries, such as XGBoost, refuse labels that are not 0, 1, 2 and so on. Such a model
    gets numbers, and the names of the classes are returned.
    """
    takes = signature(model.fit).parameters
    extra: dict[str, object] = {}
    if is_transductive(model):
        extra["unlabeled"] = task.unlabeled
    if takes_links(model) and task.links is not None:
        extra |= {"links": task.links} | ({"ids": task.ids} if "ids" in takes else {})
    if (groups := task.group_numbers) is not None:
        if isinstance(model, GridSearchCV | RandomizedSearchCV):
            if isinstance(model.cv or 5, int):
                model.set_params(cv=StratifiedGroupKFold(model.cv or 5))
            extra["groups"] = groups
        elif "groups" in takes:
            extra["groups"] = groups
    if checkpoint and "checkpoint" in takes:
        extra["checkpoint"] = checkpoint
    try:
        model.fit(task.texts, task.labels, **extra)
    except ValueError as error:
        if isinstance(model, TextClassifier):
            raise
        return _fit_on_numbers(model, task, extra, error)
    return None


def _fit_on_numbers(
    model: BaseEstimator, task: Corpus, extra: dict[str, object], first: ValueError
) -> np.ndarray:
    classes, numbers = np.unique(task.labels, return_inverse=True)
    try:
        model.fit(task.texts, numbers, **extra)
    except ValueError as error:
        if "convert string to float" not in str(error) and "2D array" not in str(error):
            raise first from None
        name = type(model).__name__
        raise Refusal(
            f"{name} takes numbers, and compare gives it raw texts. Put a step in front of it: "
            f"make_pipeline(TfidfVectorizer(), {name}())"
        ) from error
    return classes


def known_answers(model: BaseEstimator, texts: list[str]) -> Answers:
    """For the last texts of the ``unlabeled`` ones, which a transductive model has seen."""
    if not (is_transductive(model) and hasattr(model, "transduction_")):
        return new_answers(model, texts)
    P = getattr(model, "transduction_proba_", None)
    last = slice(len(model.transduction_) - len(texts), None)
    confidence = np.full(len(texts), np.nan) if P is None else np.max(P[last], axis=1)
    return model.transduction_[last], confidence


def new_answers(model: BaseEstimator, texts: list[str], **links: object) -> Answers:
    if not hasattr(model, "predict_proba"):
        return model.predict(texts, **links), np.full(len(texts), np.nan)
    P = np.asarray(model.predict_proba(texts, **links))
    if type(model).predict.__module__.startswith("gnntext_course"):  # it would only compute P again
        return model.classes_[P.argmax(axis=1)], P.max(axis=1)
    return model.predict(texts, **links), P.max(axis=1)


def without_last(task: Corpus, count: int) -> Corpus:
    """The corpus before its last ``count`` unlabelled texts arrive."""
    size = len(task) + len(task.unlabeled) - count
    links = None if task.links is None else task.links[task.links.max(axis=1) < size]
    ids = task.ids and task.ids[:size]
    return replace(task, unlabeled=task.unlabeled[: size - len(task)], links=links, ids=ids)


def arriving(model: BaseEstimator, task: Corpus, count: int) -> Answers:
    """For the last ``count`` unlabelled texts, which the model has not seen, with their links."""
    texts, size = task.unlabeled[-count:], len(task) + len(task.unlabeled) - count
    if not hasattr(model, "predict"):
        raise Refusal(f"{type(model).__name__} has no predict, so it cannot take new texts.")
    if not getattr(model, "linked_", False):
        return new_answers(model, texts)
    links = undirected(task.links[task.links.max(axis=1) >= size])
    ids = np.array(task.ids or range(size + count), object)
    pairs = ids[links[links[:, 0] != links[:, 1]]].tolist()
    return new_answers(model, texts, links=pairs, ids=ids[size:])


def fit_and_answer(
    model: BaseEstimator,
    task: Corpus,
    count: int,
    inductive: bool = False,
    checkpoint: Path | None = None,
) -> Answers:
    """Answer for the last ``count`` unlabelled texts. With ``inductive`` they arrive later."""
    classes = fit(model, without_last(task, count) if inductive else task, checkpoint)
    if inductive:
        labels, confidence = arriving(model, task, count)
    else:
        labels, confidence = known_answers(model, task.unlabeled[-count:])
    return labels if classes is None else classes[labels], confidence
