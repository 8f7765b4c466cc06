"""Type, discover and edit the categories that the opinions are filed under."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from absq_core.analysis import filing
from absq_core.analysis.members import contents, extremes
from absq_core.categories import lists
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.export import spreadsheet_csv
from absq_core.insights.wording import column_noun, shortened
from page_text import counted, highlighted, link_button, literal
from state import selection
from state.address import go_to, to_evidence
from state.selection import select
from views.sections import category_edits
from views.sections.category_edits import ask
from widgets.chart_cards import download
from widgets.page_head import header, undo_button

MEMBERS_SHOWN = 5
TYPED, UPLOADED = "typed categories", "uploaded categories"
HINT = "For example\nSlow service: waited half an hour; the queue did not move\nPrice"


def use_typed(*, is_edit: bool) -> None:
    text, st.session_state[TYPED] = st.session_state[TYPED], ""
    change = filing.extended if is_edit else filing.file_under
    ask("the new categories", lambda now, meanings: change(now, lists.parse_lines(text), meanings))


def use(what: str, choose: Callable[[], filing.Choice]) -> None:
    ask(what, lambda now, meanings: filing.file_under(now, choose(), meanings))


def use_uploaded() -> None:
    if file := st.session_state[UPLOADED]:
        use(f"the list in {file.name}", partial(lists.read_list, file.getvalue(), file.name))


def rename(old: str, key: str) -> None:
    new = " ".join(st.session_state[key].split())
    ask(f"the renaming of {old}", lambda now, _: now.rename_category(old, new), show=new)


def merge(old: str, new: str) -> None:
    ask(f"the merging of {old}", lambda now, _: now.rename_category(old, new), show=new)


def drop(name: str) -> None:
    ask(f"the dropping of {name}", lambda now, meanings: filing.dropped(now, name, meanings))


def move(example: str, source: str, target: str) -> None:
    more = {target: (example,)}
    ask("the move", lambda now, meanings: filing.extended(now, more, meanings), show=source)


def menu(label: str, key: str, names: list[str], on_choice: Callable[[str], None]) -> None:
    st.menu_button(
        label,
        names,
        key=key,
        type="tertiary",
        format_func=lambda name: literal(category_name(name)),
        on_click=lambda: on_choice(st.session_state[key]),
    )


def show_entry() -> None:
    caption = (
        "One a line. After a colon you may add things that customers say, split by semicolons."
    )
    with st.card("Your own categories", caption=caption, key="panel-own"):
        with st.form("own", border=False):
            st.text_area("Categories", key=TYPED, placeholder=HINT, label_visibility="collapsed")
            with st.container(horizontal=True):
                fresh = partial(use_typed, is_edit=False)
                if listed:
                    add = partial(use_typed, is_edit=True)
                    st.form_submit_button("Add to the list", type="primary", on_click=add)
                    st.form_submit_button("Use only these", on_click=fresh)
                else:
                    st.form_submit_button("Use these categories", type="primary", on_click=fresh)
        if problem := category_edits.problem():
            st.error(literal(problem), icon=":material/error:")


def show_actions() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        suggest = partial(use, "the suggested categories", lambda: "discover")
        st.button("Suggest categories", icon=":material/lightbulb:", on_click=suggest)
        with st.popover("Open a list", icon=":material/upload:"):
            label = "A table with the columns category and example"
            st.file_uploader(label, key=UPLOADED, on_change=use_uploaded)
        if listed:
            table = lists.as_table(scheme)
            icon = ":material/download:"
            download(
                "Download the list", "categories", "csv", partial(spreadsheet_csv, table), icon=icon
            )
        if listed and view.whole.records["model_category"].nunique() > 1:
            back = partial(use, "the return to the first categories", lambda: "model")
            st.button("Back to the first categories", on_click=back)
        undo_button(view, "categories")


def show_list(rows: list[Any], chosen: str) -> None:
    with st.card("Categories", caption="With their opinions", key="panel-categories"):
        for number, row in enumerate(rows):
            name = literal(shortened(category_name(row.category), 40))
            st.button(
                f"{name} &nbsp;**{row.opinions:,}**",
                key=f"category-{number}",
                type="primary" if row.category == chosen else "secondary",
                width="stretch",
                on_click=partial(select, category=row.category),
            )


def show_category(row: Any, others: list[str]) -> None:
    name = row.category
    themes = f". Most often: {'; '.join(row.themes)}" if row.themes else ""
    caption = literal(counted(row.opinions, "opinion") + themes)
    with st.card(literal(category_name(name)), caption=caption, key="panel-category"):
        with st.container(horizontal=True, vertical_alignment="center", key="links-category"):
            if row.opinions:
                link_button("Read what they say", partial(to_evidence, name), key="read")
            if row.opinions and view.by:
                where = literal(f"Compare by {column_noun(view.by)}")
                link_button(where, partial(go_to, "compare", category=name), key="where")
            if name in listed and name != OTHER:
                show_edits(name, [other for other in others if other != OTHER])
        if not listed:
            st.caption("Type your own categories, or have some suggested, to get a list to edit.")
        elif not row.opinions:
            st.caption("No opinion fits. Add an example of what a customer would say.")
        else:
            show_members(name, others)
        if examples := listed.get(name):
            with st.expander(f"Its {counted(len(examples), 'example')}"):
                st.html("".join(f'<p dir="auto">{escape(text)}</p>' for text in examples))


def show_edits(name: str, others: list[str]) -> None:
    with st.popover("Rename", type="tertiary", key=f"renaming {name}"), st.form(f"rename {name}"):
        st.text_input("New name", name, key=f"name of {name}")
        st.form_submit_button("Save the name", on_click=rename, args=(name, f"name of {name}"))
    if others:
        menu("Merge into", "merge", others, partial(merge, name))
    st.button("Drop", type="tertiary", on_click=drop, args=(name,))


def show_members(name: str, others: list[str]) -> None:
    parts = view.memo(("extremes", name), lambda: extremes(view.analysis, name, MEMBERS_SHOWN))
    titles = ("Fit nothing", "Nearly fit a category") if name == OTHER else ("Fit best", "Doubtful")
    for title, members in zip(titles, parts, strict=True):
        if len(members):
            st.markdown(f"**{title}**")
        for row in members.itertuples():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(f'<div class="quotes">{highlighted(row)}</div>')
                menu("Move to", f"move-{row.opinion_id}", others, partial(move, row.example, name))
    st.caption("A moved opinion becomes an example, so others like it may follow.")


view = header("Categories")
scheme = view.whole.scheme
listed = scheme.examples
show_entry()
show_actions()
category_edits.carry_out()

rows = list(view.memo("contents", lambda: contents(view.analysis)).itertuples())
if rows:
    # Not the view's, which is none for a category without opinions.
    wanted = selection.current().category
    chosen = next((row for row in rows if row.category == wanted), rows[0])
    left, right = st.columns([3, 8])
    with left:
        show_list(rows, chosen.category)
    with right:
        show_category(chosen, [name for name in {**listed, OTHER: ()} if name != chosen.category])
