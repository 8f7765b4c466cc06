"""Kills a process that edits a stored analysis, 100 times, and prints what each kill left.

Every edit counts up, in two parts of the analysis. A process of its own, because it forks.
"""

import json
import os
import random
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from absq_core.runs.store import Store

folder, token = Path(sys.argv[1]), sys.argv[2]
chance = random.Random(0)


def numbered(analysis, number):
    source = replace(analysis.source, name=str(number))
    return replace(analysis, source=source, reviews=analysis.reviews.assign(rating=number))


def edit_for_ever(store, pipe):
    while True:
        edited = store.edit(token, lambda now: numbered(now, int(now.source.name) + 1))
        os.write(pipe, f"{edited.source.name}\n".encode())


store = Store(folder)
padding = [chance.randbytes(10_000).hex() for _ in store.open(token).reviews.index]
found = store.edit(
    token, lambda now: numbered(replace(now, reviews=now.reviews.assign(text=padding)), 0)
)
for _ in range(100):
    store._database.close()  # a connection must not cross a fork
    store._database = None
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        edit_for_ever(store, writing)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        confirmed = [pipe.readline()]
        began = time.monotonic()
        confirmed.append(pipe.readline())
        time.sleep(chance.random() * (time.monotonic() - began))  # some way into the next edit
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        confirmed += pipe.readlines()
    mid_write = any(folder.glob("*-journal"))
    store = Store(folder)
    found = store.open(token)
    left = {"in_name": int(found.source.name), "in_reviews": int(found.reviews["rating"].min())}
    print(json.dumps({"confirmed": int(confirmed[-1]), "mid_write": mid_write, **left}), flush=True)
