"""How long a user waits for the dashboard, measured in a real browser.

python benchmarks/dashboard_speed.py SAVED.absq [--upload REVIEWS.csv]
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page, expect, sync_playwright

from absq_core.resources import shipped

PATIENCE = 600_000  # ms
# What shows that each page has been drawn.
PAGES = {
    "Evidence": ".quotes",
    "Compare": ".st-key-chart-differences .trace",
    "Trend": ".st-key-chart-trend .trace",
    "Quantifiers": ".st-key-chart-quantifiers .trace",
    "Export": ".st-key-panel-tables",
    "Overview": ".st-key-chart-overview .trace",
}
READING_SECONDS = 5  # that a user spends on the overview before the first click


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"| {what} | {time.perf_counter() - began:.2f} |", flush=True)


def wait_for(page: Page, *selectors: str, text: str = "") -> None:
    """Checked on every frame, where Playwright's own waits would back off to half a second."""
    page.wait_for_function(
        """([selectors, text]) => selectors.every((one) => document.querySelector(one))
            && document.querySelector('[data-test-script-state="notRunning"]')
            && document.body.textContent.includes(text)""",
        arg=[selectors, text],
    )


@contextmanager
def fresh_dashboard(page: Page, what: str) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    command = [sys.executable, "-m", "streamlit", "run", str(shipped("dashboard") / "app.py")]
    store = TemporaryDirectory()
    settings["ABSQ_STORE"] = store.name
    server = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL)
    try:
        with timed(what):
            while server.poll() is None and not is_listening(port):
                time.sleep(0.02)
            page.goto(f"http://127.0.0.1:{port}", wait_until="commit")
            wait_for(page, PAGES["Overview"])
        yield
    finally:
        server.kill()
        server.wait()
        store.cleanup()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def menu_link(page: Page, name: str) -> Locator:
    menu = page.get_by_test_id("stHeader")
    if not menu.get_by_role("link", name=name).count():
        menu.get_by_text("More", exact=True).first.click()
        return page.get_by_role("menuitem", name=name)
    return menu.get_by_role("link", name=name).first


def visit_each(page: Page, when: str) -> None:
    for name, drawn in PAGES.items():
        link = menu_link(page, name)
        with timed(f"{name}, {when}"):
            link.click()
            wait_for(page, drawn)


def browse(page: Page, saved: Path) -> None:
    with timed("Reopen the saved analysis"):
        page.locator("input[type=file]").set_input_files(saved)
        wait_for(page, "body:not(:has(.pitch))", PAGES["Overview"])
    time.sleep(READING_SECONDS)
    visit_each(page, "first visit")
    page.get_by_role("button", name="Filters").click()
    lowest = page.get_by_role("slider").first
    lowest.focus()
    with timed("Change the rating filter, on the overview"):
        lowest.press("ArrowRight")
        wait_for(page, PAGES["Overview"], ".st-key-chip-0")
    page.get_by_role("button", name="Filters").click()
    visit_each(page, "after the filter")


def analyse(page: Page, reviews: Path) -> None:
    with timed("From upload to provisional shares, with the model not yet loaded"):
        page.locator("input[type=file]").set_input_files(reviews)
        page.get_by_role("button", name="Analyse").click()
        wait_for(page, ".st-key-panel-provisional .trace")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Analyse")).to_be_visible(timeout=PATIENCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saved", type=Path, help="a saved analysis with dates, ratings and groups")
    parser.add_argument("--upload", type=Path, help="a file of 500 reviews or more")
    options = parser.parse_args()
    print("| Step | Seconds |\n| --- | --- |")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE)
        with fresh_dashboard(page, "From starting to the first page, chart drawn"):
            browse(page, options.saved)
        if options.upload:
            with fresh_dashboard(page, "The same, on a second start"):
                analyse(page, options.upload)


if __name__ == "__main__":
    main()
