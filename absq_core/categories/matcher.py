"""The small model that says whether a clause complains, and of which category.

P(the clause complains of the category) = P(it complains) × P(it is about the category), each a
logistic regression on `features`. `python -m absq_core.training.matching` fits every number here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.categories.clauses import of_opinions
from absq_core.categories.features import Space, tone_features, topic_features
from absq_core.categories.scheme import Category
from absq_core.categories.vectors import products, unpack
from absq_core.quantification.complaints import Errors

FITTED = Path(__file__).with_name("matcher.json")
CONSTANT = "constant"
_SURE = 12  # in log odds


@dataclass(frozen=True, eq=False)
class Matcher:
    encoder: str
    usual: list[float]  # the mean vector of clauses of all kinds
    kinds: dict[str, list[float]]  # for each kind of clause, weights on its vector, then a constant
    tone: dict[str, float]
    topic: dict[str, float]
    bar: float  # the log odds from which a review is listed as complaining
    opinion_bar: float  # and those from which an opinion is filed under its likeliest category
    errors: Errors
    errors_of_codes: Errors  # of a model's own categories

    def space(self, clauses: pd.DataFrame) -> Space:
        return Space(clauses, np.array(self.usual, np.float32))

    def opinion_bar_in(self, space: Space) -> float:
        return min(self.opinion_bar + self.topic["small file"] * space.smallness, 0)

    def kinds_of(self, clauses: pd.DataFrame) -> pd.DataFrame:
        """The log odds that each is of each kind, by its vector alone."""
        weights = np.array(list(self.kinds.values()), np.float32)
        log_odds = products(clauses["vector"], weights[:, :-1]) + weights[:, -1]
        return pd.DataFrame(log_odds, clauses.index, list(self.kinds))

    def heard(self, clauses: pd.DataFrame, records: pd.DataFrame) -> dict[str, np.ndarray]:
        """`upset`, the chance that each clause complains of anything at all, and `verdict`, the
        log odds that it only judges the whole, as "never again" does.
        """
        kinds, negative = self.kinds_of(clauses), of_opinions(clauses, records, "p_negative")
        upset = (negative + expit(kinds["complaint"].to_numpy())) / 2
        return {"upset": upset, "verdict": kinds["verdict"].to_numpy()}

    def judged(self, clauses: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
        """The clauses with what is `heard` in them, and with `negative`: the chance that people
        would mark its review for it, which is less in a long review or a glad one.
        """
        clauses = clauses.assign(**self.heard(clauses, records), negative=np.float32(0))
        if len(clauses):
            features = tone_features(self.space(clauses), records, self.kinds_of(clauses))
            clauses["negative"] = expit(_weighed(features, self.tone)).astype(np.float32)
        return clauses

    def fits(
        self, space: Space, categories: Sequence[Category], vectors: Mapping[str, bytes]
    ) -> pd.DataFrame:
        """Clause × category id: the log odds that it is about it."""
        clauses, ids = space.clauses, [one.id for one in categories]
        if clauses.empty:
            return pd.DataFrame(index=clauses.index, columns=ids, dtype=np.float16)
        descriptions = [unpack(vectors[text] for text in one.texts) for one in categories]
        fits = _weighed(topic_features(space, descriptions), self.topic)
        # "The price is awful" sounds like a bare verdict, but not beside a category for prices.
        overall = np.array([one.is_overall for one in categories])
        is_free = fits[:, ~overall].max(axis=1, initial=-_SURE, keepdims=True) < 0
        verdicts = np.where(is_free, clauses[["verdict"]], -_SURE)
        fits[:, overall] = np.maximum(fits[:, overall], verdicts)
        # A clause that is itself an example goes where the user put it.
        examples = pd.Series(
            {_bare(text): place for place, one in enumerate(categories) for text in one.texts[1:]}
        )
        texts = clauses["text"].str.lower().str.strip(" .!")
        pinned = np.flatnonzero(texts.isin(examples.index))
        fits[pinned, examples[texts.iloc[pinned]].to_numpy(int)] = _SURE
        return pd.DataFrame(fits.astype(np.float16), clauses.index, ids)


@cache
def matcher() -> Matcher:
    return msgspec.json.decode(FITTED.read_bytes(), type=Matcher)


def _weighed(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    terms = (weights[name] * np.asarray(features[name]) for name in features)
    return sum(terms, np.array(weights[CONSTANT], np.float32))


def _bare(text: str) -> str:
    return text.lower().strip(" .!")
