"""The papers' table: a row per opinion, and the shares of each sentiment in each category."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from absq_core.analysis.checks.answers import ANSWERS, Overlay, list_key
from absq_core.analysis.estimator import NO_ROWS, Estimator
from absq_core.analysis.tables import Tables
from absq_core.categories.codes import at_level
from absq_core.categories.scheme import OTHER
from absq_core.categories.themes import themes_by_wording
from absq_core.corpus import SENTIMENTS
from absq_core.inference.records import POSTERIORS, embedding_columns
from absq_core.quantification.calibration import entropy
from absq_core.quantification.quantifiers import RECOMMENDED, quantify
from absq_core.quantification.reference import Reference, Sample, Setting
from absq_core.quantification.tables import join, labels_of, shares_of, tidy


def opinion_table(tables: Tables) -> "OpinionTable":
    parts = (tables.reviews, tables.records, tables.truth, tables.source, tables.profile)
    edits = (tables.level, tables.scheme, tables.homes, tables.checks, tables.unfiltered)
    inputs = (*parts, *edits, tables.problem_names)
    return tables.remembered("opinions", lambda: OpinionTable(tables), *inputs)


def among(tables: Tables) -> str:
    """Which list of categories a check that is made now is made under."""
    is_listed = any(category.texts for category in tables.scheme.categories)
    return list_key(tables.ids) if is_listed else "model"


@dataclass(frozen=True, eq=False)
class OpinionTable:
    tables: Tables

    @cached_property
    def frame(self) -> pd.DataFrame:
        """`Analysis.opinions`."""
        return self.take(slice(None))

    def take(self, rows: np.ndarray | slice) -> pd.DataFrame:
        records, answers = self.tables.records.iloc[rows], self.overlay.answers[rows]
        posteriors = records[POSTERIORS].to_numpy()
        sentiments = np.where(answers < 0, posteriors.argmax(axis=1), answers)
        return pd.DataFrame(
            {
                "review_id": self.tables.reviews["review_id"].loc[records["review"]].array,
                "sentence": records["sentence"],
                **_span_columns(records, "aspect"),
                "category": self.overlay.categories.iloc[rows],
                **_span_columns(records, "opinion"),
                "sentiment": pd.array(ANSWERS, dtype=str).take(sentiments),
                **{name: records[name] for name in POSTERIORS},
                "entropy": entropy(posteriors),
                "true_sentiment": records["true_sentiment"],
                "text_column": records["text_column"],
                "opinion_words": records["opinion_words"],
                "opinion_id": records["opinion_id"],
                "theme": self._themes(records, posteriors.argmax(axis=1), sentiments),
                "checked": answers >= 0,
            }
        )

    def _themes(self, records: pd.DataFrame, read: np.ndarray, said: np.ndarray) -> pd.Series:
        """As the user named them. A corrected opinion leaves the theme of its old sentiment."""
        themes = records["theme"]
        if names := {theme: name for theme, name in self.tables.problem_names.items() if name}:
            themes = themes.mask(read == ANSWERS.index("negative"), themes.replace(names))
        if (moved := read != said).any():
            themes = themes.mask(moved, themes_by_wording(records[moved])["theme"])
        return themes

    @cached_property
    def truth(self) -> pd.DataFrame:
        """The file's own opinions, under the categories and at the level that are in use."""
        tables, truth = self.tables, self.tables.truth
        if tables.scheme.kind == "model":
            rolled = {code: at_level(code, tables.level) for code in truth["category"].unique()}
            return truth.assign(category=truth["category"].map(rolled).astype(str))
        if tables.source.extractor is None:
            truth = tables.records[["review"]].assign(
                category=self.overlay.filed, sentiment=tables.records["true_sentiment"]
            )
            return truth[truth["sentiment"].isin(SENTIMENTS)]
        names = {key.upper(): name for name, own in tables.ids.items() for key in (name, *own)}
        return truth.assign(category=truth["category"].map(names).astype(str)).dropna()

    @cached_property
    def categories(self) -> list[str]:
        """Those with an opinion, found or true, the most discussed first."""
        sizes = {name: len(rows) for name, rows in self._rows.items()}
        return sorted({*sizes, *self.true_labels}, key=lambda name: (-sizes.get(name, 0), name))

    def rows(self, category: str) -> np.ndarray:
        """The positions in `records` of a category's opinions, as the checks leave them."""
        return self._rows.get(category, NO_ROWS)

    def sample(self, rows: np.ndarray) -> Sample:
        return self._sample.take(rows)

    @cached_property
    def chances(self) -> np.ndarray:
        """Record × sentiment: the posteriors, but certain for a checked opinion."""
        unchecked = self.overlay.answers[:, None] < 0
        return np.where(unchecked, self._sample.posteriors, self.overlay.labels)

    def prevalence(self, quantifiers: Sequence[str], categories: Sequence[str]) -> pd.DataFrame:
        aspect_net = self.tables.profile.aspect_net
        tables = [
            self.shares(
                category,
                [self.rows(category)],
                quantifiers,
                truths=shares_of(self.true_labels.get(category, NO_ROWS))[None],
            ).assign(
                known_category=self.is_known(category),
                own_quanet=aspect_net(self.origin(category)) != "EntQuaNet",
            )
            for category in categories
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
        """Every share of sentiment that a page, finding or export shows comes from here.

        Each part is some of the category's `rows`, and is numbered in the `sample` column.
        """
        results = np.full((len(parts), len(quantifiers), 3, 3), np.nan)
        for place, name in enumerate(quantifiers):
            if name == RECOMMENDED:
                for result, rows in zip(results, parts, strict=True):
                    result[place] = self.whole.estimator.shares(category, self._places[rows])
            else:
                # The papers' quantifiers know nothing of checks, so a category is theirs as filed.
                filed, size = self._filed.get(category, NO_ROWS), len(self.rows(category))
                samples = [self.sample(filed if len(rows) == size else rows) for rows in parts]
                results[:, place] = quantify(name, samples, self.reference(category))
        known = np.full((len(parts), 3), np.nan) if truths is None else truths
        return tidy(category, results, known, list(map(len, parts)), quantifiers)

    @cached_property
    def whole(self) -> "OpinionTable":
        return opinion_table(self.tables.unfiltered) if self.tables.unfiltered else self

    @cached_property
    def overlay(self) -> Overlay:
        tables = self.tables
        moved = tables.names_of(tables.checks["category"])
        vouches = moved.notna() | (tables.checks["among"] == among(tables))
        return Overlay(
            tables.records,
            tables.names_of(tables.filed).fillna(OTHER),
            tables.batches.loc[tables.records["review"]].to_numpy(int),
            tables.checks.assign(category=moved, vouches=vouches),
        )

    @cached_property
    def estimator(self) -> Estimator:
        references = {name: self.reference(name) for name in {*self._filed, *self._rows}}
        return Estimator(self._sample, self._filed, self._rows, references, self.overlay)

    def reference(self, category: str) -> Reference:
        return self.reference_of_code(self.origin(category))

    def reference_of_code(self, code: str) -> Reference:
        extracted = self.tables.source.extractor is not None
        return self.tables.profile.reference(code, "extracted" if extracted else "given")

    def origin(self, category: str) -> str:
        """What to ask the profile about for a category. An empty name gets pooled rates."""
        scheme = self.tables.scheme
        if scheme.kind == "model":
            return f"#{category}" if self.tables.level == "attribute" else category
        origins = {part.origin for part in scheme.by_name.get(category, ())}
        return origins.pop() if len(origins) == 1 else ""

    def is_known(self, category: str) -> bool:
        profile = self.tables.profile
        takes_any = self.tables.scheme.kind != "model" or profile.manifest.any_subject
        return takes_any or bool(profile.members(self.origin(category)))

    @property
    def labelled(self) -> tuple[np.ndarray, np.ndarray]:
        """The posteriors and true labels of the opinions that have one."""
        labels = labels_of(self.tables.records["true_sentiment"])
        return self._sample.posteriors[labels >= 0], labels[labels >= 0]

    @cached_property
    def true_labels(self) -> dict[str, np.ndarray]:
        groups = self.truth.groupby("category")["sentiment"]
        return {category: labels_of(sentiments) for category, sentiments in groups}

    @cached_property
    def _places(self) -> np.ndarray:
        """Of the records, among those of the whole file."""
        return self.whole.tables.records.index.get_indexer(self.tables.records.index)

    @cached_property
    def _filed(self) -> dict[str, np.ndarray]:
        return self.tables.records.groupby(self.overlay.filed).indices

    @cached_property
    def _rows(self) -> dict[str, np.ndarray]:
        if self.tables.checks.empty:
            return self._filed
        categories = self.overlay.categories.where(self.overlay.is_opinion)
        return self.tables.records.groupby(categories).indices

    @cached_property
    def _sample(self) -> Sample:
        records, source = self.tables.records, self.tables.source
        setting = Setting(source.extractor is not None, not source.familiar)
        embeddings = records[embedding_columns(records)].to_numpy()
        return Sample(records[POSTERIORS].to_numpy(), embeddings, setting)


def _span_columns(records: pd.DataFrame, name: str) -> dict[str, pd.Series]:
    starts, ends = records[f"{name}_start"], records[f"{name}_end"]
    columns = (records["sentence"], starts.fillna(0), ends.fillna(0))
    places = zip(*(column.tolist() for column in columns), strict=True)
    words = [sentence[start:end] or None for sentence, start, end in places]
    return {
        name: pd.Series(words, records.index, dtype=str),
        f"{name}_start": starts,
        f"{name}_end": ends,
    }
