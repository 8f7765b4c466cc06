"""CC, ACC, PCC and PACC for three sentiments (sections 4.2.1 to 4.2.5 of the paper)."""

import numpy as np

from absq_core.quantification.reference import Reference, Sample, Shares


def classify_and_count(sample: Sample, reference: Reference) -> Shares:
    return np.bincount(sample.posteriors.argmax(axis=1), minlength=3) / len(sample.posteriors)


def probabilistic_count(sample: Sample, reference: Reference) -> Shares:
    return sample.posteriors.mean(axis=0)


def adjusted_count(sample: Sample, reference: Reference) -> Shares:
    return undo_confusion(classify_and_count(sample, reference), reference.hard_rates)


def probabilistic_adjusted_count(sample: Sample, reference: Reference) -> Shares:
    return undo_confusion(probabilistic_count(sample, reference), reference.soft_rates)


def undo_confusion(counted: Shares, rates: np.ndarray) -> Shares:
    """Solve counted = rates · true (equations 11 to 13)."""
    # Least squares, because a class that is never predicted makes the matrix singular.
    solution, *_ = np.linalg.lstsq(rates, counted, rcond=1e-8)
    # It is zero when all that was counted is such a class, and then there is nothing to adjust.
    return clip(solution) if np.abs(solution).sum() > 1e-9 else counted


def clip(shares: np.ndarray) -> Shares:
    """The paper's clipping: lift the most negative share to zero, and the others by as much."""
    lifted = shares - min(shares.min(), 0)
    return lifted / lifted.sum()
