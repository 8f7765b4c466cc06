"""What the user has said of single opinions, and how that lies over the model's readings."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from absq_core.analysis.checks.draws import batch_trust, inverse_chances
from absq_core.corpus import SENTIMENTS
from absq_core.inference.records import POSTERIORS
from absq_core.readers.wording import counted

NO_OPINION = "none"
ANSWERS = (*SENTIMENTS, NO_OPINION)
# `category` is an id, missing unless the user changed it, and `among` is the `list_key` of the
# time. `chance` is that of being picked in one draw, and missing where the user chose the opinion.
CHECK_COLUMNS = {
    "opinion_id": str,
    "sentiment": str,
    "category": str,
    "chance": float,
    "among": str,
}
_FEWEST_FOR_A_RATE = 10


def check_table(rows: list[tuple[object, ...]] | None = None) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(CHECK_COLUMNS)).astype(CHECK_COLUMNS)


def list_key(ids: Mapping[str, tuple[str, ...]]) -> str:
    """Tells one list of categories from another, whatever has been renamed or merged in it."""
    return f"{zlib.crc32(repr(sorted(key for own in ids.values() for key in own)).encode()):08x}"


def with_answers(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The later answer stands. An opinion that was once drawn stays a drawn one."""
    earlier = new["opinion_id"].map(old.set_index("opinion_id")["chance"]).astype(float)
    new = new.assign(chance=earlier.fillna(new["chance"]))
    return pd.concat([old[~old["opinion_id"].isin(new["opinion_id"])], new], ignore_index=True)


@dataclass(frozen=True, eq=False)
class Overlay:
    """The checks of the opinions in `records`. Its arrays have an entry for each record."""

    records: pd.DataFrame
    filed: pd.Series  # each record's category, by name
    batches: np.ndarray  # the addition that brought each record's review
    # With `category` as a name, or missing if it is out of use, and whether each `vouches` for it.
    checks: pd.DataFrame

    @cached_property
    def matched(self) -> pd.DataFrame:
        """The checks, indexed by their position in `records`."""
        ids = self.records["opinion_id"]
        rows = np.flatnonzero(ids.isin(self.checks["opinion_id"]))
        return self.checks.set_index("opinion_id").loc[ids.iloc[rows]].set_axis(rows)

    @cached_property
    def answers(self) -> np.ndarray:
        """Positions in ANSWERS, and -1 for an unchecked opinion."""
        answers = np.full(len(self.records), -1)
        answers[self.matched.index] = pd.Index(ANSWERS).get_indexer(self.matched["sentiment"])
        return answers

    @cached_property
    def labels(self) -> np.ndarray:
        """Opinion × sentiment: 1 where the user gave it that one."""
        return (self.answers[:, None] == np.arange(3)).astype(float)

    @cached_property
    def is_opinion(self) -> np.ndarray:
        return self.answers != ANSWERS.index(NO_OPINION)

    @cached_property
    def categories(self) -> pd.Series:
        """As filed, unless the user named another."""
        named = self.matched["category"].dropna()
        if named.empty:
            return self.filed
        categories = self.filed.copy()
        categories.iloc[named.index] = named.array
        return categories

    @cached_property
    def drawn(self) -> np.ndarray:
        """The positions of the opinions that were drawn at random."""
        return self.matched.index[self.matched["chance"].notna()].to_numpy()

    @cached_property
    def vouches(self) -> np.ndarray:
        """For each drawn opinion, whether its category was looked at among today's."""
        return self.matched["vouches"].loc[self.drawn].to_numpy(bool)

    @cached_property
    def weights(self) -> np.ndarray:
        chances = self.matched["chance"].reindex(range(len(self.records))).to_numpy()
        return inverse_chances(chances, self.batches, self.answers >= 0)

    @cached_property
    def trust(self) -> np.ndarray:
        return batch_trust(self.batches, self.drawn)

    def summary(self) -> str | None:
        drawn, count = len(self.drawn), len(self.matched)
        if not count:
            return None
        text = f"The shares of sentiment use {counted(count, 'checked opinion')}"
        if count > drawn:
            text += f", {drawn:,} of them drawn at random" if drawn else ", chosen by hand"
        if drawn < min(_FEWEST_FOR_A_RATE, len(self.records)):
            return f"{text}: too few random checks to say how often the model is right here."
        right = self.answers == self.records[POSTERIORS].to_numpy().argmax(axis=1)
        what = "the sentiment of "
        if self.vouches.all():
            right, what = right & (self.categories == self.filed).to_numpy(), ""
        rate = np.average(right, weights=np.maximum(self.weights, self.answers >= 0))
        text += f", by which the model read {what}about {rate:.0%} of this file's opinions rightly."
        return text if self.vouches.all() else f"{text} They were made under other categories."
