from dataclasses import replace

import pytest

import absq_core as absq
from absq_core.progress import silent
from absq_core.training.examples import Split
from absq_core.training.general.leakage import near
from absq_core.training.general.marked import marked_examples
from absq_core.training.general.people import with_people
from absq_core.training.general.sources import with_translations
from absq_core.training.general.teacher import taught
from absq_core.training.recipe import Data, Recipe
from absq_core.training.splits import split_by_review

RECIPE = Recipe(data=Data(any_subject=True, roles={"train.txt": "train", "dev.txt": "held-out"}))
LINES = {
    ("en", "train"): ["The tea is bitter", "The tea is in the test"],
    ("de", "train"): ["Der tea ist bitter", "Der tea ist im Test"],
    ("en", "dev"): ["The tea is weak"],
    ("de", "dev"): ["Der tea ist schwach"],
    ("en", "test"): ["The tea is in the test"],
}


def test_a_translation_goes_wherever_its_original_went(tmp_path):
    for (language, part), lines in LINES.items():
        path = tmp_path / "mabsa" / "food" / language / f"{part}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{x}####[['tea', 'food quality', 'negative']]\n" for x in lines))
    recipe = replace(
        RECIPE, data=replace(RECIPE.data, roles=RECIPE.data.roles | {"test.txt": "excluded"})
    )
    english = [absq.read(path) for path in (tmp_path / "mabsa" / "food" / "en").iterdir()]
    split = with_translations(split_by_review(english, recipe), tmp_path, recipe)
    assert [example.text for example in split.added] == ["Der tea ist bitter"]
    assert [example.text for example in split.held_out] == [
        "The tea is weak",
        "Der tea ist schwach",
    ]


def test_a_teacher_labels_every_review_but_those_on_books(tiny_model):
    corpus = absq.read(b"review\nThe pizza was delicious.\nThe novel was dull.\n", name="a.csv")
    [example] = taught(absq.load_model(tiny_model), corpus, RECIPE, silent)
    assert example.text == "The pizza was delicious."
    assert [sum(row) for row in example.posteriors] == pytest.approx([1] * len(example.opinions))
    assert example.opinions
    assert example.quads is None  # a specialist teaches no spans


def test_each_set_of_peoples_labels_teaches_only_what_it_marks(tmp_path):
    files = {
        "dynasent/a.jsonl": '{"sentence": "We sat down.", "label": "neutral"}\n'
        '{"sentence": "Never again.", "label": "negative"}',
        "native/a.jsonl": '{"text": "Sopa fría", "labels": [["food quality", "negative", "Sopa"]]}',
        "opener/a.json": '[{"sent_id": "a-1", "text": "The bed sags", "opinions": [{"Target": '
        '[[], ["0:7"]], "Polar_expression": [[], ["8:12"]], "Polarity": "Negative"}]}]',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(content, encoding="utf-8")
    data = replace(RECIPE.data, people=dict.fromkeys(files, 1), held_out_share=0)
    split = with_people(Split([], [], ["GENERAL"]), tmp_path, Recipe(data=data))
    narration, whole, native, spans = split.train
    assert narration.quads == ()
    assert (whole.complains, whole.marks_aspects, whole.marks_phrases) == (True, False, False)
    assert (native.quads[0].aspect, native.marks_phrases) == ((0, 1), False)
    assert (spans.quads[0].aspect, spans.quads[0].phrase) == ((1, 2), (2, 3))


def test_a_sentence_is_near_a_test_if_it_shares_its_rarer_words():
    filler = [f"It was in the box number{n}" for n in range(50)]
    texts = ["It shrank two sizes in one wash", "NO towels!", "No pillows", "It was in the wash"]
    tests = ["Shrank two sizes in the first wash.", "no towels", *filler]
    assert near(texts, tests).tolist() == [True, True, False, False]


def test_a_reviews_marks_correct_what_the_model_read(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("absq_core.training.general.marked.MOST_REVIEWS", 1)
    path = tmp_path / "a_dev.csv"
    path.write_text(
        "id,text,complaints\n1,The soup was cold.,Food\n"
        "2,The pizza was delicious.,Food\n3,The pasta was delicious.,\n"
    )
    marked, unmarked = marked_examples(absq.load_model(tiny_model), path, RECIPE)
    assert (marked.text, marked.complains) == ("The pizza was delicious.", True)
    assert (unmarked.text, unmarked.complains) == ("The pasta was delicious.", False)
