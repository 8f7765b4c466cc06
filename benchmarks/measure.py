"""The wall time and peak memory of a whole command."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from huggingface_hub.constants import HF_HOME


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def analyze_cost(file: Path, *options: str) -> Cost:
    """Of `absq analyze`, start-up included, with an empty cache of opinions. Linux only."""
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "absq_core", "analyze", str(file), "--out", scratch]
        environment = os.environ | {"XDG_CACHE_HOME": scratch, "HF_HOME": HF_HOME}
        start = time.perf_counter()
        process = subprocess.Popen([*command, *options], env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"absq analyze failed on {file}")
        return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)
