"""Recommended's constants. `python -m benchmarks.constants` scores them and their neighbours."""

from dataclasses import dataclass

Z = 1.959964  # standard errors to either end of a 95% range


@dataclass(frozen=True)
class Constants:
    # The prior: the shares are as usual; or praise and blame have any ratio; or anything goes.
    any_ratio: float = 0.1
    anything: float = 0.2
    concentration: float = 50.0  # of the usual shares
    # Found on an unfamiliar subject, many opinions are merely hard to read, which looks like
    # neutral. There the prior is multiplied by this power of the share that is not neutral.
    neutral_doubt: float = 6.0
    # However many opinions there are, they count for at most this many against the prior.
    evidence_cap: float = 70.0

    # Calibration softens all posteriors to pay for a few confident errors. Those are the disguised
    # opinions below, so the softening is partly undone.
    sharpening: float = 1.3
    # The prior inside a category's posteriors leans on its training shares by this many opinions.
    anchor: float = 6.0

    # In the worst of the worlds, this share of a sentiment's opinions reads wholly like another's.
    disguised_positive: float = 0.1
    disguised_neutral: float = 0.6
    disguised_negative: float = 0.2
    rarity: float = 4.0  # the power of its rank by which a world's share falls from the worst
    # The same two on an unfamiliar subject, where hardly a neutral opinion is read as one.
    unfamiliar_neutral: float = 0.95
    unfamiliar_rarity: float = 0.67

    # The share of the opinions that may be anything at all, for each of the reasons.
    spurious: float = 0.04
    unfamiliar: float = 0.12
    repeated: float = 1.1
    # Opinions missed or made up at random, for each one found.
    mismatched: float = 0.3


CHOSEN = Constants()
