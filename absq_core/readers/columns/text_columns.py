"""Chooses the columns that hold what the customers wrote."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from absq_core.errors import InputError
from absq_core.readers import names
from absq_core.readers.columns.ratings import parse_ratings
from absq_core.readers.labels import is_absent, sentiment_named
from absq_core.readers.language import SENTENCE_ENDS, reads_like_a_sentence
from absq_core.readers.table import Table
from absq_core.readers.wording import listed, quoted

# Anything but a link, JSON, an email address, a code or figures.
_WRITTEN = re.compile(
    r"(?!https?://|www\.|[\[{]['\"{]|\S+@\S+$|(?a:[\w-]*\d[\w-]*)$).*?[^\d\s.,:/+-]", re.S
)
_NOT_TEXT = (
    names.ID | names.LINK | names.DATE | names.RATING | names.PERSON | names.SUBJECT | names.AREA
) - {"note"} | names.vocabulary("name address type category language count sector industry")
# The words of a question whose answers are opinions, however short.
_OPEN = names.TEXT | names.WEAK_TEXT | names.LIKED | names.DISLIKED
_OPEN |= names.vocabulary("why wrong think change else missing improved differently fix")
_LIKES = re.compile(r"(?i)\b(what|how)\b.*\b(improve|do better|did you (dis)?like)")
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


@dataclass(frozen=True)
class _Candidate:
    name: str
    meaning: str
    is_score: bool
    is_picked: bool  # from a list, rather than written
    is_prose: bool
    volume: float  # of writing in the whole column, repeats aside


def prose_columns(table: Table, among: Iterable[str]) -> tuple[str, ...]:
    return tuple(each.name for each in _profiles(table, among) if each.is_prose)


def choose_text_columns(
    table: Table, wanted: Sequence[str], *, besides: Collection[str] = ()
) -> tuple[str, ...]:
    if wanted:
        try:
            return tuple(dict.fromkeys(map(table.column_named, wanted)))
        except InputError as error:
            raise TextColumnNeeded(str(error), (), table.names) from None
    written = _profiles(table, (name for name in table.names if name not in besides))
    candidates = [each for each in written if not _is_about_something_else(each.meaning)]
    named = [each for each in candidates if _is_named_as_review(each.meaning)]
    for second_best in (names.COPY, names.MAY_BE_A_REPLY):
        named = [each for each in named if not names.mentions(each.meaning, second_best)] or named
    # Every open question of a survey is answered by the customer, so none has to be chosen.
    together = [one for one in candidates if names.is_prompt(one.meaning) and _is_open(one)]
    together += _liked_and_disliked(candidates)
    if main := [each for each in named if not each.is_picked and each not in together]:
        together += _leaders(table, main)
    if together:
        return tuple(each.name for each in written if each in together)

    prose = [each for each in candidates if each.is_prose]
    untitled = [each for each in prose if names.head_of(each.meaning) not in names.TITLE]
    hinted = [one for one in candidates if names.mentions(one.meaning, _OPEN) and not one.is_picked]
    unnamed = written if not table.has_header or len(table.names) == 1 else []
    # With its review column empty, a table's titles or stray words must not stand in for it.
    empty = [name for name in table.names if names.is_text_name(name) and not table.samples[name]]
    for tier in (named, untitled) if empty else (untitled, prose, named, hinted, unnamed):
        if tier:
            return tuple(each.name for each in _leaders(table, tier))
    why = f"Its columns are {listed(table.names)}"
    if empty:
        why = f"{quoted(empty[0])} is empty in every row"
    raise TextColumnNeeded(
        f"No column of {table.file_name} holds review text. {why}. "
        "Check the export, or choose the column.",
        [each.name for each in candidates or written],
        table.names,
    )


def _profiles(table: Table, among: Iterable[str]) -> list[_Candidate]:
    profiles = []
    for name in among:
        given = [value[:500] for value in table.samples[name]]
        values = [value for value in given if not is_absent(value)] or given
        some = values[:: 1 + len(values) // 100]
        if not values or fmean(bool(_WRITTEN.match(value)) for value in some) < 0.5:
            continue
        words = fmean(map(names.length_in_words, some))
        sentences = fmean(map(reads_like_a_sentence, some))
        ended = fmean(value.endswith(SENTENCE_ENDS) for value in some) >= 0.3
        is_score = _are_scores(some, words)
        is_picked = is_score or (not ended and _are_options(values))
        reads = words >= 6 or (sentences >= 0.3 and words >= 2)
        is_prose = reads and not is_picked and (ended or fmean(map(_is_a_title, some)) < 0.9)
        letters = sum(map(len, set(values))) / len(given) * int(table.cells[name].ne("").sum())
        volume = letters * (0.1 + sentences)
        profiles.append(
            _Candidate(name, table.meaning(name), is_score, is_picked, is_prose, volume)
        )
    return profiles


def _are_scores(values: list[str], words: float) -> bool:
    verdicts = all(sentiment_named(one) or one.lower() in ("yes", "no") for one in values)
    return verdicts or (words < 6 and bool(parse_ratings(values).notna().all()))


def _are_options(values: list[str]) -> bool:
    """What is ticked recurs, alone or with other options; what is written seldom does."""
    options = Counter(option for value in values for option in re.split(r"[;,] ?", value))
    once = sum(len(option) for option, count in options.items() if count == 1)
    return len(options) <= options.total() / 2 and once <= sum(map(len, values)) / 10


def _is_a_title(value: str) -> bool:
    """As names, sectors and addresses are written: "Health and Social Care"."""
    long_words = re.findall(r"[^\W\d]{4,}", value)
    return any(map(str.istitle, long_words)) and not any(word.islower() for word in long_words)


def _is_open(question: _Candidate) -> bool:
    """Short answers to what was good or bad are opinions even where they recur."""
    if _LIKES.search(question.meaning):
        return not question.is_score
    return question.is_prose or (names.mentions(question.meaning, _OPEN) and not question.is_picked)


def _is_named_as_review(name: str) -> bool:
    *_, review, kind = ("", "", *names.words_of(name))
    return names.is_text_name(name) or (review == "review" and kind in ("description", "message"))


def _is_about_something_else(name: str) -> bool:
    if names.is_prompt(name):
        return names.mentions(name, names.vocabulary("name email address"))
    head = names.head_of(name)
    describes = head in names.TITLE or head == "description"
    of_another = describes and names.mentions(name, names.SUBJECT | names.PERSON)
    return names.is_reply(name) or head in _NOT_TEXT or of_another or name.startswith("parent.")


def _liked_and_disliked(candidates: list[_Candidate]) -> list[_Candidate]:
    own = [
        each
        for each in candidates
        if not names.mentions(each.meaning, names.COPY)
        and not (each.is_picked and names.is_prompt(each.meaning))
    ]
    disliked = [each for each in own if names.mentions(each.meaning, names.DISLIKED)]
    liked = [one for one in own if names.mentions(one.meaning, names.LIKED) and one not in disliked]
    return liked + disliked if liked and disliked else []


def _leaders(table: Table, candidates: list[_Candidate]) -> list[_Candidate]:
    """The column with clearly the most writing, and any that is filled only where it is not."""
    leader = max(candidates, key=lambda each: each.volume)
    text = table.cells[leader.name]
    branches = [one for one in candidates if table.cells[one.name][text != ""].eq("").all()]
    rivals = [
        each.name
        for each in candidates
        if each not in branches
        and each.volume * _CLEAR_LEAD > leader.volume
        and (each is leader or not table.cells[each.name].equals(text))
    ]
    if len(rivals) > 1:
        message = (
            f"{table.file_name} has {len(rivals)} columns that could hold the review: "
            f"{listed(rivals)}. Choose one, or several."
        )
        raise AmbiguousTextColumn(message, rivals, table.names)
    return [each for each in candidates if each is leader or (each in branches and each.is_prose)]
