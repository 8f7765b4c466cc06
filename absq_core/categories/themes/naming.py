"""Naming a theme with a short whole phrase from its own reviews, in any script."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
import regex

from absq_core.categories.themes.wording import shortened

_CANDIDATES = 50  # of a theme's clauses, the most typical
_COLUMNS = ["text", "phrase", "merit", "is_cut"]
_IDEAL_WORDS = 3, 6
_UNFIT = 1.0  # the cost of a fault that no name may have
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Thai}{1,4}|[\w'’-]+")
_GRAMMAR = regex.compile(
    r"the|an?|and|or|is|was|are|were|be|been|being|it|its|it['’]s|to|of|in|on|for|with|at|i|we|my"
    r"|our|they|this|that|have|had|has|very|so|as|there|you|not|do|does|did|\w+n['’]?t|too|me"
)
_LEAD_IN = regex.compile(
    r"""^(?:[^\p{L}\p{N}$€£@\#]+ | \d[.)]\s
    | (?:and|but|or|so|also|then|plus|however|unfortunately|sadly|overall|honestly|just|even|now|yet
       | still|again|because|since|although|though|actually|basically|the|my|our|their|being
       | i\s(?:think|feel|felt|thought|found|guess)(?:\sthat|\slike)?
       | there\s(?:was|were|is|are)(?=\sno\s) | it(?:['’]s|\sis|\swas)(?=\s(?!been)\w+\s)
       | it(?=\s(?!has|had)\w+\s) | an?(?!\s(?:lot|bit|little|few))
       | und|aber|leider|der|die|das|pero|mais)[\s,]+)+""",
    regex.VERBOSE | regex.IGNORECASE,
)
_PADDING = regex.compile(
    r"(?:[^\p{L}\p{M}\p{N}%]+|\s(?:though|too|as well|either|at all|etc|tho|here|lol))+$"
    r"|\s(?:also|really|just|actually|kind of|kinda)\b",
    regex.IGNORECASE,
)
# The stems of verdicts that are true of any complaint, or of any praise.
_MILD = regex.compile("poor|bad|lacki|probl|issue|good|great|could|bette|quite|terri|nice|excel")
_COARSE = (
    r"[@#\\<>\p{Extended_Pictographic}]|www\.|://|\.com\b|\w\*|\b(?:f+u+c*k|shit|bitch|crap|damn"
    r"|suck|ass(?:hole)?s?\b|piss|wtf|retard|ghetto|idiot|stupid|moron|nigg|fag|whore|slut|cunt"
    r"|dumb|hell\b|schei(?:ß|ss)|merde|mierda)"
)
# What keeps a phrase from standing alone as a heading, and what each fault costs it.
_FAULTS = {
    _COARSE: _UNFIT,
    r"^(?:if|when|while|which|who|where|what|why|how|to|for|with|of|in|on|at|as|like|after|unless"
    r"|until|that|(?:i\s)?tried|is|was|are|were|be|been|not only|especially)\b": 0.3,
    r"\b(?:the|an?|and|or|but|to|of|for|with|is|was|are|were|that|my|our|very|so|i|we|when|if|no"
    r"|not|have|has|\w+n['’]t)$": 0.5,
    r"\b(?:i|we|me|us|my|our|you|your)\b": 0.1,
    r"\b(?:he|she|him|her|his)\b": 0.3,
    r"\b(?:it|they|them|this|that|these|those|one)\b": 0.1,
    r"[,:;()/\"“”?!]|\.\S|\.\s|\s-|-\s|\w'\s|\b(?:that|then|who|which)\b": 0.2,
    r"\d": 0.12,
    r"\b(?:worst|worse|ever|hate|pathetic|horrible|disgusting)\b|(\p{L})\1\1": 0.1,
    r"\b(?:buy|recommend|stars?|disappoint\w*|wish|please|avoid|thought|waste|again)\b": 0.25,
}
_PATTERNS = [(regex.compile(fault, regex.IGNORECASE), cost) for fault, cost in _FAULTS.items()]
# A complaint that is called "Good smart hub" has lost what came after it.
_PRAISING = regex.compile(
    r"\b(?:good|great|nice|excellent|love|best|delicious)\b", regex.IGNORECASE
)
_DENYING = regex.compile(r"\b(?:not?|never|could|should)\b|n['’]?t\b", regex.IGNORECASE)
_LATIN = regex.compile(r"\p{Latin}")


def best_name(
    members: pd.DataFrame, nouns: Collection[str], taken: Collection[str], *, is_complaint: bool
) -> tuple[str, float]:
    """The phrase that is typical of these clauses, short and whole, and its merit. Or nothing.

    `members` has each clause's `text`, its `merit` as a spokesman, whether it `is_cut` from a
    longer run of words, and its opinion's `phrase`. `nouns` are proper nouns and `taken` other
    themes' names, in lower case.
    """
    best = members.round({"merit": 3}).sort_values(["merit", "text", "phrase"], ascending=False)
    texts = best["text"][: 5 * _CANDIDATES].tolist()
    counts = Counter(stem for text in texts for stem in stems(text))
    is_latin = 2 * sum(bool(_LATIN.search(text)) for text in texts) >= len(texts)
    found = []
    for text, phrase, merit, is_cut in best[_COLUMNS][:_CANDIDATES].to_numpy():
        for name, cost in ((_trimmed(text), 0.25 * is_cut), (_trimmed(phrase), 0.12)):
            if name.lower() in taken or (faults := _faults(name, nouns)) >= _UNFIT:
                continue
            truth = _truth(stems(name), counts, len(texts))
            truth -= is_complaint and bool(_PRAISING.search(name)) and not _DENYING.search(name)
            # In a file of several languages, most readers cannot read a name in the rarer script.
            is_foreign = bool(_LATIN.search(name)) != is_latin
            found.append((round(merit + truth - cost - faults - 0.3 * is_foreign, 3), name))
    merit, name = max(found, default=(-np.inf, ""))
    return shortened(name), merit


def _truth(words: list[str], counts: Counter[str], members: int) -> float:
    """A name speaks for all, so its words should be the other members' too, or claim little."""
    claims = [word for word in words if not _MILD.fullmatch(word)]
    if not claims:
        return -0.3
    support = np.sqrt([max(counts[word] - 1, 0) / members for word in claims])
    doubt = min(0.02 * members, 0.15) * (1 - support / 0.4).clip(0).sum()
    return 0.4 * support.max() + 0.3 * np.sort(support)[-2:-1].sum() - doubt


def _faults(name: str, nouns: Collection[str]) -> float:
    words, (fewest, most) = _WORD.findall(name.lower()), _IDEAL_WORDS
    if len(words) < 2 or any(regex.sub(r"['’]s?$", "", word) in nouns for word in words):
        return _UNFIT
    length = 0.13 * max(fewest - len(words), 0) + 0.05 * max(len(words) - most, 0)
    return length + sum(cost for fault, cost in _PATTERNS if fault.search(name))


def is_coarse(text: str) -> bool:
    return bool(_PATTERNS[0][0].search(text))


def is_grammar(word: str) -> bool:
    return bool(_GRAMMAR.fullmatch(word))


def stems(text: str) -> list[str]:
    return sorted({word[:5] for word in _WORD.findall(text.lower()) if not is_grammar(word)})


def _trimmed(text: str) -> str:
    name = _PADDING.sub("", _LEAD_IN.sub("", " ".join(text[:300].split())))
    is_shouted = sum(word[0].isupper() for word in name.split()[1:]) > name.count(" ") / 2
    name = name.lower() if is_shouted else name
    return name[:1].upper() + name[1:]
