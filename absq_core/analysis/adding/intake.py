"""What a file would bring to an analysis. Working that out needs no model."""

from dataclasses import dataclass, replace

import pandas as pd

from absq_core.analysis.adding.addition import Addition
from absq_core.analysis.adding.overlap import Overlap, named, overlap
from absq_core.analysis.adding.rows import Rows, duplicates_warning, is_telling
from absq_core.analysis.adding.same_columns import conformed
from absq_core.corpus import Corpus
from absq_core.models.subject import evidence
from absq_core.readers.boilerplate import customers_words
from absq_core.readers.wording import counted, listed, quoted

# A subject is plain where it leads another by these nats of `evidence`, and this share of its own.
_SIGN, _LEAST_LEAD = 5, 0.25


@dataclass(frozen=True, eq=False)
class Intake:
    corpus: Corpus  # of the reviews that need analysing
    # Those reviews' rows of the analysis's tables, under the positions that they are to have.
    reviews: pd.DataFrame
    fields: pd.DataFrame
    replaced: pd.Index
    addition: Addition
    warnings: tuple[str, ...]


def take_in(old: Rows, corpus: Corpus, batch: int) -> Intake:
    corpus = conformed(corpus, old)
    # Cleaned again, since the absq that read them may have left in what this one takes out.
    texts = old.reviews["text"].map(customers_words).astype(str)
    old, new = replace(old, reviews=old.reviews.assign(text=texts)), Rows.of(corpus)
    shared = overlap(old, new)
    rows = new.reviews.index.difference(shared.same.index)
    # An edited review keeps its place, and is no news.
    edited = shared.edited.groupby(level=0).min()
    fresh = rows.difference(edited.index)
    first = old.reviews.index.max() + 1 if len(old.reviews) else 0
    places = pd.concat([edited, pd.Series(range(first, first + len(fresh)), fresh)]).loc[rows]
    reviews = new.reviews.assign(review_id=_review_ids(old, new, shared, fresh, batch)).loc[rows]
    reviews = reviews.set_axis(places.to_numpy(dtype=int))
    return Intake(
        corpus=replace(corpus.take(rows.tolist()), warnings=()),
        reviews=reviews.assign(batch=old.batches.reindex(reviews.index, fill_value=batch)),
        fields=new.fields.loc[rows].set_axis(reviews.index),
        replaced=pd.Index(shared.edited.unique()),
        addition=Addition(corpus.name, len(fresh), len(shared.same), len(edited)),
        warnings=(*corpus.warnings, *filter(None, _warnings(old, new, shared, fresh))),
    )


def _review_ids(old: Rows, new: Rows, shared: Overlap, fresh: pd.Index, batch: int) -> pd.Series:
    """Row numbers begin again in every file, so the new ones go on from the old."""
    ids = new.reviews["review_id"]
    if not shared.ids_restart:
        is_taken = new.ids.isin(old.ids.dropna()) & ~named(new).isin(named(old))
        is_taken &= ids.index.isin(fresh)
        ids = new.ids.mask(is_taken, new.ids + f" ({batch + 1})").fillna(ids)
        fresh = fresh[new.ids.loc[fresh].isna()]
    if fresh.empty:
        return ids
    before, numbers = _numbers(old.reviews["review_id"]), _numbers(ids)
    if numbers.loc[fresh].isna().any() or not numbers.loc[fresh].is_unique:
        numbers = pd.Series(range(1, len(ids) + 1), ids.index)
    shift = max(len(before), before.fillna(0).max()) + 1 - numbers.loc[fresh].min()
    # Where one file carries on from the other, each row gets its number in the two together.
    if len(shared.same):
        gaps = before.loc[shared.same].to_numpy() - numbers.loc[shared.same.index].to_numpy()
        shift = max(shift, gaps[0]) if (gaps == gaps[0]).all() else shift
    return ids.mask(ids.index.isin(fresh), (numbers.fillna(0) + shift).astype(int).astype(str))


def _numbers(ids: pd.Series) -> pd.Series:
    return ids.where(ids.str.fullmatch(r"[0-9]{1,8}")).astype(float)


def _warnings(old: Rows, new: Rows, shared: Overlap, fresh: pd.Index) -> list[str | None]:
    warnings = [duplicates_warning(new)]
    texts = new.texts.loc[fresh]
    has_old_id = new.ids.loc[fresh].isin(old.ids.dropna())
    if _differ_in_subject(old.texts.tolist(), texts.tolist()):
        warnings.append(
            f"The new reviews seem to be about something else than those of {old.name}. If so, "
            "analyse them on their own: together their figures describe neither."
        )
    if len(shared.edited):
        ids = new.ids.loc[shared.edited.index.unique()].tolist()
        warnings.append(
            f"{counted(len(ids), 'review')} had been edited, and replaced the earlier text and any "
            f"checks of it: {listed(ids)}. Undoing the addition brings those back."
        )
    if shared.ids_restart:
        warnings.append(
            f"{quoted(new.columns.id or '')} gives the earlier reviews' ids to other reviews, so "
            "it was not taken for an id, and no review was replaced."
        )
    elif namesakes := int((has_old_id & ~texts.isin(old.texts)).sum()):
        warnings.append(
            f"{counted(namesakes, 'review')} had the id of an earlier one that is not plainly the "
            "same review, and counted as new."
        )
    unmatched = old.texts.drop(shared.same.array)
    if repeated := int(is_telling(texts[texts.isin(unmatched)]).sum()):
        warnings.append(
            f"{counted(repeated, 'review')} had the very words of an earlier one but another id, "
            "date, rating, writer or place, and counted as new."
        )
    return warnings


def _differ_in_subject(old: list[str], new: list[str]) -> bool:
    """Whether each side's words plainly suit its own likeliest subject better than the other's."""
    sides = [evidence(old), evidence(new)]
    return all(
        own.max() - own[other.idxmax()] >= max(_SIGN, _LEAST_LEAD * own.max())
        for own, other in (sides, sides[::-1])
    )
