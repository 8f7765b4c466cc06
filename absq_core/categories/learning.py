"""Learning from the user's checks what this file's complaints of one category look like.

It is a ridge-penalised logistic regression on top of the matcher's log odds. A review's inputs are
the vectors and words of its clauses, each as far as it is likely to be the complaint.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy
from scipy.sparse import csr_array
from scipy.special import expit

from absq_core.categories.features import Space
from absq_core.quantification.complaints import tilt_to

_AXES = 96
_MOST_CHECKS = 600  # to learn from, since the work grows as their cube
_NEWTON_STEPS = 8
# How large each part of the correction may be, as a variance in log odds. On the development files
# of `benchmarks.complaints`, anything from 4 to 30 for the first two does about as well.
_MEANINGS, _WORDS, _SLOPE = 12, 12, 0.05
_BREADTH = 0.5  # the share of attention that goes to any complaint, whatever it seems to be of


class Learnt(NamedTuple):
    log_odds: np.ndarray  # at the same total as before, which is for the estimator to correct
    held_out: np.ndarray  # the same, but without what was learnt from that very review
    gains: np.ndarray  # in log odds, by clause where the others are by review


@dataclass(frozen=True, eq=False)
class Learner:
    space: Space

    @cached_property
    def _meanings(self) -> np.ndarray:
        """Clause × the file's main axes."""
        points = self.space.points
        return self.space.cosines(np.linalg.eigh(points.T @ points)[1][:, -_AXES:].T)

    @cached_property
    def _words(self) -> csr_array:
        """Weighted by TF-IDF, to a length of 1. A word that is used once can teach nothing."""
        words = self.space.words
        counts = words.sum(axis=0)
        weighted = words * (np.log(words.shape[0] / counts.clip(1)) * (counts > 1))
        lengths = np.sqrt((weighted**2).sum(axis=1)).clip(1e-6)
        return csr_array(weighted / lengths[:, None], dtype=np.float32)

    def __call__(self, odds: np.ndarray, log_odds: np.ndarray, labels: np.ndarray) -> Learnt:
        """`odds` is by clause, and `labels` is missing for a review that nobody has checked."""
        rows = np.flatnonzero(~np.isnan(labels))
        rows = rows[:: -(-len(rows) // _MOST_CHECKS)]
        attention = self._attention(odds)
        meanings, words = attention[rows] @ self._meanings, attention[rows] @ self._words
        level = log_odds - log_odds[rows].mean()
        kernel = _MEANINGS * meanings @ meanings.T + _WORDS * (words @ words.T).toarray()
        kernel = kernel + _SLOPE * np.outer(level[rows], level[rows]) + 1
        residuals, own_parts = _fit(kernel, log_odds[rows], labels[rows])

        pulls = residuals.astype(np.float32)
        gains = self._meanings @ (_MEANINGS * pulls @ meanings)
        gains += self._words @ (_WORDS * pulls @ words)
        learnt = log_odds + attention @ gains + _SLOPE * (residuals @ level[rows]) * level
        learnt += tilt_to(learnt, expit(log_odds).sum())
        held_out = learnt.copy()
        held_out[rows] -= own_parts
        return Learnt(learnt, held_out, gains)

    def _attention(self, odds: np.ndarray) -> csr_array:
        """Review × clause. Each row adds up to 1."""
        space = self.space
        shares = (1 - _BREADTH) * odds / space.by_review(np.add, odds) + _BREADTH * self._upset
        places = np.append(space.starts, len(odds))
        return csr_array((shares.astype(np.float32), np.arange(len(odds)), places))

    @cached_property
    def _upset(self) -> np.ndarray:
        upset = self.space.clauses["upset"].to_numpy() + 1e-3
        return upset / self.space.by_review(np.add, upset)


def _fit(kernel: np.ndarray, offsets: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, ...]:
    """The residuals at the mode, and how much of each review's fit is owed to its own label.

    Newton's method as in Rasmussen and Williams (2006), algorithm 3.1, and leave-one-out by
    Laplace's approximation (Vehtari et al., 2016).
    """
    gains = np.zeros(len(labels))
    for _ in range(_NEWTON_STEPS):
        chances = expit(offsets + gains)
        # Damped, since a sure reading that is wrong would send a full step far past the mode.
        curvature = np.maximum(chances * (1 - chances), 0.1 * np.abs(labels - chances)) + 1e-6
        system = kernel + np.diag(1 / curvature)
        weights = scipy.linalg.solve(system, gains + (labels - chances) / curvature, assume_a="pos")
        gains = kernel @ weights
    return weights, weights * (1 / np.diag(np.linalg.inv(system)) - 1 / curvature)
