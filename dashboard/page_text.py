"""Words for the page. A user's own text goes through `literal` for Markdown, `escape` for HTML."""

import re
from collections.abc import Callable
from html import escape
from itertools import pairwise
from typing import Any

import pandas as pd
import streamlit as st

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|^[-+]|(?<=\d)[.)](?= )")
# Streamlit makes links, emoji, icons and arrows of these even when they are escaped.
_REPLACED = re.compile(r"(:(?=[^\s])|@|www(?=\.)|[-<>~](?=[-=>]))", re.IGNORECASE)
_WORD_JOINER = "\u2060"
SIGNS = {"positive": "▲", "neutral": "●", "negative": "▼"}


def literal(text: str) -> str:
    line = _REPLACED.sub(rf"\1{_WORD_JOINER}", " ".join(text.split()))
    return _MARKUP.sub(r"\\\g<0>", line)


def link_button(label: str, on_click: Callable[[], None], *, key: str) -> None:
    """Looks like a link, and changes the selection on its way."""
    arrow: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}
    st.button(label, key=key, type="tertiary", on_click=on_click, **arrow)


def short_date(when: Any) -> str:
    return f"{when.day} {when:%b %Y}"


def sentiment_tag(sentiment: str) -> str:
    return f'<span class="tag tone-{sentiment}">{SIGNS[sentiment]} {sentiment.capitalize()}</span>'


def highlighted(opinion: Any) -> str:
    """The sentence of a row of `Analysis.opinions` as HTML, its aspect and opinion words marked."""
    sentence = opinion.sentence
    spans = [
        (kind, int(start), int(getattr(opinion, f"{kind}_end")))
        for kind in ("aspect", "opinion")
        if pd.notna(start := getattr(opinion, f"{kind}_start"))
    ]
    # Only the first of an opinion's phrases has offsets.
    for phrase in opinion.opinion_words.split("; ")[1:] if pd.notna(opinion.opinion_words) else ():
        if (start := sentence.find(phrase, spans[-1][1] if spans else 0)) >= 0:
            spans.append(("opinion", start, start + len(phrase)))
    cuts = sorted({0, len(sentence), *(place for _, *ends in spans for place in ends)})
    pieces = []
    for start, end in pairwise(cuts):
        kinds = " ".join(kind for kind, first, last in spans if first <= start < last)
        text = escape(sentence[start:end])
        pieces.append(f'<mark class="{kinds}">{text}</mark>' if kinds else text)
    return f'<p class="tone-{opinion.sentiment}" dir="auto">{"".join(pieces)}</p>'
