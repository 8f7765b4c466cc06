"""What an addition of reviews changed, beyond chance. docs/adding.md has the method."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.insights.conclusions.finding import Tone
from absq_core.insights.tables.parts import Partition
from absq_core.insights.tables.problems import mentions
from absq_core.insights.tables.ranking import is_specific
from absq_core.insights.wording import kept_apart, percents, subject
from absq_core.quantification.differences import (
    ALPHA,
    FEWEST_ON_A_SIDE,
    Tally,
    Test,
    corrected,
    difference,
)
from absq_core.readers.wording import counted

# Against all the earlier files, an old change would be reported for ever.
_EARLIER_FILES = 3
_FEWEST_HOLDING = 3  # reviews, for a theme to be tested
_LONG_AGO, _BEFORE, _AFTER = -1, 0, 1

Direction = Literal["rose", "fell", "new"]
_NEWS = {"new": "New", "rose": "More often", "fell": "Less often"}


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
    partition = Partition(analysis, np.select(sides, [_BEFORE, _AFTER], _LONG_AGO), 2)
    before, after = (int(side.sum()) for side in sides)
    added = analysis.source.additions[files[-1] - 1].summary
    if min(before, after) < FEWEST_ON_A_SIDE:
        return Changes(f"{added} There are too few reviews here to tell what changed.", ())

    names = [name for name in partition.categories("reviews") if is_specific(analysis, name)]
    themes = _theme_counts(partition)
    tests: dict[str | None, Test] = {name: _complaint_test(partition, name) for name in names}
    tests = corrected(tests | {None: _theme_test(themes, before, after)})
    real = [name for name in names if tests[name].p_values[0] <= ALPHA]
    real.sort(key=lambda name: tests[name].p_values[0])
    found = [_complaints(partition, name) for name in real]
    themes = themes.assign(p=tests[None].p_values).sort_values("p")
    for key, long_ago, then, now, _ in themes[themes["p"] <= ALPHA].itertuples():
        found.append(_theme(key, long_ago, then, now, before, after))
    found.sort(key=lambda change: ("bad", "good", "neutral").index(change.tone))
    against = f"the {counted(before, 'review')} before"
    if analysis.source.filters:
        against = f"The {after:,} that pass the filters were set against {against}"
    else:
        against = f"They were set against {against}"
    verdict = "these differences are beyond" if found else "no difference is beyond"
    summary = f"{added} {against}, and {verdict} chance."
    return Changes(summary, tuple(found), _since(analysis.reviews["date"], sides[_AFTER]))


def _complaint_test(partition: Partition, category: str) -> Test:
    both = partition.tally(category)
    return difference(
        both.pooled(lambda sums: sums[..., [_AFTER]]),
        both.pooled(lambda sums: sums[..., [_BEFORE]]),
    )


def _complaints(partition: Partition, category: str) -> Change:
    table, name = partition.analysis.complaint_table, kept_apart(category_name(category))
    before, after = table.shares(category, partition.parts, 2)[0].tolist()
    direction: Direction = "rose" if after > before else "fell"
    then, now = percents(before, after)
    text = f"Complaints about {subject(category)} {direction} from {then} of reviews to {now}."
    title = f"{name}: {'more' if after > before else 'fewer'} complaints"
    if after > before and not table.listed(category)[partition.parts != _AFTER].any():
        direction, title = "new", f"New: {name}"
    tone: Tone = "bad" if after > before else "good"
    return Change(direction, tone, title, text, category, "negative", None, before, after)


def _theme_counts(partition: Partition) -> pd.DataFrame:
    """The reviews that hold each problem, and each theme of praise: long ago, before and after.

    They are counted as the model read them, since only one side may have been checked.
    """
    analysis = partition.analysis.without_checks()
    sides = ("negative", "positive")
    said = pd.concat(mentions(analysis, None, side).assign(sentiment=side) for side in sides)
    said = said.rename(columns={"problem": "theme"}).reset_index(drop=True)
    said["side"] = partition.parts[analysis.reviews.index.get_indexer(said["review"])]
    homes = analysis.themes[["category", "sentiment", "theme"]]
    said = said.merge(homes, "left", on=["sentiment", "theme"]).fillna({"category": OTHER})
    counts = said.groupby(["category", "sentiment", "theme", "side"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=[_LONG_AGO, _BEFORE, _AFTER], fill_value=0)
    return counts[counts[_BEFORE] + counts[_AFTER] >= _FEWEST_HOLDING]


def _theme_test(counts: pd.DataFrame, before: int, after: int) -> Test:
    def tally(side: int, reviews: int) -> Tally:
        sums = np.array([np.full(len(counts), reviews), counts[side], counts[side]], dtype=float)
        return Tally(sums, sums, sums[0])

    return difference(tally(_AFTER, after), tally(_BEFORE, before))


def _theme(
    key: tuple[str, str, str], long_ago: int, then: int, now: int, earlier: int, added: int
) -> Change:
    (category, sentiment, theme), before, after = key, then / earlier, now / added
    direction: Direction = "fell" if after < before else "rose" if long_ago or then else "new"
    tone: Tone = "bad" if after > before else "good"
    if sentiment == "positive":
        # Praise that is heard less often may only have given way to other praise.
        tone = "good" if after > before else "neutral"
    shares = percents(before, after)
    held = f"{counted(now, 'added review')} ({shares[1]})" if now else "no added review"
    against = f"{then:,} before ({shares[0]})" if then else "none before"
    kind = "problem" if sentiment == "negative" else "praise"
    title = f"{_NEWS[direction]}: “{kept_apart(theme)}”"
    text = f"This {kind} is in {held}, against {against}."
    return Change(direction, tone, title, text, category, sentiment, theme, before, after)


def _since(dates: pd.Series, is_added: pd.Series) -> pd.Timestamp | None:
    first = dates[is_added].min()
    if dates[is_added].isna().any() or (dates[~is_added] >= first.normalize()).any():
        return None
    return first.normalize()
