"""Tells which languages reviews are written in."""

import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache

from absq_core.readers.names import vocabulary
from absq_core.readers.wording import joined

# Frequent in English reviews, and not words of the other big languages ("a", "in" and "was" are).
_COMMON_ENGLISH = vocabulary(
    "the and this that with were very not but for you they have had it my our be would will are "
    "too really good great nice best love loved bad awful terrible poor amazing delicious tasty "
    "friendly rude slow lovely food place staff room works there when what from just"
)
# Seldom met in reviews, and taken for their big neighbours' short sentences.
_LOOKALIKES = vocabulary("an br eo fo fy gd gl la lb lg ln nn oc om qu sa se vo wa")
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_SIZE = 400
_SHORTEST_JUDGED = 6  # bytes of letters
_WORTH_A_WORD = 0.1
_SURE, _LIKELY = 0.95, 0.6  # of one text, and of all the unsure ones together
SENTENCE_ENDS = (".", "!", "?", "。", "！", "？", "।")


def languages(texts: Sequence[str]) -> dict[str, float]:
    """Each language's share of the texts that are long enough to judge, largest first."""
    # Drawn at random, since every nth row can fall in with a regular pattern.
    drawn = random.Random(0).sample(range(len(texts)), min(len(texts), _SAMPLE_SIZE))
    sample = [texts[index][:500].lower() for index in drawn]
    judged = [
        one for one in sample if len("".join(_WORD.findall(one)).encode()) >= _SHORTEST_JUDGED
    ]
    # Most files stop here, and save the second that the identifier takes to load.
    if sum(map(_doubt_of_english, judged)) < len(judged) / 10:
        return {"en": 1.0}
    codes = [_language(text, _SURE) for text in judged]
    # A short text fits many languages, but together the unsure ones are enough to go by.
    unsure = " ".join(text for text, code in zip(judged, codes, strict=True) if code is None)
    rest = _language(unsure, _LIKELY) if unsure else None
    counts = Counter(code or rest or "en" for code in codes)
    return {code: count / len(codes) for code, count in counts.most_common()}


def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


def language_list(codes: Iterable[str], conjunction: str) -> str:
    """The first three by name."""
    names = list(map(language_name, codes))
    return joined([*names[:3], "other languages"] if len(names) > 3 else names, conjunction)


def language_warnings(shares: Mapping[str, float], known: Collection[str] = ("en",)) -> list[str]:
    """A warning, if a tenth or more of the reviews are in languages other than the `known`."""
    others = {code: share for code, share in shares.items() if code not in known}
    total = sum(others.values())
    if round(total, 3) < _WORTH_A_WORD:
        return []
    contrast = ", not in English" if list(known) == ["en"] else ""
    return [f"About {total:.0%} of the reviews are in {language_list(others, 'or')}{contrast}."]


def reads_like_a_sentence(text: str) -> bool:
    words = _WORD.findall(text[:500].lower())
    return text.endswith(SENTENCE_ENDS) or not _COMMON_ENGLISH.isdisjoint(words)


def _doubt_of_english(text: str) -> float:
    """Terse English often has no common word, so a short text counts for less."""
    words = _WORD.findall(text)
    if sum(word in _COMMON_ENGLISH for word in words) >= len(words) / 10:
        return 0
    return 1 if len(text.encode()) >= 25 else 0.4


def _language(text: str, least: float) -> str | None:
    code, chance = _identifier()(text)
    return code if chance >= least else None


@cache
def _identifier() -> Callable[[str], tuple[str, float]]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages({code for code in identifier.labels if len(code) == 2} - _LOOKALIKES)
    return identifier.classify
