"""Opinions that were drawn at random and checked, and what they say of a category's misfiling."""

from typing import NamedTuple

import numpy as np

from absq_core.quantification.checks.tilts import tilted
from absq_core.quantification.constants import Z

# A rate of misfiling leans on the usual one by a few checks, and the doubt about it by more.
_FEW_CHECKS = 2
_MISFILING_PRIOR = 10


class Checked(NamedTuple):
    """Opinions drawn at random."""

    posteriors: np.ndarray
    labels: np.ndarray  # opinion × sentiment, all zero for "not an opinion"
    weights: np.ndarray  # how many unchecked opinions each stands for

    def take(self, rows: np.ndarray) -> "Checked":
        return Checked(*(column[rows] for column in self))


class Category(NamedTuple):
    """One category's unchecked opinions, and the checks that speak of them."""

    posteriors: np.ndarray
    shares: np.ndarray  # Recommended's three rows for them
    checked: Checked  # those that the model filed here, or that belong here
    filed: np.ndarray  # which of those the model filed here
    belong: np.ndarray
    vouch: np.ndarray  # which were checked under today's categories


def effective_count(weights: np.ndarray) -> float:
    """Kish's."""
    return float(weights.sum() ** 2 / max(weights @ weights, 1e-300))


def capped_weights(category: Category) -> np.ndarray:
    # One opinion moved in from a far larger category must not drown the category's own checks.
    weights, joined = category.checked.weights, (~category.filed).sum()
    return weights.clip(max=(1 + joined) * weights[category.filed].max(initial=1.0))


class Misfiling(NamedTuple):
    shift: np.ndarray
    margin: np.ndarray
    size: float


def _rates_by_reading(
    checked: Checked, events: np.ndarray, usual: np.ndarray | float
) -> np.ndarray:
    """How often it befell the checks that were read as each sentiment, leaning on `usual`."""
    readings = checked.posteriors.argmax(axis=1)
    prior = _FEW_CHECKS * checked.weights.mean() if len(events) else 1.0
    befell, totals = (np.bincount(readings, checked.weights * one, 3) for one in (events, 1))
    return (befell + prior * usual) / (totals + prior)


def misfiling(
    category: Category, tilts: np.ndarray, slope: float, spurious: np.ndarray, misfiled: float
) -> Misfiling:
    """What the opinions that left a category, or joined it, say of its unchecked ones."""
    checked, filed = category.checked._replace(weights=capped_weights(category)), category.filed
    leaving = _rates_by_reading(checked.take(filed), ~category.belong[filed], spurious)
    staying = 1 - leaving[category.posteriors.argmax(axis=1)]
    count = effective_count(checked.weights[filed & category.vouch])
    joined = checked.take(~filed)
    gained = joined.weights / len(staying) * len(joined.weights) / (len(joined.weights) + 1)
    size = staying.mean() + gained.sum()

    chances = tilted(category.posteriors, tilts, slope)
    total = staying @ chances / len(staying) + gained @ tilted(joined.posteriors, tilts, slope)
    trust = count / (count + _MISFILING_PRIOR)
    rate = trust * (1 - staying.mean()) + (1 - trust) * misfiled
    margin = Z * np.sqrt(rate / (count + _MISFILING_PRIOR) + gained @ gained)
    shift = total / size - chances.mean(axis=0)
    return Misfiling(shift, margin * chances.std(axis=0) / size, size)


def usual_rates(
    everything: Checked, moved: np.ndarray, vouch: np.ndarray
) -> tuple[np.ndarray, float]:
    """Over all categories: of spurious opinions, by the model's reading, and of misfiled ones."""
    no_opinion = everything.labels.sum(axis=1) == 0
    # An opinion that moves is missed in one category and extra in another.
    weights = everything.weights * vouch
    misfiled = weights @ (no_opinion + 2 * moved) / max(weights.sum(), 1e-300)
    misfiled *= vouch.sum() / (vouch.sum() + _MISFILING_PRIOR)
    return _rates_by_reading(everything, no_opinion, 0.0), float(misfiled)
