"""The default extractor: tag aspects and opinions, then judge every pair, in one encoder pass."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, gelu

from absq_core.categories.codes import parts
from absq_core.corpus import SENTIMENTS, Span
from absq_core.models.specs import Thresholds
from absq_core.networks.encoder import WordStates
from absq_core.networks.tagging import TAGS, likely_spans, tags_of
from absq_core.text.quads import Quad

_WIDTH = 256
# A pair holds a copy of its sentence, and a long one has a hundred pairs, so they take turns.
_PAIRS_A_SENTENCE = 12
_UNKNOWN = -100  # the label that cross_entropy ignores
# Pairs are told apart by order and by distance, in these bands of words between their starts.
_DISTANCES = (-16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 5, 8, 16)


class _Pair(NamedTuple):
    sentence: int
    aspect: Span | None
    phrase: Span | None


class Lesson(NamedTuple):
    """What a sentence teaches the extractor. A quad's category is empty where it is unknown."""

    quads: Sequence[Quad]
    auxiliary: bool = False
    marks_phrases: bool = True  # if not, a phrase of None is unknown, not implicit
    marks_aspects: bool = True  # the same for an aspect


class Candidate(NamedTuple):
    """A possible quadruple, with the probability of each thing that must hold for it."""

    quad: Quad
    spans: float
    pairing: float
    labels: float


class Candidates(NamedTuple):
    opinionated: float  # the probability that the sentence holds any opinion
    quads: list[Candidate]


class _Judgement(NamedTuple):
    """Logits, per pair."""

    valid: Tensor
    category: Tensor
    sentiment: Tensor


class OnePassExtractor(nn.Module):
    membership: Tensor

    def __init__(self, encoder_width: int, categories: Sequence[str]) -> None:
        super().__init__()
        self.categories = list(categories)
        self.dropout = nn.Dropout(0.15)
        # Added to sentences from an auxiliary set, to absorb its other labelling habits.
        self.auxiliary = nn.Parameter(torch.zeros(encoder_width))
        self.tag_hidden = nn.Linear(encoder_width, _WIDTH)
        self.tag = nn.Linear(_WIDTH, 2 * len(TAGS))
        self.opinionated = nn.Linear(encoder_width, 1)
        self.aspect = _SpanVector(encoder_width)
        self.phrase = _SpanVector(encoder_width)
        self.context = nn.Linear(encoder_width, _WIDTH)
        self.distance = nn.Embedding(len(_DISTANCES) + 4, _WIDTH)
        nn.init.normal_(self.distance.weight, std=0.1)
        self.pair = nn.Linear(4 * _WIDTH, _WIDTH)
        self.query = nn.Linear(_WIDTH, _WIDTH)
        self.mix = nn.Linear(4 * _WIDTH, 2 * _WIDTH)
        self.valid = nn.Linear(2 * _WIDTH, 1)
        self.sentiment = nn.Linear(2 * _WIDTH, len(SENTIMENTS))
        # A category is scored as itself plus the words of its code, which rare ones share.
        words = sorted(set().union(*map(parts, categories)))
        shared = torch.tensor([[word in parts(name) for name in categories] for word in words])
        membership = torch.cat([torch.eye(len(categories)), shared.float()])
        self.register_buffer("membership", membership, persistent=False)
        self.category = nn.Linear(2 * _WIDTH, len(membership))

    def forward(self, states: WordStates) -> list[Candidates]:
        aspects, phrases = self._spans(self._tags(states), states)
        pairs = _pairs(aspects, phrases)
        most = _PAIRS_A_SENTENCE * len(aspects)
        turns = (self._judge(states, pairs[i : i + most]) for i in range(0, len(pairs), most))
        judged = _Judgement(*map(torch.cat, zip(*turns, strict=True)))
        category = judged.category.softmax(-1).max(-1)
        sentiment = judged.sentiment.softmax(-1).max(-1)
        opinionated = self.opinionated(states.opening).sigmoid().flatten().tolist()
        found = [Candidates(probability, []) for probability in opinionated]
        for (row, aspect, phrase), valid, labels, category_index, sentiment_index in zip(
            pairs,
            judged.valid.sigmoid().tolist(),
            (category.values * sentiment.values).tolist(),
            category.indices.tolist(),
            sentiment.indices.tolist(),
            strict=True,
        ):
            spans = (aspects[row][aspect] if aspect else 1) * (
                phrases[row][phrase] if phrase else 1
            )
            quad = Quad(
                aspect, self.categories[category_index], phrase, SENTIMENTS[sentiment_index]
            )
            found[row].quads.append(Candidate(quad, spans, valid, labels))
        return found

    def categorise(self, states: WordStates, row: int, aspect: Span | None) -> str:
        """The likeliest category of a given aspect, over the opinions that it might pair with."""
        if len(self.categories) == 1:
            return self.categories[0]
        _, phrases = self._spans(self._tags(states), states)
        judged = self._judge(states, [_Pair(row, aspect, span) for span in (None, *phrases[row])])
        return self.categories[int((judged.valid.sigmoid() @ judged.category.softmax(-1)).argmax())]

    def loss(
        self, states: WordStates, gold: Sequence[Lesson | None], span_share: float = 1
    ) -> Tensor:
        """The mean loss per sentence."""
        known = [row for row, lesson in enumerate(gold) if lesson]
        if not known:
            return states.words.new_zeros(())
        lessons = list(filter(None, gold))
        quads, auxiliary, marks_phrases, marks_aspects = zip(*lessons, strict=True)
        shift = states.words.new_tensor(auxiliary)[:, None] * self.auxiliary * 4
        states = WordStates(
            states.words[known] + shift[:, None],
            states.opening[known] + shift,
            states.closing[known],
            states.lengths[known],
        )
        aspects = [{quad.aspect for quad in own if quad.aspect} for own in quads]
        phrases = [{quad.phrase for quad in own if quad.phrase} for own in quads]

        logits = self._tags(states)
        longest = logits.shape[1]
        tags = [[tags_of(own, longest) for own in spans] for spans in (aspects, phrases)]
        wanted = torch.as_tensor(np.array(tags), device=logits.device).permute(1, 2, 0)
        taught = wanted.new_tensor([marks_aspects, marks_phrases]).T.bool()
        wanted = wanted.masked_fill(~(states.mask[..., None] & taught[:, None]), _UNKNOWN)
        tagging = cross_entropy(logits.flatten(0, 2), wanted.flatten(), reduction="sum")
        opinionated = binary_cross_entropy_with_logits(
            self.opinionated(self.dropout(states.opening)).flatten(),
            logits.new_tensor([bool(own) for own in quads]),
            reduction="sum",
        )
        # Pairs are also built from the tagger's own guesses, which is what they meet in use.
        for spans, guesses in zip((aspects, phrases), self._spans(logits, states), strict=True):
            for own, guessed in zip(spans, guesses, strict=True):
                own.update(list(guessed)[:4])
        pairing = self._pairing_loss(states, _pairs(aspects, phrases), lessons)
        return (0.5 * opinionated + span_share * (0.5 * tagging + pairing)) / len(gold)

    def _pairing_loss(
        self, states: WordStates, pairs: list[_Pair], lessons: Sequence[Lesson]
    ) -> Tensor:
        judged = self._judge(states, pairs)
        scores = judged.valid.tolist()
        by_aspect = defaultdict(list)
        for index, pair in enumerate(pairs):
            aspect = pair.aspect if lessons[pair.sentence].marks_aspects else None
            by_aspect[pair.sentence, aspect].append(index)
        quads, rows, unsure = [], [], []
        for sentence, lesson in enumerate(lessons):
            for quad in lesson.quads:
                rivals = by_aspect[sentence, quad.aspect]
                quads.append(quad)
                if lesson.marks_phrases:
                    rows.append(next(row for row in rivals if pairs[row].phrase == quad.phrase))
                else:  # one of the aspect's pairs is right: take the likeliest, and spare the rest
                    rows.append(max(rivals, key=scores.__getitem__))
                    unsure += rivals
        valid, counts = torch.zeros_like(judged.valid), torch.ones_like(judged.valid)
        counts[unsure] = 0
        valid[rows] = counts[rows] = 1
        loss = binary_cross_entropy_with_logits(judged.valid, valid, counts, reduction="sum")
        for logits, names, labels in (
            (judged.category, self.categories, [quad.category for quad in quads]),
            (judged.sentiment, SENTIMENTS, [quad.sentiment for quad in quads]),
        ):
            places = [names.index(label) if label else _UNKNOWN for label in labels]
            wanted = torch.tensor(places, dtype=torch.long, device=logits.device)
            loss = loss + 0.7 * cross_entropy(
                logits[rows], wanted, reduction="sum", label_smoothing=0.02
            )
        return loss

    def _tags(self, states: WordStates) -> Tensor:
        """Sentence × word × (aspect, opinion) × tag."""
        hidden = gelu(self.tag_hidden(self.dropout(states.words)))
        return self.tag(hidden).unflatten(-1, (2, len(TAGS)))

    @staticmethod
    def _spans(logits: Tensor, states: WordStates) -> list[list[dict[Span, float]]]:
        return [likely_spans(side, states.mask) for side in logits.unbind(2)]

    def _judge(self, states: WordStates, pairs: Sequence[_Pair]) -> _Judgement:
        device = states.words.device
        places = [(row, *(aspect or (0, 0)), *(phrase or (0, 0))) for row, aspect, phrase in pairs]
        table = torch.as_tensor(np.array(places), device=device)
        rows, aspects, phrases = table[:, 0], table[:, 1:3], table[:, 3:]
        words, opening = self.dropout(states.words), self.dropout(states.opening)
        aspect = self.aspect(words, opening, rows, aspects)
        phrase = self.phrase(words, opening, rows, phrases)

        implicit = (aspects[:, 1] == 0) + 2 * (phrases[:, 1] == 0)
        band = torch.bucketize(phrases[:, 0] - aspects[:, 0], rows.new_tensor(_DISTANCES))
        distance = self.distance(torch.where(implicit > 0, len(_DISTANCES) + implicit, band))
        context = self.context(words)[rows]
        steps = torch.arange(words.shape[1], device=device)
        between = (
            (steps >= torch.minimum(aspects[:, 1], phrases[:, 1])[:, None])
            & (steps < torch.maximum(aspects[:, 0], phrases[:, 0])[:, None])
            & (implicit == 0)[:, None]
        )
        gap = (context * between[..., None]).amax(1).relu()
        pair = gelu(self.pair(torch.cat([aspect, phrase, aspect * phrase, gap], -1)) + distance)

        # The pair looks back over the sentence: an implicit side has no words of its own.
        scores = (self.query(pair)[:, None] @ context.mT)[:, 0] / _WIDTH**0.5
        weights = scores.masked_fill(~states.mask[rows], -1e4).softmax(-1)
        seen = (weights[:, None] @ context)[:, 0]
        hidden = self.dropout(gelu(self.mix(torch.cat([pair, seen, aspect, phrase], -1))))
        return _Judgement(
            self.valid(hidden).flatten(),
            self.category(hidden) @ self.membership,
            self.sentiment(hidden),
        )


def select(candidates: Candidates, thresholds: Thresholds) -> list[Quad]:
    """An opinionated sentence yields its best candidate, and any other that is likely enough."""
    if candidates.opinionated < thresholds.sentence:
        return []

    def score(candidate: Candidate) -> float:
        return candidate.spans**thresholds.span_weight * candidate.pairing * candidate.labels

    chosen: list[Quad] = []
    for candidate in sorted(candidates.quads, key=score, reverse=True):
        if chosen and score(candidate) < thresholds.quad:
            break
        if not any(_rivals(candidate.quad, other) for other in chosen):
            chosen.append(candidate.quad)
    return sorted(chosen, key=lambda quad: quad.aspect or quad.phrase or Span(0, 0))


def _rivals(first: Quad, second: Quad) -> bool:
    """Whether the two are readings of the same words, of which only one can be right."""
    return any(
        one and other and one != other and one.overlaps(other)
        for one, other in ((first.aspect, second.aspect), (first.phrase, second.phrase))
    )


def _pairs(aspects: Sequence[Collection[Span]], phrases: Sequence[Collection[Span]]) -> list[_Pair]:
    return [
        _Pair(row, aspect, phrase)
        for row, (own_aspects, own_phrases) in enumerate(zip(aspects, phrases, strict=True))
        for aspect, phrase in product((None, *sorted(own_aspects)), (None, *sorted(own_phrases)))
    ]


class _SpanVector(nn.Module):
    """A span's first, last and mean word; for an implicit one, the sentence's opening token."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.explicit = nn.Linear(3 * encoder_width, _WIDTH)
        self.implicit = nn.Linear(encoder_width, _WIDTH)

    def forward(self, words: Tensor, opening: Tensor, rows: Tensor, spans: Tensor) -> Tensor:
        distinct, repeats = torch.column_stack([rows, spans]).unique(dim=0, return_inverse=True)
        rows, starts, ends = distinct.unbind(1)
        totals = nn.functional.pad(words.cumsum(1), (0, 0, 1, 0))
        mean = (totals[rows, ends] - totals[rows, starts]) / (ends - starts).clamp(min=1)[:, None]
        explicit = self.explicit(torch.cat([words[rows, starts], words[rows, ends - 1], mean], -1))
        return torch.where((ends > 0)[:, None], explicit, self.implicit(opening)[rows])[repeats]
