import json
import re

from browsing import PATIENCE
from lxml import html

import absq_core as absq
from absq_core.export import report
from absq_core.insights import change, findings, problems
from absq_core.insights.conclusions.trends import pooling_note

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
    sections = ["problems", "praise", "findings", "overview", "groups", "trend", "appendix"]
    assert page.xpath("//section/@id") == sections
    told = [one.text_content() for one in page.xpath("//*[@id='findings']//li/p")]
    assert told == [one.text if one.is_of_part else one.brief for one in findings(small)]
    assert page.xpath("//main")[0].text_content().count(small.basis) == 1
    assert page.xpath("//figcaption/text()") == [one["meta"]["reading"] for one in layouts(page)]
    stored = ["Stored test results" in json.dumps(one["title"]) for one in layouts(page)]
    assert stored[-7:] == [False, False, True, True, True, True, True]
    assert "measured on simulated test reviews" in page.xpath("//main")[0].text_content()
    assert not page.xpath("//*[@src] | //a")


def test_the_checks_are_told_once_and_the_model_only_in_the_appendix(small):
    checked = small.with_marks(0, {"FOOD#QUALITY": True}, chance=0.01)
    page = parse(report(checked))
    assert page.xpath("//main")[0].text_content().count("which is too few") == 1
    assert "were read by" not in page.xpath("//main/header")[0].text_content()
    assert "were read by" in page.xpath("//*[@id='appendix']")[0].text_content()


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


def test_problems_lead_and_a_trend_opens_with_its_verdict(small):
    page, first = parse(report(small, None, "month")), findings(small)[0]
    top, shown = problems(small).iloc[0], page.xpath("//*[@id='problems']//li")[0]
    assert shown.xpath(".//h3/text()") == [top["problem"]]
    assert f"about {top['reviews']} reviews" in shown.text_content()
    assert shown.xpath("blockquote/p/text()") == ["“The soup was awful.”"]
    assert page.xpath("//*[@id='trend']//li/p/text()")[0] == change(small, first.category).brief


def test_one_review_makes_no_problem(simulated):
    assert "No two reviews make the same complaint" in report(simulated(["negative"]))


def test_every_category_that_the_user_named_is_compared_by_group(small):
    names = ["Soup", "Waiters", "Price", "Parking"]
    page = parse(report(absq.refile(small, names), "branch"))
    titles = " ".join(page.xpath("//*[@id='groups']//h3/text()"))
    assert [name for name in names if name not in titles] == []


def test_in_a_browser_every_chart_is_drawn_offline_and_text_stays_text(saying, browser, tmp_path):
    file = tmp_path / "report.html"
    file.write_text(report(saying(MARKUP)), "utf-8")
    requests, errors = [], []
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        assert page.locator("#appendix .main-svg").count() == 0
        page.locator("summary").click()
        page.locator("#appendix figure:last-of-type .main-svg").first.wait_for()
        assert page.locator("figure:has(.main-svg)").count() == page.locator("figure").count() > 12
        assert page.locator("img").count() == 0
        assert page.locator(".source b").inner_text() == MARKUP
        assert page.locator("blockquote p").first.inner_text() == f"“{MARKUP}”"
        assert MARKUP[:25] in page.locator("#groups .ytick").first.text_content()
        assert page.evaluate("document.querySelector('.chart')._context.showSendToCloud") is False
        page.set_viewport_size({"width": 390, "height": 800})
        page.reload()
        assert page.evaluate(CLASHES) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert (set(requests), errors) == ({file.as_uri()}, [])
