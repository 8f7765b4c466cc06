"""Whether a difference is real, and how far to trust a small group. See docs/comparisons.md.

Everything here reads the classifier's posteriors, not a quantifier's estimates: the classifier's
bias is the same on both sides of a difference, so it cancels.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy  # its submodules load on first use, and a small file needs none

from absq_core.insights.tables.parts import Tally

ALPHA = 0.05
FEWEST_REVIEWS = 5
FEWEST_ON_A_SIDE = 10  # reviews, before a change and after it
BETTER, WORSE, UNCLEAR, TOO_FEW = "better", "worse", "unclear", "too few"

_NET = np.array([1.0, 0.0, -1.0])
# Posteriors vary less than the sentiments do. Without a floor, two unanimous groups would
# differ by the classifier's confidence alone.
_LEAST_DISPERSION = 0.5
# Groups are taken to differ in net sentiment by at least this much, so that scores never tie.
_LEAST_SPREAD = 0.03
# However much they differ, the average weighs in a score as at least this many opinions.
_LEAST_PULL = 10


class Test(NamedTuple):
    p_values: np.ndarray  # NaN where there are too few reviews
    gaps: np.ndarray  # in mean net posterior
    volume: float  # the category's opinions, or its complaints


def difference(own: Tally, other: Tally) -> Test:
    """Each part of `own` against the same part of `other`."""
    gaps = own.means - other.means
    net = gaps @ _NET
    # Praise can fade without complaints growing, and the reverse, so each share is tested. It
    # counts only where it moves with net sentiment, which is what the verdict speaks of.
    praise = np.where(gaps[:, 0] * net > 0, _share_z(own, other, 0), 0)
    blame = np.where(gaps[:, 2] * net < 0, _share_z(own, other, 2), 0)
    p_values = _p_of_larger(np.maximum(praise, blame), own.covariance)
    enough = np.minimum(own.reviews, other.reviews) >= FEWEST_REVIEWS
    return Test(np.where(enough, p_values, np.nan), net, own.volume)


def _p_of_larger(z: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Hunter's bound. With few neutral opinions the two tests are nearly one, and cost as one."""
    scale = np.sqrt(covariance[0, 0] * covariance[2, 2])
    correlation = np.clip(-covariance[0, 2] / max(scale, 1e-12), 0, 1)
    second = scipy.special.owens_t(z, np.sqrt((1 - correlation) / (1 + correlation)))
    return np.minimum(2 * scipy.special.ndtr(-z) + 4 * second, 1)


def _share_z(own: Tally, other: Tally, sentiment: int) -> np.ndarray:
    """The root of a G-test on effective counts (Rao and Scott), with Yates's correction.

    A plain z-test would not do: shares near 0 or 1 are skewed, and Holm looks far out.
    """
    overall = (own.sums + other.sums).sum(axis=0)[sentiment]
    overall /= max((own.weights + other.weights).sum(), 1)
    dispersion = own.covariance[sentiment, sentiment] / max(overall * (1 - overall), 1e-12)
    sizes = np.array([own.weights, other.weights]).clip(1e-9)
    sizes /= np.clip(dispersion, _LEAST_DISPERSION, 1)
    shares = np.array([own.means[:, sentiment], other.means[:, sentiment]])
    pooled = ((sizes * shares).sum(axis=0) / sizes.sum(axis=0)).clip(1e-9, 1 - 1e-9)
    excess = sizes * (shares - pooled)
    shares = (pooled + np.sign(excess) * (np.abs(excess) - 0.5).clip(0) / sizes).clip(0, 1)
    return _root_deviance(sizes, shares, pooled)


def _root_deviance(sizes: np.ndarray, shares: np.ndarray, pooled: np.ndarray) -> np.ndarray:
    rel_entr = scipy.special.rel_entr
    deviance = 2 * (sizes * (rel_entr(shares, pooled) + rel_entr(1 - shares, 1 - pooled))).sum(0)
    return np.sqrt(deviance.clip(0))


def clearest_step(cells: Tally, stretches: int) -> tuple[Test, int]:
    """The stretch of time from which on the reviews differ most from those before, and its test.

    `cells` has each group's stretches in turn. Like group is set against like (Mantel-Haenszel),
    and the p-value allows for every stretch having been tried (Worsley).
    """

    def sides(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        totals = values.reshape(-1, stretches).cumsum(axis=1)
        return totals[:, :-1], totals[:, -1:] - totals[:, :-1]

    (before, after), (net_before, net_after) = sides(cells.weights), sides(cells.sums @ _NET)
    total = np.maximum(before + after, 1e-9)
    reviews = [(side * (before * after > 1e-9)).sum(axis=0) for side in sides(cells.reviews)]
    tried = np.flatnonzero(np.minimum(*reviews) >= FEWEST_ON_A_SIDE)
    if not len(tried):
        return Test(np.array([np.nan]), np.zeros(1), cells.volume), 0
    excess = ((net_after * before - net_before * after) / total).sum(axis=0)[tried]
    before, after, total = before[:, tried], after[:, tried], total[:, tried]
    information = (before * after / total).sum(axis=0)
    z = _step_z(cells, excess, information, after.sum(axis=0) / total.sum(axis=0))
    shared = (before[:, :-1] * after[:, 1:] / total[:, 1:]).sum(axis=0)
    correlation = (shared / np.sqrt(information[:-1] * information[1:])).clip(0, 1)
    best = z.argmax()
    others = scipy.special.owens_t(z[best], np.sqrt((1 - correlation) / (1 + correlation))).sum()
    p_value = min(2 * scipy.special.ndtr(-z[best]) + 4 * others, 1)
    gap = excess[best] / information[best]
    return Test(np.array([p_value]), np.array([gap]), cells.volume), tried[best] + 1


def _step_z(
    cells: Tally, excess: np.ndarray, information: np.ndarray, later: np.ndarray
) -> np.ndarray:
    """The root of a G-test on the two sides, as if each opinion were plainly for or against.

    With a plain z-test, a few rare complaints near either end would pass for a change.
    """
    share = np.clip((1 + cells.sums.sum(axis=0) @ _NET / cells.weights.sum()) / 2, 1e-3, 1 - 1e-3)
    dispersion = _NET @ cells.covariance @ _NET / (4 * share * (1 - share))
    parts = np.array([1 - later, later])
    sizes = information / parts[::-1] / np.clip(dispersion, _LEAST_DISPERSION, 1)
    shares = (share + excess / information / 2 * parts[::-1] * [[-1], [1]]).clip(0, 1)
    return _root_deviance(sizes, shares, share)


def corrected(tests: Mapping[str, Test]) -> dict[str, Test]:
    """Holm's weighted correction, over every test that could be made.

    A test weighs as its category's volume, so that the many thin categories, where little could
    be found anyway, do not use up the allowance for error.
    """
    sizes = np.array([len(test.gaps) for test in tests.values()], dtype=int)
    p_values = np.concatenate([np.zeros(0), *(test.p_values for test in tests.values())])
    weights = np.repeat([max(test.volume, 1) for test in tests.values()], sizes)
    order = np.argsort(p_values / weights)[: np.isfinite(p_values).sum()]
    remaining = weights[order][::-1].cumsum()[::-1]
    p_values[order] = np.maximum.accumulate((p_values / weights)[order] * remaining).clip(max=1)
    return {
        name: test._replace(p_values=p_values[end - size : end])
        for (name, test), size, end in zip(tests.items(), sizes, sizes.cumsum(), strict=True)
    }


def verdicts(test: Test) -> np.ndarray:
    cases = [np.isnan(test.p_values), test.p_values > ALPHA, test.gaps > 0]
    return np.select(cases, [TOO_FEW, UNCLEAR, BETTER], WORSE)


def shrunken_scores(tally: Tally, net: np.ndarray | None = None) -> np.ndarray:
    """Each part's `net`, drawn towards the whole's by how little the part has to show.

    By default that is its mean net posterior.
    """
    filled = tally.opinions > 0
    if not filled.any():
        return np.full(len(filled), np.nan)
    net = tally.means @ _NET if net is None else net
    precision = tally.weights / _net_variance(tally)
    centre = precision @ net / precision.sum()
    # How much the parts really differ, by DerSimonian and Laird's moment estimator.
    excess = precision @ (net - centre) ** 2 - (filled.sum() - 1)
    scale = precision.sum() - precision @ precision / precision.sum()
    spread = max(excess / max(scale, 1e-9), _LEAST_SPREAD**2)
    trust = tally.weights / (tally.weights + max(_net_variance(tally) / spread, _LEAST_PULL))
    return np.where(filled, centre + trust * (net - centre), np.nan)


def _net_variance(tally: Tally) -> float:
    # The floor is the variance with about one dissenting opinion in forty.
    return max(float(_NET @ tally.covariance @ _NET), 0.1)


def rate_changes(counts: np.ndarray, sizes: Sequence[int], alpha: float) -> np.ndarray:
    """The rows of `counts` (thing × side) that differ by Fisher's exact test, the clearest first.

    Bonferroni's correction holds the chance of any false alarm to `alpha`. A thing too rare to
    pass however it fell is not counted as a test (Tarone, 1990).
    """
    totals, (before, after) = counts.sum(axis=1), sizes
    distinct, place = np.unique(totals, return_inverse=True)

    def p_values(later: np.ndarray, totals: np.ndarray) -> np.ndarray:
        chance = scipy.stats.hypergeom(before + after, totals, after)
        return 2 * np.minimum(chance.cdf(later), chance.sf(later - 1))

    extremes = (np.minimum(distinct, after), np.maximum(distinct - before, 0))
    least = np.minimum(*(p_values(extreme, distinct) for extreme in extremes))[place]
    tests = 1
    while (least <= alpha / tests).sum() > tests:
        tests += 1
    tried = np.flatnonzero(least <= alpha / tests)
    found = p_values(counts[tried, 1], totals[tried])
    order = np.argsort(found, kind="stable")
    return tried[order][found[order] <= alpha / tests]
