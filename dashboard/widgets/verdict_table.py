"""The figures of each group or period, as a table whose rows lead to the sentences."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.column_config import NumberColumn, TextColumn

from absq_core.charts.rankings import by_sentiment
from absq_core.charts.rows import MARKS
from absq_core.corpus import SENTIMENTS
from widgets.chart_cards import Click

_VERDICTS = MARKS | {"unclear": "no clear difference", "too few": "too few reviews to tell"}


def show(table: pd.DataFrame, key: str, label: str, against: str, on_click: Click) -> None:
    """`table` is one category of `compare`, `complaints` or `trend`, with rows by `key`."""
    if table.empty:
        return
    if "sentiment" in table:
        rows = by_sentiment(table, table["category"].iloc[0], key).iloc[::-1]
        shares = [*SENTIMENTS, "net"]
    else:
        rows, shares = table.set_index(key), ["estimate"]
        rows = rows.iloc[::-1] if key == "period" else rows
    rest = rows.filter(["verdict", "n", "reviews"]).replace({"verdict": _VERDICTS})
    shown = (100 * rows[shares]).join(rest)
    columns = {
        key: TextColumn(label),
        **{name: NumberColumn(name.capitalize(), format="%.0f%%") for name in SENTIMENTS},
        "estimate": NumberColumn("Complain", format="%.0f%%"),
        "net": NumberColumn("Net", format="%+.0f"),
        "verdict": TextColumn(against),
        "n": NumberColumn("Opinions", format="localized"),
        "reviews": NumberColumn("Reviews", format="localized"),
    }
    with st.expander("All the figures, as a table"):
        st.dataframe(
            shown.reset_index(),
            hide_index=True,
            column_config=columns,
            placeholder="",
            key=f"{key}-rows",
            on_select=partial(_clicked, f"{key}-rows", rows.index, on_click),
            selection_mode="single-cell",
        )
        st.caption("Click a row to read its sentences.")


def _clicked(key: str, names: pd.Index, on_click: Click) -> None:
    for row, column in st.session_state[key].selection.cells[:1]:
        on_click(
            names[row], column if column in SENTIMENTS else "negative" * (column == "estimate")
        )
