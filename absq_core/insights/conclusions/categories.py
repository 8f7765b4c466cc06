"""The findings that rank categories. A row has the columns of `complaints` and `overview`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.scheme import OTHER
from absq_core.insights.conclusions.finding import Finding, Kind, Tone
from absq_core.insights.tables.costs import costs, scores
from absq_core.insights.tables.ranking import is_specific
from absq_core.insights.wording import between, percent, subject
from absq_core.quantification.constants import Z
from absq_core.quantification.tables import FEW_OPINIONS
from absq_core.readers.wording import counted, joined

_WORTH_FIXING = 0.1  # of a category's opinions, negative
_FEWEST_BLAMING = 3  # reviews, below which complaints may all be misreadings
_FEWEST_TO_FIX = 5
_FEWEST_REVIEWS = 20
_MOST_NAMED = 3
_LEAST_PART = 0.2  # of a roll-up's complaints


def on_categories(analysis: Analysis, table: pd.DataFrame) -> list[Finding]:
    """First what to fix, or why nothing can be named."""
    # A complaint may be read in a clause with no opinion, so a category may have none.
    table = table.assign(few_opinions=table["few_opinions"].ne(False))
    table = table.join(_losses(analysis, table))
    every = list(table.itertuples())
    rows = [row for row in every if row.specific]
    if any(_is_problem(row) and _is_blamed(row) for row in rows):
        told, named = _what_to_fix(analysis, [row for row in rows if row.counted])
    else:
        told, named = list(_nothing_to_fix(rows, every)), []
    solid = [row for row in rows if not row.few_opinions]
    others = [row for row in solid if row.category not in named]
    for row in others:
        if row.negative_low > max([0.5, *(one.negative_high for one in solid if one is not row)]):
            told.append(_on_opinions("weakest", "Least liked: {}", row, "negative"))
    if praised := [row for row in others if row.positive_low > 0.5]:
        # A little weight on volume keeps a niche from beating a strength that everyone mentions.
        best = max(praised, key=lambda row: row.n**0.1 * row.positive_low)
        told.append(_on_opinions("strength", "Doing well on {}", best, "positive"))
    return told


def _losses(analysis: Analysis, table: pd.DataFrame) -> pd.DataFrame:
    """Each row's cost and its low end, where that is more than chance, and the most it may be."""
    nps = analysis.source.columns.nps
    found = table[["category"]].join(costs(analysis, nps=nps), on="category")
    is_real, ratings = found["is_real"].eq(True), pd.Series(scores(analysis, nps=nps))
    # Complaints too few to be measured are taken to bring an average review down to the lowest.
    each = (found["cost_high"] / table["estimate"]).fillna(ratings.mean() - ratings.min())
    return pd.DataFrame(
        {
            "loss": found["cost"].where(is_real),
            "least_loss": found["cost_low"].where(is_real),
            "most_loss": each.clip(0) * table["high"],
        }
    )


def _is_problem(row: Any) -> bool:
    return row.counted >= _FEWEST_TO_FIX and row.reviews >= _FEWEST_REVIEWS


def _is_blamed(row: Any) -> bool:
    return row.counted >= _FEWEST_BLAMING and not row.negative < _WORTH_FIXING


def _what_to_fix(analysis: Analysis, rows: list[Any]) -> tuple[list[Finding], list[str]]:
    """What leads and, if that is one category, what comes next; and the categories so named."""
    told: list[Finding] = []
    named: list[str] = []
    kinds: tuple[Kind, ...] = ("priority", "next")
    for kind in kinds:
        rivals = [row for row in rows if row.category not in named]
        problems = [row for row in rivals if _is_problem(row)]
        unbeaten = (row for row in problems if not any(_costs_more(one, row) for one in problems))
        if (first := next(unbeaten, None)) is None or (named and not _is_blamed(first)):
            break
        level = [row for row in rivals if row is not first and not _leads(analysis, first, row)]
        rarest = min((row.estimate for row in level), default=np.inf)
        near = [row for row in problems if row is not first and row.estimate >= rarest]
        shown = [first, *near][:_MOST_NAMED]
        unnamed = len({row.category for row in level} - {row.category for row in shown})
        told.append(_leading(analysis, kind, shown, unnamed, rivals[0]))
        named += [row.category for row in shown]
        if level:
            break
    return told, named


def _costs_more(row: Any, rival: Any) -> bool:
    """Even if the rival has as many more complaints as its range allows."""
    return bool(row.least_loss > rival.most_loss)


def _leads(analysis: Analysis, row: Any, rival: Any) -> bool:
    """By cost, or by a share whose range is clear of the rival's and that is no accident."""
    if row.low <= rival.high:
        return _costs_more(row, rival)
    chances = analysis.complaint_table.chances
    gaps = chances(row.category) - chances(rival.category)
    return bool(gaps.sum() > Z * np.sqrt(gaps @ gaps)) or _costs_more(row, rival)


def _leading(
    analysis: Analysis, kind: Kind, rows: list[Any], unnamed: int, commonest: Any
) -> Finding:
    """`unnamed` counts the other categories that may be ahead of the first of these."""
    first, names = rows[0], [subject(row.category) for row in rows]
    shares = [
        f"{percent(row.estimate)} {'about' if place else 'of reviews complain about'} {name} "
        + between(row)
        for place, (row, name) in enumerate(zip(rows, names, strict=True))
    ]
    text = f"{joined(shares)}."
    lead = "Fix first" if kind == "priority" else "Then"
    if len(rows) > 1 or unnamed:
        lead = "Leading complaints" if kind == "priority" else "Other complaints"
        more = f", and {unnamed} more may be as common" if unnamed else ""
        text += f" The figures cannot say which comes first{more}; the likeliest is {names[0]}."
    text += _cost(analysis, first)
    if commonest.estimate > first.estimate and _costs_more(first, commonest):
        text += f" More complain about {subject(commonest.category)}, but that costs less."
    text += _parts(analysis, first)
    listed = "; ".join(names) if " and " in "".join(names) else joined(names)
    title = f"{lead}: {listed}"
    return Finding(kind, "bad", title, text, first.category, "negative", measure="reviews")


def _cost(analysis: Analysis, row: Any) -> str:
    if np.isnan(row.loss):
        return ""
    nps, cost = analysis.source.columns.nps, row.loss
    mean = np.nanmean(scores(analysis, nps=nps))
    lead = f" Complaints about {subject(row.category)} take about"
    if nps:
        points = f"{cost:.0f}" if cost >= 2 else f"{cost:.1f}"
        return f"{lead} {points} points off the NPS of {mean:+.0f}."
    points = f"{cost:.2f}" if cost >= 0.01 else f"{cost:.1g}"
    return f"{lead} {points} off the average rating of {mean:.1f}."


def _parts(analysis: Analysis, row: Any) -> str:
    """To be told to fix the laptop is no use without being told what about it."""
    codes = analysis.ids.get(row.category, ())
    if analysis.scheme.kind != "model" or len(codes) < 2:
        return ""
    fine = analysis.at_level("category")
    table = fine.complaints(None, [code for code in codes if is_specific(fine, code)])
    table = table[table["counted"] >= _LEAST_PART * row.counted].nlargest(2, "estimate")
    names = [name for name in map(subject, table["category"]) if name != subject(row.category)]
    return f" Among them: {joined(names)}." if names else ""


def _on_opinions(kind: Kind, title: str, row: Any, side: str) -> Finding:
    name, share = subject(row.category), percent(getattr(row, side))
    text = f"{share} of {row.n:,.0f} opinions on {name} are {side} {between(row, side)}."
    tone: Tone = "good" if side == "positive" else "bad"
    return Finding(kind, tone, title.format(name), text, row.category, side)


def _nothing_to_fix(rows: list[Any], every: list[Any]) -> Iterator[Finding]:
    """That all is well is told only where nothing says otherwise."""
    scant = [row for row in rows if row.few_opinions and row.counted]
    solid = [row for row in rows if not row.few_opinions]
    scattered = sum(row.counted for row in scant)
    if not solid or any(map(_is_blamed, scant)) or _is_many(scattered, rows[0].reviews):
        yield _too_few(sorted((row for row in rows if row.counted), key=lambda row: -row.counted))
    else:
        yield _calm(solid[0], is_alarmed=any(map(_is_blamed, every)))
    verdicts = [row for row in every if not row.specific and row.category != OTHER]
    if damning := [row for row in verdicts if not row.few_opinions and row.negative_low > 0.5]:
        yield _on_opinions("overall", "Overall: mostly negative", damning[0], "negative")


def _is_many(complaints: int, reviews: int) -> bool:
    return complaints >= max(_WORTH_FIXING * reviews, _FEWEST_BLAMING)


def _calm(row: Any, *, is_alarmed: bool) -> Finding:
    name = subject(row.category)
    text = f"{percent(row.estimate)} of reviews complain about {name} {between(row)}."
    if row.counted < _FEWEST_BLAMING:
        count = ("None", "Only one", "Only two")[row.counted]
        text = f"{count} of the {counted(row.reviews, 'review')} "
        text += f"{'are' if row.counted == 2 else 'is'} read as complaining about {name}."
    title = "No one thing stands out to fix" if is_alarmed else "Nothing urgent to fix"
    tone: Tone = "neutral" if is_alarmed else "good"
    side = "negative" if row.counted else None
    return Finding("priority", tone, title, text, row.category, side, measure="reviews")


def _too_few(blamed: list[Any]) -> Finding:
    """What little there is, as plain counts."""
    if not blamed:
        text = f"No specific category has the {FEW_OPINIONS} opinions that a finding needs. "
        text += "Read the sentences, or add more reviews."
        return Finding("few", "neutral", "Too few opinions to conclude", text)
    named = [f"{subject(row.category)} ({counted(row.counted, 'review')})" for row in blamed]
    more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
    text = f"The complaints so far: {', '.join(named[:_MOST_NAMED])}{more}."
    title = "Too few complaints to say what to fix"
    return Finding("few", "neutral", title, text, blamed[0].category, "negative")
