"""Whether a difference is real, and how far to trust a small group. See docs/comparisons.md.

Everything here reads the classifier's posteriors, not a quantifier's estimates: the classifier's
bias is the same on both sides of a difference, so it cancels.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, rel_entr

from absq_core.insights.tally import Tally

ALPHA = 0.05
FEWEST_REVIEWS = 5
BETTER, WORSE, UNCLEAR, TOO_FEW = "better", "worse", "unclear", "too few"

_NET = np.array([1.0, 0.0, -1.0])
# Posteriors vary less than the sentiments do. Without a floor, two unanimous groups would
# differ by the classifier's confidence alone.
_LEAST_DISPERSION = 0.5
# Groups are taken to differ in net sentiment by at least this much, so that scores never tie.
_LEAST_SPREAD = 0.03


class Test(NamedTuple):
    p_values: np.ndarray  # NaN where there are too few reviews
    gaps: np.ndarray  # in mean net posterior


def difference(own: Tally, other: Tally) -> Test:
    """Each part of `own` against the same part of `other`."""
    gaps = own.means - other.means
    net = gaps @ _NET
    # Praise can fade without complaints growing, and the reverse, so each share is tested. It
    # counts only where it moves with net sentiment, which is what the verdict speaks of.
    praise = np.where(gaps[:, 0] * net > 0, _share_test(own, other, 0), 1)
    blame = np.where(gaps[:, 2] * net < 0, _share_test(own, other, 2), 1)
    p_values = np.minimum(2 * np.minimum(praise, blame), 1)
    enough = np.minimum(own.reviews, other.reviews) >= FEWEST_REVIEWS
    return Test(np.where(enough, p_values, np.nan), net)


def _share_test(own: Tally, other: Tally, sentiment: int) -> np.ndarray:
    """A G-test on effective counts (Rao and Scott), with Yates's correction.

    A z-test would not do: shares near 0 or 1 are skewed, and Holm looks far into the tail.
    """
    overall = (own.sums + other.sums).sum(axis=0)[sentiment]
    overall /= max((own.opinions + other.opinions).sum(), 1)
    dispersion = own.covariance[sentiment, sentiment] / max(overall * (1 - overall), 1e-12)
    sizes = np.array([own.effective_size, other.effective_size]).clip(1e-9)
    sizes /= np.clip(dispersion, _LEAST_DISPERSION, 1)
    shares = np.array([own.means[:, sentiment], other.means[:, sentiment]])
    pooled = ((sizes * shares).sum(axis=0) / sizes.sum(axis=0)).clip(1e-9, 1 - 1e-9)
    excess = sizes * (shares - pooled)
    shares = (pooled + np.sign(excess) * (np.abs(excess) - 0.5).clip(0) / sizes).clip(0, 1)
    deviance = 2 * (sizes * (rel_entr(shares, pooled) + rel_entr(1 - shares, 1 - pooled))).sum(0)
    return 2 * ndtr(-np.sqrt(deviance.clip(0)))


def difference_within(own: Tally, other: Tally) -> Test:
    """One test of `own` against `other`, comparing only like parts (Mantel and Haenszel)."""
    sizes = own.effective_size, other.effective_size
    weights = sizes[0] * sizes[1] / np.maximum(sizes[0] + sizes[1], 1e-9)
    if min(own.reviews[weights > 0].sum(), other.reviews[weights > 0].sum()) < 2 * FEWEST_REVIEWS:
        return Test(np.array([np.nan]), np.zeros(1))
    gap = weights @ (own.means - other.means) @ _NET / weights.sum()
    z = gap / np.sqrt(_net_variance(own) / weights.sum())
    return Test(np.array([2 * ndtr(-abs(z))]), np.array([gap]))


def corrected(tests: Mapping[str, Test]) -> dict[str, Test]:
    """Holm's correction, over every test that could be made."""
    p_values = np.concatenate([np.zeros(0), *(test.p_values for test in tests.values())])
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    steps = p_values[order] * np.arange(len(order), 0, -1)
    p_values[order] = np.maximum.accumulate(steps).clip(max=1)
    ends = np.cumsum([len(test.gaps) for test in tests.values()], dtype=int)
    return {
        name: Test(p_values[end - len(test.gaps) : end], test.gaps)
        for (name, test), end in zip(tests.items(), ends, strict=True)
    }


def verdicts(test: Test) -> np.ndarray:
    cases = [np.isnan(test.p_values), test.p_values > ALPHA, test.gaps > 0]
    return np.select(cases, [TOO_FEW, UNCLEAR, BETTER], WORSE)


def shrunken_scores(tally: Tally) -> np.ndarray:
    """Each part's mean net posterior, drawn towards the whole's by how little it has to show."""
    filled = tally.opinions > 0
    if not filled.any():
        return np.full(len(filled), np.nan)
    net, precision = tally.means @ _NET, tally.effective_size / _net_variance(tally)
    centre = precision @ net / precision.sum()
    # How much the parts really differ, by DerSimonian and Laird's moment estimator.
    excess = precision @ (net - centre) ** 2 - (filled.sum() - 1)
    scale = precision.sum() - precision @ precision / precision.sum()
    spread = max(excess / max(scale, 1e-9), _LEAST_SPREAD**2)
    trust = spread * precision / (spread * precision + 1)
    return np.where(filled, centre + trust * (net - centre), np.nan)


def _net_variance(tally: Tally) -> float:
    # The floor is the variance with about one dissenting opinion in forty.
    return max(float(_NET @ tally.covariance @ _NET), 0.1)
