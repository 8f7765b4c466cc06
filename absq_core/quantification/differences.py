"""Whether two sets of reviews differ by more than chance: the only place that says so.

Groups, periods, change points and additions all take one test, a quasi-binomial G-test on a number
from 0 (good) to 1 (bad) for each review. docs/methods.md has the equations.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self, TypeVar

import numpy as np
from scipy.special import ndtr, owens_t, rel_entr

ALPHA = 0.05
FEWEST_REVIEWS = 5  # on each side of a comparison
FEWEST_ON_A_SIDE = 10  # of a change
BETTER, WORSE, UNCLEAR, TOO_FEW = "better", "worse", "unclear", "too few"

# Probabilities vary less than the facts do. Without a floor, two unanimous groups would differ by
# the model's confidence alone.
_LEAST_DISPERSION = 0.5
_LEAST_SPREAD = 0.015  # between groups, so that scores never tie
_LEAST_PULL = 10  # reviews that the average is worth in a score

Key = TypeVar("Key")


class Tally(NamedTuple):
    """Sums over the reviews of each part. The parts lie along the last axis.

    The test reads the model alone, whose bias is the same on both sides and cancels, unless every
    review that it compares was checked. Else a checked month would differ from an unchecked copy.
    """

    read: np.ndarray  # the count, sum and sum of squares of the model's numbers
    shown: np.ndarray  # the same, with checks in their place
    unchecked: np.ndarray

    @classmethod
    def of(
        cls, read: np.ndarray, shown: np.ndarray, checked: np.ndarray, parts: np.ndarray, count: int
    ) -> Self:
        """Each array is by review. A missing number, or the part -1, leaves a review out."""

        def moments(values: np.ndarray) -> np.ndarray:
            kept = (parts >= 0) & ~np.isnan(values)
            return np.array([np.bincount(parts[kept], values[kept] ** n, count) for n in range(3)])

        unchecked = np.bincount(parts[(parts >= 0) & ~checked], minlength=count)
        return cls(moments(read), moments(shown), unchecked)

    @property
    def reviews(self) -> np.ndarray:
        return self.shown[0].astype(int)

    def pooled(self, add: Callable[[np.ndarray], np.ndarray]) -> "Tally":
        """New parts, made by adding up the old ones."""
        return Tally(*map(add, self))


class Test(NamedTuple):
    p_values: np.ndarray  # missing where there are too few reviews
    is_worse: np.ndarray
    weights: np.ndarray  # how much there was to test

    @property
    def verdicts(self) -> np.ndarray:
        cases = [np.isnan(self.p_values), self.p_values > ALPHA, self.is_worse]
        return np.select(cases, [TOO_FEW, UNCLEAR, WORSE], BETTER)


NO_TEST = Test(np.array([np.nan]), np.array([False]), np.zeros(1))


def difference(own: Tally, other: Tally) -> Test:
    """Each part of `own` against the same part of `other`."""
    z, weights = _z(*(side.pooled(lambda sums: sums[..., None, :]) for side in (own, other)))
    enough = np.minimum(own.reviews, other.reviews) >= FEWEST_REVIEWS
    return Test(np.where(enough, 2 * ndtr(-np.abs(z)), np.nan), z > 0, weights)


def clearest_step(cells: Tally, stretches: int) -> tuple[Test, int]:
    """The stretch of time from which on the reviews differ most from those before, and its test.

    `cells` has each group's stretches in turn. Like group is set against like, and the p-value
    allows for every stretch having been tried (Worsley, 1982).
    """
    totals = cells.pooled(lambda sums: sums.reshape(*sums.shape[:-1], -1, stretches).cumsum(-1))
    before = totals.pooled(lambda sums: sums[..., :-1])
    after = totals.pooled(lambda sums: sums[..., -1:] - sums[..., :-1])
    sizes = np.array([before.reviews, after.reviews])
    compared = (sizes * sizes.all(axis=0)).sum(axis=1)
    tried = np.flatnonzero(compared.min(axis=0) >= FEWEST_ON_A_SIDE)
    if not len(tried):
        return NO_TEST, 0
    z, weights = (values[tried] for values in _z(after, before))
    earlier, later = sizes[..., tried] / np.sqrt(sizes[..., tried].sum(axis=0).clip(1))
    information = (earlier * later).sum(axis=0)
    shared = (earlier[:, :-1] * later[:, 1:]).sum(axis=0)
    correlations = (shared / np.sqrt(information[:-1] * information[1:])).clip(0, 1)
    best = np.abs(z).argmax(keepdims=True)
    others = owens_t(z[best], np.sqrt((1 - correlations) / (1 + correlations))).sum()
    p_values = np.minimum(2 * ndtr(-np.abs(z[best])) + 4 * others, 1)
    return Test(p_values, z[best] > 0, weights[best]), int(tried[best[0]]) + 1


def _z(own: Tally, other: Tally) -> tuple[np.ndarray, np.ndarray]:
    """Of tallies by stratum and test. Nothing is found that the shown figures would contradict."""
    (read, weights), (shown, _) = _root_g(own.read, other.read), _root_g(own.shown, other.shown)
    is_checked = (own.unchecked + other.unchecked).sum(axis=0) == 0
    return np.where(is_checked, shown, read * (read * shown > 0)), weights


def _root_g(own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The signed root of G, with Mantel and Haenszel's weights and Yates's correction.

    A plain z-test would not do: shares near 0 or 1 are skewed, and Holm looks far out.
    """
    sizes = (own[0] + other[0]).clip(1)
    information = (own[0] * other[0] / sizes).sum(axis=0)
    excess = ((own[1] * other[0] - other[1] * own[0]) / sizes).sum(axis=0)
    count, total, squares = (own + other).sum(axis=1).clip(1e-9)
    share = (total / count).clip(1e-6, 1 - 1e-6)
    dispersion = ((squares / count - share**2) / (share * (1 - share))).clip(_LEAST_DISPERSION, 1)
    gap = np.sign(excess) * (np.abs(excess) - dispersion / 2).clip(0) / information.clip(1e-9)
    opposite = np.array([other[0].sum(axis=0), own[0].sum(axis=0)]).clip(1e-9) / count
    shares = (share + gap * opposite * [[1], [-1]]).clip(0, 1)
    divergences = rel_entr(shares, share) + rel_entr(1 - shares, 1 - share)
    g = 2 * information * (divergences / opposite).sum(axis=0) / dispersion
    return np.sign(gap) * np.sqrt(g.clip(0)), count * share * (1 - share)


def corrected(tests: Mapping[Key, Test]) -> dict[Key, Test]:
    """Holm's weighted correction, over every test that could be made.

    The weights keep the many thin categories, where little could be found anyway, from using up
    the allowance for error.
    """
    p_values = np.concatenate([[], *(test.p_values for test in tests.values())])
    weights = np.concatenate([[], *(test.weights for test in tests.values())]).clip(1e-9)
    order = np.argsort(p_values / weights)[: np.isfinite(p_values).sum()]
    remaining = weights[order][::-1].cumsum()[::-1]
    p_values[order] = np.maximum.accumulate((p_values / weights)[order] * remaining).clip(max=1)
    pieces = np.split(p_values, np.cumsum([len(test.p_values) for test in tests.values()], 0, int))
    return {
        key: test._replace(p_values=piece)
        for (key, test), piece in zip(tests.items(), pieces, strict=False)
    }


def shrunken_scores(tally: Tally) -> np.ndarray:
    """From 1 (good) to -1: each part's mean, drawn to the whole's by how little it has to show."""
    sizes, sums, squares = tally.shown
    count = max(sizes.sum(), 1)
    centre, means = sums.sum() / count, sums / sizes.clip(1)
    # The floor is the variance with about one dissenting review in forty.
    variance = max(squares.sum() / count - centre**2, 0.025)
    # How much the parts really differ, by DerSimonian and Laird's moment estimator.
    excess = sizes @ (means - centre) ** 2 - variance * (np.count_nonzero(sizes) - 1)
    spread = max(excess / max(count - sizes @ sizes / count, 1), _LEAST_SPREAD**2)
    trust = sizes / (sizes + max(variance / spread, _LEAST_PULL))
    return np.where(sizes > 0, 1 - 2 * (centre + trust * (means - centre)), np.nan)
