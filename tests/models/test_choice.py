from dataclasses import replace

import pytest

import absq_core as absq
from absq_core.models.bundle import load_manifest
from absq_core.models.choice import Fit

GERMAN = ["Das Essen war kalt und die Bedienung unfreundlich.", "Wir kommen nicht mehr wieder."]


@pytest.mark.parametrize(
    ("texts", "model"),
    [
        (["The soup was cold.", "Our waiter was lovely."], "restaurants"),
        (["Really good.", "Not what I had hoped for."], "restaurants"),
        (["The battery dies by noon.", "Nice keyboard.", "The trackpad sticks."], "laptops"),
        (
            ["The room was tiny and the bed hard.", "Reception lost our booking at the hotel."],
            "hotels",
        ),
        (["The dress runs small.", "Thin fabric, and the zipper broke.", "Fits well."], "general"),
        (GERMAN, "general"),
        (["部屋はきれいでしたが、朝食がまずかったです。"], "general"),
    ],
)
def test_a_few_lines_are_enough_to_choose_a_model(texts, model):
    assert Fit(texts).choice().name == model


def test_nine_tenths_english_is_english():
    english = ["The battery dies by noon.", "The keyboard of this laptop is nice."] * 9
    assert Fit(english + GERMAN).choice().name == "laptops"


def test_a_gadget_with_apps_and_a_screen_is_no_laptop():
    texts = [
        "The apps load fast and Netflix looks sharp on our screen.",
        "Streaming stalls when the wifi is weak, and the remote eats batteries.",
        "We cancelled cable and watch every channel over the internet.",
    ]
    assert Fit(texts).choice().name == "general"


def test_an_assumption_is_called_one():
    [warning] = Fit(["Really good."]).warnings(load_manifest("restaurants"))
    assert "taken to be about restaurants" in warning


def test_a_file_on_another_subject_earns_a_warning(sample_file):
    fit = Fit.of(absq.read(sample_file))
    assert fit.warnings(load_manifest("restaurants")) == []
    assert fit.was_measured(load_manifest("restaurants"))
    assert "something else" in fit.warnings(load_manifest("laptops"))[0]
    assert not fit.was_measured(load_manifest("laptops"))


@pytest.mark.parametrize(("scores", "warned"), [({"de": 0.8}, 0), ({"de": 0.7}, 1), ({"fr": 1}, 1)])
def test_a_language_that_is_weak_or_unmeasured_earns_a_warning(scores, warned):
    manifest = replace(load_manifest("restaurants"), any_subject=True, languages=scores)
    assert sum("German" in warning for warning in Fit(GERMAN).warnings(manifest)) == warned


def test_the_reason_names_a_mixed_files_languages():
    texts = [
        "Das Zimmer war sehr laut.",
        "Номер был грязный и тесный.",
        "部屋がとても狭かったです。",
    ]
    assert "are in Russian, Japanese and German, so" in Fit(texts).choice().reason


def test_only_a_long_wait_brings_the_offer_of_the_fast_model():
    review = "The soup was cold and the waiter was rude to us. " * 10
    assert not Fit([review] * 100).is_quicker_with_general("restaurants")
    large = Fit([review] * 10_000)
    assert large.is_quicker_with_general("restaurants")
    assert large.seconds("general") < large.seconds("restaurants") / 2


def test_a_papers_extractor_gets_a_model_that_has_it():
    assert Fit(GERMAN).choice("jet").name == "restaurants"
