"""One opinion at a time, for the user to confirm or put right."""

from collections.abc import Callable, Hashable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from absq_core import export, insights
from absq_core.analysis.checks.answers import ANSWERS
from absq_core.analysis.checks.opinion_sheet import labelled_table, waiting
from absq_core.categories.codes import category_name
from absq_core.errors import AbsqError
from absq_core.insights.tables.ranking import ranked
from absq_core.insights.wording import percent, shortened
from absq_core.quantification.quantifiers import RECOMMENDED
from page_text import highlighted, literal, sentiment_tag
from widgets.chart_cards import download
from widgets.correction import ANSWER_NAMES, categories_to_choose, opinion_at
from widgets.page_head import header, undo_button

ANSWER_KEYS = dict(zip(ANSWERS, "1230", strict=True))
CATEGORY_KEYS = "ASDFGHJKL"
RANGES_SHOWN = 8
SHEET_SIZE = 100
SHEET_SEED = 1  # not the page's, so that a team and this page are not given the same opinions

T = TypeVar("T")


def between_checks(key: Hashable, compute: Callable[[], T]) -> T:
    """For what no check can change. `View.memo` would forget it after each one."""
    records, results = st.session_state.get("between checks", (None, None))
    if records is not view.whole.records:
        results = {}
        st.session_state["between checks"] = view.whole.records, results
    if key not in results:
        results[key] = compute()
    return results[key]


def answer(opinion: Any, sentiment: str, category: str | None = None) -> None:
    category = category or st.session_state.get(f"category-of-{opinion.opinion_id}")
    view.edit(
        "checks",
        f"the check of “{shortened(opinion.sentence, 40)}”",
        lambda now: now.with_answer(opinion.opinion_id, sentiment, category, chance=opinion.chance),
    )


def show_opinion(opinion: Any) -> None:
    about = "" if pd.isna(opinion.aspect) else f" about <b>{escape(opinion.aspect)}</b>"
    st.html(
        f'<div class="to-check">{highlighted(opinion)}<div>Read as '
        f"{sentiment_tag(opinion.sentiment)}{about}, and filed under "
        f"<b>{escape(category_name(opinion.category))}</b></div></div>"
    )

    def choice(label: str, key: str, *given: str, **look: Any) -> None:
        # The opinion is in the widget's key, so that a key struck twice cannot answer the next.
        name = f"answer-{key}-{opinion.opinion_id}"
        st.button(label, key=name, shortcut=key, on_click=answer, args=(opinion, *given), **look)

    with st.container(horizontal=True, gap="xsmall"):
        choice("Right", "Y", opinion.sentiment, type="primary", icon=":material/check:")
        for sentiment, key in ANSWER_KEYS.items():
            choice(ANSWER_NAMES[sentiment], key, sentiment)
    categories = between_checks("categories", lambda: categories_to_choose(view.whole))
    st.caption("Only the category is wrong? It belongs under:")
    with st.container(horizontal=True, gap="xsmall"):
        for category, key in zip(categories, CATEGORY_KEYS, strict=False):
            name = literal(shortened(category_name(category), 28))
            choice(name, key, opinion.sentiment, category, size="small")
    st.selectbox(
        "Another category, or both are wrong? Choose it here, then answer above.",
        categories,
        index=None,
        format_func=category_name,
        placeholder="Category",
        key=f"category-of-{opinion.opinion_id}",
    )
    if opinion.text.strip() != opinion.sentence.strip():
        st.html(
            '<div class="whole-review"><span class="facts">The whole review</span>'
            f'<blockquote dir="auto">{escape(opinion.text)}</blockquote></div>'
        )


def range_row(now: Any, before: Any) -> str:
    def band(kind: str, low: float, high: float) -> str:
        return f'<i class="{kind}" style="left:{low:.1%};right:calc(100% - {high:.1%})"></i>'

    share, low, high = now.negative, now.negative_low, now.negative_high
    return (
        f"<li><span>{percent(share)} <small>between {percent(low)} and {percent(high)}</small>"
        f"</span>{escape(category_name(now.Index))}"
        f"<div>{band('before', before.negative_low, before.negative_high)}"
        f"{band('now', low, high)}{band('share', share, share)}</div></li>"
    )


def unchecked_ranges() -> pd.DataFrame:
    unchecked = view.analysis.without_checks()
    table = insights.overview(unchecked, unchecked.categories[:RANGES_SHOWN])
    return table.sort_values("n", ascending=False, kind="stable").set_index("category")


def show_ranges() -> None:
    """The ranges of every other page, of which checks narrow only the model's part."""
    before = between_checks((view.selection.level, view.filters), unchecked_ranges)
    estimates = view.analysis.estimate([RECOMMENDED], before.index)
    now = ranked(view.analysis, estimates).set_index("category")
    shown = before.index[before.index.isin(now.index)]
    rows = map(range_row, now.loc[shown].itertuples(), before.loc[shown].itertuples())
    st.html(f'<ul class="ranges tone-negative">{"".join(rows)}</ul>')


def take_sheet(key: str) -> None:
    if file := st.session_state[key]:
        try:
            view.edit(
                "checks",
                f"the checks of {file.name}",
                lambda now: now.with_checks(file.getvalue(), name=file.name),
            )
        except AbsqError as error:
            st.session_state["sheet refused"] = str(error)
        st.session_state["sheets"] = st.session_state.get("sheets", 0) + 1


def show_sheets() -> None:
    whole = view.whole
    with st.expander("Check in a spreadsheet instead"):
        st.caption(
            "Fill in checked_sentiment with positive, neutral, negative or none, from the top "
            "down, and checked_category only to change it. Blank rows stay unchecked."
        )
        with st.container(horizontal=True):
            draw = partial(whole.check_sheet, SHEET_SIZE, SHEET_SEED)
            download(
                f"A sheet of {SHEET_SIZE}", "sheet", "csv", lambda: export.spreadsheet_csv(draw())
            )
            download(
                "The checks so far, to train a model on",
                "checks",
                "csv",
                lambda: export.spreadsheet_csv(labelled_table(whole)),
                disabled=whole.checks.empty,
            )
        key = f"sheet-{st.session_state.get('sheets', 0)}"
        st.file_uploader("The filled sheet", key=key, on_change=take_sheet, args=(key,))
    if refusal := st.session_state.pop("sheet refused", None):
        st.error(literal(refusal), icon=":material/error:")


st.html(Path(__file__).parents[1] / "assets" / "check.css")
view = header("Check")
if view.whole.records.empty:
    st.info("No opinion was found in these reviews.", icon=":material/info:")
    st.stop()
order = waiting(view.whole)
left, right = st.columns([3, 2])
card = left.card(
    "Is this right?",
    caption="Drawn at random from the whole file. Your answers correct every figure.",
    key="panel-check",
    height="content",
)
with card.header_extras:
    undo_button(view, "checks", shortcut="Z", type="tertiary")
with card:
    if len(order):
        show_opinion(opinion_at(view.whole, order.index[0], order.iloc[0]))
    else:
        st.success("Every opinion is checked, so the figures are your own counts.")
with right.card(
    "Share of negative opinions",
    caption="The pale range is the one without checks.",
    key="panel-ranges",
    height="content",
):
    show_ranges()
show_sheets()
