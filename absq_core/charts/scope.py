"""What a chart says of the reviews behind it, for whoever meets it away from its page."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import plotly.graph_objects as go

from absq_core.analysis import Analysis
from absq_core.charts.style import STORED, TITLE_DEPTH, subtitle

P = ParamSpec("P")
_LINE_HEIGHT = 17


def with_scope(chart: go.Figure, analysis: Analysis, *, with_checks: bool = True) -> go.Figure:
    """Names any filter and checks under the chart's title, once however often asked."""
    layout, filters = chart.layout, analysis.source.filters
    lines = [f"Only {'; '.join(filters)}"] if filters else []
    if with_checks and layout.meta["uses_checks"] and (checks := analysis.checks_note):
        lines.append(checks)
    if lines and "scope" not in layout.meta:
        layout.title.subtitle.text = subtitle(layout.meta["note"], *lines)
        layout.meta = layout.meta | {"scope": lines}
        layout.margin.t += _LINE_HEIGHT * len(lines)
        layout.height += _LINE_HEIGHT * len(lines)
        layout.title.y = 1 - TITLE_DEPTH / layout.height
    return chart


def says_scope(draw: Callable[P, go.Figure]) -> Callable[P, go.Figure]:
    """For a chart that may be given an analysis. One of stored results owes it nothing."""

    @wraps(draw)
    def marked(*given: P.args, **options: P.kwargs) -> go.Figure:
        chart, source = draw(*given, **options), next(iter([*given, *options.values()]))
        stored = chart.layout.meta["note"].startswith(STORED)
        return with_scope(chart, source) if isinstance(source, Analysis) and not stored else chart

    return marked
