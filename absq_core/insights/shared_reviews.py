"""Two files that hold some of the same reviews, which would hide how they differ."""

from collections.abc import Mapping
from typing import NamedTuple

from absq_core.analysis import Analysis
from absq_core.analysis.adding.overlap import overlap
from absq_core.analysis.adding.rows import is_telling
from absq_core.readers.wording import counted

# Short texts such as "Good" are alike in any two files, unless this many each occur just once.
_FEWEST_RARE_TEXTS = 5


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
