"""What the model's own interval says of its error, and the posterior once checks are in."""

import numpy as np

from absq_core.quantification.calibration import softmax
from absq_core.quantification.checks.tilts import TILT_EDGES, TILTS

# The model's error in a category, measured against its interval, is a shift that all categories
# share plus one of its own. A scale on both says how well the intervals suit this file.
_SHARED = np.array([-3, -1.5, -0.6, 0, 0.6, 1.5, 3])
_SHARED_PRIOR = np.array([0.005, 0.07, 0.25, 0.35, 0.25, 0.07, 0.005])
_SCALES = np.array([0.7, 1.1, 2.5, 8.0])
_SCALE_PRIOR = np.array([0.25, 0.7, 0.045, 0.005])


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
