"""Recommended's shares for any part of a file: pulled towards the file, corrected by checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from absq_core.analysis.checks.answers import Overlay
from absq_core.analysis.checks.draws import stand_for
from absq_core.quantification.checks.checked import Category, Checked
from absq_core.quantification.checks.correction import Correction, corrections
from absq_core.quantification.recommended import recommended
from absq_core.quantification.reference import Reference, Sample, Shares

# The rest of a file, or a category's whole, is believed by half at this many opinions.
_HALF_BELIEVED = 10
NO_ROWS = np.zeros(0, dtype=int)


def _inputs(sample: Sample, reference: Reference, usual: Shares) -> tuple[object, ...]:
    return sha256(sample.posteriors.tobytes()).digest(), sample.setting, reference, usual.tobytes()


# A check changes one category's unchecked opinions, and the others need not be worked out again.
@cached(LRUCache(256), key=_inputs, lock=Lock())
def _recommended(sample: Sample, reference: Reference, usual: Shares) -> np.ndarray:
    shares = recommended(sample._replace(setting=sample.setting._replace(usual=usual)), reference)
    shares.flags.writeable = False
    return shares


@dataclass(frozen=True, eq=False)
class Estimator:
    """All rows are positions among the opinions of the unfiltered file."""

    sample: Sample
    filed: Mapping[str, np.ndarray]  # each category's rows, as the model filed them
    rows: Mapping[str, np.ndarray]  # and as the checks leave them
    references: Mapping[str, Reference]
    overlay: Overlay
    _wholes: dict[str, np.ndarray] = field(default_factory=dict)

    def shares(self, category: str, rows: np.ndarray) -> np.ndarray:
        """The estimate, and the low and high ends of its interval."""
        if not len(rows):
            return np.full((3, 3), np.nan)
        counts = self.overlay.labels[rows].sum(axis=0)
        unchecked = self._unchecked(rows)
        if not len(unchecked):
            return np.tile(counts / counts.sum(), (3, 1))
        shares, size = self._by_model(category, unchecked), float(len(unchecked))
        if correction := self.correction(category):
            checked = self._checked(rows[self.overlay.weights[rows] > 0])
            unseen = 1 - self.overlay.trust[unchecked].mean()
            shares = correction.apply(self.sample.posteriors[unchecked], shares, checked, unseen)
            # The true share is a whole number of opinions.
            low, high = np.round(shares[1:] * size) / size
            shares[1:] = np.minimum(low, shares[0]), np.maximum(high, shares[0])
            size *= correction.size
        return (counts + size * shares) / (counts.sum() + size) if counts.any() else shares

    def correction(self, category: str) -> Correction | None:
        """None where there is no random check to go by, or nothing left to correct."""
        return self._corrections.get(category)

    def _unchecked(self, rows: np.ndarray) -> np.ndarray:
        return rows[self.overlay.answers[rows] < 0]

    def _by_model(self, category: str, rows: np.ndarray) -> np.ndarray:
        everyone, usual = self._unchecked(self.filed[category]), self._usual(category)
        reference = self.references[category]
        if category not in self._wholes:
            self._wholes[category] = _recommended(self.sample.take(everyone), reference, usual)
        whole = self._wholes[category]
        if len(rows) == len(everyone):
            return whole
        trust = len(everyone) / (len(everyone) + _HALF_BELIEVED)
        usual = trust * whole[0] + (1 - trust) * usual
        return _recommended(self.sample.take(rows), reference, usual)

    def _usual(self, category: str) -> Shares:
        """Its training shares, moved as the file's other categories have moved from theirs."""
        reference = self.references[category]
        everywhere = self._totals.get(None, 0) - self._totals.get(category, 0)
        seen, expected = everywhere + _HALF_BELIEVED * np.tile(reference.training_shares, (2, 1))
        usual = reference.training_shares * seen / expected
        return usual / usual.sum()

    @cached_property
    def _totals(self) -> dict[str | None, np.ndarray]:
        """The posteriors' sum, and what it would be on ordinary reviews. None is the whole file."""
        totals: dict[str | None, np.ndarray] = {}
        for name, rows in self.filed.items():
            expected = len(rows) * self.references[name].expected_shares
            totals[name] = np.array([self.sample.posteriors[rows].sum(axis=0), expected])
        return totals | {None: sum(totals.values(), np.zeros((2, 3)))}

    def _checked(self, rows: np.ndarray) -> Checked:
        others = stand_for(self.overlay.weights[rows], self.overlay.trust[rows])
        return Checked(self.sample.posteriors[rows], self.overlay.labels[rows], others)

    @cached_property
    def _corrections(self) -> dict[str, Correction]:
        drawn, vouches = self.overlay.drawn, self.overlay.vouches
        if not len(drawn):
            return {}
        categories, stayed = {}, np.zeros(len(drawn), dtype=bool)
        for name, rows in self.filed.items():
            filed = np.isin(drawn, rows)
            belong = np.isin(drawn, self.rows.get(name, NO_ROWS))
            stayed |= filed & belong
            if len(unchecked := self._unchecked(rows)):
                own = filed | belong
                categories[name] = Category(
                    self.sample.posteriors[unchecked],
                    self._by_model(name, unchecked),
                    self._checked(drawn[own]),
                    filed[own],
                    belong[own],
                    vouches[own],
                )
        if not categories:
            return {}
        moved = ~stayed & self.overlay.is_opinion[drawn]
        found = corrections(list(categories.values()), self._checked(drawn), moved, vouches)
        return dict(zip(categories, found, strict=True))
