"""Where the benchmarks find the public data. docs/models.md says how to get it."""

import os
from pathlib import Path

DATA = Path(os.environ.get("ABSQ_DATA", Path(__file__).parents[2] / "shared" / "data"))
SEMEVAL_TEST = DATA / "semeval" / "EN_REST_SB1_TEST.xml.gold"
ZOMATO = DATA / "exports" / "zomato_restaurants.csv"
