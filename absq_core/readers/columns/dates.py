"""Reads a column of dates, however they are spelled.

Only dateparser's month names are used: its parser reads each cell alone, slowly, and makes
February 2028 of "Feb 28".
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

import pandas as pd

YEARS = range(1950, 2101)

_TIME = re.compile(
    r"(?:T|\b)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?"
    r"\s*(?:Z\b|UTC|GMT|(?-i:[A-Z]{1,3}T\b))?\s*(?:[-+]\d\d?(?::?\d\d)?\b)?",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(r"(?<![\d/.-])(\d\d?)([-/. ]) ?(\d\d?)[-/.,] ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?))?(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_NUMBER = re.compile(r"\d{5,13}([.,]\d+)?")

_NAME = r"(?P<name>[^\s\d,/'-]{3,}(?: ال\w+)?)"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er|\.?º|\.)?"
_YEAR = r"(?:del? )?(?P<year>(?:19|20|25)\d\d|\d\d$)(?!\d)"
_GAP = r"[\s,/'-]"
_WITH_A_NAME = [
    re.compile(rf"(?P<year>\d{{4}})\.?{_GAP}+{_NAME}{_GAP}+(?P<day>\d\d?)(?!\d)"),
    re.compile(rf"{_DAY}{_GAP}*(?:de |d'|of )?{_NAME}{_GAP}*{_YEAR}"),
    re.compile(rf"{_NAME}{_GAP}+{_DAY}{_GAP}+{_YEAR}"),
    # With no day, only alone or after a label: a "MacBook Pro 2020" is not from December.
    re.compile(rf"(?:^|\W |(?:in|ed) ){_NAME}(?! \d\d$){_GAP}+{_YEAR}(?P<day>)\D{{0,3}}$"),
]
_MONTHS = "january february march april may june july august september october november december"
_ENGLISH = {
    month[:length]: number
    for number, month in enumerate(_MONTHS.split(), 1)
    for length in (3, 4, 9)
}
# Where a name is another month in another language, and the column leaves it open, the first wins.
_LANGUAGES = "en es fr de it pt nl ru pl tr sv da nb fi cs sk uk ro hu el hr bg id sw he ar hi th"
_THAI = re.compile(r"[\u0e00-\u0e7f]")
_BUDDHIST_ERA = 543


@dataclass(frozen=True, eq=False)
class Dates:
    values: pd.Series
    day_first: bool | None  # the order taken, where the column allows both


def parse_dates(cells: Iterable[str], day_first: bool | None = None) -> Dates:
    """Times are kept as written: a review belongs to the day on its writer's clock."""
    # With the times set aside, a column of any length has few distinct values to parse.
    parts = [_split_time(cell) for cell in cells]
    days = {day for day, _ in parts}
    order, open_question = _order(days, day_first)
    figures = _in_figures(days)
    parsed = {day: _parse_day(figures.get(day, day), order) for day in days}
    values = pd.Series([parsed[day] for day, _ in parts], dtype="datetime64[us]")
    times = pd.to_timedelta([seconds for _, seconds in parts], unit="s")
    return Dates(values + times, order if open_question else None)


def _split_time(cell: str) -> tuple[str, int]:
    if len(cell) > 100:
        return "", 0
    if not (time := _TIME.search(cell)):
        return cell, 0
    hour = int(time[1]) % 12 + 12 * (time[4] in "Pp") if time[4] else int(time[1])
    day = f"{cell[: time.start()]} {cell[time.end() :]}".strip(" ,")
    return day, hour * 3600 + int(time[2]) * 60 + int(time[3] or 0)


def _order(days: Iterable[str], preferred: bool | None) -> tuple[bool, bool]:
    """Whether the day comes first, and whether the column leaves that open."""
    matches = [match for day in days if (match := _EITHER_WAY.search(day))]
    pairs = [(int(match[1]), int(match[3])) for match in matches]
    for_day = sum(first > 12 >= second for first, second in pairs)
    for_month = sum(second > 12 >= first for first, second in pairs)
    if for_day != for_month:
        return for_day > for_month, False
    # Slashes are the American habit; dots and dashes the European.
    habit = not any(match[2] in "/ " for match in matches)
    return habit if preferred is None else preferred, any(a != b for a, b in pairs)


def _in_figures(days: Collection[str]) -> dict[str, str]:
    """Year-month-day for each of a column's dates that names its month."""
    found = {}
    for day in days:
        if match := next(filter(None, (one.search(day.lower()) for one in _WITH_A_NAME)), None):
            found[day] = (match["year"], match["name"].replace(".", ""), match["day"])
    months = _ENGLISH
    # A few such as "Reviewer 2019" are not worth loading the calendars.
    if sum(name not in months for _, name, _ in found.values()) > len(days) / 5:
        # "listopad" is November in Polish and October in Croatian: the column's other names decide.
        used, months = {name for _, name, _ in found.values()}, {}
        for calendar in sorted(_calendars(), key=lambda each: -len(used & each.keys())):
            months = calendar | months
    # "Aug-22" is Excel's month and year, unless some value of the column can only be a day.
    years = [_year(year, name) for year, name, number in found.values() if not number]
    has_years = all(years) and not any(re.fullmatch(r"\D+-\d", day) for day in days)
    return {
        day: f"{_year(year, name)}-{months[name]}-{number or 1}"
        for day, (year, name, number) in found.items()
        if name in months and (number or len(year) == 4 or has_years)
    }


def _year(written: str, month: str = "") -> int:
    """In the common era; 0 where two digits would put a review in the future."""
    year = int(written)
    if year >= 100:
        return year - _BUDDHIST_ERA if year >= 2500 else year
    centuries = [2500 - _BUDDHIST_ERA] if _THAI.match(month) and year > 40 else [2000, 1900]
    return next((one + year for one in centuries if 1970 <= one + year <= date.today().year), 0)


@cache
def _calendars() -> list[dict[str, int]]:
    from dateparser.languages.loader import default_loader

    return [
        {
            name.lower().replace(".", ""): number
            for number, month in enumerate(_MONTHS.split(), 1)
            for name in locale.info[month]
        }
        for locale in default_loader.get_locales(_LANGUAGES.split(), use_given_order=True)
    ]


def _parse_day(text: str, day_first: bool) -> datetime | None:
    day = None
    try:
        if _NUMBER.fullmatch(text):
            day = _from_number(float(text.replace(",", ".")))
        elif match := _EITHER_WAY.search(text):
            month, number = match.group(3, 1) if day_first else match.group(1, 3)
            day = datetime(_year(match[4]), int(month), int(number))
        elif match := _YEAR_FIRST.search(text):
            day = datetime(_year(match[1]), int(match[2]), int(match[3] or 1))
        elif match := _MONTH_AND_YEAR.fullmatch(text):
            day = datetime(_year(match[2]), int(match[1]), 1)
    except (ValueError, ArithmeticError):
        return None
    return day if day and day.year in YEARS else None


def _from_number(number: float) -> datetime | None:
    """Excel's days, digits, Unix seconds and milliseconds do not overlap in the reviews' years."""
    if 30_000 < number < 70_000:
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
    if 19_000_000 < number < 21_000_000:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    if number > 5e8:
        return datetime(1970, 1, 1) + timedelta(seconds=number / 1000 if number > 1e11 else number)
    return None
