"""The sentences and the words behind a share."""

from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from absq_core import insights
from absq_core.corpus import SENTIMENTS
from absq_core.insights.tables.evidence import explain_share, whereabouts
from absq_core.insights.tables.passages import passages, theme_passages
from absq_core.insights.wording import column_noun, percent, shortened
from page_text import SIGNS, one_of
from state.selection import select, widget
from widgets import correction, sentence_list
from widgets.chart_cards import table_card
from widgets.finding_card import theme_button
from widgets.page_head import header

ALL = "all"
KINDS = {ALL: "All", "negative": "Complaints", "positive": "Praise", "neutral": "Neutral"}


def controls() -> None:
    def search(text: str) -> None:
        # Whoever searches does not know under which category the words were filed.
        select(search=text, **({"category": None, "theme": None} if text.strip() else {}))

    def choose(name: str) -> None:
        select(sentiment=None if name == ALL else name)

    with st.container(horizontal=True):
        link = widget("sentiment", sentiment or ALL, choose)
        one_of("Sentiment", KINDS, label_visibility="collapsed", **link)
        st.text_input(
            "Search the sentences",
            placeholder="Search all categories",
            icon=":material/search:",
            label_visibility="collapsed",
            **widget("search", chosen.search, search),
        )


def figure(label: str, share: float, low: float, high: float, *, few: bool = False) -> str:
    return (
        f"<div><small>{label}</small><b>{'≈ ' if few else ''}{percent(share)}</b>"
        f"<small>between {percent(low)} and {percent(high)}</small></div>"
    )


def shares_of(category: str) -> str:
    figures = [figure("Reviews that complain", *analysis.complaint_table.shares(category)[:, 0])]
    remarks = [sentence_list.trust(analysis, category)]
    if len(analysis.opinion_table.rows(category)):
        row = insights.overview(analysis, [category]).iloc[0]
        few = bool(row["few_opinions"])
        for name in SENTIMENTS:
            share = row[[name, f"{name}_low", f"{name}_high"]]
            figures.append(figure(f"{name.capitalize()} opinions", *share, few=few))
        if few:
            remarks.append("There are too few opinions to rely on their shares.")
    why = (
        "Each range aims to hold the true share 19 times in 20. The share of reviews weighs how "
        "sure each complaint is, and allows for those that absq misses or misfiles. "
    )
    why += explain_share(analysis, category, sentiment) if sentiment in SENTIMENTS[:2] else ""
    return (
        f'<div class="figures">{"".join(figures)}</div><details class="facts"><summary>'
        f"{' '.join(remarks)} <u>Why a count of the sentences can differ</u></summary>"
        f"{escape(why)}</details>"
    )


def commonest() -> pd.DataFrame:
    sides = [sentiment] if sentiment else ["negative", "positive"]
    return pd.concat(
        insights.problems(analysis, category, side, top=8 // len(sides)).assign(sentiment=side)
        for side in sides
    )


def show_themes(themes: pd.DataFrame) -> None:
    with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center", key="themes"):
        st.html('<span class="facts">Most often:&nbsp;</span>', width="content")
        for place, row in enumerate(themes.itertuples()):
            changes = {"sentiment": row.sentiment, "theme": row.problem}
            name = row.problem if sentiment else f"{SIGNS[row.sentiment]} {row.problem}"
            theme_button(str(place), name, partial(select, **changes), row.reviews)


def bars(table: pd.DataFrame, names: list[str], notes: list[str]) -> None:
    """A list ranked by its column `n`. `names` and `notes` are HTML."""
    items = (
        f'<li><span>{n:,}</span>{name}<div style="--n:{n}"></div><small>{note}</small></li>'
        for n, name, note in zip(table["n"], names, notes, strict=True)
    )
    tone, most = sentiment or "neutral", table["n"].max()
    st.html(f'<ul class="drivers tone-{tone}" style="--most:{most}">{"".join(items)}</ul>')


def show_whereabouts(by: str) -> None:
    table = whereabouts(analysis, found, by)
    note = f"Reviews that say so, by {column_noun(by)}"
    with table_card("Where they say it", "whereabouts", lambda: table, note):
        names = [f"<b>{escape(shortened(name))}</b>" for name in table["group"]]
        bars(table, names, [f"of its {count:,}" for count in table["reviews"]])


def show_drivers(table: pd.DataFrame) -> None:
    def name(aspect: Any) -> str:
        return "<i>nothing by name</i>" if pd.isna(aspect) else f"<b>{escape(aspect)}</b>"

    with table_card("What they name", "drivers", lambda: table, "And what they say of it"):
        bars(table, list(map(name, table["aspect"])), list(map(escape, table["words"])))


def named() -> pd.DataFrame:
    """Of complaints, only what the listed reviews name."""
    if category and sentiment == "negative":
        listed = analysis.subset(analysis.complaint_table.listed(category))
        return insights.drivers(listed, *key, theme=theme)
    return insights.drivers(analysis, *key, theme=theme)


def sentences_found() -> pd.DataFrame:
    if theme:
        return theme_passages(analysis, theme, *key, chosen.search, by=view.by)
    return passages(analysis, *key, chosen.search, by=view.by)


view = header("Evidence", categories="either", themes=True)
analysis, chosen = view.analysis, view.selection
category, sentiment, theme = chosen.category, chosen.sentiment, chosen.theme
key, searching = (category, sentiment), bool(chosen.search.strip())

if category:
    st.container(border=True, key="panel-shares").html(
        view.memo(("shares", key), partial(shares_of, category))
    )
controls()
if not (theme or searching) and len(themes := view.memo(("themes", key), commonest)):
    show_themes(themes)
found = view.memo(("sentences", key, theme, chosen.search, view.by), sentences_found)
sentences, side = st.columns([7, 3])
with sentences:
    sentence_list.show(view, found)
    if analysis.check_count:
        correction.show_answers(view)
with side:
    if len(found) and (theme or searching) and view.by:
        show_whereabouts(view.by)
    if not searching and len(drivers := view.memo(("drivers", key, theme), named)):
        show_drivers(drivers)
