"""From a column of dates or numbers to a test set of the latest rows."""

import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from gnntext_course._util import Refusal

_LIKE_NUMBERS = ["%m.%Y", "%Y.%m", "%d%m%Y", "%m%d%Y", "%m%Y"]  # such dates sort wrongly as numbers


def _readings(cells: pd.Series) -> list[pd.Series]:
    """The cells as numbers, and in each form of date that the first could have."""
    numbers = pd.to_numeric(cells, errors="coerce")
    if numbers.notna().all():
        dates = [pd.to_datetime(cells, format=form, errors="coerce") for form in _LIKE_NUMBERS]
        return [numbers, *(some for some in dates if some.dt.year.between(1900, 2100).all())]
    with warnings.catch_warnings(action="ignore"):  # that the day does not come first
        forms = [guess_datetime_format(cells.iloc[0], dayfirst=first) for first in (False, True)]
    forms = ["ISO8601", *(form for form in forms if form and not form.startswith("%Y"))]
    forms = ["mixed" if "%b" in form.lower() else form for form in forms]  # "May" fits both
    dates = [pd.to_datetime(cells, format=form, errors="coerce", utc=True) for form in forms]
    return [numbers, *dates]


def _latest(times: pd.Series) -> tuple[bool, ...]:
    """As near a fifth as can be, with the rows of one moment on one side."""
    later = times.rank(method="max", ascending=False).to_numpy()  # rows that are at least as late
    sizes = np.unique(later)[:-1]
    return tuple((later <= min(sizes, key=lambda n: abs(n - len(times) / 5), default=0)).tolist())


def latest_fifth(rows: pd.DataFrame) -> list[bool]:
    """``rows`` has each labelled row's ``time``, and its ``file`` and ``row`` for a message."""
    readings = _readings(rows["time"])
    masks = {_latest(times) for times in readings if times.notna().all()}
    cure, file = "Write each date as in 2031-01-30.", rows["file"].iloc[0]
    if not masks:
        row = rows[max(readings, key=pd.Series.count).isna()].iloc[0]
        raise Refusal(f"{row['file']}: the time in row {row['row']} is {row['time']!r:.60}. {cure}")
    if len(masks) > 1:
        example = rows["time"].iloc[0]
        doubt = "the day or the month may come first"
        if readings[0].notna().all():
            doubt = "the digits may be a number or a date"
        raise Refusal(f"{file}: in {example!r}, {doubt}. {cure}")
    if not any(mask := masks.pop()):
        raise Refusal(f"{file}: every row has the same time, so none is the latest.")
    if 2 * sum(mask) > len(mask):
        raise Refusal(f"{file}: most rows have the latest time. Give finer times, or a split.")
    return list(mask)
