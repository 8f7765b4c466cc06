"""A user's analyses are there tomorrow, and are theirs alone."""

from dataclasses import replace

import pytest
from dashboard_user import User

from absq_core.analysis import saved
from absq_core.runs.store import Store, StoreError
from state import workspace
from state.work import MAIN, Work


@pytest.fixture
def restart():
    """Forgets all that the server has in memory."""

    def forget():
        workspace.store.cache_clear()
        workspace._RECENT.clear()

    yield forget
    forget()


@pytest.fixture
def work(chain):
    store = Store(None)
    return Work(store, "ann", {MAIN: chain}, {MAIN: store.add("ann", chain)})


def check(row):
    return lambda now: now.with_answer(now.records["opinion_id"][row], "neutral")


def refile(now):
    return replace(now, records=now.records.assign(model_category="FOOD#PRICES"))


def add(now):
    return replace(now, reviews=now.reviews.copy(), records=now.records.copy())


def test_the_first_screen_lists_ones_own_analyses_after_a_restart(analyst, simulated, restart):
    first = analyst.token
    analyst.upload("second.absq", saved.to_bytes(simulated(["positive"] * 7)))
    restart()
    back = analyst.come_back()
    assert back.text.index("7 reviews") < back.text.index("300 reviews")
    assert "simulated.csv" not in User().text + User(first).visit("analyses").text
    back.app.button(f"open-{first}").click()
    assert "</b> · 300 reviews" in back.run().text
    assert back.token == first


def test_an_edit_of_the_sample_is_kept_as_a_copy(user, restart):
    assert workspace.store().entries(user.browser) == []
    user.visit("check").confirm().confirm()
    restart()
    assert user.reload().analysis.check_count == 2
    assert len(workspace.store().entries(user.browser)) == 1
    assert not user.come_back().analysis.check_count


def test_two_tabs_edits_both_count(work):
    other = Work(work.store, "bob", dict(work.files), dict(work.tokens))
    work.edit("checks", "one", check(0))
    other.edit("checks", "two", check(1))
    work.refresh()
    assert len(work.analysis.checks) == 2
    assert work.undoable("checks") is None  # which would take the other's with it


def test_undo_takes_back_its_own_kind_alone(work):
    work.edit("checks", "the check", check(0))
    work.edit("categories", "the list", refile)
    work.undo("checks")
    work.undo("checks")
    work.refresh()
    assert work.analysis.checks.empty
    assert work.analysis.categories == ["FOOD#PRICES"]
    assert (work.undoable("checks"), work.undoable("categories")) == (None, "the list")


def test_no_undo_reaches_across_added_reviews(work):
    work.edit("categories", "the list", refile)
    work.edit("addition", "the reviews", add)
    work.edit("checks", "the check", check(0))
    work.refresh()
    assert work.undoable("categories") is work.undoable("addition") is None


def test_added_reviews_keep_the_address_but_a_guest_adds_to_a_copy(work, chain):
    token = work.token
    guest = Work(work.store, "bob", dict(work.files), dict(work.tokens))
    guest.edit("addition", "the reviews", add)
    assert work.store.open(token) is chain
    assert [entry.token for entry in work.store.entries("bob")] == [guest.token]
    work.edit("addition", "the reviews", add)
    assert work.token == token
    assert work.store.open(token) is not chain


def test_a_deleted_analysis_is_gone_from_a_tab_that_had_it_open(analyst):
    workspace.store().delete(analyst.browser, analyst.token)
    assert "That analysis is gone" in analyst.run().text
    assert "simulated.csv" not in analyst.text


def test_a_stored_analysis_can_be_the_second_file(analyst, simulated):
    first = analyst.token
    analyst.upload("b.absq", saved.to_bytes(simulated(["negative"] * 40)))
    analyst.visit("compare").set("Compare", True)
    assert not analyst.charts
    assert analyst.set("Or compare with another of your analyses", first).charts


def refuse(*_):
    raise StoreError("The disk is full")


def test_an_edit_on_a_full_disk_is_one_message(analyst, monkeypatch):
    analyst.visit("check").confirm()
    monkeypatch.setattr(Store, "edit", refuse)
    assert [error.value for error in analyst.confirm().app.error] == ["The disk is full"]
    assert analyst.analysis.check_count == 1


def test_a_result_with_no_room_can_be_read_and_stored_later(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Store, "add", refuse)
        user.upload("few.csv", b"review\nThe soup was hot and very good.").click("Analyse")
        assert "could not be stored" in user.wait_for("<b>few.csv</b>").text
    assert "could not be stored" not in user.click("Store it now").text
    assert "<b>few.csv</b>" in User(user.token).text


def test_at_the_limit_an_upload_is_refused_at_once(analyst, restart, monkeypatch):
    monkeypatch.setenv("ABSQ_STORE_GB", "0.0001")
    restart()
    back = analyst.come_back()
    [error] = back.upload("new.csv", b"review\nThe soup was hot.").app.error
    assert "limit of 0.0001 GB" in error.value
    assert "300 reviews" in back.text
