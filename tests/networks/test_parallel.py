import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from absq_core.networks.hardware import Hardware
from absq_core.networks.parallel import over_batches

PROCESSOR = Hardware("cpu", "fp32")


@pytest.fixture(autouse=True)
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_two_batches_run_at_once_on_a_core_each_and_come_back_in_order():
    together = threading.Barrier(2, timeout=30)

    def work(_):
        together.wait()
        return torch.get_num_threads(), torch.is_inference_mode_enabled()

    assert list(over_batches(work, "abcd", PROCESSOR)) == [(name, (1, True)) for name in "abcd"]


def test_an_error_reaches_the_caller_and_later_threads_get_all_the_cores():
    with pytest.raises(ZeroDivisionError):
        list(over_batches(lambda number: 1 / number, [1, 0, 2], PROCESSOR))
    with ThreadPoolExecutor() as pool:
        assert pool.submit(torch.get_num_threads).result() == torch.get_num_threads() == 2


def test_a_run_that_starts_during_another_gets_all_the_cores():
    def work(_):
        with ThreadPoolExecutor() as other_run:
            return other_run.submit(torch.get_num_threads).result()

    assert list(over_batches(work, "a", PROCESSOR)) == [("a", 2)]


def test_a_gpu_is_given_its_batches_by_the_calling_thread():
    results = over_batches(lambda _: threading.get_ident(), "ab", Hardware("mps", "fp32"))
    assert dict(results) == dict.fromkeys("ab", threading.get_ident())
