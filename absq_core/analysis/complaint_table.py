"""The analyst's table: for each review and category, the chance of a complaint, and its words.

Every share of reviews, ranking, test, cost and list of complaints is taken from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from absq_core.analysis.checks.draws import batch_trust, inverse_chances, stand_for
from absq_core.analysis.checks.marks import Verdicts, verdicts
from absq_core.analysis.grouping import numbered_groups
from absq_core.analysis.opinion_table import OpinionTable, opinion_table
from absq_core.analysis.tables import Tables, space_of
from absq_core.categories.clauses import likeliest
from absq_core.categories.evidence import Evidence, Reading
from absq_core.categories.learning import Learner
from absq_core.categories.matcher import matcher
from absq_core.categories.scheme import JOINT, OTHER
from absq_core.corpus import SENTIMENTS
from absq_core.quantification.complaints import Corrected, Draws, corrected, tilt_to
from absq_core.quantification.recommended import recommended

_TYPES = {
    "group": str,
    "category": str,
    "estimate": float,
    "low": float,
    "high": float,
    "reviews": int,
    "counted": int,
}
_NEGATIVE = SENTIMENTS.index("negative")
_WORTH_A_ROW = 0.01
_ROUGH_UNTIL = 30  # random checks
_PRECISION_PRIOR = 5  # checks' worth of the model's own opinion of itself


def complaint_table(tables: Tables) -> "ComplaintTable":
    read = (tables.reviews, tables.fields, tables.records, tables.clauses, tables.unfiltered)
    edits = (tables.level, tables.scheme, tables.fits, tables.homes, tables.checks, tables.marks)
    return tables.remembered("complaints", lambda: ComplaintTable(tables), *read, *edits)


def evidence_of(tables: Tables) -> Evidence:
    table = OpinionTable(tables)

    def negative(code: str, rows: np.ndarray) -> np.ndarray:
        """These opinions' chances, with their odds scaled alike to Recommended's share of them."""
        sample = table.sample(rows)
        share = recommended(sample, table.reference_of_code(code))[0, _NEGATIVE]
        log_odds = logit(sample.posteriors[:, _NEGATIVE].astype(float).clip(1e-6, 1 - 1e-6))
        return expit(log_odds + tilt_to(log_odds, share * len(rows)))

    def make() -> Evidence:
        return Evidence(tables.clauses, tables.records, tables.fits, tables.filed, negative)

    parts = (tables.clauses, tables.records, tables.fits, tables.homes)
    return tables.remembered("evidence", make, *parts)


class _Column(NamedTuple):
    """One category over the whole file."""

    corrected: Corrected
    readings: np.ndarray  # the model's chances, with none replaced by a check
    listed: np.ndarray
    clauses: np.ndarray  # each review's likeliest
    draws: int
    precision: float


@dataclass(frozen=True, eq=False)
class ComplaintTable:
    """Each array has an entry for each of the analysis's `reviews`, filtered or not."""

    tables: Tables
    _columns: dict[str, _Column] = field(default_factory=dict)

    @cached_property
    def categories(self) -> list[str]:
        """All of a list; of the model's own, those that the file has an opinion in."""
        if self._whole is not self:
            return self._whole.categories
        found = opinion_table(self.tables).categories
        listed = (one.name for one in self.tables.scheme.categories if one.texts)
        return list(dict.fromkeys([*found, *listed]))

    @cached_property
    def checkable(self) -> list[str]:
        """The categories that a reader of a review is asked about, in an order that stays."""
        return [name for name in self.tables.ids if name in self.categories and name != OTHER]

    def chances(self, category: str) -> np.ndarray:
        """That each review complains of it; 0 or 1 once checked. Their mean is the share."""
        return self._column(category).corrected.chances[0, self._places]

    def listed(self, category: str) -> np.ndarray:
        """The reviews that are shown as complaining of it."""
        return self._column(category).listed[self._places]

    def checked(self, category: str) -> np.ndarray:
        return ~self._column(category).corrected.is_open[self._places]

    def readings(self, category: str) -> np.ndarray:
        """The model's chances alone. Tests compare these, unless all that they compare is checked.

        Otherwise a checked month would differ from an unchecked copy of itself.
        """
        return self._column(category).readings[self._places]

    def precision(self, category: str) -> float:
        """The share of the unchecked reviews that are listed which really complain of it."""
        return self._column(category).precision

    def is_rough(self, category: str) -> bool:
        """Whether its figures still rest on the errors measured on other files."""
        column = self._column(category)
        return column.draws < _ROUGH_UNTIL and bool(column.corrected.is_open.any())

    def shares(self, category: str, parts: np.ndarray | None = None, count: int = 1) -> np.ndarray:
        """Estimate, low and high, each by part. `parts` numbers the reviews; -1 leaves one out."""
        parts = np.zeros(len(self._places), dtype=int) if parts is None else parts
        kept = parts >= 0
        return self._column(category).corrected.shares(self._places[kept], parts[kept], count)

    def summary(self, by: str | None, categories: Sequence[str]) -> pd.DataFrame:
        """`Analysis.complaints`."""
        groups: Sequence[str | None] = [None]
        parts = np.zeros(len(self._places), dtype=int)
        if by is not None:
            parts, groups = numbered_groups(self.tables, by)
        reviews = np.bincount(parts, minlength=len(groups))
        tables = [pd.DataFrame(columns=list(_TYPES))]
        for name in categories if len(parts) else ():
            counted = np.bincount(parts, self.listed(name), len(groups))
            columns = (groups, name, *self.shares(name, parts, len(groups)), reviews, counted)
            tables.append(pd.DataFrame(dict(zip(_TYPES, columns, strict=True))))
        return pd.concat(tables, ignore_index=True).astype(_TYPES)

    def quotes(self, category: str, rows: np.ndarray | None = None) -> pd.DataFrame:
        """The reviews at `rows`, or the listed ones with the surest first, and the words that tell.

        The columns: `review`, which indexes `reviews`, `review_id`, `category`, `p_complaint`,
        `complaint`, `quote`, its `start` and `end` in the review's text, `checked`, and `clause`,
        which indexes `clauses`.
        """
        column, whole = self._column(category), self._whole.tables
        if rows is None:
            rows = np.flatnonzero(self.listed(category))
            rows = rows[np.lexsort([-self.readings(category)[rows], -self.chances(category)[rows]])]
        places = self._places[rows]
        clauses = whole.clauses[["start", "end", "text"]].iloc[column.clauses[places]]
        return pd.DataFrame(
            {
                "review": whole.reviews.index[places],
                "review_id": whole.reviews["review_id"].array[places],
                "category": pd.array([category] * len(places), dtype=str),
                "p_complaint": column.corrected.chances[0, places],
                "complaint": column.listed[places],
                "quote": clauses["text"].array,
                "start": clauses["start"].array,
                "end": clauses["end"].array,
                "checked": ~column.corrected.is_open[places],
                "clause": clauses.index,
            }
        )

    def frame(self) -> pd.DataFrame:
        """`Analysis.review_categories`."""
        parts = [
            self.quotes(
                name, np.flatnonzero(self.listed(name) | (self.chances(name) >= _WORTH_A_ROW))
            )
            for name in self.categories or [OTHER]
        ]
        table = pd.concat(parts).sort_values(["review", "p_complaint"], ascending=[True, False])
        shown = ["review_id", "category", "p_complaint", "complaint", "quote", "checked"]
        return table[shown].reset_index(drop=True)

    def unlearnt(self, category: str) -> Reading:
        """Of the whole file, as it was read before any check."""
        return self._whole._evidence.reading(self._ids(category))

    @cached_property
    def verdicts(self) -> dict[str, Verdicts]:
        """The user's marks on the whole file."""
        whole = self._whole.tables
        ids = {name: self._ids(name) for name in self.categories}
        unasked = set(whole.profile.manifest.categories).difference(whole.filed.unique())
        return verdicts(whole.marks, whole.reviews.index, ids, unasked)

    @cached_property
    def _whole(self) -> "ComplaintTable":
        return complaint_table(self.tables.unfiltered) if self.tables.unfiltered else self

    @cached_property
    def _places(self) -> np.ndarray:
        return self.tables.whole.reviews.index.get_indexer(self.tables.reviews.index)

    @cached_property
    def _evidence(self) -> Evidence:
        return evidence_of(self.tables)

    @cached_property
    def _learner(self) -> Learner:
        tables = self.tables
        return tables.remembered("learner", lambda: Learner(space_of(tables)), tables.clauses)

    def _ids(self, category: str) -> tuple[str, ...]:
        return self.tables.ids.get(category, (category + JOINT,))

    def _column(self, category: str) -> _Column:
        columns = self._whole._columns
        if category not in columns:
            columns[category] = self._whole._worked_out(category)
        return columns[category]

    def _worked_out(self, category: str) -> _Column:
        ids, reading = self._ids(category), self.unlearnt(category)
        unknown = np.full(len(reading.log_odds), np.nan)
        labels, chances = self.verdicts.get(category, (unknown, unknown))
        labels, confirmed = self._with_opinion_checks(category, labels, reading.clauses)
        log_odds, held_out, clauses = reading.log_odds, reading.log_odds, reading.clauses
        if self.tables.is_understood and not np.isnan(labels).all():
            evidence = self._evidence
            log_odds, held_out, gains = self._learner(evidence.odds(ids), log_odds, labels)
            clauses = likeliest(evidence.telling(ids) * np.exp(gains), evidence.starts)
        clauses = clauses.copy()
        clauses[self._evidence.owners[confirmed]] = confirmed

        rows, batches = np.flatnonzero(chances > 0), self.tables.batches.to_numpy(int)
        trust = batch_trust(batches, rows)
        weights = stand_for(inverse_chances(chances, batches, chances > 0)[rows], trust[rows])
        errors = matcher().errors if reading.is_matched else matcher().errors_of_codes
        found = corrected(log_odds, labels, Draws(rows, held_out[rows], weights), trust, errors)

        # A union lists what its parts list, each of which has its own bar.
        bars = reading.log_odds - reading.margins - found.tilt
        listed = np.where(found.is_open, log_odds > bars, labels == 1)
        tried = rows[held_out[rows] > bars[rows]]
        believed = found.chances[0, listed & found.is_open]
        own = _PRECISION_PRIOR * (believed.mean() if len(believed) else np.nan)
        precision = (labels[tried].sum() + own) / (len(tried) + _PRECISION_PRIOR)
        return _Column(found, expit(log_odds + found.tilt), listed, clauses, len(rows), precision)

    def _with_opinion_checks(
        self, category: str, labels: np.ndarray, quoted: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """A checked opinion settles its review, as a correction that the user chose would.

        Also the clauses of those that were confirmed as complaints.
        """
        if self.tables.checks.empty:
            return labels, quoted[:0]
        opinions, evidence = opinion_table(self.tables), self._evidence
        rows, checked = opinions.rows(category), opinions.overlay.answers >= 0
        negative = rows[opinions.chances[rows].argmax(axis=1) == _NEGATIVE]
        reviews, implied = evidence.owners[evidence.of_opinions], np.full(len(labels), np.nan)
        was_filed = (opinions.overlay.filed == category).to_numpy()
        was_read = self.tables.records["p_negative"].to_numpy() > 0.5
        is_quoted = quoted[reviews] == evidence.of_opinions
        implied[reviews[checked & was_filed & was_read & is_quoted]] = 0
        implied[reviews[negative]] = np.nan
        confirmed = negative[checked[negative]]
        implied[reviews[confirmed]] = 1
        return np.where(np.isnan(labels), implied, labels), evidence.of_opinions[confirmed]
