"""From what was read in clauses to the odds that a whole review complains of a category."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from absq_core.categories.clauses import clause_rows, first_clauses, likeliest, of_opinions
from absq_core.categories.matcher import matcher
from absq_core.categories.scheme import JOINT

_MISSED = 0.05  # room for checks to find complaints that the extractor did not, per one that it did
_SUREST = 1 - 1e-4
_LEAST_ODDS = 1e-5  # so that checks can raise even a category in which nothing was found


class Reading(NamedTuple):
    """Of one category, by review."""

    log_odds: np.ndarray
    margins: np.ndarray  # by which those pass the bar for being listed
    clauses: np.ndarray  # the position of the likeliest
    is_matched: bool  # by meaning, and not only by the model's codes


@dataclass(frozen=True, eq=False)
class Evidence:
    clauses: pd.DataFrame
    records: pd.DataFrame
    fits: pd.DataFrame
    filed: pd.Series  # each opinion's category id
    negative: Callable[[str, np.ndarray], np.ndarray]  # the chances of an id's opinions, by row
    _readings: dict[tuple[str, ...], Reading] = field(default_factory=dict)
    _opinion_odds: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def starts(self) -> np.ndarray:
        return first_clauses(self.clauses)

    @cached_property
    def owners(self) -> np.ndarray:
        """Each clause's place among the reviews."""
        return np.repeat(
            np.arange(len(self.starts)), np.diff(self.starts, append=len(self.clauses))
        )

    @cached_property
    def of_opinions(self) -> np.ndarray:
        return clause_rows(self.clauses, self.records)

    def reading(self, ids: tuple[str, ...]) -> Reading:
        """A review complains of a union as surely as of its likeliest part."""
        if ids not in self._readings:
            log_odds, margins = np.full((2, len(self.starts)), -np.inf)
            for key in self._keys(ids):
                own = pooled(self._odds(key), self.starts)
                bar = bar_for(own, matcher().bar) if key in self.fits else 0.0
                log_odds, margins = np.maximum(log_odds, own), np.maximum(margins, own - bar)
            is_matched = any(key in self.fits for key in self._keys(ids))
            clauses = likeliest(self.telling(ids), self.starts)
            self._readings[ids] = Reading(log_odds, margins, clauses, is_matched)
        return self._readings[ids]

    def odds(self, ids: tuple[str, ...]) -> np.ndarray:
        """That each clause complains of the category."""
        return np.max([self._odds(key) for key in self._keys(ids)], axis=0)

    def telling(self, ids: tuple[str, ...]) -> np.ndarray:
        """How well each clause would show it: less well, where another category fits it better."""
        matched = [key for key in self._keys(ids) if key in self.fits]
        if len(matched) < len(self._keys(ids)):
            return self.odds(ids)
        return self.odds(ids) * np.exp(self.fits[matched].to_numpy(np.float32).max(1) - self._best)

    @cached_property
    def _best(self) -> np.ndarray:
        return self.fits.to_numpy(np.float32).max(axis=1)

    def _keys(self, ids: tuple[str, ...]) -> list[str]:
        matched = [key for key in self.fits if key.partition(JOINT)[0] in ids]
        return matched + sorted(set(ids).difference(*(key.split(JOINT) for key in matched)))

    def _odds(self, key: str) -> np.ndarray:
        if key in self.fits:
            return _matched_odds(self.clauses, self.fits[key])
        # With nothing to match, the evidence is the opinions that were filed here.
        rows = self._by_id.get(key, self.of_opinions[:0])
        if key not in self._opinion_odds:
            self._opinion_odds[key] = _as_odds(self.negative(key, rows)) if len(rows) else rows
        found = np.bincount(self.of_opinions[rows], self._opinion_odds[key], len(self.clauses))
        return found + _MISSED * (found / (1 + found)).sum() * self._suspects + _LEAST_ODDS

    @cached_property
    def _suspects(self) -> np.ndarray:
        """Where a missed complaint is likely to be: mostly among those filed elsewhere."""
        weights = of_opinions(self.clauses, self.records, "p_negative") + _MISSED
        return weights / weights.sum()

    @cached_property
    def _by_id(self) -> dict[str, np.ndarray]:
        return self.filed.groupby(self.filed).indices


def alone_listed(clauses: pd.DataFrame, fits: pd.DataFrame) -> np.ndarray:
    """Whether each clause is by itself enough for its review to be listed under some category."""
    starts, found = first_clauses(clauses), np.zeros(len(clauses), dtype=bool)
    for key in fits:
        odds = _matched_odds(clauses, fits[key])
        found |= odds > np.exp(bar_for(pooled(odds, starts), matcher().bar))
    return found


def mostly_right(chances: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether each is among the likeliest of its place, as far as most of those should belong.

    Otherwise a subject that the file hardly speaks of would gather all that is faintly like it.
    """
    ranked = pd.Series(chances, dtype=float).sort_values(ascending=False)
    by_place = ranked.groupby(places[ranked.index])
    means = by_place.cumsum() / (by_place.cumcount() + 1)
    # Those that are alike stay together, whichever of them came first.
    best = means.groupby([places[ranked.index], ranked]).transform("max")
    return (best >= 0.5).sort_index().to_numpy()


def _matched_odds(clauses: pd.DataFrame, fits: pd.Series) -> np.ndarray:
    about = expit(fits.to_numpy(np.float32))
    return _as_odds(about * clauses["negative"].to_numpy()) + _LEAST_ODDS / 100


def bar_for(log_odds: np.ndarray, least: float) -> float:
    """The log odds at which to list a review: half the best F1 to expect (Lipton et al., 2014)."""
    total, chances = expit(log_odds).sum(), expit(-np.sort(-log_odds[log_odds > least]))
    half = (chances.cumsum() / (np.arange(1, len(chances) + 1) + total)).max(initial=0)
    return max(float(logit(half)), least)


def _as_odds(chances: np.ndarray) -> np.ndarray:
    chances = chances.clip(max=_SUREST)
    return chances / (1 - chances)


def pooled(odds: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each review's log odds. Its clauses' odds add up: more than the likeliest one's, and less
    than if they were independent.
    """
    return np.log(np.add.reduceat(odds, starts), dtype=float) if len(starts) else np.zeros(0)
