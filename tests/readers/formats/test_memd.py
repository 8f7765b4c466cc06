import json

import pytest

from absq_core.corpus import Opinion, Span
from absq_core.errors import InputError
from absq_core.readers import read

QUADRUPLE = {
    "aspect": {"from": 1, "to": 3, "term": ["fish", "soup"]},
    "category": "Food#Quality",
    "opinion": {"from": -1, "to": -1, "term": ["NULL"]},
    "sentiment": "NEG",
}


def test_a_record_is_a_review():
    records = [{"raw_words": "The  fish soup came late .", "quadruples": [QUADRUPLE]}]
    corpus = read(json.dumps(records).encode())
    assert corpus.format == "memd"
    assert list(corpus.opinions()) == [Opinion("FOOD#QUALITY", Span(5, 14), None, "negative")]


def test_a_broken_record_is_named():
    records = [{"raw_words": "Fine .", "quadruples": []}, {"quadruples": [QUADRUPLE]}]
    with pytest.raises(InputError, match="record 2"):
        read(json.dumps(records).encode())


def test_offsets_may_have_a_point_but_must_be_finite():
    def with_start(start):
        quadruple = QUADRUPLE | {"aspect": {"from": start, "to": 3.0}}
        return json.dumps([{"raw_words": "The fish soup .", "quadruples": [quadruple]}]).encode()

    assert next(iter(read(with_start(1.0)).opinions())).aspect == Span(4, 13)
    with pytest.raises(InputError, match="record 1"):
        read(with_start(float("inf")))


def test_the_text_is_as_typed():
    content = json.dumps([{"raw_words": "cafe\u0301\xa0.\0", "quadruples": []}]).encode()
    assert read(content).reviews[0].text == "café ."
