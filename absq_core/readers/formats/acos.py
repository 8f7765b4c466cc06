"""The ACOS format: a sentence, then its quadruples, separated by tabs."""

import re

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.errors import InputError
from absq_core.readers.input_file import InputFile, plain_text
from absq_core.readers.labels import ACOS_SENTIMENTS, Labeller, category_code, word_spans
from absq_core.readers.wording import quoted

_RANGE = r"(-?\d{1,6}),(-?\d{1,6})"
_QUADRUPLE = re.compile(rf"{_RANGE} +(\S+) +(\S+) +{_RANGE}")
_IN_A_CELL = re.compile(rf'[\t,;]"? *{_QUADRUPLE.pattern}')


def is_acos(text: str) -> bool:
    return _IN_A_CELL.search(plain_text(text[:100_000])) is not None


def read_acos(source: InputFile) -> Corpus:
    labeller = Labeller(source.name)
    reviews: list[Review] = []
    without_text = 0
    for number, line in enumerate(plain_text(source.text).split("\n"), 1):
        text, *cells = line.split("\t")
        if not text.strip():
            without_text += bool(line.strip())
            continue
        if is_acos(text):
            raise InputError(
                f"{source.name}, line {number}: ACOS needs a tab before each quadruple. "
                "Save it separated by tabs."
            )
        words = word_spans(text)
        opinions = tuple(
            _opinion(cell.strip(), words, labeller, f"line {number}")
            for cell in cells
            if cell.strip()
        )
        review_id = str(len(reviews) + without_text + 1)
        reviews.append(Review(review_id, (Passage(text, opinions, is_sentence=True),)))
    return Corpus(
        source.name,
        "acos",
        tuple(reviews),
        skipped={"no text": without_text} if without_text else {},
        warnings=tuple(labeller.warnings()),
    )


def _opinion(cell: str, words: list[Span], labeller: Labeller, place: str) -> Opinion:
    match = _QUADRUPLE.fullmatch(cell)
    if match is None:
        raise InputError(
            f"{labeller.file_name}, {place}: {quoted(cell)} is not an ACOS quadruple. "
            'Write it like "3,4 FOOD#QUALITY 2 0,1".'
        )
    start, end, category, sentiment, phrase_start, phrase_end = match.groups()
    return Opinion(
        category=category_code(category),
        aspect=labeller.span_of_words(words, int(start), int(end)),
        phrase=labeller.span_of_words(words, int(phrase_start), int(phrase_end)),
        sentiment=ACOS_SENTIMENTS.get(sentiment) or labeller.sentiment(sentiment, place),
    )
