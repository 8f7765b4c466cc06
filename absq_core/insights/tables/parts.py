"""A category's opinions summed by part (a group or a period), with reviews as the unit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from absq_core.analysis import Analysis

# What a comparison counts: the share of reviews that complain, or the shares of the opinions.
Measure = Literal["reviews", "opinions"]

# Opinions in one review tend to agree. Until a file shows how much, they are taken to do so by
# this correlation, with the weight of this many pairs.
_USUAL_AGREEMENT = 0.5
_USUAL_PAIRS = 20


@dataclass(frozen=True)
class Tally:
    # One entry per part.
    opinions: np.ndarray
    reviews: np.ndarray
    squares: np.ndarray  # of the number of opinions in each review
    # An opinion weighs less the more others its review holds, so that a part's total weight is
    # the number of independent opinions that its weighted mean is worth.
    weights: np.ndarray
    sums: np.ndarray  # part × sentiment, of the weighted posteriors
    # Of all the parts together, as they would be if the parts did not differ.
    covariance: np.ndarray  # of one opinion's posteriors
    volume: float  # how much there is to test

    @property
    def means(self) -> np.ndarray:
        return self.sums / np.maximum(self.weights, 1)[:, None]

    @property
    def effective_size(self) -> np.ndarray:
        """How many opinions a part's share is worth, if those of one review are as one (Kish).

        It depends on nothing outside the part, so a group has one interval on every page.
        """
        return self.opinions**2 / np.maximum(self.squares, 1)

    def pooled(self, add: Callable[[np.ndarray], np.ndarray]) -> "Tally":
        """New parts, made by adding up the old ones along the first axis."""
        return replace(
            self,
            opinions=add(self.opinions),
            reviews=add(self.reviews),
            squares=add(self.squares),
            weights=add(self.weights),
            sums=add(self.sums),
        )


@dataclass(frozen=True, eq=False)
class Partition:
    """An analysis whose reviews are dealt into numbered parts."""

    analysis: Analysis
    parts: np.ndarray  # of each of `analysis.reviews`; -1 leaves it out

    def places(self, reviews: np.ndarray) -> np.ndarray:
        """Where these values of a `review` column are in `analysis.reviews`."""
        return self.analysis.reviews.index.get_indexer(reviews)

    def opinions(self, category: str) -> tuple[np.ndarray, np.ndarray]:
        """The category's rows in `analysis.records`, and the place of each one's review."""
        rows = self.analysis.opinion_table.rows(category)
        places = self.places(self.analysis.records["review"].to_numpy()[rows])
        kept = self.parts[places] >= 0
        return rows[kept], places[kept]


def tally(partitions: Sequence[Partition], category: str, count: int) -> Tally:
    posteriors, reviews, first = [], [], 0
    for partition in partitions:
        rows, places = partition.opinions(category)
        posteriors.append(partition.analysis.opinion_table.chances[rows])
        reviews.append(first + places)
        first += len(partition.parts)
    distinct, review, sizes = np.unique(
        np.concatenate(reviews), return_inverse=True, return_counts=True
    )
    part = np.concatenate([partition.parts for partition in partitions])[distinct]
    values = np.concatenate(posteriors).astype(float)
    residuals = values - values.sum(axis=0) / max(len(values), 1)
    pairs = (sizes * (sizes - 1)).sum()
    agreement = _agreement(residuals[:, 0] - residuals[:, 2], review, pairs)
    weights = (1 / (1 + agreement * (sizes - 1)))[review]
    sums = [np.bincount(part[review], weights * column, count) for column in values.T]
    return Tally(
        opinions=np.bincount(part, sizes, count),
        reviews=np.bincount(part, minlength=count),
        squares=np.bincount(part, sizes**2, count),
        weights=np.bincount(part[review], weights, count),
        sums=np.column_stack(sums),
        covariance=residuals.T @ residuals / max(len(values) - 1, 1),
        volume=len(values),
    )


def complaint_tally(partitions: Sequence[Partition], category: str, count: int) -> Tally:
    """Each review as one opinion: negative if it complains of the category, and else positive."""
    part = np.concatenate([partition.parts for partition in partitions])
    blame = np.concatenate([review_chances(one.analysis, category)[:, 2] for one in partitions])
    part, blame = part[part >= 0], blame[part >= 0]
    reviews, complaining = np.bincount(part, minlength=count), np.bincount(part, blame, count)
    variance = blame.var(ddof=1) if len(blame) > 1 else 0.0
    return Tally(
        opinions=reviews,
        reviews=reviews,
        squares=reviews,
        weights=reviews.astype(float),
        sums=np.column_stack([reviews - complaining, np.zeros(count), complaining]),
        covariance=variance * np.outer([-1, 0, 1], [-1, 0, 1]),
        volume=blame.sum(),
    )


AddUp = Callable[[Sequence[Partition], str, int], Tally]
TALLIES: dict[Measure, AddUp] = {"reviews": complaint_tally, "opinions": tally}


def review_chances(analysis: Analysis, category: str) -> np.ndarray:
    """Review × sentiment: the highest posterior among the review's opinions in the category."""
    rows, places = whole(analysis).opinions(category)
    chances = np.zeros((len(analysis.reviews), 3))
    np.maximum.at(chances, places, analysis.opinion_table.chances[rows].astype(float))
    return chances


def whole(analysis: Analysis) -> Partition:
    return Partition(analysis, np.zeros(len(analysis.reviews), dtype=int))


def _agreement(residuals: np.ndarray, review: np.ndarray, pairs: int) -> float:
    squares = (residuals**2).sum()
    if squares == 0:
        return 1.0
    products = (np.bincount(review, residuals) ** 2).sum() - squares
    correlations = products * len(residuals) / squares + _USUAL_AGREEMENT * _USUAL_PAIRS
    return float(np.clip(correlations / (pairs + _USUAL_PAIRS), 0, 1))
