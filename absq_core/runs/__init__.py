"""What a server needs: a queue of long work with its progress, and a store of analyses."""

from absq_core.runs.jobs import add_to, analyse, analyse_with_each
from absq_core.runs.queue import RunQueue
from absq_core.runs.run import Provisional, Run
from absq_core.runs.warming import ready_model, warm

__all__ = [
    "Provisional",
    "Run",
    "RunQueue",
    "add_to",
    "analyse",
    "analyse_with_each",
    "ready_model",
    "warm",
]
