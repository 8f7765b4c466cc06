"""Shares over time, and the date since which complaints have been commoner or rarer."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.insights.tables.parts import Partition, complaint_parts, opinion_parts
from absq_core.insights.tables.periods import split_by_period, usable_dates
from absq_core.quantification.differences import (
    BETTER,
    NO_TEST,
    WORSE,
    Tally,
    Test,
    clearest_step,
    corrected,
)
from absq_core.quantification.quantifiers import RECOMMENDED

# One earlier period alone is a noisy yardstick, and all of them would flag an old change for ever.
_EARLIER_PERIODS = 3
_MOST_DATES = 100  # that are tried for a change, at even steps through the reviews
_NEAR = pd.Timedelta(5, "D")


class ChangePoint(NamedTuple):
    verdict: str
    since: pd.Timestamp  # the first day of the likeliest change


def trend(
    analysis: Analysis,
    period: str | None = None,
    categories: Iterable[str] | None = None,
    quantifiers: Iterable[str] = (RECOMMENDED,),
) -> pd.DataFrame:
    """Every week, month or quarter, quantified afresh and tested against the three before it.

    A row per category, period, quantifier and sentiment, oldest first. A period with no opinion
    has `n` 0 and no estimate. The columns:

    - `period`: "2024-03-18" (the week's Monday), "2024-03" or "2024-Q1";
    - `category` to `p_value`, as in `compare`; a `verdict` of "better" or "worse" is a real change;
    - `start` and `end`: the period's first and last day.

    >>> trend(analysis, "month", ["SERVICE#GENERAL"])
    """
    partition, calendar = split_by_period(analysis, period)
    return _dated(opinion_parts([partition], categories, the_periods_before, quantifiers), calendar)


def complaint_trend(
    analysis: Analysis, period: str | None = None, categories: Iterable[str] | None = None
) -> pd.DataFrame:
    """The share of each period's reviews that complain, tested against the three periods before.

    The columns are `period`, those of `complaints` by group up to `p_value`, `start` and `end`.

    >>> complaint_trend(analysis, "month", ["Wrong order"])
    """
    partition, calendar = split_by_period(analysis, period)
    return _dated(complaint_parts([partition], categories, the_periods_before), calendar)


def _dated(table: pd.DataFrame, calendar: pd.DataFrame) -> pd.DataFrame:
    days = calendar.iloc[table.pop("part")].reset_index(drop=True)
    figures = table.drop(columns="score")
    return pd.concat([days[["period"]], figures, days[["start", "end"]]], axis=1)


def the_periods_before(own: Tally) -> Tally:
    """For each period, the last few before it that have a review to count."""
    filled = own.reviews > 0
    before: np.ndarray = np.cumsum(filled) - filled

    def window(sums: np.ndarray) -> np.ndarray:
        totals = np.cumulative_sum(sums[..., filled], axis=-1, include_initial=True)
        return totals[..., before] - totals[..., (before - _EARLIER_PERIODS).clip(0)]

    return own.pooled(window)


def change_points(groups: Partition) -> dict[str, ChangePoint]:
    """Of every category, with like group set against like, and corrected over them all."""
    days = usable_dates(groups.analysis).dt.normalize()
    steps = _steps(groups, days, groups.categories("reviews"))
    tests = corrected({name: test for name, (test, _) in steps.items()})
    points = {}
    for name, (_, since) in steps.items():
        verdict = str(tests[name].verdicts[0])
        # A dip that is over is not "getting worse": the turn that followed it is told instead.
        while verdict in (BETTER, WORSE):
            later, turned = _steps(groups, days.where(days >= since), [name])[name]
            if {verdict, later.verdicts[0]} != {BETTER, WORSE}:
                since = _rounded(since, days)
                break
            verdict, since = str(later.verdicts[0]), turned
        points[name] = ChangePoint(verdict, since)
    return points


def _steps(
    groups: Partition, days: pd.Series, categories: list[str]
) -> dict[str, tuple[Test, pd.Timestamp]]:
    if days.nunique() < 2:
        return dict.fromkeys(categories, (NO_TEST, pd.NaT))
    ordered = np.sort(days.dropna().to_numpy())
    starts = np.unique(ordered[np.linspace(0, len(ordered) - 1, _MOST_DATES).astype(int)])
    stretch = np.searchsorted(starts[1:], days.to_numpy(), side="right")
    parts = np.where(days.notna(), len(starts) * groups.parts + stretch, -1)
    cells = Partition(groups.analysis, parts, len(starts) * groups.count)
    steps = {name: clearest_step(cells.tally(name), len(starts)) for name in categories}
    return {name: (test, pd.Timestamp(starts[first])) for name, (test, first) in steps.items()}


def _rounded(since: pd.Timestamp, days: pd.Series) -> pd.Timestamp:
    """The first of a month, if that is so near that hardly a review changes sides."""
    month = (since + _NEAR).replace(day=1)
    moved = ((days >= month) != (days >= since)).sum()
    smaller = min((days >= since).sum(), (days < since).sum())
    return month if abs(month - since) <= _NEAR and moved <= smaller / 20 else since
