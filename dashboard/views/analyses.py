"""Every analysis that this browser has stored."""

from functools import partial

import streamlit as st

from page_text import link_button
from state import workspace
from state.address import go_to
from widgets import analysis_list

st.title("Your analyses", anchor=False)
if found := analysis_list.entries():
    store = workspace.store()
    until = "you delete it" if store.folder else "the dashboard stops"
    who = "Every browser" if store.lists_all else "Only this browser"
    st.caption(
        f"Each is kept, with every change to it, until {until}. {who} lists them. "
        "To share one, open it and send its address."
    )
    with st.container(border=True, key="panel-analyses"):
        analysis_list.show(found)
else:
    st.caption("None yet. Every file that you analyse in this browser will be listed here.")
link_button("Analyse a new file", partial(go_to, "upload"), key="links-new")
