"""Headings such as "Cons:", and columns such as "disliked": evidence about what stands under them.

Under one, a bare "breakfast" is an opinion. A model learns how far to trust them.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from absq_core.corpus import Span

Heading = Literal["pros", "cons"]

_PROS = (
    "pros|pro's|positives|pluses|plusses|upsides?|advantages|strengths|likes|plus points|"
    "good points|vorteile?|positives|ventajas|lo bueno|lo mejor|avantages|points? forts?|"
    "points? positifs?|les plus|prós|vantagens|pontos positivos|vantaggi|pregi|voordelen|"
    "pluspunten|zalety|plusy|fördelar|fordele|artıları?|kelebihan|ưu điểm|"
    "плюсы|достоинства|преимущества|"
    "优点|優點|良い点|良かった点|メリット|長所|장점|좋은 ?점|ข้อดี|फायदे|المميزات|الإيجابيات"
)
_CONS = (
    "cons|con's|negatives|minuses|downsides?|drawbacks?|disadvantages|weaknesses|dislikes|disliked|"
    "bad points|nachteile?|kontra|contras|desventajas|lo malo|lo peor|inconvénients|"
    "points? faibles?|points? négatifs?|les moins|desvantagens|pontos negativos|svantaggi|difetti|"
    "nadelen|minpunten|wady|minusy|nackdelar|ulemper|eksileri?|kekurangan|nhược điểm|минусы|"
    "недостатки|缺点|缺點|悪い点|悪かった点|デメリット|短所|"
    "단점|아쉬운 ?점|ข้อเสีย|नुकसान|العيوب|السلبيات"
)
# These are also ordinary words, so they head a list only where a sentence starts.
_WEAK_PROS = r"pro|plus|positive?|(?:the )?good|(?:what )?(?:i |we )?(?:liked?|loved?)|\+"
_WEAK_CONS = (
    r"con|contra|contro|minus|negative?|(?:the )?(?:bad|ugly)|"
    r"(?:what )?(?:i |we )?(?:did ?n[o'’]t like|do ?n[o'’]t like|disliked?)|-"
)
_ENDINGS = "overall|verdict|summary|conclusion|bottom line|update|edit|tips?|note|fazit|комментарий"
_ANY_PROS, _ANY_CONS = f"{_PROS}|{_WEAK_PROS}", f"{_CONS}|{_WEAK_CONS}"
_START = r"(?:^|(?<=[.!?;|。] )|(?<=[.!?;|。]))"
_LABEL = re.compile(
    rf"""(?:{_START}[ \t*#]*(?:(?P<pros>{_ANY_PROS})|(?P<cons>{_ANY_CONS})|{_ENDINGS})"""
    r"""[ *]*(?:[:：]|(?<=\w)(?:[ ]?[-–—]+(?=\s)(?<=s[ -]-)|(?<=s)[ \t\r]*(?=\n)))"""
    rf"""|(?<![^\W\d_])(?<!and )(?<!no )(?:(?P<pros_anywhere>{_PROS})|(?P<cons_anywhere>{_CONS}))"""
    r""" ?[:：]|(?P<gap>\n[ \t\r]*\n)(?![ \t]*[-–•*+\d]))""",
    re.IGNORECASE | re.MULTILINE,
)
_PROS_COLUMN = re.compile(
    rf"\b(?:{_PROS}|pro|positi\w+|liked|praise|(?:you|u) (?:like|enjoy|love)|went well|"
    r"do (?:well|best)|best (?:thing|part)|favou?rite|gefallen)\b"
)
_CONS_COLUMN = re.compile(
    rf"\b(?:{_CONS}|con|contra|negati\w+|dislike|complaints?|least|improve\w*|do better|"
    r"be better|went wrong|(?:not|didn t|don t) (?:you )?(?:like|enjoy)d?|"
    r"(?:(?:would|should|could) (?:you|we)|(?:you|we) (?:would|should|could)) (?:change|fix|add)|"
    r"to (?:change|fix)|(?:have done|done|do) (?:better|differently)|(?:s|is|was) missing|worst|"
    r"frustrat\w+|nicht gefallen|verbesser\w+|besser machen|mejorar\w*|amélior\w+|migliorar\w+|"
    r"melhorar\w*|verbeter\w+|улучшить)\b"
)
_QUESTION_COLUMN = re.compile(r"question|prompt|frage|pregunta|pergunta|domanda|vraag|вопрос", re.I)
_MOST_QUESTIONS = 50
_BOTH = re.compile(r"\b(?:and|or|und|oder|y|et|ou)\b")


class Section(NamedTuple):
    span: Span
    heading: Heading | None
    body: int  # where its label ends


@lru_cache
def column_heading(name: str) -> Heading | None:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    against = _CONS_COLUMN.search(words)
    rest = _CONS_COLUMN.sub("", words)
    if against and _PROS_COLUMN.search(rest) and (_BOTH.search(rest) or len(rest.split()) == 1):
        return None
    return "cons" if against else "pros" if _PROS_COLUMN.search(words) else None


def is_question_column(name: str, values: Collection[str]) -> bool:
    """Whether a column holds the question that each row answers, and some of them take a side."""
    if len(values) > _MOST_QUESTIONS or not any(column_heading(str(value)) for value in values):
        return False
    asking = sum(str(value).rstrip().endswith("?") for value in values)
    return bool(_QUESTION_COLUMN.search(name)) or asking > len(values) / 2


def sections(text: str, default: Heading | None = None) -> list[Section]:
    """The whole text, in stretches that each stand under one heading or, with `default`, none."""
    found = [Section(Span(0, len(text)), default, 0)]
    for label in _LABEL.finditer(text):
        heading = {"pros": "pros", "cons": "cons"}.get((label.lastgroup or "")[:4], default)
        last = found[-1]
        is_empty = not text[last.body : label.start()].strip()
        if label.lastgroup == "gap" and (is_empty or last.heading == default):
            continue
        found[-1] = last._replace(span=Span(last.span.start, label.start()))
        found.append(Section(Span(label.start(), len(text)), heading, label.end()))  # type: ignore[arg-type]
    return [section for section in found if section.span.of(text).strip()]
