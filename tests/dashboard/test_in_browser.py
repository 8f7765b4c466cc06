"""The real server, the shipped model and a real browser."""

import io
import re
import zipfile
from pathlib import Path

import pandas as pd
from browsing import analyse, chart, click_bar, download, save, upload, visit
from dashboard_user import APP
from playwright.sync_api import expect

from absq_core.analysis import saved

CASES = Path(__file__).parents[1] / "cases"
SAMPLE = APP.parent / "sample" / "synthetic_reviews.csv"


def test_a_researcher_sees_all_four_views_and_saves_a_chart_and_the_report(page):
    rows = pd.read_csv(SAMPLE, keep_default_na=False).head(80)
    upload(page, "labelled.csv", rows.to_csv(index=False).encode())
    page.get_by_role("button", name="Analyse").click()
    expect(chart(page, "quantifiers")).to_contain_text("Truth")
    views = {"Predicted against true": "samples", "Entropy ordering": "entropy", "Errors": "errors"}
    for tab, name in views.items():
        page.get_by_role("tab", name=tab).click()
        card = chart(page, name)
    expect(card).to_contain_text("★")
    expect(card).not_to_contain_text("Stored")

    png, svg, html, csv = (save(page, card, kind)[1] for kind in ("PNG", "SVG", "HTML", "CSV"))
    assert png.startswith(b"\x89PNG")
    assert svg.startswith(b"<svg")
    assert b"Errors: AE, RAE and KLD" in svg
    assert b"Plotly.newPlot" in html
    assert csv.startswith("\ufeffcategory,quantifier,ae,rae,kld".encode())
    visit(page, "Export")
    assert b"labelled.csv" in download(page, page.get_by_role("button", name="Download the report"))


def test_an_analyst_gets_from_an_export_to_a_report(page, browser, address, tmp_path):
    sentences = pd.read_csv(SAMPLE).drop_duplicates(["review_id", "text"])
    reviews = sentences.groupby(["review_id", "branch", "date", "stars"])["text"].agg(" ".join)
    analyse(page, "export.csv", reviews.iloc[::4].to_csv().encode())
    expect(page.locator(".finding").first).to_contain_text("ervice")

    click_bar(page, chart(page, "complaints"), 0)
    expect(page.locator(".quotes .tag").first).to_contain_text("Complaint")
    expect(page.locator(".quotes mark.quote").first).to_be_visible()
    page.get_by_text("Full review").first.click()
    expect(page.locator(".quotes blockquote").first).to_be_visible()

    visit(page, "Compare")
    click_bar(page, chart(page, "groups"), 0)
    expect(page.get_by_role("button", name="branch:").first).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Compare")).to_be_visible()
    expect(page.locator(".byline")).to_contain_text("· 50 reviews")
    visit(page, "Trend")
    chart(page, "trend")

    page.get_by_role("button", name="Filters").click()
    page.get_by_role("combobox", name="branch").click()
    page.get_by_role("option", name="Harbour").click()
    expect(page.locator(".st-key-chips")).to_contain_text("branch: Harbour")

    page.reload()
    chart(page, "trend")
    expect(page.locator(".byline")).to_contain_text(re.compile("export.csv.* of 50 reviews"))
    with browser.new_context() as stranger:
        other = stranger.new_page()
        other.goto(address)
        expect(other.locator(".byline")).to_contain_text("Synthetic sample")

    visit(page, "Export")
    report, workbook, whole = (
        download(page, page.get_by_role("button", name=label))
        for label in ("Download the report", "Download the workbook", "Save the analysis")
    )
    assert "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(workbook)).namelist()
    assert len(saved.load(whole).reviews) == 50
    (tmp_path / "report.html").write_bytes(report)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    expect(page.locator("body")).to_contain_text("branch: Harbour")


def test_awkward_text_stays_text(page):
    name = "*a* $1 and $2$ :smile: www.x.test <i>.csv"
    group = "<b>$a$</b> :red[b] -> c"
    rows = pd.read_csv(CASES / "awkward_reviews.csv", keep_default_na=False).set_index("id")
    rows = rows.loc[["dollars", "markup", "formula"] * 4].reset_index(drop=True)
    rows["branch"] = [group, "plain"] * 6
    upload(page, name, rows.to_csv(index=False).encode())
    preview = page.locator(".st-key-panel-preview")
    expect(preview).to_contain_text("12 reviews read")
    assert name in preview.inner_text().replace("\u2060", "")
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator(".byline b")).to_have_text([name])

    visit(page, "Compare")
    page.get_by_role("combobox", name="Category").click()
    page.get_by_role("option").nth(1).click()
    card = chart(page, "groups")
    labels = card.locator(".ytick").all_text_contents()
    click_bar(page, card, labels.index(group))
    only = page.get_by_role("button", name="branch:").first
    assert group in only.inner_text().replace("\u2060", "")

    visit(page, "Try a review")
    texts = rows.iloc[:3, 0].tolist()
    page.get_by_role("textbox").fill("\n".join(texts))
    page.get_by_role("button", name="Find the opinions").click()
    expect(page.locator(".quadruple").first).to_be_visible()
    shown = page.locator(".quotes p").all_text_contents()
    assert all(any(sentence in text for text in texts) for sentence in shown)
    assert any("$" in sentence for sentence in shown)
    assert any("<" in sentence for sentence in shown)
    expect(page.locator(".quotes p :not(mark), .katex")).to_have_count(0)
