"""How well problems and discovered categories match what people coded, with nothing typed.

python -m benchmarks.problems [--split dev]
"""

import time
from argparse import ArgumentParser

import pandas as pd

from absq_core.categories.themes import discover, find_themes
from absq_core.training.matching.sources import CODED, coded_set
from absq_core.training.matching.themes import Judged, scores
from benchmarks.settings import DATA


def measure(judged: Judged) -> dict[str, float | str]:
    began = time.process_time()
    clauses, records = find_themes(judged.clauses, judged.records)
    seconds = time.process_time() - began
    said = clauses[(clauses["tone"] == "negative") & (clauses["theme"] != "")]
    f1, covered = scores(said["review"], said["theme"], judged.marks)
    return {
        "best F1": f1,
        "covered": covered,
        "clauses": float(len(clauses)),
        "processor seconds": seconds,
        "discovered": "; ".join(discover(clauses, records)),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    split = parser.parse_args().split
    rows = [measure(Judged.of(coded_set(DATA, name, split))) for name in CODED]
    table = pd.DataFrame(rows, CODED)
    table.loc["mean"] = table.mean(numeric_only=True)
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
