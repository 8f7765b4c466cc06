"""The head of every page of results: its title, what it shows, and the selection as chips."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, Literal

import msgspec
import streamlit as st

from absq_core.categories.codes import category_name
from absq_core.insights.tables.groups import default_column
from absq_core.insights.wording import shortened
from absq_core.readers.wording import counted
from page_text import literal
from state import workspace
from state.selection import Filters, select, widget
from state.view import View, current_view
from state.work import MAIN, SECOND, Kind
from widgets import filter_menu
from widgets.model_picker import extractor_name

# Whether a page is about every category, about one, or about whichever of those the user selects.
Categories = Literal["all", "one", "either"]
_EVERY = ""  # a select box shows None as no choice at all


def header(title: str, *, categories: Categories = "all", themes: bool = False) -> View:
    """Draws the head and gives the view. It stops the page if no review is selected."""
    view = current_view()
    if categories == "one" and view.selection.category is None:
        view = _on_what_matters_most(view)
    with st.container(gap="xxsmall"):
        st.title(title, anchor=False)
        st.html(_byline(view))
        if note := view.memo("checks", lambda: view.analysis.checks_note):
            st.caption(literal(note))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="chips"):
        filter_menu.show(view)
        if categories != "all" and view.categories:
            _category_picker(view, categories)
        _chips(view, themes)
    if view.analysis.reviews.empty:
        st.info("No review passes these filters.", icon=":material/filter_alt_off:")
        st.stop()
    if categories != "all" and not view.categories:
        st.info("No opinion was found in these reviews.", icon=":material/info:")
        st.stop()
    return view


def undo_button(
    view: View, kind: Kind, undo: Callable[[], None] | None = None, **look: Any
) -> None:
    what = view.undoable(kind)
    st.button(
        "Undo",
        help=what and literal(f"Undo {what}"),
        disabled=not what,
        on_click=undo or partial(view.undo, kind),
        **look or {"icon": ":material/undo:"},
    )


def _on_what_matters_most(view: View) -> View:
    found = view.findings if len(view.analysis.reviews) else []
    names = [finding.category for finding in found if finding.category] + view.categories
    chosen = msgspec.structs.replace(view.selection, category=next(iter(names), None))
    return replace(view, selection=chosen)


def _category_picker(view: View, categories: Categories) -> None:
    st.selectbox(
        "Category",
        [_EVERY, *view.categories] if categories == "either" else view.categories,
        format_func=lambda name: category_name(name) if name else "All categories",
        label_visibility="collapsed",
        width=220,
        **widget(
            f"category-{categories}",
            view.selection.category or _EVERY,
            lambda name: select(category=name or None),
        ),
    )


def _chips(view: View, themes: bool) -> None:
    chosen = view.selection
    chips: dict[str, Callable[[], None]] = {}
    if themes and chosen.theme:
        kind = {"positive": "praise", "neutral": "remark"}.get(chosen.sentiment or "", "problem")
        chips[f"{kind}: {chosen.theme}"] = partial(select, theme=None)
    if chosen.file != MAIN:
        second = chosen.file == SECOND
        name = "second file" if second else f"extractor: {extractor_name(chosen.file)}"
        chips[name] = partial(select, file=MAIN)
    chips |= {words: partial(select, filters=rest) for words, rest in view.filters.each().items()}
    if view.by != default_column(view.whole):
        chips[f"compared by {view.by}"] = partial(select, by=None)
    for number, (words, remove) in enumerate(chips.items()):
        st.button(
            literal(shortened(words, 60)),
            key=f"chip-{number}",
            icon=":material/close:",
            icon_position="right",
            on_click=remove,
        )
    if len(chips) > 1:
        clear = partial(select, file=MAIN, filters=Filters(), theme=None, by=None)
        st.button("Clear all", type="tertiary", on_click=clear)


def _byline(view: View) -> str:
    shown, reviews = view.analysis, counted(len(view.whole.reviews), "review")
    facts = [
        f"<b>{escape(view.whole.source.name)}</b>",
        reviews if view.filters == Filters() else f"{len(shown.reviews):,} of {reviews}",
        counted(len(shown.records), "opinion"),
    ]
    is_sample = workspace.SAMPLE_NOTICE in view.whole.source.warnings
    tag = ' &nbsp;<span class="tag">Synthetic sample, model-labelled</span>' if is_sample else ""
    return f'<p class="byline">{" · ".join(facts)}{tag}</p>'
