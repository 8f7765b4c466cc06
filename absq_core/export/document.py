"""The report: one HTML file that opens offline and is fit to print."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, StrictUndefined
from plotly.offline import get_plotlyjs

from absq_core import charts
from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.charts.rows import MARKS
from absq_core.export.appendix import appendix
from absq_core.export.contents import Contents
from absq_core.export.provenance import Provenance
from absq_core.export.quotes import quotes
from absq_core.insights import complaint_trend, differences
from absq_core.insights.findings.additions import what_changed
from absq_core.insights.findings.finding import Finding, behind
from absq_core.insights.findings.trends import changes
from absq_core.insights.tables.periods import usable_dates
from absq_core.insights.wording import roughly
from absq_core.readers.wording import counted, day

_SCANT_CATEGORIES = 4  # quoted, where there are too few opinions for findings
_FOCUS_CATEGORIES = 2  # compared, and followed over time


@dataclass(frozen=True)
class _Section:
    figures: list[go.Figure]
    note: str = ""
    verdicts: Sequence[Finding] = ()  # one to a figure, or none


def report(analysis: Analysis, group_by: str | None = None, period: str | None = None) -> str:
    """Findings, overview, themes, groups and trend, and the quantifiers in an appendix, as HTML.

    >>> Path("report.html").write_text(report(analysis, "branch", "month"), "utf-8")
    """
    return render(Contents(analysis, group_by, period))


def render(contents: Contents) -> str:
    analysis = contents.analysis
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "name": category_name,
        "reading": charts.how_to_read,
        "spec": _spec,
        "counted": counted,
    }
    own = files(__package__)
    return environment.from_string((own / "report.html.jinja").read_text("utf-8")).render(
        style=(own / "report.css").read_text("utf-8"),
        plotly=get_plotlyjs(),
        contents=contents,
        analysis=analysis,
        marked=Provenance(analysis).chart,
        changes=what_changed(analysis),
        dates=_date_range(analysis),
        overview=[charts.complaints(contents.complaints), charts.overview(contents.overview)],
        evidence=_evidence(contents),
        groups=_groups(contents),
        trend=_trend(contents),
        appendix=appendix(analysis),
    )


def _spec(figure: go.Figure) -> str:
    """JSON that cannot end its script element, whatever text it holds."""
    return figure.to_json().replace("<", "\\u003c")


def _date_range(analysis: Analysis) -> str:
    dates = usable_dates(analysis).dropna()
    ends = (dates.min(), dates.max()) if len(dates) else ()
    return " to ".join(dict.fromkeys(map(day, ends)))


def _evidence(contents: Contents) -> list[dict[str, Any]]:
    """What people said about each finding or, with too few for any, about each category."""
    topics = [one for one in contents.findings if one.sentiment and one.kind != "few"]
    if any(one.kind == "few" for one in contents.findings):
        topics += [
            Finding("few", "neutral", "", "", name, side)
            for name in contents.focus[:_SCANT_CATEGORIES]
            for side in ("negative", "positive")
            if (name, side) not in [(one.category, one.sentiment) for one in topics]
        ]
    blocks = []
    used: set[str] = set()
    for topic in topics:
        analysis = behind(topic, contents.analysis)
        if quoted := quotes(analysis, topic.category, topic.sentiment, contents.by, used=used):
            used.update(quote.sentence for quote in quoted)
            scope = topic.group if topic.since is None else f"since {roughly(topic.since)}"
            blocks.append({"topic": topic, "scope": scope, "quotes": quoted})
    return blocks


def _groups(contents: Contents) -> _Section | None:
    table, complaining, by = contents.groups, contents.group_complaints, contents.by
    if table is None or complaining is None or by is None or complaining["group"].nunique() < 2:
        return None
    shown = _shown(contents, table, "group")
    figures = [charts.complaints(complaining, category=name, by=by) for name in shown]
    gaps = differences(complaining[~complaining["category"].isin(shown)])
    if gaps["verdict"].isin(MARKS).any():
        figures.append(charts.differences(gaps, by=by))
    # The two measures can mark different groups, so the one that the finding counts comes first.
    by_opinions = any(
        one.kind == "group" and one.measure == "opinions" for one in contents.findings
    )
    figures.insert(
        0 if by_opinions else len(figures), charts.groups(table, category=shown[0], by=by)
    )
    note = (
        "The charts of complaints and of sentiment can mark different ones: a subject can come "
        "up seldom, and be disliked whenever it does."
    )
    return _Section(figures, f"{note} {_part_of(len(shown), len(contents.focus))}")


def _trend(contents: Contents) -> _Section | None:
    table = contents.trend
    if table is None or table["period"].nunique() < 2:
        return None
    shown = _shown(contents, table, "change")
    verdicts = changes(contents.analysis, shown, contents.by)
    figures = []
    for name, verdict in zip(shown, verdicts, strict=True):
        by_reviews = verdict.measure == "reviews"
        own = complaint_trend(contents.analysis, contents.step, [name]) if by_reviews else table
        figures.append(charts.trend(own, category=name, change=verdict))
    note = f"{contents.trend_caveats} {_part_of(len(shown), len(contents.focus))}"
    return _Section(figures, note, verdicts)


def _shown(contents: Contents, table: pd.DataFrame, kind: str) -> list[str]:
    """The category that the finding of this kind is about, then the next in importance."""
    pointed = [one.category for one in contents.findings if one.kind == kind and one.category]
    held = set(table["category"].unique())
    names = [name for name in dict.fromkeys([*pointed, *contents.focus]) if name in held]
    return names[:_FOCUS_CATEGORIES]


def _part_of(shown: int, total: int) -> str:
    return f"Shown here: {shown} of the {total} categories." if shown < total else ""
