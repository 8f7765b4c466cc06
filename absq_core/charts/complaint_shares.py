"""How many reviews complain, by category or by group, and where two sets of them differ."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core import insights
from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.charts import rows as layout
from absq_core.charts.rows import MARKS, MOST_ROWS, Column
from absq_core.charts.style import COLOURS, empty, says_scope, wrapped
from absq_core.insights.wording import column_noun, percent, shortened, subject, told_apart
from absq_core.quantification.differences import TOO_FEW
from absq_core.quantification.tables import FEW_OPINIONS

_BARS = "Each bar is the share of reviews with a complaint, with a line for its likely range; "
_MARKED = "only a row marked ▼ worse or ▲ better differs from the rest by more than chance."
_FEWEST_DIFFERENCES = 6
_REVIEWS_FOR_DECIMALS = 200
_PALE = "rgba(128,138,153,0.45)"


@says_scope
def complaints(
    source: Analysis | pd.DataFrame, *, category: str | None = None, by: str = "group"
) -> go.Figure:
    """The share of reviews that complain, from an analysis or a table of `insights.complaints`.

    Of a table by group, one category is drawn; by default its first.

    >>> complaints(insights.complaints(analysis, "city"), category="Wrong order", by="city")
    """
    if isinstance(source, Analysis):
        source = insights.complaints(source)
    if "specific" in source:
        return _by_category(source)
    return _by_group(source, category or next(iter(source["category"]), ""), by)


def differences(table: pd.DataFrame, *, by: str = "group") -> go.Figure:
    """All categories at once, the real differences first, from a table of `insights.differences`.

    A bar's `customdata` is its category, "negative" and its group.

    >>> differences(insights.differences(insights.compare_complaints(files)), by="file")
    """
    title = f"Differences by {column_noun(by)}"
    of_opinions = "sentiment" in table
    reading = _BARS + (_MARKED if "verdict" in table else "no difference was tested.")
    if of_opinions:
        reading = reading.replace("reviews with a complaint", "opinions that are negative")
    if table.empty:
        return empty(title, reading)
    rows, note = table.head(MOST_ROWS), "The largest differences first"
    if "verdict" in table:
        real = table["verdict"].isin(MARKS)
        note = "The real differences first" if real.any() else "No difference is more than chance"
        if (table["verdict"] == TOO_FEW).all():
            note = "Nothing was compared: there are too few reviews"
        if table["group"].nunique() > 2:
            rows = rows.head(max(real.sum(), _FEWEST_DIFFERENCES))
    if len(table) > len(rows):
        note += f"; {len(rows)} of {len(table):,} shown"
    categories = [category_name(name) for name in rows["category"]]
    groups = told_apart(list(rows["group"]), 18)
    pairs = [f"{shortened(a, 31 - len(b))} · {b}" for a, b in zip(categories, groups, strict=True)]
    verdicts = rows.get("verdict", pd.Series("", rows.index))
    head, sizes = ("Opinions", rows["n"]) if of_opinions else ("Reviews", rows["reviews"])
    columns = [Column(head, [f"{size:,}" for size in sizes])]
    # Two groups stand side by side. Of more, a row needs the share that it is set against.
    if table["group"].nunique() > 2:
        rest = (rows["estimate"] - rows["gap"]).clip(0, 1)
        columns = [Column("The rest", ["" if pd.isna(one) else f"{one:.0%}" for one in rest])]
    return _shares(
        (title, reading, note),
        rows,
        labels=layout.names(pairs, list(verdicts)),
        hovers=[f"{a}, {b}" for a, b in zip(categories, rows["group"], strict=True)],
        clicks=rows.assign(side="negative")[["category", "side", "group"]].to_numpy().tolist(),
        strong=verdicts == "worse" if "verdict" in rows else rows["gap"] > 0,
        columns=columns,
    )


def _by_category(table: pd.DataFrame) -> go.Figure:
    title, reading = "Reviews that complain", _BARS + "a grey bar names no one thing to fix."
    if table.empty:
        return empty(title, reading)
    note = f"As a share of all {table['reviews'].iloc[0]:,}"
    # A list of subjects that nobody complains of would only hide those that somebody does.
    made = table[table["counted"] > 0] if table["counted"].any() else table
    room = MOST_ROWS - int((~made["specific"]).sum())
    rows = made[~made["specific"] | (np.arange(len(made)) < room)]
    if len(rows) < len(made):
        note += f"; the leading {len(rows)} of {len(table)} categories"
    elif len(made) < len(table):
        note += f"; no complaint was found in {len(table) - len(made)} of the categories"
    columns = []
    key, score, digits = "cost", "average rating", 2
    if "nps_cost" in rows:
        key, score, digits = "nps_cost", "NPS", 1
    costs = [f"−{cost:.{digits}f}" if round(cost, digits) > 0 else "" for cost in rows[key]]
    if any(costs):
        reading = f"{reading[:-1]}; cost is what the complaints take off the {score}."
        columns = [Column("Cost", costs, 50)]
    texts = [category_name(name) for name in rows["category"]]
    return _shares(
        (title, reading, note),
        rows,
        labels=layout.names(texts),
        hovers=texts,
        clicks=[[name, "negative"] for name in rows["category"]],
        strong=rows["specific"],
        columns=columns,
    )


def _by_group(table: pd.DataFrame, category: str, by: str) -> go.Figure:
    rows = table[table["category"] == category]
    if rows.empty:
        return empty(f"Complaints by {column_noun(by)}", _BARS + _MARKED)
    title = f"Complaints about {subject(category)}, by {column_noun(by)}"
    rows, note, cut = layout.both_ends(rows)
    return _shares(
        (title, _BARS + _MARKED, note),
        rows,
        labels=layout.names(list(rows["group"]), rows.get("verdict")),
        hovers=list(rows["group"]),
        clicks=[[name, "negative"] for name in rows["group"]],
        strong=pd.Series(True, rows.index),
        columns=[Column("Reviews", [f"{size:,}" for size in rows["reviews"]])],
        cut=cut,
    )


def _shares(
    heading: tuple[str, str, str],
    rows: pd.DataFrame,
    *,
    labels: Sequence[str],
    hovers: Sequence[str],
    clicks: list[list[str]],
    strong: pd.Series,
    columns: Sequence[Column],
    cut: int | None = None,
) -> go.Figure:
    (title, reading, note), share = heading, rows["estimate"]
    noun, sizes = ("opinions", rows["n"]) if "sentiment" in rows else ("reviews", rows["reviews"])
    if (few := sizes < FEW_OPINIONS).any():
        reading = f"{reading[:-1]}; a hatched bar rests on fewer than {FEW_OPINIONS} {noun}."
    shares = rows.assign(low=rows["low"].fillna(share), high=rows["high"].fillna(share))
    written = percent if rows["reviews"].min() >= _REVIEWS_FOR_DECIMALS else "{:.0%}".format
    reach = min(max(1.05 * shares["high"].max(), 0.05), 1.01)
    bars = layout.bars(
        "Complaints",
        shares,
        marker={"color": np.where(strong, COLOURS["negative"], _PALE).tolist()},
        few=few,
        clicks=clicks,
        hovers=[
            f"<b>{wrapped(name)}</b><br>{written(row.estimate)}, "
            f"between {written(row.low)} and {written(row.high)}"
            for name, row in zip(hovers, shares.itertuples(), strict=True)
        ],
        reach=reach,
    )
    return layout.ranking(
        title,
        reading,
        note,
        labels=labels,
        traces=bars,
        columns=[Column("Share", [f"<b>{written(one)}</b>" for one in share], 50), *columns],
        xaxis={"range": [0, reach], "tickformat": ".0%", "nticks": 5},
        cut=cut,
    )
