import json
import re
from dataclasses import replace

from browsing import PATIENCE
from lxml import html

from absq_core.export import report
from absq_core.export.quotes import quotes
from absq_core.insights import change, findings
from absq_core.insights.findings.trends import pooling_note

MARKUP = "</script><!--<script><img src=x.png> <b>{{ 7 * 7 }}</b> $1$"
# The names and figures of the ranking charts that are cut off, or printed over another.
CLASHES = """() => [...document.querySelectorAll("#overview .chart, #groups .chart")].flatMap(chart => {
  const frame = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll(".annotation-text, .ytick text, .xtick text")];
  const over = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  return texts.filter(text => {
    const box = text.getBoundingClientRect();
    return box.left < frame.left || box.right > frame.right
      || texts.some(other => other !== text && over(box, other.getBoundingClientRect()));
  }).map(text => text.textContent);
})"""  # noqa: E501


def parse(text):
    return html.fromstring(text, parser=html.HTMLParser(huge_tree=True))


def layouts(page):
    return [json.loads(spec)["layout"] for spec in page.xpath("//figure/script/text()")]


def test_the_report_tells_the_story_and_marks_stored_results(small):
    page = parse(report(small))
    sections = ["findings", "overview", "evidence", "groups", "trend", "appendix"]
    assert page.xpath("//section/@id") == sections
    told = [one.text_content() for one in page.xpath("//*[@id='findings']//li/p")]
    assert told == [finding.text for finding in findings(small)]
    assert page.xpath("//blockquote//mark/text()")[:2] == ["soup", "awful"]
    assert page.xpath("//figcaption/text()") == [one["meta"]["reading"] for one in layouts(page)]
    stored = ["Stored test results" in json.dumps(one["title"]) for one in layouts(page)]
    assert stored[-7:] == [False, False, True, True, True, True, True]
    assert "measured on simulated test reviews" in page.xpath("//main")[0].text_content()
    assert not page.xpath("//*[@src] | //a")


def test_the_trend_says_why_it_can_disagree_with_the_finding(small):
    assert pooling_note(small)
    assert pooling_note(small) in parse(report(small)).xpath("//*[@id='trend']/p/text()")[0]


def test_labelled_reviews_are_evaluated_themselves(simulated):
    page = parse(report(simulated(["positive", "negative"] * 10)))
    assert "stored test results" not in page.xpath("//main")[0].text_content().lower()


def test_a_filtered_report_says_so_and_so_does_each_chart_of_its_reviews(small):
    page = parse(report(small.filter(groups={"branch": ["Hill", "Quay"]})))
    assert "Only these reviews are included: branch: Hill, Quay." in page.text_content()
    for layout in layouts(page):
        subtitle = layout["title"]["subtitle"]["text"]
        assert ("Only branch: Hill, Quay" in subtitle) != ("Stored test results" in subtitle)


def test_every_chart_is_there_and_jargon_only_in_the_appendix(small):
    page = parse(report(small, "branch"))
    titles = " ".join(layout["meta"]["title"] for layout in layouts(page))
    for title in ("that complain", "side by side", "Errors", "shifts", "Confusion", "Reliability"):
        assert title in titles
    for element in page.xpath("//*[@id='appendix'] | //script"):
        element.drop_tree()
    assert not re.search("quantifi|Recommended|QuaNet|entropy", page.text_content(), re.I)


def test_themes_stand_behind_the_findings_and_a_trend_opens_with_its_verdict(small):
    page, first = parse(report(small)), findings(small)[0]
    assert page.xpath("//*[@class='theme']/p/*/text()")[:2] == [
        first.themes[0].name,
        f"{first.themes[0].reviews} reviews",
    ]
    assert page.xpath("//*[@id='trend']//li/p/text()")[0] == change(small, first.category).brief


def test_one_review_is_quoted_whole(simulated):
    one = simulated(["negative", "positive"], ["Wrong order", "OTHER"], review=[0, 0])
    quoted = [p.text_content() for p in parse(report(one)).xpath("//blockquote/p")]
    assert sorted(quoted) == ["The soup was awful.", "The soup was great."]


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


def test_in_a_browser_every_chart_is_drawn_offline_and_text_stays_text(saying, browser, tmp_path):
    file = tmp_path / "report.html"
    file.write_text(report(saying(MARKUP)), "utf-8")
    requests, errors = [], []
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        assert page.locator("figure:has(.main-svg)").count() == page.locator("figure").count() > 12
        assert page.locator("img").count() == 0
        assert page.locator(".source b").inner_text() == MARKUP
        assert page.locator("blockquote p").first.inner_text() == MARKUP
        assert MARKUP[:25] in page.locator("#groups .ytick").first.text_content()
        assert page.evaluate("document.querySelector('.chart')._context.showSendToCloud") is False
        page.set_viewport_size({"width": 390, "height": 800})
        page.reload()
        assert page.evaluate(CLASHES) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert (set(requests), errors) == ({file.as_uri()}, [])
