"""Type, discover and edit the categories that the reviews are sorted into."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from absq_core.analysis import filing
from absq_core.categories import lists
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.export import spreadsheet_csv
from absq_core.insights.tables.passages import passages
from absq_core.insights.tables.ranking import is_specific
from absq_core.insights.wording import percent, shortened
from absq_core.readers.wording import counted
from page_text import link_button, literal
from state import session
from state.address import to_evidence
from state.selection import select
from widgets import category_edits, correction, sentence_list
from widgets.category_edits import ask, ask_with
from widgets.chart_cards import download
from widgets.page_head import header, undo_button

QUOTES_SHOWN = 3  # of the surest, and of the least sure
TYPED = "typed categories"
HINT = "For example\nSlow service: waited half an hour; the queue did not move\nPrice"


def use_typed(*, adding: bool) -> None:
    read = partial(lists.parse_lines, session.get(TYPED))
    if ask_with("the new categories", filing.extended if adding else filing.file_under, read):
        session.put(TYPED, "")


def use(what: str, read: Callable[[], filing.Choice]) -> None:
    ask_with(what, filing.file_under, read)


def use_uploaded(key: str) -> None:
    if file := session.get(key):
        session.renew("list")
        use(f"the list in {file.name}", partial(lists.read_list, file.getvalue(), file.name))


def rename(old: str, new: str, verb: str) -> None:
    what, show = f"the {verb} of {category_name(old)}", " ".join(new.split())
    ask(what, lambda now, _: now.rename_category(old, new), show=show, reads=False)


def drop(name: str) -> None:
    what = f"the dropping of {category_name(name)}"
    ask(what, lambda now, meanings: filing.dropped(now, name, meanings), reads=False)


def show_entry() -> None:
    caption = "One a line, or all on one with commas. After a colon, add things that customers say."
    with (
        st.card("Your own categories", caption=caption, key="panel-own"),
        st.form("own", border=False),
    ):
        st.text_area("Categories", key=TYPED, placeholder=HINT, label_visibility="collapsed")
        with st.container(horizontal=True):
            add, replace = (partial(use_typed, adding=adding) for adding in (True, False))
            st.form_submit_button("Add to the list", type="primary", on_click=add)
            st.form_submit_button("Use only these", on_click=replace)


def show_actions() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        suggest = partial(use, "the suggested categories", lambda: "discover")
        st.button("Suggest categories", icon=":material/lightbulb:", on_click=suggest)
        with st.popover("Open a list", icon=":material/upload:"):
            label, key = "A table with the columns category and example", session.fresh_key("list")
            st.file_uploader(label, key=key, on_change=use_uploaded, args=(key,))
        if scheme.categories:
            sheet = partial(spreadsheet_csv, lists.as_table(scheme))
            download("Download the list", "categories", "csv", sheet, icon=":material/download:")
        if scheme.categories and filing.came_with_categories(view.whole):
            back = partial(use, "the return to the first categories", lambda: "model")
            st.button("Back to the first categories", on_click=back)
        undo_button(view, "categories")


def rank(name: str) -> tuple[bool, float, str]:
    """As on Overview."""
    return not is_specific(view.analysis, name), -shares[name][0], name


def show_list(chosen: str) -> None:
    caption = "The share of reviews that complain"
    with st.card("Categories", caption=caption, key="panel-categories", height="content"):
        for number, name in enumerate(names):
            label = literal(shortened(category_name(name), 40))
            st.button(
                f"{label} &nbsp;**{percent(shares[name][0])}**",
                key=f"category-{number}",
                type="primary" if name == chosen else "secondary",
                width="stretch",
                on_click=partial(select, category=name),
            )


def show_category(name: str) -> None:
    share, low, high = map(percent, shares[name])
    caption = f"{share} of reviews complain, between {low} and {high}"
    title = literal(category_name(name))
    with st.card(title, caption=caption, key="panel-category", height="content"):
        st.caption(
            f"Complaints were found in {counted(int(table.listed(name).sum()), 'review')}; the "
            "share allows for those that absq misses or misfiles. "
            + sentence_list.trust(view.analysis, name)
        )
        with st.container(horizontal=True, vertical_alignment="center", key="links-category"):
            link_button("Read what they say", partial(to_evidence, name), key="read")
            if name != OTHER:
                show_edits(name)
        found = view.memo(("passages", name), lambda: passages(view.analysis, name, "negative"))
        parts = {"Surest": found[:QUOTES_SHOWN], "Least sure": found[QUOTES_SHOWN:][-QUOTES_SHOWN:]}
        for heading, rows in parts.items():
            if len(rows):
                st.markdown(f"**{heading}**")
                sentence_list.show_rows(view, rows)
        if found.empty and name != OTHER:
            st.caption("If absq has missed some, add its name above with an example after a colon.")
        if examples := scheme.examples.get(name):
            with st.expander(f"Its {counted(len(examples), 'example')}"):
                st.html("".join(f'<p dir="auto">{escape(text)}</p>' for text in examples))


def show_edits(name: str) -> None:
    key = f"name of {name}"
    with st.popover("Rename", type="tertiary", key=f"renaming {name}"), st.form(f"rename {name}"):
        st.text_input("New name", category_name(name), key=key)
        st.form_submit_button(
            "Save the name", on_click=lambda: rename(name, session.get(key), "renaming")
        )
    others = [other for other in names if other not in (name, OTHER)]
    if merges := {category_name(one): partial(rename, name, one, "merging") for one in others}:
        correction.menu("Merge into", f"merge {name}", merges)
    st.button("Drop", key=f"drop {name}", type="tertiary", on_click=drop, args=(name,))


view = header("Categories")
scheme, table = view.whole.scheme, view.analysis.complaint_table
show_entry()
show_actions()
category_edits.carry_out("categories")

shares = {name: table.shares(name)[:, 0] for name in table.categories}
if names := sorted(shares, key=rank):
    chosen = view.selection.category or names[0]
    left, right = st.columns([3, 8])
    with left:
        show_list(chosen)
    with right:
        show_category(chosen)
