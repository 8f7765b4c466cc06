"""Turns the labels that a file gives into opinions, and counts what had to be mended."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from absq_core.corpus import CONFLICT, Span
from absq_core.errors import InputError

_SPELLINGS = {
    "positive": "positive pos + +1",
    "neutral": "neutral neu neut",
    "negative": "negative neg - -1",
    CONFLICT: "conflict con mixed",
}
SENTIMENT_BY_SPELLING = {
    spelling: sentiment for sentiment, words in _SPELLINGS.items() for spelling in words.split()
}
_ABSENT = frozenset({"", "null", "none", "n/a", "na", "nan", "-"})


def is_absent(label: str | None) -> bool:
    return label is None or label.strip().casefold() in _ABSENT


def category_code(label: str | None) -> str | None:
    if label is None or is_absent(label):
        return None
    return "#".join(part.strip() for part in label.upper().split("#"))


@dataclass
class Labeller:
    """Reads the labels of one file."""

    file_name: str
    _mended: Counter[str] = field(default_factory=Counter)
    _examples: dict[str, str] = field(default_factory=dict)

    def sentiment(self, label: str | None, place: str) -> str | None:
        if label is None or is_absent(label):
            return None
        sentiment = SENTIMENT_BY_SPELLING.get(label.strip().casefold())
        if sentiment is None:
            raise InputError(
                f'{self.file_name}, {place}: "{label[:40]}" is not a sentiment. '
                "Write positive, neutral, negative or conflict, or leave it empty."
            )
        return sentiment

    def span(
        self,
        text: str,
        words: str | None,
        start: int | None,
        end: int | None,
        *,
        taken: Collection[Span] = (),
    ) -> Span | None:
        """Find `words` in `text`, at the stated offsets or as near to them as they occur."""
        if words is None or is_absent(words):
            return None
        words = words.strip()
        if start is not None and start >= 0 and text.startswith(words, start):
            found = Span(start, start + len(words))
            # Some sets count the end inclusively, which says the same thing.
            if end is not None and end not in (found.end, found.end - 1):
                self._note("moved", words)
            return found
        occurrences = _occurrences(text, words)
        if not occurrences:
            self._note("lost", words)
            return None
        if start is None or start < 0:
            return next((span for span in occurrences if span not in taken), occurrences[0])
        nearest = min(occurrences, key=lambda span: abs(span.start - start))
        if nearest.start != start:
            self._note("moved", words)
        return nearest

    def warnings(self) -> tuple[str, ...]:
        outcomes = {
            "moved": "had wrong offsets and were found again from their words",
            "lost": "do not occur in their sentence and are treated as implicit",
        }
        return tuple(
            f'{count:,} labelled spans (such as "{self._examples[kind]}") {outcomes[kind]}.'
            for kind, count in self._mended.items()
        )

    def _note(self, kind: str, words: str) -> None:
        self._mended[kind] += 1
        self._examples.setdefault(kind, words[:40])


def _occurrences(text: str, words: str) -> list[Span]:
    # Tokenised sets space their punctuation differently from the text they label.
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", words)))
    # Whole words first, so that "tea" is not found in "steak".
    for candidate in (rf"(?<!\w){pattern}(?!\w)", pattern):
        if found := [Span(*match.span()) for match in re.finditer(candidate, text, re.IGNORECASE)]:
            return found
    return []


def word_spans(text: str) -> list[Span]:
    return [Span(*match.span()) for match in re.finditer(r"\S+", text)]
