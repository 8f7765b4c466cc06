"""Reads a column of dates, however they are spelled."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

import pandas as pd
from dateutil import parser

from absq_core.readers.columns.months import in_figures

YEARS = range(1950, 2101)

_TIME = re.compile(
    r"(?:T|\b)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?"
    r"\s*(?:Z\b|UTC|GMT|(?-i:[A-Z]{1,3}T\b))?\s*(?:[-+]\d\d?(?::?\d\d)?\b)?",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(r"(?<![\d/.-])(\d\d?)([-/. ]) ?(\d\d?)[-/.,] ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?))?(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
# Whole words only: the fuzzy parser would pass over "Februar" or "novembre", and answer January.
_MONTHS = "|".join(name for spellings in parser.parserinfo.MONTHS for name in spellings)
_MONTH_NAME = re.compile(rf"(?<![^\W\d])({_MONTHS})(?![^\W\d])", re.IGNORECASE)
_TUESDAY = re.compile(r"^mar\.?,? (?=\d\d? [^\W\d])", re.IGNORECASE)  # mardi, martes: not March
_SHORT_MONTH = re.compile(r"([A-Za-z]{3})[- ]'?(\d\d)")  # Excel's Aug-22
_NUMBER = re.compile(r"\d{5,13}([.,]\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)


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
    foreign = in_figures([day for day in days if not _MONTH_NAME.search(day)])
    parsed = {day: _parse_day(foreign.get(day, day), order) for day in days}
    values = pd.Series([parsed[day] for day, _ in parts], dtype="datetime64[us]")
    times = pd.to_timedelta([seconds for _, seconds in parts], unit="s")
    return Dates(values + times, order if open_question else None)


def _split_time(cell: str) -> tuple[str, int]:
    if len(cell) > 100:
        return "", 0
    cell = _TUESDAY.sub("", cell)
    time = _TIME.search(cell)
    if time is None:
        return cell, 0
    hour, minute, second = int(time[1]), int(time[2]), int(time[3] or 0)
    if time[4]:
        hour = hour % 12 + 12 * (time[4].lower() == "p")
    day = f"{cell[: time.start()]} {cell[time.end() :]}".strip(" ,")
    return day, hour * 3600 + minute * 60 + second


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


def _parse_day(text: str, day_first: bool) -> datetime | None:
    try:
        day = _any_spelling(" ".join(text.split()), day_first)
    except (ValueError, ArithmeticError):
        return None
    return day if day and day.year in YEARS else None


def _any_spelling(text: str, day_first: bool) -> datetime | None:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    if match := _SHORT_MONTH.fullmatch(text):
        text = f"{match[1]} 20{match[2]}"
    if _MONTH_NAME.search(text):
        # Fuzzy, for "Reviewed in Canada on 3 March 2024". A missing year comes out as year 1.
        return parser.parse(
            text, default=datetime(1, 1, 1), dayfirst=True, fuzzy=True, ignoretz=True
        )
    if match := _EITHER_WAY.search(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if year < 100:
            year += 2000 if year < 70 else 1900
        return datetime(year, second, first) if day_first else datetime(year, first, second)
    if match := _YEAR_FIRST.search(text):
        return datetime(int(match[1]), int(match[2]), int(match[3] or 1))
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return datetime(int(match[2]), int(match[1]), 1)
    return None


def _from_number(number: float) -> datetime | None:
    """Over the years that reviews come from, the four ways to write a date do not overlap."""
    if 30_000 < number < 70_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if 19_000_000 < number < 21_000_000:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    if number > 5e8:
        return _UNIX_EPOCH + timedelta(seconds=number / 1000 if number > 1e11 else number)
    return None
