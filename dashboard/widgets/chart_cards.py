"""A chart or a table in a card, with the buttons that save it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from absq_core import charts
from absq_core.charts.style import to_html
from absq_core.export import Provenance
from page_text import literal
from state import session
from state.view import current_view

# Room for a legend and the panels' own headings, once the card has taken over the title.
_HEAD_ROOM = {True: 46, False: 22}
_SMALL: dict[str, Any] = {"type": "tertiary", "size": "small", "icon": ":material/download:"}

Click = Callable[..., None]  # called with the `customdata` of what was clicked


def chart_card(
    name: str,
    chart: go.Figure,
    table: Callable[[], pd.DataFrame],
    on_click: Click | None = None,
    origin: Provenance | None = None,
) -> None:
    """`name` is for keys and file names, and `table` gives the figures for the CSV.

    Every download says what it was measured on: the selected reviews, or else `origin`.
    """
    origin = origin or _selected()
    chart = origin.chart(chart)
    title, note = chart.layout.meta["title"], chart.layout.meta["note"]
    card = st.card(literal(title), caption=literal(note) or None, key=f"chart-{name}")
    if not chart.data:
        card.caption(chart.layout.annotations[0].text)
        return
    saves = card.header_extras.container(width="content", key=f"saves-{name}")
    with saves.popover("Save", **_SMALL), st.container(gap="xsmall"):
        # assets/save_image.js answers these two.
        st.button("Picture (PNG)", key=f"png-{name}", type="tertiary")
        st.button("Drawing (SVG)", key=f"svg-{name}", type="tertiary")
        download("Web page (HTML)", name, "html", partial(to_html, chart), origin, type="tertiary")
        download("Figures (CSV)", name, "csv", lambda: origin.csv(table()), origin, type="tertiary")
    with card:
        # Panels side by side keep their room on a phone, and scroll.
        is_wide = "xaxis2" in chart.layout and chart.layout.xaxis2.domain[0] > 0
        with st.container(key=f"panels-{name}" if is_wide else None):
            plot(chart, name, on_click, origin)
        invitation = " Click to read the sentences." if on_click else ""
        st.caption(charts.how_to_read(chart) + invitation)


def table_card(
    title: str,
    name: str,
    table: Callable[[], pd.DataFrame],
    note: str = "",
    origin: Provenance | None = None,
) -> Any:
    """A card for the caller to show a table in."""
    origin = origin or _selected()
    card = st.card(title, caption=literal(note) or None, key=f"panel-{name}", height="content")
    with card.header_extras.container(width="content", key=f"saves-{name}"):
        download("CSV", name, "csv", lambda: origin.csv(table()), origin, **_SMALL)
    return card


def download(
    label: str,
    name: str,
    suffix: str,
    make: Callable[[], bytes | str],
    origin: Provenance | None = None,
    **look: Any,
) -> None:
    """`make` is called only on a click, on a thread that has no session state."""
    file = (origin or _selected()).file_name(name, suffix)
    st.download_button(label, make, file, key=f"{suffix}-{name}", on_click="ignore", **look)


def plot(
    chart: go.Figure, name: str, on_click: Click | None = None, origin: Provenance | None = None
) -> None:
    """Draws the chart without its heading, which is put back when it is saved as an image."""
    figure = chart.to_dict()
    layout = figure["layout"]
    whole = {part: layout[part] for part in ("title", "margin", "height", "template")}
    has_legend = any(trace.get("showlegend") for trace in figure["data"])
    layout["meta"] = {
        "saved": {
            "file": (origin or _selected()).file_name(name, "png").removesuffix(".png"),
            "layout": whole | {"paper_bgcolor": "white"},
        }
    }
    layout["height"] += _HEAD_ROOM[has_legend] - layout["margin"]["t"]
    layout["margin"] = layout["margin"] | {"t": _HEAD_ROOM[has_legend], "pad": 0}
    layout["paper_bgcolor"] = "rgba(0,0,0,0)"
    del layout["title"]
    options: dict[str, Any] = {
        "config": {"displayModeBar": False},
        "alt": charts.how_to_read(chart),
    }
    if on_click is None:
        st.plotly_chart(figure, key=f"plot-{name}", **options)
        return
    # A new key after each click, or the browser would show the old selection on the way back.
    key = f"plot-link-{name}-{session.fresh_key('chart')}"
    clicked = partial(_clicked, key, on_click)
    st.plotly_chart(figure, key=key, on_select=clicked, selection_mode="points", **options)


def _clicked(key: str, on_click: Click) -> None:
    session.renew("chart")
    for point in session.get(key).selection.points[:1]:
        if "customdata" in point:
            on_click(*point["customdata"])


def _selected() -> Provenance:
    return Provenance(current_view().analysis)
