"""Sentences of a review as people type them: in lines, in lists, glued together or never ending."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from absq_core.corpus import Span

# The models learn from sentences, hardly any longer than this, and miss opinions in longer ones.
_MOST_WORDS = 45
_MOST_CHARACTERS = 600

_ADDRESS = r"(?:https?://|www\.)\S+|\b[\w.-]{1,64}(?:@[\w.-]+|\.(?:com|org|net|co)\b\S*)"
_BREAK = re.compile(
    rf"""
      (?P<address> {_ADDRESS} )
    | (?<=[^\n\r]{{60}}[a-z,]) (?P<wrapped> \ ?\r?\n ) (?=[a-z])   # a line wrapped mid-sentence
    | [\n\r\u2028]+ | <br\ ?/?> | \s (?=[•●▪◦‣])
    | (?<![.!?]) (?: (?<=[^\W\d_]{{3}}) \ ?\. | \.\.+ | \.?[!?]+ ) (?=[^\W\d_]{{2}}|I\ )  # no space
    | (?<=[!?]) \ (?=[a-z])
    | (?<=[a-z]{{2}}) \. (?=[A-Z][a-z]) (?<![MD]r\.) (?<!Ms\.)
    """,
    re.VERBOSE,
)
# sentencex ends no sentence inside these, so they are hidden from it, together with a stop after
# which the outer sentence goes on: 'a "never again!" kind of place'.
_ENCLOSING = r"""(?:["“”„‟«»‹›()\[\]{}（）「」『』《》【】]|(?<!\w)['‘’‚`]|['‘’`](?!\w))"""
_ASIDE = r"(?<=[\w,] )\([^()]{1,25}\)"  # too short to hold sentences
_HIDDEN = re.compile(rf"[\r\n]|{_ASIDE}|[.!?]{{1,3}}{_ENCLOSING}(?= ?[a-z,;])|{_ENCLOSING}")
_OPENING = re.compile(r"""(?:(?<=\s)["'`]|[“„‘‹(\[{（「『《【]|« ?){1,3}$""")
_CLOSING = re.compile(r"[”)\]}）」』》】]+")
# "Good coffee? No." is one remark.
_LONGEST_QUESTION, _LONGEST_ANSWER = 12, 4
_WORD = re.compile(r"\S{1,100}")
_TURNS = {"but", "however", "although", "though", "then", "also"}
_JOINS = {"and", "so", "because", "while", "when", "which", "i", "we", "they"}


def split_sentences(text: str) -> list[Span]:
    """Spans that, between them, hold every character of the text but the spaces between them."""
    spans: list[Span] = []
    for start, end in pairwise([*_starts(text), len(text)]):
        piece = text[start:end]
        if not piece.strip():
            continue
        span = Span(end - len(piece.lstrip()), start + len(piece.rstrip()))
        if spans and _belong_together(spans[-1].of(text), piece):
            span = Span(spans.pop().start, span.end)
        spans.append(span)
    return [part for span in spans for part in _shorten(text, span)]


def _belong_together(first: str, second: str) -> bool:
    """Emoji and stray marks stay with the words beside them, and an answer with its question."""
    if not (any(map(str.isalpha, first)) and any(map(str.isalpha, second))):
        return True
    is_short = len(first.split()) <= _LONGEST_QUESTION and len(second.split()) <= _LONGEST_ANSWER
    return is_short and first.endswith("?") and "?" not in second


def _starts(text: str) -> Iterator[int]:
    breaks = [match.end() for match in _BREAK.finditer(text) if match.lastgroup is None]
    for start, end in pairwise([0, *breaks, len(text)]):
        yield start
        line = _HIDDEN.sub(lambda marks: " " * len(marks[0]), text[start:end])
        for boundary in get_sentence_boundaries("en", line)[1:]:
            place = start + boundary["start_index"]
            if closing := _CLOSING.match(text, place, end):
                yield closing.end()
            else:
                opening = _OPENING.search(text, max(place - 4, start), place)
                yield opening.start() if opening else place


def _shorten(text: str, span: Span) -> Iterator[Span]:
    """Halve a run-on sentence, at the likeliest end of a clause, until its parts are short."""
    words = list(_WORD.finditer(text, *span))
    if len(words) <= _MOST_WORDS and (span.end - span.start <= _MOST_CHARACTERS or len(words) < 4):
        yield span
        return

    def fitness(index: int) -> tuple[int, float]:
        before, word = words[index - 1][0], words[index][0].lower()
        strength = 4 * (before[-1] in ".!?;") + 3 * (word in _TURNS) + 2 * (before[-1] == ",")
        return strength + (word in _JOINS), -abs(index - len(words) / 2)

    cut = max(range(len(words) // 4, 3 * len(words) // 4), key=fitness)
    yield from _shorten(text, Span(span.start, words[cut - 1].end()))
    yield from _shorten(text, Span(words[cut].start(), span.end))
