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
    densities = []
    for block in np.array_split(points, len(points) // 2000 + 1):
        distances = (block**2).sum(1)[:, None] + (centres**2).sum(1) - 2 * block @ centres.T
        densities.append(np.exp(-distances / (2 * BANDWIDTH**2)) @ reference.weights.T)
    return _likeliest_mixture(np.concatenate(densities), counts)


def _likeliest_mixture(likelihoods: np.ndarray, counts: np.ndarray) -> Shares:
    shares = np.full(3, 1 / 3)
    weights = counts / counts.sum()
    for _ in range(1000):
        previous, shares = shares, shares * ((weights / (likelihoods @ shares)) @ likelihoods)
        if np.abs(shares - previous).max() < 1e-6:
            break
    return shares
