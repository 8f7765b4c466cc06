"""EMQ and KDEy: the mixture of the three sentiments under which the sample is likeliest."""

import numpy as np

from absq_core.quantification.reference import Reference, Sample, Shares

BANDWIDTH = 0.1  # the default of KDEy's authors


def expectation_maximisation(sample: Sample, reference: Reference) -> Shares:
    """EMQ (Saerens et al., 2002). Posterior over prior is proportional to the likelihood."""
    likelihoods = sample.posteriors / reference.expected_shares
    return _likeliest_mixture(likelihoods, np.ones(len(likelihoods)))


def kernel_density(sample: Sample, reference: Reference) -> Shares:
    """KDEy-ML (Moreo et al., 2025), with one Gaussian kernel density per sentiment."""
    # Posteriors far closer than the bandwidth have the same density, so a large file costs little.
    points, counts = np.unique(sample.posteriors.round(3), axis=0, return_counts=True)
    centres = reference.held_out.posteriors
    # Of |point - centre|², the point's own square scales every sentiment alike, and is left out.
    weights = reference.weights * np.exp(-(centres**2).sum(1) / (2 * BANDWIDTH**2))
    blocks = np.array_split(points / BANDWIDTH**2, len(points) // 100 + 1)
    densities = [np.exp(block @ centres.T) @ weights.T for block in blocks]
    return _likeliest_mixture(np.concatenate(densities), counts)


def _likeliest_mixture(likelihoods: np.ndarray, counts: np.ndarray) -> Shares:
    shares = np.full(3, 1 / 3)
    weights = counts / counts.sum()
    for _ in range(1000):
        previous, shares = shares, shares * ((weights / (likelihoods @ shares)) @ likelihoods)
        if np.abs(shares - previous).max() < 1e-6:
            break
    return shares
