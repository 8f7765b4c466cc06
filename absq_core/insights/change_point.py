"""When a category changed, if it did, once the mix of groups is allowed for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.insights.periods import usable_dates
from absq_core.insights.significance import (
    ALPHA,
    BETTER,
    FEWEST_ON_A_SIDE,
    TOO_FEW,
    WORSE,
    Test,
    clearest_step,
    corrected,
    verdicts,
)
from absq_core.insights.tally import TALLIES, Measure, Partition, whole

_MOST_DATES = 100  # that are tried, at even steps through the reviews
_NEAR = pd.Timedelta(5, "D")
# Beyond this, the negative share has no room to move, and only the number of complaints can.
_ALL_COMPLAINTS = 0.8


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
