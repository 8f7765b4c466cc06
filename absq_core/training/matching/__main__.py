"""Fit the matcher on the development files: python -m absq_core.training.matching DATA"""

from argparse import ArgumentParser
from pathlib import Path

import msgspec

from absq_core.categories.matcher import FITTED
from absq_core.training.matching.fitting import features_of, fit, fit_codes, fit_kinds
from absq_core.training.matching.sources import CODED, coded_set, sets_in_codes, written_clauses


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    data = parser.parse_args().data
    kinds = fit_kinds(written_clauses())
    coded = [coded_set(data, name, "dev") for name in CODED]
    fitted = fit(kinds, [features_of(own, kinds) for own in coded])
    fitted = fit_codes(fitted, sets_in_codes(data, "dev", coded))
    FITTED.write_bytes(msgspec.json.encode(fitted) + b"\n")
    print(fitted.tone, fitted.topic, fitted.bar, fitted.errors, fitted.errors_of_codes, sep="\n")


if __name__ == "__main__":
    main()
