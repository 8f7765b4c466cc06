"""Finds a table's id, date, rating and grouping columns, from their names and contents."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean

from absq_core.readers import names
from absq_core.readers.columns.dates import parse_dates
from absq_core.readers.columns.ratings import parse_ratings
from absq_core.readers.header import is_figures
from absq_core.readers.names import head_of, mentions, vocabulary, words_of
from absq_core.readers.table import Table

_REVIEW = vocabulary("review evaluation comment feedback response respondent submission survey")
_ROW = vocabulary("unit row record entry sentence text doc document unique")
_NUMBER = vocabulary("number no nr num ref reference")
_WRITING = _REVIEW | vocabulary("published created create posted submitted recorded")
# Dates of what was later done to a review, or of its writer's life.
_OTHER_DATES = re.compile(
    r"(?i)scrap|crawl|fetch|extract|export|import|collect|retriev|download|judg|annotat|label|"
    r"process|birth|dob|join|since|regist|added|seen"
)
_SECOND_DATES = vocabulary("updated update modified edited stay check checkin start relative")
_NOT_A_RATING = vocabulary(
    "count total average avg mean helpful helpfulness vote confidence sentiment polarity "
    "distribution per thumb price room max best worst group"
)
_ASKS_FOR_A_RATING = vocabulary("evaluation satisfied satisfaction recommend likely scale")
_RECOMMEND = re.compile(
    r"(?i)(?<![a-z])(nps|ltr)(?![a-z])|net.?promoter|r[ae]c+om+[ae]nd|empfehl|aanbevel|rekommend"
    r"|anbefal|poleci|tavsiye|рекоменд|推荐|勧め|薦め|すすめ|추천"
)
_PLAIN_RATING = vocabulary("value five published given badge out of to your properties property")
_PLAIN_RATING |= names.RATING | names.PERSON | _REVIEW
_SAYS_RATING = re.compile(r"\d\s*(stars?\b|/\s*(5|10)$|out of \d)|^[★⭐]", re.IGNORECASE)
# Booking.com's "Location" is a score; a branch's number is never a decimal.
_DECIMAL = re.compile(r"\d\d?[.,]\d")
_MOST_GROUPS = 2000


def without_replies(table: Table, others: Sequence[str]) -> list[str]:
    """Where a "response" is text beside the review, it is the owner's, with its date and author."""
    doubtful = [name for name in others if mentions(name, names.MAY_BE_A_REPLY)]
    has_words = any(
        head_of(name) in names.TEXT | names.MAY_BE_A_REPLY | {"message"}
        and not any(map(is_figures, table.samples[name]))
        for name in doubtful
    )
    replies = [name for name in doubtful if has_words or re.match(r"\w+[./]", name)]
    return [name for name in others if name not in replies and not names.is_reply(name)]


def find_id(table: Table, free: Sequence[str], *, repeats: bool) -> str | None:
    """`repeats` allows an id on several rows, as where each row is one opinion."""

    def merit(name: str, values: list[str]) -> int:
        *qualifiers, head = words_of(re.sub(r"(?i)(review|response)id", r"\1 id", name)) or ("",)
        distinct = len(set(values)) / len(values)
        is_id = head in names.ID - {"asin"} or (head in _NUMBER and qualifiers)
        if is_id and (_REVIEW | _ROW).issuperset(qualifiers) and (repeats or distinct >= 0.5):
            return 4 if _REVIEW.intersection(qualifiers) else 2 if qualifiers else 3
        others = names.PERSON | names.SUBJECT | names.LABEL | names.LINK
        return head == "id" and distinct == 1 and not repeats and not mentions(name, others)

    return _best(table, free, merit)


def find_date(table: Table, free: Sequence[str]) -> str | None:
    def merit(name: str, values: list[str]) -> float:
        values, named = values[:: 5 if len(values) > 50 else 1], is_date_name(table.meaning(name))
        # A bare number is a date only where the name says so; nor is a product's long name one.
        plain = [one for one in values if len(one) < 40 and not one.replace(".", "", 1).isdigit()]
        share = parse_dates(values if named else plain).values.notna().sum() / len(values)
        if share < (0.5 if named else 0.9):
            return 0
        is_own = mentions(name, _WRITING - names.MAY_BE_A_REPLY)
        is_second = mentions(name, _SECOND_DATES | names.MAY_BE_A_REPLY)
        return 2 + 4 * named + 2 * (is_own - is_second) + share * table.cells[name].ne("").mean()

    return _best(table, [one for one in free if not _OTHER_DATES.search(table.meaning(one))], merit)


def is_date_name(name: str) -> bool:
    says_date = mentions(name, names.DATE) or "date" in name.lower()
    is_other = _OTHER_DATES.search(name) or name.startswith("parent.")
    return says_date and not is_other and head_of(name) not in names.ID | names.LINK


def find_rating(table: Table, free: Sequence[str], subject: str | None) -> str | None:
    """`subject` is the column that says what was reviewed, whose own average is no rating."""

    def merit(name: str, values: list[str]) -> float:
        meaning = table.meaning(name)
        asked = names.is_prompt(meaning)
        is_other = mentions(meaning, _NOT_A_RATING) and not asked
        if is_other or (ratings := parse_ratings(values)).notna().mean() < 0.5:
            return 0
        if _RECOMMEND.search(meaning) and is_nps(table, name):
            return 7.5
        if mentions(meaning, names.RATING | _ASKS_FOR_A_RATING) or "rating" in meaning.lower():
            plain = _PLAIN_RATING.issuperset(words_of(meaning))
            of_review = mentions(meaning, _REVIEW | {"overall"})
            return 5 + 2 * plain + of_review - _signs_of_an_average(table, name, subject)
        if fmean(bool(_SAYS_RATING.search(value[:40])) for value in values) >= 0.8:
            return 2 if all(len(value) < 40 for value in values) else 0
        counts_rows = ratings.tolist() == list(range(1, len(ratings) + 1))
        return (not table.has_header or asked) and ratings.between(1, 5).all() and not counts_rows

    return _best(table, free, merit)


def is_nps(table: Table, rating: str) -> bool:
    """Whether a rating is from 0 to 10, and of how likely the customer is to recommend."""
    meaning, scores = table.meaning(rating), parse_ratings(table.samples[rating]).dropna()
    # Low scores alone may be of 1 to 5.
    of_ten = scores.max() > 5 or re.search(r"(?i)nps|\b10\b", meaning)
    asks = _RECOMMEND.search(meaning) or any(names_nps_groups(table, one) for one in table.names)
    return bool(of_ten and asks and len(scores) and scores.isin(range(11)).all())


def names_nps_groups(table: Table, name: str) -> bool:
    kinds = {value.lower().removesuffix("s") for value in table.samples[name]}
    return len(kinds & {"promoter", "passive", "detractor"}) > len(kinds) / 2


def find_groups(table: Table, free: Sequence[str]) -> tuple[str, ...]:
    """The columns worth comparing by, likeliest first."""
    ranks, by_id = {}, []
    for name in free:
        values, meaning = table.samples[name], table.meaning(name)
        column, head = table.cells[name][table.cells[name] != ""], head_of(meaning)
        of_subject = mentions(meaning, names.SUBJECT | {"asin"})
        is_id = of_subject and head in ("id", "asin") and not mentions(name, _REVIEW | names.PERSON)
        if len(column) < len(table.cells) / 5 or (_never_groups(meaning, values) and not is_id):
            continue
        # So many spellings are too many groups, however they join.
        distinct = len(set(map(names.group_key, column.unique()[: 10 * _MOST_GROUPS])))
        if not 2 <= distinct <= _MOST_GROUPS:
            continue
        words = set(words_of(meaning)) - {"name", "title", "property"} or set(words_of(meaning))
        is_name = head in names.SUBJECT | _NUMBER | {"name", "title"} or names.is_prompt(meaning)
        repeats = distinct <= len(column) / 2
        says_what_or_where = (of_subject and is_name) or head in names.AREA
        if is_id:
            if repeats:
                by_id.append(name)
        elif says_what_or_where and not any(map(_DECIMAL.fullmatch, values)):
            ranks[name] = (int(head in names.AREA), int(not names.SUBJECT.issuperset(words)))
        elif repeats and not _are_measurements(values):
            ranks[name] = (2 if words <= {"name", "title"} else 3, distinct)
    # Yelp's, Amazon's and Airbnb's files say what was reviewed by its id alone.
    is_named = any(kind == 0 for kind, _ in ranks.values())
    return (*sorted(ranks, key=ranks.__getitem__), *([] if is_named else by_id))


def _best(
    table: Table, free: Sequence[str], merit: Callable[[str, list[str]], float]
) -> str | None:
    """An enclosing place's id, date and rating are not its reviews'."""
    own = (name for name in free if table.samples[name] and not name.startswith("parent."))
    merits = {name: score for name in own if (score := merit(name, table.samples[name])) > 0}
    return max(merits, key=merits.__getitem__, default=None)


def _signs_of_an_average(table: Table, name: str, subject: str | None) -> int:
    """A place's own score is the same on each of its rows, and falls between the half points."""
    uneven = (parse_ratings(table.samples[name]) % 0.5 > 0).mean() > 0.3
    if subject is None:
        return 2 * uneven
    scores = table.cells.groupby(subject)[name]
    repeated = scores.size() > 1
    if scores.nunique()[repeated].mean() >= 1.1:
        return 0
    repeats = len(table.cells) - len(repeated)
    return (8 if repeats >= 5 else 4) if uneven else 4 * (repeats >= len(repeated))


def _never_groups(name: str, values: list[str]) -> bool:
    head = head_of(name)
    if names.is_prompt(name):
        return mentions(name, vocabulary("name email phone"))
    kind = head in names.AREA or head in ("type", "segment", "category", "tier", "group")
    return (
        (mentions(name, names.PERSON) and not kind)
        or head in names.ID | names.LINK | names.TEXT | {"description", "answer"}
        or name.endswith(("ID", "userid"))
        or mentions(name, names.DATE | names.RATING | {"count"})
        or values[0].startswith(("http://", "https://"))
        # A bare "name" beside each review is its writer's, unless a few names fill the column.
        or (words_of(name) == ("name",) and len(set(values)) > len(values) / 4)
    )


def _are_measurements(values: list[str]) -> bool:
    """Figures, counts such as "3 Reviews, 2 Followers", and long texts make poor groups."""
    figures = fmean(is_figures(value) or value[0].isdigit() for value in values)
    return figures > 0.5 or fmean(map(len, values)) > 80
