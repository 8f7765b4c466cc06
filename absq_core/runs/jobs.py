"""The work that a run can be given, and the loading of its model while the user is choosing."""

import threading
from contextlib import suppress
from math import hypot
from typing import Any

import pandas as pd
import scipy

from absq_core import insights
from absq_core.analysis import Analysis, pipeline
from absq_core.analysis.adding.stored_text import stored_corpus
from absq_core.corpus import SENTIMENTS, Corpus
from absq_core.errors import AbsqError
from absq_core.inference.model import Model, load_model
from absq_core.progress import Progress
from absq_core.runs.run import Provisional, Run

# Reviews in each provisional answer: one within seconds, then a steadier one to wait with.
_FIRST_LOOKS = (60, 300)
_LEAST_GAIN = 8  # a look is worth taking only if the file is this many times larger


def analyse(run: Run, corpus: Corpus, model: str, **options: Any) -> Analysis:
    """`analyze`, with provisional shares on the way if the corpus is large."""
    loaded = ready_model(model, run.report)

    def of(part: Corpus, *, themes: bool) -> Analysis:
        return pipeline.analyze(part, model=loaded, themes=themes, progress=run.report, **options)

    for size in _FIRST_LOOKS:
        if len(corpus.reviews) >= _LEAST_GAIN * size:
            run.phase = f"A look at {size} reviews"
            part = of(pipeline.random_part(corpus, size), themes=False)
            ranking = insights.overview(part.at_level(part.readable_level))
            run.provisional = Provisional(size, _for_the_whole_file(ranking, size))
    run.phase = ""
    return of(corpus, themes=True)


def _for_the_whole_file(ranking: pd.DataFrame, reviews: int) -> pd.DataFrame:
    """A look is a sample, so Wilson's interval is added to its ranges, in quadrature."""
    ranking = ranking.copy()
    for row in ranking.itertuples():
        size = min(row.n, reviews)
        for name in SENTIMENTS:
            share = getattr(row, name)
            wilson = scipy.stats.binomtest(round(share * size), size).proportion_ci(method="wilson")
            ends = (f"{name}_low", f"{name}_high")
            for end, sign, other in zip(ends, (-1, 1), wilson, strict=True):
                reach = hypot(getattr(row, end) - share, other - share)
                ranking.loc[row.Index, end] = min(max(share + sign * reach, 0), 1)
    return ranking


def add_to(run: Run, analysis: Analysis, corpus: Corpus, model: str) -> Analysis:
    return analysis.add(corpus, model=ready_model(model, run.report), progress=run.report)


def analyse_with_each(
    run: Run, analysis: Analysis, model: str, extractors: list[str], reviews: int
) -> dict[str, Analysis]:
    """The same random reviews through each extractor."""
    loaded = ready_model(model, run.report)
    part = pipeline.random_part(stored_corpus(analysis.review_rows, analysis.records), reviews)
    results = {}
    for name in extractors:
        run.phase = f"Extractor {name}"
        results[name] = pipeline.analyze(
            part, model=loaded, extractor=name, themes=False, progress=run.report
        )
    return results


class _Loader(threading.Thread):
    def __init__(self, model: Model) -> None:
        super().__init__(daemon=True)
        self.model = model
        self.step = ("Loading the model", 0, 1)

    def run(self) -> None:
        # Whoever needs the model meets the same error, and reports it.
        with suppress(AbsqError):
            self.model.predictor(self._report)

    def _report(self, stage: str, done: int, total: int) -> None:
        self.step = (stage, done, total)


_LOADERS: dict[str, _Loader] = {}
_LOCK = threading.Lock()


def warm(name: str) -> _Loader:
    with _LOCK:
        for done in [key for key, loader in _LOADERS.items() if not loader.is_alive()]:
            del _LOADERS[done]
        if name not in _LOADERS:
            _LOADERS[name] = _Loader(load_model(name))
            _LOADERS[name].start()
        return _LOADERS[name]


def ready_model(name: str, progress: Progress) -> Model:
    """Waits for the model, passing on the progress of a download that anybody started."""
    loader = warm(name)
    while loader.is_alive():
        progress(*loader.step)
        loader.join(0.2)
    return loader.model
