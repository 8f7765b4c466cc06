"""Filing an analysis under categories, and changing them. No sentiment changes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.analysis.opinion_table import opinion_table
from absq_core.analysis.tables import AnyTables, Tables, edited, space_of, with_source
from absq_core.categories.clauses import clause_rows
from absq_core.categories.codes import category_name, entity
from absq_core.categories.evidence import alone_listed, mostly_right
from absq_core.categories.lists import as_list, read_list
from absq_core.categories.matcher import matcher
from absq_core.categories.scheme import OTHER, Category, CategoryList, Scheme, listed_scheme
from absq_core.categories.themes import discover, find_themes
from absq_core.categories.vectors import ENCODER_VERSION, as_column
from absq_core.errors import InputError
from absq_core.inference.meanings import Meanings
from absq_core.progress import Progress, silent
from absq_core.readers.wording import quoted

Categories = str | Path | Mapping[str, str | Iterable[str] | None] | Iterable[str]
Choice = CategoryList | Literal["model", "discover"]
_MAIN_ORIGIN = 0.6  # the share of a category's opinions that one of the model's must have supplied
_TRACKING_EXAMPLES = 5


def refile(
    analysis: AnyTables, categories: Categories, *, progress: Progress = silent
) -> AnyTables:
    """The same opinions and sentiments under other categories.

    `categories` is a categories file, a list of names, examples by name, "discover", or "model" to
    go back. Refile the whole analysis and then filter, since the reviews inform the filing. A name
    that is in use already keeps its checks.

    >>> refile(analysis, {"Slow service": ["waited half an hour"], "Price": []})
    """
    if not isinstance(analysis, Tables):
        raise InputError("refile takes an analysis. Get one with analyze or load.")
    return file_under(analysis, choice_of(categories), Meanings(progress=progress))


def choice_of(categories: Categories) -> Choice:
    """Read and checked, so that a mistake in the list shows before any long work."""
    if not isinstance(categories, str | Path):
        return as_list(categories)
    if categories == "discover":
        return "discover"
    return "model" if categories == "model" else read_list(categories)


def file_under(tables: AnyTables, choice: Choice, meanings: Meanings) -> AnyTables:
    tables = _understood(tables, meanings)
    if choice == "model" and came_with_categories(tables):
        return replace(tables, scheme=Scheme(), fits=pd.DataFrame(), homes=pd.DataFrame())
    if isinstance(choice, str):
        scheme = listed_scheme("discovered", discover(tables.clauses, tables.records), tables.ids)
    else:
        scheme = listed_scheme("own", choice, tables.ids)
    return _matched(tables, replace(scheme, vectors=tables.scheme.vectors), meanings)


def file_again(tables: AnyTables, meanings: Meanings) -> AnyTables:
    """After reviews came or went: under the same categories, as if all had come in one file."""
    tables = _understood(tables, meanings, anew=True)
    return tables if tables.scheme.kind == "model" else _matched(tables, tables.scheme, meanings)


def extended(tables: AnyTables, more: CategoryList, meanings: Meanings) -> AnyTables:
    """With further categories, or further examples of those that it has."""
    if tables.scheme.kind == "model" and not came_with_categories(tables):
        return file_under(tables, more, meanings)
    tables = _understood(tables, meanings)
    return _matched(tables, _as_list(tables).extended(more), meanings)


def renamed(tables: AnyTables, old: str, new: str) -> AnyTables:
    """Only the label changes. To the name of another category, it makes the union of the two."""
    scheme, name = _as_list(tables), " ".join(new.split())
    if not name or name.upper() == OTHER:
        raise InputError("A category needs a name, and one other than Other.")
    return edited(
        tables, scheme=scheme.renamed(_own_name(scheme, old), _name_in(scheme, name) or name)
    )


def dropped(tables: AnyTables, name: str, meanings: Meanings) -> AnyTables:
    scheme = _as_list(tables)
    scheme = scheme.without(_own_name(scheme, name))
    if not scheme.categories:
        raise InputError("That is the only category. Add another first, or choose a new list.")
    if not tables.is_understood:
        return edited(tables, scheme=scheme)
    return _matched(replace(tables, unfiltered=None), scheme, meanings)


def problem_renamed(tables: AnyTables, old: str, new: str) -> AnyTables:
    """An empty name dismisses it. The category of a tracked one follows it."""
    whole, themes = tables.whole, tables.themes_of(old)
    if not any(rows["theme"].isin(themes).any() for rows in (whole.records, _themed(whole))):
        raise InputError(f"There is no problem {quoted(old)}.")
    is_tracked = old in tables.problem_names.values() and old in tables.scheme.by_name
    if is_tracked and new not in ("", old):
        tables = renamed(tables, old, new)
    merged = dict.fromkeys([*themes, *(tables.themes_of(new) if new else ())], new)
    return edited(tables, problem_names=tables.problem_names | merged)


def tracked(tables: AnyTables, problem: str, meanings: Meanings) -> AnyTables:
    """With a category of this problem's name, and its most typical clauses as the examples."""
    tables = problem_renamed(tables, problem, problem)
    said = _themed(tables)
    said = said[said["theme"].isin(tables.themes_of(problem))]
    typical = said.sort_values(["typicality", "text"], ascending=False)["text"].drop_duplicates()
    return extended(tables, {problem: tuple(typical[:_TRACKING_EXAMPLES])}, meanings)


def _themed(tables: Tables) -> pd.DataFrame:
    """The clauses with their themes or, until they have any, with their opinions'."""
    if "theme" in tables.clauses:
        return tables.clauses
    texts = tables.clauses["text"].array[clause_rows(tables.clauses, tables.records)]
    return tables.records[["theme", "typicality"]].assign(text=texts)


def came_with_categories(tables: Tables) -> bool:
    """From the model or the file. A model for any subject gives every opinion one placeholder."""
    manifest, first = tables.profile.manifest, tables.records["model_category"]
    return not (manifest.any_subject and first.isin(list(manifest.categories)).all())


def _name_in(scheme: Scheme, name: str) -> str | None:
    """A code is listed under its plain name, and may be asked for by either."""
    return next((one for one in (name, category_name(name)) if one in scheme.by_name), None)


def _own_name(scheme: Scheme, name: str) -> str:
    if own := _name_in(scheme, name) or scheme.find(name):
        return own
    raise InputError(f"There is no category {quoted(name)}. It has: {', '.join(scheme.by_name)}.")


def _as_list(tables: Tables) -> Scheme:
    """The model's own categories too can be edited, and each goes on holding what it held."""
    if tables.scheme.kind != "model":
        return tables.scheme
    table, overall = opinion_table(tables.whole), set(tables.profile.manifest.overall)
    shown = [category_name(name) for name in table.categories]
    categories = []
    for name, plain in zip(table.categories, shown, strict=True):
        codes = tables.whole.filed.iloc[table.rows(name)]
        is_overall = bool(2 * codes.isin(overall).sum() > len(codes))
        label = plain if shown.count(plain) == 1 else name
        categories += [
            Category(code, label, (), table.origin(name), is_overall)
            for code in tables.ids.get(name, ())
        ]
    return Scheme("own", tuple(categories))


def _understood(tables: AnyTables, meanings: Meanings, *, anew: bool = False) -> AnyTables:
    """With each clause's vector, and all that follows from the vectors whatever the categories."""
    tables = replace(tables, unfiltered=None)
    if tables.is_understood and not anew:
        return tables
    clauses, scheme = tables.clauses, tables.scheme
    if tables.source.encoder != ENCODER_VERSION:
        clauses = clauses.assign(vector=as_column([None] * len(clauses), clauses.index))
        scheme = replace(scheme, vectors={})
    missing = clauses["text"][clauses["vector"].isna()]
    found = as_column(meanings(missing.tolist()), missing.index)
    clauses = clauses.assign(vector=pd.concat([clauses["vector"].dropna(), found]))
    clauses, records = find_themes(
        matcher().judged(clauses, tables.records), tables.records, tables.problem_names
    )
    tables = replace(tables, clauses=clauses, records=records, scheme=scheme)
    return with_source(tables, encoder=ENCODER_VERSION)


def _matched(tables: AnyTables, scheme: Scheme, meanings: Meanings) -> AnyTables:
    typed = [category for category in scheme.categories if category.texts]
    texts = sorted({text for category in typed for text in category.texts})
    new = [text for text in texts if text not in scheme.vectors]
    vectors = scheme.vectors | dict(zip(new, meanings(new), strict=True))
    scheme = replace(scheme, vectors={text: vectors[text] for text in texts})
    if not typed:
        return replace(tables, scheme=scheme, fits=pd.DataFrame(), homes=pd.DataFrame())
    clauses, records, space = tables.clauses, tables.records, space_of(tables)
    fits = matcher().fits(space, typed, scheme.vectors)

    # An opinion goes where its clause fits best, so the two are never under different categories.
    codes = records["model_category"]
    codes = codes.where(codes.isin([one.id for one in scheme.categories if not one.texts]), OTHER)
    rows = clause_rows(clauses, records)
    own, is_listed = fits.to_numpy()[rows], alone_listed(clauses, fits)[rows]
    # It takes an even chance to draw one away from a category of the model's own.
    bars = np.where(codes == OTHER, matcher().opinion_bar_in(space), 0)
    best = pd.array(fits.columns, dtype=str).take(own.argmax(axis=1))
    peaks = own.max(axis=1)
    is_filed = mostly_right(expit(peaks.astype(float)), own.argmax(axis=1)) & (peaks > bars)
    homes = codes.mask(is_filed | (is_listed & (codes == OTHER)), best)
    origins = _origins(homes, records["model_category"])
    categories = tuple(
        replace(one, origin=origins.get(one.id, "")) if one.texts else one
        for one in scheme.categories
    )
    scheme = replace(scheme, categories=categories)
    return replace(tables, scheme=scheme, fits=fits, homes=homes.to_frame("category"))


def _origins(homes: pd.Series, codes: pd.Series) -> dict[str, str]:
    """For each category, the model's category or else entity that most of it came from, if any."""
    counts = pd.concat([homes, codes], axis=1, keys=["home", "code"]).value_counts(sort=False)
    shares = counts / counts.groupby(level=0).transform("sum")
    by_entity = shares.rename(index=entity, level=1).groupby(level=[0, 1]).sum()
    return dict(
        [*by_entity.index[by_entity >= _MAIN_ORIGIN], *shares.index[shares >= _MAIN_ORIGIN]]
    )
