import pytest

import absq_core as absq
from absq_core.corpus import Span
from absq_core.inference.jobs import Prediction
from absq_core.inference.plan import plan
from absq_core.inference.records import gather
from absq_core.models.specs import EncoderSpec
from absq_core.quantification.calibration import Calibration

HEADED = EncoderSpec(reads_headings=True)
PRAISE, BLAME = (3.0, 0.0, 0.0), (0.0, 0.0, 3.0)


@pytest.mark.parametrize(("second", "kept"), [(PRAISE, ["clean"]), (BLAME, ["clean", "tiny"])])
def test_two_readings_of_one_aspect_count_twice_only_if_their_sentiments_differ(second, kept):
    corpus = absq.read(b"review\nThe room was clean and tiny.\n", name="a.csv")
    found = [
        Prediction(Span(4, 8), "GENERAL", (phrase,), logits, (0.0,))
        for phrase, logits in ((Span(13, 18), PRAISE), (Span(23, 27), second))
    ]
    work = plan(corpus, EncoderSpec(), extract=True)
    records = gather(work, [([0], [found])], Calibration(1.0, (0.0, 0.0, 0.0)))
    assert records["opinion_words"].tolist() == kept


def test_a_score_reaches_the_model_as_a_cue_and_the_model_has_the_last_word():
    work = plan(absq.read(b"review\nThe food: 1/5\n", name="a.csv"), HEADED, extract=True)
    found = [Prediction(Span(4, 8), "GENERAL", (), PRAISE, (0.0,))]
    records = gather(work, [([0], [found])], Calibration(1.0, (0.0, 0.0, 0.0)))
    assert work.jobs[0].heading == "cons"
    assert records["p_positive"].item() > 0.9


@pytest.mark.parametrize(
    ("name", "questions", "headings"),
    [
        (
            "item",
            ["What could we do better?", "What do we do well?", "Why?"],
            ["cons", "pros", None],
        ),
        ("Question", ["One thing to change", "Best thing", ""], ["cons", "pros", None]),
        ("department", ["Complaints", "Home improvement", "Sales"], [None] * 3),
    ],
)
def test_a_question_beside_the_answer_is_its_heading(name, questions, headings):
    rows = "".join(f"{question},Dish number {n}\n" for n, question in enumerate(questions))
    corpus = absq.read(f"{name},answer\n{rows}".encode(), name="a.csv", text_columns=["answer"])
    work = plan(corpus, HEADED, extract=True)
    assert [job.heading for job in work.jobs] == headings
    assert set(work.places["text_column"]) == {"answer"}
