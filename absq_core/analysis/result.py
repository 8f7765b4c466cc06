"""The result of analysing a corpus. Nothing here but `add` runs a model, so all of it is cheap."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from absq_core.analysis import filing, growth
from absq_core.analysis.checks import opinion_sheet, review_sheet
from absq_core.analysis.checks.answers import check_table, with_answers
from absq_core.analysis.checks.history import answer_table
from absq_core.analysis.checks.marks import mark_table, with_marks
from absq_core.analysis.complaint_table import ComplaintTable, complaint_table
from absq_core.analysis.grouping import filtered
from absq_core.analysis.opinion_table import OpinionTable, opinion_table
from absq_core.analysis.tables import Tables, edited
from absq_core.categories.codes import LEVELS, Level, category_name
from absq_core.categories.themes import theme_table
from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.evaluation import classifier
from absq_core.evaluation.measures import error_table
from absq_core.evaluation.sampling import Evaluation, check_protocol, sample_category
from absq_core.progress import Progress, silent
from absq_core.quantification.quantifiers import QUANTIFIERS, check_names
from absq_core.quantification.tables import join, labels_of


@dataclass(frozen=True, eq=False)
class Analysis(Tables):
    @cached_property
    def opinion_table(self) -> OpinionTable:
        return opinion_table(self)

    @cached_property
    def complaint_table(self) -> ComplaintTable:
        return complaint_table(self)

    @property
    def opinions(self) -> pd.DataFrame:
        """One row per opinion, indexed like `records`. A checked one has the user's labels."""
        return self.opinion_table.frame

    @cached_property
    def review_categories(self) -> pd.DataFrame:
        """A row per review and category that it may complain of, with the words that show it."""
        return self.complaint_table.frame()

    @cached_property
    def themes(self) -> pd.DataFrame:
        """What is said, with its sentiment and its commonest category, the commonest first."""
        kept = self.opinion_table.overlay.is_opinion
        return theme_table(self.opinions[kept], self.records[kept])

    @property
    def categories(self) -> list[str]:
        """Those with an opinion, found or true, the most discussed first."""
        return self.opinion_table.categories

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
        notices, table = list(self.source.warnings), self.opinion_table
        if unknown := [name for name in self.categories if not table.is_known(name)]:
            notices.append(
                f'The "{self.profile.name}" model does not know these categories, so their '
                f"figures are rougher: {', '.join(map(category_name, unknown))}."
            )
        is_matched = any(len(table.rows(name)) for name in table.true_labels)
        if self.records.empty:
            notices.append("No opinion was found in these reviews.")
        elif self.has_truth and not is_matched and self.scheme.kind == "model":
            notices.append(
                "The file's own categories are not those that the model finds, so there is no "
                "truth to compare with. They may agree at the entity level."
            )
        return notices

    @property
    def confusion(self) -> pd.DataFrame:
        """The classifier's confusion matrix, on the opinions that have a true sentiment."""
        return classifier.confusion(*self.opinion_table.labelled)

    @property
    def reliability(self) -> pd.DataFrame:
        """Predicted probability against observed frequency, on the same opinions."""
        return classifier.reliability(*self.opinion_table.labelled)

    def estimate(
        self, quantifiers: Iterable[str] = QUANTIFIERS, categories: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """The part of `prevalence` that is asked for, without computing the rest.

        >>> analysis.estimate(["CC", "Recommended"], ["FOOD#QUALITY"])
        """
        names = check_names(quantifiers)
        return self.opinion_table.prevalence(names, _chosen(categories, self.categories))

    def complaints(
        self, by: str | None = None, categories: Iterable[str] | None = None
    ) -> pd.DataFrame:
        """The share of all reviews that complain of each category, or of each group of `by`.

        The columns: `group` (missing for the whole file), `category`, `estimate`, `low`, `high`,
        `reviews` (all that the group has) and `counted` (those that are listed as complaining).

        >>> analysis.complaints("branch").nlargest(3, "estimate")  # doctest: +SKIP
        """
        table = self.complaint_table
        return table.summary(by, _chosen(categories, table.categories))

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
        names = check_names(quantifiers)
        check_protocol(protocol, samples, seed)
        if not self.can_evaluate:
            raise InputError(
                f"Evaluating needs opinions with their sentiments, and {self.source.name} "
                "was analysed without. Use a labelled file."
            )
        labels = labels_of(self.records["true_sentiment"])
        usable = labels >= 0
        if explicit_only:
            usable &= self.records["aspect_start"].notna().to_numpy()
        chosen, opinions = _chosen(categories, self.categories), self.without_checks().opinion_table
        tables = []
        for done, name in enumerate(chosen):
            progress("Drawing samples", done, len(chosen))
            rows = opinions.rows(name)
            rows = rows[usable[rows]]
            table = sample_category(
                name,
                opinions.sample(rows),
                labels[rows],
                opinions.reference(name),
                quantifiers=names,
                protocol=protocol,
                samples=samples,
                seed=seed,
            )
            tables.append(table)
        progress("Drawing samples", len(chosen), len(chosen))
        shares = {name: self.profile.training_shares(opinions.origin(name)) for name in chosen}
        return Evaluation(protocol, join([table for table in tables if len(table)]), shares)

    def at_level(self, level: Level) -> Self:
        """The opinions by category (FOOD#QUALITY), by entity (FOOD) or by attribute (QUALITY).

        >>> analysis.at_level("entity").prevalence
        """
        if level not in LEVELS:
            raise InputError(f'There is no level "{level}". Use category, entity or attribute.')
        return self if level == self.level else edited(self, level=level)

    def filter(
        self,
        *,
        start: date | str | None = None,
        end: date | str | None = None,
        ratings: tuple[float, float] | None = None,
        groups: Mapping[str, Collection[str]] | None = None,
    ) -> Self:
        """The reviews within these dates and ratings, ends included, and with these values.

        A value may be as the file has it, or as `insights.compare` names its group.

        >>> analysis.filter(start="2026-08-01", ratings=(1, 2), groups={"branch": ["Harbour"]})
        """
        return filtered(self, start, end, ratings, groups or {})

    def add(self, source: Corpus | str | Path | bytes, **options: Any) -> Self:
        """This analysis with a later file's reviews, of which only the new ones are analysed.

        It takes `name`, as `read` does, and `model`, `cache`, `cluster` and `progress`, as
        `analyze` does. `model` is needed only if the analysis's own has moved.

        >>> grown = absq.load("january.absq").add("february.csv")  # doctest: +SKIP
        >>> grown.source.additions[-1].summary  # doctest: +SKIP
        'Added 212 reviews from february.csv; skipped 40 already there.'
        """
        return growth.add(self, source, **options)

    def undo_add(self) -> Self:
        """Without the last added file's reviews, and with the reviews and checks it replaced."""
        return growth.undo_add(self)

    def rename_category(self, old: str, new: str) -> Self:
        """No figure changes. The name of another category merges the two, checks and all.

        >>> analysis.rename_category("FOOD#QUALITY", "Kitchen")
        """
        return filing.renamed(self, old, new)

    def rename_problem(self, old: str, new: str) -> Self:
        """The name of another problem merges the two. It lasts when reviews are added.

        >>> analysis.rename_problem("Soup was cold", "Cold food")  # doctest: +SKIP
        """
        if not new.strip():
            raise InputError("A problem needs a name.")
        return filing.problem_renamed(self, old, " ".join(new.split()))

    def dismiss_problem(self, name: str) -> Self:
        """It leaves every list of problems. No share of a category changes."""
        return filing.problem_renamed(self, name, "")

    def without_dismissals(self) -> Self:
        kept = {theme: name for theme, name in self.problem_names.items() if name}
        return edited(self, problem_names=kept)

    def check_sheet(
        self, count: int = 100, seed: int = 0, *, unit: Literal["opinion", "review"] = "opinion"
    ) -> pd.DataFrame:
        """Unchecked opinions or reviews of the whole file, drawn at random for someone to check.

        >>> analysis.check_sheet(20, unit="review").assign(checked_complaints="none")
        """
        if count < 1 or unit not in ("opinion", "review"):
            raise InputError('A sheet takes a count of at least 1, and "opinion" or "review".')
        sheets = opinion_sheet if unit == "opinion" else review_sheet
        return sheets.draw_sheet(self.whole, count, seed)

    def with_checks(
        self, sheet: str | Path | bytes | pd.DataFrame, *, name: str | None = None
    ) -> Self:
        """With the answers of a filled sheet of either kind: a path, a file's bytes or a table.

        >>> analysis.with_checks("sheet.csv").checks_note  # doctest: +SKIP
        """
        name = name or (Path(sheet).name if isinstance(sheet, str | Path) else "The sheet")
        source = sheet.to_csv(index=False).encode() if isinstance(sheet, pd.DataFrame) else sheet
        if (marks := review_sheet.read_sheet(self.whole, source, name)) is not None:
            return edited(self, marks=with_marks(self.marks, marks))
        checks = opinion_sheet.read_sheet(self.whole, source, name)
        return edited(self, checks=with_answers(self.checks, checks))

    def with_answer(
        self,
        opinion_id: str,
        sentiment: str,
        category: str | None = None,
        *,
        chance: float | None = None,
    ) -> Self:
        """With one opinion corrected. `chance` is for an opinion that absq drew, not the user.

        >>> analysis.with_answer(analysis.opinions["opinion_id"][0], "none")  # doctest: +SKIP
        """
        check = opinion_sheet.one_check(self.whole, opinion_id, sentiment, category, chance)
        return edited(self, checks=with_answers(self.checks, check))

    def with_marks(
        self, review: int, complaints: Mapping[str, bool], *, chance: float | None = None
    ) -> Self:
        """With what the review at this position does and does not complain of.

        `chance` is for a review that absq drew, not the user.
        """
        marks = review_sheet.marks_for(self.whole, review, complaints, chance)
        return edited(self, marks=with_marks(self.marks, marks))

    @property
    def answers(self) -> pd.DataFrame:
        """Every check and correction of the whole file: the chosen first, and the latest first.

        A row per review and category, or per opinion: `review`, `opinion_id`, `text`, `category`
        (of an opinion, only if it was moved), `answer`, and whether it was `drawn` at random.
        """
        return answer_table(self.whole)

    def without_marks(self, review: int) -> Self:
        """With all that was said of the review at this position taken back."""
        others = self.marks["review"] != review
        return edited(self, marks=self.marks[others].reset_index(drop=True))

    def without_answer(self, opinion_id: str) -> Self:
        others = self.checks["opinion_id"] != opinion_id
        return edited(self, checks=self.checks[others].reset_index(drop=True))

    def without_checks(self) -> Self:
        if self.checks.empty and self.marks.empty:
            return self
        return edited(self, checks=check_table(), marks=mark_table())

    @property
    def checks_note(self) -> str | None:
        """What the checks are that the figures rest on, if there are any."""
        return self.opinion_table.whole.overlay.summary() if self.marks.empty else self.basis

    @property
    def basis(self) -> str:
        """What the figures rest on, in plain words, whether or not anything has been checked."""
        opinions = self.opinion_table.whole.overlay.summary()
        return " ".join(filter(None, [review_sheet.note(self.whole), opinions]))


def _chosen(categories: Iterable[str] | None, every: list[str]) -> list[str]:
    if categories is None:
        return every
    return [categories] if isinstance(categories, str) else list(categories)
