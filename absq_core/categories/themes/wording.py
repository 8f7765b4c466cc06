"""What each opinion says, in the review's own words."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from absq_core.text.scores import without_scores

_OFFSETS = ["aspect_start", "aspect_end", "opinion_start", "opinion_end"]
_WIDEST_GAP = 20  # characters between an aspect and its opinion words that still make one phrase
# Opinion words often leave out the negation before them, without which they say the opposite.
_NEGATION = re.compile(
    r"\b(?:not?|never|\w+n['’]t|nicht|keine?n?|pas|non|não|niet|geen|не)\s+(?:\w+\s+){0,2}$",
    re.IGNORECASE,
)
_NEGATION_REACH = 24
# An aspect that only points at something else says nothing of the subject.
_PRONOUN = re.compile(
    r"it|they|them|theirs?|he|she|him|her|this|that|these|those|ones?|thing|everything"
    r"|es|sie|er|ihn|dies|diese[rs]?|das|alles|ils?|elles?|eux|ça|cela|tout|ell[oa]s?|esto|eso|todo"
    r"|el[ea]s?|isso|tudo|questo|tutto|het|ze|dit|det|den|они?|она|это|これ|それ|它|它们|这个",
    re.IGNORECASE,
)
_COMPOUND = re.compile(r"\b[^\W\d_]{1,20}(?:-[^\W\d_]{1,20})+\b")
_QUOTE = re.compile('["“”„]')
_LONGEST_NAME, _SHORT_SENTENCE = 60, 22


def themes_by_wording(records: pd.DataFrame) -> pd.DataFrame:
    """Each opinion's `theme` and `typicality` where only the same words are one theme."""
    words = wording(records)
    is_short = words["context"].str.len().between(1, _SHORT_SENTENCE)
    names = words["context"].where(is_short, words["phrase"]).str.lower().map(_as_name)
    return pd.DataFrame({"theme": names.astype(str), "typicality": np.float32(1)})


def wording(records: pd.DataFrame) -> pd.DataFrame:
    """For each opinion, its `aspect` if it has one, and a `phrase` that makes its point.

    The phrase `is_whole` if it is one stretch of the sentence with both the aspect and the opinion
    words. If it lacks either, `context` is the sentence.
    """
    types = {"aspect": str, "phrase": str, "context": str, "is_whole": bool}
    return pd.DataFrame(_texts(records), records.index, list(types)).astype(types)


def cut_at_word(text: str, longest: int = _LONGEST_NAME) -> str:
    """Cut at a space if the script has one near enough."""
    if len(text) <= longest:
        return text
    gap = text.rfind(" ", longest // 2, longest)
    return text[: gap if gap > 0 else longest - 1].rstrip(" ,;:") + "…"


def unquoted(name: str) -> str:
    """A phrase that is cut from a sentence may have one quotation mark of a pair."""
    return name if len(_QUOTE.findall(name)) % 2 == 0 else _QUOTE.sub("", name)


def _as_name(phrase: str) -> str:
    # A theme holds other scores too, and its count would follow this one.
    bare = without_scores(phrase) if any(map(str.isdigit, phrase)) else phrase
    name = " ".join((bare or phrase).split())
    return cut_at_word(unquoted(name.strip(' .,!;:-–—*"“”。！、।')) or name)


def _texts(records: pd.DataFrame) -> Iterator[tuple[str, str, str, bool]]:
    offsets = (records[name].fillna(0).tolist() for name in _OFFSETS)
    for sentence, *spans in zip(records["sentence"].tolist(), *offsets, strict=True):
        aspect_start, aspect_end, start, end = spans
        if aspect_end and "-" in sentence:
            aspect_start, aspect_end = _whole_compound(sentence, aspect_start, aspect_end, end)
        aspect = sentence[aspect_start:aspect_end]
        if _PRONOUN.fullmatch(aspect) and not end:
            aspect = ""
        named = "" if _PRONOUN.fullmatch(aspect) else aspect
        if end and (negation := _NEGATION.search(sentence, max(start - _NEGATION_REACH, 0), start)):
            start = negation.start()
        said = sentence[start:end]
        if not (aspect and said):
            yield named, aspect or said or sentence, sentence, False
        elif max(aspect_start, start) - min(aspect_end, end) <= _WIDEST_GAP:
            yield named, sentence[min(aspect_start, start) : max(aspect_end, end)], "", True
        else:
            yield named, f"{said} {aspect}", "", False


def _whole_compound(sentence: str, start: int, end: int, said_end: int) -> tuple[int, int]:
    """An extractor may take "Verhältnis" alone from "Preis-Leistungs-Verhältnis"."""
    for compound in _COMPOUND.finditer(sentence):
        first, last = compound.span()
        if first <= start and end <= last and not first < said_end <= last:  # not "food-great"
            return first, last
    return start, end
