"""The finding that says whether a category has changed, and when."""

from collections.abc import Sequence

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import group_labels, is_rating
from absq_core.insights.findings.finding import Finding, Tone, contrast, with_themes
from absq_core.insights.tables.groups import default_column, split_by
from absq_core.insights.tables.parts import whole
from absq_core.insights.tables.periods import usable_dates
from absq_core.insights.tables.significance import BETTER, FEWEST_ON_A_SIDE, WORSE
from absq_core.insights.tables.trends import ChangePoint, change_points, pooled_verdict
from absq_core.insights.wording import column_noun, percent, roughly, subject, upper


def change(analysis: Analysis, category: str, by: str | None = None) -> Finding:
    """Whether the category got better or worse over the whole time, and since when.

    It is the very finding that `findings` gives, where that speaks of this category.

    >>> print(change(analysis, "SERVICE#GENERAL").text)
    """
    return with_themes(changes(analysis, [category], by)[0], analysis)


def changes(analysis: Analysis, categories: Sequence[str], by: str | None) -> list[Finding]:
    by, found = _search(analysis, by)
    return [_told(analysis, name, found, by) for name in categories]


def since_when(analysis: Analysis, by: str | None, categories: Sequence[str]) -> Finding:
    """A real worsening, of the first category if it has one; else how the first is doing."""
    by, found = _search(analysis, by)
    worse = [name for name in categories if name in found and found[name].verdict == WORSE]
    return _told(analysis, next(iter(worse), categories[0]), found, by)


def _search(analysis: Analysis, by: str | None) -> tuple[str | None, dict[str, ChangePoint]]:
    by = _held_equal(analysis, by)
    return by, change_points(split_by(analysis, by)[0] if by else whole(analysis))


def _told(
    analysis: Analysis, category: str, found: dict[str, ChangePoint], by: str | None
) -> Finding:
    among = f"among reviews of the same {column_noun(by)}, " if by else ""
    if category not in found:
        text = (
            f"Too few dated reviews speak of {subject(category)} to tell whether it has changed. "
            f"That takes at least {FEWEST_ON_A_SIDE} before some date and as many after it."
        )
        return Finding("change", "neutral", "Too few to show a change", text, category)
    point = found[category]
    if point.is_real or point.suggestive:
        return _changed(analysis, category, point, among)
    text = upper(
        f"{among}{_about(category, point)} have changed no more than chance would explain."
    )
    if by and (pooled := pooled_verdict(analysis, category)) in (BETTER, WORSE):
        text += (
            f" Taken together, recent reviews look {pooled}, "
            f"perhaps because more of them come from one {column_noun(by)} than before."
        )
    title = "No clear change over time"
    return Finding("change", "neutral", title, text, category, measure=point.measure)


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
    if not by or is_rating(analysis, by) or group_labels(analysis, by).nunique() < 2:
        return None
    return by


def _changed(analysis: Analysis, category: str, point: ChangePoint, among: str) -> Finding:
    dates = usable_dates(analysis).dropna()
    recent = analysis.filter(start=point.since, end=dates.max())
    earlier = analysis.filter(start=dates.min(), end=point.since - pd.Timedelta(1, "D"))
    sentiment, now, then = contrast(recent, earlier, category, point.measure)
    name, way = subject(category), "worse" if point.worse else "better"
    since = roughly(point.since)
    if percent(now) != percent(then) and (now > then) == (point.worse == (sentiment == "negative")):
        what = f"opinions on {name} are {sentiment}"
        if point.measure == "reviews":
            what = f"reviews complain about {name}"
        text = f"Since {since}, {percent(now)} of {what}, against {percent(then)} before. "
        ending = upper(f"{among}the change is more than chance.")
    else:
        text = upper(f"{among}{_about(category, point)} have been {way} since {since}. ")
        ending = "All reviews taken together do not show this."
    title = f"Getting {way}: {name}"
    tone: Tone = "bad" if point.worse else "good"
    if not point.is_real:
        title, tone = f"Perhaps getting {way}: {name}", "neutral"
        ending = "With so many categories to look at, that could still be chance."
    # A change for the better is read in the praise since, and one for the worse in the complaints.
    side = "negative" if point.worse else "positive" if point.measure == "opinions" else None
    return Finding(
        "change",
        tone,
        title,
        text + ending,
        category,
        side,
        since=point.since,
        measure=point.measure,
    )


def _about(category: str, point: ChangePoint) -> str:
    kind = "complaints about" if point.measure == "reviews" else "opinions on"
    return f"{kind} {subject(category)}"
