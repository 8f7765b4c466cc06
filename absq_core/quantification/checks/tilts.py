"""The model's chances, with their log odds scaled by a slope and moved by a tilt.

The prior of a tilt is what the model's own interval says of its error.
"""

import numpy as np
from scipy.special import expit, logit

from absq_core.quantification.calibration import softmax

LOG_ODDS = np.linspace(-10, 10, 81)  # opinions are binned to these
TILT_EDGES = np.linspace(-18, 18, 361)
TILTS = (TILT_EDGES[1:] + TILT_EDGES[:-1]) / 2

# The model's error in a category, measured against its interval, is a shift that all categories
# share plus one of its own. A scale on both says how well the intervals suit this file.
_SHARED = np.array([-3, -1.5, -0.6, 0, 0.6, 1.5, 3])
_SHARED_PRIOR = np.array([0.005, 0.07, 0.25, 0.35, 0.25, 0.07, 0.005])
_SCALES = np.array([0.7, 1.1, 2.5, 8.0])
_SCALE_PRIOR = np.array([0.25, 0.7, 0.045, 0.005])


def _log_odds(posteriors: np.ndarray) -> np.ndarray:
    return logit(posteriors.clip(1e-9, 1 - 1e-9)).clip(LOG_ODDS[0], LOG_ODDS[-1])


def tilted(posteriors: np.ndarray, tilts: np.ndarray, slope: float = 1.0) -> np.ndarray:
    return expit(slope * _log_odds(posteriors) + tilts)


def curves(slope: float) -> np.ndarray:
    """Bin × edge of the tilts: an opinion's chance."""
    return expit(slope * LOG_ODDS[:, None] + TILT_EDGES)


def histogram(posteriors: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
    """Sentiment × bin. An opinion is divided between the two bins around it."""
    count = len(LOG_ODDS)
    places = np.interp(_log_odds(posteriors), LOG_ODDS, np.arange(count)).clip(max=count - 1.001)
    lower, above = (places // 1 + count * np.arange(3)).astype(int).ravel(), places % 1
    sums = np.bincount(lower, (weights * (1 - above)).ravel(), 3 * count)
    return (sums + np.bincount(lower + 1, (weights * above).ravel(), 3 * count)).reshape(3, count)


def tilts_for(shares: np.ndarray, edges: np.ndarray) -> np.ndarray:
    pairs = zip(shares.ravel(), edges.reshape(shares.size, -1), strict=True)
    return np.reshape([np.interp(share, own, TILT_EDGES) for share, own in pairs], shares.shape)


def label_variances(unchecked: np.ndarray, tilts: np.ndarray) -> np.ndarray:
    """Category × sentiment: that of one opinion's label around its chance."""
    chances = expit(LOG_ODDS + tilts[..., None])
    return (unchecked * chances * (1 - chances)).sum(axis=-1)


def log_likelihoods(tallies: np.ndarray, slope: float) -> np.ndarray:
    """Category × sentiment × tilt."""
    odds = slope * LOG_ODDS[:, None] + TILTS
    return tallies[:, 0] @ odds - tallies.sum(axis=1) @ np.logaddexp(0, odds)


def _prior_below(errors: np.ndarray) -> np.ndarray:
    """… × state × error: the chance of a smaller error, under each shared shift and scale."""
    shifts, scales = (axis.reshape(-1, 1) for axis in np.meshgrid(_SHARED, _SCALES))
    t = errors[..., None, :] / scales - shifts
    ratio = t / np.sqrt(4 + t**2)
    return 0.5 + 0.75 * ratio * (1 - ratio**2 / 3)  # Student's, with four degrees of freedom


_STATE_PRIOR = np.outer(_SCALE_PRIOR, _SHARED_PRIOR).ravel()
_ERRORS = np.linspace(0, 20, 201)
# The error at the end of an interval: with no checks, the interval comes out as it went in.
_END = np.interp(0.975, _STATE_PRIOR @ _prior_below(_ERRORS), _ERRORS)


def quantiles(
    edges: np.ndarray, logs: np.ndarray, estimates: np.ndarray, margins: np.ndarray
) -> np.ndarray:
    """(2.5%, 50%, 97.5%) × category × sentiment, of the posterior."""
    gaps = edges - estimates[..., None]
    below = _prior_below(_END * gaps / np.where(gaps < 0, *margins.transpose(1, 0, 2)[..., None]))
    below[..., 0], below[..., -1] = 0, 1
    joint = np.diff(below).clip(1e-15) * np.exp(logs - logs.max(-1, keepdims=True))[:, :, None]
    evidence = joint.sum(axis=-1)  # category × sentiment × state
    states = softmax(np.log(evidence).sum(axis=0) + np.log(_STATE_PRIOR))
    cumulative = np.einsum("csh,csht->cst", states / evidence, joint).cumsum(axis=-1)
    pairs = zip(cumulative.reshape(-1, len(TILTS)), edges.reshape(-1, len(TILT_EDGES)), strict=True)
    found = [np.interp([0.025, 0.5, 0.975], own, shares[1:]) for own, shares in pairs]
    return np.transpose(found).reshape(3, *estimates.shape)
