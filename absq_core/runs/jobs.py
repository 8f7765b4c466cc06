"""The work that a run can be given."""

from typing import Any

from absq_core import insights
from absq_core.analysis import Analysis, pipeline
from absq_core.analysis.adding.stored_text import stored_corpus
from absq_core.corpus import Corpus
from absq_core.runs.run import Provisional, Run
from absq_core.runs.warming import ready_model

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
            # Its intervals carry sampling error, and so allow for its being a part of the file.
            ranking = insights.overview(part.at_level(part.readable_level))
            run.provisional = Provisional(size, ranking)
    run.phase = ""
    return of(corpus, themes=True)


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
