"""The research sets with a labelled text to a line or a record: ACOS, M-ABSA, DMASTE and MEMD."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from statistics import fmean
from typing import Any

import pandas as pd

from absq_core.corpus import Corpus, Opinion, Passage, Span
from absq_core.errors import InputError
from absq_core.readers.input_file import InputFile
from absq_core.readers.labels import ACOS_SENTIMENTS, Labeller, category_code, whole_number
from absq_core.readers.language import SENTENCE_ENDS
from absq_core.readers.table import plain_text
from absq_core.readers.wording import quoted

_PAIR = r"(-?\d{1,6}),(-?\d{1,6})"
_QUADRUPLE = re.compile(rf"{_PAIR} +(\S+) +(\S+) +{_PAIR}")
_IN_A_CELL = re.compile(
    rf'[\t,;]"? *{_PAIR} +\S+ +(?i:\d|pos\w*|ne[gu]\w*) +{_PAIR}[" ]*([\t,;]|$)'
)
_TRIPLETS = re.compile(r"####\s*\[\s*[\[(\]]|^\s*\d(\.\d)? #### ")
_RATED = re.compile(r"\s*(\d(?:\.\d)?) ####(?!\s*\[\s*[\[(\]])(.*)")
# Not Python's own parser: translation left hundreds of lists with stray quotes and brackets.
_NAMED = re.compile(r"""\[\s*['"]?([^\[]*?)['"]?\s*,\s*['"]([\w&]+)[ #](\w+)['"]\s*,\s*['"](\w+)""")
_RANGE = r"\[(-?\d{1,6})(?:, *(\d{1,6}))?\]"
_NUMBERED = re.compile(rf"""\({_RANGE}, *{_RANGE}, *['"](\w+)""")


def is_acos(source: InputFile) -> bool:
    return _most_lines(source, _IN_A_CELL.search)


def is_triplets(source: InputFile) -> bool:
    return _most_lines(source, _TRIPLETS.search)


def is_memd(records: list[Any]) -> bool:
    return any(isinstance(record, dict) and "raw_words" in record for record in records[:100])


def _most_lines(source: InputFile, fits: Callable[[str], object]) -> bool:
    return fmean(bool(fits(line)) for _, line in _lines(source.text.lstrip()[:20_000])) >= 0.5


def _lines(text: str) -> list[tuple[int, str]]:
    return [each for each in enumerate(plain_text(text).split("\n"), 1) if each[1].strip()]


def read_acos(source: InputFile) -> Corpus:
    """A sentence, then its quadruples, separated by tabs. Any title above them is skipped."""
    labeller = Labeller(source.name)

    def opinion(text: str, cell: str, place: str) -> Opinion:
        if not (match := _QUADRUPLE.fullmatch(cell)):
            raise InputError(
                f"{source.name}, {place}: {quoted(cell)} is not an ACOS quadruple. "
                'Write it like "3,4 FOOD#QUALITY 2 0,1", after a tab.'
            )
        start, end, category, sentiment, phrase_start, phrase_end = match.groups()
        return Opinion(
            category=category_code(category),
            aspect=labeller.span_of_words(text, int(start), int(end)),
            phrase=labeller.span_of_words(text, int(phrase_start), int(phrase_end)),
            sentiment=ACOS_SENTIMENTS.get(sentiment) or labeller.sentiment(sentiment, place),
        )

    def passage(number: int, line: str) -> Passage:
        text, *cells = line.split("\t")
        if _IN_A_CELL.search(text):  # saved with another separator
            cells = [text]
        opinions = (opinion(text, one.strip(), f"line {number}") for one in cells if one.strip())
        return Passage(text, tuple(opinions), is_sentence=True)

    passages = [passage(*each) for each in _lines(source.text)]
    titles = len(list(takewhile(_is_a_title, passages)))
    corpus = labeller.corpus("acos", [("", [each]) for each in passages[titles:]])
    return replace(corpus, skipped={**corpus.skipped, "title": titles}) if titles else corpus


def _is_a_title(passage: Passage) -> bool:
    return not passage.opinions and not passage.text.rstrip().endswith(SENTENCE_ENDS)


def read_memd(file_name: str, records: list[Any]) -> Corpus:
    """JSON, with a sentence and its quadruples in each record."""
    labeller = Labeller(file_name)

    def span(text: str, given: dict[str, str]) -> Span | None:
        start, end = whole_number(given["from"]), whole_number(given["to"])
        if start is None or end is None:
            raise ValueError
        return labeller.span_of_words(text, start, end)

    def passage(number: int, record: dict[str, Any]) -> Passage:
        try:
            text = plain_text(record["raw_words"] or "").replace("\0", "")
            opinions = tuple(
                Opinion(
                    category=category_code(quadruple.get("category")),
                    aspect=span(text, quadruple["aspect"]),
                    phrase=span(text, quadruple["opinion"]),
                    sentiment=labeller.sentiment(quadruple.get("sentiment"), f"record {number}"),
                )
                for quadruple in record.get("quadruples", ())
            )
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(
                f'{file_name}, record {number} is not in the MEMD layout. It needs "raw_words", '
                'and "quadruples" whose "aspect" and "opinion" each have "from" and "to".'
            ) from None
        return Passage(text, opinions if "quadruples" in record else None, is_sentence=True)

    return labeller.corpus("memd", [("", [passage(*each)]) for each in enumerate(records, 1)])


def read_triplets(source: InputFile) -> Corpus:
    """A text and its labels, or stars and a text, with #### between them."""
    labeller = Labeller(source.name)
    reviews, stars = [], []
    for number, line in _lines(source.text):
        rated = _RATED.match(line)
        passage = Passage(rated[2].strip()) if rated else _passage(line, labeller, f"line {number}")
        reviews.append((str(number), [passage]))
        if passage.text.strip():
            stars.append(float(rated[1]) if rated else None)
    in_sentences = any(passage.is_sentence for _, [passage] in reviews)
    corpus = labeller.corpus("m-absa" if in_sentences else "dmaste", reviews)
    return replace(corpus, ratings=pd.Series(stars, dtype="float64") if any(stars) else None)


def _passage(line: str, labeller: Labeller, place: str) -> Passage:
    text, _, labels = line.partition("####")
    labels, _, subject = labels.partition("####")
    if not text.strip():
        return Passage("")
    numbered = bool(subject or _NUMBERED.search(labels))
    read_labels = _by_number if numbered else _by_name
    opinions = tuple(read_labels(text, labels, labeller, place))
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
    def span(first: str, last: str) -> Span | None:
        return labeller.span_of_words(text, int(first), int(last or first) + 1)

    for first, last, phrase_first, phrase_last, sentiment in _NUMBERED.findall(labels):
        yield Opinion(
            aspect=span(first, last),
            phrase=span(phrase_first, phrase_last),
            sentiment=labeller.sentiment(sentiment, place),
        )
