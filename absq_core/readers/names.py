"""What a column's name says about the part it plays."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


TEXT = vocabulary(
    "review reviewtext text txt comment feedback body content sentence opinion remark verbatim "
    "testimonial snippet tweet evaluation"
)
WEAK_TEXT = vocabulary(
    "message description caption note answer response experience suggestion complaint thought "
    "detail reason post quote"
)
TITLE = vocabulary("title headline heading summary subject")
LIKED = vocabulary("like liked positive pro good best enjoy enjoyed love loved advantage")
DISLIKED = vocabulary(
    "dislike disliked negative con bad worst least improve improvement better disadvantage"
)
REPLY = vocabulary("reply replied owner management manager host seller developer merchant")
# The customer's in a survey, but the owner's beside a review.
MAY_BE_A_REPLY = vocabulary("response resp responded responder answer answered")
COPY = vocabulary(
    "translated translation clean cleaned processed preprocessed lemmatized stemmed tokenized "
    "normalized lower html original"
)
PERSON = vocabulary(
    "reviewer author user username customer guest member respondent recipient profile client "
    "visitor consumer email nickname first last ip phone"
)
# What is being reviewed, and where. A JSON file's enclosing record is named "parent",
# and a workbook with a sheet per branch gets a "Sheet" column.
SUBJECT = vocabulary(
    "restaurant hotel branch store shop outlet venue property site location place business "
    "product item listing app company brand model parent sheet"
)
AREA = vocabulary("city town region area country state district neighborhood neighbourhood market")
ID = vocabulary("id rid uuid guid uid key identifier asin")
LINK = vocabulary("url link uri href image img photo picture avatar thumbnail")
DATE = vocabulary(
    "date time datetime timestamp created published posted submitted recorded reviewed written "
    "visited at when day month"
)
RATING = vocabulary("rating star score overall rate rated nps grade note")
LABEL = vocabulary("aspect target term category polarity sentiment label from to start end")
_FILLER = vocabulary("the of full raw main free open ended published verified value en english")
_KNOWN = vocabulary("name type number count address source your example").union(
    *(TEXT, WEAK_TEXT, TITLE, LIKED, DISLIKED, REPLY, COPY, PERSON, SUBJECT, AREA, ID, LINK),
    *(DATE, RATING, LABEL, _FILLER),
)
_IES = re.compile(r"(?<=\w\w)ies$")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_PROMPT = re.compile(
    r"\b(please|tell us|describe|anything else|any (\w+ )?(comments|feedback|suggestions)"
    r"|open-ended)\b|^\W*(\w+\W+)?(what|how|why|which|is there|do you)\b.*\b(your?|we|our|us)\b"
    r"|(お聞かせ|教えて|ご?記入|お書き)ください",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The singular, lower-case words of a name: reviewTexts, REVIEW_TEXT and Review text agree."""
    words = re.findall(r"[^\W\d_]+", _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:300])))
    return tuple(
        word if word in ("nps", "pos") else re.sub(r"(?<=\w\w[^su])s$", "", _IES.sub("y", word))
        for word in _in_english(words)
    )


def _in_english(words: list[str]) -> list[str]:
    """With the words that the glossary knows translated, and the head word last."""
    head_last, head_first, stem = _glossary()
    if any(head_first.get(word, "the") != "the" for word in words):
        words = [head_first.get(word, word) for word in reversed(words)]
    translated = []
    for word in words:
        parts = stem.findall(word)
        is_compound = word not in _KNOWN and not stem.sub("", word)
        translated += [head_last[part] for part in parts] if is_compound else [word]
    return translated


@cache
def _glossary() -> tuple[dict[str, str], dict[str, str], re.Pattern[str]]:
    tables = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text(encoding="utf-8"))
    last, first = (
        {word: english for english, words in table.items() for word in _plain(words).split()}
        for table in (tables["head_last"], tables["head_first"])
    )
    stems = "|".join(sorted(last, key=len, reverse=True))
    return last, first, re.compile(f"({stems})(?:(?<=ung|ion)s)?")


def _plain(text: str) -> str:
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def length_in_words(text: str) -> float:
    """Chinese, Japanese and Thai leave no spaces, and have about two characters to a word."""
    return max(len(text.split()), len(_UNSPACED.findall(text)) / 2)


def mentions(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(name))


def head_of(name: str) -> str:
    """The word that says what a column is: a review_date is a date, as is a "Date of review"."""
    words = words_of(re.sub(r"\(.*\)\s*$|\[.*\]\s*$", "", name) or name)
    words = (*words[:1], *takewhile(lambda word: word not in ("of", "for"), words[1:]))
    return next((word for word in reversed(words) if word not in _FILLER), "")


def is_prompt(name: str) -> bool:
    """Whether a name is a survey's question."""
    asks = re.search(r"\w ?\?(\W|$)|[？؟]", name) and length_in_words(name) > 2
    return bool(asks) or asks_the_customer(name) or words_of(name) == ("why",)


def asks_the_customer(text: str) -> bool:
    """Stricter than `is_prompt`, for a line that may be a review's own rhetorical question."""
    return _PROMPT.search(text[:300]) is not None


def is_reply(name: str) -> bool:
    return mentions(name, REPLY) and not is_prompt(name)


def is_text_name(name: str) -> bool:
    return head_of(name) in TEXT and not is_reply(name)


def is_usual_name(cell: str) -> bool:
    """Whether a cell is made only of the words that headers are made of, or asks the customer."""
    if cell.rstrip().endswith("?") and asks_the_customer(cell):
        return True
    if len(cell) > 50 or re.search(r"([.!。！]| \d+)\s*$", cell):  # "Store 11" is a value
        return False
    words = words_of(cell)
    return 0 < len(words) <= 4 and _KNOWN.issuperset(words)


def group_key(value: str) -> str:
    """The same for "Harbour", "HARBOUR" and "harbour."."""
    return name_key(value).rstrip(".")


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
