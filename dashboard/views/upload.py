"""From a file to an analysis: the preview, the choice of a model, and the run."""

from functools import partial

import streamlit as st

from absq_core.corpus import Corpus
from absq_core.inference.model import load_model
from absq_core.models.choice import AUTO, Fit
from absq_core.models.extractors import DEFAULT
from absq_core.runs.jobs import analyse, warm
from page_text import literal
from state import workspace
from state.selection import kept
from state.work import SECOND, Upload
from views.sections import add_reviews, upload_preview
from widgets import model_picker, run_status, upload_box


def choose_and_start(upload: Upload, corpus: Corpus) -> None:
    upload.fit = fit = upload.fit or Fit.of(corpus)
    choice = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = st.popover("Options", icon=":material/tune:", type="tertiary")
        with options:
            model = model_picker.choose_model(f"model-{upload.id}")
        if model == AUTO:
            with choice:
                model = model_picker.fitting_model(fit, f"pace-{upload.id}")
        else:
            choice.caption(literal(f'You chose the model "{model}".'))
        extractors, extractor = load_model(model).extractors, DEFAULT
        with options:
            ignore_labels = corpus.has_opinions and st.toggle(
                "Ignore the file's labels",
                help="Find the opinions from the text alone, and keep the labels as the truth.",
                **kept(f"ignore labels-{upload.id}", False),
            )
            if len(extractors) > 1 and (ignore_labels or not corpus.has_opinions):
                extractor = model_picker.choose_extractor("Extractor", extractors, "extractor")
        st.space("stretch")
        upload_box.discard_button()
        job = partial(
            analyse, corpus=corpus, model=model, extractor=extractor, ignore_labels=ignore_labels
        )
        st.button(
            "Analyse",
            type="primary",
            width=160,
            on_click=partial(upload_box.analyse, upload, job, is_labelled=corpus.has_opinions),
        )
    for warning in fit.warnings(model_picker.profile_of(model).manifest):
        choice.warning(literal(warning), icon=":material/warning:")
    model_picker.warn_about([extractor], len(corpus.reviews))
    warm(model)


def show_formats() -> None:
    notes = {
        "Exports, as they come": "CSV, Excel, JSON or plain text from Google Maps, TripAdvisor, "
        "Booking, Amazon or a survey. One column of reviews is enough, on any subject and in "
        "most languages; a date, a rating and a branch or product add trends and comparisons.",
        "Labelled data": "SemEval XML, ACOS TSV, MEMD JSON, or a table with text, target, category "
        "and polarity. The labels become the truth that the quantifiers are measured against.",
        "A saved analysis": "An .absq file, saved here or on the command line, opens at once "
        "without running the model again.",
    }
    for number, (column, title) in enumerate(zip(st.columns(3), notes, strict=True)):
        column.card(title, key=f"panel-format-{number}").caption(notes[title])


upload = workspace.current().upload
if task := workspace.current().task:
    st.caption("You can look at other pages, or refresh this one: the analysis carries on.")
    run_status.show_provisional(task.run)
elif upload is None:
    st.title("New file", anchor=False)
    with st.container(key="big-box"):
        upload_box.show("Drop a file of reviews here, or a saved analysis")
    add_reviews.offer()
    show_formats()
else:
    titles = {SECOND: "Check the second file", upload_box.ADDED: "Add reviews"}
    st.title(titles.get(upload.role, "Check what was read"), anchor=False)
    corpus = upload_preview.show(upload)
    if corpus is None:
        upload_box.show("Or upload another file", upload.role)
        upload_box.discard_button()
    elif upload.role == upload_box.ADDED:
        add_reviews.confirm(upload, corpus)
    else:
        choose_and_start(upload, corpus)
