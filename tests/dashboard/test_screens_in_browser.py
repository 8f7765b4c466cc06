"""The address, the downloads and the charts, as only a browser shows them."""

import io
import re

import pandas as pd
from browsing import PHONE, chart, download, save, settle, upload, visit
from playwright.sync_api import expect

from absq_core.analysis import saved

# The texts of a chart that reach past its edge or lie on one another.
DAMAGED = """card => {
  const frame = card.querySelector(".js-plotly-plot .main-svg").getBoundingClientRect();
  const texts = [...card.querySelectorAll(".js-plotly-plot text")].filter(t => t.textContent);
  const boxes = texts.map(text => text.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1
    && a.top < b.bottom - 4 && b.top < a.bottom - 4;
  return texts.filter((_, i) => boxes[i].left < frame.left || boxes[i].right > frame.right
    || boxes.some(other => meet(boxes[i], other))).map(text => text.textContent);
}"""


def test_back_finds_each_page_as_it_was_and_never_loses_the_analysis(page, chain):
    visit(page, "New file")
    upload(page, "chain.absq", saved.to_bytes(chain))
    byline = page.locator(".byline")
    expect(byline).to_contain_text("· 300 reviews")
    settle(page)
    page.locator(".st-key-read-1 button").click()
    expect(byline).to_contain_text("100 of 300 reviews")
    settle(page)

    with page.expect_download() as started:
        page.locator(".st-key-csv-sentences button").click()
    sentences = pd.read_csv(started.value.path())
    assert "south" in started.value.suggested_filename.lower()
    assert set(sentences["filter"]) == {"branch: South"}
    assert set(sentences["group"]) == {"South"}
    assert sentences["date"].str.startswith("2024-").all()
    visit(page, "Trend")
    card = chart(page, "trend")
    expect(page.get_by_role("combobox", name="Category")).to_have_value("Service")
    assert b"Only branch: South" in save(page, card, "SVG")[1]
    _, table = save(page, card, "CSV")
    assert set(pd.read_csv(io.BytesIO(table))["filter"]) == {"branch: South"}

    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    expect(byline).to_contain_text("· 300 reviews")
    page.go_back()
    page.go_back()
    expect(page).to_have_url(re.compile(r"\d/\?analysis="))
    page.reload()
    expect(byline).to_contain_text("simulated.csv")


def test_a_typed_date_holds_from_enter_to_the_sentences_of_a_point(page):
    visit(page, "Trend")
    page.get_by_role("button", name="Filters").click()
    page.get_by_test_id("stDateInputField").first.get_by_role("spinbutton").first.click()
    page.keyboard.type("20260815")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="from 15 Aug 2026")).to_be_visible()
    page.get_by_role("heading", name="Trend").click()
    page.get_by_text("Month", exact=True).click()
    card = chart(page, "trend")
    expect(card.locator(".xtick").first).to_have_text("Aug2026")
    point = card.locator(".scatterlayer .point").first
    point.hover(force=True)
    share = re.match(r"\d+%", card.locator(".hovertext tspan.line").nth(1).text_content())[0]
    point.click(force=True)
    expect(page.get_by_role("button", name="from 15 Aug 2026 until 31 Aug 2026")).to_be_visible()
    expect(page.locator(".figures")).to_contain_text(share)


def test_a_heading_sorts_a_table_and_a_rows_button_opens_that_row(page):
    visit(page, "Trend")
    page.get_by_text("All the figures, as a table").click()
    table = page.get_by_test_id("stDataFrame")
    cell = table.locator("#glide-cell-0-0")
    expect(cell).to_have_text("2026-11")
    table.click(position={"x": 60, "y": 17})
    expect(cell).to_have_text("2026-01")
    settle(page)
    expect(page.get_by_role("heading", name="Trend")).to_be_visible()
    width = table.bounding_box()["width"]
    table.hover(position={"x": width - 110, "y": 53})
    table.click(position={"x": width - 110, "y": 53}, delay=100)
    expect(page.get_by_role("button", name="from 1 Jan 2026 until 31 Jan 2026")).to_be_visible()


def test_exported_tables_hold_the_whole_file_and_each_opinions_review(page):
    visit(page, "Export")
    complaints, opinions = (
        pd.read_csv(io.BytesIO(download(page, page.locator(f".st-key-csv-{name} button"))))
        for name in ("complaints", "opinions")
    )
    assert set(complaints["group"].isna()) == {True, False}
    assert opinions[["group", "date", "rating"]].notna().any().all()


def test_stored_results_are_saved_as_such_and_by_protocol(page):
    visit(page, "Quantifiers")
    page.get_by_role("tab", name="Errors").click()
    chart(page, "errors")
    page.get_by_text("Shifted", exact=True).click()
    expect(chart(page, "errors")).to_contain_text(re.compile("shifted", re.I))
    name, content = save(page, chart(page, "errors"), "CSV")
    table = pd.read_csv(io.BytesIO(content))
    assert name == "restaurants-model-stored-test-results-errors-shifted.csv"
    assert set(table["protocol"]) == {"shifted"}
    assert table["measured_on"].str.startswith("stored test results of the restaurants").all()


def test_on_a_phone_figures_are_whole_and_the_menu_closes(page):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.reload()

    def check_whole(name):
        card = chart(page, name)
        expect(card.locator(".annotation-text", has_text="%").first).to_be_attached()
        assert card.evaluate(DAMAGED) == []
        assert card.locator(".main-svg").first.bounding_box()["width"] < PHONE["width"]

    def choose(name):
        page.get_by_test_id("stExpandSidebarButton").click()
        page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
        expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport(ratio=0.5)
        expect(page.get_by_role("heading", name=name)).to_be_visible()

    check_whole("overview")
    check_whole("complaints")
    choose("Compare")
    check_whole("differences")
    page.get_by_role("combobox", name="Category").click()
    page.get_by_role("option", name="Service").click()
    check_whole("groups")

    choose("Trend")
    page.get_by_text("Week", exact=True).click()
    expect(chart(page, "trend").locator(".scatterlayer .point").nth(20)).to_be_attached()
    assert chart(page, "trend").evaluate(DAMAGED) == []
    lines = chart(page, "trend").locator(".scatterlayer .js-line")
    strokes = lines.evaluate_all("all => all.map(line => getComputedStyle(line).stroke)")
    assert strokes
    assert all(sum(map(int, re.findall(r"\d+", stroke))) > 3 * 160 for stroke in strokes)

    choose("Quantifiers")
    card = chart(page, "quantifiers")
    assert card.evaluate(DAMAGED) == []
    assert card.locator(".main-svg").first.bounding_box()["width"] < PHONE["width"]
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= PHONE["width"]
