"""The share of reviews that complain of a category, and its range: the only place that makes one.

The model's odds are all tilted alike. The tilt's prior is how far such shares have been from
people's labels; its likelihood is that of the reviews checked at random, each weighted by the
number that it stands for. That is prediction-powered inference (Angelopoulos et al., 2023) in log
odds, so the share is consistent however bad the model is. docs/methods.md has the equations.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logit, ndtri, stdtr, stdtrit

_TAIL = 0.025
_Z = float(ndtri(1 - _TAIL))
_PRIOR_FREEDOM = 5  # Student's, whose heavy tails let a few checks overrule a model that is far off
# The measured limits hold nine times in ten. As checks come they are widened, for the tenth file.
_LOOSENED, _HALF_LOOSENED = 0.6, 40
_TILTS = np.linspace(-16, 16, 321)
_BIN = 0.1  # of log odds, within which reviews are tilted as one
_LEAST_NOISE = 0.25  # the variance of a count: however sure the model is, it may be one review out


@dataclass(frozen=True)
class Errors:
    """How a share without checks differs from people's, in log odds, as it was measured."""

    below: float  # theirs is at most this much lower, at the low end of a range...
    above: float  # ...and this much higher
    between: float  # the standard deviation of that error between the groups of one file


class Draws(NamedTuple):
    """The reviews that were checked at random."""

    rows: np.ndarray
    log_odds: np.ndarray  # from a model that had not learnt from that review
    weights: np.ndarray  # how many unchecked reviews each stands for


@dataclass(frozen=True, eq=False)
class Corrected:
    """One category over a whole file. Its arrays have an entry for each review."""

    chances: np.ndarray  # 3 × review: at the estimate, and at the low and high ends of the range
    tilt: float  # at the estimate
    is_open: np.ndarray  # not checked
    drift: np.ndarray  # further doubt, in log odds, about reviews that came after the checks
    between: float
    # What each random check says of its own group: its scaled residual, and its information.
    residuals: np.ndarray
    information: np.ndarray

    def shares(self, rows: np.ndarray, parts: np.ndarray, count: int) -> np.ndarray:
        """The estimate, low and high of each part, where `parts` numbers the reviews at `rows`."""

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(parts, values[rows], count)

        sizes, unchecked = np.bincount(parts, minlength=count), total(self.is_open)
        estimate, low, high = map(total, self.chances)
        variances = self.chances[0] * (1 - self.chances[0])
        noise = total(variances)
        # The model may err otherwise in a part than in the file, as its own checks may show.
        spread = self.between**2 * (1 - unchecked / max(self.is_open.sum(), 1))
        spread /= 1 + spread * total(self.information)
        lean = noise * spread * total(self.residuals)
        doubt = noise + _LEAST_NOISE + spread * noise**2 + total(variances * self.drift) ** 2
        low = estimate - np.sqrt((estimate - low) ** 2 + _Z**2 * doubt) + lean.clip(max=0)
        high = estimate + np.sqrt((high - estimate) ** 2 + _Z**2 * doubt) + lean.clip(0)
        known = total(self.chances[0] * ~self.is_open)
        counts = np.clip([estimate, low, high], known, known + unchecked)
        return counts / np.where(sizes, sizes, np.nan)


def corrected(
    log_odds: np.ndarray, labels: np.ndarray, draws: Draws, trust: np.ndarray, errors: Errors
) -> Corrected:
    """`labels` is missing for an unchecked review; `trust` is how far the draws speak for it."""
    is_open = np.isnan(labels)
    chances = np.tile(np.where(is_open, expit(log_odds), labels), (3, 1))
    residuals, information, drift = np.zeros((3, len(labels)))
    tilts = np.zeros(3)
    if is_open.any():
        # A review that the user chose to correct is no evidence about the others. The draws speak
        # for it as for any unchecked one, and what is known of it is taken off afterwards.
        undrawn = np.ones(len(labels), dtype=bool)
        undrawn[draws.rows] = False
        counts = _counts(log_odds[undrawn])
        expected = chances[0, undrawn].sum()
        likelihood, scaled, fitted = _likelihood(labels[draws.rows], draws)
        masses = _prior(counts, expected, undrawn.sum(), errors, len(draws.rows)) * likelihood
        levels = np.cumsum([0, *masses]) / masses.sum()
        totals = np.interp([0.5, _TAIL, 1 - _TAIL], levels, counts)
        totals -= np.nansum(labels[undrawn])
        open_counts = counts if is_open.sum() == undrawn.sum() else _counts(log_odds[is_open])
        tilts = np.interp(totals, open_counts, _TILTS)
        if len(draws.rows):
            drift = (1 - trust) * (errors.below + errors.above) / (4 * _Z)
            residuals[draws.rows] = scaled * (labels[draws.rows] - fitted)
            information[draws.rows] = scaled * fitted * (1 - fitted)
        else:
            tilts[0] = 0
        chances[:, is_open] = expit(log_odds[is_open] + tilts[:, None])
    return Corrected(
        chances, float(tilts[0]), is_open, drift, errors.between, residuals, information
    )


def tilt_to(log_odds: np.ndarray, total: float) -> float:
    """What to add to them all for their chances to add up to `total`."""
    return float(np.interp(total, _counts(log_odds), _TILTS))


def _counts(log_odds: np.ndarray) -> np.ndarray:
    """The complaints to expect among these reviews, at each tilt."""
    bins, place, sizes = np.unique(
        np.round(log_odds / _BIN), return_inverse=True, return_counts=True
    )
    return expit(_TILTS[:, None] + np.bincount(place, log_odds, len(bins)) / sizes) @ sizes


def _prior(
    counts: np.ndarray, expected: float, size: int, errors: Errors, draws: int
) -> np.ndarray:
    """The mass between each tilt and the next."""
    distances = logit((counts / size).clip(1e-12, 1 - 1e-12))
    distances -= logit(np.clip(expected, 0.25, size - 0.25) / size)
    distances /= np.where(distances < 0, errors.below, errors.above)
    distances /= 1 + _LOOSENED * draws / (draws + _HALF_LOOSENED)
    return np.diff(stdtr(_PRIOR_FREEDOM, distances * stdtrit(_PRIOR_FREEDOM, 1 - _TAIL))) + 1e-300


def _likelihood(labels: np.ndarray, draws: Draws) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Between each tilt and the next; and each draw's weight in it, and its chance at the peak.

    The weights are scaled so that it is as sharp as their sandwich variance allows.
    """
    if not len(labels):
        return np.ones(len(_TILTS) - 1), labels, labels
    odds = (_TILTS[1:, None] + _TILTS[:-1, None]) / 2 + draws.log_odds
    logs = log_expit(odds * (2 * labels - 1)) @ draws.weights
    # Where no draw is a complaint, the peak is at no complaints; a quarter of one keeps it finite.
    count = np.clip(labels.sum(), 0.25, len(labels) - 0.25)
    peak = logs.argmax() if count == labels.sum() else np.abs(expit(odds).sum(1) - count).argmin()
    fitted = expit(odds[peak])
    variances = fitted * (1 - fitted)
    scatter = max(draws.weights**2 @ variances, draws.weights**2 @ (labels - fitted) ** 2)
    sharpness = draws.weights @ variances / scatter
    return np.exp(sharpness * (logs - logs.max())), sharpness * draws.weights, fitted


def checks_needed(chances: np.ndarray, margin: float) -> int:
    """How many random checks bring a share to within `margin`, if the model's chances are right."""
    variance = np.mean(chances * (1 - chances))
    return int(np.ceil(1 / (margin**2 / (_Z**2 * max(variance, 1e-9)) + 1 / len(chances))))
