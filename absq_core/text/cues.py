"""Scores and pleas as evidence: a model reads them as if under a heading, and has the last word."""

import re
from collections.abc import Iterator
from dataclasses import replace

from absq_core.corpus import Span
from absq_core.text.headings import Heading
from absq_core.text.scores import scores_in
from absq_core.text.words import Words

# Not "please try", "please keep" or "please offer my thanks", which are praise.
_PLEA = re.compile(
    r"\b(please|pls|plz|kindly),? (?:do |also |consider |try to )?"
    r"(?:add|includ|introduc|offer|provid|bring back|fix|improv|increas|reduc|lower|work on)\w* "
    r"(?!(?:it|this|these|them) to\b|(?:my|our|him|her)\b)",
    re.IGNORECASE,
)
# As the answer to "What could be better?", "Bigger portions" is a plea without its verb.
_WISH = re.compile(
    r"\W*(?:an? )?(more|less|fewer|better|(?!cash|cour|suppl|carr|barr)\w{2,}ier|(?:bigg|larg|small"
    r"|wid|long|short|high|low|cheap|fast|quick|clean|fresh|warm|hott|nic|kind|clear|quiet|strong"
    r"|soft|saf|simpl|bright|light|smooth|fair)er)(?: (?!than\b|is\b|was\b)[\w-]+){1,4}\W*",
    re.IGNORECASE,
)
_SIDES: dict[str, Heading] = {"positive": "pros", "negative": "cons"}
_NEXT_WORD = re.compile(r"\w")


def cued(sentence: str, heading: Heading | None) -> Iterator[tuple[Span, Heading | None]]:
    """The sentence with the heading that it implies; a list of scores, score by score."""
    start, scores = 0, scores_in(sentence)
    for number, (score, sentiment) in enumerate(scores, 1):
        side = _SIDES.get(sentiment, heading)
        if number == len(scores):
            heading = side
        elif following := _NEXT_WORD.search(sentence, score.end):
            yield Span(start, score.end), side
            start = following.start()
    yield Span(start, len(sentence)), "cons" if _PLEA.search(sentence, start) else heading


def with_pleas_spelt_out(sentence: str, words: Words) -> Words:
    """A sentence under "Cons", with any plea put as the labelled sets would have it."""
    spelt = {Span(*plea.span(1)): " they need to" for plea in _PLEA.finditer(sentence)}
    if wish := _WISH.fullmatch(sentence):
        spelt[Span(*wish.span(1))] = f" they need {wish[1].lower()}"
    return replace(words, pieces=tuple(map(spelt.get, words.spans, words.pieces)))
