"""Jobs through a model a chunk at a time: from the cache, in this process or on a cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence

from absq_core.inference.cache import Cache
from absq_core.inference.jobs import Job, Outcome, Prediction
from absq_core.inference.model import Model
from absq_core.models.extractors import DEFAULT
from absq_core.progress import Progress

_log = logging.getLogger(__name__)

# Enough sentences to fill batches of every length, and few enough to lose little when interrupted.
CHUNK_SIZE = 2000
STAGE = "Reading sentences"

# The positions of some jobs, and what was found in each.
Answers = tuple[Sequence[int], Sequence[list[Prediction]]]


def run_jobs(
    jobs: Sequence[Job],
    model: Model,
    *,
    extractor: str,
    cache: bool,
    cluster: str | None,
    progress: Progress,
    notices: list[str],
) -> Iterator[Answers]:
    """Every job's answer, once, in no particular order. What a user should know joins `notices`."""
    store = Cache(model.fingerprint(extractor)) if cache else None
    pending = []
    for start in range(0, len(jobs), CHUNK_SIZE):
        chunk = jobs[start : start + CHUNK_SIZE]
        stored = store.get(chunk, precisions(model, cluster)) if store else [None] * len(chunk)
        known = {i: found for i, found in enumerate(stored, start) if found is not None}
        yield list(known), list(known.values())
        if missing := [i for i in range(start, start + len(chunk)) if i not in known]:
            pending.append(missing)
    done, total = 0, sum(map(len, pending))
    _log.info("%d distinct sentences, %d of them from the cache", len(jobs), len(jobs) - total)
    if not pending:
        return

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(STAGE, done, total)

    chunks = ([jobs[position] for position in positions] for positions in pending)
    if cluster:
        from absq_core.inference.cluster import run_on_cluster

        answers = run_on_cluster(chunks, model, extractor, cluster, advance)
    else:
        answers = _run_here(chunks, model, extractor, advance, progress)
    for number, outcome in answers:
        _log.info("Encoded chunk %d of %d in %s", number + 1, len(pending), outcome.precision)
        if store:
            store.put([jobs[position] for position in pending[number]], outcome)
        notices.extend(notice for notice in outcome.notices if notice not in notices)
        yield pending[number], outcome.predictions


def precisions(model: Model, cluster: str | None) -> list[str]:
    """Those at which this run might answer, and so may take answers from the cache."""
    if model.precision != "auto":
        return [model.precision]
    # Each worker of a cluster chooses its own.
    return ["fp32", "bf16", "int8"] if cluster else [model.hardware.precision]


def _run_here(
    chunks: Iterable[list[Job]],
    model: Model,
    extractor: str,
    advance: Callable[[int], None],
    progress: Progress,
) -> Iterator[tuple[int, Outcome]]:
    model.predictor(progress)
    if extractor != DEFAULT:
        model.extractor(extractor, progress)
    advance(0)
    for number, chunk in enumerate(chunks):
        yield number, model.run(chunk, extractor, advance)
