"""One finding, and the ways to its sentences and its figures."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from absq_core.insights.conclusions.finding import Finding, Kind
from absq_core.insights.wording import shortened
from page_text import link_button, literal
from state.address import go_to, to_evidence
from state.selection import Filters
from state.view import View

KICKERS: dict[Kind, str] = {
    "priority": "What",
    "group": "Where",
    "change": "Since when",
    "weakest": "Also",
    "next": "Next",
    "overall": "On the whole",
    "strength": "Going well",
    "few": "Note",
}
_SIGNS = {"good": "▲", "neutral": "●", "bad": "▼"}


def show(name: str, finding: Finding, view: View, *, to_figures: bool = True) -> None:
    filters = _filters(finding, view)
    read = partial(to_evidence, finding.category, finding.sentiment, filters=filters)
    with st.container(border=True, key=f"finding-{name}", gap="xsmall"):
        show_words(finding.tone, KICKERS[finding.kind], finding.title, finding.brief)
        if finding.themes and finding.is_of_part:
            with st.container(horizontal=True, gap="xxsmall", key=f"themes-{name}"):
                for place, theme in enumerate(finding.themes):
                    opened = partial(read, theme=theme.name)
                    theme_button(f"{name}-{place}", theme.name, opened)
        with st.container(horizontal=True, key=f"links-{name}"):
            if finding.category and finding.sentiment:
                link_button("Read the sentences", read, key=f"read-{name}")
            if to_figures and finding.category:
                _figures_link(name, finding)


def show_words(tone: str, kicker: str, title: str, text: str) -> None:
    st.html(
        f'<div class="finding tone-{tone}"><small>{_SIGNS[tone]} {kicker}</small>'
        f"<b>{escape(title)}</b><p>{escape(text)}</p></div>"
    )


def theme_button(key: str, name: str, on_click: Callable[[], None], reviews: int = 0) -> None:
    label = literal(shortened(name)) + (f" &nbsp;**{reviews:,}**" if reviews else "")
    st.button(label, key=f"theme-{key}", size="small", on_click=on_click)


def _figures_link(name: str, finding: Finding) -> None:
    show_on = partial(go_to, category=finding.category)
    if finding.kind == "group":
        compare = partial(show_on, "compare", by=finding.by, measure=finding.measure, files=False)
        link_button("Compare", compare, key=f"figures-{name}")
    elif finding.kind == "change":
        link_button("Trend", partial(show_on, "trend"), key=f"figures-{name}")


def _filters(finding: Finding, view: View) -> Filters:
    if finding.by and finding.group:
        return view.filters.with_group(view.analysis, finding.by, finding.group)
    if finding.since is not None:
        return view.filters.but(start=finding.since.date())
    return view.filters
