"""Chooses the columns that hold what the customers wrote."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from absq_core.errors import InputError
from absq_core.readers import names
from absq_core.readers.columns.ratings import parse_ratings
from absq_core.readers.labels import sentiment_named
from absq_core.readers.language import reads_like_a_sentence
from absq_core.readers.table import Table
from absq_core.readers.wording import listed, quoted

# Anything but a link, JSON, an email address, a code or figures.
_WRITTEN = re.compile(
    r"(?!https?://|www\.|[\[{]['\"{]|\S+@\S+$|(?a:[\w-]*\d[\w-]*)$).*?[^\d\s.,:/+-]", re.S
)
_NOT_TEXT = (
    names.ID | names.LINK | names.DATE | names.RATING | names.PERSON | names.SUBJECT | names.AREA
) - {"note"} | names.vocabulary("name address type category language count")
# The customer's in a survey, but the owner's beside a review.
_MAY_BE_A_REPLY = names.vocabulary("response resp answer")
# A column must hold this many times the writing of the next to be chosen without asking.
_CLEAR_LEAD = 3


class TextColumnNeeded(InputError):
    """Only the user can say which of the `columns` holds the review. The `candidates` might."""

    def __init__(self, message: str, candidates: Sequence[str], columns: Sequence[str]) -> None:
        super().__init__(message, option="--text-column")
        self.candidates = tuple(candidates)
        self.columns = tuple(columns)


class AmbiguousTextColumn(TextColumnNeeded):
    """Several columns could equally hold the review."""

    def __init__(self, file_name: str, candidates: Sequence[str], columns: Sequence[str]) -> None:
        message = (
            f"{file_name} has {len(candidates)} columns that could hold the review: "
            f"{listed(candidates)}. Choose one, or several."
        )
        super().__init__(message, candidates, columns)


@dataclass(frozen=True)
class _Candidate:
    name: str
    meaning: str
    values: list[str]
    prose: float  # the share of the values that read like sentences
    words: float  # in an average value
    volume: float  # of writing in the whole column, repeats aside

    @property
    def is_choice(self) -> bool:
        """Whether the values were picked from a list rather than written."""
        few = len(set(self.values)) <= min(10, len(self.values) / 3)
        scores = self.words < 6 and parse_ratings(self.values).notna().all()
        return (few and self.words < 4) or scores or all(map(sentiment_named, self.values))

    @property
    def is_ticked(self) -> bool:
        """Whether the values, however long, are a survey's options, alone or several together."""
        options = {option for value in self.values for option in re.split(r"[;,] ?", value)}
        return min(len(options), len(set(self.values))) <= min(15, len(self.values) / 3)

    @property
    def is_prose(self) -> bool:
        return not self.is_choice and (self.words >= 6 or (self.prose >= 0.3 and self.words >= 2))


def choose_text_columns(
    table: Table, wanted: Sequence[str] | None, *, besides: Collection[str] = ()
) -> tuple[str, ...]:
    if wanted:
        wanted = [wanted] if isinstance(wanted, str) else wanted
        try:
            return tuple(dict.fromkeys(map(table.column_named, wanted)))
        except InputError as error:
            raise TextColumnNeeded(str(error), (), table.names) from None
    written = [
        candidate
        for name in table.names
        if name not in besides and (candidate := _profile(table, name))
    ]
    candidates = [each for each in written if not _is_about_something_else(each.meaning)]
    named = [each for each in candidates if _is_named_as_review(each.meaning)]
    for second_best in (names.COPY, _MAY_BE_A_REPLY):
        named = [each for each in named if not names.mentions(each.meaning, second_best)] or named
    sides = _liked_and_disliked(candidates)
    # Every open question of a survey is answered by the customer, so none has to be chosen.
    answers = [each for each in candidates if names.is_prompt(each.meaning) and each.is_prose]
    if any(not each.is_ticked for each in answers + named):
        answers = [each for each in answers if not each.is_ticked]
    together = {each.name for each in sides + answers}
    main = [each for each in named if not each.is_choice and each.name not in together]
    if together or main:
        together |= {_clear_leader(table, main)} if main else set()
        return tuple(name for name in table.names if name in together)

    prose = [each for each in candidates if each.is_prose]
    untitled = [each for each in prose if names.head_of(each.meaning) not in names.TITLE]
    hinted = [each for each in candidates if names.head_of(each.meaning) in names.WEAK_TEXT]
    unnamed = written if not table.has_header or len(table.names) == 1 else []
    # With its review column empty, a table's titles or stray words must not stand in for it.
    empty = [name for name in table.names if names.is_text_name(name) and not table.samples[name]]
    for tier in (named, untitled) if empty else (untitled, prose, named, hinted, unnamed):
        if tier:
            return (_clear_leader(table, tier),)
    if empty:
        message = (
            f"{table.file_name} has no review with any text: {quoted(empty[0])} is empty in every "
            "row. Check the export, or choose another column."
        )
    else:
        message = (
            f"No column of {table.file_name} plainly holds review text. Its columns are "
            f"{listed(table.names)}. Check the export, or choose the column."
        )
    raise TextColumnNeeded(message, [each.name for each in candidates or written], table.names)


def _profile(table: Table, name: str) -> _Candidate | None:
    values = table.samples[name]
    openings = [value[:500] for value in values]
    if not values or fmean(bool(_WRITTEN.match(value)) for value in openings) < 0.5:
        return None
    prose = fmean(map(reads_like_a_sentence, openings))
    rows = int((table.cells[name] != "").sum())
    letters = sum(map(len, set(values))) / len(values) * rows
    words = fmean(map(names.length_in_words, openings))
    return _Candidate(name, table.meaning(name), values, prose, words, letters * (0.1 + prose))


def _is_named_as_review(name: str) -> bool:
    return names.is_text_name(name) or names.words_of(name)[-2:] in (
        ("review", "description"),
        ("review", "message"),
    )


def _is_about_something_else(name: str) -> bool:
    if names.is_prompt(name):
        return names.mentions(name, names.vocabulary("name email address"))
    head = names.head_of(name)
    describes_subject = names.mentions(name, names.SUBJECT | names.PERSON) and (
        head in names.TITLE or head == "description"
    )
    inherited = name.startswith("parent.")
    return names.is_reply(name) or head in _NOT_TEXT or describes_subject or inherited


def _liked_and_disliked(candidates: list[_Candidate]) -> list[_Candidate]:
    def side(each: _Candidate, words: frozenset[str]) -> bool:
        return (
            names.mentions(each.meaning, words)
            and not names.mentions(each.meaning, names.COPY)
            and (not each.is_choice or each.prose > 0 or not names.is_prompt(each.meaning))
        )

    disliked = [each for each in candidates if side(each, names.DISLIKED)]
    liked = [each for each in candidates if side(each, names.LIKED) and each not in disliked]
    return liked + disliked if liked and disliked else []


def _clear_leader(table: Table, candidates: list[_Candidate]) -> str:
    leader = max(candidates, key=lambda each: each.volume)
    rivals = [
        each.name
        for each in candidates
        if each is leader
        or (each.volume * _CLEAR_LEAD > leader.volume and each.values != leader.values)
    ]
    if len(rivals) > 1:
        raise AmbiguousTextColumn(table.file_name, rivals, table.names)
    return leader.name
