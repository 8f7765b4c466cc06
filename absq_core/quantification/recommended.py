"""Recommended: a label-shift posterior for the sample's shares, with a 95% interval.

docs/methods.md explains the model and how its constants were chosen.
"""

from dataclasses import replace
from functools import lru_cache
from math import hypot, lgamma
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from absq_core.quantification.calibration import softmax
from absq_core.quantification.constants import CHOSEN, Constants, Z
from absq_core.quantification.reference import Reference, Sample, Setting, Shares

_RESAMPLING_SHAPE = 3.0  # of the gamma weights with which each world resamples the held-out
_GRID_SIZE = 700
_DRAWS = 1000
# The count among few opinions, or much repeated ones, has longer tails than a normal one. So the
# sentiments of this many, the most repeated, are drawn one by one.
_DRAWN_SINGLY = 12
_EVENLY = (np.arange(_DRAWS) + 0.5) / _DRAWS
_RNG = np.random.default_rng(0)
_NOISE = _RNG.permutation(ndtri(_EVENLY))
_LOTS = _RNG.permuted(np.tile(_EVENLY[:, None, None], (1, _DRAWN_SINGLY, 1)), axis=0)


def _grid(size: int) -> np.ndarray:
    """Squares of points spread evenly over an eighth of a sphere: a Dirichlet(½, ½, ½) lattice,
    which is finest where a share is small."""
    steps = np.arange(size) + 0.5
    neutral = (steps / size) ** 2
    praise = np.sin(steps * (5**0.5 - 1) / 2 % 1 * np.pi / 2) ** 2
    return np.column_stack([(1 - neutral) * praise, neutral, (1 - neutral) * (1 - praise)])


_GRID = _grid(_GRID_SIZE).astype(np.float32)
_LOG_GRID = np.log(_grid(_GRID_SIZE))


class _Bins(NamedTuple):
    """Opinions with nearly the same log odds."""

    points: np.ndarray  # their mean log posterior
    counts: np.ndarray
    # Copies of one opinion ("Good.") are right or wrong together, so the most repeated stand apart.
    single_bins: np.ndarray
    single_copies: np.ndarray
    other_counts: np.ndarray
    other_squares: np.ndarray  # of the numbers of copies


def recommended(sample: Sample, reference: Reference, constants: Constants = CHOSEN) -> np.ndarray:
    """Three rows: the estimate, and the low and high ends of the interval."""
    if sample.setting.unfamiliar:
        neutral, rarity = constants.unfamiliar_neutral, constants.unfamiliar_rarity
        constants = replace(constants, disguised_neutral=neutral, rarity=rarity)
    size = len(sample.posteriors)
    bins = _bin(sample.posteriors)
    likelihoods = _likelihoods(bins.points, reference, constants)  # world × bin × sentiment
    mixed = likelihoods @ _GRID.T  # world × bin × grid

    cap = constants.evidence_cap
    evidence = (bins.counts @ np.log(mixed)) * cap / (cap + size)
    usual = reference.training_shares if sample.setting.usual is None else sample.setting.usual
    prior = _log_prior(usual, constants)
    if sample.setting.extracted and sample.setting.unfamiliar:
        prior += constants.neutral_doubt * np.log1p(-_GRID[:, 1])
    # Each world keeps an equal weight: an unlabelled sample cannot show which calibration is right.
    belief = softmax(evidence + prior).ravel().cumsum()
    distinct, repeats = np.unique(
        np.searchsorted(belief / belief[-1], _EVENLY), return_inverse=True
    )
    world, place = np.divmod(distinct, _GRID_SIZE)
    chances = likelihoods[world] * (_GRID[place, None] / mixed[world, :, place, None])

    # It is the count among these opinions that we are asked for, not the shares behind it.
    median = np.median((bins.counts @ chances)[repeats], axis=0).astype(float)
    estimate = median / median.sum()
    low, high = np.quantile(_counts(bins, chances, repeats), [0.025, 0.975], axis=0) / size
    repeated = _repeated_share(bins, reference)
    low, high = _with_unmeasured(estimate, low, high, size, repeated, sample.setting, constants)
    # The true share is a whole number of opinions.
    low, high = np.round(np.clip([low, high], 0, 1) * size) / size
    return np.array([estimate, np.minimum(low, estimate), np.maximum(high, estimate)])


def _counts(bins: _Bins, chances: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """Draw × sentiment. Given a world and its shares, different opinions are independent."""
    mean = (bins.other_counts @ chances)[repeats]
    spread = np.sqrt(bins.other_squares @ (chances * (1 - chances)).clip(0))[repeats]
    singles = _LOTS[:, : len(bins.single_bins)] < chances[:, bins.single_bins][repeats]
    return mean + spread * _NOISE[:, None] + bins.single_copies @ singles


def _repeated_share(bins: _Bins, reference: Reference) -> float:
    """How far the shares would move if a much repeated opinion were misread, in all its copies."""
    sureness = np.exp(bins.points[bins.single_bins].max(axis=1))
    surer = (reference.held_out.posteriors.max(axis=1) > sureness[:, None]).mean(axis=1)
    # Misread opinions are seldom among the surest quarter, so those count for less.
    doubts = (4 * surer).clip(0, 1)
    copies = bins.single_copies
    return float(np.sqrt(copies * (copies - 1) @ doubts**2) / bins.counts.sum())


def _with_unmeasured(
    estimate: Shares,
    low: Shares,
    high: Shares,
    size: int,
    repeated: float,
    setting: Setting,
    constants: Constants,
) -> tuple[Shares, Shares]:
    """Widen for the mistakes that the held-out opinions cannot show."""
    unknown = hypot(
        constants.spurious * setting.extracted,
        constants.unfamiliar * setting.unfamiliar,
        constants.repeated * repeated,
    )
    scatter = Z**2 * constants.mismatched * setting.extracted * estimate * (1 - estimate) / size
    below = (estimate - low).clip(0) ** 2 + (unknown * estimate) ** 2 + scatter
    above = (high - estimate).clip(0) ** 2 + (unknown * (1 - estimate)) ** 2 + scatter
    return estimate - np.sqrt(below), estimate + np.sqrt(above)


def _bin(posteriors: np.ndarray) -> _Bins:
    logs = np.log(posteriors.astype(float).clip(1e-6))
    praise, blame = logs[:, 0] - logs[:, 1], logs[:, 2] - logs[:, 1]
    cells = np.round(2 * praise) * 1000 + np.round(2 * blame)
    _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
    sums = np.column_stack([np.bincount(cell, column) for column in logs.T])
    # Copies that went through the network in different batches differ in the last digits.
    readings = np.round(500 * praise) * 10**6 + np.round(500 * blame)
    _, first, copies = np.unique(readings, return_index=True, return_counts=True)
    singles, others = np.split(np.argsort(-copies, kind="stable"), [_DRAWN_SINGLY])
    home = cell[first]
    return _Bins(
        points=sums / counts[:, None],
        counts=counts.astype("f"),
        single_bins=home[singles],
        single_copies=copies[singles].astype("f"),
        other_counts=np.bincount(home[others], copies[others], len(counts)).astype("f"),
        other_squares=np.bincount(home[others], copies[others] ** 2, len(counts)).astype("f"),
    )


def _likelihoods(
    log_posteriors: np.ndarray, reference: Reference, constants: Constants
) -> np.ndarray:
    posteriors = _recalibrated(log_posteriors, reference.held_out.recalibrations, constants)
    return (posteriors @ _rates(reference, constants)).astype(np.float32)


def _recalibrated(log_posteriors: np.ndarray, fits: np.ndarray, constants: Constants) -> np.ndarray:
    """World × opinion × sentiment."""
    return softmax(fits[:, :1, None] * constants.sharpening * log_posteriors + fits[:, None, 1:])


@lru_cache(maxsize=512)
def _rates(reference: Reference, constants: Constants) -> np.ndarray:
    """For each world, the matrix that turns its posteriors into likelihoods.

    A world is a way in which the classifier may behave on this file, in keeping with the held-out.
    """
    rng = np.random.default_rng(0)
    held_out = reference.held_out
    posteriors = _recalibrated(np.log(held_out.posteriors), held_out.recalibrations, constants)
    weights = reference.prior_weights * rng.gamma(_RESAMPLING_SHAPE, size=posteriors.shape[:2])
    priors = (weights[:, None] @ posteriors)[:, 0] / weights.sum(axis=1, keepdims=True)
    # A few held-out opinions say little of a rare sentiment. The classifier learnt its prior from
    # the training ones, and taking it for smaller would read every faint doubt as evidence.
    if own := reference.own.sum():
        trust = own / (own + constants.anchor)
        priors = trust * priors + (1 - trust) * reference.training_shares
    return _disguises(len(priors), constants) / priors[:, :, None]


def _disguises(worlds: int, constants: Constants) -> np.ndarray:
    """[world, i, j]: the share of sentiment j that reads like i. Most worlds have hardly any."""
    rng = np.random.default_rng(0)
    ranks = np.tile((np.arange(worlds)[:, None] + 0.5) / worlds, (1, 3))
    worst = constants.disguised_positive, constants.disguised_neutral, constants.disguised_negative
    shares = worst * rng.permuted(ranks, axis=0) ** constants.rarity
    split = rng.permuted(ranks, axis=0)
    disguises = np.empty((worlds, 3, 3))
    for step, share in enumerate((1 - shares, shares * split, shares * (1 - split))):
        disguises[:, (np.arange(3) + step) % 3, np.arange(3)] = share
    return disguises


def _log_prior(usual: Shares, constants: Constants) -> np.ndarray:
    concentrations = (constants.concentration * usual + 0.5, _any_ratio(usual), np.ones(3))
    weights = (
        1 - constants.any_ratio - constants.anything,
        constants.any_ratio,
        constants.anything,
    )
    densities = [_dirichlet(concentration) for concentration in concentrations]
    return np.log(np.dot(weights, densities) / _dirichlet(np.full(3, 0.5)))


def _any_ratio(usual: Shares) -> np.ndarray:
    """Concentrations under which neutral keeps its usual mean and the rest is split uniformly."""
    return np.array([1, max(2 * usual[1] / (1 - usual[1]), 0.3), 1])


def _dirichlet(concentration: np.ndarray) -> np.ndarray:
    constant = lgamma(concentration.sum()) - sum(map(lgamma, concentration))
    return np.exp(constant + _LOG_GRID @ (concentration - 1))
