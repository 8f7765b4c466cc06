"""What every chart has in common: colours, template, heading, scope, and text that stays text."""

import html
import textwrap
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import plotly.graph_objects as go

from absq_core.analysis import Analysis
from absq_core.insights.wording import shortened

P = ParamSpec("P")
Spec = dict[str, Any]  # a trace, an axis, a shape or an annotation
STORED = "Stored test results"

# Blue against orange survives every common kind of colour blindness. These, and the greys, are
# mid-tones, so that a page needs to change only the text and the background to go dark.
COLOURS = {"positive": "#2878bd", "neutral": "#a6adb8", "negative": "#d1581f"}
SYMBOLS = {"positive": "triangle-up", "neutral": "circle", "negative": "triangle-down"}
ACCENT = "#0f8b80"
GREY = "#788190"
FAINT = "rgba(128,138,153,0.2)"
_TITLE_DEPTH = 26
_HEADING_HEIGHT = 96
_LINE_HEIGHT = 17
_FOOT_HEIGHT = 36
_LONGEST_NOTE = 130

_AXIS = {
    "gridcolor": FAINT,
    "zeroline": False,
    "automargin": True,
    "fixedrange": True,
}
# Importing Streamlit swaps Plotly's default template for placeholders that export as black.
_TEMPLATE = {
    "layout": {
        "font": {"family": "Helvetica, Arial, sans-serif", "color": "#1d2530"},
        "paper_bgcolor": "white",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hovermode": "closest",
        "hoverlabel": {
            "align": "left",
            "bgcolor": "#1d2530",
            "bordercolor": GREY,
            "font": {"color": "white", "size": 13},
        },
        "annotationdefaults": {"showarrow": False},
    }
}


def plain(text: object, most: int = 60) -> str:
    """One line that Plotly shows as it is, with no tag, formula or template filled in."""
    line = shortened(str(text), most)
    return html.escape(line, quote=False).replace("$", "&#36;").replace("{", "&#123;")


def wrapped(text: str) -> str:
    """A sentence for a hover box, which does not wrap by itself."""
    lines = textwrap.wrap(text[:1000], 60, max_lines=5, placeholder=" …")
    return "<br>".join(map(plain, lines))


def figure(
    title: str,
    reading: str,
    traces: Sequence[Spec],
    *,
    height: int,
    note: str = "",
    uses_checks: bool = False,
    **layout: Any,
) -> go.Figure:
    """`height` is that of the plotting area, and `reading` says how to read the chart."""
    total = _HEADING_HEIGHT + height + _FOOT_HEIGHT
    heading: Spec = {
        "text": f"<b>{plain(title, 80)}</b>",
        "font": {"size": 17},
        "subtitle": {"text": _subtitle(note), "font": {"size": 13, "color": GREY}},
        "x": 0,
        "y": 1 - _TITLE_DEPTH / total,
        "yanchor": "bottom",
        "pad": {"l": 12},
    }
    legend = {
        "orientation": "h",
        "traceorder": "normal",
        "x": 0,
        "xanchor": "left",
        "y": 1 + 20 / height,
        "yanchor": "bottom",
        "bgcolor": "rgba(0,0,0,0)",
        "itemclick": False,
        "itemdoubleclick": False,
    }
    defaults = {
        "template": _TEMPLATE,
        "meta": {
            "title": title,
            "note": note.strip(),
            "reading": reading,
            "uses_checks": uses_checks,
        },
        "title": heading,
        "legend": legend,
        "font": {"size": 13},
        "height": total,
        "margin": {"l": 12, "r": 16, "t": _HEADING_HEIGHT, "b": _FOOT_HEIGHT},
        "plot_bgcolor": "rgba(0,0,0,0)",
        "dragmode": False,
    }
    for name, axis in layout.items():
        if name.startswith(("xaxis", "yaxis")):
            # On the axis itself, because Streamlit's theme overwrites the template's sizes.
            heading = {"text": axis.get("title"), "font": {"size": 13}, "standoff": 8}
            layout[name] = {"tickfont": {"size": 13}} | axis | {"title": heading}
    return go.Figure(list(traces), defaults | layout)


def _subtitle(*lines: str) -> str:
    return "<br>".join(plain(line, _LONGEST_NOTE) for line in lines if line)


def empty(title: str, reading: str, why: str = "There are no opinions to show.") -> go.Figure:
    hidden = {"visible": False}
    message = {"text": why, "xref": "paper", "yref": "paper", "y": 1, "font": {"color": GREY}}
    return figure(title, reading, [], height=30, xaxis=hidden, yaxis=hidden, annotations=[message])


def with_scope(chart: go.Figure, analysis: Analysis, *, with_checks: bool = True) -> go.Figure:
    """Names any filter and checks under the title, once, for whoever meets the chart alone."""
    layout, filters = chart.layout, analysis.source.filters
    lines = [f"Only {'; '.join(filters)}"] if filters else []
    if with_checks and layout.meta["uses_checks"] and (checks := analysis.checks_note):
        lines.append(checks)
    if lines and "scope" not in layout.meta:
        layout.title.subtitle.text = _subtitle(layout.meta["note"], *lines)
        layout.meta = layout.meta | {"scope": lines}
        layout.margin.t += _LINE_HEIGHT * len(lines)
        layout.height += _LINE_HEIGHT * len(lines)
        layout.title.y = 1 - _TITLE_DEPTH / layout.height
    return chart


def says_scope(draw: Callable[P, go.Figure]) -> Callable[P, go.Figure]:
    """For a chart that may be given an analysis. One of stored results owes it nothing."""

    @wraps(draw)
    def marked(*given: P.args, **options: P.kwargs) -> go.Figure:
        chart, source = draw(*given, **options), next(iter([*given, *options.values()]))
        stored = chart.layout.meta["note"].startswith(STORED)
        return with_scope(chart, source) if isinstance(source, Analysis) and not stored else chart

    return marked


def how_to_read(chart: go.Figure) -> str:
    """One plain sentence to print beside any of these charts."""
    return chart.layout.meta["reading"]


def to_html(chart: go.Figure) -> str:
    """A chart as one page that opens offline."""
    drawn = chart.to_html(full_html=False, config={"displaylogo": False, "showSendToCloud": False})
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f"<title>{html.escape(chart.layout.meta['title'])}</title>"
        '<body style="max-width:1100px;margin:2rem auto;font:14px Helvetica,Arial,sans-serif">'
        f"{drawn}<p>{html.escape(how_to_read(chart))}</p></body></html>"
    )
