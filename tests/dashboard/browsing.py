"""What a user does in a real browser, and the server that they meet."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from dashboard_user import APP
from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

PATIENCE = 120_000  # ms; the first run may have to download the backbone
GLANCE = 10_000
PHONE = {"width": 390, "height": 844}
expect.set_options(timeout=PATIENCE)


@contextmanager
def serving(folder, port=0, **environment):
    """Gives the address, and ends in a kill -9.

    `folder` is no checkout, so only the settings beside the script apply. It holds the store.
    """
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    server = subprocess.Popen(
        [sys.executable, "-m", "streamlit", "run", APP],
        cwd=folder,
        env=os.environ | settings | {"ABSQ_STORE": str(folder / "store")} | environment,
    )
    try:
        while not _is_listening(port):
            assert server.poll() is None, "the server stopped"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def _is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def visit(page, name):
    """The menu may be redrawn at any moment: a link moves under More, or an open More closes."""
    menu = page.get_by_test_id("stHeader")
    link = menu.get_by_role("link", name=name).or_(page.get_by_role("menuitem", name=name))
    more = menu.get_by_text("More", exact=True).filter(visible=True).first
    expect(link.or_(more).first).to_be_visible()
    settle(page)
    deadline = time.monotonic() + PATIENCE / 1000
    while True:
        try:
            if not link.count():
                more.click(timeout=GLANCE)
            link.first.click(timeout=GLANCE)
            break
        except BrowserTimeoutError:
            if time.monotonic() > deadline:
                raise
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    settle(page)


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def confirm(page, count):
    """The review on the Check page, after which `count` are checked."""
    expect(page.get_by_role("button", name="Confirm")).to_be_enabled()
    shown = page.locator(".check").get_attribute("data-item")
    page.keyboard.press("y")
    expect(page.locator(".check")).not_to_have_attribute("data-item", shown)
    expect(page.locator(".st-key-panel-ranges")).to_contain_text(f"{count} of ")
    settle(page)


def chart(page, name):
    card = page.locator(f".st-key-chart-{name}")
    expect(card.locator(".js-plotly-plot .trace").first).to_be_attached()
    settle(page)
    return card


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def analyse(page, name, content):
    upload(page, name, content)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator(".byline b")).to_have_text([name])
    chart(page, "overview")


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path().read_bytes()


def save(page, card, kind):
    """One of a chart's downloads, as its name and its bytes."""
    card.get_by_role("button", name="Save").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=f"({kind})").click()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    return started.value.suggested_filename, started.value.path().read_bytes()


def click_bar(page, card, row):
    """A row of the reviews that complain. Plotly lays a sheet over it, to catch the mouse."""
    bar = card.locator(".xy .barlayer .trace").last.locator(".point").nth(row)
    bar.scroll_into_view_if_needed()
    bar.hover(force=True)
    expect(card.locator(".hovertext")).to_be_visible()
    bar.click(force=True)
    expect(page.get_by_role("heading", name="Evidence")).to_be_visible()
