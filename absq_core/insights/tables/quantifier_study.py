"""The quantifiers against one another and against the truth, a few categories at a time."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.evaluation.sampling import Evaluation
from absq_core.progress import Progress, silent
from absq_core.quantification.quantifiers import QUANTIFIERS, TRAINING_SHARES
from absq_core.quantification.reference import Shares
from absq_core.quantification.tables import join


class QuantifierStudy:
    """Runs every quantifier once for a category, so that changing the choice costs nothing.

    What needs labels comes from the model's stored test results where the analysis has none.

    >>> study = QuantifierStudy(analysis)
    >>> study.evaluation("shifted", ["FOOD#QUALITY"], ["CC", "PACC"]).errors
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.stored = not analysis.can_evaluate
        self._estimates: dict[str, pd.DataFrame] = {}
        self._evaluations: dict[tuple[str, str], Evaluation] = {}

    def estimates(self, categories: Sequence[str], quantifiers: Sequence[str]) -> pd.DataFrame:
        """That part of `Analysis.prevalence`."""
        for name in set(categories) - self._estimates.keys():
            self._estimates[name] = self.analysis.estimate(categories=[name])
        return _of(quantifiers, join([self._estimates[name] for name in categories]))

    def errors(self, categories: Sequence[str], quantifiers: Sequence[str]) -> pd.DataFrame:
        """That part of `Analysis.errors`: on the whole file, with no sampling."""
        errors = self.analysis.errors
        return _of(quantifiers, errors[errors["category"].isin(categories)])

    def ordered_opinions(self, category: str) -> pd.DataFrame:
        """As EntQuaNet reads them: the surest first."""
        rows = self.analysis.opinion_table.rows(category)
        return self.analysis.opinions.iloc[rows].sort_values("entropy")

    def evaluation(
        self,
        protocol: str,
        categories: Sequence[str],
        quantifiers: Sequence[str],
        progress: Progress = silent,
    ) -> Evaluation:
        """The estimates on that protocol's samples."""
        samples = []
        shares: dict[str, Shares] = {}
        for done, category in enumerate(categories):
            progress("Drawing samples", done, len(categories))
            part = self._evaluation(protocol, category)
            if len(part.samples):
                samples.append(part.samples)
            shares |= dict(part.training_shares)
        # Two categories of the user's can have the same stored one behind them.
        table = join(samples).drop_duplicates(["sample", "category", "quantifier", "sentiment"])
        return Evaluation(protocol, _of(quantifiers, table), shares)

    def stand_ins(self, protocol: str, categories: Sequence[str]) -> list[str]:
        """As many of the model's own, where its stored results have none of these categories."""
        if not self.stored or len(self.unsampled(protocol, categories)) < len(categories):
            return []
        tested = self.analysis.profile.stored_evaluation(protocol).samples["category"]
        return list(tested.unique()[: len(categories)])

    def unsampled(self, protocol: str, categories: Sequence[str]) -> list[str]:
        """Those that `evaluation` leaves out, for having too few labels."""
        return [name for name in categories if self._evaluation(protocol, name).samples.empty]

    @property
    def confusion(self) -> pd.DataFrame:
        stored = self.analysis.profile.results
        return stored["confusion"] if self.stored else self.analysis.confusion

    @property
    def reliability(self) -> pd.DataFrame:
        stored = self.analysis.profile.results
        return stored["reliability"] if self.stored else self.analysis.reliability

    def _evaluation(self, protocol: str, category: str) -> Evaluation:
        if (protocol, category) not in self._evaluations:
            draw = self._look_up if self.stored else self._draw
            self._evaluations[protocol, category] = draw(protocol, category)
        return self._evaluations[protocol, category]

    def _draw(self, protocol: str, category: str) -> Evaluation:
        every = [*QUANTIFIERS, TRAINING_SHARES]
        return self.analysis.evaluate(protocol, quantifiers=every, categories=[category])

    def _look_up(self, protocol: str, category: str) -> Evaluation:
        profile = self.analysis.profile
        stored = profile.stored_evaluation(protocol)
        # Stored results are by the model's own categories, whatever the analysis's are.
        members = profile.members(self.analysis.opinion_table.origin(category)) or [category]
        return replace(stored, samples=stored.samples[stored.samples["category"].isin(members)])


def with_truth_of(labelled: Analysis, part: Analysis) -> Analysis:
    """An analysis of some of the same reviews, given the labels that `labelled` has for them.

    >>> with_truth_of(analysis, analyze(random_part(corpus, 200), extractor="jet")).errors
    """
    key = ["review_id", "text"]
    places = part.reviews[key].assign(place=part.reviews.index).drop_duplicates(key)
    matched = labelled.reviews[key].drop_duplicates().join(places.set_index(key), on=key)
    truth = labelled.truth.assign(review=labelled.truth["review"].map(matched["place"]))
    return replace(part, truth=truth.dropna(subset="review").astype({"review": int}))


def _of(quantifiers: Sequence[str], table: pd.DataFrame) -> pd.DataFrame:
    return table[table["quantifier"].isin(quantifiers)]
