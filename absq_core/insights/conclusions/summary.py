"""Which findings there are, and in what order. docs/methods.md gives the rules."""

from typing import get_args

from absq_core.analysis import Analysis
from absq_core.insights.conclusions.categories import on_categories
from absq_core.insights.conclusions.finding import Finding, Tone, with_themes
from absq_core.insights.conclusions.groups import on_groups
from absq_core.insights.conclusions.trends import on_change
from absq_core.insights.tables.complaints import complaints
from absq_core.insights.tables.groups import default_column
from absq_core.insights.tables.ranking import overview

_FEWEST_COMPLAINTS = 3  # for a category to be followed by group and over time


def findings(analysis: Analysis, by: str | None = None) -> list[Finding]:
    """Up to six: what to fix, where, since when, and what goes best.

    `by` is the column that says where; by default, the file's likeliest grouping column. That no
    group stands out is told only if `by` is given.

    >>> for finding in findings(analysis, "branch"):
    ...     print(finding.text)
    """
    ranking, complaining = overview(analysis), complaints(analysis)
    worth = complaining["specific"] & (complaining["counted"] >= _FEWEST_COMPLAINTS)
    followed = complaining["category"][worth].tolist()
    first, *rest = on_categories(analysis, complaining.merge(ranking, "left", on="category"))
    followed.sort(key=lambda name: name != first.category)
    news = []
    if followed and (column := by or default_column(analysis)):
        news += on_groups(analysis, column, followed, is_asked=by is not None)
    if followed and analysis.reviews["date"].notna().any():
        news += on_change(analysis, by, followed)
    is_belied = first.tone == "good" and any(one.tone == "bad" for one in news)
    found = [*news, *rest] if is_belied else [first, *news, *rest]
    return [with_themes(one, analysis) for one in sorted(found, key=_place)]


def _place(finding: Finding) -> int:
    """What needs acting on, or the complaints so far; what goes well; then what shows nothing."""
    names_complaints = finding.kind == "few" and finding.category
    return get_args(Tone).index("bad" if names_complaints else finding.tone)
