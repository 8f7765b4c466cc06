"""MEMD-ABSA's JSON: a sentence and its quadruples in each record."""

from typing import Any

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.errors import InputError
from absq_core.readers.input_file import plain_text
from absq_core.readers.labels import Labeller, category_code, whole_number, word_spans


def is_memd(records: list[Any]) -> bool:
    return any(isinstance(record, dict) and "raw_words" in record for record in records[:100])


def read_memd(file_name: str, records: list[Any]) -> Corpus:
    labeller = Labeller(file_name)
    reviews = []
    for number, record in enumerate(records, 1):
        try:
            passage = _passage(record, labeller, f"record {number}")
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(
                f'{file_name}, record {number} is not in the MEMD layout. It needs "raw_words", '
                'and "quadruples" whose "aspect" and "opinion" each have "from" and "to".'
            ) from None
        if passage.text.strip():
            reviews.append(Review(str(number), (passage,)))
    without_text = len(records) - len(reviews)
    return Corpus(
        file_name,
        "memd",
        tuple(reviews),
        skipped={"no text": without_text} if without_text else {},
        warnings=tuple(labeller.warnings()),
    )


def _passage(record: dict[str, Any], labeller: Labeller, place: str) -> Passage:
    text = plain_text(record["raw_words"] or "").replace("\0", "")
    words = word_spans(text)
    if "quadruples" not in record:
        return Passage(text, is_sentence=True)

    def span(given: dict[str, str]) -> Span | None:
        start, end = whole_number(given["from"]), whole_number(given["to"])
        if start is None or end is None:
            raise ValueError
        return labeller.span_of_words(words, start, end)

    opinions = tuple(
        Opinion(
            category=category_code(quadruple.get("category")),
            aspect=span(quadruple["aspect"]),
            phrase=span(quadruple["opinion"]),
            sentiment=labeller.sentiment(quadruple.get("sentiment"), place),
        )
        for quadruple in record["quadruples"]
    )
    return Passage(text, opinions, is_sentence=True)
