"""How well a model reads each of M-ABSA's languages."""

from pathlib import Path

import numpy as np
import pandas as pd

from absq_core.corpus import SENTIMENTS, Corpus
from absq_core.inference.chunks import run_jobs
from absq_core.inference.model import Model
from absq_core.inference.plan import plan
from absq_core.inference.records import POSTERIORS, gather
from absq_core.models.extractors import DEFAULT
from absq_core.progress import silent
from absq_core.readers import read


def accuracy_by_language(model: Model, data: Path, split: str) -> dict[str, float]:
    """On the given opinions of all five subjects together."""
    accuracies = {}
    for language in sorted({folder.name for folder in data.glob("mabsa/*/*/")}):
        files = sorted(data.glob(f"mabsa/*/{language}/{split}.txt"))
        reviews = tuple(review for file in files for review in read(file).reviews)
        found = opinions(model, Corpus(language, "m-absa", reviews), extract=False)
        found = found[found["true_sentiment"].isin(SENTIMENTS)]
        accuracies[language] = round(
            float((found["sentiment"] == found["true_sentiment"]).mean()), 4
        )
    return accuracies


def opinions(model: Model, corpus: Corpus, *, extract: bool, cache: bool = False) -> pd.DataFrame:
    """A corpus' records, each with its likeliest `sentiment`."""
    manifest = model.profile.manifest
    work = plan(corpus, manifest.encoder, extract=extract)
    answers = run_jobs(
        work.jobs, model, extractor=DEFAULT, cache=cache, cluster=None, progress=silent, notices=[]
    )
    records = gather(work, answers, manifest.calibrations["extracted" if extract else "given"])
    return records.assign(sentiment=np.array(SENTIMENTS)[records[POSTERIORS].to_numpy().argmax(1)])
