"""How names and shares are written, in findings, charts and pages alike."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from os.path import commonprefix
from typing import Any
from unicodedata import bidirectional, east_asian_width

import pandas as pd

from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.readers.wording import day


def shortened(name: str, most: int = 60) -> str:
    """At most so many letters wide, where a Chinese or Japanese character is two."""
    line = " ".join(name.split())
    widths = list(accumulate(1 + (east_asian_width(letter) in "WF") for letter in line[: most + 1]))
    return line if max(widths, default=0) <= most else f"{line[: bisect_left(widths, most)]}…"


def told_apart(names: Sequence[str], most: int) -> list[str]:
    """Names that would be cut alike skip ahead to the word where they differ."""

    def cut(name: str) -> str:
        alike = (other for other in lines if other != name)
        starts = (commonprefix([name, other]) for other in alike)  # noqa: RUF071
        shared = max(starts, key=len, default="")
        if len(name) <= most or len(shared) < most - 1:
            return shortened(name, most)
        head = name[: most // 3].rstrip()
        start = max(shared.rfind(" ") + 1, len(shared) - most // 3)
        return shortened(f"{head}…{name[start:]}", most)

    lines = [" ".join(name.split()) for name in names]
    return [cut(line) for line in lines]


def subject(category: str) -> str:
    """A category in the middle of a sentence.

    A name that the user typed or the reviews gave may be any phrase in any language, so it is
    quoted as it stands.
    """
    name = category_name(category)
    if category == OTHER:
        return "other things"
    if name == category:
        return f"“{kept_apart(name)}”"
    return name if name[:2].isupper() else kept_apart(name[:1].lower() + name[1:])


def kept_apart(name: str) -> str:
    """Short, and if written from the right, unable to pull the figures beside it out of order."""
    name = shortened(name)
    from_right = any(bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}" if from_right else name


def percent(share: float) -> str:
    """A share that some reviews have is never "0%", which a large file would often give."""
    return f"{share:.1%}" if 0.0005 <= share < 0.0095 else f"{share:.0%}"


def percents(*shares: float) -> list[str]:
    """For shares that are said to differ, with the decimals that it takes to show it."""
    spellings = [percent, "{:.1%}".format, "{:.2%}".format]
    written = [[spell(share) for share in shares] for spell in spellings]
    return next((own for own in written if len(set(own)) == len(own)), written[-1])


def between(row: Any, share: str = "") -> str:
    """The row's `low` and `high`, or those of one of its shares, such as `negative_low`."""
    low, high = (getattr(row, f"{share}_{end}".lstrip("_")) for end in ("low", "high"))
    return f"(between {percent(low)} and {percent(high)})"


def roughly(since: pd.Timestamp) -> str:
    return f"{since:%B %Y}" if since.day == 1 else f"about {day(since)}"


def upper(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def column_noun(by: str) -> str:
    """A header for the middle of a sentence: "Hotel_Name" is a "hotel", and "SKU" stays."""
    words = [word.lower() if word.istitle() else word for word in by.replace("_", " ").split()]
    return " ".join(words).removesuffix(" name") or by
