from dataclasses import replace

import pytest

from absq_core.corpus import Opinion, Span
from absq_core.errors import InputError
from absq_core.models.bundle import load_manifest
from absq_core.training.examples import Split
from absq_core.training.own_sentences import FOLDER, parse, with_own_sentences
from absq_core.training.recipe import load_recipe
from absq_core.training.variations import with_variations


def with_sentences(**repeats):
    recipe = load_recipe("hotels-complaints")
    recipe = replace(recipe, data=replace(recipe.data, own_sentences=repeats))
    return with_own_sentences(Split([], [], ["LOCATION#GENERAL"]), recipe), recipe


def test_a_line_gives_its_opinions():
    assert parse("No towels. || towels | No | - || _ | _ | HOTEL#GENERAL | 0").opinions == (
        Opinion(None, Span(3, 9), Span(0, 2), "negative"),
        Opinion("HOTEL#GENERAL", None, None, "neutral"),
    )


@pytest.mark.parametrize("name", ["hotels", "laptops", "restaurants"])
def test_a_specialists_sentences_use_its_categories(name):
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    used = {opinion.category for line in lines for opinion in parse(line).opinions}
    assert used - {None} <= set(load_manifest(name).categories)


def test_probes_are_kept_out_of_training_and_its_variations():
    split, recipe = with_sentences(hotels=1)
    varied = with_variations(split, recipe)
    assert len(varied.added) > len(split.added) > len(split.probes) > 0
    own = {example.text for example in varied.added if example.review == "hotels"}
    assert own.isdisjoint(probe.text for probe in varied.probes)


def test_a_box_with_a_bare_noun_teaches_its_headings_sentiment():
    split, _ = with_sentences(hotels=1)
    [example] = [e for e in (*split.added, *split.probes) if e.text == "Disliked: Location"]
    assert (example.heading, example.complains) == ("cons", True)


def test_unknown_sentences_are_refused_by_name():
    with pytest.raises(InputError, match=r'"trains".*hotels'):
        with_sentences(trains=1)


def test_a_line_may_stand_in_a_column():
    passage = parse("[cons] Wider seats || seats | Wider | -")
    assert (passage.column, passage.opinions[0].aspect.of(passage.text)) == ("cons", "seats")


def test_careless_typing_leaves_the_labels_on_their_words():
    def aspects(examples):
        spans = ((e, quad.aspect) for e in examples for quad in e.opinions if quad.aspect)
        return ["".join(filter(str.isalpha, "".join(e.pieces[slice(*s)]))) for e, s in spans]

    split, recipe = with_sentences(hotels=1)
    typed = with_variations(split, replace(recipe, data=replace(recipe.data, typed=4)))
    same = typed.added[: len(split.added)]
    assert not any(example.pieces[-1] == "." for example in same if not example.opinions)
    assert aspects(same) == aspects(split.added)
