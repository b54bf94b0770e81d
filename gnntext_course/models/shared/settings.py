"""A classifier's settings, checked against the types of its fields."""

import math
from inspect import get_annotations
from numbers import Integral, Real
from typing import TYPE_CHECKING, Literal, get_args, get_origin

from gnntext_course._util.errors import Refusal

if TYPE_CHECKING:  # scikit-learn takes a second to load, and --help should not wait
    from sklearn.base import BaseEstimator

_MAY_BE_ZERO = {"dropout", "edge_dropout", "graph_weight", "learning_rate", "position_scale"}
_MAY_BE_ZERO |= {"encoder_epochs", "graph_epochs", "pretraining_epochs"}
_MAY_BE_ZERO |= {"patience", "random_state", "weight_decay"}
_MAY_BE_ZERO |= {"buckets", "hops", "k", "layers", "min_count", "neighbors", "rounds", "steps"}
# Past these a model cannot fit in memory, or never finishes.
_AT_MOST = dict.fromkeys(["heads", "hops", "k", "layers", "neighbors", "steps", "width"], 1_000)
_AT_MOST |= {"dimension": 10_000, "rounds": 100}
_AT_MOST |= {"graph_weight": 1, "ngrams": 10, "hidden": 10_000, "buckets": 10_000_000}


def _number_wanted(name: str, value: object, whole: bool) -> str | None:
    """What a numeric setting must be, or None if it is that."""
    zero, top = name in _MAY_BE_ZERO, _AT_MOST.get(name, math.inf)
    wanted = "a whole number" if whole else "a number"
    wanted += " of at least 0" if zero else " above 0"
    if name.endswith("dropout"):
        wanted, top = f"{wanted} and below 1", math.nextafter(1, 0)
    elif top < math.inf:
        wanted = f"{wanted} and at most {top:,}"
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        return wanted
    number = float(value)  # type: ignore[arg-type]
    right = math.isfinite(number) and 0 <= number <= top and (zero or number > 0)
    return None if right else wanted


def _wanted(name: str, value: object, declared: object) -> str | None:
    kinds = get_args(declared) or (declared,)
    if value is None and type(None) in kinds:
        return None
    if get_origin(declared) is Literal:
        return None if value in kinds else " or ".join(map(repr, kinds))
    if bool in kinds:
        return None if value in (True, False) else "true or false"
    if int in kinds or float in kinds:
        return _number_wanted(name, value, whole=int in kinds)
    return "a name" if declared is str and not isinstance(value, str) else None


def check_settings(model: "BaseEstimator") -> None:
    """The fields that a user's subclass adds are its own affair."""
    ours = [cls for cls in type(model).__mro__[::-1] if cls.__module__.startswith("gnntext_course")]
    types = {name: kind for cls in ours for name, kind in get_annotations(cls).items()}
    for name, value in model.get_params(deep=False).items():
        if name in types and (wanted := _wanted(name, value, types[name])):
            raise Refusal(f"{name} must be {wanted}, not {value!r}.")
