"""MEMD-ABSA's JSON: a sentence and its quadruples in each record."""

import json

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.readers.labels import Labeller, category_code, word_spans
from absq_core.readers.source import Source


def read_memd(source: Source) -> Corpus:
    labeller = Labeller(source.name)
    reviews = []
    for number, record in enumerate(json.loads(source.text), 1):
        text = record["raw_words"]
        words = word_spans(text)
        opinions = tuple(
            Opinion(
                category_code(quadruple["category"]),
                _span(words, quadruple["aspect"]),
                _span(words, quadruple["opinion"]),
                labeller.sentiment(quadruple["sentiment"], f"record {number}"),
            )
            for quadruple in record["quadruples"]
        )
        reviews.append(Review(str(number), (Passage(text, opinions, is_sentence=True),)))
    return Corpus(source.name, "memd", tuple(reviews))


def _span(words: list[Span], given: dict[str, int]) -> Span | None:
    start, end = given["from"], given["to"]
    return Span(words[start].start, words[end - 1].end) if 0 <= start < end else None
