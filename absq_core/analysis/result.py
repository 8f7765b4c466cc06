"""The result of analysing a corpus. Nothing here runs the encoder, so all of it is cheap."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from absq_core.analysis.adding.addition import Addition
from absq_core.analysis.adding.rows import Rows
from absq_core.analysis.check_sheet import Sheet, draw_sheet, one_check, read_sheet
from absq_core.analysis.checks import Overlay, check_table, merged
from absq_core.analysis.complaints import complaint_table
from absq_core.analysis.estimator import Estimator
from absq_core.analysis.evaluating import evaluate
from absq_core.analysis.filters import select
from absq_core.analysis.grouping import find_column
from absq_core.analysis.opinion_tables import found_opinions, true_opinions
from absq_core.categories.codes import LEVELS, Level, at_level, category_name
from absq_core.categories.scheme import OTHER, Scheme
from absq_core.categories.themes import theme_table
from absq_core.corpus import Columns, Corpus
from absq_core.errors import InputError
from absq_core.evaluation import classifier
from absq_core.evaluation.measures import error_table
from absq_core.evaluation.sampling import Evaluation
from absq_core.inference.records import POSTERIORS, embedding_columns
from absq_core.models.profile import Profile
from absq_core.progress import Progress, silent
from absq_core.quantification.quantifiers import QUANTIFIERS, RECOMMENDED, check_names, quantify
from absq_core.quantification.reference import Reference, Sample, Setting
from absq_core.quantification.tables import join, labels_of, shares_of, tidy

_MOST_READABLE_CATEGORIES = 16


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


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Source
    profile: Profile
    # These two are indexed by a review's position in the corpus, which filters leave as it is.
    reviews: pd.DataFrame  # review_id, text, date, rating
    fields: pd.DataFrame  # the file's other columns
    # These two point to that position in their `review` column.
    records: pd.DataFrame  # one per opinion; `opinions` is the form for people
    truth: pd.DataFrame  # the file's own opinions: review, category, sentiment
    level: Level = "category"
    scheme: Scheme = field(default_factory=Scheme)  # whose the categories in `records` are
    checks: pd.DataFrame = field(default_factory=check_table)  # the user's answers, by opinion_id
    # Set by `subset`: the whole file, and the records that were kept of it.
    within: tuple["Analysis", pd.DataFrame] | None = field(default=None, repr=False)

    @cached_property
    def opinions(self) -> pd.DataFrame:
        """One row per opinion, indexed like `records`. A checked one has the user's labels."""
        return found_opinions(self)

    @cached_property
    def themes(self) -> pd.DataFrame:
        """What is said within each category and sentiment, the commonest first."""
        kept = self.overlay.is_opinion
        return theme_table(self.opinions[kept], self.records[kept])

    @cached_property
    def true_opinions(self) -> pd.DataFrame:
        """`truth`, under the categories and at the level that are in use."""
        return true_opinions(self)

    @cached_property
    def categories(self) -> list[str]:
        """Those with an opinion, found or true, the most discussed first."""
        sizes = {name: len(rows) for name, rows in self._rows.items()}
        return sorted({*sizes, *self._true_labels}, key=lambda name: (-sizes.get(name, 0), name))

    @cached_property
    def prevalence(self) -> pd.DataFrame:
        """Every quantifier's estimate of every share."""
        return self.estimate()

    @cached_property
    def errors(self) -> pd.DataFrame:
        """AE, RAE and KLD on the whole file. Empty without labels."""
        return error_table(self.prevalence, ["category", "quantifier"])

    @property
    def has_truth(self) -> bool:
        return not self.truth.empty

    @property
    def can_evaluate(self) -> bool:
        """Sampling needs a true sentiment for the very opinions that were classified."""
        return self.has_truth and self.source.extractor is None

    @property
    def notices(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notices = list(self.source.warnings)
        if unknown := [name for name in self.categories if not self._is_known(name)]:
            notices.append(
                f'The "{self.profile.name}" model does not know these categories, so their '
                f"figures are rougher: {', '.join(map(category_name, unknown))}."
            )
        unmatched = self._rows and not self._rows.keys() & self._true_labels.keys()
        if self.has_truth and unmatched and self.scheme.kind == "model":
            notices.append(
                "The file's own categories are not those that the model finds, so there is no "
                "truth to compare with. They may agree at the entity level."
            )
        if self.records.empty:
            notices.append("No opinion was found in these reviews.")
        return notices

    @property
    def readable_level(self) -> Level:
        many = self.records["category"].nunique() > _MOST_READABLE_CATEGORIES
        return "entity" if many and self.scheme.kind == "model" else "category"

    def at_level(self, level: Level) -> "Analysis":
        """The opinions by category (FOOD#QUALITY), by entity (FOOD) or by attribute (QUALITY).

        >>> analysis.at_level("entity").prevalence
        """
        if level not in LEVELS:
            raise InputError(f'There is no level "{level}". Use category, entity or attribute.')
        return self if level == self.level else replace(self, level=level)

    def filter(
        self,
        *,
        start: date | str | None = None,
        end: date | str | None = None,
        ratings: tuple[float, float] | None = None,
        groups: Mapping[str, Collection[str]] | None = None,
    ) -> "Analysis":
        """The reviews within these dates and ratings, ends included, and with these values.

        A value may be as the file has it, or as `insights.compare` names its group.

        >>> analysis.filter(start="2026-08-01", ratings=(1, 2), groups={"branch": ["Harbour"]})
        """
        keep, words = select(self, start, end, ratings, groups or {})
        filters = tuple(dict.fromkeys([*self.source.filters, *words]))
        # Replaced reviews, kept for undoing, must not travel in a part that is shared.
        additions = tuple(
            replace(one, before=None) if words else one for one in self.source.additions
        )
        source = replace(self.source, filters=filters, additions=additions)
        return replace(self, source=source).subset(keep.to_numpy())

    def subset(self, keep: np.ndarray) -> "Analysis":
        """The reviews for which `keep` is true."""
        kept = self.reviews.index[keep]
        records = self.records[self.records["review"].isin(kept)]
        return replace(
            self,
            reviews=self.reviews[keep],
            fields=self.fields[keep],
            records=records,
            within=(self.whole, records),
            truth=self.truth[self.truth["review"].isin(kept)],
        )

    def add(self, source: Corpus | str | Path | bytes, **options: Any) -> "Analysis":
        """This analysis with a later file's reviews, of which only the new ones are analysed.

        It takes `name`, as `read` does, and `model`, `cache`, `cluster` and `progress`, as
        `analyze` does. `model` is needed only if the analysis's own has moved.

        >>> grown = absq.load("january.absq").add("february.csv")  # doctest: +SKIP
        >>> grown.source.additions[-1].summary  # doctest: +SKIP
        'Added 212 reviews from february.csv; skipped 40 already there.'
        """
        from absq_core.analysis.growth import add  # which is built on this class

        return add(self, source, **options)

    def undo_add(self) -> "Analysis":
        """Without the last added file's reviews, and with the reviews and checks it replaced."""
        from absq_core.analysis.growth import undo_add

        return undo_add(self)

    @property
    def review_rows(self) -> Rows:
        source = self.source
        skipped = sum(source.skipped.values()) + source.reviews - len(self.reviews)
        return Rows(source.name, self.reviews, self.fields, source.columns, source.format, skipped)

    @property
    def batches(self) -> pd.Series:
        """Each review's file: 0 for the first, then 1 and up for `source.additions`."""
        return self.reviews.get("batch", pd.Series(0, self.reviews.index))

    def field(self, name: str) -> pd.Series:
        """One of the file's other columns, by review."""
        return self.fields[find_column(name, self.fields.columns, self.source.name)]

    def estimate(
        self, quantifiers: Iterable[str] = QUANTIFIERS, categories: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """The part of `prevalence` that is asked for, without computing the rest.

        >>> analysis.estimate(["CC", "Recommended"], ["FOOD#QUALITY"])
        """
        names = check_names(quantifiers)
        tables = [
            self.shares(
                category,
                [self.rows(category)],
                names,
                truths=shares_of(self._true_labels.get(category, _NO_ROWS))[None],
            ).assign(
                known_category=self._is_known(category),
                own_quanet=self.profile.aspect_net(self.origin(category)) != "EntQuaNet",
            )
            for category in self._chosen(categories)
        ]
        return join(tables).drop(columns="sample")

    def shares(
        self,
        category: str,
        parts: Sequence[np.ndarray],
        quantifiers: Sequence[str] = (RECOMMENDED,),
        *,
        truths: np.ndarray | None = None,
    ) -> pd.DataFrame:
        """Every share that a page, finding or export shows comes from here.

        Each part is some of the category's `rows`, and is numbered in the `sample` column.
        """
        results = np.full((len(parts), len(quantifiers), 3, 3), np.nan)
        for place, name in enumerate(quantifiers):
            if name == RECOMMENDED:
                for result, rows in zip(results, parts, strict=True):
                    result[place] = self.whole.estimator.shares(category, self._places[rows])
            else:
                # The papers' quantifiers know nothing of checks, so a category is theirs as filed.
                filed, size = self._filed.get(category, _NO_ROWS), len(self.rows(category))
                samples = [self.sample(filed if len(rows) == size else rows) for rows in parts]
                results[:, place] = quantify(name, samples, self.reference(category))
        known = np.full((len(parts), 3), np.nan) if truths is None else truths
        return tidy(category, results, known, list(map(len, parts)), quantifiers)

    def check_sheet(self, count: int = 100, seed: int = 0) -> pd.DataFrame:
        """Unchecked opinions of the whole file, drawn at random for someone to check.

        >>> sheet = analysis.check_sheet(20).assign(checked_sentiment="negative")  # doctest: +SKIP
        """
        return draw_sheet(self.whole, count, seed)

    def with_checks(self, sheet: Sheet, *, name: str | None = None) -> "Analysis":
        """With the answers of a filled sheet: a path, a file's bytes or a table.

        >>> analysis.with_checks("sheet.csv").checks_note  # doctest: +SKIP
        """
        return replace(self, checks=merged(self.checks, read_sheet(self.whole, sheet, name)))

    def with_answer(
        self,
        opinion_id: str,
        sentiment: str,
        category: str | None = None,
        *,
        chance: float | None = None,
    ) -> "Analysis":
        """With one opinion corrected. `chance` is for an opinion that absq drew, not the user.

        >>> analysis.with_answer(analysis.opinions["opinion_id"][0], "none")  # doctest: +SKIP
        """
        check = one_check(self.whole, opinion_id, sentiment, category, chance)
        return replace(self, checks=merged(self.checks, check))

    def without_checks(self) -> "Analysis":
        return self if self.checks.empty else replace(self, checks=check_table())

    @property
    def checks_note(self) -> str | None:
        """A sentence on how many checks there are and how often the model was right."""
        return self.whole.overlay.summary()

    def complaints(
        self, by: str | None = None, categories: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """The share of all reviews that hold a negative opinion in each category.

        With `by`, the share in each group of that column, and then the interval also carries
        sampling error. The columns: `group` (missing for the whole file), `category`, `estimate`,
        `low`, `high`, `reviews` (all that the group has) and `counted` (those read as complaining).

        >>> analysis.complaints("branch").nlargest(3, "estimate")  # doctest: +SKIP
        """
        return complaint_table(self, by, self._chosen(categories))

    def evaluate(
        self,
        protocol: str = "natural",
        *,
        samples: int = 100,
        seed: int = 0,
        explicit_only: bool = False,
        quantifiers: Iterable[str] = QUANTIFIERS,
        categories: Iterable[str] | None = None,
        progress: Progress = silent,
    ) -> Evaluation:
        """Estimates and errors over seeded samples of each category with 10 labels or more.

        >>> analysis.evaluate("shifted", samples=20).errors
        """
        return evaluate(
            self,
            protocol,
            samples=samples,
            seed=seed,
            explicit_only=explicit_only,
            quantifiers=check_names(quantifiers),
            categories=self._chosen(categories),
            progress=progress,
        )

    @property
    def confusion(self) -> pd.DataFrame:
        """The classifier's confusion matrix, on the opinions that have a true sentiment."""
        return classifier.confusion(*self._labelled)

    @property
    def reliability(self) -> pd.DataFrame:
        """Predicted probability against observed frequency, on the same opinions."""
        return classifier.reliability(*self._labelled)

    def rows(self, category: str) -> np.ndarray:
        """The positions in `records` of a category's opinions, as the checks leave them."""
        return self._rows.get(category, _NO_ROWS)

    def sample(self, rows: np.ndarray) -> Sample:
        return self._sample.take(rows)

    @cached_property
    def chances(self) -> np.ndarray:
        """Record × sentiment: the posteriors, but certain for a checked opinion."""
        unchecked = self.overlay.answers[:, None] < 0
        return np.where(unchecked, self._sample.posteriors, self.overlay.labels)

    @property
    def whole(self) -> "Analysis":
        """The file before any filter. A filtered one whose records were changed is its own file."""
        return self._unfiltered or self

    @cached_property
    def known_categories(self) -> frozenset[str]:
        """Those that a check may move an opinion to."""
        model = self.scheme.kind == "model"
        listed = self.profile.manifest.categories if model else [*self.scheme.examples, OTHER]
        return frozenset([*listed, *self.whole.records["category"].unique()])

    @cached_property
    def overlay(self) -> Overlay:
        batches = self.batches.loc[self.records["review"]].to_numpy(int)
        return Overlay(self.records, batches, self.checks, self.known_categories)

    @cached_property
    def estimator(self) -> Estimator:
        references = {name: self.reference(name) for name in {*self._filed, *self._rows}}
        return Estimator(self._sample, self._filed, self._rows, references, self.overlay)

    def reference(self, category: str) -> Reference:
        origin = self.origin(category)
        return self.profile.reference(origin, "extracted" if self.source.extractor else "given")

    def origin(self, category: str) -> str:
        """What to ask `profile` about for a category. An empty name gets pooled rates."""
        if self.scheme.kind != "model":
            return self.scheme.origins.get(category, "")
        return f"#{category}" if self.level == "attribute" else category

    def rolled_up(self, categories: pd.Series) -> pd.Series:
        """Category codes, at the level that is in use."""
        if self.level == "category" or self.scheme.kind != "model":
            return categories
        rolled = {name: at_level(name, self.level) for name in categories.unique()}
        return categories.map(rolled).astype(str)

    def _is_known(self, category: str) -> bool:
        takes_any = self.scheme.kind != "model" or self.profile.manifest.any_subject
        return takes_any or bool(self.profile.members(self.origin(category)))

    def _chosen(self, categories: Iterable[str] | None) -> list[str]:
        if categories is None:
            return self.categories
        return [categories] if isinstance(categories, str) else list(categories)

    @cached_property
    def _unfiltered(self) -> "Analysis | None":
        if self.within is None or self.within[1] is not self.records:
            return None
        whole = self.within[0]
        same = whole.level == self.level and whole.checks is self.checks
        return whole if same else replace(whole, level=self.level, checks=self.checks)

    @cached_property
    def _places(self) -> np.ndarray:
        """Of the records, among those of the whole file."""
        if self.whole is self:
            return np.arange(len(self.records))
        return self.whole.records.index.get_indexer(self.records.index)

    @cached_property
    def _filed(self) -> dict[str, np.ndarray]:
        return self.records.groupby(self.rolled_up(self.records["category"])).indices

    @cached_property
    def _rows(self) -> dict[str, np.ndarray]:
        if self.checks.empty:
            return self._filed
        categories = self.rolled_up(self.overlay.categories).where(self.overlay.is_opinion)
        return self.records.groupby(categories).indices

    @cached_property
    def _sample(self) -> Sample:
        embeddings = self.records[embedding_columns(self.records)]
        setting = Setting(self.source.extractor is not None, not self.source.familiar)
        return Sample(self.records[POSTERIORS].to_numpy(), embeddings.to_numpy(), setting)

    @property
    def _labelled(self) -> tuple[np.ndarray, np.ndarray]:
        labels = labels_of(self.records["true_sentiment"])
        return self._sample.posteriors[labels >= 0], labels[labels >= 0]

    @cached_property
    def _true_labels(self) -> dict[str, np.ndarray]:
        groups = self.true_opinions.groupby("category")["sentiment"]
        return {category: labels_of(sentiments) for category, sentiments in groups}


_NO_ROWS = np.zeros(0, dtype=int)
