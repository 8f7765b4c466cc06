"""Shares corrected by opinions that were drawn at random and checked.

This is prediction-powered inference (Angelopoulos et al., 2023) in log odds: a category's odds are
tilted until the weighted residuals of its checks sum to zero, so the result is consistent however
bad the model is. The model's own interval is the prior. docs/methods.md has the whole method.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from absq_core.quantification.calibration import softmax
from absq_core.quantification.checks.checked import (
    Category,
    Checked,
    capped_weights,
    effective_count,
    misfiling,
    usual_rates,
)
from absq_core.quantification.checks.tilts import (
    LOG_ODDS,
    curves,
    histogram,
    label_variances,
    log_likelihoods,
    quantiles,
    tilted,
    tilts_for,
)
from absq_core.quantification.constants import Z

# How far the model's log odds are to be believed: the counterpart of the weight in PPI++.
_SLOPES = np.array([-1, -0.4, 0, 0.3, 0.55, 0.8, 1.05, 1.4])
_SLOPE_PRIOR = np.array([0.002, 0.002, 0.016, 0.04, 0.14, 0.35, 0.35, 0.1])

# Each check takes the place of this much of a check's worth of the model's word: less than one, so
# that intervals narrow as the checks come. The word is never loosened by more than the factor.
_DISPLACED = 0.85
_LOOSEST = 3.0
# The slope and the dispersion are estimated from the same few checks. That adds this much to the
# variance at first, and half as much after so many checks.
_CAUTION = 0.6
_CAUTION_HALVED = 200

# The share of the model's unexplained variance that lies between the groups of a file.
_BETWEEN_PARTS = 0.03
_LEAST_VARIANCE = 0.02  # of one check's residual


@dataclass(frozen=True)
class Correction:
    """What the checks make of a category's unchecked opinions."""

    before: np.ndarray  # the tilts at which their chances give the model's estimate
    after: np.ndarray
    slope: float
    shift: np.ndarray  # in the shares, for opinions filed wrongly
    margins_before: np.ndarray  # below and above, without the noise of a finite count
    margins: np.ndarray
    count: int
    size: float  # the opinions that belong here, for each one filed here

    def chances(self, posteriors: np.ndarray) -> np.ndarray:
        return tilted(posteriors, self.after, self.slope)

    def apply(
        self, posteriors: np.ndarray, shares: np.ndarray, checked: Checked, unseen: float
    ) -> np.ndarray:
        """Recommended's three rows for some of the unchecked opinions, corrected.

        `checked` are the checks that were drawn from the same part of the file. `unseen` is the
        share of its opinions that came too late for the draws, and may differ as other files do.
        """
        chances = self.chances(posteriors)
        variance = (chances * (1 - chances)).mean(axis=0)
        estimate, margins = chances.mean(axis=0) + self.shift, self.margins
        if len(posteriors) < self.count:
            departure, margins = self._of_part(posteriors, shares, checked, variance)
            estimate = estimate + departure
        anew = np.maximum(self.margins_before, np.abs(estimate - shares[0]))
        margins = margins + unseen * (anew - margins).clip(0)
        margins = np.sqrt(margins**2 + Z**2 * variance / len(posteriors))
        # Each share was corrected on its own, so the least certain make up the sum.
        slack = margins.sum(axis=0) ** 2 + 1e-12
        estimate = (estimate + (1 - estimate.sum()) * slack / slack.sum()).clip(0)
        estimate /= estimate.sum()
        return np.clip([estimate, estimate - margins[0], estimate + margins[1]], 0, 1)

    def _of_part(
        self, posteriors: np.ndarray, shares: np.ndarray, checked: Checked, variance: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """How a part departs from its category, by the model and then by its own checks."""
        chances = tilted(posteriors, self.before)
        departure = (shares[0] - chances.mean(axis=0)) * np.clip(self.slope, 0, 1)
        before = _systematic_margins(shares, chances)
        own = (before**2 - self.margins_before**2).clip(0)
        learnt = 1 - (self.margins / self.margins_before).clip(max=1)
        own += Z**2 * _BETWEEN_PARTS * variance * (1 - len(posteriors) / self.count)
        if len(checked.weights):
            residuals = checked.labels - self.chances(checked.posteriors)
            direct = Z**2 * (variance + _LEAST_VARIANCE) / effective_count(checked.weights)
            trust = own.mean(axis=0) / (own.mean(axis=0) + direct)
            departure += trust * (np.average(residuals, 0, checked.weights) - departure)
            own *= 1 - trust
        narrower = (before / self.margins_before).clip(max=1)
        return departure, np.sqrt((self.margins * (narrower + (1 - narrower) * learnt)) ** 2 + own)


def corrections(
    categories: Sequence[Category], everything: Checked, moved: np.ndarray, vouch: np.ndarray
) -> list[Correction]:
    """One for each category. Of all the checks, `moved` marks those that changed category, and
    `vouch` those that were made under today's categories.
    """
    unchecked = np.array([histogram(own.posteriors, 1 / len(own.posteriors)) for own in categories])
    estimates = np.array([own.shares[0] for own in categories])
    before = tilts_for(estimates, unchecked @ curves(1.0))
    margins = np.array(
        [
            _systematic_margins(own.shares, tilted(own.posteriors, tilts))
            for own, tilts in zip(categories, before, strict=True)
        ]
    )
    tallies = np.array([_tally(own, tilts) for own, tilts in zip(categories, before, strict=True)])
    slope = _slope(unchecked, tallies)
    edges = unchecked @ curves(slope)  # category × sentiment × the share at each tilt
    logs = log_likelihoods(tallies, slope)
    priors = _loosened(margins, tallies, label_variances(unchecked, before))
    low, median, high = quantiles(edges, logs, estimates, priors)
    after = tilts_for(median, edges)
    caution = 1 + _CAUTION / (1 + len(moved) / _CAUTION_HALVED)
    dispersion = caution * _dispersion(tallies, after, slope)
    low, _, high = quantiles(edges, logs / dispersion, estimates, priors)
    low, high = np.minimum(low, median), np.maximum(high, median)

    spurious, misfiled = usual_rates(everything, moved, vouch)
    results = []
    for place, own in enumerate(categories):
        filing = misfiling(own, after[place], slope, spurious, misfiled)
        spread = np.array([median[place] - low[place], high[place] - median[place]])
        results.append(
            Correction(
                before=before[place],
                after=after[place],
                slope=slope,
                shift=filing.shift,
                margins_before=margins[place],
                margins=np.hypot(spread, filing.margin),
                count=len(own.posteriors),
                size=filing.size,
            )
        )
    return results


def _systematic_margins(shares: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The part of an interval that checks of other opinions can narrow."""
    margins = np.abs(shares[1:] - shares[0])
    noise = Z**2 * (chances * (1 - chances)).mean(axis=0) / len(chances)
    return np.sqrt(np.maximum(margins**2 - noise, margins**2 / 4)).clip(0.01)


def _tally(category: Category, tilts: np.ndarray) -> np.ndarray:
    """The checks that have each sentiment and those that lack it, as histograms.

    The weights are scaled so that the likelihood is as sharp as their sandwich variance allows.
    """
    posteriors, labels, _ = category.checked.take(category.belong)
    weights = capped_weights(category)[category.belong]
    chances = tilted(posteriors, tilts)
    variances = chances * (1 - chances) + _LEAST_VARIANCE
    scaled = weights[:, None] * (weights @ variances) / (weights**2 @ variances + 1e-300)
    return np.array([histogram(posteriors, scaled * side) for side in (labels, 1 - labels)])


def _slope(unchecked: np.ndarray, tallies: np.ndarray) -> float:
    """Its posterior mean, whatever each category's shares may be."""
    evidence = []
    for slope in _SLOPES:
        logs = log_likelihoods(tallies, slope)
        peaks = logs.max(axis=-1, keepdims=True)
        widths = np.diff(unchecked @ curves(slope))
        evidence.append(
            peaks.sum() + np.log((np.exp(logs - peaks) * widths).sum(-1) + 1e-300).sum()
        )
    # The three sentiments of a check are worth about two answers.
    return float(softmax(np.array(evidence) / 2 + np.log(_SLOPE_PRIOR)) @ _SLOPES)


def _loosened(margins: np.ndarray, tallies: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """The more checks a category has, the less the model's own interval is leant on."""
    worth = (variances + _LEAST_VARIANCE) * (Z / margins.mean(axis=1)) ** 2
    left = (1 - _DISPLACED * tallies.sum(axis=(1, 3)) / worth).clip(_LOOSEST**-2)
    return margins / np.sqrt(left)[:, None]


def _dispersion(tallies: np.ndarray, tilts: np.ndarray, slope: float) -> float:
    """How much more the checks scatter around their fitted chances than those chances allow."""
    chances = expit(slope * LOG_ODDS + tilts[..., None])
    having, lacking = tallies[:, 0], tallies[:, 1]
    seen = (having * (1 - chances) ** 2 + lacking * chances**2).sum()
    allowed = ((having + lacking) * chances * (1 - chances)).sum()
    return max(float((seen + 1) / (allowed + 1)), 1.0)
