"""What was understood of an uploaded file, and the controls that correct it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from absq_core.analysis.adding.same_columns import read_like
from absq_core.corpus import Corpus
from absq_core.errors import AbsqError
from absq_core.readers import EncodingNeeded, TextColumnNeeded, read, unread_note
from absq_core.readers.columns.ratings import NPS_GROUP
from absq_core.readers.wording import counted
from page_text import literal, short_date, show_error
from state import workspace
from state.selection import widget
from state.work import Upload
from widgets.upload_box import ADDED

_FIRST_ROWS = 5
_ENCODINGS = {
    "UTF-8": "Any language",
    "UTF-16": "Any language",
    "Windows-1252": "Western European",
    "Windows-1250": "Central European",
    "Windows-1251": "Cyrillic",
    "Windows-1253": "Greek",
    "Windows-1254": "Turkish",
    "Windows-1255": "Hebrew",
    "Windows-1256": "Arabic",
    "Windows-1257": "Baltic",
    "CP874": "Thai",
    "CP932": "Japanese",
    "CP949": "Korean",
    "GB18030": "Simplified Chinese",
    "CP950": "Traditional Chinese",
}
_ORDERS = {True: "Day first (31/12)", False: "Month first (12/31)"}


def show(upload: Upload) -> Corpus | None:
    """The corpus, unless the file cannot be read as it stands."""
    if upload.attempted != upload.corrections:
        with st.spinner("Reading the file"):
            _read(upload)
    corpus, error = upload.corpus, upload.error
    summary = _summary(corpus) if corpus and not error else None
    with st.card(literal(upload.name), caption=summary, key="panel-preview", height="content"):
        if isinstance(error, TextColumnNeeded):
            st.info(literal(f"Which column holds the review? {error}"), icon=":material/help:")
        elif error:
            show_error(error)
        found = corpus.encoding if corpus else None
        is_utf_8 = found in (None, "UTF-8") and "encoding" not in upload.corrections
        if isinstance(error, EncodingNeeded) or not is_utf_8:
            _encoding(upload, found)
        if upload.columns:
            _corrections(upload)
        if error or corpus is None:
            return None
        if corpus.columns.day_first is not None:
            _date_order(upload, corpus.columns.day_first)
        _first_rows(corpus)
        for note in unread_note(corpus):
            st.caption(literal(f"{note} If customers wrote it, add it under Review text."))
        for warning in corpus.warnings:
            st.warning(literal(warning), icon=":material/warning:")
    return corpus


def _read(upload: Upload) -> None:
    corrections = dict(upload.corrections)
    if corrections.get("text_columns") == []:
        upload.error = TextColumnNeeded("Choose one, or several.", (), upload.columns)
        upload.attempted = corrections
        return
    is_added = upload.role == ADDED
    reader = partial(read_like, workspace.current().analysis.review_rows) if is_added else read
    try:
        corpus = reader(upload.data, name=upload.name, **corrections)
    except AbsqError as error:
        upload.error = error
        if isinstance(error, TextColumnNeeded):
            upload.columns = error.columns
    else:
        upload.corpus, upload.error, upload.fit = corpus, None, None
        if (found := corpus.columns).text:
            names = (*found.text, found.id, found.date, found.rating, *corpus.fields.columns)
            names = tuple(name for name in names if not (found.nps and name == NPS_GROUP))
            upload.columns = tuple(dict.fromkeys(filter(None, (*upload.columns, *names))))
    upload.attempted = corrections


def _summary(corpus: Corpus) -> str:
    facts = [f"{counted(len(corpus.reviews), 'review')} read"]
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in corpus.skipped.items())
    skipped = sum(corpus.skipped.values())
    facts.append(f"{counted(skipped, 'row')} skipped ({reasons})" if skipped else "none skipped")
    if opinions := sum(1 for _ in corpus.opinions()):
        facts.append(f"{counted(opinions, 'opinion')} given")
    if corpus.dates is not None and corpus.dates.notna().any():
        facts.append(f"{short_date(corpus.dates.min())} to {short_date(corpus.dates.max())}")
    return literal(" · ".join(facts))


def _corrections(upload: Upload) -> None:
    found = upload.corpus.columns if upload.corpus else None
    text, *others = st.columns([2, 1, 1, 1])
    text.multiselect(
        "Review text",
        upload.columns,
        placeholder="Choose a column",
        select_all=False,
        **_correction(upload, "text_columns", list(found.text) if found else []),
    )
    for place, role in zip(others, ("date", "rating", "id"), strict=True) if found else ():
        place.selectbox(
            role.capitalize(),
            ["", *upload.columns],
            format_func=lambda name: name or "None",
            **_correction(upload, f"{role}_column", getattr(found, role) or ""),
        )


def _encoding(upload: Upload, found: str | None) -> None:
    st.selectbox(
        "If letters look wrong, choose the file's encoding",
        list(dict.fromkeys(filter(None, [*_ENCODINGS, found]))),
        format_func=lambda name: f"{_ENCODINGS.get(name, 'Any language')} ({name})",
        width=360,
        **_correction(upload, "encoding", found),
    )


def _date_order(upload: Upload, day_first: bool) -> None:
    st.radio(
        "These dates could be read either way round",
        list(_ORDERS),
        format_func=_ORDERS.__getitem__,
        horizontal=True,
        **_correction(upload, "day_first", day_first),
    )


def _correction(upload: Upload, argument: str, found: Any) -> dict[str, Any]:
    def correct(value: Any) -> None:
        if argument == "encoding":  # the columns' names may be spelled anew
            upload.corrections.clear()
            upload.columns = ()
        upload.corrections[argument] = value

    return widget(f"{argument}-{upload.id}", upload.corrections.get(argument, found), correct)


def _first_rows(corpus: Corpus) -> None:
    reviews = corpus.reviews[:_FIRST_ROWS]
    columns: dict[str, Sequence[Any]] = {
        "Id": [review.id for review in reviews],
        "Review": [review.text[:500] for review in reviews],
    }
    if corpus.dates is not None:
        columns["Date"] = [
            short_date(when) if pd.notna(when) else "" for when in corpus.dates[:_FIRST_ROWS]
        ]
    if corpus.ratings is not None:
        columns["Rating"] = corpus.ratings[:_FIRST_ROWS].tolist()
    for name in corpus.columns.groups[:2]:
        columns.setdefault(name, corpus.fields[name][:_FIRST_ROWS].tolist())
    wide = {"Review": st.column_config.TextColumn(width="large")}
    st.dataframe(pd.DataFrame(columns), hide_index=True, column_config=wide, placeholder="")
