"""How near the quantifiers come to the truth, over many samples."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import pandas as pd
import plotly.graph_objects as go

from absq_core.analysis import Analysis
from absq_core.categories.codes import category_name, entity
from absq_core.charts.estimates import MOST_CATEGORIES, leading, select
from absq_core.charts.panels import Panels, diagonal, row_axis, share_axis
from absq_core.charts.style import (
    ACCENT,
    COLOURS,
    FAINT,
    GREY,
    STORED,
    SYMBOLS,
    Spec,
    empty,
    figure,
    plain,
    says_scope,
)
from absq_core.corpus import SENTIMENTS
from absq_core.evaluation.measures import MEASURES
from absq_core.evaluation.sampling import Evaluation
from absq_core.quantification.quantifiers import QUANTIFIERS, RECOMMENDED, TRAINING_SHARES

_NO_SAMPLES = "None of these categories has the 10 labelled opinions that sampling needs."
_MOST_POINTS = 12_000
_MOST_COLUMNS = 5
_SHIFT_BINS = 6
# Paul Tol's muted scheme, less its darkest and lightest; the symbols tell the lines apart too.
_LINES = {
    "CC": ("#cc6677", "circle"),
    "ACC": ("#cc6677", "square-open"),
    "PCC": ("#999933", "diamond"),
    "PACC": ("#999933", "cross"),
    "QuaNet": ("#7b6fd0", "x"),
    "EntQuaNet": ("#aa4499", "star"),
    "AspEntQuaNet": ("#aa4499", "hexagon-open"),
    "EMQ": ("#56a8d8", "bowtie"),
    "KDEy": ("#56a8d8", "diamond-open"),
    RECOMMENDED: (ACCENT, "circle"),
    TRAINING_SHARES: (GREY, "line-ew"),
}


@says_scope
def predicted_vs_true(
    source: Analysis | Evaluation,
    *,
    categories: Sequence[str] | None = None,
    quantifiers: Sequence[str] | None = None,
    note: str = "",
) -> go.Figure:
    """Each sample's estimated shares against its true ones, a panel per quantifier.

    >>> predicted_vs_true(analysis, quantifiers=["CC", "AspEntQuaNet"]).show()
    """
    title = "Predicted against true share"
    reading = (
        "Each mark is one sentiment's share in one sample; "
        "a perfect quantifier would put every mark on the diagonal."
    )
    evaluation, note = _evaluation(source, "natural", categories, quantifiers, note)
    table = evaluation.samples
    if table.empty:
        return empty(title, reading, _NO_SAMPLES)
    samples = table["sample"].nunique()
    if (kept := max(samples * _MOST_POINTS // len(table), 1)) < samples:
        table = table[table["sample"] <= kept]
        note += f" The first {kept} are drawn."
    names = {code: plain(category_name(code)) for code in table["category"].unique()}
    table = table.assign(name=table["category"].map(names))

    order = leading(table["quantifier"])
    columns = ceil(len(order) / ceil(len(order) / _MOST_COLUMNS))
    panels = Panels(len(order), columns=columns, height=min(950 // columns, 380), gap=68)
    frame = {"showgrid": True, "showline": True, "mirror": True, "linecolor": FAINT}
    x, y = (share_axis(name, margin=0.04, step=0.5) | frame for name in ("True", "Predicted"))
    points = table.groupby(["quantifier", "sentiment"])
    traces, lines = [], []
    for name in order:
        axes = panels.add(f"<b>{name}</b>", x, y)
        lines.append(diagonal(axes))
        traces += [
            _points(sentiment, points.get_group((name, sentiment)), name == order[0]) | axes
            for sentiment in SENTIMENTS
        ]
    chart = figure(
        title, reading, traces, height=panels.height, note=note, shapes=lines, **panels.layout
    )
    return chart.update_layout(legend_itemsizing="constant")


@says_scope
def errors(
    source: Analysis | Evaluation,
    *,
    categories: Sequence[str] | None = None,
    quantifiers: Sequence[str] | None = None,
    note: str = "",
) -> go.Figure:
    """AE, RAE and KLD by quantifier and category, with their spread and the best marked.

    >>> errors(analysis.evaluate("natural"), categories=["FOOD#QUALITY"]).show()
    """
    title = "Errors: AE, RAE and KLD"
    reading = (
        "Shorter is better: a bar is the mean error over the samples, "
        "its whisker one standard deviation, and ★ marks the best quantifier."
    )
    evaluation, note = _evaluation(source, "natural", categories, quantifiers, note)
    if evaluation.samples.empty:
        return empty(title, reading, _NO_SAMPLES)
    order = leading(evaluation.errors["quantifier"])
    groups = list(evaluation.errors.groupby("category", sort=False))[:MOST_CATEGORIES]
    panels = Panels(3 * len(groups), columns=3, height=22 * len(order) + 6, gap=68)
    traces = []
    for category, rows in groups:
        rows = rows.set_index("quantifier").reindex(order)
        for measure in MEASURES:
            mean, spread = rows[measure], rows[f"{measure}_sd"].fillna(0)
            x = {"range": [0, 1.45 * (mean + spread).max() or 1], "nticks": 4}
            heading = f"<b>{plain(category_name(category), 26)}</b>  {measure.upper()}"
            axes = panels.add(heading, x, row_axis(order))
            traces += [trace | axes for trace in _error_bars(mean, spread)]
    return figure(
        title, reading, traces, height=panels.height, note=note, showlegend=False, **panels.layout
    )


@says_scope
def error_vs_shift(
    source: Analysis | Evaluation,
    *,
    categories: Sequence[str] | None = None,
    quantifiers: Sequence[str] | None = None,
    note: str = "",
) -> go.Figure:
    """AE against how far a sample's shares are from the training shares.

    >>> error_vs_shift(analysis.evaluate("shifted"), quantifiers=["CC", "ACC"]).show()
    """
    title = "Error as sentiment shifts"
    reading = (
        "Further right, a sample is less like the training data; a good quantifier stays low "
        "and flat, and the dashed line is what ignoring the data would score."
    )
    if quantifiers is not None:
        quantifiers = list(dict.fromkeys([*quantifiers, TRAINING_SHARES]))
    evaluation, note = _evaluation(source, "shifted", categories, quantifiers, note)
    if evaluation.samples.empty:
        return empty(title, reading, _NO_SAMPLES)
    table = evaluation.sample_errors
    bins = (table["shift"].rank(method="min", pct=True) * _SHIFT_BINS - 1e-9) // 1
    means = table.groupby(["quantifier", bins.rename("bin")])[["shift", "ae"]].mean()
    return figure(
        title,
        reading,
        [_shift_line(name, means.loc[name]) for name in leading(table["quantifier"])],
        height=340,
        note=note,
        xaxis={"title": "Shift from the training shares (AE)"},
        yaxis={"title": "Mean AE", "rangemode": "tozero"},
        legend={"bgcolor": "rgba(0,0,0,0)", "font": {"size": 13}},
        showlegend=True,
    )


def stored_note(analysis: Analysis) -> str:
    """Says that a chart shows the model's test results, and nothing of this analysis."""
    manifest = analysis.profile.manifest
    return f'{STORED} of the "{manifest.name}" model, not of these reviews.'


def unsampled_note(evaluation: Evaluation) -> str:
    """Names the categories that were asked for and are missing from the samples."""
    sampled = set(evaluation.samples["category"])
    names = [category_name(name) for name in evaluation.training_shares if name not in sampled]
    return f" Too few labels to sample: {', '.join(names)}." if names else ""


def _evaluation(
    source: Analysis | Evaluation,
    protocol: str,
    categories: Sequence[str] | None,
    quantifiers: Sequence[str] | None,
    note: str,
) -> tuple[Evaluation, str]:
    if isinstance(source, Analysis) and source.can_evaluate:
        source = source.evaluate(
            protocol,
            categories=source.categories[:MOST_CATEGORIES] if categories is None else categories,
            quantifiers=(*QUANTIFIERS, TRAINING_SHARES) if quantifiers is None else quantifiers,
        )
        note += unsampled_note(source)
    elif isinstance(source, Analysis):
        note = note or stored_note(source)
        source = source.profile.stored_evaluation(protocol)
    if categories is not None:
        # Stored results are by category even where the analysis is rolled up to entities.
        asked = {categories} if isinstance(categories, str) else set(categories)
        categories = [name for name in source.training_shares if {name, entity(name)} & asked]
    samples = select(source.samples, categories, quantifiers)
    count = f"{samples['sample'].nunique()} {source.protocol} samples of each category."
    return replace(source, samples=samples), f"{note} {count}"


def _points(sentiment: str, rows: pd.DataFrame, in_legend: bool) -> Spec:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": sentiment.capitalize(),
        "showlegend": in_legend,
        "x": rows["true"].to_numpy("float32"),
        "y": rows["estimate"].to_numpy("float32"),
        "hovertext": rows["name"].to_numpy(object),
        "marker": {
            "color": COLOURS[sentiment],
            "symbol": SYMBOLS[sentiment],
            "size": 5,
            "opacity": 0.6,
        },
        "hovertemplate": f"%{{hovertext}}, {sentiment}<br>"
        "true %{x:.1%}, predicted %{y:.1%}<extra></extra>",
    }


def _error_bars(mean: pd.Series, spread: pd.Series) -> list[Spec]:
    best = (mean == mean.drop(TRAINING_SHARES, errors="ignore").min()).tolist()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": mean.tolist(),
        "width": 0.66,
        "marker": {
            "color": [ACCENT if won else "rgba(128,138,153,0.4)" for won in best],
            "line": {"width": 0},
        },
        "error_x": {
            "array": spread.tolist(),
            "arrayminus": spread.clip(upper=mean).tolist(),
            "color": GREY,
            "thickness": 1,
            "width": 2,
        },
        "hovertext": [f"{name}: {mean[name]:.4f} ± {spread[name]:.4f}" for name in mean.index],
        "hoverinfo": "text",
    }
    values = {
        "type": "scatter",
        "mode": "text",
        "x": (mean + spread).tolist(),
        "text": [
            f"&nbsp; <b>{value:.3f} ★</b>" if won else f"&nbsp; {value:.3f}"
            for value, won in zip(mean, best, strict=True)
        ],
        "textposition": "middle right",
        "textfont": {"size": 12},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return [bars, values]


def _shift_line(name: str, means: pd.DataFrame) -> Spec:
    colour, symbol = _LINES[name]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": means["shift"].tolist(),
        "y": means["ae"].tolist(),
        "line": {
            "color": colour,
            "width": 3.5 if name == RECOMMENDED else 1.5,
            "dash": "dash" if name == TRAINING_SHARES else "solid",
        },
        "marker": {"symbol": symbol, "size": 8},
        "zorder": int(name == RECOMMENDED),
        "hovertemplate": f"{name}<br>AE %{{y:.3f}} at a shift of %{{x:.2f}}<extra></extra>",
    }
