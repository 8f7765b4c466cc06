"""Turns the labels that a file gives into opinions, and counts what had to be mended."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice

from absq_core.corpus import CONFLICT, Corpus, Passage, Review, Span
from absq_core.errors import InputError
from absq_core.readers.names import group_key
from absq_core.readers.wording import counted, quoted

_SPELLINGS = {
    "positive": "positive pos + +1",
    "neutral": "neutral neu neut",
    "negative": "negative neg -1",
    CONFLICT: "conflict con mixed",
}
_SENTIMENTS = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_ABSENT = frozenset({"", "null", "none", "n/a", "#n/a", "na", "nan", "-"})
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3}){0,5}")
ACOS_SENTIMENTS = {"0": "negative", "1": "neutral", "2": "positive"}


def is_absent(label: str | None) -> bool:
    return label is None or label.strip().casefold() in _ABSENT


def sentiment_named(label: str) -> str | None:
    return _SENTIMENTS.get(group_key(label))


def category_code(label: str | None) -> str | None:
    if label is None or is_absent(label):
        return None
    plain = unicodedata.normalize("NFKC", label).strip().rstrip(".")
    return "#".join(part.strip() for part in plain.upper().split("#"))


def whole_number(value: object) -> int | None:
    """A count or an offset, which a spreadsheet may have written as 4.0, 4,0 or 4,000."""
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    try:
        return int(float(text.replace(",", ".")))
    except (ValueError, OverflowError):
        return None


def occurrences(text: str, words: str) -> list[Span]:
    # Tokenised sets space their punctuation differently from the text they label.
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", words)))
    found = [Span(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]
    # Whole words first, so that "tea" is not found in "steak".
    whole = [
        span
        for span in found
        if not text[span.start - 1 : span.start].isalnum()
        and not text[span.end : span.end + 1].isalnum()
    ]
    return whole or found


@dataclass
class Labeller:
    """Reads the labels of one file."""

    file_name: str
    _moved: list[str] = field(default_factory=list)
    _lost: list[str] = field(default_factory=list)

    def sentiment(self, label: str | None, place: str) -> str | None:
        if label is None or is_absent(label):
            return None
        sentiment = sentiment_named(label)
        if sentiment is None:
            raise InputError(
                f"{self.file_name}, {place}: {quoted(label)} is not a sentiment. "
                "Write positive, neutral, negative or conflict, or leave it empty."
            )
        return sentiment

    def span(
        self,
        text: str,
        words: str | None,
        start: int | None,
        end: int | None,
        taken: Collection[Span] = (),
    ) -> Span | None:
        """Find `words` in `text`: nearest to `start`, or else the first place not yet taken."""
        words = (words or "").strip()
        start = None if start is None or start < 0 else start
        if not words:
            stated = start is not None and end is not None and start < end <= len(text)
            return Span(start or 0, end or 0) if stated else None
        if start is not None and words != "NULL" and text.startswith(words, start):
            found = [Span(start, start + len(words))]
        elif is_absent(words):
            return None
        else:
            found = occurrences(text, words)
        if not found:
            self._lost.append(words)
            return None
        if start is None:
            return next((span for span in found if span not in taken), found[0])
        nearest = min(found, key=lambda span: abs(span.start - start))
        # Some sets count the end inclusively, which says the same thing.
        if nearest.start != start or end not in (None, nearest.end, nearest.end - 1):
            self._moved.append(words)
        return nearest

    def span_of_words(self, text: str, start: int, end: int) -> Span | None:
        """The characters under a range of word indices, end exclusive; -1 is implicit."""
        words = list(islice(re.finditer(r"\S+", text), min(max(end, 0), len(text))))
        if 0 <= start < end <= len(words):
            return Span(words[start].start(), words[end - 1].end())
        if start >= 0:
            self._lost.append(f"words {start} to {end}")
        return None

    def corpus(self, format_name: str, records: Sequence[tuple[str, list[Passage]]]) -> Corpus:
        """A review for each record with any text. One with no id gets its number."""
        reviews = tuple(
            Review(review_id or str(number), kept)
            for number, (review_id, passages) in enumerate(records, 1)
            if (kept := tuple(passage for passage in passages if passage.text.strip()))
        )
        skipped = {"no text": len(records) - len(reviews)} if len(reviews) < len(records) else {}
        warnings = self.warnings()
        return Corpus(self.file_name, format_name, reviews, skipped=skipped, warnings=warnings)

    def warnings(self) -> tuple[str, ...]:
        outcomes = [
            (self._moved, "had wrong offsets, which were repaired from the words"),
            (self._lost, "could not be found in the text and became implicit"),
        ]
        return tuple(
            f"{counted(len(spans), 'labelled span')} {outcome} (the first: {quoted(spans[0])})."
            for spans, outcome in outcomes
            if spans
        )
