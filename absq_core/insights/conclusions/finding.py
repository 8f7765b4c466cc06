"""One finding, and the reviews and themes that it points to."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.insights.tables.parts import Measure
from absq_core.insights.tables.problems import problems
from absq_core.insights.wording import kept_apart

Kind = Literal["priority", "group", "change", "weakest", "next", "overall", "strength", "few"]
Tone = Literal["bad", "good", "neutral"]
_THEMES = 3


class Theme(NamedTuple):
    name: str
    reviews: int
    example: str


@dataclass(frozen=True)
class Finding:
    kind: Kind
    tone: Tone
    # All text is plain, and can hold the file's own: escape it for Markdown or HTML.
    title: str
    text: str
    # What it points to, where it does.
    category: str | None = None
    sentiment: str | None = None
    by: str | None = None
    group: str | None = None
    since: pd.Timestamp | None = None
    measure: Measure = "opinions"
    themes: tuple[Theme, ...] = ()  # the commonest in what it points to; `text` ends with them

    @property
    def brief(self) -> str:
        """`text` without the themes, for a page that lists them itself."""
        return self.text.removesuffix(_most_often(self.themes))

    @property
    def is_of_part(self) -> bool:
        """Whether it is about a group or a time, whose themes may not be the whole file's."""
        return self.group is not None or self.since is not None


def behind(finding: Finding, analysis: Analysis) -> Analysis:
    """The reviews that a finding is about."""
    if finding.by and finding.group is not None:
        return analysis.filter(groups={finding.by: [finding.group]})
    return analysis if finding.since is None else analysis.filter(start=finding.since)


def with_themes(finding: Finding, analysis: Analysis) -> Finding:
    if not finding.sentiment:
        return finding
    table = problems(behind(finding, analysis), finding.category, finding.sentiment, top=_THEMES)
    found = tuple(Theme(row.problem, row.reviews, row.quotes[0]) for row in table.itertuples())
    return replace(finding, text=finding.text + _most_often(found), themes=found)


def _most_often(found: tuple[Theme, ...]) -> str:
    if not found:
        return ""
    # No counts: those of one category or group would contradict the list of problems.
    named = (f"“{kept_apart(one.name)}”" for one in found)
    return f" Most often: {', '.join(named)}."
