"""The controls that narrow the reviews, behind one button."""

from datetime import date
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import group_labels
from page_text import literal, one_of
from state import selection
from state.selection import Filters, select, selected, widget
from state.view import View
from state.workspace import memo

_LEVEL_NAMES = {"category": "In detail", "entity": "By subject", "attribute": "By quality"}
_LEVEL_HELP = "By subject, all about food goes together. By quality, all about prices does."
_MOST_GROUP_FILTERS = 6
_ANY_DAY: dict[str, Any] = {"min_value": date.min, "max_value": date.max}


class _Options(NamedTuple):
    groups: dict[str, list[str]]
    dated: bool
    ratings: list[float]


def show(view: View) -> None:
    options = memo(("filter options", view.selection.file), lambda: _options(view.whole))
    with (
        st.popover("Filters", icon=":material/filter_list:", key="filters"),
        st.container(width=320),
    ):
        for name, values in options.groups.items():
            _values(name, values, view.filters)
        if options.dated:
            _dates(view.filters)
        if len(options.ratings) > 1:
            _ratings(options.ratings, view.filters)
        if view.whole.scheme.kind == "model":
            link = selected("level", view.selection.level)
            one_of("Show categories", _LEVEL_NAMES, help=_LEVEL_HELP, **link)


def _options(whole: Analysis) -> _Options:
    groups = {
        name: sorted(group_labels(whole, name).unique(), key=str.casefold)
        for name in whole.source.columns.groups[:_MOST_GROUP_FILTERS]
    }
    ratings = sorted(whole.reviews["rating"].dropna().unique().tolist())
    return _Options(groups, bool(whole.reviews["date"].notna().any()), ratings)


def _values(name: str, values: list[str], filters: Filters) -> None:
    def change(chosen: list[str]) -> None:
        select(filters=selection.current().filters.with_values(name, chosen))

    shown = dict(filters.groups).get(name, ())
    st.multiselect(
        literal(name),
        list(dict.fromkeys([*values, *shown])),
        placeholder="All",
        select_all=False,
        **widget(f"filter:values of {name}", list(shown), change),
    )


def _dates(filters: Filters) -> None:
    ends = {"From": "start", "Until": "end"}
    for column, (label, end) in zip(st.columns(2), ends.items(), strict=True):
        link = widget(f"filter:{end}", getattr(filters, end), partial(_change, end))
        column.date_input(label, value=None, format="YYYY-MM-DD", **_ANY_DAY, **link)


def _ratings(ratings: list[float], filters: Filters) -> None:
    def change(chosen: tuple[float, float]) -> None:
        # A slider left at its ends is no filter, and so keeps the reviews with no rating.
        _change("ratings", None if chosen == ends else chosen)

    ends = (ratings[0], ratings[-1])
    shown = filters.ratings or ends
    st.select_slider(
        "Rating",
        sorted({*ratings, *shown}),
        value=ends,
        format_func="{:g}".format,
        **widget("filter:ratings", shown, change),
    )


def _change(name: str, value: Any) -> None:
    select(filters=selection.current().filters.but(**{name: value}))
