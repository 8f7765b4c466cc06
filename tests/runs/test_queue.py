import gc
import threading
import weakref

import pytest

from absq_core.errors import InputError
from absq_core.runs.run import Run, RunQueue

PATIENCE = 30


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def test_runs_wait_their_turn_and_are_told_so(gate):
    started = []

    def job(run):
        started.append(run.title)
        return gate.wait(PATIENCE)

    queue, runs = RunQueue(at_once=1, most_waiting=3), [Run(name, job) for name in "abcde"]
    for run in runs:
        queue.submit(run)
    assert runs[1].status() == "Waiting for 1 other run to finish"
    assert runs[3].status() == "Waiting for 3 other runs to finish"
    assert runs[4].finished
    assert "Too many" in runs[4].error
    assert len(started) <= 1
    runs[2].cancel()
    gate.set()
    assert all(run.wait(PATIENCE) for run in runs)
    assert started == ["a", "b", "d"]
    assert [run.result for run in runs] == [True, True, None, True, None]


@pytest.mark.parametrize(
    ("error", "message"),
    [(InputError("No text."), "No text."), (BaseException("panic"), "failed unexpectedly")],
)
def test_a_failure_is_one_message_and_frees_its_place(error, message):
    def fail(run):
        raise error

    queue, failing, following = RunQueue(at_once=1), Run("", fail), Run("", lambda run: 1)
    queue.submit(failing)
    queue.submit(following)
    assert following.wait(PATIENCE)
    assert message in failing.error
    assert following.result == 1


def test_the_queue_keeps_nothing_of_a_run_that_has_ended(gate):
    queue, first, is_second_in = RunQueue(at_once=1), Run("", lambda run: 1), threading.Event()
    queue.submit(first)
    queue.submit(Run("", lambda run: (is_second_in.set(), gate.wait(PATIENCE))))
    assert is_second_in.wait(PATIENCE)
    first = weakref.ref(first)
    gc.collect()
    assert first() is None


def test_the_time_left_is_given_only_once_there_is_a_pace():
    now = [0.0]
    run = Run("", print, clock=lambda: now[0])

    def status(seconds, done):
        now[0] = seconds
        run.report("Reading", done, 100)
        return run.status()

    assert status(0, 0) == status(5, 0) == "Reading · 0%"
    assert status(30, 20) == "Reading · 20% · about 2 minutes left"
    assert status(90, 90) == "Reading · 90% · about 15 seconds left"
    assert status(100, 100) == "Reading · 100%"
