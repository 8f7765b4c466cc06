"""Which findings there are, and in what order. docs/comparisons.md gives the rules."""

from collections.abc import Iterator
from typing import Any, get_args

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.scheme import OTHER
from absq_core.insights.findings import categories as statements
from absq_core.insights.findings.categories import verdict_within, with_parts
from absq_core.insights.findings.finding import Finding, Tone, with_themes
from absq_core.insights.findings.groups import where
from absq_core.insights.findings.trends import since_when
from absq_core.insights.tables.complaints import complaints
from absq_core.insights.tables.groups import default_column
from absq_core.insights.tables.ranking import overview

_WORTH_FIXING = 0.1  # of a category's opinions, negative
_WORTH_FIXING_NEXT = 0.2
_MORE_THAN_MISREADING = 0.02  # at the low end of the interval
_FEWEST_COMPLAINTS = 3
_MOST_FINDINGS = 6
# Where there are too many, these give way, from the end. The verdicts on the whole and on change
# never do.
_SPARED_LAST = ("group", "next", "other", "strength", "weakest")


def findings(analysis: Analysis, by: str | None = None) -> list[Finding]:
    """Up to six: what to fix first, where, since when, the overall verdict and what goes best.

    `by` is the column that says where; by default, the file's likeliest grouping column.

    >>> for finding in findings(analysis, "branch"):
    ...     print(finding.text)
    """
    return conclude(analysis, overview(analysis), complaints(analysis), by)


def conclude(
    analysis: Analysis, ranking: pd.DataFrame, complaining: pd.DataFrame, by: str | None
) -> list[Finding]:
    """From the tables of `overview` and `complaints`."""
    names = {"estimate": "complaining", "low": "complaining_low", "high": "complaining_high"}
    table = ranking.merge(complaining.rename(columns=names), on="category")
    rows = sorted(table[table["specific"]].itertuples(), key=_need, reverse=True)
    rest = sorted(
        table[~table["specific"]].itertuples(), key=lambda row: (row.few_opinions, -row.negative)
    )
    verdicts = [row for row in rest if row.category != OTHER]
    other = [row for row in rest if row.category == OTHER]
    solid = [row for row in rows if not row.few_opinions]

    fixes = list(_what_to_fix(analysis, solid))
    if analysis.level != "category":
        fixes = with_parts(fixes, analysis)
    found = fixes[:1]
    followed = [row.category for row in solid + verdicts + other if not row.few_opinions]
    if set(followed) - {OTHER}:  # alone, it has no subject that could differ or change
        if by := by or default_column(analysis):
            found += where(analysis, by, followed)
        if analysis.reviews["date"].notna().any():
            found.append(since_when(analysis, by, followed))
    found += fixes[1:]
    found += [statements.unfiled(row) for row in other if _is_much(row, solid)]
    found += [statements.overall(verdicts)] if verdicts else verdict_within(analysis)
    found += _strength(solid, found)
    if not fixes:
        found.insert(0, _nothing_to_name(rows, other, verdicts, found))
    return [with_themes(finding, analysis) for finding in _leading(found)]


def _is_problem(row: Any) -> bool:
    return _is_blamed(row) and row.negative_low >= _MORE_THAN_MISREADING


def _is_blamed(row: Any) -> bool:
    return row.negative >= _WORTH_FIXING and round(row.n * row.negative) >= _FEWEST_COMPLAINTS


def _need(row: Any) -> tuple[bool, float, float]:
    """The rating that it costs, where that is more than chance, and then its complaints."""
    return _is_problem(row), row.cost if row.cost > 0 else 0, _weight(row)


def _weight(row: Any) -> float:
    """A category that is mostly praised does not come first on its size alone."""
    return row.complaining * min(row.negative, 0.5)


def _what_to_fix(analysis: Analysis, solid: list[Any]) -> Iterator[Finding]:
    problems = [row for row in solid if _is_problem(row)]
    if not problems:
        return
    first, *others = problems
    yield statements.priority(first, solid, analysis.reviews["rating"].mean())
    # The first finding has already accounted for any that more complain of than of its own.
    rivals = [row for row in solid if row.complaining < first.complaining]
    weakest = max(problems, key=lambda row: row.negative)
    second = [row for row in others[:1] if row.negative >= _WORTH_FIXING_NEXT or row.cost > 0]
    yield from (statements.runner_up(row, rivals) for row in second)
    # Where even the leading category is mostly negative, one more so is no news.
    is_news = first.negative < min(weakest.negative_low, 0.5)
    if is_news and not any(row is weakest for row in second):
        yield statements.weakest(weakest)


def _is_much(other: Any, solid: list[Any]) -> bool:
    most = max((row.complaining for row in solid), default=0)
    return _is_problem(other) and not other.few_opinions and other.complaining >= most / 2


def _strength(solid: list[Any], found: list[Finding]) -> list[Finding]:
    blamed = {one.category for one in found if one.tone == "bad" and one.kind != "group"}
    praised = [row for row in solid if row.positive_low > 0.5 and row.category not in blamed]
    # A little weight on volume keeps a niche from beating a strength that everyone mentions.
    best = max(praised, key=lambda row: row.n**0.1 * row.positive_low, default=None)
    return [statements.strength(best)] if best else []


def _nothing_to_name(
    rows: list[Any], other: list[Any], verdicts: list[Any], found: list[Finding]
) -> Finding:
    """In place of what to fix first: that all is well, only where nothing says otherwise."""
    solid = [row for row in rows if not row.few_opinions]
    scant = [row for row in rows + other if row.few_opinions]
    scattered = sum(row.n * row.negative for row in scant) >= max(
        _WORTH_FIXING * sum(row.n for row in rows + other), _FEWEST_COMPLAINTS
    )
    if not solid or scattered or any(map(_is_blamed, scant)):
        return statements.too_few(scant, judged=bool(solid))
    alarmed = any(one.tone == "bad" for one in found) or any(
        map(_is_blamed, solid + verdicts + other)
    )
    return statements.calm(max(solid, key=lambda row: row.complaining), alarmed=alarmed)


def _leading(found: list[Finding]) -> list[Finding]:
    """What needs acting on, or the complaints so far; what goes well; then what shows nothing."""
    spare = [one for one in found if one.kind in _SPARED_LAST]
    spare.sort(key=lambda one: (one.tone == "neutral", _SPARED_LAST.index(one.kind)), reverse=True)
    dropped = spare[: max(len(found) - _MOST_FINDINGS, 0)]
    kept = [one for one in found if one not in dropped]
    return sorted(kept, key=_place)


def _place(finding: Finding) -> int:
    names_complaints = finding.kind == "few" and finding.category
    return get_args(Tone).index("bad" if names_complaints else finding.tone)
