import pytest
import torch

from absq_core.corpus import Span
from absq_core.models.specs import Thresholds
from absq_core.networks.one_pass import Candidate, Candidates, select
from absq_core.networks.tagging import likely_spans, tags_of
from absq_core.text.quads import Quad


def candidate(aspect, phrase, score):
    return Candidate(Quad(aspect, "FOOD#QUALITY", phrase, "positive"), 1, score, 1)


def test_tags_are_read_back_as_the_same_spans():
    spans = [Span(0, 1), Span(1, 4), Span(5, 7)]
    logits = 20.0 * torch.eye(5)[tags_of([*spans, Span(2, 3)], 8)]
    [found] = likely_spans(logits[None], torch.ones(1, 8, dtype=torch.bool))
    assert found == pytest.approx(dict.fromkeys(spans, 1))


def test_padding_holds_no_span():
    logits = 20.0 * torch.eye(5)[tags_of([Span(0, 1), Span(2, 3)], 3)]
    [found] = likely_spans(logits[None], torch.tensor([[True, True, False]]))
    assert list(found) == [Span(0, 1)]


def test_of_two_readings_of_the_same_words_the_likelier_wins():
    best = candidate(Span(0, 2), Span(3, 4), 0.9)
    rival = candidate(Span(1, 2), Span(3, 4), 0.8)
    second = candidate(Span(0, 2), Span(5, 6), 0.7)
    weak = candidate(None, Span(7, 8), 0.1)
    chosen = select(Candidates(1, [weak, rival, second, best]), Thresholds(0.5, 0.3))
    assert chosen == [best.quad, second.quad]


def test_the_sentence_decides_whether_there_is_any_opinion():
    weak, strong = candidate(None, None, 0.1), candidate(None, None, 0.9)
    assert select(Candidates(0.9, [weak]), Thresholds(0.5, 0.3)) == [weak.quad]
    assert select(Candidates(0.2, [strong]), Thresholds(0.5, 0.3)) == []


@pytest.mark.parametrize(("span_weight", "aspect"), [(1, None), (0.3, Span(0, 1))])
def test_a_low_span_weight_keeps_the_words_that_the_tagger_doubted(span_weight, aspect):
    named, bare = candidate(Span(0, 1), None, 0.4)._replace(spans=0.2), candidate(None, None, 0.2)
    [chosen] = select(Candidates(1, [named, bare]), Thresholds(0.5, 0.3, span_weight))
    assert chosen.aspect == aspect
