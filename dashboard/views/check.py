"""One review at a time, or one opinion, for the user to confirm or put right."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import streamlit as st

from absq_core import insights
from absq_core.analysis import Analysis, filing
from absq_core.analysis.checks import opinion_sheet, review_sheet
from absq_core.analysis.checks.answers import ANSWERS
from absq_core.analysis.complaint_table import complaint_table
from absq_core.categories import lists
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import JOINT
from absq_core.export import spreadsheet_csv
from absq_core.insights.wording import percent, shortened
from absq_core.readers.wording import counted
from page_text import link_button, literal, opinion_spans
from state import session, workspace
from state.address import go_to
from state.selection import kept
from state.view import current_view
from widgets import category_edits, check_card, correction
from widgets.chart_cards import download
from widgets.page_head import header, undo_button

REVIEWS, OPINIONS, ANSWERED = TABS = "Reviews", "Single opinions", "Your answers"
RANGES_SHOWN = 20
CONTEXT = 160  # letters on either side of an opinion's sentence
SHEET_SIZE = 100
SHEET_SEED = 1  # not the page's, so that a team and this page are not given the same reviews
QUESTIONS = {
    REVIEWS: ("What does this review complain of?", "Put absq's choice right, and confirm."),
    OPINIONS: ("Is the marked opinion read rightly?", "This corrects the shares of sentiment."),
}
HOW_TO_FILL = {
    "review": "In checked_complaints, write each category that the review complains of, with ; "
    "between them, or none.",
    "opinion": "In checked_sentiment, write positive, neutral, negative or none. Fill in "
    "checked_category only to change it.",
}


def add_category(typed: str) -> None:
    category_edits.ask_with(
        f"the adding of {shortened(typed)}", filing.extended, partial(lists.parse_lines, typed)
    )


def suggested(review: int) -> pd.DataFrame:
    """As they were first worked out, which for the next review is while this one is being read."""
    filed = between_checks(whole.level, object)
    earlier, known = session.get("suggestions", (None, {}))
    if earlier is not filed or review not in known or review in whole.marks["review"].to_numpy():
        last = list(known.items())[-1:] if earlier is filed else []
        known = dict([*last, (review, review_sheet.suggestions(whole, review))])
        session.put("suggestions", (filed, known))
    return known[review]


def undo() -> None:
    """Keeps the answer that it takes back, so that the card can offer it to be amended."""
    before = view.whole
    view.undo("checks")
    after = current_view().whole
    marks = before.marks.merge(after.marks, "left_anti")
    checks = before.checks.merge(after.checks, "left_anti")
    answers = dict(list(marks.groupby("review")) + list(checks.groupby("opinion_id")))
    if len(answers) == 1:  # more are a sheet's, which were not given here
        undone.update(answers)


def show_review() -> int | None:
    """Gives the one that will follow it."""
    order = review_sheet.waiting(whole)
    if order.empty:
        st.success("Every review is checked, so the figures are your own counts.")
        return None
    # A new category changes the order, but the review that called for it must stay.
    marks, review = session.get("being checked", (None, None))
    if marks is not whole.marks or review not in order.index:
        review = int(order.index[0])
        session.put("being checked", (whole.marks, review))
    text, found = whole.reviews["text"][review], suggested(review)
    names = {whole.ids[name][0]: name for name in found["category"]}
    spans = [
        (whole.ids[row.category][0], int(row.start), int(row.end))
        for row in found[found["complaint"]].itertuples()
    ]
    said = undone[review].set_index("category")["complaint"] if review in undone else {}
    chosen = [
        whole.ids[row.category][0]
        for row in found.itertuples()
        if said.get(JOINT.join(whole.ids[row.category]), row.complaint)
    ]

    def answer(marks: dict[str, bool]) -> None:
        undone.pop(review, None)
        named = {names[key]: mark for key, mark in marks.items() if key in names}
        change = partial(Analysis.with_marks, review=review, complaints=named, chance=order[review])
        view.edit("checks", f"the check of “{shortened(text, 40)}”", change)

    labels = {key: shortened(category_name(name)) for key, name in names.items()}
    categories = check_card.options(labels, chosen, "1234567890" + check_card.LETTERS)
    check_card.show(str(review), text, spans, [categories], answer, add_category)
    return next((int(other) for other in order.index[:2] if other != review), None)


def show_opinion() -> None:
    order = opinion_sheet.waiting(view.whole)
    if order.empty:
        st.success("Every opinion is checked, so the shares of sentiment are your own counts.")
        return
    [opinion] = opinion_sheet.by_category(view.whole).take(order.index[:1].to_numpy()).itertuples()
    names = between_checks("categories", partial(correction.opinion_categories, view.whole))
    # A category may be called "positive", so their ids are set apart.
    categories = {f"in {name}": shortened(category_name(name)) for name in names}

    reading, home = opinion.sentiment, opinion.category
    if (said := undone.get(opinion.opinion_id)) is not None:
        moved = view.whole.at_level("category").names_of(said["category"])
        reading, home = said["sentiment"].item(), moved.fillna(home).item()

    def answer(marks: dict[str, bool]) -> None:
        undone.pop(opinion.opinion_id, None)
        sentiment = next(name for name in ANSWERS if marks[name])
        category = next((name for name in names if marks.get(f"in {name}")), None)
        view.edit(
            "checks",
            f"the check of “{shortened(opinion.sentence, 40)}”",
            lambda now: now.with_answer(
                opinion.opinion_id, sentiment, category, chance=order.iloc[0]
            ),
        )

    text = whole.reviews["text"][whole.records["review"][opinion.Index]]
    before, found, after = text.partition(opinion.sentence)
    before = shortened(before[::-1], CONTEXT)[::-1] if found else ""
    lead = f"{before} " if before else ""
    text = f"{lead}{opinion.sentence} {shortened(after, CONTEXT)}"
    sentence = ("sentence", len(lead), len(lead) + len(opinion.sentence))
    spans = opinion_spans(opinion, len(lead)) or [sentence]
    groups = [
        check_card.options(correction.ANSWER_NAMES, [reading], "1230"),
        check_card.options(categories, [f"in {home}"], check_card.LETTERS),
    ]
    check_card.show(opinion.opinion_id, text, spans, groups, answer)


def between_checks(key: Any, compute: Callable[[], Any]) -> Any:
    """For what no check can change. `View.memo` would forget it after each one."""
    parts = (whole.reviews, whole.records, whole.scheme, whole.fits)
    results: dict[Any, Any] = view.whole.remembered("between checks", dict, *parts)
    if key not in results:
        results[key] = compute()
    return results[key]


def show_progress() -> None:
    checked, enough = review_sheet.progress(whole)
    if checked < enough:
        st.progress(checked / enough, f"**{checked:,} of {enough:,}** reviews checked")
        return
    words = f"**{counted(checked, 'review')} checked.** "
    if any(map(table.is_rough, table.checkable)):
        st.info(f"{words}Check some more, for the categories that came later.")
    else:
        st.success(f"{words}That is enough.", icon=":material/check_circle:")
        with st.container(key="links-enough"):
            link_button("See the figures", partial(go_to, "overview"), key="enough")


def complaint_shares(analysis: Analysis, names: list[str]) -> pd.DataFrame:
    shares = [complaint_table(analysis).shares(name)[:, 0] for name in names]
    return pd.DataFrame(shares, names, ["estimate", "low", "high"])


def negative_shares(analysis: Analysis, names: list[str]) -> pd.DataFrame:
    shares = insights.overview(analysis, names).set_index("category").reindex(names)
    shares = shares[["negative", "negative_low", "negative_high"]].dropna()
    return shares.set_axis(["estimate", "low", "high"], axis=1)


def show_ranges(shares: Callable[[Analysis, list[str]], pd.DataFrame]) -> None:
    """The ranges of every other page, over those that it would have without checks."""

    def unchecked() -> pd.DataFrame:
        plain = view.analysis.without_checks()
        if tab == OPINIONS:
            return shares(plain, plain.categories[:RANGES_SHOWN])
        return shares(plain, table.checkable).nlargest(RANGES_SHOWN, "estimate")

    def band(kind: str, low: float, high: float) -> str:
        return f'<i class="{kind}" style="left:{low / top:.1%};right:{1 - high / top:.1%}"></i>'

    before = between_checks((tab, view.selection.level, view.filters), unchecked)
    now = shares(view.analysis, list(before.index))
    now = now.sort_values("estimate", ascending=False, kind="stable")
    top = max([0.01, *before["high"], *now["high"]])
    rows = (
        f"<li><span>{percent(share)} <small>between {percent(low)} and {percent(high)}</small>"
        f"</span>{escape(category_name(name))}"
        f"<div>{band('before', before['low'][name], before['high'][name])}"
        f"{band('now', low, high)}{band('share', share, share)}</div></li>"
        for name, share, low, high in now.itertuples()
    )
    st.html(f'<ul class="ranges tone-negative">{"".join(rows)}</ul>')
    every = view.analysis.categories if tab == OPINIONS else table.checkable
    if len(now) < len(every):
        st.caption(f"The leading {len(now)} of {len(every)} categories.")


def take_sheet(key: str) -> None:
    if file := session.get(key):
        session.renew("sheet")
        change = partial(Analysis.with_checks, sheet=file.getvalue(), name=file.name)
        if view.edit("checks", f"the checks of {file.name}", change):
            st.toast(literal(f"Took in the checks of {file.name}."), icon=":material/check:")


def show_sheet(unit: Literal["review", "opinion"]) -> None:
    with st.expander("Check in a spreadsheet instead"):
        st.caption(f"{HOW_TO_FILL[unit]} Work from the top down. Blank rows stay unchecked.")
        with st.container(horizontal=True):
            draw = partial(whole.check_sheet, SHEET_SIZE, SHEET_SEED, unit=unit)
            label = f"A sheet of {SHEET_SIZE} {unit}s"
            download(label, f"{unit}-sheet", "csv", lambda: spreadsheet_csv(draw()))
            if unit == "opinion" and len(whole.checks):
                labels = partial(opinion_sheet.labelled_table, whole)
                label = "The checks so far, to train a model on"
                download(label, "checks", "csv", lambda: spreadsheet_csv(labels()))
        key = session.fresh_key("sheet")
        st.file_uploader("The filled sheet", key=key, on_change=take_sheet, args=(key,))


def show_card() -> int | None:
    question, hint = QUESTIONS[tab]
    card = left.card(question, caption=hint, key="panel-check", height="content")
    with card.header_extras:
        undo_button(view, "checks", undo, shortcut="Z", type="tertiary")
    with card:
        if tab == REVIEWS:
            return show_review()
        show_opinion()
    return None


st.html(Path(__file__).parents[1] / "assets" / "check.css")
head, view = st.container(), current_view()
whole = view.analysis.whole  # at the level that is shown
table = complaint_table(whole)
# The rows of `marks` or `checks` that Undo took back, by review or by opinion.
undone = workspace.current().choices.setdefault(f"undone in {view.selection.file}", {})
tab = st.segmented_control(
    "Check", TABS, required=True, label_visibility="collapsed", **kept("checking", REVIEWS)
)
left, right = st.columns([2, 1])
# The card goes out first. All else waits for what is learnt from the last answer.
following = show_card() if table.checkable and tab != ANSWERED else None
with head:
    header("Check")
with left:
    category_edits.carry_out("check")
    if tab == ANSWERED:
        correction.show_answers(view)
        st.stop()
    if not table.checkable:
        st.info("There is no category to check. Type your own under Categories.")
        st.stop()
measure = "Reviews that complain" if tab == REVIEWS else "Share of negative opinions"
pale = "The pale range is the one without checks."
with right.card(measure, caption=pale, key="panel-ranges", height="content"):
    if tab == REVIEWS:
        show_progress()
    show_ranges(complaint_shares if tab == REVIEWS else negative_shares)
show_sheet("review" if tab == REVIEWS else "opinion")
if following is not None:
    suggested(following)
