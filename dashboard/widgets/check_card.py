"""A text and absq's reading of it, to put right by keys and confirm. assets/check.mjs draws it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypedDict

import streamlit as st

from page_text import pieces
from state import session

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"  # Y confirms, and Z undoes
_card = st.components.v2.component(
    "absq_check",
    js=(Path(__file__).parents[1] / "assets" / "check.mjs").read_text(encoding="utf-8"),
    isolate_styles=False,
)


class Option(TypedDict):
    id: str
    label: str
    key: str  # empty once the keys have run out
    on: bool


def options(labels: dict[str, str], chosen: Iterable[str], keys: str) -> list[Option]:
    """From labels by id."""
    on = set(chosen)
    return [
        Option(id=name, label=label, key=keys[place : place + 1], on=name in on)
        for place, (name, label) in enumerate(labels.items())
    ]


def show(
    item: str,
    text: str,
    spans: list[tuple[str, int, int]],
    groups: list[list[Option]],
    on_answer: Callable[[dict[str, bool]], None],
    on_add: Callable[[str], None] | None = None,
) -> None:
    """`spans` are the words behind the options, with their ids; `on_answer` gets every id shown.

    With `on_add` any number may be chosen, and another typed. Without, it is one of each group.
    """
    key = "check-review" if on_add else "check-opinion"

    def answered() -> None:
        answer = session.get(key)["answer"]
        if answer["item"] == item:
            on_answer(answer["marks"])

    # Cut here, since JavaScript counts an emoji as two characters.
    cut = pieces(text, spans)
    _card(
        key=key,
        data={"item": item, "pieces": cut, "groups": groups, "many": on_add is not None},
        on_answer_change=answered,
        on_add_change=lambda: on_add and on_add(session.get(key)["add"]),
    )
