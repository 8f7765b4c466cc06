"""Whole reviews for people to check: which come next, and the sheet that a team fills in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.analysis.checks.draws import CHANCE, race, read_chance, written_chances
from absq_core.analysis.checks.marks import mark_table
from absq_core.analysis.complaint_table import complaint_table
from absq_core.analysis.tables import Tables
from absq_core.categories.clauses import first_clauses, of_opinions
from absq_core.categories.codes import LEVELS, category_name
from absq_core.categories.scheme import JOINT, OTHER
from absq_core.errors import InputError
from absq_core.quantification.complaints import checks_needed
from absq_core.readers import read_table
from absq_core.readers.wording import counted, joined, quoted

ANSWER = "checked_complaints"
_OPTIONAL = ["review_id", "check_id", "categories", CHANCE]
NONE = "none"
MARGIN = 0.05  # enough has been checked once every share should be within this
_USUAL_CHECKS = 100
_EVEN_SHARE = 0.3  # of the draws, so that no review's weight explodes
_LONGEST_TEXT = 32_000  # a spreadsheet's cell holds little more

Ids = Mapping[str, tuple[str, ...]]


class _List(NamedTuple):
    """Today's categories, at the level at which a sheet was drawn."""

    ids: Ids
    spellings: dict[str, str]
    asked: set[str]  # those that the sheet asked about


def waiting(tables: Tables, seed: int = 0) -> pd.Series:
    """The chance in one draw of each review that is still to be checked, in the order of drawing.

    The order depends on no answer. Reviews that were checked before a category was added come last.
    """
    table = complaint_table(tables)
    chances = _chances(tables)
    order = race(_keys(tables).to_numpy(object), chances, seed)
    asked = np.zeros(len(order), dtype=int)
    for name in table.checkable:
        asked += table.verdicts[name].chances[order] > 0
    order = np.concatenate([order[asked == 0], order[(asked > 0) & (asked < len(table.checkable))]])
    return pd.Series(chances[order], tables.reviews.index[order])


def _chances(tables: Tables) -> np.ndarray:
    """Larger where a complaint is likely (Zrnic and Candès, 2024), whatever the categories are."""
    clauses = tables.clauses
    negative = clauses.get("negative", of_opinions(clauses, tables.records, "p_negative"))
    doubts = np.add.reduceat(np.asarray(negative, float), first_clauses(clauses))
    doubts = np.sqrt(doubts.clip(1e-9, 1))
    return _EVEN_SHARE / max(len(doubts), 1) + (1 - _EVEN_SHARE) * doubts / doubts.sum()


def _keys(tables: Tables) -> pd.Series:
    """Unlike `review_id`, these are unique, tell one file from another, and survive Excel."""

    def make() -> pd.Series:
        hashes = pd.util.hash_pandas_object(tables.reviews["text"], index=False)
        numbered = pd.DataFrame({"text": hashes, "copy": hashes.groupby(hashes).cumcount()})
        keys = pd.util.hash_pandas_object(numbered, index=False).tolist()
        return pd.Series([f"rv-{key:016x}" for key in keys], hashes.index, dtype=str)

    return tables.remembered("keys", make, tables.reviews)


def progress(tables: Tables) -> tuple[int, int]:
    """The reviews checked at random, and how many are enough, which no answer changes."""
    table, marks = complaint_table(tables), tables.marks
    needs = (
        checks_needed(expit(table.unlearnt(name).log_odds), MARGIN) for name in table.checkable
    )
    enough = min(round(max([_USUAL_CHECKS, *needs]), -1), len(tables.reviews))
    drawn = [table.verdicts[name].chances > 0 for name in table.checkable if len(marks)]
    return int(np.any(drawn, axis=0).sum()), enough


def note(tables: Tables) -> str:
    """What the shares of reviews rest on, in plain words."""
    table, (drawn, _) = complaint_table(tables), progress(tables)
    rough = [name for name in table.checkable if table.is_rough(name)]
    if not drawn:
        return (
            "The shares of reviews are rough until some reviews are checked: absq may have missed "
            "or misfiled complaints, and the ranges allow for that."
        )
    if all(table.checked(name).all() for name in table.checkable):
        return (
            "Every review has been checked, so the categories' shares of reviews are exact counts."
        )
    text = f"The shares of reviews rest on {counted(drawn, 'review')} drawn at random and checked"
    if len(rough) == len(table.checkable):
        return f"{text}, which is too few: they are still rough."
    if rough:
        names = joined(map(category_name, rough)) if len(rough) < 4 else f"{len(rough)} categories"
        return f"{text}. They are still rough for {names}, which those checks did not cover."
    return f"{text}, and are corrected for complaints that absq missed or misfiled."


def suggestions(tables: Tables, review: int) -> pd.DataFrame:
    """The row of `ComplaintTable.quotes` for one review and each category that can be checked."""
    table, rows = complaint_table(tables), tables.reviews.index.get_indexer([review])
    parts = [table.quotes(name, rows) for name in table.checkable]
    return pd.concat(parts or [table.quotes(OTHER, rows[:0])], ignore_index=True)


def marks_for(
    tables: Tables, review: int, answers: Mapping[str, bool], chance: float | None
) -> pd.DataFrame:
    if review not in tables.reviews.index:
        raise InputError(f"This analysis has no review at position {review}.")
    if unknown := [name for name in answers if name not in tables.ids]:
        raise _unknown(f"The check has the category {quoted(unknown[0])}", tables.ids)
    return mark_table(
        [(review, JOINT.join(tables.ids[name]), mark, chance) for name, mark in answers.items()]
    )


def draw_sheet(tables: Tables, count: int, seed: int) -> pd.DataFrame:
    table, chances = complaint_table(tables), waiting(tables, seed).iloc[:count]
    rows = tables.reviews.index.get_indexer(chances.index)
    names = np.array([_written(name) for name in table.checkable], dtype=object)
    flags = np.reshape(
        [table.listed(name)[rows] for name in table.checkable], (len(names), len(rows))
    )
    reviews = tables.reviews.iloc[rows]
    return pd.DataFrame(
        {
            "review_id": reviews["review_id"].array,
            "text": reviews["text"].str[:_LONGEST_TEXT].array,
            "suggested": ["; ".join(names[own]) or NONE for own in flags.T.astype(bool)],
            ANSWER: "",
            "categories": "; ".join(names),
            "check_id": _keys(tables).array[rows],
            CHANCE: written_chances(chances.to_numpy()),
        }
    )


def read_sheet(tables: Tables, source: str | Path | bytes, name: str) -> pd.DataFrame | None:
    """A sheet's filled rows as marks, or None if it is no sheet of reviews.

    Any row that is wrong refuses the whole sheet.
    """
    try:
        sheet = read_table(source, name=name, columns=[ANSWER], optional=_OPTIONAL)
    except InputError:
        return None
    reviews = _reviews(tables, sheet, name)
    filled = sheet[sheet[ANSWER] != ""]
    lists = {
        cell: _list_asked(tables, cell, f"{name}, row {row}")
        for row, cell in filled["categories"].drop_duplicates().items()
    }
    _check_names(filled, lists, name)
    answers: dict[int, set[str]] = {}
    rows = []
    for row in filled.itertuples():
        place, review = f"{name}, row {row.Index}", int(reviews[row.Index])
        ids, spellings, asked = lists[row.categories]
        written = _names_in(getattr(row, ANSWER), spellings)
        named = {spellings[_plain(one)] for one in written} - {OTHER}
        if review in answers and answers[review] != named:
            raise InputError(f"{place} answers otherwise than an earlier row on the same review.")
        if review not in answers:
            answers[review], chance = named, read_chance(getattr(row, CHANCE), place)
            rows += [
                (review, JOINT.join(ids[one]), one in named, chance if one in asked else None)
                for one in sorted(asked | named)
            ]
    return mark_table(rows)


def _reviews(tables: Tables, sheet: pd.DataFrame, name: str) -> pd.Series:
    """Each row's review, by its `check_id` or, in a sheet that the user made, its `review_id`."""
    keys, ids = _keys(tables), tables.reviews["review_id"].drop_duplicates(keep=False)
    by_key = sheet["check_id"].str.lower().map(pd.Series(keys.index, keys))
    found = by_key.where(sheet["check_id"] != "", sheet["review_id"].map(pd.Series(ids.index, ids)))
    # A blank row may be about a review that was edited since, which is no reason to refuse.
    if (refused := found.isna() & ((sheet[ANSWER] != "") | found.isna().all())).any():
        raise InputError(
            f"{name}, row {refused.idxmax()} is about a review that this analysis does not have. "
            "Use the analysis from which the sheet was drawn, and leave check_id as it is."
        )
    return found


def _list_asked(tables: Tables, cell: str, place: str) -> _List:
    if not cell:
        return _List(tables.ids, _spellings(tables.ids), set(complaint_table(tables).checkable))
    offered = [_plain(part) for part in cell.split(";")]
    levels = [tables.ids, *(replace(tables, level=level).ids for level in LEVELS)]
    ids = max(levels, key=lambda own: len(_spellings(own).keys() & set(offered)))
    spellings = _spellings(ids)
    if not (asked := {spellings[part] for part in offered if part in spellings}):
        raise InputError(
            f"{place} asks about other categories than this analysis has. "
            "Use the analysis from which the sheet was drawn, or draw a new sheet."
        )
    return _List(ids, spellings, asked)


def _names_in(cell: str, spellings: Mapping[str, str]) -> list[str]:
    """As they were written. A comma divides them too, unless it is part of a name."""
    parts = [part for part in re.split(r"[;；\n]", cell) if _plain(part)]
    if [_plain(part) for part in parts] == [NONE]:
        return []
    names: list[str] = []
    for part in parts or [cell]:
        names += [part] if _plain(part) in spellings else part.split(",")
    return [name.strip() for name in names]


def _check_names(filled: pd.DataFrame, lists: Mapping[str, _List], file: str) -> None:
    """Every unknown name is reported at once, so that the sheet need be mended only once."""
    rows_by_name: dict[str, list[str]] = defaultdict(list)
    choices: dict[str, tuple[str, ...]] = {}
    for row in filled.itertuples():
        ids, spellings, _ = lists[row.categories]
        for name in dict.fromkeys(_names_in(getattr(row, ANSWER), spellings)):
            if _plain(name) not in spellings:
                rows_by_name[name].append(str(row.Index))
                choices.update(ids)
    if not rows_by_name:
        return
    places = {
        name: f"row {rows[0]}" if len(rows) == 1 else f"rows {joined(rows)}"
        for name, rows in rows_by_name.items()
    }
    if sum(map(len, rows_by_name.values())) == 1:
        [(name, place)] = places.items()
        raise _unknown(f"{file}, {place} has the category {quoted(name)}", choices)
    names = joined(f"{quoted(name)} ({place})" for name, place in places.items())
    noun = "category" if len(places) == 1 else "categories"
    raise _unknown(f"{file} has the {noun} {names}", choices)


def _spellings(ids: Ids) -> dict[str, str]:
    """A category also goes by its id, which is the name that it had first."""
    firsts = ((key, name) for name, own in ids.items() for key in own)
    pairs: Iterable[tuple[str, str]] = [*firsts, *((name, name) for name in ids)]
    return {_plain(spell(text)): name for text, name in pairs for spell in (_written, str)}


def _written(name: str) -> str:
    return category_name(name).replace(";", ",")


def _plain(name: str) -> str:
    return " ".join(name.casefold().split()).lstrip("'").rstrip(".")


def _unknown(found: str, ids: Ids) -> InputError:
    names = [_written(one) for one in ids if one != OTHER]
    return InputError(
        f'{found}, which this analysis does not. Write "{NONE}" alone, or any of these with ; '
        f"between them: {'; '.join(names)}."
    )
