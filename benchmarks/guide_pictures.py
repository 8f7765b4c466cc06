"""Retakes the pictures of docs/guide.md, from the dashboard's sample.

python -m benchmarks.guide_pictures
"""

import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.dashboard_speed import PAGES, PATIENCE, fresh_dashboard, menu_link, wait_for

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH = 1280


def take(page: Page, name: str, height: int, drawn: str) -> None:
    wait_for(page, drawn)
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.wait_for_timeout(2000)  # for the charts to take their final size
    page.screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})
        page.set_default_timeout(PATIENCE)
        with fresh_dashboard(page, "Start"):
            take(page, "overview", 1100, PAGES["Overview"])
            menu_link(page, "Quantifiers").click()
            take(page, "quantifiers", 1100, PAGES["Quantifiers"])
            menu_link(page, "Overview").click()
            page.get_by_role("button", name="Compare").click()
            take(page, "compare", 680, ".st-key-chart-groups .trace")
            page.locator(".st-key-chart-groups .barlayer .point").first.click(force=True, delay=300)
            take(page, "evidence", 900, PAGES["Evidence"])


if __name__ == "__main__":
    main()
