"""Which reviews of one file are already in another, as they were or edited."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from absq_core.analysis.adding.rows import Rows, is_telling
from absq_core.readers import names

_NAMING = names.vocabulary("name id title number of the")
_PLACE = names.SUBJECT | names.AREA
# What an export says of the day that it was made, and not of the review.
_OF_THE_DAY = re.compile(
    r"\b(scrap|crawl|fetch|extract|export|import|collect|retriev|download|updat|modif|sync)|"
    r"\b(count|total|like|helpful|useful|vote|upvote|thumb|follower|view|average|avg|status|ago)\b"
)
_FEWEST_NUMBERED = 3  # fewer rows may count 1, 2 by chance
_SERIAL_ID = r".{1,7}|\D*0*\d{1,5}"  # such as a second file may use again
_MOST_REWRITTEN = 4  # where more shared ids have other texts, and few the same, they are no ids
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
# An edit keeps this much of the shorter text's words, which must be this many.
_LEAST_KEPT, _FEWEST_WORDS = 0.7, 4


@dataclass(frozen=True, eq=False)
class Overlap:
    # Both hold rows of the old file, indexed by rows of the new.
    same: pd.Series
    edited: pd.Series  # a new row appears twice if the old file had its review twice
    ids_restart: bool  # the new file gives the old one's ids to other reviews, so they were unused


def overlap(old: Rows, new: Rows) -> Overlap:
    """A review that the old file has twice is there twice: a third copy is new."""
    namesakes = _namesakes(old, new)
    if new.columns.id in new.fields and _ids_restart(old, new, namesakes):
        nameless = replace(new, fields=new.fields.drop(columns=new.columns.id))
        return Overlap(_same(old, nameless), namesakes["old"].iloc[:0], ids_restart=True)
    return Overlap(_same(old, new), _edited(old, new, namesakes), ids_restart=False)


def named(rows: Rows) -> pd.Series:
    return rows.ids + "\n" + rows.texts


def _same(old: Rows, new: Rows) -> pd.Series:
    """By id and text, then by every cell, and then by the cells that belong to the review."""
    left = [one.texts.index[one.texts.isin(other.texts)] for one, other in [(old, new), (new, old)]]
    has_id = [old.ids.notna(), new.ids.notna()]
    found = []

    def pair(old_keys: pd.Series, new_keys: pd.Series) -> None:
        found.append(_pairs(old_keys, new_keys))
        left[:] = left[0].difference(found[-1].array), left[1].difference(found[-1].index)

    def pair_by(columns: list[str], rows: pd.Index) -> pd.Series:
        before = len(found)
        for as_read in (False, True):
            # Two reviews with ids of their own are two, however alike.
            for nameless in (0, 1):
                sides = [left[0].intersection(rows), left[1]]
                sides[nameless] = sides[nameless][~has_id[nameless].loc[sides[nameless]]]
                if all(map(len, sides)):
                    pair(
                        old.keys(sides[0], columns, as_read=as_read),
                        new.keys(sides[1], columns, as_read=as_read),
                    )
        return pd.concat([found[0].iloc[:0], *found[before:]])

    pair(named(old).loc[left[0]].dropna(), named(new).loc[left[1]].dropna())
    files = list(_files(old, new))
    for rows, shared in files:
        pair_by(shared, rows)
    for rows, shared in files:
        own = _own_columns(old, shared)
        sure = pair_by(own, _unmistakable(old, rows.intersection(left[0]), own))
        # Anyone may write "Good", so there the other cells count too, unless they change.
        differ = _differences(old, new, sure, shared).any()
        steady = [name for name in shared if name in own or not (differ[name] or _changes(name))]
        pair_by(steady, rows)
    return pd.concat(found).sort_index()


def _pairs(old: pd.Series, new: pd.Series) -> pd.Series:
    """The old row for each new one: the first with a key goes with the first, and so on."""
    sides = [
        pd.DataFrame({"key": keys, "copy": keys.groupby(keys).cumcount(), name: keys.index})
        for name, keys in {"old": old, "new": new}.items()
    ]
    return sides[0].merge(sides[1]).set_index("new")["old"]


def _files(old: Rows, new: Rows) -> Iterator[tuple[pd.Index, list[str]]]:
    """The rows of each file that went into the old one, and the columns it shares with the new."""
    shared = [
        name
        for name in old.fields.columns.intersection(new.fields.columns)
        if name not in (old.columns.id, new.columns.id)
        and (len(new.fields) < _FEWEST_NUMBERED or not new.counts_rows(new.fields[name]))
    ]
    if "batch" not in old.reviews:
        yield old.reviews.index, shared
        return
    for _, cells in old.fields.groupby(old.reviews["batch"]):
        yield cells.index, [name for name in shared if cells[name].ne("").any()]


def _own_columns(rows: Rows, among: list[str]) -> list[str]:
    """What belongs to a review besides its text: when, how many stars, by whom and about what."""
    roles = (rows.columns.date, rows.columns.rating)
    return [one for one in among if one in roles or _names(one, names.PERSON | _PLACE)]


def _names(column: str, what: frozenset[str]) -> bool:
    """True of "hotel_name" for a place, and not of "hotel_rating"."""
    return names.mentions(column, what) and (what | _NAMING).issuperset(names.words_of(column))


def _changes(column: str) -> bool:
    return names.is_reply(column) or bool(_OF_THE_DAY.search(" ".join(names.words_of(column))))


def _unmistakable(old: Rows, rows: pd.Index, own: list[str]) -> pd.Index:
    """Those with a named writer, or a long text that is not one of a form's ready answers."""
    writers = old.fields.loc[rows, [name for name in own if _names(name, names.PERSON)]]
    texts = old.texts.loc[rows]
    is_telling_once = is_telling(texts) & ~old.texts.duplicated(keep=False).loc[rows]
    return rows[is_telling_once | writers.ne("").any(axis=1).astype(bool)]


def _differences(old: Rows, new: Rows, pairs: pd.Series, columns: list[str]) -> pd.DataFrame:
    before = old.cells(pd.Index(pairs.unique()), columns).loc[pairs].set_axis(pairs.index)
    return before != new.cells(pairs.index.unique(), columns).loc[pairs.index]


def _namesakes(old: Rows, new: Rows) -> pd.DataFrame:
    """By new row: an `old` one with its id and another text, and whether the two are `alike`.

    An id that one file gives to several texts names no one review, and is left out.
    """
    sides = []
    for name, rows in {"old": old, "new": new}.items():
        table = pd.DataFrame({"id": rows.ids, "text": rows.texts, name: rows.ids.index}).dropna()
        sides.append(table[table.groupby("id")["text"].transform("nunique") == 1])
    both = sides[0].merge(sides[1].drop_duplicates("id"), on="id").set_index("new")
    both = both[both["text_x"] != both["text_y"]]
    # A text that has gone to another id was not edited.
    moved = both["text_x"].isin(new.texts) | both["text_y"].isin(old.texts)
    alike = _are_alike(both["text_x"].tolist(), both["text_y"].tolist())
    return both[["old"]].assign(alike=pd.array(alike, dtype=bool), moved=moved)


def _are_alike(olds: list[str], news: list[str]) -> list[bool]:
    """By the count of words and by their rarity (IDF), since a template's texts share many."""
    counts: Counter[str] = Counter()
    for one, other in zip(map(_words, olds), map(_words, news), strict=True):
        counts.update(one | other)

    def weight(words: set[str]) -> float:
        return sum(math.log((len(olds) + 1) / counts[word]) for word in words)

    # Split a second time, since a large file's sets of words would take a gigabyte.
    return [
        min(len(one), len(other)) >= _FEWEST_WORDS
        and all(
            size(one & other) >= _LEAST_KEPT * min(size(one), size(other)) for size in (len, weight)
        )
        for one, other in zip(map(_words, olds), map(_words, news), strict=True)
    ]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _ids_restart(old: Rows, new: Rows, namesakes: pd.DataFrame) -> bool:
    ids = new.ids[new.ids.isin(old.ids)]
    holds = named(new).loc[ids.index].isin(named(old))
    holds |= ids.index.isin(namesakes.index[namesakes["alike"]])
    # Row numbers hold until a row is put in or taken out, and from there on name its neighbours.
    shifted = new.counts_rows(new.ids) and namesakes["moved"].sum() > 1
    may_restart = len(ids) > _MOST_REWRITTEN or ids.str.fullmatch(_SERIAL_ID).all()
    return bool(shifted or (may_restart and holds.mean() < 0.5))


def _edited(old: Rows, new: Rows, namesakes: pd.DataFrame) -> pd.Series:
    """Plainly the same review: by the same writer, of the same place, and alike or of its day."""
    pairs = namesakes["old"]
    shared = old.fields.columns.intersection(new.fields.columns).tolist()
    own = [name for name in _own_columns(old, shared) if name != old.columns.rating]
    differ = _differences(old, new, pairs, own)
    # An empty cell contradicts nothing.
    differ &= old.fields.loc[pairs, own].ne("").to_numpy(bool)
    differ &= new.fields.loc[pairs.index, own].ne("").to_numpy(bool)
    if old.columns.date in own:
        is_serial = new.ids.loc[pairs.index].str.fullmatch(_SERIAL_ID).to_numpy(bool)
        differ[old.columns.date] &= is_serial & ~namesakes["alike"].to_numpy()
    return pairs[~differ.to_numpy(bool).any(axis=1)]
