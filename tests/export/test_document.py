import json
import os
import shutil
from dataclasses import replace

import pytest
from lxml import html
from playwright.sync_api import sync_playwright

from absq_core.export import report
from absq_core.export.quotes import quotes
from absq_core.insights import findings, pooling_note

MARKUP = "</script><!--<script><img src=x.png> <b>{{ 7 * 7 }}</b> $1$"


def parse(text):
    return html.fromstring(text, parser=html.HTMLParser(huge_tree=True))


def layouts(page):
    return [json.loads(spec)["layout"] for spec in page.xpath("//figure/script/text()")]


def test_the_report_tells_the_story_and_marks_stored_results(small):
    page = parse(report(small))
    sections = ["findings", "overview", "evidence", "groups", "trend", "quantifiers"]
    assert page.xpath("//section/@id") == sections
    assert page.xpath("//li/p/text()") == [finding.text for finding in findings(small)]
    assert page.xpath("//blockquote//mark/text()")[:2] == ["soup", "awful"]
    assert page.xpath("//figcaption/text()") == [one["meta"]["reading"] for one in layouts(page)]
    stored = ["Stored test results" in json.dumps(one["title"]) for one in layouts(page)]
    assert stored[-4:] == [False, True, False, True]
    assert "measured on simulated test reviews" in page.xpath("//main")[0].text_content()
    assert not page.xpath("//*[@src] | //a")


def test_the_trend_says_why_it_can_disagree_with_the_finding(small):
    assert pooling_note(small)
    assert pooling_note(small) in parse(report(small)).xpath("//*[@id='trend']/p/text()")[0]


def test_labelled_reviews_are_evaluated_themselves(simulated):
    page = parse(report(simulated(["positive", "negative"] * 10)))
    assert "stored test results" not in page.xpath("//main")[0].text_content().lower()


def test_a_filtered_report_says_so(small):
    assert "40 of the 120 reviews, as filtered" in report(small.filter(groups={"branch": "Hill"}))


def test_an_endless_sentence_is_quoted_around_its_aspect(simulated):
    analysis = simulated(["negative"])
    records = analysis.records.assign(sentence="x" * 5000 + "The soup was awful" + "y" * 5000)
    records[["aspect_start", "aspect_end", "opinion_start", "opinion_end"]] += 5000
    analysis = replace(analysis, records=records)
    (quote,) = quotes(analysis, "FOOD#QUALITY", analysis.opinions["sentiment"][0], None)
    assert [piece for piece in quote.pieces if piece[1]] == [
        ("soup", "aspect"),
        ("awful", "opinion"),
    ]
    assert sum(len(text) for text, _ in quote.pieces) == 302


def test_in_a_browser_every_chart_is_drawn_offline_and_text_stays_text(saying, tmp_path):
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium to run")
    file = tmp_path / "report.html"
    file.write_text(report(saying(MARKUP)), "utf-8")
    requests, errors = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        assert page.locator("figure:has(.main-svg)").count() == page.locator("figure").count() == 9
        assert page.locator("img").count() == 0
        assert page.locator(".source b").inner_text() == MARKUP
        assert page.locator("blockquote p").first.inner_text() == MARKUP
        assert MARKUP[:25] in page.locator("#groups .ytick").first.text_content()
        assert page.evaluate("document.querySelector('.chart')._context.showSendToCloud") is False
    assert (requests, errors) == ([file.as_uri()], [])
