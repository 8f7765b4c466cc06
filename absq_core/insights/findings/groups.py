"""The finding that says which group falls behind."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import BLANK
from absq_core.insights.findings.finding import Finding, contrast
from absq_core.insights.tables.complaints import complaints
from absq_core.insights.tables.groups import against_the_rest, only_group, split_by
from absq_core.insights.tables.parts import TALLIES, Measure
from absq_core.insights.tables.significance import BETTER, TOO_FEW, WORSE, shrunken_scores, verdicts
from absq_core.insights.wording import column_noun, kept_apart, percent, subject, upper


def where(analysis: Analysis, by: str, categories: Sequence[str]) -> Iterator[Finding]:
    """The group that is really worst at the first category, or failing that at another."""
    partition, names = split_by(analysis, by)
    if len(names) < 2:
        return
    tallies = {
        measure: {name: add_up([partition], name, len(names)) for name in analysis.categories}
        for measure, add_up in TALLIES.items()
    }
    tests = {measure: against_the_rest(own) for measure, own in tallies.items()}
    for category in categories:
        for measure in TALLIES:
            worse = verdicts(tests[measure][category]) == WORSE
            named = np.flatnonzero(worse & (np.array(names) != BLANK))
            if len(named):
                scores = pd.Series(shrunken_scores(tallies[measure][category]), names)
                if measure == "reviews" and len(named) > 1:
                    scores = complaints(analysis, by, [category]).set_index("group")["score"]
                group = str(scores[[names[part] for part in named]].idxmin())
                yield _behind(analysis, by, group, category, measure, int(worse.sum()))
                return
    first = categories[0]
    results = {measure: verdicts(own[first]) for measure, own in tests.items()}
    seen = {verdict for own in results.values() for verdict in own}
    if seen - {TOO_FEW} and WORSE not in seen:
        ahead = np.array(names)[results["reviews"] == BETTER].tolist()
        yield _level(by, first, ahead)


def _level(by: str, category: str, ahead: list[str]) -> Finding:
    text = f"No {column_noun(by)} draws more complaints about {subject(category)} "
    text += "than chance would explain"
    if not ahead:
        text += ". A real gap can take more reviews to show."
    elif len(ahead) == 1:
        text += f". {_named(by, ahead[0])} draws clearly fewer."
    else:
        text += f", and {len(ahead):,} draw clearly fewer."
    title = "No group is clearly behind"
    return Finding("group", "neutral", title, text, category, by=by, measure="reviews")


def _named(by: str, group: str) -> str:
    """A bare number, such as a rating or a shop's code, does not say what it is."""
    return kept_apart(
        group if any(map(str.isalpha, group)) else f"{upper(column_noun(by))} {group}"
    )


def _behind(
    analysis: Analysis, by: str, group: str, category: str, measure: Measure, count: int
) -> Finding:
    own = only_group(analysis, by, group)
    sentiment, here, everywhere = contrast(own, analysis, category, measure)
    who = _named(by, group)
    if measure == "reviews":
        figure = f"{percent(here)} of its {len(own.reviews):,} reviews complain of it"
    else:
        figure = f"{percent(here)} of the opinions on it there are {sentiment}"
    text = f"{who} falls behind on {subject(category)}: {figure}, "
    text += f"against {percent(everywhere)} overall. "
    if count > 1:
        text += f"It is one of {count:,} that are behind by more than chance."
    else:
        text += "The gap is more than chance."
    title = f"Look at: {who}"
    return Finding("group", "bad", title, text, category, "negative", by, group, measure=measure)
