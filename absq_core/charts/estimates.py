"""The quantifiers' estimates side by side."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.charts.panels import Panels, row_axis, share_axis
from absq_core.charts.style import COLOURS, Spec, empty, figure, plain, says_scope
from absq_core.corpus import SENTIMENTS
from absq_core.quantification.quantifiers import QUANTIFIERS, RECOMMENDED
from absq_core.readers.wording import counted

_TITLE = "Quantifiers side by side"
_READING = "Each bar is one quantifier's split of a category's opinions; "
_WITH_TRUTH = "the nearer its joins are to the dotted lines, the nearer it is to the labels."
_WITHOUT_TRUTH = "there are no labels to show the truth, so trust most where the bars agree."
MOST_CATEGORIES = 12
_TRUTH = "Truth"
_LEAST_LABELLED = 0.08  # a narrower segment has no room for its figure


@says_scope
def side_by_side(
    source: Analysis | pd.DataFrame,
    *,
    categories: Sequence[str] | None = None,
    quantifiers: Sequence[str] | None = None,
) -> go.Figure:
    """Every quantifier's shares per category, from an analysis or its `prevalence` table.

    >>> side_by_side(analysis, categories=["FOOD#QUALITY"]).show()
    """
    if isinstance(source, Analysis):
        chosen = source.categories[:MOST_CATEGORIES] if categories is None else categories
        source = source.estimate(QUANTIFIERS if quantifiers is None else quantifiers, chosen)
    table = select(source, categories, quantifiers).dropna(subset="estimate")
    has_truth = table["true"].notna().any()
    reading = _READING + (_WITH_TRUTH if has_truth else _WITHOUT_TRUTH)
    if table.empty:
        return empty(_TITLE, reading)

    names = leading(table["quantifier"])
    if has_truth:
        names.insert(0, _TRUTH)
    labels = [f"<b>{name}</b>" if name in (_TRUTH, RECOMMENDED) else name for name in names]
    groups = list(table.groupby("category", sort=False))
    shown = groups[:MOST_CATEGORIES]
    # One under another, so that a phone shows each whole.
    panels = Panels(len(shown), columns=1, height=21 * len(names))
    traces: list[Spec] = []
    lines = []
    for category, rows in shown:
        axes = panels.add(_heading(category, rows), share_axis(), row_axis(labels))
        shares = rows.pivot(index="quantifier", columns="sentiment", values="estimate")
        truth = rows.groupby("sentiment")["true"].first()
        shares.loc[_TRUTH] = truth
        shares = shares.reindex(names)
        traces += [_bars(name, shares[name], not traces) | axes for name in SENTIMENTS]
        joins = (truth["positive"], 1 - truth["negative"]) if truth.notna().all() else ()
        lines += [_truth_line(place, len(names), axes) for place in joins]
    return figure(
        _TITLE,
        reading,
        traces,
        height=panels.height,
        note=f"The first {len(shown)} of {len(groups)} categories"
        if len(groups) > len(shown)
        else "",
        uses_checks=RECOMMENDED in names,
        barmode="stack",
        bargap=0.22,
        shapes=lines,
        **panels.layout,
    )


def select(
    table: pd.DataFrame, categories: Sequence[str] | None, quantifiers: Sequence[str] | None
) -> pd.DataFrame:
    for column, chosen in (("category", categories), ("quantifier", quantifiers)):
        if chosen is not None:
            table = table[table[column].isin([chosen] if isinstance(chosen, str) else chosen)]
    return table


def leading(quantifiers: pd.Series) -> list[str]:
    """The names in their order, but for Recommended, which leads."""
    return sorted(quantifiers.unique(), key=lambda name: name != RECOMMENDED)


def _heading(category: str, rows: pd.DataFrame) -> str:
    first = rows.iloc[0]
    remarks = [counted(first["n"], "opinion")]
    if first["few_opinions"]:
        remarks.append("too few")
    if not first.get("known_category", True):
        remarks.append("unknown to the model")
    name = plain(category_name(category), 30)
    return f"<b>{name}</b>  {', '.join(remarks)}"


def _bars(sentiment: str, shares: pd.Series, in_legend: bool) -> Spec:
    return {
        "type": "bar",
        "orientation": "h",
        "name": sentiment.capitalize(),
        "showlegend": in_legend,
        "x": shares.round(4).tolist(),
        "hovertext": shares.index.tolist(),
        "marker": {"color": COLOURS[sentiment], "line": {"width": 0}},
        "text": [f"{share:.0%}" if share >= _LEAST_LABELLED else "" for share in shares],
        "constraintext": "none",
        "textposition": "inside",
        "textangle": 0,
        "insidetextanchor": "middle",
        "textfont": {"color": "#1d2530" if sentiment == "neutral" else "white", "size": 12},
        "hovertemplate": f"%{{hovertext}}: %{{x:.1%}} {sentiment}<extra></extra>",
    }


def _truth_line(place: float, rows: int, axes: Spec) -> Spec:
    ends = {"x0": place, "x1": place, "y0": -0.5, "y1": rows - 0.5}
    line = {"color": "#3f4855", "width": 1.5, "dash": "dot"}
    return {"type": "line", "xref": axes["xaxis"], "yref": axes["yaxis"], "line": line} | ends
