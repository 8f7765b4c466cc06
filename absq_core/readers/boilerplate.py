"""Removes what review sites write into a review's cell, which a model would take for opinions."""

import re

# Booking.com's stand-ins for a box left empty.
_PLACEHOLDERS = frozenset(
    {
        "No Negative",
        "No Positive",
        "There are no comments available for this review",
        "This guest didn't leave a comment.",
    }
)
_TRANSLATED = "(Translated by Google)"
_ORIGINAL = re.compile(r"\s\(Original\)\s")


def customers_words(cell: str) -> str:
    """A review once: Google gives both its English and its original, in either order."""
    if cell in _PLACEHOLDERS:
        return ""
    if _TRANSLATED not in cell:
        return cell
    before, _, after = cell.partition(_TRANSLATED)
    return _ORIGINAL.split(after)[0].strip() or before.strip()
