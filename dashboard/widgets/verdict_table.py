"""The figures of each group or period, as a table whose rows lead to the sentences."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.column_config import ButtonColumn, NumberColumn, TextColumn

from absq_core.charts.rankings import by_sentiment
from absq_core.charts.rows import MARKS
from absq_core.corpus import SENTIMENTS
from absq_core.insights.tables.parts import Measure
from absq_core.insights.tables.periods import PERIODS
from page_text import one_of
from state import session
from state.selection import selected
from state.view import View
from widgets.chart_cards import Click

_VERDICTS = MARKS | {"unclear": "no clear difference", "too few": "too few reviews to tell"}
_MEASURES: dict[Measure, str] = {"reviews": "Reviews that complain", "opinions": "Sentiment"}


def choose_measure(view: View) -> Measure:
    return one_of("On", _MEASURES, **selected("measure", view.measure))


def choose_period(label: str, view: View) -> str:
    names = {name: name.capitalize() for name in PERIODS}
    return one_of(label, names, **selected("period", view.period))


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
    sentiment = "" if "sentiment" in table else "negative"
    read = partial(_clicked, f"{key}-read", rows.index, sentiment, on_click)
    columns: dict[str, Any] = {
        # A button, since a table whose cells can be selected selects one when it is sorted.
        "read": ButtonColumn("", type="tertiary", on_click=read, key=f"{key}-read"),
        key: TextColumn(label),
        **{name: NumberColumn(name.capitalize(), format="%.0f%%") for name in SENTIMENTS},
        "estimate": NumberColumn("Complain", format="%.0f%%"),
        "net": NumberColumn("Net", format="%+.0f"),
        "verdict": TextColumn(against),
        "n": NumberColumn("Opinions", format="localized"),
        "reviews": NumberColumn("Reviews", format="localized"),
    }
    with st.expander("All the figures, as a table"):
        shown = shown.reset_index().assign(read="Read the sentences")
        st.dataframe(shown, hide_index=True, column_config=columns, placeholder="")


def _clicked(key: str, names: pd.Index, sentiment: str, on_click: Click) -> None:
    on_click(names[session.get(key).row], sentiment)
