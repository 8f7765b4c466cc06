import numpy as np
import pandas as pd
import pytest

from absq_core.corpus import SENTIMENTS


@pytest.fixture(scope="session")
def analysis(simulated):
    """Food is liked and service is not; prices have few opinions; April has none at all."""
    rng = np.random.default_rng(0)
    sentiments = [
        *rng.choice(SENTIMENTS, 300, p=[0.8, 0.05, 0.15]),
        *rng.choice(SENTIMENTS, 150, p=[0.3, 0.05, 0.65]),
        *["negative"] * 6,
    ]
    categories = ["FOOD#QUALITY"] * 300 + ["SERVICE#GENERAL"] * 150 + ["FOOD#PRICES"] * 6
    months = rng.choice([1, 2, 3, 5], len(sentiments))
    return simulated(
        sentiments,
        categories,
        fields={"branch": rng.choice(["North", "South"], len(sentiments))},
        dates=[pd.Timestamp(2024, month, 10) for month in months],
    )


@pytest.fixture(scope="session")
def evaluation(analysis):
    return analysis.evaluate(
        "shifted", samples=12, quantifiers=["CC", "PACC", "Recommended", "Training shares"]
    )
