import numpy as np
import pytest

from absq_core.corpus import SENTIMENTS


@pytest.fixture(scope="session")
def blocks(simulated):
    """An analysis from rows of (category, branch, date, positive, negative): exact counts."""

    def build(*rows, **options):
        opinions = [
            (sentiment, category, branch, date)
            for category, branch, date, *counts in rows
            for sentiment in np.repeat(SENTIMENTS[::2], counts).tolist()
        ]
        sentiments, categories, branches, dates = map(list, zip(*opinions, strict=True))
        return simulated(
            sentiments,
            categories,
            fields={"branch": branches} if any(branches) else None,
            dates=dates if any(dates) else None,
            **options,
        )

    return build
