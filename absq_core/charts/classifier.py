"""The classifier under the quantifiers: how sure it is, and how often it is right."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name
from absq_core.charts.accuracy import stored_note
from absq_core.charts.panels import Panels, diagonal, row_axis, share_axis
from absq_core.charts.style import COLOURS, SYMBOLS, Spec, empty, figure, says_scope, wrapped
from absq_core.corpus import SENTIMENTS
from absq_core.quantification.calibration import entropy
from absq_core.quantification.ordering import order
from absq_core.readers.wording import counted

_MOST_OPINIONS = 200
_FEWEST_PLACES = 12  # or a single opinion would fill the panel
_NO_LABELS = "None of these opinions has a label."
_NAMES = [name.capitalize() for name in SENTIMENTS]


@says_scope
def entropy_ordering(analysis: Analysis, *, category: str | None = None) -> go.Figure:
    """A category's opinions as EntQuaNet and QuaNet read them; by default the most discussed.

    >>> entropy_ordering(analysis, category="FOOD#QUALITY").show()
    """
    reading = (
        "Each thin column is one opinion's three probabilities, so a solid column is a sure one; "
        "point at a column to read its sentence."
    )
    category = category or next(iter(analysis.categories), "")
    rows = analysis.opinion_table.rows(category)
    if not len(rows):
        return empty("Entropy ordering", reading)
    note = counted(len(rows), "opinion")
    rows = rows[order(analysis.opinion_table.sample(rows).posteriors, "entropy")]
    if len(rows) > _MOST_OPINIONS:
        rows = rows[np.linspace(0, len(rows) - 1, _MOST_OPINIONS).round().astype(int)]
        note = f"{_MOST_OPINIONS} of {note}, evenly spaced from surest to least sure"
    posteriors = analysis.opinion_table.sample(rows).posteriors
    opinions = zip(analysis.records["sentence"].iloc[rows], posteriors, strict=True)
    hovers = np.array([_opinion_hover(*opinion) for opinion in opinions], dtype=object)
    orders = {
        "<b>EntQuaNet's order</b>": (np.arange(len(rows)), "surest → least sure"),
        "<b>QuaNet's order</b>": (order(posteriors, "probability"), "least → most likely positive"),
    }
    panels = Panels(2, columns=2, height=260)
    traces: list[Spec] = []
    for heading, (places, direction) in orders.items():
        x = {"title": direction, "showticklabels": False, "showgrid": False}
        x["range"] = [-0.5, max(len(rows), _FEWEST_PLACES) - 0.5]
        axes = panels.add(heading, x, share_axis("Probability"))
        traces += [
            _columns(sentiment, posteriors[places, column], hovers[places], not traces) | axes
            for column, sentiment in enumerate(SENTIMENTS)
        ]
    return figure(
        f"Entropy ordering: {category_name(category)}",
        reading,
        traces,
        height=panels.height,
        note=note,
        barmode="stack",
        bargap=0.1 if len(rows) <= 60 else 0,
        **panels.layout,
    )


@says_scope
def confusion_matrix(source: Analysis | pd.DataFrame, *, note: str = "") -> go.Figure:
    """True against predicted sentiment, from an analysis or its `confusion` table.

    >>> confusion_matrix(analysis).show()
    """
    title = "Confusion matrix"
    reading = (
        "Each row is the opinions that truly have one sentiment, split by what the classifier "
        "said; those on the diagonal were right."
    )
    table, note = _results(source, "confusion", note)
    if not table["count"].sum():
        return empty(title, reading, _NO_LABELS)
    counts = table.pivot(index="true", columns="predicted", values="count")
    cells = counts.loc[list(SENTIMENTS), list(SENTIMENTS)].to_numpy()
    shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1)
    heatmap = {
        "type": "heatmap",
        "z": shares.tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "rgba(15,139,128,0.06)"], [1, "rgba(15,139,128,0.6)"]],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hoverinfo": "skip",
    }
    labels = [
        {"x": column, "y": row, "text": f"<b>{count:,}</b><br>{shares[row, column]:.0%}"}
        for (row, column), count in np.ndenumerate(cells)
    ]
    return figure(
        title,
        reading,
        [heatmap],
        height=280,
        note=note,
        annotations=labels,
        xaxis={"title": "Predicted", "tickvals": [0, 1, 2], "ticktext": _NAMES, "showgrid": False},
        yaxis=row_axis(_NAMES) | {"title": "True"},
    )


@says_scope
def reliability_diagram(source: Analysis | pd.DataFrame, *, note: str = "") -> go.Figure:
    """Predicted probability against observed frequency, from an analysis or its `reliability`.

    >>> reliability_diagram(analysis).show()
    """
    title = "Reliability"
    reading = (
        "Marks on the diagonal mean honest probabilities, where opinions called 80% positive "
        "are positive 80% of the time; a larger mark holds more opinions."
    )
    table, note = _results(source, "reliability", note)
    if table.empty:
        return empty(title, reading, _NO_LABELS)
    traces = []
    for sentiment in SENTIMENTS:
        rows = table[table["sentiment"] == sentiment]
        sizes = 6 + 14 * np.sqrt(rows["n"] / table["n"].max())
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": sentiment.capitalize(),
                "x": rows["predicted"].tolist(),
                "y": rows["observed"].tolist(),
                "customdata": rows["n"].tolist(),
                "marker": {
                    "color": COLOURS[sentiment],
                    "symbol": SYMBOLS[sentiment],
                    "size": sizes.tolist(),
                    "opacity": 0.9,
                    "line": {"width": 0},
                },
                "hovertemplate": f"%{{customdata:,}} opinions called %{{x:.0%}} {sentiment}<br>"
                "%{y:.0%} of them were<extra></extra>",
            }
        )
    return figure(
        title,
        reading,
        traces,
        height=280,
        note=note,
        xaxis=share_axis("Predicted probability", margin=0.05),
        yaxis=share_axis("Observed share", margin=0.05),
        shapes=[diagonal({"xaxis": "x", "yaxis": "y"})],
    ).update_layout(legend_itemsizing="constant")


def _results(source: Analysis | pd.DataFrame, name: str, note: str) -> tuple[pd.DataFrame, str]:
    if not isinstance(source, Analysis):
        return source, note
    if source.can_evaluate:
        return getattr(source, name), note
    return source.profile.results[name], note or stored_note(source)


def _opinion_hover(sentence: str, posterior: np.ndarray) -> str:
    chances = (f"{chance:.0%} {name}" for chance, name in zip(posterior, SENTIMENTS, strict=True))
    return f"{wrapped(sentence)}<br><b>{', '.join(chances)}; entropy {entropy(posterior):.2f}</b>"


def _columns(sentiment: str, heights: np.ndarray, hovers: np.ndarray, in_legend: bool) -> Spec:
    return {
        "type": "bar",
        "name": sentiment.capitalize(),
        "showlegend": in_legend,
        "y": heights.astype("float32"),
        "hovertext": hovers,
        "hoverinfo": "text",
        "marker": {"color": COLOURS[sentiment], "line": {"width": 0}},
    }
