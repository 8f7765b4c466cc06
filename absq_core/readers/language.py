"""Tells whether text is prose, and whether it is English, the models' only language."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from absq_core.corpus import Review
from absq_core.readers.names import vocabulary

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Frequent in English reviews, and not words of the other big languages ("a", "in" and "was" are).
_COMMON_ENGLISH = vocabulary(
    "the and this that with were very not but for you they have had it my our be would will are "
    "too really good great nice best love loved bad awful terrible poor amazing delicious tasty "
    "friendly rude slow lovely food place staff room works there when what from just"
)
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_SIZE = 400
_REAL_SHARE = 0.1
_SHORTEST_JUDGED = 20  # bytes of letters; below that, identification is guesswork
# A list of dishes scores about 0.1 in any language; close relatives split a true score in two.
_LIKELY = 0.4
_RULED_OUT = 1e-4
_NOT_FOREIGN = ("en", "pcm", "zxx")  # terse English passes for Nigerian Pidgin; zxx is no language


def reads_like_a_sentence(text: str) -> bool:
    words = _WORD.findall(text[:500].lower())
    return text.endswith((".", "!", "?", "。")) or not _COMMON_ENGLISH.isdisjoint(words)


def language_warnings(reviews: Sequence[Review]) -> list[str]:
    count = min(len(reviews), _SAMPLE_SIZE)
    # Drawn at random, since every nth row can fall in with a regular pattern.
    sample = random.Random(0).sample(reviews, count)
    doubtful = [text for review in sample if _is_doubtful(text := review.text[:500].lower())]
    # Most files stop here, and never pay for loading the identifier.
    if not doubtful or len(doubtful) < _REAL_SHARE * count:
        return []
    languages = Counter(filter(None, map(_foreign_language, doubtful)))
    share = languages.total() / count
    if share < _REAL_SHARE:
        return []
    codes = ", ".join(code for code, _ in languages.most_common(3))
    return [
        f"About {share:.0%} of the reviews are not in English (language codes: {codes}). The "
        "models know only English, so translate or remove those reviews before trusting the result."
    ]


def _is_doubtful(text: str) -> bool:
    words = _WORD.findall(text)
    english = sum(word in _COMMON_ENGLISH for word in words)
    return len("".join(words).encode()) >= _SHORTEST_JUDGED and english < len(words) / 10


def _foreign_language(text: str) -> str | None:
    ranking = _identifier().rank(text)
    language, probability = ranking[0]
    foreign = probability >= _LIKELY or dict(ranking)["en"] < _RULED_OUT
    return language if foreign and language not in _NOT_FOREIGN else None


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
