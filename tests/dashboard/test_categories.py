"""The Categories page. The sentences are about soup, and the sentence encoder is the real one."""

import threading
from dataclasses import replace

import pytest

import absq_core as absq
from absq_core.analysis import filing, saved
from state import workspace

SERVICE = "SERVICE#GENERAL"


def shares(analysis):
    return analysis.complaints().set_index("category")["estimate"].to_dict()


@pytest.fixture
def editor(user, chain):
    user.upload("chain.absq", saved.to_bytes(absq.refile(chain, "model"))).visit("categories")
    user.widget("Categories").set_value("- Soup: the broth was thin\n- Parking\n- $1 or $2")
    return user.click("Use only these")


def test_typed_categories_reach_every_page_and_can_be_undone(editor):
    assert list(editor.analysis.scheme.examples) == ["Soup", "Parking", "$1 or $2"]
    assert editor.widget("Categories").value == ""
    assert "Soup" in editor.visit("overview").charts[0]
    editor.visit("evidence").set("Category", "Parking").visit("compare").visit("trend")
    assert SERVICE in editor.visit("categories").click("Undo").analysis.categories


def test_a_models_own_categories_are_renamed_merged_and_dropped(analyst, chain):
    before, table = shares(chain), chain.complaint_table
    analyst.visit("categories").widget("New name").set_value("Staff")
    assert shares(analyst.click("Save the name").analysis) == pytest.approx(
        {"Staff": before[SERVICE], "Food quality": before["FOOD#QUALITY"]}
    )
    union = table.listed(SERVICE) | table.listed("FOOD#QUALITY")
    assert f"found in {union.sum()} reviews" in analyst.choose("Merge into", "Food quality").text
    assert "the only category" in analyst.click("Drop").text
    assert "Food quality" not in analyst.click("Undo").click("Drop").analysis.ids


def test_a_list_with_a_mistake_says_so_and_stays_in_the_box(analyst):
    analyst.visit("categories").widget("Categories").set_value(": too dear")
    assert "has no categories" in analyst.click("Use only these").text
    assert analyst.widget("Categories").value == ": too dear"
    assert analyst.analysis.scheme.kind == "model"


def test_an_older_analysis_is_read_in_the_background_while_checks_go_on(analyst, monkeypatch):
    reading, go_on, file_under = threading.Event(), threading.Event(), filing.file_under

    def slowly(*arguments):
        reading.set()
        assert go_on.wait(60)
        return file_under(*arguments)

    monkeypatch.setattr(filing, "file_under", slowly)
    analyst.visit("categories").widget("Categories").set_value("Soup, TV")
    analyst.click("Use only these")
    assert reading.wait(60)
    assert analyst.visit("check").confirm().analysis.check_count == 1
    workspace.store().edit(
        analyst.token, lambda now: replace(now, source=replace(now.source, name="May"))
    )
    go_on.set()
    analysis = analyst.visit("categories").wait_for("Soup").analysis
    assert list(analysis.scheme.examples) == ["Soup", "TV"]
    assert (analysis.check_count, analysis.source.name) == (1, "May")
