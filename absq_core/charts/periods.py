"""One category's shares over time."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core.categories.codes import category_name
from absq_core.charts.panels import share_axis
from absq_core.charts.rankings import by_sentiment, hover
from absq_core.charts.rows import MARKS
from absq_core.charts.style import COLOURS, GREY, Spec, empty, figure
from absq_core.insights.conclusions.finding import Finding
from absq_core.insights.wording import percent, roughly
from absq_core.quantification.tables import FEW_OPINIONS

_MARKS = (
    "the shade is the likely range{}, a hollow point rests on few {}, and only a change marked "
    "▼ or ▲ is more than chance."
)
# Not the triangles of other charts, which here flag a change.
_SHAPES = {"positive": "diamond", "negative": "square"}
_ROOMY_PERIODS = 13  # beyond these, large points would run together on a phone
_TICKS = 6
_MOST_PERIODS = 520
_WORDED_FLAGS_ACROSS = 12  # how many fit side by side on a narrow page
_DAY = 86_400_000  # a date axis measures in milliseconds


def trend(
    table: pd.DataFrame, *, category: str | None = None, change: Finding | None = None
) -> go.Figure:
    """One category in each period of `insights.trend` or `complaint_trend`; by default its first.

    `change`, from `insights.change`, marks the date since which it has been worse or better.

    >>> trend(insights.trend(analysis, "month"), category="SERVICE#GENERAL").show()
    """
    category = category or next(iter(table["category"]), "")
    name, describe = category_name(category) or "Sentiment", hover
    if of_opinions := "sentiment" in table:
        # The neutral share is what the other two leave, and a third line would only cross them.
        title, unit, lines = f"{name} over time", "opinions", ["positive", "negative"]
        reading = "Each line is one sentiment's share; " + _MARKS.format(" of the negative", unit)
        every = by_sentiment(table, category, "period")
    else:
        title, unit, lines = f"{name}: complaints over time", "reviews", ["negative"]
        reading = "The line is the share that complain; " + _MARKS.format("", unit)
        every, describe = _complaint_rows(table, category), _complaint_hover
    if not every["n"].any():
        return empty(title, reading, "There are no dated opinions to show.")
    rows = every.tail(_MOST_PERIODS)
    rows = rows.assign(
        x=(rows["start"] + (rows["end"] - rows["start"]) / 2).dt.strftime("%Y-%m-%d"),
        hover=[describe(str(key), row) if row["n"] else "" for key, row in rows.iterrows()],
    )
    top = 1.0 if of_opinions else max(rows["negative_high"].max(), 0.05)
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
    ticks = rows.iloc[:: (len(rows) - 1) // _TICKS + 1]
    label = "Q%q<br>%Y" if days > 31 else "%b<br>%Y" if days > 7 else "%d %b<br>%Y"
    step = 0.25 if top > 0.6 else 0.1 if top > 0.25 else 0.05
    return figure(
        title,
        reading,
        [
            # The positive share's band would mirror this one, and hide both lines.
            _band(rows),
            *(_line(line, rows) | {"showlegend": of_opinions} for line in lines),
            volume,
        ],
        height=380,
        uses_checks=True,
        note=f"The last {len(rows)} of {len(every):,} periods" if len(every) > len(rows) else "",
        xaxis={
            "type": "date",
            "anchor": "y2",
            "tickangle": 0,
            "showgrid": False,
            "tickvals": ticks["x"].tolist(),
            "ticktext": ticks["start"].dt.to_period("D").dt.strftime(label).tolist(),
        },
        yaxis=share_axis(f"Share of {unit}", step=step)
        | {"domain": [0.2, 1], "range": [-0.03 * top, (1.1 if since else 1.03) * top]},
        yaxis2={
            "domain": [0, 0.14],
            "title": unit.capitalize(),
            "tickvals": [0, rows["n"].max()],
            "showgrid": False,
        },
        annotations=flags,
        shapes=[*(rule | {"x0": flag["x"], "x1": flag["x"]} for flag in flags), *since],
    )


def _complaint_rows(table: pd.DataFrame, category: str) -> pd.DataFrame:
    names = {"estimate": "negative", "low": "negative_low", "high": "negative_high", "reviews": "n"}
    rows = table[table["category"] == category].set_index("period").rename(columns=names)
    return rows.assign(few_opinions=rows["n"] < FEW_OPINIONS)


def _complaint_hover(label: str, row: pd.Series) -> str:
    share, low, high = (percent(row[f"negative{end}"]) for end in ("", "_low", "_high"))
    return f"<b>{label}</b><br>{share} complain, between {low} and {high}<br>Reviews: {row['n']:,}"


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
        | {"text": f"<b>{MARKS[row.verdict][0] if crowded else MARKS[row.verdict]}</b>"}
        for row in rows[flagged].itertuples()
    ]


def _line(sentiment: str, rows: pd.DataFrame) -> Spec:
    share, shape = rows[sentiment], _SHAPES[sentiment]
    # A band needs two periods in a row, so a period on its own gets a whisker instead.
    alone = share.shift(1).isna() & share.shift(-1).isna()
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": sentiment.capitalize(),
        "x": rows["x"].tolist(),
        "y": share.tolist(),
        "line": {"color": COLOURS[sentiment], "width": 2},
        "marker": {
            "color": COLOURS[sentiment],
            "symbol": [f"{shape}-open" if few else shape for few in rows["few_opinions"]],
            "size": 9 if len(rows) <= _ROOMY_PERIODS else 5,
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


def _band(rows: pd.DataFrame) -> Spec:
    """One closed outline for each run of periods with opinions."""
    x, y = [], []
    missing = rows["negative"].isna()
    for _, run in rows[~missing].groupby(missing.cumsum()):
        x += [*run["x"], *run["x"][::-1], None]
        y += [*run["negative_high"], *run["negative_low"][::-1], None]
    return {
        "type": "scatter",
        "mode": "none",
        "x": x,
        "y": y,
        "fill": "toself",
        "fillcolor": COLOURS["negative"],
        "opacity": 0.15,
        "hoverinfo": "skip",
        "showlegend": False,
    }
