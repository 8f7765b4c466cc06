"""Fit the matcher and the themes: python -m absq_core.training.matching DATA"""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import msgspec

from absq_core.categories.matcher import FITTED, matcher
from absq_core.training.matching import themes
from absq_core.training.matching.fitting import fit, fit_codes, fit_kinds, trial_of, written_files
from absq_core.training.matching.sources import CODED, coded_set, sets_in_codes, written_clauses


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    data = parser.parse_args().data
    written = written_clauses()
    kinds = fit_kinds(written)
    coded = [coded_set(data, name, "dev") for name in CODED]
    trials = [trial_of(own, kinds, written) for own in coded]
    fitted = fit(kinds, trials, written_files(kinds, written))
    fitted = fit_codes(fitted, sets_in_codes(data, "dev", coded))
    FITTED.write_bytes(msgspec.json.encode(fitted) + b"\n")
    matcher.cache_clear()
    themes.write(written, coded)
    print(replace(fitted, usual=[], kinds={}))


if __name__ == "__main__":
    main()
