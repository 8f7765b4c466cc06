"""The ACOS format: a sentence, then its quadruples, separated by tabs."""

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.readers.labels import category_code, word_spans
from absq_core.readers.source import Source

_SENTIMENTS = {"0": "negative", "1": "neutral", "2": "positive"}


def read_acos(source: Source) -> Corpus:
    reviews = []
    for number, line in enumerate(source.text.splitlines(), 1):
        text, *quadruples = line.split("\t")
        words = word_spans(text)
        opinions = []
        for quadruple in quadruples:
            aspect, category, sentiment, phrase = quadruple.split()
            spans = _span(words, aspect), _span(words, phrase)
            opinions.append(Opinion(category_code(category), *spans, _SENTIMENTS[sentiment]))
        reviews.append(Review(str(number), (Passage(text, tuple(opinions), is_sentence=True),)))
    return Corpus(source.name, "acos", tuple(reviews))


def _span(words: list[Span], indices: str) -> Span | None:
    start, end = map(int, indices.split(","))
    return Span(words[start].start, words[end - 1].end) if 0 <= start < end else None
