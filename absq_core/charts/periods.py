"""One category's shares over time."""

import pandas as pd
import plotly.graph_objects as go

from absq_core.categories import category_name
from absq_core.charts.panels import share_axis
from absq_core.charts.style import COLOURS, SYMBOLS, empty, figure


def trend(table: pd.DataFrame, *, category: str | None = None) -> go.Figure:
    """From a table with `period` and the columns of `prevalence`."""
    reading = "Each line is one sentiment's share, and a gap is a period with no opinions."
    if table.empty:
        return empty("Trend", reading, "There are no dated opinions to show.")
    category = category or table["category"].iloc[0]
    traces = [
        {
            "type": "scatter",
            "name": sentiment.capitalize(),
            "x": rows["period"].astype(str).tolist(),
            "y": rows["estimate"].tolist(),
            "marker": {"color": COLOURS[sentiment], "symbol": SYMBOLS[sentiment]},
        }
        for sentiment, rows in table[table["category"] == category].groupby("sentiment")
    ]
    title = f"{category_name(category)} over time"
    return figure(title, reading, traces, height=320, yaxis=share_axis())
