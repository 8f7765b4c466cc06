"""The finding that says whether a category draws more complaints than it did, and since when."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import group_labels
from absq_core.insights.conclusions.additions import what_changed
from absq_core.insights.conclusions.finding import Finding, with_themes
from absq_core.insights.tables.groups import default_column, says_where, split_by
from absq_core.insights.tables.parts import Partition
from absq_core.insights.tables.periods import usable_dates
from absq_core.insights.tables.trends import ChangePoint, change_points
from absq_core.insights.wording import column_noun, percents, roughly, subject, upper
from absq_core.quantification.differences import BETTER, FEWEST_ON_A_SIDE, TOO_FEW, UNCLEAR, WORSE


def change(analysis: Analysis, category: str, by: str | None = None) -> Finding:
    """Whether the category got better or worse over the whole time, and since when.

    It is the very finding that `findings` gives, where that speaks of this category.

    >>> print(change(analysis, "SERVICE#GENERAL").text)
    """
    return with_themes(change_of_each(analysis, [category], by)[0], analysis)


def change_of_each(analysis: Analysis, categories: Sequence[str], by: str | None) -> list[Finding]:
    """One for each, also where nothing has changed."""
    by = _held_equal(analysis, by)
    points = _points(analysis, by)
    pooled = _points(analysis, None) if by else points
    added = what_changed(analysis)
    # What changed tries one date, and so can show what a search of all dates cannot.
    news = {
        one.category: one
        for one in reversed(added.found if added else ())
        if one.sentiment != "positive"
    }
    told = []
    for name in categories:
        if name in points and points[name].verdict in (BETTER, WORSE):
            told.append(_changed(analysis, name, points[name], by))
            continue
        finding = _unchanged(name, points.get(name), pooled.get(name), by)
        if one := news.get(name):
            text = f"{one.text} That is in the added reviews; no one date for a change stands out."
            finding = replace(finding, tone=one.tone, title=one.title, text=text)
        told.append(finding)
    return told


def on_change(analysis: Analysis, by: str | None, categories: Sequence[str]) -> list[Finding]:
    """The first of the categories that has really got worse, or else better, if any has."""
    by = _held_equal(analysis, by)
    points = _points(analysis, by)
    moved = [name for way in (WORSE, BETTER) for name in categories if points[name].verdict == way]
    return [_changed(analysis, name, points[name], by) for name in moved[:1]]


def pooling_note(analysis: Analysis, by: str | None = None) -> str:
    """Why a trend's line and the finding on change can disagree; empty where they count alike."""
    if not (by := _held_equal(analysis, by)):
        return ""
    return (
        f"The lines also move when one {column_noun(by)} gets more of the reviews. "
        "The verdict on change allows for that."
    )


def _held_equal(analysis: Analysis, by: str | None) -> str | None:
    by = by or default_column(analysis)
    # Falling stars are the change itself, so holding them equal would hide it.
    if not by or not says_where(analysis, by) or group_labels(analysis, by).nunique() < 2:
        return None
    return by


def _points(analysis: Analysis, by: str | None) -> dict[str, ChangePoint]:
    whole = Partition(analysis, np.zeros(len(analysis.reviews), int), 1)
    return change_points(split_by(analysis, by)[0] if by else whole)


def _among(by: str | None, words: str) -> str:
    return upper(f"among reviews of the same {column_noun(by)}, {words}" if by else words)


def _changed(analysis: Analysis, category: str, point: ChangePoint, by: str | None) -> Finding:
    days, name, is_worse = usable_dates(analysis), subject(category), point.verdict == WORSE
    sides = np.select([days < point.since, days >= point.since], [0, 1], -1)
    then, now = analysis.complaint_table.shares(category, sides, 2)[0]
    since, (before, after) = roughly(point.since), percents(then, now)
    if before != after and (now > then) == is_worse:
        text = f"Since {since}, {after} of reviews complain about {name}, against {before} before. "
        text += _among(by, "the change is more than chance.")
    else:
        way = "commoner" if is_worse else "rarer"
        text = _among(by, f"complaints about {name} have been {way} since {since}. ")
        text += "All reviews taken together do not show this."
    return Finding(
        "change",
        "bad" if is_worse else "good",
        f"Getting {point.verdict}: {name}",
        text,
        category,
        "negative" if is_worse else None,
        since=point.since,
        measure="reviews",
    )


def _unchanged(
    category: str, point: ChangePoint | None, pooled: ChangePoint | None, by: str | None
) -> Finding:
    title, about = "No clear lasting change", f"complaints about {subject(category)}"
    text = f"{upper(about)} show no clear, lasting rise or fall"
    text += f", comparing reviews of the same {column_noun(by)}." if by else "."
    if point is None or point.verdict == TOO_FEW:
        title = "Too few to show a change"
        text = f"Too few reviews have dates to tell whether {about} have changed. "
        text += f"That takes at least {FEWEST_ON_A_SIDE} before some date and as many after it."
    elif by and pooled and pooled.verdict not in (UNCLEAR, TOO_FEW):
        text += f" Taken together, recent reviews look {pooled.verdict}, "
        text += f"perhaps because more of them come from one {column_noun(by)} than before."
    return Finding("change", "neutral", title, text, category, measure="reviews")
