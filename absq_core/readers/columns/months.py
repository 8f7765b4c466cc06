"""Dates whose month is named in a language other than English."""

import re
from collections.abc import Collection
from functools import cache

# Where a name is another month in another language, and the column leaves it open, the first wins.
_LANGUAGES = "es fr de it pt nl ru pl tr sv da nb fi cs sk uk ro hu el hr bg id sw he ar hi th"
_MONTHS = "january february march april may june july august september october november december"
_NAME = r"(?P<name>[^\s\d,/'-]{3,}(?: [^\s\d,/'-]{4,})?)"
_YEAR = r"[\s,/'-]+(?:del? )?(?P<year>(?:19|20|25)\d\d|\d\d$)(?!\d)"
_SHAPES = [
    re.compile(rf"(?P<year>\d{{4}})\. {_NAME} (?P<day>\d\d?)"),
    re.compile(rf"(?<!\d)(?P<day>\d\d?)(?:er|\.?º|\.)?[\s/-]*(?:de |d')?{_NAME}{_YEAR}"),
    # With no day, only alone or after a label: a "MacBook Pro 2020" is not from December.
    re.compile(rf"(?:^|: ){_NAME}{_YEAR}(?P<day>)\D{{0,3}}$"),
]


def in_figures(texts: Collection[str]) -> dict[str, str]:
    """Each text of a column that holds such a date, with that date as year-month-day."""
    found = {}
    for text in texts:
        if match := next(filter(None, (shape.search(text) for shape in _SHAPES)), None):
            found[text] = (match["year"], _key(match["name"]), int(match["day"] or 1))
    if len(found) <= len(texts) / 5:  # such as "Reviewer 2019": not worth loading the calendars
        return {}
    # "listopad" is November in Polish and October in Croatian: the column's other names decide.
    used = {name for _, name, _ in found.values()}
    months: dict[str, int] = {}
    for calendar in sorted(_calendars(), key=lambda each: -len(used & each.keys())):
        months = calendar | months
    return {
        text: f"{_common_era(int(year))}-{months[name]}-{day}"
        for text, (year, name, day) in found.items()
        if name in months
    }


def _common_era(year: int) -> int:
    return year + 2000 if year < 100 else year - 543 if year >= 2500 else year  # Thailand's count


def _key(name: str) -> str:
    return name.lower().replace(".", "")


@cache
def _calendars() -> list[dict[str, int]]:
    """dateparser's names alone: its parser is slow, and takes Turkish "Mart" for a time zone."""
    from dateparser.languages.loader import default_loader

    return [
        {
            _key(name): number
            for number, month in enumerate(_MONTHS.split(), 1)
            for name in locale.info[month]
        }
        for locale in default_loader.get_locales(_LANGUAGES.split(), use_given_order=True)
    ]
