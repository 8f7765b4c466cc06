"""Comparing the groups of one file, or several files."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.adding.overlap import overlap
from absq_core.analysis.adding.rows import is_telling
from absq_core.analysis.grouping import group_labels, is_rating, numbered_groups
from absq_core.categories.codes import Level
from absq_core.errors import InputError
from absq_core.insights.tables.parts import Partition, opinion_parts, the_rest
from absq_core.quantification.differences import BETTER, WORSE
from absq_core.quantification.quantifiers import RECOMMENDED
from absq_core.readers.columns.ratings import NPS_GROUP
from absq_core.readers.names import head_of, is_prompt
from absq_core.readers.wording import counted

# Short texts such as "Good" are alike in any two files, unless this many each occur just once.
_FEWEST_RARE_TEXTS = 5
_VALUES_LOOKED_AT = 500


def compare(
    analysis: Analysis,
    by: str,
    categories: Iterable[str] | None = None,
    quantifiers: Iterable[str] = (RECOMMENDED,),
) -> pd.DataFrame:
    """Every value of the column `by`, quantified afresh and tested against all the others.

    A row per category, group, quantifier and sentiment; in each category the best group is first,
    and a group with no opinion is absent. The columns:

    - `group`: the value, or "(blank)";
    - `category, quantifier, sentiment, estimate, low, high, true, n, few_opinions`, as in
      `Analysis.prevalence`;
    - `net`: the quantifier's positive share less its negative one;
    - `reviews`: how many the opinions come from;
    - `verdict`: "better" or "worse" than the rest, else "unclear", or "too few" reviews to test;
    - `p_value`: corrected over all groups and all categories, whichever are asked for;
    - `score`: net sentiment, drawn towards the average for a small group. Rank by this.

    >>> compare(analysis, "branch", ["SERVICE#GENERAL"]).query("verdict == 'worse'")
    """
    partition, names = split_by(analysis, by)
    return as_named(opinion_parts([partition], categories, the_rest, quantifiers), names)


def compare_analyses(
    analyses: Mapping[str, Analysis],
    categories: Iterable[str] | None = None,
    quantifiers: Iterable[str] = (RECOMMENDED,),
) -> pd.DataFrame:
    """The table of `compare`, with each analysis as a group under its name.

    Two that share reviews are compared on the parts that differ: see `apart`.

    >>> compare_analyses({"2025": last_year, "2026": this_year})
    """
    table = opinion_parts(as_groups(analyses), categories, the_rest, quantifiers)
    return as_named(table, list(analyses))


def as_groups(analyses: Mapping[str, Analysis]) -> list[Partition]:
    """Each analysis as one part, at a level that all can reach."""
    if not analyses:
        raise InputError("There is nothing to compare. Give two analyses or more.")
    analyses, note = apart(analyses)
    if note:
        logging.getLogger(__name__).warning(note)
    rolled_up = (one.level for one in analyses.values() if one.level != "category")
    level: Level = next(rolled_up, "category")
    return [
        Partition(one.at_level(level), np.zeros(len(one.reviews), int), 1, is_foreign=True)
        for one in analyses.values()
    ]


def split_by(analysis: Analysis, by: str) -> tuple[Partition, list[str]]:
    parts, names = numbered_groups(analysis, by)
    return Partition(analysis, parts, len(names)), names


def only_group(analysis: Analysis, by: str, group: str) -> Analysis:
    """The reviews behind one `group` of `compare`, be it a rating or "(blank)"."""
    return analysis.filter(groups={by: [group]})


def default_column(analysis: Analysis) -> str | None:
    return next((by for by in analysis.source.columns.groups if says_where(analysis, by)), None)


def says_where(analysis: Analysis, by: str) -> bool:
    """Low ratings and the question "What went wrong?" draw complaints, and that is no news."""
    if is_rating(analysis, by) or by.strip().casefold() == NPS_GROUP.casefold():
        return False
    values = group_labels(analysis.whole, by).head(_VALUES_LOOKED_AT).unique()
    return head_of(by) != "question" and 2 * sum(map(is_prompt, values)) <= len(values)


def as_named(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """With `group` for `part`, and no empty one: by opinions the best first, else the worst."""
    size, sign = ("n", -1) if "sentiment" in table else ("reviews", 1)
    table = table[table[size] > 0]
    table = table.iloc[np.lexsort((sign * table["score"], pd.factorize(table["category"])[0]))]
    table.insert(0, "group", pd.array(names, dtype=str).take(table["part"].to_numpy()))
    return table.drop(columns="part").reset_index(drop=True)


def differences(table: pd.DataFrame) -> pd.DataFrame:
    """A row per category and group, the real differences first, and among them the clearest.

    `table` is from `complaints` by group or `compare_complaints`, or from `compare` or
    `compare_analyses`, of which it takes the negative share. Its columns are kept, and `gap` is
    added: `estimate` less that of the category's other groups. Two groups stay side by side;
    of more, the worse come before the better.

    >>> differences(compare_complaints({"2025": last_year, "2026": this_year}))
    """
    sizes = "reviews"
    if "sentiment" in table:
        names = table["quantifier"].unique()
        quantifier = RECOMMENDED if RECOMMENDED in names else next(iter(names), RECOMMENDED)
        table = table[(table["sentiment"] == "negative") & (table["quantifier"] == quantifier)]
        sizes = "n"
    own = pd.DataFrame({"size": table[sizes], "count": table["estimate"] * table[sizes]})
    rest = own.groupby(table["category"]).transform("sum") - own
    table = table.assign(
        gap=table["estimate"] - rest["count"] / rest["size"].where(rest["size"] > 0)
    )
    verdicts = table.get("verdict", pd.Series("", table.index))
    keys = pd.DataFrame(
        {
            "unreal": ~verdicts.isin([BETTER, WORSE]),
            "better": verdicts == BETTER,
            # The gap in standard errors, roughly, so that a tiny group does not lead.
            "dimness": -(table["gap"].abs() / (table["high"] - table["low"]).fillna(1)).fillna(0),
        }
    )
    if table["group"].nunique() <= 2:
        keys = keys.drop(columns="better").groupby(table["category"]).transform("min")
    keys = keys.join(table[["category", "group"]])
    order = keys.sort_values(list(keys)).index
    return table.loc[order].reset_index(drop=True)


class Apart(NamedTuple):
    analyses: Mapping[str, Analysis]
    note: str = ""


def apart(analyses: Mapping[str, Analysis]) -> Apart:
    """Two analyses without the reviews that both hold, and a sentence that says so.

    One that lies wholly within the other stays whole, and is set against the rest of that.
    Any other number of analyses is left as it is.

    >>> apart({"2025": last_year, "2025 and 2026": both_years}).note
    """
    if len(analyses) != 2:
        return Apart(analyses)
    first, second = (analysis.review_rows for analysis in analyses.values())
    same = overlap(first, second).same
    texts = second.texts.loc[same.index]
    is_rare = ~second.texts.duplicated(keep=False).loc[same.index]
    has_id = second.ids.loc[same.index].notna()
    if not (has_id.any() or is_rare.sum() >= _FEWEST_RARE_TEXTS or is_telling(texts).any()):
        return Apart(analyses)
    own = {
        name: ~analysis.reviews.index.isin(shared)
        for (name, analysis), shared in zip(analyses.items(), (same, same.index), strict=True)
    }
    rest = {name: analyses[name].subset(keep) for name, keep in own.items() if keep.any()}
    if not rest:
        return Apart(analyses, "These two files hold the same reviews.")
    sides = {name: rest.get(name, analysis) for name, analysis in analyses.items()}
    parts = [
        f"the {len(side.reviews):,} that only {name} has" if name in rest else f"all of {name}"
        for name, side in sides.items()
    ]
    note = (
        f"These files share {counted(len(same), 'review')}, so this sets {' against '.join(parts)}."
    )
    return Apart(sides, note)
