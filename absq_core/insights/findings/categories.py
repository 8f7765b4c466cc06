"""What a finding says of one category. A row has the columns of `overview` and `complaints`."""

from dataclasses import replace
from typing import Any

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.codes import at_level
from absq_core.insights.findings.finding import Finding, Kind, Tone
from absq_core.insights.tables.ranking import overview
from absq_core.insights.wording import between, percent, subject
from absq_core.quantification.tables import FEW_OPINIONS
from absq_core.readers.wording import counted

_MOST_NAMED = 3
_LEANING = 0.6
_MOST_PARTS = 2
_LEAST_PART = 0.2  # of a roll-up's complaints


def priority(row: Any, solid: list[Any], rating: float) -> Finding:
    text = f"{_complaining(row)}."
    if row.cost > 0:
        text += f" {_costing(row)} of {rating:.1f}."
    title = f"Fix first: {subject(row.category)}"
    return _on_complaints("priority", title, text + _passed_over(row, solid), row)


def runner_up(row: Any, rivals: list[Any]) -> Finding:
    """`rivals` are the categories that could have come second."""
    text = f"{_complaining(row)}."
    if row.cost > 0:
        text += f" {_costing(row)}."
    title = f"Then: {subject(row.category)}"
    return _on_complaints("next", title, text + _passed_over(row, rivals), row)


def weakest(row: Any) -> Finding:
    name = subject(row.category)
    text = f"{_share(row, 'negative', f' on {name}')} {between(row, 'negative')}."
    return Finding("weakest", "bad", f"Least liked: {name}", text, row.category, "negative")


def unfiled(row: Any) -> Finding:
    text = (
        f"{percent(row.complaining)} of reviews have a complaint that fits no category "
        f"{between(row, 'complaining')}. Read some: they may call for a new one."
    )
    return _on_complaints("other", "Complaints outside the categories", text, row)


def strength(row: Any) -> Finding:
    name = subject(row.category)
    text = f"{_share(row, 'positive', f' on {name}')} {between(row, 'positive')}."
    return Finding("strength", "good", f"Doing well on {name}", text, row.category, "positive")


def calm(row: Any, *, alarmed: bool) -> Finding:
    """`row` has the most complaints. `alarmed` is whether anything else is wrong."""
    name = subject(row.category)
    if row.counted > 2:
        text = f"Of the well-discussed categories, {name} draws the most complaints: "
        text += f"{percent(row.complaining)} of reviews {between(row, 'complaining')}."
    else:
        count = ("None", "Only one", "Only two")[row.counted]
        text = f"{count} of the {counted(row.reviews, 'review')} "
        text += f"{'are' if row.counted == 2 else 'is'} read as complaining about {name}."
    side = "negative" if row.counted else None
    title = "No one thing stands out to fix" if alarmed else "Nothing urgent to fix"
    tone: Tone = "neutral" if alarmed else "good"
    return Finding("priority", tone, title, text, row.category, side, measure="reviews")


def overall(rows: list[Any]) -> Finding:
    """The verdicts on the whole, of which a model seldom has more than one. The worst leads."""
    tone, title, side = overall_heading(rows[0])
    told = [rows[0], *(row for row in rows[1:] if not row.few_opinions)]
    return Finding("overall", tone, title, " ".join(map(_verdict, told)), rows[0].category, side)


def overall_heading(row: Any) -> tuple[Tone, str, str]:
    """The tone, the title and the larger side."""
    side = _larger_side(row)
    if row.few_opinions:
        return "neutral", "Overall: few verdicts", side
    if getattr(row, f"{side}_low") <= 0.5:
        leans = getattr(row, side) >= _LEANING
        return "neutral", f"Overall: leaning {side}" if leans else "Overall: mixed", side
    return "good" if side == "positive" else "bad", f"Overall: mostly {side}", side


def too_few(scant: list[Any], *, judged: bool) -> Finding:
    """What little there is, as plain counts. `judged` is whether other categories have enough."""
    blamed = sorted((row for row in scant if row.counted), key=lambda row: -row.counted)
    text = f"No specific category has the {FEW_OPINIONS} opinions that a finding needs."
    if judged:
        text = f"Some categories have under the {FEW_OPINIONS} opinions that a finding needs."
    if not blamed:
        title = "Too few opinions to conclude"
        return Finding("few", "neutral", title, f"{text} Read the sentences, or add more reviews.")
    named = [f"{subject(row.category)} ({counted(row.counted, 'review')})" for row in blamed]
    more = f" and {len(named) - _MOST_NAMED:,} more" * (len(named) > _MOST_NAMED)
    whose = "Their" if judged else "The"
    text += f" {whose} complaints so far: {', '.join(named[:_MOST_NAMED])}{more}."
    title = "Too few opinions to say what to fix"
    return Finding("few", "neutral", title, text, blamed[0].category, "negative")


def _passed_over(row: Any, rivals: list[Any]) -> str:
    """Why the longest bar among them is not the one named."""
    most = max([row, *rivals], key=lambda other: other.complaining)
    if percent(most.complaining) == percent(row.complaining):
        return ""
    why = "most opinions on that are not negative"
    if row.cost > 0 and not most.cost > row.cost:
        why = "that costs the rating less" if most.cost > 0 else "its cost is not clear"
    return f" More complain about {subject(most.category)}, but {why}."


def _on_complaints(kind: Kind, title: str, text: str, row: Any) -> Finding:
    return Finding(kind, "bad", title, text, row.category, "negative", measure="reviews")


def _verdict(row: Any) -> str:
    side = _larger_side(row)
    whole = "the whole" if row.category == "Overall" else f"the whole ({subject(row.category)})"
    if row.few_opinions:
        verb = "judges" if row.n == 1 else "judge"
        text = f"Only {counted(row.n, 'opinion')} {verb} {whole}, too few for a share"
        return (
            f"{text}; negative in {counted(row.counted, 'review')}." if row.counted else f"{text}."
        )
    opposite = "negative" if side == "positive" else "positive"
    return (
        f"As a verdict on {whole}, {_share(row, side)} {between(row, side)} "
        f"and {percent(getattr(row, opposite))} {opposite}."
    )


def _larger_side(row: Any) -> str:
    return "positive" if row.positive > row.negative else "negative"


def _complaining(row: Any) -> str:
    share, name = percent(row.complaining), subject(row.category)
    return f"{share} of reviews complain about {name} {between(row, 'complaining')}"


def _share(row: Any, sentiment: str, on: str = "") -> str:
    return f"{percent(getattr(row, sentiment))} of {row.n:,} opinions{on} are {sentiment}"


def _costing(row: Any) -> str:
    points = f"{row.cost:.2f}" if row.cost >= 0.01 else f"{row.cost:.1g}"
    return f"These complaints take about {points} off the average rating"


def verdict_within(analysis: Analysis) -> list[Finding]:
    """The overall verdict, where it is the smaller part of an entity or an attribute."""
    fine = analysis.at_level("category")
    codes = [
        code for code in analysis.profile.manifest.overall if len(fine.opinion_table.rows(code))
    ]
    if not codes:
        return []
    row = next(overview(fine, codes).itertuples())
    category = at_level(row.category, analysis.level)
    tone, title, side = overall_heading(row)
    text = f"Verdicts on the whole are counted under {subject(category)}. "
    if row.few_opinions:
        text += f"They are only {counted(row.n, 'opinion')}, too few for a share."
    else:
        text += f"Of those {row.n:,} alone, {percent(getattr(row, side))} are {side} "
        text += f"{between(row, side)}."
    return [Finding("overall", tone, title, text, category)]


def with_parts(findings: list[Finding], analysis: Analysis) -> list[Finding]:
    """To be told to fix the laptop is no use without being told what about it."""
    opinions = analysis.at_level("category").opinions
    return [_with_parts(one, analysis, opinions) for one in findings]


def _with_parts(finding: Finding, analysis: Analysis, opinions: pd.DataFrame) -> Finding:
    category = finding.category or ""
    opinions = opinions.iloc[analysis.opinion_table.rows(category)]
    if opinions["category"].nunique() < 2:
        return finding
    codes = opinions.loc[opinions["sentiment"] == "negative", "category"]
    shares = codes[~codes.isin(analysis.profile.manifest.overall)].value_counts(normalize=True)
    shares = shares.sort_index().sort_values(ascending=False, kind="stable")
    leading = [subject(code) for code in shares.index[shares >= _LEAST_PART][:_MOST_PARTS]]
    if not leading or leading == [subject(category)]:
        return finding
    return replace(finding, text=f"{finding.text} Chiefly: {' and '.join(leading)}.")
