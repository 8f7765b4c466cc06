"""Opinions that were drawn at random and checked, and the categories that they speak of."""

from typing import NamedTuple

import numpy as np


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
