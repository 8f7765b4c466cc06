"""Words and small controls for any page.

A user's own text goes through `literal` for Markdown, and `escape` for HTML.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from itertools import pairwise
from math import ceil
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


def show_error(error: Exception | str) -> None:
    st.error(literal(str(error)), icon=":material/error:")


def one_of(label: str, words: Mapping[Any, str], **arguments: Any) -> Any:
    """A row of buttons, of which one is always chosen. `words` are by the value that each gives."""
    return st.segmented_control(
        label, list(words), format_func=words.__getitem__, required=True, **arguments
    )


def page_of(count: int, size: int, key: str) -> slice:
    """Which of so many items to show, with the buttons that turn the pages if there are several."""
    pages = ceil(count / size)
    page = st.pagination(pages, key=key) if pages > 1 else 1
    return slice((page - 1) * size, page * size)


def short_date(when: Any) -> str:
    return f"{when.day} {when:%b %Y}"


def sentiment_tag(sentiment: str) -> str:
    return f'<span class="tag tone-{sentiment}">{SIGNS[sentiment]} {sentiment.capitalize()}</span>'


def pieces(text: str, spans: Sequence[tuple[str, int, int]]) -> list[tuple[str, list[str]]]:
    """The text cut at both ends of each named span, and the names that cover each piece."""
    cuts = sorted({0, len(text), *(place for _, *ends in spans for place in ends)})
    return [
        (text[start:end], [name for name, first, last in spans if first <= start < last])
        for start, end in pairwise(cuts)
    ]


def marked(sentence: str, spans: Sequence[tuple[str, int, int]], sentiment: str) -> str:
    """As HTML, with each span's name as its class."""
    html = "".join(
        f'<mark class="{" ".join(names)}">{escape(text)}</mark>' if names else escape(text)
        for text, names in pieces(sentence, spans)
    )
    return f'<p class="tone-{sentiment}" dir="auto">{html}</p>'


def opinion_spans(opinion: Any, offset: int = 0) -> list[tuple[str, int, int]]:
    """Of its aspect and opinion words, where the sentence has them and starts at `offset`."""
    ends = [
        ("aspect", opinion.aspect_start, opinion.aspect_end),
        ("opinion", opinion.opinion_start, opinion.opinion_end),
    ]
    return [
        (name, offset + int(start), offset + int(end))
        for name, start, end in ends
        if pd.notna(start)
    ]


def highlighted(opinion: Any) -> str:
    """The sentence of a row of `Analysis.opinions` as HTML, its aspect and opinion words marked."""
    sentence, spans = opinion.sentence, opinion_spans(opinion)
    # Only the first of an opinion's phrases has offsets.
    for phrase in opinion.opinion_words.split("; ")[1:] if pd.notna(opinion.opinion_words) else ():
        if (start := sentence.find(phrase, spans[-1][1] if spans else 0)) >= 0:
            spans.append(("opinion", start, start + len(phrase)))
    return marked(sentence, spans, opinion.sentiment)
