"""Batches side by side, one to a core.

Cores that share a batch stand idle whenever Python has work to do between two matrix products.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from absq_core.networks.hardware import Hardware

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Beyond this, threads would only queue for Python's lock, each holding a batch in memory.
_MOST_THREADS = 8
_SETTING = threading.Lock()


def over_batches(
    work: Callable[[Batch], Result], batches: Iterable[Batch], hardware: Hardware
) -> Iterator[tuple[Batch, Result]]:
    """Each batch with its result, in order, and without gradients. A GPU takes them in turn."""

    @torch.inference_mode()
    def paired(batch: Batch) -> tuple[Batch, Result]:
        return batch, work(batch)

    with _SETTING:
        cores = torch.get_num_threads()
    if hardware.device != "cpu" or cores == 1:
        yield from map(paired, batches)
        return
    threads = min(cores, _MOST_THREADS)
    pool = ThreadPoolExecutor(threads, initializer=_keep_to, initargs=(cores // threads, cores))
    try:
        yield from pool.map(paired, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _keep_to(share: int, cores: int) -> None:
    with _SETTING:
        torch.get_num_threads()  # a thread's first call takes on the process's number
        torch.set_num_threads(share)
        # That also set the number that every new thread starts with, such as another run's.
        restoring = threading.Thread(target=torch.set_num_threads, args=(cores,))
        restoring.start()
        restoring.join()
