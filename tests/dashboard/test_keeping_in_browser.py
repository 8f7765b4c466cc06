from urllib.parse import urlsplit

from browsing import PATIENCE, chart, confirm, download, serving, settle, upload, visit
from playwright.sync_api import expect

import absq_core as absq
from absq_core.analysis import saved
from absq_core.runs.store import Store


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_work_outlives_a_kill_and_a_hundred_uploads_by_a_stranger(browser, chain, tmp_path):
    with browser.new_context() as mine, browser.new_context() as theirs:
        page, stranger = mine.new_page(), theirs.new_page()
        page.set_default_timeout(PATIENCE)
        stranger.set_default_timeout(PATIENCE)
        with serving(tmp_path) as address:
            page.goto(address)
            visit(page, "Categories")
            page.get_by_role("textbox", name="Categories").fill("Parking\nSlow service")
            button(page, "Use only these").click()
            expect(button(page, "Download the list")).to_be_visible()
            visit(page, "Check")
            for count in range(1, 11):
                confirm(page, count)
            bookmark = page.url
            page.goto("about:blank")

        with serving(tmp_path, port=urlsplit(address).port):
            stranger.goto(address)
            upload(stranger, "chain.absq", saved.to_bytes(chain))
            expect(stranger.locator(".byline b")).to_have_text([chain.source.name])
            # The rest go straight to the server's store, since each would draw a page.
            [secret] = (one["value"] for one in theirs.cookies() if one["name"] == "absq-browser")
            store = Store(tmp_path / "store")
            for _ in range(99):
                store.add(secret, chain)
            visit(stranger, "Your analyses")
            expect(stranger.locator(".entry b")).to_have_text([chain.source.name] * 100)
            stranger.close()

            page.goto(bookmark)
            expect(page.get_by_text("rest on 10 reviews").first).to_be_visible()
            page.goto(address)
            expect(page.locator(".entry b")).to_have_text(["synthetic_reviews.csv"])
            chart(page, "overview")
            kept = absq.load(download(page, button(page, "Download")))
            assert {"Parking", "Slow service"} <= set(kept.complaint_table.categories)
            assert kept.check_count == 10


def test_an_analysis_is_renamed_opened_and_deleted(page, address, chain):
    upload(page, "chain.absq", saved.to_bytes(chain))
    expect(page.locator(".byline b")).to_have_text([chain.source.name])
    page.goto(address)
    chart(page, "overview")
    button(page, "Rename").click()
    page.get_by_role("textbox", name="Name").fill("<b>$1 or $2")
    button(page, "Save the name").click()
    expect(page.locator(".entry b")).to_have_text("<b>$1 or $2")
    settle(page)
    button(page, "Open").click()
    expect(page.locator(".byline b")).to_have_text(["<b>$1 or $2"])
    visit(page, "Your analyses")
    bookmark = page.url
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("None yet")).to_be_visible()
    page.goto(bookmark)
    expect(page.get_by_text("That analysis is gone")).to_be_visible()
