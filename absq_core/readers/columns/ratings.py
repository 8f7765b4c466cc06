"""Reads a column of ratings, however they are spelled."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import pandas as pd

_NUMBER = re.compile(
    r"(?:(?:rated|rating|scored?|\w+ ?:|[星★☆]) *)?(\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)"
    r"(?: *(?:/|out of|of) *(\d+)(?:[.,]0)?)?(?: *[-–=:(]? *[^\d]*)?"
)
# A score and its scale, in either order: "4,0 von 5 Sternen", "5つ星のうち4.0".
_WITH_SCALE = re.compile(r"\D{0,20}(\d+(?:[.,]\d)?) ?[^\W\d][^\d,]{0,15}(\d+(?:[.,]\d)?)\D{0,20}")
_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_WORD = re.compile(rf"({'|'.join(_WORDS)})([ _-]stars?)?")
_STARS = re.compile(r"[★⭐*]+☆*")
_BUBBLES = re.compile(r"\bbubble_([1-5][05])$")  # TripAdvisor's style class, as scrapers save it
_HIGHEST = 100
_SCALES = (5, 10, 100)
NPS_GROUP = "NPS group"


def parse_ratings(cells: Iterable[str]) -> pd.Series:
    """Each rating on the file's own scale: "4/5" is 4. Of several scales, the commonest."""
    cells = list(cells)
    parsed = {cell: _parse(cell) for cell in set(cells)}
    scales = Counter(scale for cell in cells if (scale := parsed[cell][1]) in _SCALES)
    usual = max(sorted(scales), key=scales.__getitem__, default=0)
    ratings = {
        cell: rating * (usual / scale) if scale in scales else rating
        for cell, (rating, scale) in parsed.items()
    }
    return pd.Series([ratings[cell] for cell in cells], dtype="float64")


def nps_groups(ratings: pd.Series) -> pd.Series:
    groups = pd.cut(ratings, [-1, 6, 8, 10], labels=["Detractors", "Passives", "Promoters"])
    return groups.astype("str").fillna("")


def _parse(cell: str) -> tuple[float, float]:
    """The rating, and its scale or else 0."""
    text = unicodedata.normalize("NFKC", cell[:100]).casefold().replace("\ufe0f", "").strip()
    if match := _NUMBER.fullmatch(text):
        rating = float(match[1].replace(",", "."))
        return (rating, int(match[2] or 0)) if rating <= _HIGHEST else (math.nan, 0)
    if match := _WITH_SCALE.fullmatch(text):
        rating, scale = sorted(float(number.replace(",", ".")) for number in match.groups())
        return (rating, scale) if scale in _SCALES else (math.nan, 0)
    if match := _WORD.fullmatch(text):
        return _WORDS[match[1]], 0
    if match := _BUBBLES.search(text):
        return int(match[1]) / 10, 0
    if _STARS.fullmatch(text):
        return len(text.rstrip("☆")), 0
    return math.nan, 0
