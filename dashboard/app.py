"""The dashboard's entry point: streamlit run dashboard/app.py."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware

import server
from absq_core.errors import AbsqError
from page_text import show_error
from state import address
from widgets import analysis_list, run_status

ASSETS = Path(__file__).parent / "assets"
MENU = {
    "": {
        "overview": "Overview",
        "evidence": "Evidence",
        "compare": "Compare",
        "trend": "Trend",
        "categories": "Categories",
        "check": "Check",
        "quantifiers": "Quantifiers",
        "export": "Export",
        "upload": "New file",
        "analyses": "Your analyses",
    },
    "More": {"try_review": "Try a review"},
}


def draw() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"))
    pages = {
        name: st.Page(f"views/{name}.py", title=title)
        for section in MENU.values()
        for name, title in section.items()
    }
    menu = {heading: [pages[name] for name in section] for heading, section in MENU.items()}
    page = st.navigation(menu, position="top")
    st.set_page_config(page_title=f"{page.title} · absq")
    st.html(ASSETS / "page.css")
    scripts = "".join(path.read_text() for path in sorted(ASSETS.glob("*.js")))
    st.html(f"<script>{scripts}</script>", unsafe_allow_javascript=True)

    name = page.url_path or "overview"
    try:
        address.read(name)
        run_status.collect(name)
        if (destination := address.take_destination()) not in (None, name):
            st.switch_page(pages[destination])
        address.write()
        # Always there, so that the page below keeps its place when a run starts or ends.
        with st.container():
            analysis_list.show_problems()
            run_status.show(name)
        page.run()
    except AbsqError as error:
        show_error(error)


# `streamlit run` imports this file to find the server, which then runs it to draw each page.
if __name__ == "__main__":
    draw()
else:
    cookie = Middleware(BaseHTTPMiddleware, dispatch=server.mark_browser)
    app = st.App(__file__, lifespan=server.starting, middleware=[cookie])
