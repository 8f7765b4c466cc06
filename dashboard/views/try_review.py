"""One review, and the quadruples that the model finds in it."""

from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from absq_core.analysis import Analysis, pipeline
from absq_core.categories.codes import category_name
from absq_core.corpus import Corpus, Passage, Review
from absq_core.export import Provenance
from absq_core.models.choice import AUTO, Fit
from absq_core.readers.wording import counted
from absq_core.runs.jobs import ready_model, warm
from page_text import highlighted, sentiment_tag
from state import session
from state.selection import kept
from widgets import model_picker
from widgets.chart_cards import table_card
from widgets.run_status import progress_bar

EXAMPLE = (
    "The lamb was tender and the terrace is lovely, but our waiter was rude. "
    "Far too expensive. We waited an hour to be served."
)
MOST_CHARACTERS = 5000


def find_opinions(text: str, model: str) -> Analysis:
    corpus = Corpus("review", "text", (Review("1", (Passage(text),)),))
    with progress_bar() as progress:
        return pipeline.analyze(corpus, model=ready_model(model, progress), themes=False)


def quadruple(row: Any, has_categories: bool) -> str:
    def words(text: Any) -> str:
        return '<i class="quiet">implicit</i>' if pd.isna(text) else f"<b>{escape(text)}</b>"

    sure = f'<span class="facts">{getattr(row, f"p_{row.sentiment}"):.0%} sure</span>'
    parts = {
        "Aspect": words(row.aspect),
        "Category": words(category_name(row.category)),
        "Opinion": words(row.opinion_words),
        "Sentiment": f"{sentiment_tag(row.sentiment)} {sure}",
    }
    if not has_categories:  # they are discovered, and one review is too little for that
        del parts["Category"]
    cells = "".join(f"<div><small>{name}</small>{cell}</div>" for name, cell in parts.items())
    return f'<li>{highlighted(row)}<div class="quadruple">{cells}</div></li>'


st.title("Try a review", anchor=False)
text = st.text_area("Type or paste a review", **kept("review", EXAMPLE))
if too_long := len(text) > MOST_CHARACTERS:
    st.warning(
        f"This text is too long: it has {len(text):,} characters, and this page takes "
        f"{MOST_CHARACTERS:,}. Shorten it, or save it as a text file and open that under New file.",
        icon=":material/warning:",
    )
with st.container(horizontal=True, vertical_alignment="bottom"):
    model = model_picker.choose_model("review model")
    asked = st.button("Find the opinions", type="primary", disabled=too_long)
if model == AUTO:
    model, reason = Fit([text]).choice()
    st.caption(reason)
warm(model)

if asked and not too_long:
    session.put("review read", {(text, model): find_opinions(text, model)})
if (analysis := session.get("review read", {}).get((text, model))) is None:
    st.caption("Each opinion is shown with its aspect, category, opinion words and sentiment.")
elif (opinions := analysis.opinions).empty:
    st.info("No opinion was found in this text.", icon=":material/info:")
else:
    title = counted(len(opinions), "opinion")
    note = "An implicit aspect or opinion is one that the sentence means but does not name"
    with table_card(title, "opinions", opinions.copy, note, Provenance(analysis)):
        has_categories = not analysis.profile.manifest.any_subject
        items = "".join(quadruple(row, has_categories) for row in opinions.itertuples())
        st.html(f'<ul class="quotes">{items}</ul>')
