"""The network's predictions as one small record per opinion."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from absq_core.corpus import Opinion, Span
from absq_core.inference.chunks import Answers
from absq_core.inference.jobs import Job, Prediction
from absq_core.inference.plan import Plan
from absq_core.quantification.calibration import Calibration

POSTERIORS = ["p_positive", "p_neutral", "p_negative"]
_SAME_OPINION = ["job", "category", "aspect_start", "aspect_end"]
_TYPES = {
    "job": int,
    "slot": int,
    "category": str,
    "aspect_start": "Int32",
    "aspect_end": "Int32",
    "opinion_start": "Int32",
    "opinion_end": "Int32",
    "opinion_words": str,
}


def embedding_columns(records: pd.DataFrame) -> list[str]:
    return [name for name in records if name.startswith("embedding_")]


def gather(plan: Plan, answers: Iterable[Answers], calibration: Calibration) -> pd.DataFrame:
    """One row per opinion, in the file's order. A repeated sentence counts each time it occurs."""
    tables = [_table(plan.jobs, *chunk, calibration) for chunk in answers]
    filled = [table for table in tables if len(table)]
    found = pd.concat(filled or [_table([], [], [], calibration)])
    records = plan.places.reset_index(names="place").merge(found, on="job")
    records = records.sort_values(["place", "slot"], ignore_index=True)
    texts = pd.array([job.text for job in plan.jobs], dtype=str)
    records["sentence"] = texts.take(records["job"].to_numpy())
    _add_labels(records, plan)
    return records.drop(columns=["place", "job", "slot"])


def _table(
    jobs: Sequence[Job],
    positions: Sequence[int],
    answers: Sequence[list[Prediction]],
    calibration: Calibration,
) -> pd.DataFrame:
    rows = [
        (
            position,
            slot,
            prediction.category,
            *_offsets(prediction.aspect),
            *_phrases(prediction, jobs[position]),
        )
        for position, predictions in zip(positions, answers, strict=True)
        for slot, prediction in enumerate(predictions)
    ]
    table = pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)
    predictions = [prediction for own in answers for prediction in own]
    logits = np.array([prediction.logits for prediction in predictions]).reshape(-1, 3)
    posteriors = calibration(logits)
    table[POSTERIORS] = posteriors
    embeddings = pd.DataFrame(
        [prediction.embedding for prediction in predictions], dtype=np.float32
    )
    # The extractor may have told two opinions apart by sentiments on which the classifier agrees.
    is_found = np.array([jobs[position].given is None for position in table["job"]], dtype=bool)
    readings = table[_SAME_OPINION].assign(sentiment=posteriors.argmax(axis=1))
    return table.join(embeddings.add_prefix("embedding_"))[~(readings.duplicated() & is_found)]


def _offsets(span: Span | None) -> tuple[int | None, int | None]:
    return span or (None, None)


def _phrases(prediction: Prediction, job: Job) -> tuple[Any, ...]:
    """The offsets of the first, and the words of them all."""
    words = "; ".join(phrase.of(job.text) for phrase in prediction.phrases)
    return *_offsets(next(iter(prediction.phrases), None)), words or None


def _add_labels(records: pd.DataFrame, plan: Plan) -> None:
    """Copy in what the file itself says of each opinion."""
    sentiments: list[str | None] = [None] * len(records)
    phrases = {}
    for row in records[records["place"].isin(list(plan.labels))].itertuples():
        labels = plan.labels[row.place]
        if plan.jobs[row.job].given is None:
            aspect = None if pd.isna(row.aspect_start) else Span(row.aspect_start, row.aspect_end)
            sentiments[row.Index] = matching_sentiment(aspect, row.category, labels)
        else:
            sentiments[row.Index] = labels[row.slot].sentiment
            if phrase := labels[row.slot].phrase:
                phrases[row.Index] = (*phrase, phrase.of(row.sentence))
    records["true_sentiment"] = pd.array(sentiments, dtype=str)
    for place, name in enumerate(("opinion_start", "opinion_end", "opinion_words")):
        if phrases:
            records.loc[list(phrases), name] = [phrase[place] for phrase in phrases.values()]


def matching_sentiment(aspect: Span | None, category: str, labels: Sequence[Opinion]) -> str | None:
    """An extracted opinion's true sentiment: that of the labels most like it, if they agree."""

    def likeness(label: Opinion) -> tuple[bool, bool]:
        same_aspect = bool(aspect and label.aspect and aspect.overlaps(label.aspect))
        return same_aspect, label.category == category

    closest = max(map(likeness, labels), default=None)
    sentiments = {label.sentiment for label in labels if likeness(label) == closest}
    return sentiments.pop() if len(sentiments) == 1 else None
