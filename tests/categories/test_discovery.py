from dataclasses import replace

import pandas as pd

import absq_core as absq
from absq_core.categories.lists import as_table
from absq_core.export import csv

TOPICS = {
    "Battery": "The [battery] is <{}>.",
    "Delivery": "The [shipping] was <{}>.",
    "Price": "The [price] is <{}>.",
    "Screen": "A <{}> [display].",
    "Sound": "The [speakers] are <{}>.",
    "Hinge": "The [hinge] is <{}>.",
}
WORDS = ("poor", "bad", "awful", "not good", "dreadful", "mediocre", "so-so", "disappointing")


def test_it_finds_the_topics_and_names_them_as_people_would(written, tmp_path):
    analysis = written([text.format(word) for text in TOPICS.values() for word in WORDS])
    found = absq.refile(analysis, "discover")
    assert set(found.scheme.examples) == {*TOPICS, "Overall"}
    assert found.opinions["category"][:: len(WORDS)].tolist() == list(TOPICS)

    (tmp_path / "list.csv").write_bytes(csv(as_table(found.scheme)))
    again = absq.refile(analysis, tmp_path / "list.csv")
    pd.testing.assert_frame_equal(again.opinions, found.opinions)


def test_a_handful_of_opinions_in_several_languages_join_up(written):
    marked = ["[配送]が<遅い>。", "Die [Lieferung] war <langsam>.", "[Цена] <слишком высокая>."]
    found = absq.refile(written(marked), "discover")
    assert found.opinions["category"].tolist() == ["Delivery", "Delivery", "Price"]


def test_no_category_is_named_for_a_pronoun_or_a_seldom_named_person(written):
    marked = [text.format(word) for text in TOPICS.values() for word in WORDS * 4]
    marked += [f"[They] are <{word}>." for word in WORDS * 2]
    marked += [f"[Magdalena] was <{word}>." for word in WORDS[:5]]
    marked += [f"The [hinges] are <{word}>." for word in WORDS]
    names = set(absq.refile(written(marked), "discover").scheme.examples)
    assert names - {"Overall"} == set(TOPICS)


def test_a_model_for_any_subject_goes_back_to_discovered_categories_or_the_files(refiled):
    manifest = replace(
        refiled.profile.manifest, any_subject=True, categories={"GENERAL": (1, 1, 1)}
    )
    labelled = replace(refiled, profile=replace(refiled.profile, manifest=manifest))
    bare = replace(labelled, records=labelled.records.assign(model_category="GENERAL"))
    assert absq.refile(bare, "model").scheme.kind == "discovered"
    assert absq.refile(labelled, "model").scheme.kind == "model"


def test_scores_give_categories_of_what_they_score(written):
    scores = [f"[{aspect}] <{n}/5>" for aspect in ("Service", "Ambience") for n in (3, 4, 5)]
    found = absq.refile(written(scores), "discover")
    assert set(found.scheme.examples) - {"Overall"} in (
        {"Service", "Atmosphere"},
        {"Service", "Ambience"},
    )
