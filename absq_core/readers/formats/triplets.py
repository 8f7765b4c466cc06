"""M-ABSA and DMASTE: a text and its labels on each line, with #### between them."""

import re
from collections.abc import Iterator

import pandas as pd

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.errors import InputError
from absq_core.readers.input_file import InputFile, plain_text
from absq_core.readers.labels import Labeller, category_code, word_spans
from absq_core.readers.wording import quoted

_OPENING = re.compile(r"\s*(.*####\s*\[\s*[\[(\]]|\d(\.\d)? #### )")
_RATED = re.compile(r"\s*(\d(?:\.\d)?) ####(?!\s*\[\s*[\[(\]])(.*)")
# Not Python's own parser: translation left hundreds of lists with stray quotes and brackets.
_NAMED = re.compile(r"""\[\s*['"]?([^\[]*?)['"]?\s*,\s*['"]([\w&]+)[ #](\w+)['"]\s*,\s*['"](\w+)""")
_RANGE = r"\[(-?\d{1,6})(?:, *(\d{1,6}))?\]"
_NUMBERED = re.compile(rf"""\({_RANGE}, *{_RANGE}, *['"](\w+)""")


def is_triplets(text: str) -> bool:
    return _OPENING.match(text, 0, 100_000) is not None


def read_triplets(source: InputFile) -> Corpus:
    labeller = Labeller(source.name)
    reviews, stars = [], []
    without_text = 0
    for number, line in enumerate(plain_text(source.text).split("\n"), 1):
        rated = _RATED.match(line)
        passage = Passage(rated[2].strip()) if rated else _passage(line, labeller, f"line {number}")
        if passage.text.strip():
            reviews.append(Review(str(number), (passage,)))
            stars.append(float(rated[1]) if rated else None)
        else:
            without_text += bool(line.strip())
    return Corpus(
        source.name,
        "m-absa" if any(review.passages[0].is_sentence for review in reviews) else "dmaste",
        tuple(reviews),
        ratings=pd.Series(stars, dtype="float64") if any(stars) else None,
        skipped={"no text": without_text} if without_text else {},
        warnings=tuple(labeller.warnings()),
    )


def _passage(line: str, labeller: Labeller, place: str) -> Passage:
    text, _, labels = line.partition("####")
    labels, _, subject = labels.partition("####")
    if not text.strip():
        return Passage("")
    numbered = bool(subject or _NUMBERED.search(labels))
    opinions = tuple((_by_number if numbered else _by_name)(text, labels, labeller, place))
    if not opinions and "".join(labels.split()) != "[]":
        raise InputError(
            f"{labeller.file_name}, {place}: {quoted(line[-79:])} does not end in a list of "
            "labels. Write it like \"####[['soup', 'food quality', 'positive']]\"."
        )
    # An empty list stands for a text that nobody labelled.
    return Passage(text, opinions or None, is_sentence=not numbered)


def _by_name(text: str, labels: str, labeller: Labeller, place: str) -> Iterator[Opinion]:
    for aspect, entity, attribute, sentiment in _NAMED.findall(labels):
        yield Opinion(
            category=category_code(f"{entity}#{attribute}"),
            aspect=labeller.span(text, aspect, None, None),
            sentiment=labeller.sentiment(sentiment, place),
        )


def _by_number(text: str, labels: str, labeller: Labeller, place: str) -> Iterator[Opinion]:
    words = word_spans(text)

    def span(first: str, last: str) -> Span | None:
        return labeller.span_of_words(words, int(first), int(last or first) + 1)

    for first, last, phrase_first, phrase_last, sentiment in _NUMBERED.findall(labels):
        yield Opinion(
            aspect=span(first, last),
            phrase=span(phrase_first, phrase_last),
            sentiment=labeller.sentiment(sentiment, place),
        )
