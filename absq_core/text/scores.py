"""A score written after an aspect, as in "Food: 1/5"."""

import re

from absq_core.corpus import Span

_SCORE = re.compile(
    r"""[^\w,.;|\n]{0,6}(?:(?:is|was|gets)\ (?:a\ )?)?
    (?P<points>\d{1,2}(?:[.,]\d\d?)?)\ ?(?:/|out\ of)\ ?(?P<top>5|10)
    (?![\d/]|[.,]\d|\ ?(?:of|the|as|(?:min|hour|hr|day|time)\w*)\b)  # no date, part or duration""",
    re.IGNORECASE | re.VERBOSE,
)
# Up to four words. In a longer remark, a score need not speak for all that is said.
_NAME = re.compile(r"\W*(?:[^\s,;]+ ){0,3}(?!(?:on|from|since|until|by)$)[^\s,;]*[^\W\d]", re.I)
_PRAISE = 0.7
_MIDDLING = {5: 0.6, 10: 0.5}


def sentiment_of(points: float, top: int) -> str:
    share = points / top
    return "positive" if share >= _PRAISE else "neutral" if share >= _MIDDLING[top] else "negative"


def without_scores(text: str) -> str:
    return _SCORE.sub("", text).strip()


def scores_in(text: str) -> list[tuple[Span, str]]:
    """The scores with their sentiments, if each follows just the name of what it scores."""
    found, start = [], 0
    for score in _SCORE.finditer(text):
        points, top = float(score["points"].replace(",", ".")), int(score["top"])
        if points <= 2 * top and _NAME.fullmatch(text[start : score.start()]):
            found.append((Span(*score.span()), sentiment_of(points, top)))
        else:
            return []  # such as "5/5 for food, 1/5 for service", where the names come last
        start = score.end()
    return found
