"""Shares over time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.insights.tables.parts import (
    TALLIES,
    AddUp,
    Measure,
    Partition,
    Tally,
    complaint_tally,
    tally,
    whole,
)
from absq_core.insights.tables.periods import split_by_period, usable_dates
from absq_core.insights.tables.shares import chosen, parts_table
from absq_core.insights.tables.significance import (
    ALPHA,
    BETTER,
    FEWEST_ON_A_SIDE,
    TOO_FEW,
    WORSE,
    Test,
    clearest_step,
    corrected,
    difference,
    verdicts,
)
from absq_core.quantification.quantifiers import RECOMMENDED, check_names

# One earlier period alone is a noisy yardstick, and all of them would flag an old change for ever.
_EARLIER_PERIODS = 3
_PERIOD = "period of the review"
_MOST_DATES = 100  # that are tried, at even steps through the reviews
_NEAR = pd.Timedelta(5, "D")
# Beyond this, the negative share has no room to move, and only the number of complaints can.
_ALL_COMPLAINTS = 0.8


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
    shown = chosen(analysis.categories, categories)
    tallies = _tallies(tally, partition, shown, len(calendar))
    table = parts_table([partition], shown, check_names(quantifiers), tallies, _tests(tallies))
    days = calendar.iloc[table.pop("part")].reset_index(drop=True)
    return pd.concat([days[["period"]], table, days[["start", "end"]]], axis=1)


def complaint_trend(
    analysis: Analysis, period: str | None = None, categories: Iterable[str] | None = None
) -> pd.DataFrame:
    """The share of each period's reviews that complain, tested against the three periods before.

    It shows a change where `trend` cannot: in a category that is all complaints. The columns are
    `period`, then those of `complaints` by group up to `p_value`, then `start` and `end`.

    >>> complaint_trend(analysis, "month", ["Wrong order"])
    """
    partition, calendar = split_by_period(analysis, period)
    shown = chosen(analysis.categories, categories)
    tests = _tests(_tallies(complaint_tally, partition, shown, len(calendar)))
    periods = calendar["period"].reindex(partition.parts).set_axis(analysis.reviews.index)
    shares = replace(analysis, fields=periods.to_frame(_PERIOD)).complaints(_PERIOD, shown)
    every = pd.DataFrame({"category": pd.array(shown, dtype=str)}).merge(calendar, how="cross")
    table = every[["period", "category"]].merge(
        shares.rename(columns={"group": "period"}), how="left", on=["period", "category"]
    )
    return table.assign(
        **table[["reviews", "counted"]].fillna(0).astype(int),
        verdict=pd.array([one for name in shown for one in verdicts(tests[name])], dtype=str),
        p_value=np.ravel([tests[name].p_values for name in shown]),
        **every[["start", "end"]],
    )


def _tallies(add_up: AddUp, partition: Partition, shown: list[str], count: int) -> dict[str, Tally]:
    every = dict.fromkeys([*partition.analysis.categories, *shown])
    return {name: add_up([partition], name, count) for name in every}


def _tests(tallies: dict[str, Tally]) -> dict[str, Test]:
    return corrected({name: difference(own, _earlier(own)) for name, own in tallies.items()})


def _earlier(own: Tally) -> Tally:
    """For each period, the last few before it that have an opinion."""
    filled = own.opinions > 0
    before: np.ndarray = np.cumsum(filled) - filled

    def window(values: np.ndarray) -> np.ndarray:
        totals = np.cumulative_sum(values[filled], axis=0, include_initial=True)
        return totals[before] - totals[(before - _EARLIER_PERIODS).clip(0)]

    return own.pooled(window)


@dataclass(frozen=True)
class ChangePoint:
    verdict: str
    measure: Measure
    since: pd.Timestamp  # the first day of the likeliest change
    worse: bool
    # Whether it would be real, were this category the only one that anyone looked at.
    suggestive: bool

    @property
    def is_real(self) -> bool:
        return self.verdict in (BETTER, WORSE)


def change_points(groups: Partition) -> dict[str, ChangePoint]:
    """Of each category that has enough dated reviews, corrected over them all."""
    days = usable_dates(groups.analysis).dt.normalize()
    steps = {name: _step(groups, days, name) for name in groups.analysis.categories}
    tests = corrected({name: test for name, (test, _) in steps.items()})
    return {
        name: _latest(groups, days, name, *steps[name], verdict)
        for name, test in tests.items()
        if (verdict := str(verdicts(test)[0])) != TOO_FEW
    }


def pooled_verdict(analysis: Analysis, category: str) -> str:
    """What a trend's line shows, which allows for no mix of groups."""
    test, _ = _step(whole(analysis), usable_dates(analysis).dt.normalize(), category)
    return str(verdicts(test)[0])


def _measure(groups: Partition, category: str) -> Measure:
    negative = groups.analysis.opinion_table.chances[
        groups.analysis.opinion_table.rows(category), 2
    ]
    return "reviews" if negative.sum() > _ALL_COMPLAINTS * len(negative) else "opinions"


def _latest(
    groups: Partition, days: pd.Series, category: str, test: Test, since: pd.Timestamp, verdict: str
) -> ChangePoint:
    """The change, or the turn that followed it: a dip that is over is not "getting worse"."""
    while verdict in (BETTER, WORSE):
        later, turned = _step(groups, days.where(days >= since), category)
        if verdicts(later)[0] != (BETTER if verdict == WORSE else WORSE):
            break
        test, since, verdict = later, turned, str(verdicts(later)[0])
    measure = _measure(groups, category)
    return ChangePoint(verdict, measure, since, test.gaps[0] < 0, test.p_values[0] <= ALPHA)


def _step(groups: Partition, days: pd.Series, category: str) -> tuple[Test, pd.Timestamp]:
    measure = _measure(groups, category)
    speaking = days.iloc[np.unique(groups.opinions(category)[1])]
    telling = days if measure == "reviews" else speaking
    if speaking.count() < 2 * FEWEST_ON_A_SIDE or telling.nunique() < 2:
        return Test(np.array([np.nan]), np.zeros(1), 0), pd.NaT
    ordered = np.sort(telling.dropna().to_numpy())
    starts = np.unique(ordered[np.linspace(0, len(ordered) - 1, _MOST_DATES).astype(int)])
    stretch = np.searchsorted(starts[1:], days.to_numpy(), side="right")
    cells = np.where(days.notna(), len(starts) * groups.parts + stretch, -1)
    count = len(starts) * (groups.parts.max() + 1)
    own = TALLIES[measure]([Partition(groups.analysis, cells)], category, count)
    test, first = clearest_step(own, len(starts))
    return test, _rounded(pd.Timestamp(starts[first]), telling)


def _rounded(since: pd.Timestamp, days: pd.Series) -> pd.Timestamp:
    """The first of a month, if that is so near that hardly a review changes sides."""
    month = (since + _NEAR).replace(day=1)
    moved = ((days >= month) != (days >= since)).sum()
    smaller = min((days >= since).sum(), (days < since).sum())
    return month if abs(month - since) <= _NEAR and moved <= smaller / 20 else since
