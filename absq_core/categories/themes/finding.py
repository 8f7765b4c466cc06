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
from absq_core.categories.themes.naming import claims, common_thing, is_coarse, true_phrase
from absq_core.categories.themes.wording import themes_by_wording, wording
from absq_core.categories.vectors import unit, unpack
from absq_core.corpus import SENTIMENTS

CATCH_ALL = "Complaints about"  # opens the name of a problem that gives only its subject
_TYPES = {"theme": str, "tone": str, "typicality": np.float32, "grave": str}
_UNEDITED = "\x1f"  # stands for any theme that the user has left alone
_OF_THE_WHOLE = claims(" ".join(ANY_PRODUCT))
_MOST_HEARD = 200  # of a group's clauses, in naming it
_NEAR, _SAME = 0.52, 0.75  # a group's cosine with an everyday subject
_ABOUT = 0.35  # and a clause's, for it to be counted under that
_FEWEST = 3  # reviews, of a theme that is named only for its subject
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
        for tone in ("negative", "positive"):
            named = _named(grouped_clauses(subjects, members, [tone], bars), subjects)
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
        row=np.arange(len(clauses)),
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


def _named(table: pd.DataFrame, subjects: Subjects) -> pd.DataFrame:
    """With each clause's `theme`, and for its `typicality` how well it would do as a quote."""
    table, named = table.assign(theme=""), []
    aspects = table["aspect"].str.split().explode().value_counts()
    things = set(aspects.index[aspects >= _FEWEST]) - subjects.proper_nouns
    by_claims: dict[frozenset[str], str] = {}  # two names that claim the same are one theme
    for _, members in sorted(table.groupby("group"), key=lambda pair: -len(pair[1])):
        heard = members[:_MOST_HEARD]
        # Through the lens only the subject shows, and the whole vector has what is said of it.
        vectors = unpack(heard["vector"].tolist())
        central = vectors @ unit(vectors.sum(axis=0))
        heard = heard.assign(merit=0.4 * heard["typicality"] + 0.6 * central + 0.5 * heard["plain"])
        earlier = members["earlier"][members["earlier"] != ""].mode()
        if len(earlier) and earlier[0] != _UNEDITED and members["tone"].iloc[0] == "negative":
            name, said = earlier[0], claims(earlier[0])
        else:
            name, said, members = _name(members, heard, subjects, things)
            if not name:
                continue
            name = by_claims.setdefault(said, name)
        merits = heard["merit"] + [
            0.3 * len(said & claims(text)) / max(len(said), 1) - 0.5 * is_coarse(text)
            for text in heard["text"].tolist()
        ]
        quoted = (merits / 2).clip(0, 1).reindex(members.index, fill_value=0)
        named.append(members.assign(theme=name, typicality=quoted))
    return pd.concat(named or [table[:0]])


def _name(
    members: pd.DataFrame, heard: pd.DataFrame, subjects: Subjects, things: set[str]
) -> tuple[str, frozenset[str], pd.DataFrame]:
    """A name, what it claims, and the members that it is true of.

    Where no phrase of theirs is true of most, it gives only their subject, or else is empty.
    """
    is_complaint = members["tone"].iloc[0] == "negative"
    phrase = true_phrase(heard, subjects.proper_nouns, is_complaint=is_complaint)
    if said := claims(phrase) - _OF_THE_WHOLE:
        return phrase, said, members
    everyday, cosine, each = subjects.everyday(members["row"].to_numpy())
    word = members["keyword"].iloc[0]
    is_thing = word in things and not claims(word) & _OF_THE_WHOLE
    thing = common_thing(heard["text"].tolist(), word) if is_thing else ""
    if thing and cosine < _SAME:
        subject, members = thing, members[members["text"].str.lower().str.contains(word[:5])]
    else:
        subject, members = everyday.lower(), members[(each >= _ABOUT) & (cosine >= _NEAR)]
    article = "" if " and " in subject or " or " in subject else "the "
    name = f"{CATCH_ALL if is_complaint else 'Praise for'} {article}{subject}"
    return name * (members["review"].nunique() >= _FEWEST), claims(subject), members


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
