"""One category's shares over time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core.categories.codes import category_name
from absq_core.charts.panels import share_axis
from absq_core.charts.rankings import by_sentiment, hover
from absq_core.charts.rows import MARKS
from absq_core.charts.style import COLOURS, GREY, Spec, empty, figure
from absq_core.corpus import SENTIMENTS
from absq_core.insights.findings.finding import Finding
from absq_core.insights.wording import roughly
from absq_core.quantification.tables import FEW_OPINIONS

_MARKS = (
    "the shade is the likely range{}, a dotted line rests on few {}, and only a change marked ▼ or "
    "▲ is more than chance."
)
# Not the triangles of other charts, which here flag a change.
_SHAPES = {"positive": "diamond", "neutral": "circle", "negative": "square"}
_MOST_PERIODS = 520
_WORDED_FLAGS_ACROSS = 12  # how many fit side by side on a narrow page
_DAY = 86_400_000  # a date axis measures in milliseconds


class _Kind(NamedTuple):
    title: str
    reading: str
    unit: str
    lines: tuple[str, ...]
    rows: Callable[[pd.DataFrame, str], pd.DataFrame]
    hover: Callable[[str, pd.Series], str]


def _complaint_rows(table: pd.DataFrame, category: str) -> pd.DataFrame:
    names = {"estimate": "negative", "low": "negative_low", "high": "negative_high", "reviews": "n"}
    rows = table[table["category"] == category].set_index("period").rename(columns=names)
    return rows.assign(few_opinions=rows["n"] < FEW_OPINIONS)


def _complaint_hover(period: str, row: pd.Series) -> str:
    return (
        f"<b>{period}</b><br>{row['negative']:.0%} complain, between {row['negative_low']:.0%} "
        f"and {row['negative_high']:.0%}<br>Reviews: {row['n']:,}"
    )


_SHARES = _Kind(
    "{} over time",
    "Each line is one sentiment's share; " + _MARKS.format(" of the negative one", "opinions"),
    "opinions",
    SENTIMENTS,
    partial(by_sentiment, key="period"),
    hover,
)
_COMPLAINTS = _Kind(
    "{}: complaints over time",
    "The line is the share that complain; " + _MARKS.format("", "reviews"),
    "reviews",
    ("negative",),
    _complaint_rows,
    _complaint_hover,
)


def trend(
    table: pd.DataFrame, *, category: str | None = None, change: Finding | None = None
) -> go.Figure:
    """One category in each period of `insights.trend` or `complaint_trend`; by default its first.

    `change`, from `insights.change`, marks the date since which it has been worse or better.

    >>> trend(insights.trend(analysis, "month"), category="SERVICE#GENERAL").show()
    """
    category = category or next(iter(table["category"]), "")
    kind = _SHARES if "sentiment" in table else _COMPLAINTS
    title = kind.title.format(category_name(category) or "Sentiment")
    every = kind.rows(table, category)
    if not every["n"].any():
        return empty(title, kind.reading, "There are no dated opinions to show.")
    rows = every.tail(_MOST_PERIODS)
    rows = rows.assign(
        x=(rows["start"] + (rows["end"] - rows["start"]) / 2).dt.strftime("%Y-%m-%d"),
        hover=[kind.hover(str(name), row) if row["n"] else "" for name, row in rows.iterrows()],
    )
    # Periods with few opinions swing wildly, and must not be what catches the eye.
    solid = rows.assign(**{name: rows[name].mask(rows["few_opinions"]) for name in kind.lines})
    top = 1.0 if kind is _SHARES else max(rows["negative_high"].max(), 0.05)
    days = (rows["end"].iloc[0] - rows["start"].iloc[0]).days + 1
    volume = {
        "type": "bar",
        "yaxis": "y2",
        "x": rows["x"].tolist(),
        "y": rows["n"].tolist(),
        "width": 0.7 * days * _DAY,
        "marker": {"color": "rgba(128,138,153,0.45)", "line": {"width": 0}},
        "customdata": [[name, ""] for name in rows.index],
        "hovertext": rows["hover"].tolist(),
        "hoverinfo": "text",
        "showlegend": False,
    }
    flags, since = _flags(rows), _since(change, rows)
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    rule["line"] = {"color": GREY, "width": 1, "dash": "dot"}
    ticks = rows.iloc[:: len(rows) // 9 + 1]
    label = "%Y Q%q" if days > 31 else "%b %Y" if days > 7 else "%d %b %Y"
    return figure(
        title,
        kind.reading,
        [
            # The positive share's band would mirror this one, and hide both lines.
            *(_band("negative", own) for own in (rows, solid)),
            *(_line(name, solid) for name in kind.lines),
            *(_marks(name, rows) | {"showlegend": kind is _SHARES} for name in kind.lines),
            volume,
        ],
        height=380,
        uses_checks=True,
        note=f"The last {len(rows)} of {len(every):,} periods" * (len(every) > len(rows)),
        xaxis={
            "type": "date",
            "anchor": "y2",
            "showgrid": False,
            "tickvals": ticks["x"].tolist(),
            "ticktext": ticks["start"].dt.to_period("D").dt.strftime(label).tolist(),
        },
        yaxis=share_axis(f"Share of {kind.unit}", step=0.25 if top > 0.5 else 0.05)
        | {"domain": [0.2, 1], "range": [-0.03 * top, (1.1 if since else 1.03) * top]},
        yaxis2={
            "domain": [0, 0.14],
            "title": kind.unit.capitalize(),
            "tickvals": [0, rows["n"].max()],
            "showgrid": False,
        },
        annotations=flags,
        shapes=[*(rule | {"x0": flag["x"], "x1": flag["x"]} for flag in flags), *since],
    )


def _since(change: Finding | None, rows: pd.DataFrame) -> list[Spec]:
    """A shaded stretch from a real change to the end."""
    if change is None or change.since is None or change.tone == "neutral":
        return []
    bad = change.tone == "bad"
    late = change.since > rows["start"].iloc[len(rows) // 2]
    label = {
        "text": f"<b>{MARKS['worse' if bad else 'better']} since {roughly(change.since)}</b>",
        "textposition": "top right" if late else "top left",
        "font": {"size": 13},
    }
    colour = COLOURS["negative" if bad else "positive"]
    ends = {"x0": max(change.since, rows["start"].iloc[0]), "x1": rows["end"].iloc[-1]}
    strip = {"type": "rect", "yref": "paper", "y0": 0.2, "y1": 1, "layer": "below"}
    strip |= {name: f"{end:%Y-%m-%d}" for name, end in ends.items()}
    # It stops short of the label, which on a phone is wider than the stretch.
    edge = strip | {"type": "line", "x1": strip["x0"], "y1": 0.93}
    edge["line"] = {"color": colour, "width": 2}
    return [
        strip | {"fillcolor": "rgba(128,138,153,0.1)", "line": {"width": 0}, "label": label},
        edge,
    ]


def _flags(rows: pd.DataFrame) -> list[Spec]:
    """Arrows alone, where two flags are too close for their words."""
    flagged = rows["verdict"].isin(MARKS)
    crowded = (np.diff(np.flatnonzero(flagged)) < len(rows) / _WORDED_FLAGS_ACROSS).any()
    return [
        {"x": row.x, "yref": "paper", "y": 1, "yanchor": "bottom"}
        | {"text": f"<b>{MARKS[row.verdict][: 1 if crowded else None]}</b>"}
        for row in rows[flagged].itertuples()
    ]


def _line(sentiment: str, rows: pd.DataFrame) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": rows["x"].tolist(),
        "y": rows[sentiment].tolist(),
        "line": {"color": COLOURS[sentiment], "width": 1.5 if sentiment == "neutral" else 3},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _marks(sentiment: str, rows: pd.DataFrame) -> Spec:
    share = rows[sentiment]
    # A band needs two periods in a row, so a period on its own gets a whisker instead.
    alone = share.shift(1).isna() & share.shift(-1).isna()
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": sentiment.capitalize(),
        "x": rows["x"].tolist(),
        "y": share.tolist(),
        "line": {
            "color": COLOURS[sentiment],
            "width": 1 if sentiment == "neutral" else 2,
            "dash": "dot",
        },
        "marker": {
            "color": COLOURS[sentiment],
            "symbol": [_SHAPES[sentiment] + "-open" * few for few in rows["few_opinions"].tolist()],
            "size": (6 if sentiment == "neutral" else 9) - 2 * (len(rows) > 60),
        },
        "error_y": {
            "array": (rows[f"{sentiment}_high"] - share).where(alone).tolist(),
            "arrayminus": (share - rows[f"{sentiment}_low"]).where(alone).tolist(),
            "color": COLOURS[sentiment],
            "thickness": 1,
            "width": 3,
            "visible": sentiment == "negative",
        },
        "customdata": [[name, sentiment] for name in rows.index],
        "hovertext": rows["hover"].tolist(),
        "hoverinfo": "text",
    }


def _band(sentiment: str, rows: pd.DataFrame) -> Spec:
    """One closed outline for each run of periods with opinions."""
    x, y = [], []
    missing = rows[sentiment].isna()
    for _, run in rows[~missing].groupby(missing.cumsum()):
        x += [*run["x"], *run["x"][::-1], None]
        y += [*run[f"{sentiment}_high"], *run[f"{sentiment}_low"][::-1], None]
    return {
        "type": "scatter",
        "mode": "none",
        "x": x,
        "y": y,
        "fill": "toself",
        "fillcolor": COLOURS[sentiment],
        "opacity": 0.12,
        "hoverinfo": "skip",
        "showlegend": False,
    }
