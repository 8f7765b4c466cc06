"""Single opinions for people to check: which come next, a sheet of them, and labels to train on."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from absq_core.analysis.checks.answers import ANSWERS, NO_OPINION, check_table
from absq_core.analysis.checks.draws import CHANCE, race, read_chance, written_chances
from absq_core.analysis.opinion_table import OpinionTable, among, opinion_table
from absq_core.analysis.tables import Tables
from absq_core.categories.codes import category_name
from absq_core.errors import InputError
from absq_core.readers import read_table
from absq_core.readers.wording import listed, quoted

# This much of a category's checks are spread evenly, so that no opinion's weight explodes.
_EVEN_SHARE = 0.4
# Every category gets about as many checks, once it is well past this size.
_SMALL = 100
_SHOWN = ["opinion_id", "review_id", "sentence", "aspect", "category", "sentiment"]
_REQUIRED = ["opinion_id", "checked_sentiment"]
_OPTIONAL = ["checked_category", "category", CHANCE]


def waiting(tables: Tables, seed: int = 0) -> pd.Series:
    """The chance in one draw of each unchecked opinion, by position, in the order of drawing.

    Neither depends on the checks made so far, so added reviews catch up by themselves.
    """
    ids = tables.records["opinion_id"]
    inputs = (tables.records, tables.scheme, tables.homes)
    chances = tables.remembered("opinion chances", lambda: _chances(tables), *inputs)
    order = race(ids.to_numpy(object), chances, seed)
    order = order[~ids.isin(tables.checks["opinion_id"]).to_numpy()[order]]
    return pd.Series(chances[order], order)


def _chances(tables: Tables) -> np.ndarray:
    """Larger for a doubtful opinion (Zrnic and Candès, 2024), and where the interval is wide."""
    table = OpinionTable(replace(tables, checks=check_table(), level=tables.readable_level))
    chances = np.zeros(len(tables.records))
    for category in table.categories:
        if len(rows := table.rows(category)):
            shares = table.shares(category, [rows])
            width = (shares["high"] - shares["low"]).mean()
            doubts = np.sqrt(1.001 - (table.sample(rows).posteriors ** 2).sum(axis=1))
            within = _EVEN_SHARE + (1 - _EVEN_SHARE) * doubts / doubts.mean()
            chances[rows] = within * np.sqrt(width + 0.05) / (len(rows) + _SMALL)
    return chances / chances.sum()


def by_category(tables: Tables) -> OpinionTable:
    """An opinion is checked under its own code, whatever level is shown."""
    if tables.level == "category":
        return opinion_table(tables)
    return OpinionTable(replace(tables, level="category"))


def draw_sheet(tables: Tables, count: int, seed: int) -> pd.DataFrame:
    chances = waiting(tables, seed).iloc[:count]
    sheet = by_category(tables).take(chances.index.to_numpy()).reset_index(drop=True)
    return sheet.assign(
        checked_sentiment="", checked_category="", **{CHANCE: written_chances(chances.to_numpy())}
    )[[*_SHOWN, "checked_sentiment", "checked_category", "opinion_words", CHANCE]]


def read_sheet(tables: Tables, source: str | Path | bytes, name: str) -> pd.DataFrame:
    """A sheet's filled rows as checks. The first row that is wrong refuses the whole sheet."""
    sheet = read_table(source, name=name, columns=_REQUIRED, optional=_OPTIONAL)
    ids = sheet["opinion_id"].str.lower()
    places = pd.Index(tables.records["opinion_id"]).get_indexer(ids)
    filled = (sheet["checked_sentiment"] != "") | (sheet["checked_category"] != "")
    # A blank row may be about a review that was edited since, which is no reason to refuse.
    if (refused := (filled | (places < 0).all()) & (places < 0)).any():
        raise InputError(
            f"{name}, row {refused.idxmax()} is about an opinion that this analysis does not have. "
            "Use the analysis from which the sheet was drawn, and leave opinion_id as it is."
        )
    table, places = by_category(tables), places[filled]
    shown, homes = table.take(places)["sentiment"], table.overlay.filed.iloc[places]
    spellings, now = _spellings(table.tables), among(tables)
    checks: dict[str, tuple[str, str | None, float | None, str]] = {}
    for row, key, filed, sentiment in zip(
        sheet[filled].itertuples(), ids[filled], homes, shown, strict=True
    ):
        place = f"{name}, row {row.Index}"
        # A row that showed another category than the opinion now has confirms nothing about that.
        seen = spellings.get(row.category.casefold()) if row.category else filed
        is_current = row.checked_category or seen == filed
        check = (
            _answer(row.checked_sentiment or sentiment, place),
            _new_category(table.tables, row.checked_category, filed, place),
            read_chance(getattr(row, CHANCE), place),
            now if is_current else "",
        )
        if checks.setdefault(key, check)[:2] != check[:2]:
            raise InputError(f"{place} answers otherwise than an earlier row on the same opinion.")
    return check_table([(key, *check) for key, check in checks.items()])


def one_check(
    tables: Tables, opinion_id: str, sentiment: str, category: str | None, chance: float | None
) -> pd.DataFrame:
    table = by_category(tables)
    filed = table.overlay.filed[tables.records["opinion_id"] == opinion_id]
    if filed.empty:
        raise InputError(f"This analysis has no opinion {quoted(opinion_id)}.")
    moved = _new_category(table.tables, category or "", filed.iloc[0], "The check")
    return check_table(
        [(opinion_id, _answer(sentiment, "The check"), moved, chance, among(tables))]
    )


def _spellings(tables: Tables) -> dict[str, str]:
    """A category also goes by its id, which is the name that it had first."""
    firsts = {key.casefold(): name for name, own in tables.ids.items() for key in own}
    return firsts | {
        spelling(name).casefold(): name for spelling in (category_name, str) for name in tables.ids
    }


def _answer(cell: str, place: str) -> str:
    answer = {"not an opinion": NO_OPINION}.get(cell.casefold(), cell.casefold())
    if answer not in ANSWERS:
        raise InputError(
            f"{place} has the sentiment {quoted(cell)}. Write positive, neutral, negative, or "
            "none for what is not an opinion, or leave the row blank."
        )
    return answer


def _new_category(tables: Tables, cell: str, filed: str, place: str) -> str | None:
    """Its id, unless the opinion is there already."""
    category = _spellings(tables).get(cell.casefold()) if cell else filed
    if category is None:
        raise InputError(
            f"{place} has the category {quoted(cell)}, which this analysis does not. "
            f"Its categories are {listed(sorted(tables.ids))}."
        )
    return None if category == filed else tables.ids[category][0]


def labelled_table(tables: Tables) -> pd.DataFrame:
    """The checked opinions, in the layout that `absq train` reads."""
    opinions = by_category(tables).frame
    kept = opinions[opinions["sentiment"] != NO_OPINION]
    # A sentence teaches "no opinion here" only if it has no other.
    bare = opinions[~opinions["sentence"].isin(kept["sentence"])]
    rows = pd.concat([kept[kept["checked"]], bare[["review_id", "sentence"]].drop_duplicates()])
    names = {
        "review_id": "review_id",
        "sentence": "text",
        "aspect": "target",
        "aspect_start": "from",
        "aspect_end": "to",
        "category": "category",
        "sentiment": "polarity",
        "opinion": "opinion",
    }
    return rows.sort_index()[list(names)].rename(columns=names).reset_index(drop=True)
