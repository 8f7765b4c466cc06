"""The speed and memory of absq analyze.

Run: python -m benchmarks.speed semeval|zomato|baseline|one|scaling|memory|precision|profile|layers
What follows the name, such as --model general, is passed on to the command.
"""

import cProfile
import pstats
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import torch
from transformers import AutoModel, AutoTokenizer

import absq_core as absq
from absq_core.evaluation.protocols import PAPER_SIZES
from absq_core.inference.jobs import Job
from absq_core.models.specs import EncoderSpec
from absq_core.networks.hardware import choose_hardware
from absq_core.text.sentences import split_sentences
from benchmarks.measure import Cost, analyze_cost
from benchmarks.settings import DATA, SEMEVAL_TEST, ZOMATO

# The baseline is too slow to sit through, so it is timed on this many batches, evenly spread.
BASELINE_BATCHES = 20


def zomato_texts(count: int) -> list[str]:
    return [review.text for review in absq.read(ZOMATO).reviews[:count]]


def sentences_of(texts: Sequence[str]) -> list[str]:
    return [span.of(text) for text in texts for span in split_sentences(text)]


def words_in(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def cost_of(texts: Sequence[str]) -> Cost:
    with TemporaryDirectory() as scratch:
        pd.DataFrame({"review": texts}).to_csv(Path(scratch, "reviews.csv"), index=False)
        return analyze_cost(Path(scratch, "reviews.csv"), *sys.argv[2:])


def semeval() -> None:
    print(f"SemEval-2016 test file: {analyze_cost(SEMEVAL_TEST)}")


def zomato() -> None:
    compare("All of Zomato", zomato_texts(10_000), analyze_cost(ZOMATO, *sys.argv[2:]))


def baseline() -> None:
    texts = zomato_texts(3000)
    compare("3,000 reviews", texts, cost_of(texts))


def one() -> None:
    print(f"One review: {cost_of(zomato_texts(1))}")


@torch.inference_mode()
def compare(title: str, texts: Sequence[str], cost: Cost) -> None:
    """Against what a user would write: the bare encoder, fp32, batches of 32 in file order."""
    sentences, spec = sentences_of(texts), EncoderSpec()
    starts = range(0, len(sentences), len(sentences) // BASELINE_BATCHES)
    batches = [sentences[start : start + 32] for start in starts]
    tokenizer = AutoTokenizer.from_pretrained(spec.backbone, revision=spec.revision)
    encoder = AutoModel.from_pretrained(spec.backbone, revision=spec.revision)
    start = time.perf_counter()
    for batch in batches:
        encoder(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
    theirs = sum(map(words_in, batches)) / (time.perf_counter() - start)
    ours = words_in(texts) / cost.seconds
    print(f"{title}: {cost}; {ours:.0f} words/s against {theirs:.0f}: {ours / theirs:.1f}×")


def scaling() -> None:
    """Reviews of one short sentence each, all distinct, so that every one is encoded."""
    short = {text for text in sentences_of(zomato_texts(10_000)) if 2 <= len(text.split()) <= 4}
    texts = [f"{number} {text}" for number in range(100) for text in sorted(short)]
    texts = random.Random(0).sample(texts, 100_000)
    small, large = cost_of(texts[:10_000]), cost_of(texts)
    print(f"10,000: {small}; 100,000: {large}; {large.seconds / small.seconds:.1f} times as long")


def memory() -> None:
    """Distinct reviews of full length, dealt from few sentences so that little is encoded."""
    sentences, rng = sentences_of(zomato_texts(500)), random.Random(0)
    texts = ["\n".join(rng.sample(sentences, 4)) for _ in range(100_000)]
    print(f"100,000 reviews, {words_in(texts):,} words: {cost_of(texts)}")


def precision() -> None:
    semeval, acos = absq.read(SEMEVAL_TEST), absq.read(DATA / "acos" / "rest16_quad_test.tsv")
    shares = []
    for name in ("fp32", "bf16", "int8"):
        model = absq.load_model(precision=name)
        given, found = (
            absq.analyze(semeval, model=model, ignore_labels=raw) for raw in (False, True)
        )
        accuracy = (given.opinions["sentiment"] == given.opinions["true_sentiment"]).mean()
        f1 = absq.score(acos, model=model).table["f1"][0]
        print(f"{model.hardware.precision}: accuracy {accuracy:.4f}, F1 {f1:.4f}")
        tables = [analysis.estimate(categories=PAPER_SIZES) for analysis in (given, found)]
        shares.append(
            pd.concat(tables, keys=["given", "extracted"]).set_index("quantifier", append=True)
        )
        if name != "fp32":
            moved = (shares[0]["estimate"] - shares[-1]["estimate"]).abs().groupby(level=[0, 2])
            print("Largest move of a main category's share", moved.max().unstack(0), sep="\n")


def profile() -> None:
    """Where a run's time goes, and how near the encoder comes to a bare matrix product."""
    # ONNX Runtime's layers are hidden from the profiler, so fp32 stands in for int8.
    model = absq.load_model(precision=choose_hardware().precision.replace("int8", "fp32"))
    left, right = (torch.randn(rows, 768, dtype=model.hardware.dtype) for rows in (2048, 3072))
    laps = []
    for _ in range(30):
        start = time.perf_counter()
        torch.nn.functional.linear(left, right)
        laps.append(time.perf_counter() - start)
    print(f"Matrix product: {2 * 2048 * 768 * 3072 / min(laps) / 1e9:.0f} GFLOPS")

    texts = pd.DataFrame({"review": zomato_texts(500)})
    corpus = absq.read(texts.to_csv(index=False).encode(), name="reviews.csv")
    rows: list[int] = []
    layers = model.predictor().network.get_submodule("encoder.backbone.encoder.layer")
    first = layers.get_submodule("0")
    first.register_forward_pre_hook(lambda _, inputs: rows.append(inputs[0].shape[:2].numel()))
    with cProfile.Profile() as profiler:
        absq.analyze(corpus, model=model)
    stats = pstats.Stats(profiler).sort_stats("tottime").get_stats_profile()
    operations = 2 * sum(rows) * sum(weight.numel() for weight in layers.parameters())
    print(f"Whole run: {stats.total_tt:.1f} s, {operations / stats.total_tt / 1e9:.0f} GFLOPS")
    for name, function in islice(stats.func_profiles.items(), 8):
        print(f"{function.tottime / stats.total_tt:5.1%} {name}")


def layers() -> None:
    """What each implementation of the encoder's layers saves, in processor time on one core."""
    for name in ("absq_core.networks.transformer", "transformers.models.roberta.modeling_roberta"):
        timed = f"import time, torch; t = time.process_time(); import {name}"
        script = f"{timed}; print('Importing {name}: %.1f s' % (time.process_time() - t))"
        subprocess.run([sys.executable, "-c", script], check=True)
    torch.set_num_threads(1)
    sentences = sentences_of(zomato_texts(60))
    for model, count in (("general", 180), ("restaurants", 40)):
        jobs = [Job(text) for text in sentences[:count]]
        seconds: dict[str, list[float]] = {"fp32": [], "int8": []}
        for name in [*seconds] * 3:  # in turns, so that other work on the machine slows both
            predictor = absq.load_model(model, device="cpu", precision=name).predictor()
            start = time.process_time()
            predictor.run(jobs)
            seconds[name].append(time.process_time() - start)
        for name, laps in seconds.items():
            print(f"{model}, {name}: {len(jobs) / min(laps):.0f} sentences a second")


BENCHMARKS: dict[str, Callable[[], None]] = {
    run.__name__: run
    for run in (semeval, zomato, baseline, one, scaling, memory, precision, profile, layers)
}

if __name__ == "__main__":
    BENCHMARKS[sys.argv[1]]()
