"""The quantifiers' estimates and errors over many samples."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from absq_core.errors import InputError
from absq_core.evaluation.measures import MEASURES, absolute_error, error_table
from absq_core.evaluation.protocols import PROTOCOLS, sample_size
from absq_core.quantification.reference import Reference, Sample
from absq_core.quantification.tables import estimate_table, shares_of


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Estimates on samples whose true shares are known."""

    protocol: str
    samples: pd.DataFrame  # sample, then the columns of Analysis.prevalence
    training_shares: Mapping[str, np.ndarray]

    @cached_property
    def sample_errors(self) -> pd.DataFrame:
        """Errors per sample. `shift` is the AE between its true shares and the training shares."""
        errors = error_table(self.samples, ["sample", "category", "quantifier"])
        true = self.samples["true"].to_numpy(float).reshape(-1, 3)
        usual = np.array([self.training_shares[name] for name in errors["category"]])
        return errors.assign(shift=absolute_error(true, usual.reshape(-1, 3)))

    @cached_property
    def errors(self) -> pd.DataFrame:
        """The mean of each error over the samples, then its standard deviation."""
        groups = self.sample_errors.groupby(["category", "quantifier"], sort=False)[list(MEASURES)]
        return groups.mean().join(groups.std().add_suffix("_sd")).reset_index()

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """Per category: how often a share's interval held the truth, and its mean width."""
        rows = self.samples.dropna(subset="low")
        held = rows["true"].between(rows["low"] - 1e-9, rows["high"] + 1e-9)
        table = rows.assign(coverage=held, width=rows["high"] - rows["low"])
        return table.groupby("category", sort=False)[["coverage", "width"]].mean().reset_index()


def check_protocol(protocol: str, samples: int, seed: int) -> None:
    if protocol not in PROTOCOLS:
        raise InputError(f'There is no protocol "{protocol}". Use: {", ".join(PROTOCOLS)}.')
    if samples < 1 or seed < 0:
        raise InputError("The number of samples must be at least 1, and the seed at least 0.")


def sample_category(
    category: str,
    opinions: Sample,
    labels: np.ndarray,
    reference: Reference,
    *,
    quantifiers: Sequence[str],
    protocol: str,
    samples: int,
    seed: int,
) -> pd.DataFrame:
    """Estimates on one category's samples, which do not depend on what else is evaluated."""
    rng = np.random.default_rng([seed, zlib.crc32(category.encode())])
    size = sample_size(category, len(labels))
    drawn = [PROTOCOLS[protocol](labels, size, rng) for _ in range(samples if size else 0)]
    truths = np.array([shares_of(labels[rows]) for rows in drawn]).reshape(-1, 3)
    taken = [opinions.take(rows) for rows in drawn]
    table = estimate_table(category, taken, truths, reference, quantifiers)
    return table.assign(sample=table["sample"] + 1)
