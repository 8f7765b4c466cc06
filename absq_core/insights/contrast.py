"""The two shares that a finding sets side by side."""

from absq_core.analysis import Analysis
from absq_core.insights.tally import Measure


def contrast(
    one: Analysis, other: Analysis, category: str, measure: Measure
) -> tuple[str, float, float]:
    """The negative share of each, unless it is mostly the positive share that differs."""
    if measure == "reviews":
        here, there = (own.complaints(None, [category])["estimate"][0] for own in (one, other))
        return "negative", here, there
    here, there = (own.estimate(["Recommended"], category)["estimate"] for own in (one, other))
    if abs(here[0] - there[0]) > 2 * abs(here[2] - there[2]):
        return "positive", here[0], there[0]
    return "negative", here[2], there[2]
