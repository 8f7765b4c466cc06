"""A ranked list of bars that fits a phone.

A name stands above its bar, and the figures stand in margins of so many pixels, so that only the
bars give way as the page narrows.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core.charts.style import FAINT, GREY, Spec, figure, plain
from absq_core.insights.wording import told_apart

MARKS = {"worse": "▼ worse", "better": "▲ better"}
MOST_ROWS = 24
_BAR_WIDTH = 0.36
_FEWEST_BEST = 4
_ROW_HEIGHT = 46
_BAR_AT, _NAME_AT = 0.3, 0.42  # in rows: up from a row's foot, and up from its bar
_LONGEST_NAME = 34
_EDGE = 4
_WHISKER = {"color": "#9aa3b1", "thickness": 1.5, "width": 3}  # shows on a bar, on white and black


class Column(NamedTuple):
    head: str
    cells: Sequence[str]
    width: int = 62
    side: Literal["left", "right"] = "right"


def names(texts: Sequence[str], verdicts: Sequence[str] | None = None) -> list[str]:
    marks = map(MARKS.get, [""] * len(texts) if verdicts is None else verdicts)
    return [
        plain(name) + (f"  <b>{mark}</b>" if mark else "")
        for name, mark in zip(told_apart(texts, _LONGEST_NAME), marks, strict=True)
    ]


def both_ends(rows: pd.DataFrame) -> tuple[pd.DataFrame, str, int | None]:
    """Of groups ranked from the worst: those to draw, a note that says so, and `cut`."""
    if len(rows) <= MOST_ROWS:
        luck = ", allowing for the luck of small groups" if "verdict" in rows else ""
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
    traces: Sequence[Spec],
    columns: Sequence[Column],
    xaxis: Spec,
    cut: int | None = None,
) -> go.Figure:
    """Row `i` is at `y = i`. `cut` is the row above which some were left out."""
    margins, figures = {"left": _EDGE, "right": _EDGE}, []
    for column in columns:
        margins[column.side] += column.width
        figures += _cells(column, margins[column.side] - _EDGE)
    margins["left"] = max(margins["left"], 3 * _EDGE)  # room for half of the first tick's label
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    rules = [
        rule | dict.fromkeys(("y0", "y1"), row - 1 + _BAR_AT) | {"line": _rule(row == cut)}
        for row in range(len(labels))
    ]
    chart = figure(
        title,
        reading,
        traces,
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
            "ticklabelstandoff": _EDGE - margins["left"],
            "ticklabeloverflow": "allow",
            "automargin": False,
            "showgrid": False,
        },
        annotations=figures,
        shapes=rules,
    )
    chart.layout.margin.update(l=margins["left"], r=margins["right"])
    return chart


def bars(
    name: str,
    shares: pd.DataFrame,
    *,
    marker: Spec,
    few: pd.Series,
    clicks: list[list[str]],
    hovers: list[str],
    reach: float,
) -> list[Spec]:
    """Of the columns `estimate`, `low` and `high`. They go left if the axis's `reach` does."""
    share = shares["estimate"]
    above, below = shares["high"] - share, share - shares["low"]
    if reach < 0:
        share, above, below = -share, below, above
    row = {"type": "bar", "orientation": "h", "customdata": clicks}
    row |= {"hovertext": hovers, "hoverinfo": "text"}
    # Unseen, so that the whole row answers a pointer, however short its bar.
    whole = {"x": [reach] * len(share), "width": 1, "offset": _BAR_AT - 1, "opacity": 0}
    hatching = {"shape": np.where(few, "/", "").tolist(), "solidity": 0.5, "size": 6}
    seen = {
        "name": name,
        "x": share.tolist(),
        "width": _BAR_WIDTH,
        "marker": marker | {"pattern": hatching, "line": {"width": 0}},
        "error_x": _WHISKER | {"array": above.tolist(), "arrayminus": below.tolist()},
    }
    return [row | whole, row | seen]


def _rule(marks_cut: bool) -> Spec:
    if marks_cut:
        return {"color": GREY, "width": 1.5, "dash": "dash"}
    return {"color": FAINT, "width": 0.7}


def _cells(column: Column, reach: int) -> list[Spec]:
    """In a column: at the end of a wide interval, a figure would seem to be that end's."""
    place: Spec = {"xref": "paper", "x": 1, "xanchor": "right", "xshift": reach}
    if column.side == "left":
        place = {"xref": "paper", "x": 0, "xanchor": "left", "xshift": -reach}
    head = {"text": column.head, "yref": "paper", "y": 1, "yanchor": "bottom"}
    cells = [{"text": text, "y": row} for row, text in enumerate(column.cells) if text]
    return [place | one for one in (head | {"font": {"color": GREY, "size": 12}}, *cells)]
