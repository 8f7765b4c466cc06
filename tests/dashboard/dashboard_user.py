"""Someone at the dashboard, with no browser."""

import time
from pathlib import Path

from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "dashboard" / "app.py"
PATIENCE = 120


class User:
    def __init__(self, token=None):
        self.app = AppTest.from_file(APP, default_timeout=PATIENCE)
        if token:
            self.app.query_params["analysis"] = token
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def visit(self, page):
        self.app.switch_page(f"views/{page}.py")
        return self.run()

    def upload(self, name, content):
        if not self.app.file_uploader:
            self.visit("upload")
        self.app.file_uploader[0].upload(name, content)
        return self.run()

    def widget(self, label):
        kinds = ("selectbox", "multiselect", "button_group", "radio", "toggle", "text_input")
        kinds += ("select_slider", "date_input", "number_input", "button")
        return next(w for kind in kinds for w in self.app.get(kind) if w.label == label)

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget(label).click()
        return self.run()

    def open_tab(self, label):
        self.app.session_state["work"].choices["tab"] = label
        return self.run()

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE
        while text not in self.run().text:
            assert time.monotonic() < deadline, f"{text!r} never appeared"
            time.sleep(0.05)
        return self

    @property
    def token(self):
        return self.app.session_state["work"].token

    @property
    def charts(self):
        return [chart.proto.spec for chart in self.app.get("plotly_chart")]

    @property
    def text(self):
        """Everything written on the page."""
        kinds = ("title", "html", "caption", "info", "warning", "error", "toast")
        texts = [element.value for kind in kinds for element in self.app.get(kind)]
        return "\n".join(texts + [card.proto.caption for card in self.app.get("card")])
