"""Someone at the dashboard, with no browser."""

import json
import time
from pathlib import Path
from uuid import uuid4

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "dashboard" / "app.py"
PATIENCE = 60


class User:
    def __init__(self, token=None, browser=None, **parameters):
        self.app = AppTest.from_file(APP, default_timeout=PATIENCE)
        self.browser = self.app.session_state["browser"] = browser or uuid4().hex
        self.app.query_params.update(parameters)
        if token:
            self.app.query_params["analysis"] = token
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def reload(self):
        """The same address in a new session, on the first page."""
        return User(browser=self.browser, **self.app.query_params)

    def come_back(self):
        """In the same browser, to the first screen."""
        return User(browser=self.browser)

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
        kinds += ("select_slider", "date_input", "number_input", "text_area", "button")
        return next(w for kind in kinds for w in self.app.get(kind) if w.label == label)

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    def choose(self, label, option):
        """From the first menu of that name."""
        next(menu for menu in self.app.menu_button if menu.label == label).click(option)
        return self.run()

    def confirm(self, *toggled):
        """The card on the Check page, with the options of these labels the other way round."""
        card = self.card
        marks = {
            option["id"]: option["on"] != (option["label"] in toggled)
            for group in card["groups"]
            for option in group
        }
        return self.send("answer", {"item": card["item"], "marks": marks})

    def send(self, event, value):
        """As the card's script would. AppTest has no call for it."""
        [card], states = self.app.get("bidi_component"), self.app._tree.get_widget_states()
        trigger = states.widgets.add(id=_make_trigger_id(card.proto.id, "events"))
        trigger.json_trigger_value = json.dumps([{"event": event, "value": value}])
        assert not self.app._run(states).exception
        return self

    @property
    def card(self):
        [card] = self.app.get("bidi_component")
        return json.loads(card.proto.json)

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
    def chips(self):
        return [button.label for button in self.app.button if str(button.key).startswith("chip-")]

    @property
    def analysis(self):
        return self.app.session_state["work"].analysis

    @property
    def charts(self):
        return [chart.proto.spec for chart in self.app.get("plotly_chart")]

    @property
    def text(self):
        """Everything written on the page."""
        kinds = ("title", "html", "caption", "info", "warning", "error", "toast")
        texts = [element.value for kind in kinds for element in self.app.get(kind)]
        texts = [text for text in texts if not text.startswith(("<style", "<script"))]
        return "\n".join(
            texts + [f"{card.label}\n{card.proto.caption}" for card in self.app.get("card")]
        )
