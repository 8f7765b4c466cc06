"""Training sentences made from others: put under headings, or cut down to lists and scores.

No public set has any of these, yet review sites are full of them.
"""

import random
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from absq_core.corpus import Opinion, Span
from absq_core.inference.plan import Sentence
from absq_core.networks.tokens import Vocabulary
from absq_core.text.headings import Heading
from absq_core.text.quads import Quad
from absq_core.text.scores import sentiment_of
from absq_core.training.examples import Example, Split, examples_from, opinions_of
from absq_core.training.recipe import Recipe

# Each kind as a share of an epoch's sentences. Several times as many are made, to take turns.
_HEADED, _LISTS, _SCORES = 0.1, 0.04, 0.025
_TURNS = 5
_AGAINST_HEADING = 0.12  # praise under "Cons", and the reverse

_LABELS: dict[Heading, tuple[str, ...]] = {
    "pros": ("Pros: ", "Positives: ", "Liked: ", "Good: ", "Vorteile: ", "Плюсы: ", "- ", "• "),
    "cons": ("Cons: ", "Negatives: ", "Disliked: ", "Bad: ", "Nachteile: ", "Минусы: ", "- ", "• "),
}
_SIDES: dict[Heading, str] = {"pros": "positive", "cons": "negative"}
_SCALES = (("{}/5", 5), ("{}/10", 10), ("{} out of 5", 5), ("{} out of 10", 10), ("{} stars", 5))

# These three are scaled by the recipe's `typed`. The last is a share of the sentences, not more.
_EMOJI, _ANSWERS, _CARELESS = 0.03, 0.03, 0.25
_FACES = {"positive": "👍😍❤👌🔥😊🥰👏💯😋🙌🤩😁💕", "negative": "👎😡🤮😠💩😤🤢😞😒🙄🤬😢💔❌"}
_YES = ("Yes", "Yep", "Absolutely", "Definitely", "Oh yes", "Very", "For sure", "You bet", "Always")
_NO = ("No", "Nope", "Not at all", "Not really", "Hardly", "Never", "Far from it", "Nah", "No way")
_NOT_ASKED = {"no", "not", "love", "loved", "like", "liked", "more", "less", "only", "recommend"}
_OPPOSITE = {"positive": "negative", "negative": "positive"}

_Aspect = tuple[str, str]  # its words and its category


def with_variations(split: Split, recipe: Recipe) -> Split:
    if not recipe.encoder.reads_headings:
        return split
    rng = random.Random(recipe.seed)
    pool = [e for e in (*split.train, *split.added) if e.quads and not e.auxiliary]
    weights = [example.repeats for example in pool]
    scale, typed = recipe.data.variations, recipe.data.typed

    def places(share: float) -> list[int]:
        count = _TURNS * share * sum(weights)
        return rng.choices(range(len(pool)), weights, k=int(count))

    made = [headed for place in places(scale * _HEADED) for headed in _headed(pool[place], rng)]
    for make, share in (
        (_list, scale * _LISTS),
        (_scores, scale * _SCORES),
        (_emoji, typed * _EMOJI),
    ):
        for place in places(share):
            # Neighbours share a subject and a language.
            if aspects := _aspects(pool[place : place + 4], recipe)[: rng.randint(1, 4)]:
                made += examples_from([make(aspects, rng)], "variation", recipe)
    for place in places(typed * _ANSWERS):
        made += examples_from(_answered(pool[place : place + 8], recipe, rng), "variation", recipe)
    known = {*split.categories, ""}
    made = [
        replace(example, repeats=1 / _TURNS)
        for example in made
        if all(quad.category in known for quad in example.opinions)
    ]

    def some_careless(examples: Sequence[Example]) -> list[Example]:
        return [_careless(e, rng) if rng.random() < typed * _CARELESS else e for e in examples]

    return replace(
        split, train=some_careless(split.train), added=some_careless([*split.added, *made])
    )


def _careless(example: Example, rng: random.Random) -> Example:
    """Without its stops, and often without its commas, apostrophes and accents as well."""
    is_hasty = rng.random() < 0.5
    marks = ".!。," if is_hasty else ".!。"
    quads = (*example.opinions, *(example.quads or ()))
    spans = [span for quad in quads for span in (quad.aspect, quad.phrase) if span]
    labelled = {place for span in spans for place in range(*span)}
    kept = [i for i, piece in enumerate(example.pieces) if piece.strip(marks) or i in labelled]

    def moved(quad: Quad) -> Quad:
        aspect, phrase = (
            span and Span(kept.index(span.start), kept.index(span.end - 1) + 1)
            for span in (quad.aspect, quad.phrase)
        )
        return quad._replace(aspect=aspect, phrase=phrase)

    pieces = tuple(_plain(example.pieces[i]) if is_hasty else example.pieces[i] for i in kept)
    return replace(
        example,
        pieces=pieces or example.pieces,
        opinions=tuple(map(moved, example.opinions)),
        quads=example.quads and tuple(map(moved, example.quads)),
    )


def _plain(piece: str) -> str:
    letters = unicodedata.normalize("NFD", piece.replace("đ", "d").replace("n't", "nt"))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain if plain.isascii() else piece


def _emoji(aspects: list[_Aspect], rng: random.Random) -> Sentence:
    text, opinions = "", []
    for words, category in aspects[:2]:
        sentiment = rng.choice(list(_FACES))
        named = words if len(aspects) > 1 or rng.random() < 0.5 else ""
        text += " " * bool(text) + named
        aspect = _last(text, named) if named else None
        faces = rng.choice(_FACES[sentiment]) * rng.choice((1, 1, 2, 3))
        text += " " * bool(named) + faces
        opinions.append(Opinion(category, aspect, _last(text, faces), sentiment))
    return Sentence(text, tuple(opinions))


def _answered(
    examples: Sequence[Example], recipe: Recipe, rng: random.Random
) -> Iterator[Sentence]:
    """The first "friendly staff" among the examples, as "friendly staff? No." or the like."""
    for example in examples:
        words = Vocabulary.of(recipe.encoder).words(example.text)
        for aspect, category, phrase, sentiment in example.quads or ():
            if not (aspect and phrase and phrase == (aspect.start - 1, aspect.start)):
                continue
            noun, adjective = (
                "".join(words.pieces[slice(*span)]).strip() for span in (aspect, phrase)
            )
            if sentiment in _OPPOSITE and example.text.isascii() and adjective not in _NOT_ASKED:
                is_denied = rng.random() < 0.6
                answer = rng.choice(_NO if is_denied else _YES)
                question = rng.choice((f"{adjective} {noun}?", f"Was the {noun} {adjective}?"))
                text, start = f"{question} {answer}", question.rindex(noun)
                verdict = _OPPOSITE[sentiment] if is_denied else sentiment
                opinion = Opinion(
                    category, Span(start, start + len(noun)), _last(text, answer), verdict
                )
                yield Sentence(text + rng.choice(("", ".", "!")), (opinion,))
                return


def _headed(example: Example, rng: random.Random) -> Iterator[Example]:
    quads = example.quads or ()
    sentiments = {quad.sentiment for quad in quads}
    fitting = [heading for heading, side in _SIDES.items() if side in sentiments] or list(_SIDES)
    heading = rng.choice(fitting)
    if all(quad.phrase for quad in quads) and rng.random() < _AGAINST_HEADING:
        heading = "cons" if heading == "pros" else "pros"
    if "neutral" in sentiments:  # what is only "okay" and stands under "Cons" is a complaint
        quads = tuple(
            quad._replace(sentiment=_SIDES[heading]) if quad.sentiment == "neutral" else quad
            for quad in quads
        )
    if not example.heading:
        opinions = opinions_of(quads)
        yield replace(example, heading=heading, quads=quads, opinions=opinions, posteriors=())


def _aspects(examples: Sequence[Example], recipe: Recipe) -> list[_Aspect]:
    found: dict[str, str] = {}
    for example in examples:
        words = Vocabulary.of(recipe.encoder).words(example.text)
        for quad in example.opinions:
            if span := words.to_characters(quad.aspect):
                found.setdefault(span.of(example.text), quad.category)
    return list(found.items())


def _list(aspects: list[_Aspect], rng: random.Random) -> Sentence:
    heading = rng.choice(list(_SIDES))
    text = rng.choice(_LABELS[heading]) if rng.random() < 0.6 else ""
    opinions = []
    for place, (words, category) in enumerate(aspects):
        if place:
            text += " and " if words.isascii() and rng.random() < 0.2 else ", "
        text += ("the " if words.isascii() and rng.random() < 0.15 else "") + words
        opinions.append(Opinion(category, _last(text, words), None, _SIDES[heading]))
    return Sentence(text + rng.choice(("", ".")), tuple(opinions), heading)


def _scores(aspects: list[_Aspect], rng: random.Random) -> Sentence:
    (form, top), between = rng.choice(_SCALES), rng.choice((", ", " | ", " ", "; "))
    joint = rng.choice((": ", " - ", " ", ":"))
    text, opinions = "", []
    for words, category in aspects:
        points = rng.randint(1, top) - 0.5 * (rng.random() < 0.15)
        text += (between if text else "") + words
        aspect, score = _last(text, words), form.format(f"{points:g}")
        text += joint + score
        opinions.append(Opinion(category, aspect, _last(text, score), sentiment_of(points, top)))
    return Sentence(text, tuple(opinions))


def _last(text: str, words: str) -> Span:
    return Span(len(text) - len(words), len(text))
