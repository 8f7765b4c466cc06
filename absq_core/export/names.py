"""Names for downloads."""

import re
import unicodedata

_MOST_BYTES = 120
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def file_name(*parts: str, suffix: str) -> str:
    """A name that is safe on any system: ("My reviews.csv", "report") gives My-reviews-report.html.

    The first part may be a file's name or path, whose folder and extension are dropped.
    """
    first = re.sub(r"^.*[/\\]|\.\w{1,5}$", "", parts[0], flags=re.DOTALL) if parts else ""
    words = [_words(part) for part in (first, *parts[1:])]
    # Each part is cut alone, so that a long first one cannot make two downloads share a name.
    room = _MOST_BYTES // len(words)
    cut = [word.encode()[:room].decode(errors="ignore").strip("-") for word in words]
    stem = "-".join(filter(None, cut)) or "absq"
    if _WINDOWS_DEVICES.fullmatch(stem):
        stem = f"absq-{stem}"
    return f"{stem}.{_words(suffix)}"


def _words(text: str) -> str:
    # Letters, their marks and digits, of any script.
    kept = (
        character if unicodedata.category(character)[0] in "LMN" or character == "_" else " "
        for character in unicodedata.normalize("NFKC", text)
    )
    return "-".join("".join(kept).split())
