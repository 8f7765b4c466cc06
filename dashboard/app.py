"""The dashboard's entry point: streamlit run dashboard/app.py."""

from pathlib import Path

import streamlit as st

import run_status
import workspace
from absq_core.errors import AbsqError
from model_loading import import_torch_soon
from page_text import literal

ASSETS = Path(__file__).parent / "assets"
PAGES = {
    "overview": "Overview",
    "evidence": "Evidence",
    "compare": "Compare",
    "trend": "Trend",
    "quantifiers": "Quantifiers",
    "try_review": "Try a review",
    "export": "Export",
    "upload": "New file",
}

st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
st.logo(str(ASSETS / "logo.svg"))
pages = {name: st.Page(f"views/{name}.py", title=title) for name, title in PAGES.items()}
page = st.navigation(list(pages.values()), position="top")
st.set_page_config(page_title=f"{page.title} · absq")
st.html(ASSETS / "page.css")
st.html(f"<script>{(ASSETS / 'save_image.js').read_text()}</script>", unsafe_allow_javascript=True)

name = page.url_path or "overview"
try:
    workspace.enter(name)
    run_status.collect()
    if destination := workspace.take_destination():
        st.switch_page(pages[destination])
    # Always there, so that the page below keeps its place when a run starts or ends.
    with st.container():
        run_status.show()
    page.run()
except AbsqError as error:
    st.error(literal(str(error)), icon=":material/error:")
if name != "overview" or not workspace.is_sample():
    import_torch_soon()
