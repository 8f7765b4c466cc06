"""Reviews dealt into parts, be they groups, periods or files: each part's figures and verdict."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.analysis import Analysis
from absq_core.categories.scheme import OTHER
from absq_core.inference.records import POSTERIORS
from absq_core.quantification.differences import Tally, corrected, difference, shrunken_scores
from absq_core.quantification.quantifiers import check_names
from absq_core.quantification.tables import join, labels_of

# What a comparison counts: the share of reviews that complain, or the shares of the opinions.
Measure = Literal["reviews", "opinions"]
# From the parts, what each of them is set against.
Yardstick = Callable[[Tally], Tally]

_BLAME = np.array([0, 0.5, 1])  # of each sentiment


@dataclass(frozen=True, eq=False)
class Partition:
    """An analysis whose reviews are dealt into `count` numbered parts."""

    analysis: Analysis
    parts: np.ndarray  # of each of `analysis.reviews`; -1 leaves it out
    count: int
    # Set where the other parts are other files, which did not learn from this one's checks.
    is_foreign: bool = False

    def categories(self, measure: Measure) -> list[str]:
        analysis = self.analysis
        return analysis.complaint_table.categories if measure == "reviews" else analysis.categories

    def tally(self, category: str, measure: Measure = "reviews") -> Tally:
        numbers = self._complaints if measure == "reviews" else self._blame
        return Tally.of(*numbers(category), self.parts, self.count)

    def complaint_shares(self, category: str) -> pd.DataFrame:
        table, kept = self.analysis.complaint_table, self.parts >= 0
        estimate, low, high = table.shares(category, self.parts, self.count)
        return pd.DataFrame(
            {
                "part": np.arange(self.count),
                "category": category,
                "estimate": estimate,
                "low": low,
                "high": high,
                "reviews": np.bincount(self.parts[kept], minlength=self.count),
                "counted": np.bincount(self.parts[kept & table.listed(category)], None, self.count),
            }
        )

    def opinion_shares(self, category: str, quantifiers: Sequence[str]) -> pd.DataFrame:
        table = self.analysis.opinion_table
        rows = table.rows(category)
        found = pd.Series(rows).groupby(self.parts[self.owners[rows]]).indices
        parts = [rows[found.get(part, slice(0))] for part in range(self.count)]
        shares = table.shares(category, parts, quantifiers, truths=self._true_shares(category))
        return shares.rename(columns={"sample": "part"})

    @cached_property
    def owners(self) -> np.ndarray:
        """The place of each opinion's review."""
        return self.analysis.reviews.index.get_indexer(self.analysis.records["review"])

    def _complaints(self, category: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        analysis, table = self.analysis, self.analysis.complaint_table
        read = table.readings(category)
        if self.is_foreign:
            places = analysis.whole.reviews.index.get_indexer(analysis.reviews.index)
            read = expit(table.unlearnt(category).log_odds[places])
        return read, table.chances(category), table.checked(category)

    def _blame(self, category: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A review's opinions tend to agree, so together they count once."""
        table = self.analysis.opinion_table

        def mean(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
            sizes = np.bincount(self.owners[rows], minlength=len(self.parts))
            sums = np.bincount(self.owners[rows], values, len(sizes))
            return sums / np.where(sizes, sizes, np.nan)

        filed = rows = table.rows(category)
        if len(self.analysis.checks):
            filed = np.flatnonzero(table.overlay.filed == category)
        return (
            mean(filed, self.analysis.records[POSTERIORS].to_numpy()[filed] @ _BLAME),
            mean(rows, table.chances[rows] @ _BLAME),
            ~(mean(rows, table.overlay.answers[rows] < 0) > 0),
        )

    def _true_shares(self, category: str) -> np.ndarray:
        truth = self.analysis.opinion_table.truth
        truth = truth[truth["category"] == category]
        parts = self.parts[self.analysis.reviews.index.get_indexer(truth["review"])]
        cells = (3 * parts + labels_of(truth["sentiment"]))[parts >= 0]
        counts = np.bincount(cells, minlength=3 * self.count).reshape(-1, 3)
        totals = counts.sum(axis=1, keepdims=True)
        return counts / np.where(totals > 0, totals, np.nan)


def the_rest(own: Tally) -> Tally:
    return own.pooled(lambda sums: sums.sum(axis=-1, keepdims=True) - sums)


def complaint_parts(
    partitions: Sequence[Partition], categories: Iterable[str] | None, against: Yardstick
) -> pd.DataFrame:
    """`part`, the columns of `Analysis.complaints`, `verdict`, `p_value` and `score`."""
    table = _tested(partitions, "reviews", categories, against, Partition.complaint_shares)
    return table.drop(columns="speaking")


def opinion_parts(
    partitions: Sequence[Partition],
    categories: Iterable[str] | None,
    against: Yardstick,
    quantifiers: Iterable[str],
) -> pd.DataFrame:
    """`part`, the columns of `prevalence`, `net`, `reviews`, `verdict`, `p_value` and `score`."""
    names = check_names(quantifiers)
    table = _tested(
        partitions, "opinions", categories, against, lambda one, own: one.opinion_shares(own, names)
    )
    positive, _, negative = table["estimate"].to_numpy().reshape(-1, 3).T
    table.insert(table.columns.get_loc("speaking"), "net", np.repeat(positive - negative, 3))
    return table.rename(columns={"speaking": "reviews"})


def _tested(
    partitions: Sequence[Partition],
    measure: Measure,
    categories: Iterable[str] | None,
    against: Yardstick,
    shares: Callable[[Partition, str], pd.DataFrame],
) -> pd.DataFrame:
    """The partitions' parts follow one another. All categories are tested, whichever are shown."""
    known = [name for one in partitions for name in one.categories(measure)]
    asked = [categories] if isinstance(categories, str) else categories
    shown = list(dict.fromkeys(known if asked is None else asked))
    worked = shown or [OTHER]  # so that an empty table has its columns
    tallies = {}
    for name in dict.fromkeys([*known, *worked]):
        fields = zip(*(one.tally(name, measure) for one in partitions), strict=True)
        tallies[name] = Tally(*(np.concatenate(sums, axis=-1) for sums in fields))
    tests = corrected({name: difference(own, against(own)) for name, own in tallies.items()})
    firsts = np.cumsum([0, *(one.count for one in partitions)])
    tables = []
    for name in worked:
        for first, partition in zip(firsts, partitions, strict=False):
            table = shares(partition, name)
            part = table["part"].to_numpy() + first
            tables.append(
                table.assign(
                    part=part,
                    speaking=tallies[name].reviews[part],
                    verdict=tests[name].verdicts[part],
                    p_value=tests[name].p_values[part],
                    score=shrunken_scores(tallies[name])[part],
                )
            )
    table = join(tables).astype({"category": str, "verdict": str})
    return table if shown else table.head(0)
