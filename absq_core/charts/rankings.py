"""Categories or groups, ranked, as diverging bars with their intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core import insights
from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.charts import rows as layout
from absq_core.charts.estimates import leading
from absq_core.charts.rows import MOST_ROWS, Column
from absq_core.charts.style import COLOURS, Spec, empty, says_scope, wrapped
from absq_core.corpus import SENTIMENTS
from absq_core.insights.wording import column_noun, percent

_BARS = "Negative opinions go left and positive ones right, with a line for the likely range; "
_REST = "the rest are neutral, and a hatched bar rests on few opinions."
_REACH = 1.02


@says_scope
def overview(source: Analysis | pd.DataFrame) -> go.Figure:
    """The categories, weakest first, from an analysis or the table of `insights.overview`.

    >>> overview(analysis).show()
    """
    if isinstance(source, Analysis):
        source = insights.overview(source)
    title, reading = "Sentiment by category", _BARS + _REST
    if source.empty:
        return empty(title, reading)
    rows, note = source.set_index("category"), "Weakest first"
    if len(rows) > MOST_ROWS:
        note = f"The {MOST_ROWS} most discussed of {len(rows)}, weakest first"
        rows = rows[rows.index.isin(rows["n"].nlargest(MOST_ROWS).index)]
    if rows["few_opinions"].nunique() > 1:
        note += "; those with few opinions come last"
    return _diverging(title, reading, note, rows, list(map(category_name, rows.index)))


def groups(table: pd.DataFrame, *, category: str | None = None, by: str = "group") -> go.Figure:
    """One category in each group of `insights.compare`, weakest first; by default its first.

    A table without its `verdict` column is drawn with no word of chance.

    >>> groups(insights.compare(analysis, "branch"), category="SERVICE#GENERAL", by="branch")
    """
    reading = _BARS + _REST
    if "verdict" in table:
        reading = _BARS + "only a group marked ▼ worse or ▲ better differs by more than chance."
    category = category or next(iter(table["category"]), "")
    title = f"{category_name(category) or 'Sentiment'} by {column_noun(by)}"
    rows = by_sentiment(table, category, "group").iloc[::-1]
    if rows.empty:
        return empty(title, reading)
    rows, note, cut = layout.both_ends(rows)
    return _diverging(title, reading, note, rows, list(rows.index), cut)


def by_sentiment(table: pd.DataFrame, category: str, key: str) -> pd.DataFrame:
    """A row for each group or period, with the columns of `insights.overview` added."""
    table = table[table["category"] == category]
    table = table[table["quantifier"] == next(iter(leading(table["quantifier"])), None)]
    rows = table.drop_duplicates(key).set_index(key)
    for sentiment in SENTIMENTS:
        own = table[table["sentiment"] == sentiment].set_index(key)
        rows[sentiment] = own["estimate"]
        for end in ("low", "high"):
            rows[f"{sentiment}_{end}"] = own[end].fillna(own["estimate"])
    return rows


def _diverging(
    title: str,
    reading: str,
    note: str,
    rows: pd.DataFrame,
    names: Sequence[str],
    cut: int | None = None,
) -> go.Figure:
    pairs = zip(names, rows.iterrows(), strict=True)
    hovers = [hover(wrapped(name), row) for name, (_, row) in pairs]
    return layout.ranking(
        title,
        reading,
        note,
        labels=layout.names(names, rows.get("verdict")),
        traces=[*_side("positive", 1, rows, hovers), *_side("negative", -1, rows, hovers)],
        columns=[
            Column("Negative", _figures(rows, "negative"), 52, "left"),
            Column("Positive", _figures(rows, "positive"), 52),
            Column("Opinions", [f"{n:,}" for n in rows["n"]]),
        ],
        xaxis={
            "range": [-_REACH, _REACH],
            "tickvals": [-0.5, 0, 0.5],
            "ticktext": ["50%", "0", "50%"],
        },
        cut=cut,
    )


def _side(sentiment: str, sign: int, rows: pd.DataFrame, hovers: list[str]) -> list[Spec]:
    shares = rows[[sentiment, f"{sentiment}_low", f"{sentiment}_high"]]
    few = rows["few_opinions"]
    return layout.bars(
        sentiment.capitalize(),
        shares.set_axis(["estimate", "low", "high"], axis=1),
        marker={"color": COLOURS[sentiment], "opacity": np.where(few, 0.5, 1).tolist()},
        few=few,
        clicks=[[name, sentiment] for name in rows.index],
        hovers=hovers,
        reach=sign * _REACH,
    )


def _figures(rows: pd.DataFrame, sentiment: str) -> list[str]:
    pairs = zip(rows[sentiment], rows["few_opinions"].tolist(), strict=True)
    return [f"≈{share:.0%}" if few else f"<b>{percent(share)}</b>" for share, few in pairs]


def hover(label: str, row: pd.Series) -> str:
    shares = [
        f"{percent(row[name])} {name}, "
        f"between {percent(row[f'{name}_low'])} and {percent(row[f'{name}_high'])}"
        for name in SENTIMENTS
    ]
    return "<br>".join([f"<b>{label}</b>", *shares, f"Opinions: {row['n']:,}"])
