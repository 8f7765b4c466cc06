"""Our quantifiers and error measures against QuaPy's, on the same posteriors.

QuaPy is too heavy to be a dependency. Run: pip install quapy && python -m benchmarks.against_quapy
"""

from collections import defaultdict
from typing import Any

import numpy as np
import quapy
from quapy.method import aggregative
from sklearn.linear_model import LogisticRegression

import absq_core as absq
from absq_core.evaluation import measures
from absq_core.evaluation.protocols import PROTOCOLS
from absq_core.quantification.likelihood import BANDWIDTH
from absq_core.quantification.quantifiers import quantify
from absq_core.quantification.reference import HeldOut
from absq_core.quantification.tables import labels_of, shares_of
from benchmarks.settings import SEMEVAL_TEST

SIZE = 150
HARD = ("CC", "ACC")


def fitted(held_out: HeldOut) -> dict[str, Any]:
    """QuaPy's quantifiers, given our held-out posteriors. Their own classifier is never asked."""
    classifier = LogisticRegression().fit(held_out.posteriors, held_out.labels)
    idle = {"classifier": classifier, "fit_classifier": False}
    # The nearest that QuaPy has to the paper's method; its default is a bounded minimiser.
    clipped = {"solver": "exact-raise", "norm": "clip", "val_split": None}
    methods = {
        "CC": aggregative.CC(**idle),
        "ACC": aggregative.ACC(**idle, **clipped),
        "PCC": aggregative.PCC(**idle),
        "PACC": aggregative.PACC(**idle, **clipped),
        "EMQ": aggregative.EMQ(**idle),
        "KDEy": aggregative.KDEyML(**idle, val_split=None, bandwidth=BANDWIDTH),
    }
    for name, method in methods.items():
        method.aggregation_fit(outputs(name, held_out.posteriors), held_out.labels)
    # The prior that our EMQ divides by. QuaPy's own choice is the shares of the labels.
    methods["EMQ"].train_prevalence = held_out.posteriors.mean(axis=0)
    return methods


def outputs(name: str, posteriors: np.ndarray) -> np.ndarray:
    return posteriors.argmax(axis=1) if name in HARD else posteriors


def main() -> None:
    analysis = absq.analyze(absq.read(SEMEVAL_TEST))
    labels = labels_of(analysis.opinions["true_sentiment"])
    pooled = analysis.reference("NO CATEGORY")  # QuaPy has no categories, so pooled rates
    methods = fitted(pooled.held_out)
    rng = np.random.default_rng(0)
    gaps = defaultdict(list)
    for draw in [*PROTOCOLS.values()] * 50:
        rows = draw(labels, SIZE, rng)
        sample, true = analysis.sample(rows), shares_of(labels[rows])
        for name, method in methods.items():
            ours = quantify(name, [sample], pooled)[0, 0]
            theirs = method.aggregate(outputs(name, sample.posteriors))
            was_clipped = name.endswith("ACC") and ours.min() == 0
            gaps[f"{name}, clipped" if was_clipped else name].append(np.abs(ours - theirs).max())
        size, epsilon = np.array(SIZE), 1 / (2 * SIZE)
        pairs = {
            "AE": (measures.absolute_error(true, ours), quapy.error.ae(true, ours)),
            "RAE": (
                measures.relative_absolute_error(true, ours, size),
                quapy.error.rae(true, ours, epsilon),
            ),
            "KLD": (measures.kl_divergence(true, ours, size), quapy.error.kld(true, ours, epsilon)),
        }
        for name, (first, second) in pairs.items():
            gaps[name].append(abs(first - second))
    print(f"Difference from QuaPy {quapy.__version__}")
    for name, own in gaps.items():
        print(
            f"{name:14} {len(own):3} samples: median {np.median(own):.1e}, largest {max(own):.1e}"
        )


if __name__ == "__main__":
    main()
