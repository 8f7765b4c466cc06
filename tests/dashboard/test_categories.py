"""The Categories page. The sentences are about soup, and the sentence encoder is the real one."""

import pytest

import absq_core as absq
from absq_core.analysis import saved


@pytest.fixture
def editor(user, chain):
    user.upload("chain.absq", saved.to_bytes(absq.refile(chain, "model"))).visit("categories")
    user.widget("Categories").set_value("Soup: the broth was thin\nParking\n**$1 or $2**")
    return user.click("Use these categories")


def test_typed_categories_reach_every_page_and_can_be_undone(editor):
    assert editor.analysis.categories == ["Soup"]
    assert "Soup" in editor.visit("overview").charts[0]
    assert "SERVICE#GENERAL" in editor.visit("categories").click("Undo").analysis.categories


def test_renaming_moving_merging_and_dropping(editor):
    def choose(label, option):
        next(m for m in editor.app.menu_button if m.label == label).click(option)
        return editor.run().analysis

    editor.widget("New name").set_value("Soups")
    assert editor.click("Save the name").analysis.categories == ["Soups"]
    moved = choose("Move to", "Parking")
    assert len(moved.scheme.examples["Parking"]) == 1
    assert len(moved.opinion_table.rows("Parking"))
    assert choose("Merge into", "Parking").categories == ["Parking"]
    assert list(editor.click("Drop").analysis.scheme.examples) == ["**$1 or $2**"]


def test_an_empty_list_says_so_and_changes_nothing(editor):
    assert "has no categories" in editor.click("Use only these").text
    assert editor.analysis.categories == ["Soup"]


def test_an_analysis_without_vectors_gets_them_in_the_background(analyst):
    analyst.visit("categories").click("Suggest categories").wait_for("A moved opinion becomes")
    assert analyst.analysis.scheme.kind == "discovered"
