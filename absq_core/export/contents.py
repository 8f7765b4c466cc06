"""The tables that the exports share, each computed once."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import group_labels
from absq_core.categories.scheme import OTHER
from absq_core.insights import compare, complaints, findings, overview, trend
from absq_core.insights.conclusions.finding import Finding
from absq_core.insights.conclusions.trends import pooling_note
from absq_core.insights.tables.groups import default_column, split_by
from absq_core.insights.tables.periods import (
    default_period,
    period_note,
    split_by_period,
    undated_reviews,
)
from absq_core.quantification.quantifiers import QUANTIFIERS, RECOMMENDED
from absq_core.readers.wording import counted

# A cell is one category in one group or period, and takes Recommended a few milliseconds. This
# many are quantified for a report or a workbook, and for a CSV file by the slow quantifiers too.
_MOST_CELLS = 1500
_MOST_UNASKED_CELLS = 200
_MOST_CELLS_FOR_ALL_QUANTIFIERS = 300
_QUICK_QUANTIFIERS = ("CC", "ACC", "PCC", "PACC", RECOMMENDED)


@dataclass(frozen=True, eq=False)
class Contents:
    analysis: Analysis
    group_by: str | None = None
    period: str | None = None
    # Whether the table is also wanted whole, as a CSV file.
    whole_groups: bool = False
    whole_trend: bool = False

    @property
    def by(self) -> str | None:
        return self.group_by or default_column(self.analysis)

    def _compares(self, by: str) -> bool:
        """A single group is a comparison only for whoever asked for its table."""
        return self.whole_groups or group_labels(self.analysis, by).nunique() > 1

    @cached_property
    def step(self) -> str:
        return self.period or default_period(self.analysis)

    @cached_property
    def overview(self) -> pd.DataFrame:
        return overview(self.analysis)

    @cached_property
    def complaints(self) -> pd.DataFrame:
        return complaints(self.analysis)

    @cached_property
    def group_complaints(self) -> pd.DataFrame | None:
        if self.by is None or not self._compares(self.by):
            return None
        return complaints(self.analysis, self.by, [*self._group_scope[0], *self.own_categories])

    @property
    def all_complaints(self) -> pd.DataFrame:
        """The whole file's shares, and then any groups'."""
        costs = self.complaints.filter(regex="^(category|cost)")
        points = self.complaints.filter(regex="^(category|nps_)")
        groups = self.group_complaints if self.whole_groups else None
        whole = self.analysis.complaints().merge(costs, on="category")
        table = pd.concat([whole, groups], ignore_index=True)
        points = table[["category"]].merge(points, "left").drop(columns="category")
        return table.drop(columns="score", errors="ignore").join(points[table["group"].isna()])

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.analysis, self.group_by)

    @property
    def discussed(self) -> list[str]:
        """The categories in which an opinion was found, the most discussed first."""
        table = self.analysis.opinion_table
        return [name for name in table.categories if len(table.rows(name))]

    @cached_property
    def focus(self) -> list[str]:
        """The categories that the findings point to, then the others by volume."""
        pointed = [finding.category for finding in self.findings if finding.category]
        return sorted(dict.fromkeys([*pointed, *self.discussed]), key=lambda name: name == OTHER)

    @property
    def own_categories(self) -> list[str]:
        """Those that the user named, each of which is compared."""
        scheme = self.analysis.scheme
        typed = {one.name for one in scheme.categories if one.texts and scheme.kind == "own"}
        return [name for name in self.complaints["category"] if name in typed - {OTHER}]

    @cached_property
    def groups(self) -> pd.DataFrame | None:
        if self.by is None or not self._compares(self.by):
            return None
        return compare(self.analysis, self.by, *self._group_scope)

    @cached_property
    def trend(self) -> pd.DataFrame | None:
        if self.analysis.reviews["date"].nunique() < 2 and not self.whole_trend:
            return None
        _, calendar = split_by_period(self.analysis, self.step)
        scope = self._scope(len(calendar), self.whole_trend, asked=bool(self.period))
        return trend(self.analysis, self.step, *scope)

    @property
    def description(self) -> str:
        """What was analysed."""
        analysis, source = self.analysis, self.analysis.source
        reviews = counted(source.reviews, "review")
        if len(analysis.reviews) < source.reviews:
            reviews = f"{len(analysis.reviews):,} of the {reviews}"
        origin = "given by the file" if source.extractor is None else "found by the model"
        skipped = "".join(f" Rows skipped ({why}): {n:,}." for why, n in source.skipped.items())
        return f"{counted(len(analysis.records), 'opinion')} in {reviews}, {origin}.{skipped}"

    @property
    def method(self) -> str:
        precisions = self.analysis.source.precisions
        precision = f", in {' or '.join(precisions)} precision" if precisions else ""
        return f'Sentiments were read by the "{self.analysis.profile.name}" model{precision}.'

    @property
    def notices(self) -> list[str]:
        """Whoever is sent an export cannot see the filters on the sender's page."""
        filters = self.analysis.source.filters
        only = [f"Only these reviews are included: {'; '.join(filters)}."] if filters else []
        return only + self.analysis.notices

    @property
    def trend_caveats(self) -> str:
        count = undated_reviews(self.analysis)
        undated = f"Reviews left out for a missing or stray date: {count:,}." if count else ""
        notes = period_note(self.analysis, self.period), pooling_note(self.analysis, self.by)
        return " ".join(filter(None, [*notes, undated]))

    @cached_property
    def _group_scope(self) -> tuple[list[str], tuple[str, ...]]:
        count = len(split_by(self.analysis, self.by)[1]) if self.by else 0
        return self._scope(count, self.whole_groups, asked=bool(self.group_by))

    def _scope(self, parts: int, whole: bool, *, asked: bool) -> tuple[list[str], tuple[str, ...]]:
        """The categories and the quantifiers for a table of so many groups or periods."""
        if not whole:
            room = (_MOST_CELLS if asked else _MOST_UNASKED_CELLS) // max(parts, 1)
            return self.focus[: max(room, 1)], (RECOMMENDED,)
        categories = self.analysis.categories
        cells = sum(min(parts, len(self.analysis.opinion_table.rows(name))) for name in categories)
        quick = cells > _MOST_CELLS_FOR_ALL_QUANTIFIERS
        return categories, _QUICK_QUANTIFIERS if quick else QUANTIFIERS
