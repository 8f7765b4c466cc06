import json
import sys

import pandas as pd
import pytest

from absq_core.cli import main
from absq_core.errors import ModelError
from absq_core.research.acos.double_propagation import DoublePropagation, Lexicon, expand
from absq_core.research.acos.syntax import load_parser, parse
from absq_core.text.words import split_words

LEXICON = Lexicon({"great": 1}, {}, {"food": "FOOD", "staff": "SERVICE"}, "OTHER")


def found(text):
    words = split_words(text)
    return {
        (words.to_characters(a).of(text), category, words.to_characters(o).of(text), sentiment)
        for a, category, o, sentiment in DoublePropagation(LEXICON).extract([words.pieces])[0]
    }


@pytest.mark.parametrize(
    ("text", "quads"),
    [
        ("The food was great.", {("food", "FOOD", "great", "positive")}),
        ("The food wasn't great.", {("food", "FOOD", "great", "negative")}),
        ("They have a great wine list.", {("wine list", "OTHER", "great", "positive")}),
        (
            "The staff were great but slow.",
            {("staff", "SERVICE", "great", "positive"), ("staff", "SERVICE", "slow", "negative")},
        ),
        (
            "The food and the wine were great.",
            {("food", "FOOD", "great", "positive"), ("wine", "FOOD", "great", "positive")},
        ),
        ("The food was blue.", set()),
        ("", set()),
    ],
)
def test_the_rules_from_a_single_seed(parser, text, quads):
    assert found(text) == quads


def test_propagation_goes_on_until_nothing_is_new(parser):
    texts = ["The soup was great.", "The soup was tasty.", "The bread was tasty."]
    texts += ["The bread was warm.", "The street was noisy."]
    grown = expand(parse([split_words(text).pieces for text in texts * 2]), LEXICON)
    assert grown.opinions == {"great": 1, "tasty": 1, "warm": 1}
    assert grown.aspects == {"soup": 1, "bread": 1}


def test_a_very_long_sentence(parser):
    assert ("food", "FOOD", "great", "positive") in found("the food was great and " * 300)


def test_seeds_come_from_the_labels_or_a_lexicon(parser, own_model, labelled_files, tmp_path):
    folder = own_model()
    system = ["--extractor", "double-propagation"]
    command = ["train", *labelled_files, "--out", str(folder), *system]

    def opinion_words():
        stored = folder / "extractors" / "double-propagation.json"
        return json.loads(stored.read_text())["lexicon"]["opinions"]

    assert main(command) == 0
    assert {"great": 1, "fine": 0, "slow": -1}.items() <= opinion_words().items()

    (tmp_path / "good.txt").write_text("; a comment\nsuperb\nodd\n")
    (tmp_path / "bad.txt").write_text("Dire\nodd\n")
    lexicon = ["--lexicon", str(tmp_path / "good.txt"), str(tmp_path / "bad.txt")]
    assert main([*command, *lexicon, "--overwrite"]) == 0
    assert opinion_words() == {"superb": 1, "dire": -1}

    (tmp_path / "raw.txt").write_text("The waiter was superb.\n")
    options = ["--model", str(folder), "--out", str(tmp_path / "out"), *system]
    assert main(["analyze", str(tmp_path / "raw.txt"), *options]) == 0
    opinions = pd.read_csv(tmp_path / "out" / "opinions.csv")[["aspect", "category", "opinion"]]
    assert opinions.to_numpy().tolist() == [["waiter", "SERVICE#GENERAL", "superb"]]


def test_without_spacy_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ModelError, match=r"pip install .*rules.* spacy download en_core_web_sm"):
        load_parser.__wrapped__()
