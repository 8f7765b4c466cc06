"""A ranked list of bars that fits a phone.

A name stands above its bar, and the figures stand in margins of so many pixels, so that only the
bars give way as the page narrows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core.charts.style import FAINT, GREY, Spec, figure, plain
from absq_core.insights.wording import told_apart

MARKS = {"worse": "▼ worse", "better": "▲ better"}
MOST_ROWS = 24
BAR_WIDTH = 0.36
_FEWEST_BEST = 4
_ROW_HEIGHT = 46
_BAR_AT, _NAME_AT = 0.3, 0.42  # in rows: up from a row's foot, and up from its bar
_LONGEST_NAME = 34
_EDGE = 4
_WHISKER = "#9aa3b1"  # shows on a bar, on white and on black


class Column(NamedTuple):
    head: str
    cells: Sequence[str]
    width: int = 62
    left: bool = False


def names(texts: Sequence[str], verdicts: Sequence[str] | None = None) -> list[str]:
    marks = map(MARKS.get, [""] * len(texts) if verdicts is None else verdicts)
    return [
        plain(name) + (f"  <b>{mark}</b>" if mark else "")
        for name, mark in zip(told_apart(texts, _LONGEST_NAME), marks, strict=True)
    ]


def both_ends(rows: pd.DataFrame) -> tuple[pd.DataFrame, str, int | None]:
    """Of groups ranked from the worst: those to draw, a note that says so, and `cut`."""
    if len(rows) <= MOST_ROWS:
        luck = ", allowing for the luck of small groups" * ("verdict" in rows)
        return rows, f"Worst first{luck}", None
    # Every group that is really worse matters more than the last of the best.
    worse = np.flatnonzero(rows.get("verdict", pd.Series(dtype=str)) == "worse").max(initial=0) + 1
    top = int(np.clip(worse, MOST_ROWS // 2, MOST_ROWS - _FEWEST_BEST))
    note = f"The {top} worst and the {MOST_ROWS - top} best of {len(rows):,}, allowing for size"
    if "verdict" in rows and (count := (rows["verdict"] == "worse").sum()):
        note += f"; {count:,} marked worse in all"
    return pd.concat([rows.head(top), rows.tail(MOST_ROWS - top)]), note, top


def ranking(
    title: str,
    reading: str,
    note: str,
    *,
    labels: Sequence[str],
    bars: Sequence[Spec],
    columns: Sequence[Column],
    xaxis: Spec,
    cut: int | None = None,
) -> go.Figure:
    """Row `i` is at `y = i`. `cut` is the row above which some were left out."""
    margins, figures = {True: _EDGE, False: _EDGE}, []
    for column in columns:
        margins[column.left] += column.width
        figures += _cells(column, margins[column.left] - _EDGE)
    margins[True] = max(margins[True], 3 * _EDGE)  # room for half of the first tick's label
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    rules = [
        rule | dict.fromkeys(("y0", "y1"), row - 1 + _BAR_AT) | {"line": _rule(row == cut)}
        for row in range(len(labels))
    ]
    chart = figure(
        title,
        reading,
        bars,
        height=_ROW_HEIGHT * len(labels),
        note=note,
        uses_checks=True,
        showlegend=False,
        barmode="overlay",
        xaxis={"tickfont": {"color": GREY, "size": 12}, "showgrid": False, "tickangle": 0} | xaxis,
        yaxis={
            "tickvals": [row - _NAME_AT for row in range(len(labels))],
            "ticktext": list(labels),
            "range": [len(labels) - 1 + _BAR_AT, _BAR_AT - 1],
            "ticklabelposition": "inside",
            "ticklabelstandoff": _EDGE - margins[True],
            "ticklabeloverflow": "allow",
            "automargin": False,
            "showgrid": False,
        },
        annotations=figures,
        shapes=rules,
    )
    chart.layout.margin.update(l=margins[True], r=margins[False])
    return chart


def whole_row(bars: Spec, reach: float) -> Spec:
    """Unseen, so that the whole row answers a pointer, however short its bar."""
    row = {name: bars[name] for name in ("type", "orientation", "customdata", "hovertext")}
    size = {"x": [reach] * len(bars["x"]), "width": 1, "offset": _BAR_AT - 1}
    return row | size | {"opacity": 0, "hoverinfo": "text"}


def whiskers(outward: list[float], inward: list[float]) -> Spec:
    return {"array": outward, "arrayminus": inward, "color": _WHISKER, "thickness": 1.5, "width": 3}


def _rule(marks_cut: bool) -> Spec:
    if marks_cut:
        return {"color": GREY, "width": 1.5, "dash": "dash"}
    return {"color": FAINT, "width": 0.7}


def _cells(column: Column, reach: int) -> list[Spec]:
    """In a column: at the end of a wide interval, a figure would seem to be that end's."""
    place: Spec = {"xref": "paper", "x": 1, "xanchor": "right", "xshift": reach}
    if column.left:
        place = {"xref": "paper", "x": 0, "xanchor": "left", "xshift": -reach}
    head = {"text": column.head, "yref": "paper", "y": 1, "yanchor": "bottom"}
    cells = [{"text": text, "y": row} for row, text in enumerate(column.cells) if text]
    return [place | one for one in (head | {"font": {"color": GREY, "size": 12}}, *cells)]
