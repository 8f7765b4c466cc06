"""Finding a file's problems and its praise."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.categories.clauses import clause_rows, of_opinions
from absq_core.categories.matcher import matcher
from absq_core.categories.themes.fitted import Bars, fitted
from absq_core.categories.themes.grave import grave_kinds
from absq_core.categories.themes.grouping import ANY_PRODUCT, NONE, Subjects
from absq_core.categories.themes.naming import best_name, is_coarse, stems
from absq_core.categories.themes.wording import themes_by_wording, wording
from absq_core.categories.vectors import unit, unpack
from absq_core.corpus import SENTIMENTS

_TYPES = {"theme": str, "tone": str, "typicality": np.float32, "grave": str}
_UNEDITED = "\x1f"  # stands for any theme that the user has left alone
_MOST_HEARD = 300  # of a group's clauses, in naming it
# A small group with no name this good is held together by a word, and by nothing that it says.
_LEAST_MERIT = 1.42
_SMALL_SHARE, _SMALL = 0.05, 35  # clauses
_SPECIFIC = 0.06  # merit, for each unit of log odds against being a bare verdict
# A group that sounds this much like a verdict needs a subject, as "The service was poor" has.
_VAGUE, _SUBJECT_SHARE = -2.5, 0.4


def find_themes(
    clauses: pd.DataFrame, records: pd.DataFrame, edited: Collection[str] = ()
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables, with each row's `theme` and its `typicality` there.

    A clause also gets its `tone` and the kind of `grave` thing that it reports; any may be empty.
    An opinion whose clause has no theme is a theme of its own words. The `edited` problems keep
    their names and the clauses that they have.
    """
    found = pd.DataFrame({"theme": "", "tone": "", "typicality": 0.0, "grave": ""}, clauses.index)
    if len(clauses):
        subjects, bars = Subjects(clauses, fitted().lens), fitted().bars
        earlier = clauses.get("theme", found["theme"]).fillna("")
        is_kept = earlier.isin(list(edited))
        members = spokesmen(clauses, records, bars)
        members["earlier"] = earlier.mask(~is_kept & (earlier != ""), _UNEDITED)
        taken = {name.lower() for name in edited}
        for tone in ("negative", "positive"):
            named = _named(grouped_clauses(subjects, members, [tone], bars), subjects, taken)
            found.loc[named.index, ["theme", "typicality"]] = named[["theme", "typicality"]]
        found["theme"] = found["theme"].mask(is_kept, earlier)
        found["tone"] = members["tone"].mask(is_kept, "negative")
        found["grave"] = grave_kinds(clauses).where(found["tone"] == "negative", "")
    found = found.astype(_TYPES)
    own = found.iloc[clause_rows(clauses, records)].set_axis(records.index)
    read = records[[f"p_{name}" for name in SENTIMENTS]].to_numpy().argmax(axis=1)
    is_alone = (own["theme"] == "") | (own["tone"] != np.array(SENTIMENTS)[read])
    themes = own[["theme", "typicality"]].copy()
    themes.loc[is_alone] = themes_by_wording(records[is_alone])
    return clauses.assign(**found), records.assign(**themes)


def with_earlier_themes(clauses: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """By their words, so that `find_themes` knows which clauses the edited problems had."""
    if "theme" not in earlier:
        return clauses
    themes = earlier.drop_duplicates("text").set_index("text")["theme"]
    return clauses.assign(theme=clauses["text"].map(themes))


def spokesmen(clauses: pd.DataFrame, records: pd.DataFrame, bars: Bars) -> pd.DataFrame:
    """The clauses, with their `tone`, how `plain` that is in each alone, and what names need."""
    praise = of_opinions(clauses, records, "p_positive")
    is_glad = praise - of_opinions(clauses, records, "p_negative") > 0.5
    is_upset = (clauses["upset"] + clauses["negative"]).to_numpy() / 2 > bars.complaint
    sounds = expit(matcher().kinds_of(clauses))
    complains = np.minimum(sounds["complaint"], clauses["upset"])
    words = wording(records).assign(row=clause_rows(clauses, records))
    phrases = words[words["is_whole"]].drop_duplicates("row")
    phrase, aspect = np.full((2, len(clauses)), "", dtype=object)
    phrase[phrases["row"]] = phrases["phrase"]
    aspect[words["row"]] = words["aspect"].str.lower().replace(list(ANY_PRODUCT), "")
    # With nothing but a space between two clauses, neither is likely to be whole.
    after = clauses[["review", "sentence", "start"]].shift(-1)
    runs_on = (after["review"] == clauses["review"]) & (after["sentence"] == clauses["sentence"])
    runs_on &= after["start"] - clauses["end"] <= 1
    return clauses[["review", "text", "vector", "verdict"]].assign(
        tone=np.select([is_glad, is_upset], ["positive", "negative"], ""),
        phrase=phrase,
        aspect=aspect,
        is_cut=runs_on | runs_on.shift(fill_value=False),
        plain=complains.mask(is_glad, 1 - sounds["complaint"])
        - sounds["story"]
        - sounds["verdict"] / 2,
    )


def grouped_clauses(
    subjects: Subjects, members: pd.DataFrame, tones: Collection[str], bars: Bars
) -> pd.DataFrame:
    """The `members` of these `tones` that are in a `group`, unless it only judges the whole."""
    is_specific = (members["verdict"] < bars.verdict) | (members["aspect"] != "")
    rows = subjects.rows((is_specific & members["tone"].isin(tones)).to_numpy())
    groups, likeness = subjects.groups(rows, bars)
    keywords = np.append(subjects.keywords(rows, groups), "")[groups]
    table = members.iloc[rows].assign(group=groups, typicality=likeness, keyword=keywords)
    pairs = zip(keywords, table["aspect"].tolist(), strict=True)
    table["has_subject"] = np.array([word != "" and word in aspect for word, aspect in pairs], bool)
    by_group = table.groupby("group")
    verdict, named = (by_group[name].transform("mean") for name in ("verdict", "has_subject"))
    is_specific = (verdict < _VAGUE) | (named >= _SUBJECT_SHARE)
    return table[(groups != NONE) & is_specific & (by_group["review"].transform("nunique") > 1)]


def _named(table: pd.DataFrame, subjects: Subjects, taken: set[str]) -> pd.DataFrame:
    """With each clause's `theme`, and for its `typicality` how well it would do as a quote."""
    table, named = table.assign(theme=""), []
    by_words: dict[frozenset[str], str] = {}
    for _, members in sorted(table.groupby("group"), key=lambda pair: -len(pair[1])):
        heard = members[:_MOST_HEARD]
        # Through the lens only the subject shows, and the whole vector has what is said of it.
        vectors = unpack(heard["vector"].tolist())
        central = vectors @ unit(vectors.sum(axis=0))
        merits = 0.4 * heard["typicality"] + 0.6 * central + 0.5 * heard["plain"]
        is_complaint = members["tone"].iloc[0] == "negative"
        earlier = members["earlier"][members["earlier"] != ""].mode()
        if len(earlier) and earlier[0] != _UNEDITED and is_complaint:
            name = earlier[0]
        else:
            name, merit = best_name(
                heard.assign(merit=merits), subjects.proper_nouns, taken, is_complaint=is_complaint
            )
            merit -= _SPECIFIC * members["verdict"].mean()
            is_small = len(members) < min(_SMALL, _SMALL_SHARE * len(table))
            if not name or (is_small and merit < _LEAST_MERIT):
                continue
            words = frozenset(stems(name)).difference(stems(" ".join(ANY_PRODUCT)))
            name = by_words.setdefault(words, name) if words else name
            taken.add(name.lower())
        said = set(stems(name))
        merits += [
            0.3 * len(said.intersection(stems(text))) / max(len(said), 1) - 0.5 * is_coarse(text)
            for text in heard["text"].tolist()
        ]
        named.append(members.assign(theme=name, typicality=(merits / 2).clip(0, 1)))
    return pd.concat(named or [table[:0]]).fillna({"typicality": 0})


def theme_table(opinions: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    """A row per sentiment and theme, with its commonest category, the largest first."""
    key = ["sentiment", "theme"]
    table = opinions[["category", *key, "sentence", "opinion_id"]]
    table = table.join(records[["review", "typicality"]])
    # Of opinions that are about as typical, one with a sentence that is short but no bare echo.
    table["merit"] = table["typicality"].round(3) - (table["sentence"].str.len() - 60).abs() / 800
    table["alike"] = table.groupby(["category", *key])["review"].transform("size")
    order = ["alike", "category", "merit", "sentence", "opinion_id"]
    table = table.sort_values(order, ascending=[False, True, False, True, True])
    themes = table.groupby(key, as_index=False).agg(
        category=("category", "first"),
        n=("review", "size"),
        reviews=("review", "nunique"),
        example=("sentence", "first"),
        example_id=("opinion_id", "first"),
    )
    themes.insert(0, "category", themes.pop("category"))
    return themes.sort_values("n", ascending=False, kind="stable", ignore_index=True)
