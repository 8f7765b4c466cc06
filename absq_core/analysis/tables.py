"""All that an analysis stores: what the model read, and beside it what the user did."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from absq_core.analysis.adding.addition import Addition
from absq_core.analysis.adding.rows import Rows
from absq_core.analysis.checks.answers import check_table
from absq_core.analysis.checks.marks import mark_table
from absq_core.categories.codes import Level, at_level
from absq_core.categories.features import Space
from absq_core.categories.matcher import matcher
from absq_core.categories.scheme import JOINT, OTHER, Scheme
from absq_core.categories.vectors import ENCODER_VERSION
from absq_core.corpus import Columns
from absq_core.models.profile import Profile

_MOST_READABLE_CATEGORIES = 16

Value = TypeVar("Value")


@dataclass(frozen=True)
class Source:
    """What was analysed. Its counts are those before any filter."""

    name: str
    format: str
    reviews: int
    skipped: dict[str, int]
    columns: Columns
    extractor: str | None  # None where the file gave the opinions
    warnings: tuple[str, ...]
    filters: tuple[str, ...] = ()  # what has narrowed it since, in words
    additions: tuple[Addition, ...] = ()  # the files that came after the first
    model_folder: str | None = None  # where the model was, unless its name finds it
    familiar: bool = True  # the model's mistakes were measured on this subject
    precisions: tuple[str, ...] = ()  # at which the network may have run; none, if not recorded
    encoder: str | None = None  # that made the clauses' vectors, if they have any


@dataclass(frozen=True, eq=False)
class Tables:
    source: Source
    profile: Profile
    # These two are indexed by a review's position in the corpus, which filters leave as it is.
    reviews: pd.DataFrame  # review_id, text, date, rating
    fields: pd.DataFrame  # the file's other columns
    # These three point to that position in their `review` column, and are in its order.
    records: pd.DataFrame  # one per opinion
    clauses: pd.DataFrame
    truth: pd.DataFrame  # the file's own opinions: review, category, sentiment

    level: Level = "category"
    scheme: Scheme = field(default_factory=Scheme)
    # What the matcher made of the scheme. Both are empty while the categories are the model's.
    fits: pd.DataFrame = field(default_factory=pd.DataFrame)  # clause × id: log odds of belonging
    homes: pd.DataFrame = field(default_factory=pd.DataFrame)  # each opinion's `category`, as an id

    checks: pd.DataFrame = field(default_factory=check_table)  # the user's answers on opinions
    marks: pd.DataFrame = field(default_factory=mark_table)  # and on whole reviews
    # By the name that absq gave a problem, the user's: another's if merged, and none if dismissed.
    problem_names: dict[str, str] = field(default_factory=dict)

    unfiltered: Self | None = field(default=None, repr=False)  # set by `subset`
    # Handed on by every edit, so that one need not work out again what it left alone.
    memory: dict[str, tuple[tuple[Any, ...], Any]] = field(default_factory=dict, repr=False)

    @property
    def whole(self) -> Self:
        """The file before any filter."""
        return self.unfiltered or self

    def subset(self, keep: np.ndarray) -> Self:
        """The reviews for which `keep` is true."""
        kept = self.reviews.index[keep]
        records, clauses, truth = (
            table["review"].isin(kept).to_numpy()
            for table in (self.records, self.clauses, self.truth)
        )
        return replace(
            self,
            reviews=self.reviews[keep],
            fields=self.fields[keep],
            records=self.records[records],
            clauses=self.clauses[clauses],
            truth=self.truth[truth],
            fits=self.fits[clauses] if len(self.fits) else self.fits,
            homes=self.homes[records] if len(self.homes) else self.homes,
            unfiltered=self.whole,
            memory={},
        )

    def remembered(self, name: str, make: Callable[[], Value], *inputs: Any) -> Value:
        """`make()`, or what it gave when these very objects were last its inputs."""
        known, value = self.memory.get(name, ((), None))
        if len(known) != len(inputs) or any(a is not b for a, b in zip(known, inputs, strict=True)):
            value = make()
            self.memory[name] = inputs, value
        return value

    @property
    def review_rows(self) -> Rows:
        source = self.source
        skipped = sum(source.skipped.values()) + source.reviews - len(self.reviews)
        return Rows(source.name, self.reviews, self.fields, source.columns, source.format, skipped)

    @property
    def check_count(self) -> int:
        """Of opinions and of reviews."""
        return len(self.checks) + self.marks["review"].nunique()

    @property
    def batches(self) -> pd.Series:
        """Each review's file: 0 for the first, then 1 and up for `source.additions`."""
        return self.review_rows.batches

    @property
    def readable_level(self) -> Level:
        many = self.scheme.kind == "model" and self.filed.nunique() > _MOST_READABLE_CATEGORIES
        return "entity" if many else "category"

    @property
    def is_understood(self) -> bool:
        """Whether its clauses have today's vectors. If not, a new list means reading them first."""
        return self.source.encoder == ENCODER_VERSION and not self.clauses["vector"].hasnans

    @property
    def filed(self) -> pd.Series:
        """The id of each opinion's category, before any check."""
        return self.homes["category"] if len(self.homes) else self.records["model_category"]

    @cached_property
    def ids(self) -> dict[str, tuple[str, ...]]:
        """Every category in use, by name, with the ids that it is the union of."""
        if self.unfiltered:
            return self.unfiltered.ids
        if self.scheme.kind == "model":
            codes = sorted({*self.profile.manifest.categories, *self.filed.unique()})
            pairs = [(at_level(code, self.level), code) for code in codes]
        else:
            listed = self.scheme.categories
            pairs = [(one.name, part) for one in listed for part in one.id.split(JOINT)]
            pairs.append((OTHER, OTHER))
        ids: dict[str, tuple[str, ...]] = {}
        for name, key in dict.fromkeys(pairs):
            ids[name] = (*ids.get(name, ()), key)
        return ids

    def themes_of(self, problem: str) -> list[str]:
        """The names that absq gave to what the user knows by this one."""
        names = self.problem_names
        own = [theme for theme, name in names.items() if name == problem]
        return own if problem in names else [*own, problem]

    def names_of(self, ids: pd.Series) -> pd.Series:
        """Missing for a category that is no longer in use."""
        names = {key: name for name, own in self.ids.items() for key in own}
        found = {key: names.get(key.partition(JOINT)[0]) for key in ids.dropna().unique()}
        return ids.map(found).astype(str)


AnyTables = TypeVar("AnyTables", bound=Tables)


def edited(tables: AnyTables, **parts: Any) -> AnyTables:
    """With parts that a filter leaves whole, such as the checks, replaced behind it too."""
    unfiltered = tables.unfiltered and edited(tables.unfiltered, **parts)
    return replace(tables, **parts, unfiltered=unfiltered)


def with_source(tables: AnyTables, **changes: Any) -> AnyTables:
    return replace(tables, source=replace(tables.source, **changes))


def space_of(tables: Tables) -> Space:
    return tables.remembered("space", lambda: matcher().space(tables.clauses), tables.clauses)
