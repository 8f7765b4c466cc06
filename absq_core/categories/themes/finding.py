"""Finding a file's problems and its praise."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.categories.clauses import clause_rows, of_opinions
from absq_core.categories.evidence import mostly_right
from absq_core.categories.matcher import matcher
from absq_core.categories.themes.fitted import Bars, fitted
from absq_core.categories.themes.grave import grave_kinds
from absq_core.categories.themes.grouping import ANY_PRODUCT, NONE, Subjects
from absq_core.categories.themes.naming import claims, common_thing, is_coarse, true_phrase
from absq_core.categories.themes.wording import themes_by_wording, wording
from absq_core.categories.vectors import unit, unpack
from absq_core.corpus import SENTIMENTS

_CATCH_ALL = "Trouble with the"  # opens the name of a problem that gives only its thing
_TYPES = {"theme": str, "tone": str, "typicality": np.float32, "grave": str}
_UNEDITED = "\x1f"  # stands for any theme that the user has left alone
_OF_THE_WHOLE = claims(" ".join(ANY_PRODUCT))
_MOST_HEARD = 200  # of a group's clauses, in naming it
_PULL = 0.3  # the weight of its group in a clause's chance of being of a subject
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
        subjects, bars = Subjects(clauses, fitted()), fitted().bars
        earlier = clauses.get("theme", found["theme"]).fillna("")
        is_kept = earlier.isin(list(edited))
        members = spokesmen(clauses, records, bars)
        members["earlier"] = earlier.mask(~is_kept & (earlier != ""), _UNEDITED)
        for tone in ("negative", "positive"):
            named = themed_clauses(subjects, members, tone, bars)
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
        earlier="",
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


def themed_clauses(
    subjects: Subjects, members: pd.DataFrame, tone: str, bars: Bars
) -> pd.DataFrame:
    """Those that have a `theme`, with how well each would do as its quote for their `typicality`.

    A group that is only an everyday subject, or has no name of its own, is shared out among those.
    """
    table = grouped_clauses(subjects, members, [tone], bars)
    aspects = table["aspect"].str.split().explode().value_counts()
    things = set(aspects.index[aspects >= _FEWEST]) - subjects.proper_nouns
    things -= set(" ".join(subjects.fitted.subjects).lower().split())  # those have better names
    is_heard = (members["tone"] == tone) & (members["verdict"] < bars.verdict)
    heard = members.iloc[subjects.rows((is_heard | members.index.isin(table.index)).to_numpy())]
    chances, named = subjects.everyday(heard["row"].to_numpy()), []
    for _, group in sorted(table.groupby("group"), key=lambda pair: -len(pair[1])):
        shares = chances.loc[group.index].mean()
        earlier = group["earlier"][group["earlier"] != ""].mode()
        if len(earlier) and earlier[0] != _UNEDITED and tone == "negative":
            named.append(group.assign(theme=earlier[0]))
        elif shares.max() < bars.same and len(own := _with_own_name(group, subjects, things)):
            named.append(own)
        else:
            chances.loc[group.index] = (1 - _PULL) * chances.loc[group.index] + _PULL * shares
    chances = chances.drop([row for group in named for row in group.index])
    named += _by_subject(heard, chances[chances.max(axis=1) >= bars.clear], subjects, tone)
    by_claims: dict[frozenset[str], str] = {}  # two names that claim the same are one theme
    quoted = [table[:0].assign(theme="")]
    for group in named:
        name = group["theme"].iloc[0]
        said = claims(name) - _OF_THE_WHOLE
        name = by_claims.setdefault(said, name) if said else name
        quoted.append(group.assign(theme=name, typicality=_as_quotes(group, said)))
    return pd.concat(quoted)


def _by_subject(
    members: pd.DataFrame, chances: pd.DataFrame, subjects: Subjects, tone: str
) -> Iterator[pd.DataFrame]:
    """Those of each everyday subject, with a phrase of theirs or its stock name as the `theme`."""
    likeliest = members.loc[chances.index].assign(
        typicality=chances.max(axis=1), subject=chances.idxmax(axis=1)
    )
    belong = mostly_right(likeliest["typicality"].to_numpy(), likeliest["subject"].to_numpy())
    for name, group in likeliest[belong].groupby("subject"):
        if phrase := _phrase(group, subjects):
            yield group.assign(theme=phrase)
        elif group["review"].nunique() >= _FEWEST:
            subject = subjects.fitted.subjects[name]
            yield group.assign(theme=subject.problem if tone == "negative" else subject.praise)


def _with_own_name(group: pd.DataFrame, subjects: Subjects, things: set[str]) -> pd.DataFrame:
    """Named by a phrase that is true of most, or else for the thing that most speak of."""
    if phrase := _phrase(group, subjects):
        return group.assign(theme=phrase)
    word = group["keyword"].iloc[0]
    is_thing = word in things and not claims(word) & _OF_THE_WHOLE
    if not (is_thing and (thing := common_thing(group["text"][:_MOST_HEARD].tolist(), word))):
        return group[:0]
    group = group[group["text"].str.lower().str.contains(word[:5])]
    opening = _CATCH_ALL if group["tone"].iloc[0] == "negative" else "Praise for the"
    enough = group["review"].nunique() >= _FEWEST
    return group.assign(theme=f"{opening} {thing}") if enough else group[:0]


def _phrase(group: pd.DataFrame, subjects: Subjects) -> str:
    is_complaint = group["tone"].iloc[0] == "negative"
    phrase = true_phrase(_heard(group), subjects.proper_nouns, is_complaint=is_complaint)
    return phrase if claims(phrase) - _OF_THE_WHOLE and group["review"].nunique() > 1 else ""


def _heard(group: pd.DataFrame) -> pd.DataFrame:
    """Some of them, with each one's `merit` as their spokesman."""
    heard = group[:_MOST_HEARD]
    # Through the lens only the subject shows, and the whole vector has what is said of it.
    vectors = unpack(heard["vector"].tolist())
    central = vectors @ unit(vectors.sum(axis=0))
    return heard.assign(merit=0.4 * heard["typicality"] + 0.6 * central + 0.5 * heard["plain"])


def _as_quotes(group: pd.DataFrame, said: frozenset[str]) -> pd.Series:
    heard = _heard(group)
    merits = heard["merit"] + [
        0.3 * len(said & claims(text)) / max(len(said), 1) - 0.5 * is_coarse(text)
        for text in heard["text"].tolist()
    ]
    return (merits / 2).clip(0, 1).reindex(group.index, fill_value=0)


def is_broad(problem: str) -> bool:
    """Whether it is named for a whole subject, and so might pass for every complaint of that."""
    everyday = (subject.problem for subject in fitted().subjects.values())
    return problem.startswith(_CATCH_ALL) or problem in everyday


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
