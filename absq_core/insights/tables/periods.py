"""Which week, month or quarter each review falls in."""

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.errors import InputError
from absq_core.insights.tables.parts import Partition

PERIODS = ("week", "month", "quarter")
_FREQUENCIES = {"week": "W", "month": "M", "quarter": "Q"}
_LABELS = {"week": "%Y-%m-%d", "month": "%Y-%m", "quarter": "%Y-Q%q"}

# A few dates that lie years from all the others are placeholders or slips, such as 1900-01-01.
_STRAY_GAP = np.timedelta64(5 * 365, "D")
_STRAY_SHARE = 0.05
_LONGEST_LISTED_GAP = 53
_MOST_PERIODS = 60
_MOST_WEEKS = 30  # beyond these there are months enough, and they are steadier
_FEWEST_PERIODS = 3
_REVIEWS_PER_MONTH = 12
_REVIEWS_PER_WEEK = 30


def default_period(analysis: Analysis) -> str:
    """The shortest period that leaves few enough of them to read, and enough reviews in each."""
    dates = usable_dates(analysis).dropna()
    if dates.empty:
        return "month"
    ends = pd.Series([dates.min(), dates.max()])
    weeks, months, quarters = (np.ptp(_ordinals(ends, period)) + 1 for period in PERIODS)
    most = min(_MOST_PERIODS, len(dates) / _REVIEWS_PER_MONTH)
    is_busy = weeks <= min(_MOST_WEEKS, len(dates) / _REVIEWS_PER_WEEK)
    if (is_busy or months < _FEWEST_PERIODS) and not _months_only(dates):
        return "week"
    return "month" if months <= most or quarters < _FEWEST_PERIODS else "quarter"


def undated_reviews(analysis: Analysis) -> int:
    """How many reviews a trend leaves out, for having no date or a stray one."""
    return int(usable_dates(analysis).isna().sum())


def period_note(analysis: Analysis, period: str | None) -> str:
    """Why a trend by this period misleads; empty where it does not."""
    if period != "week" or not _months_only(usable_dates(analysis).dropna()):
        return ""
    return "The dates seem to give only the month, so each month's reviews fall in its first week."


def usable_dates(analysis: Analysis) -> pd.Series:
    dates = analysis.reviews["date"]
    ordered = np.sort(dates.dropna().to_numpy())
    breaks = np.flatnonzero(np.diff(ordered) > _STRAY_GAP) + 1
    if not len(breaks):
        return dates
    few = max(_STRAY_SHARE * len(ordered), len(ordered) > 2)
    first = max(breaks[breaks <= few], default=0)
    last = min(breaks[len(ordered) - breaks <= few], default=len(ordered)) - 1
    return dates.where(dates.between(ordered[first], ordered[last]))


def split_by_period(analysis: Analysis, period: str | None) -> tuple[Partition, pd.DataFrame]:
    """The partition, and each part's `period`, `start` and `end`, in order and with the gaps."""
    if period is not None and period not in PERIODS:
        raise InputError(f'There is no period "{period}". Use: {", ".join(PERIODS)}.')
    if analysis.source.columns.date is None:
        raise InputError(
            f"{analysis.source.name} has no date column, so there is no trend. "
            "If it has one, choose it and analyse the file again."
        )
    period = period or default_period(analysis)
    dates = usable_dates(analysis)
    dated = dates.notna().to_numpy()
    ordinals = _ordinals(dates[dated], period)
    listed = _with_gaps(np.unique(ordinals))
    parts = np.full(len(dates), -1)
    parts[dated] = np.searchsorted(listed, ordinals)
    spans = pd.PeriodIndex.from_ordinals(listed, freq=_FREQUENCIES[period])
    named = spans.asfreq("D", how="start") if period == "week" else spans
    calendar = {
        "period": named.strftime(_LABELS[period]).astype(str),
        "start": spans.start_time,
        "end": spans.end_time.normalize(),
    }
    return Partition(analysis, parts, len(listed)), pd.DataFrame(calendar)


def _months_only(dates: pd.Series) -> bool:
    return len(dates) > 0 and bool((dates.dt.day == 1).all())


def _ordinals(dates: pd.Series, period: str) -> np.ndarray:
    return dates.dt.to_period(_FREQUENCIES[period]).array.asi8


def _with_gaps(filled: np.ndarray) -> np.ndarray:
    """A very long gap is marked by its first period alone."""
    gaps = np.diff(filled) - 1
    lengths = np.where(gaps > _LONGEST_LISTED_GAP, 1, gaps)
    runs = [start + np.arange(size + 1) for start, size in zip(filled[:-1], lengths, strict=True)]
    return np.concatenate([*runs, filled[-1:]])
