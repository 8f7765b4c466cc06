"""Clauses: the stretches of a sentence that each make one point, in any script."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from absq_core.corpus import Span

_MOST_WORDS = 20
_TURNS = (
    "but|however|although|though|whereas|except|aber|jedoch|sondern|mais|pero|aunque|mas|porém|ma|"
    "però|maar|ale|ama|fakat|tapi|tetapi|namun|nhưng|но|однако|لكن|लेकिन"
)
_JOINS = "and|und|et|y|e|en|och|og|dan|và|ve|и|so|then|because|while|when|which|plus|also|&"
_BREAK = regex.compile(
    rf"""
      (?P<comma> (?<!\d)[,،] | ,(?!\d) | [，、] )
    | [;；|•] | \.\.+ | … | \s[-–—]+\s | — | (?<=\S\s+\S+)\s(?=(?:{_TURNS})\s)
    | (?=但是|可是|不过|แต่)
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_JOIN = regex.compile(rf"\s(?=(?:{_JOINS})\s)", regex.IGNORECASE)
# Two characters of a script without spaces say about as much as a word.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Thai}{1,5}|[^\s\p{P}]\S{0,30}")
_EDGE = regex.compile(rf"^(?:[\s,;|•*–—-]|(?:{_TURNS}|and)\s(?=\S+\s))+", regex.IGNORECASE)
_TRAILING = " \t\r\n,;，、；،|•–—-"


def split_clauses(text: str, sentence: Span, points: Sequence[Span] = ()) -> list[Span]:
    """`points` are the stretches that are known to make one point each, such as opinions."""
    cuts = [
        found.end()
        for found in _BREAK.finditer(text, *sentence)
        if not (found.lastgroup and any(start < found.end() < end for start, end in points))
    ]
    parts: list[Span] = []
    for start, end in pairwise([sentence.start, *cuts, sentence.end]):
        part = Span(start, end)
        if parts and not (_can_stand(text, part, points) and _can_stand(text, parts[-1], points)):
            part = Span(parts.pop().start, end)
        parts.append(part)
    apart = (piece for part in parts for piece in _between_points(text, part, points))
    clauses = (_trimmed(text, piece) for part in apart for piece in _shortened(text, part))
    return [clause for clause in clauses if clause.start < clause.end] or [sentence]


def _can_stand(text: str, part: Span, points: Sequence[Span]) -> bool:
    words = len(_WORD.findall(text, *part))
    return words > 1 or (words > 0 and any(part.overlaps(point) for point in points))


def _between_points(text: str, part: Span, points: Sequence[Span]) -> Iterator[Span]:
    """People who type no commas still make several points: "rude staff cold food"."""
    start, reached = part.start, None
    for point in sorted(point for point in points if point.overlaps(part)):
        if reached is not None and reached <= point.start:
            join = _JOIN.search(text, reached, point.start)
            cut = join.end() if join else point.start
            yield Span(start, cut)
            start = cut
        reached = max(reached or 0, point.end)
    yield Span(start, part.end)


def _shortened(text: str, part: Span) -> Iterator[Span]:
    words = [word.start() for word in _WORD.finditer(text, *part)]
    if len(words) <= _MOST_WORDS:
        yield part
        return
    middle = words[len(words) // 2]
    joins = _JOIN.finditer(text, words[len(words) // 4], words[3 * len(words) // 4])
    cut = min((join.end() for join in joins), key=lambda place: abs(place - middle), default=middle)
    yield from _shortened(text, Span(part.start, cut))
    yield from _shortened(text, Span(cut, part.end))


def _trimmed(text: str, part: Span) -> Span:
    words = part.of(text).rstrip(_TRAILING)
    edge = _EDGE.match(words)
    return Span(part.start + (edge.end() if edge else 0), part.start + len(words))
