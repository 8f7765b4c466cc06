"""What an addition of reviews changed, beyond chance. docs/adding.md has the method."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.corpus import SENTIMENTS
from absq_core.insights.tables.parts import TALLIES, Measure, Partition
from absq_core.insights.tables.significance import (
    ALPHA,
    FEWEST_ON_A_SIDE,
    corrected,
    difference,
    rate_changes,
)
from absq_core.insights.wording import kept_apart, percent, subject
from absq_core.readers.wording import counted

# Against all the earlier files, an old change would be reported for ever.
_EARLIER_FILES = 3
# How the chance of a false alarm is shared out between the three kinds of test.
_ALLOWANCES = {"reviews": 0.4 * ALPHA, "opinions": 0.2 * ALPHA, "mentions": 0.4 * ALPHA}
_BEFORE, _AFTER = 0, 1

Direction = Literal["rose", "fell", "new"]
Tone = Literal["good", "bad", "neutral"]
_TONES: dict[str, Tone] = {"positive": "good", "neutral": "neutral", "negative": "bad"}
# Praise that is heard less often may only have given way to other praise.
_TONES_OF_A_FALL: dict[str, Tone] = {"positive": "neutral", "negative": "good"}


class Change(NamedTuple):
    direction: Direction
    tone: Tone
    # Both are plain text, and can hold the file's own: escape them for Markdown or HTML.
    title: str
    text: str
    category: str
    sentiment: str | None
    theme: str | None
    before: float
    after: float


@dataclass(frozen=True)
class Changes:
    summary: str  # what was added, and what it was set against
    found: tuple[Change, ...]  # bad news first, and categories before their themes
    since: pd.Timestamp | None = None  # a day that parts the added reviews from all the others


def what_changed(analysis: Analysis) -> Changes | None:
    """The last reviews to be added, against those before. None if nothing was ever added.

    >>> for change in what_changed(january.add("february.csv")).found:
    ...     print(change.text)
    """
    files = [0, *(n for n, one in enumerate(analysis.source.additions, 1) if one.added)]
    if len(files) < 2:
        return None
    batches = analysis.batches
    sides = [batches.isin(files[-_EARLIER_FILES - 1 : -1]), batches == files[-1]]
    partition = Partition(analysis, np.select(sides, [_BEFORE, _AFTER], -1))
    before, after = (int(side.sum()) for side in sides)
    added = analysis.source.additions[files[-1] - 1].summary
    if min(before, after) < FEWEST_ON_A_SIDE:
        return Changes(f"{added} There are too few reviews here to tell what changed.", ())

    mentions = list(_mentions(partition))
    # A category is reported once, by the first of these that it is found by.
    categories = {change.category: change for change in mentions if not change.theme}
    for measure in TALLIES:
        for category, is_worse in _moved(partition, measure):
            if category not in categories:
                describe = _complaints if measure == "reviews" else _sentiment
                categories[category] = describe(partition, category, is_worse)
    found = [*categories.values(), *(change for change in mentions if change.theme)]
    found.sort(key=lambda change: ("bad", "good", "neutral").index(change.tone))
    against = f"the {counted(before, 'review')} before"
    if analysis.source.filters:
        against = f"The {after:,} that pass the filters were set against {against}"
    else:
        against = f"They were set against {against}"
    verdict = "these differences are beyond" if found else "no difference is beyond"
    summary = f"{added} {against}, and {verdict} chance."
    return Changes(summary, tuple(found), _since(analysis.reviews["date"], sides[_AFTER]))


def _moved(partition: Partition, measure: Measure) -> list[tuple[str, bool]]:
    """The categories that differ, the clearest first, and whether each is for the worse."""
    tests = {}
    for category in partition.analysis.categories:
        both = TALLIES[measure]([partition], category, 2)
        tests[category] = difference(
            both.pooled(lambda values: values[[_AFTER]]),
            both.pooled(lambda values: values[[_BEFORE]]),
        )
    real = [
        (test.p_values[0], category, bool(test.gaps[0] < 0))
        for category, test in corrected(tests).items()
        if test.p_values[0] <= _ALLOWANCES[measure] and category != OTHER
    ]
    return [(category, is_worse) for _, category, is_worse in sorted(real)]


def _complaints(partition: Partition, category: str, is_worse: bool) -> Change:
    parts = (partition.analysis.subset(partition.parts == side) for side in (_BEFORE, _AFTER))
    before, after = (part.complaints(None, [category])["estimate"].iloc[0] for part in parts)
    direction: Direction = "rose" if is_worse else "fell"
    return Change(
        direction,
        "bad" if is_worse else "good",
        f"{_name(category)}: {'more' if is_worse else 'fewer'} complaints",
        f"Complaints about {subject(category)} {direction} from {percent(before)} of reviews "
        f"to {percent(after)}.",
        *(category, "negative", None, before, after),
    )


def _sentiment(partition: Partition, category: str, is_worse: bool) -> Change:
    rows, places = partition.opinions(category)
    parts = [rows[partition.parts[places] == side] for side in (_BEFORE, _AFTER)]
    shares = (
        partition.analysis.opinion_table.shares(category, parts)["estimate"]
        .to_numpy()
        .reshape(2, 3)
    )
    moves = (shares[_AFTER] - shares[_BEFORE]) * (-1 if is_worse else 1)
    sentiment, column = ("positive", 0) if moves[0] > -moves[2] else ("negative", 2)
    before, after = shares[:, column]
    direction: Direction = "rose" if after > before else "fell"
    return Change(
        direction,
        "bad" if is_worse else "good",
        f"{_name(category)}: spoken of {'less' if is_worse else 'more'} kindly",
        f"The {sentiment} share of the opinions on {subject(category)} {direction} from "
        f"{percent(before)} to {percent(after)}.",
        *(category, sentiment, None, before, after),
    )


def _mentions(partition: Partition) -> Iterator[Change]:
    """Themes by how many reviews hold them, and categories that no earlier review held."""
    analysis = partition.analysis
    opinions = analysis.opinions[["category", "sentiment", "theme"]].join(
        analysis.records["review"]
    )
    opinions["side"] = partition.parts[partition.places(opinions["review"].to_numpy())]
    opinions = opinions[opinions["sentiment"].isin(SENTIMENTS)]  # a check may say "none"
    topics = pd.concat(
        [
            opinions[opinions["sentiment"] != "neutral"],
            opinions[opinions["category"] != OTHER].assign(sentiment="", theme=""),
        ]
    ).drop_duplicates()
    counts = topics.groupby(["category", "sentiment", "theme", "side"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=[-1, _BEFORE, _AFTER], fill_value=0)
    sizes = [int((partition.parts == side).sum()) for side in (_BEFORE, _AFTER)]
    real = rate_changes(counts[[_BEFORE, _AFTER]].to_numpy(), sizes, _ALLOWANCES["mentions"])
    for (category, sentiment, theme), long_ago, then, now in counts.iloc[real].itertuples():
        before, after = then / sizes[_BEFORE], now / sizes[_AFTER]
        is_new = not (long_ago or then)
        held = f"{counted(now, 'added review')} ({percent(after)})" if now else "no added review"
        earlier = f"{then:,} before ({percent(before)})" if then else "none before"
        figures = f"is in {held}, against {earlier}."
        if theme:
            kind = "complaint" if sentiment == "negative" else "praise"
            direction: Direction = "new" if is_new else "rose" if after > before else "fell"
            news = {"new": "New", "rose": "More often", "fell": "Less often"}[direction]
            yield Change(
                direction,
                _TONES[sentiment] if after > before else _TONES_OF_A_FALL[sentiment],
                f"{news}: “{kept_apart(theme)}”",
                f"This {kind}, under {subject(category)}, {figures}",
                *(category, sentiment, theme, before, after),
            )
        elif is_new:
            said = opinions.loc[opinions["category"] == category, "sentiment"].mode().iloc[0]
            yield Change(
                "new",
                _TONES[said],
                f"New: {_name(category)}",
                f"This category {figures} Its opinions are most often {said}.",
                *(category, None, None, before, after),
            )


def _name(category: str) -> str:
    return kept_apart(category_name(category))


def _since(dates: pd.Series, is_added: pd.Series) -> pd.Timestamp | None:
    first = dates[is_added].min()
    if dates[is_added].isna().any() or (dates[~is_added] >= first.normalize()).any():
        return None
    return first.normalize()
