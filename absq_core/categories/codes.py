"""Category codes such as FOOD#STYLE_OPTIONS: their parts, and the levels that they roll up to."""

import re
from typing import Literal, get_args

from absq_core.categories.names import ATTRIBUTES, CATEGORIES, ENTITIES

Level = Literal["category", "entity", "attribute"]
LEVELS: tuple[Level, ...] = get_args(Level)


def entity(category: str) -> str:
    return category.partition("#")[0]


def attribute(category: str) -> str:
    return category.rpartition("#")[2]


def at_level(category: str, level: Level) -> str:
    return {"category": category, "entity": entity(category), "attribute": attribute(category)}[
        level
    ]


def parts(category: str) -> set[str]:
    """The words of a code, in the singular, so that PRICE is akin to FOOD#PRICES."""
    return {word.removesuffix("S") for word in re.findall(r"[^\W_]+", category.upper())}


_ACRONYMS = {"cpu", "os"}
# A short word in capitals, such as "TV" or "HDMI", is no code unless a shipped model has it.
_CODE = re.compile(r".*[#_].*|[A-Z/&]{6,}|CPU|FOOD|HOTEL|MOUSE|OS|OTHER|PORTS|PRICE|ROOMS")


def spelt_out(category: str) -> str:
    """A code as words: "Food quality", "Service"."""
    words = re.split(r"[#_\s]+", category.lower().removesuffix("#general"))
    name = " ".join(word.upper() if word in _ACRONYMS else word for word in words)
    return name[:1].upper() + name[1:]


def category_name(category: str) -> str:
    """How a category is shown to people. One that is not a code is shown as it was typed."""
    if not (category.isupper() and _CODE.fullmatch(category)):
        return category
    if category in CATEGORIES:
        return CATEGORIES[category]
    thing, _, quality = category.partition("#")
    alone, before = ENTITIES.get(thing) or ATTRIBUTES.get(thing) or (spelt_out(thing),) * 2
    after = ATTRIBUTES[quality][1] if quality in ATTRIBUTES else spelt_out(quality).lower()
    return f"{before} {after}" if after else alone
