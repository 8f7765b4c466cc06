"""Naming a theme with a short whole phrase from its own reviews, in any script."""

from collections import Counter
from collections.abc import Collection
from itertools import dropwhile

import pandas as pd
import regex

from absq_core.categories.themes.wording import cut_at_word, unquoted

# Of a theme's clauses, that have each word of its name, and that have the chief one.
_SHARED, _MOSTLY = 0.3, 0.45
_COLUMNS = ["text", "phrase", "merit", "is_cut"]
_IDEAL_WORDS = 3, 6
_UNFIT = 0.3  # the cost of faults that no name may have
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Thai}{1,4}|[\w'’-]+")
_GRAMMAR = regex.compile(
    r"the|an?|and|or|is|was|are|were|be|been|being|it|its|it['’]s|to|of|in|on|for|with|at|i|we|my"
    r"|our|they|this|that|have|had|has|very|so|as|there|you|not|do|does|did|too|me"
    r"|(?:do|does|did|is|was|are|were|ca|wo|[cw]ould|should|has|have|had)n['’]?t"
)
# These turn up in aspects ("set up", "this one"), and are no thing.
_NO_NOUN = regex.compile(
    r"up|down|out|off|over|back|away|by|from|about|thru|through|all|any|some|other|one|these|those"
    r"|your|their|his|her|them|no|new|more|people|online"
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
# Words that are true of any complaint, or of any praise.
_BAD = "poor|bad|lacking|problems?|issues?|terrible|awful|horrible|worst|subpar|disappointing"
_GOOD = "good|great|nice|excellent|love|best|amazing|awesome|wonderful"
_MILD = regex.compile(
    rf"{_BAD}|{_GOOD}|could|better|quite|pretty|quality|usually|always|often|extremely|kept|keeps"
)
_JUDGING = regex.compile(rf"\b(?:{_BAD}|is|was|are|were|too|very|kept|keeps|stopped)\b", regex.I)
_COARSE = (
    r"[@#\\<>\p{Extended_Pictographic}]|www\.|://|\.com\b|\w\*|\b(?:f+u+c*k|shit|bitch|crap|damn"
    r"|suck|ass(?:hole)?s?\b|piss|wtf|retard|ghetto|idiot|stupid|moron|nigg|fag|whore|slut|cunt"
    r"|dumb|hell\b|schei(?:ß|ss)|merde|mierda)"
)
# What keeps a phrase from standing alone as a heading, and what each fault costs it.
_FAULTS = {
    _COARSE: _UNFIT,
    r"^(?:if|when|while|which|who|where|what|why|how|to|for|with|of|in|on|at|as|like|after|unless"
    r"|until|that|has|(?:i\s)?tried|is|was|are|were|be|been|not only|especially)\b": 0.3,
    r"\b(?:the|an?|and|or|but|to|of|for|with|is|was|are|were|that|my|our|very|so|i|we|when|if|no"
    r"|not|have|has|\w+n['’]t)$": 0.5,
    r"\b(?:i|we|me|us|my|our|you|your)\b": 0.1,
    r"\b(?:he|she|him|her|his)\b|^(?:they|i|we)\b": _UNFIT,
    r"\b(?:it|they|them|this|that|these|those|one)\b": 0.1,
    r"[,:;()/\"“”?!]|\.\S|\.\s|\s-|-\s|\w'\s|\b(?:that|then|who|which)\b": 0.2,
    r"\d|\b(?:issues?|problems?)\b": _UNFIT,
    r"\b(?:worst|worse|ever|hate|pathetic|horrible|disgusting)\b|(\p{L})\1\1": 0.1,
    r"\b(?:buy|recommend|stars?|disappoint\w*|wish|please|avoid|thought|waste|again)\b": 0.25,
}
_PATTERNS = [(regex.compile(fault, regex.IGNORECASE), cost) for fault, cost in _FAULTS.items()]
_SHOUT = regex.compile(r"\p{Lu}{4}")  # too long for "TV" or "USB"
_PRAISING = regex.compile(rf"\b(?:{_GOOD})\b", regex.IGNORECASE)
_DENYING = regex.compile(
    r"\b(?:not?|never|could|should)\b|(?:n['’]|(?:do|[sd]|ca|wo)n)t\b", regex.IGNORECASE
)


def true_phrase(members: pd.DataFrame, nouns: Collection[str], *, is_complaint: bool) -> str:
    """The best short, whole phrase that claims only what many of these clauses say, if any does.

    `members` has each clause's `text`, its `merit` as a spokesman, whether it `is_cut` from a
    longer run of words, and its opinion's `phrase`. `nouns` are proper nouns, in lower case.
    """
    counts = Counter(word for text in members["text"].tolist() for word in claims(text))
    denials = sum(bool(_DENYING.search(text)) for text in members["text"].tolist())
    least = max(_SHARED * len(members), 2 + (len(members) > 5))
    found = []
    for text, phrase, merit, is_cut in members[_COLUMNS].to_numpy():
        for name, cost in ((_trimmed(text), 0.15 * is_cut), (_trimmed(phrase), 0.1)):
            shared = [counts[word] for word in claims(name)]
            if not shared or min(shared) < least or max(shared) < _MOSTLY * len(members):
                continue
            # "Did not have a sign" is untrue of clauses that share only the sign.
            if _DENYING.search(name) and not _PRAISING.search(name) and denials < 1.5 * least:
                continue
            faults = cost + _faults(name, nouns)
            if faults < _UNFIT and _judges(name, is_complaint=is_complaint):
                found.append((round(merit + 0.3 * sum(shared) / len(members) - faults, 3), name))
    return cut_at_word(unquoted(max(found)[1])) if found else ""


def common_thing(texts: list[str], word: str) -> str:
    """The word, with the next if they go together ("drive thru"). Nothing unless most have it."""
    uses = [own for text in texts if word in (own := _WORD.findall(text.lower()))]
    if len(uses) < _MOSTLY * len(texts) or _NO_NOUN.fullmatch(word):
        return ""
    after = Counter([*own, ""][own.index(word) + 1] for own in uses)
    usual = [one for one, count in after.items() if count > max(len(uses) / 2, 2) and claims(one)]
    return " ".join([word, *usual])


def bare_thing(aspect: str, nouns: Collection[str]) -> str:
    """Without its article. Nothing if it has no noun but those of `nouns`, as "the dot" may."""
    words = list(dropwhile(is_grammar, aspect.split()))
    has_noun = any(word not in nouns and not _NO_NOUN.fullmatch(word) for word in words)
    return unquoted(" ".join(words)) * has_noun


def claims(text: str) -> frozenset[str]:
    """The stems of the words that say something in particular."""
    words = (word for word in _WORD.findall(text.lower()) if not is_grammar(word))
    return frozenset(word[:5].rstrip("s") for word in words if not _MILD.fullmatch(word))


def _judges(name: str, *, is_complaint: bool) -> bool:
    """Whether it gives its verdict: "Light bulb" gives none, and "Good smart hub" the wrong one."""
    is_denied, is_praise = bool(_DENYING.search(name)), bool(_PRAISING.search(name))
    if is_praise or is_denied:
        return is_denied == is_complaint
    return bool(_JUDGING.search(name)) or not name.isascii()


def _faults(name: str, nouns: Collection[str]) -> float:
    words, (fewest, most) = _WORD.findall(name.lower()), _IDEAL_WORDS
    if len(words) < 2 or any(regex.sub(r"['’]s?$", "", word) in nouns for word in words):
        return _UNFIT
    length = 0.05 * max(fewest - len(words), 0) + 0.05 * max(len(words) - most, 0)
    return length + sum(cost for fault, cost in _PATTERNS if fault.search(name))


def is_coarse(text: str) -> bool:
    return bool(_PATTERNS[0][0].search(text))


def is_grammar(word: str) -> bool:
    return bool(_GRAMMAR.fullmatch(word))


def _trimmed(text: str) -> str:
    name = _PADDING.sub("", _LEAD_IN.sub("", " ".join(text[:300].split())))
    is_shouted = sum(word[0].isupper() for word in name.split()[1:]) > name.count(" ") / 2
    name = name.lower() if is_shouted or _SHOUT.search(name) else name
    return name[:1].upper() + name[1:]
