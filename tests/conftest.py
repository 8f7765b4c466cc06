import os
import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from filelock import FileLock
from hypothesis import settings

ROOT = Path(__file__).parent.parent

if "PYTEST_XDIST_WORKER" in os.environ:
    # Workers that each start a thread for every core spend their time waiting for one another.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, os.cpu_count() // 2)))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    folder = Path(os.environ.get("ABSQ_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"the public review data is not in {folder}; set ABSQ_DATA")
    return folder


@pytest.fixture(scope="session")
def simulated():
    """Makes an Analysis without running a network; see simulation.simulate."""
    from simulation import simulate

    return simulate


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's cache of opinions."""
    folder = tmp_path_factory.getbasetemp() / "cache" / uuid4().hex
    monkeypatch.setattr("absq_core.inference.cache.cache_folder", lambda: folder)


@pytest.fixture(scope="session", autouse=True)
def _own_store(tmp_path_factory):
    """No test, and no server that one starts, touches the user's stored analyses."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ABSQ_STORE", str(tmp_path_factory.mktemp("store")))
        patch.delenv("ABSQ_STORE_GB", raising=False)
        patch.delenv("ABSQ_LIST_ALL", raising=False)
        yield


@pytest.fixture
def encoded(monkeypatch):
    """The sentences that reach the network in this process."""
    from absq_core.inference.model import Model

    seen, run = [], Model.run

    def spy(self, jobs, *args):
        seen.extend(job.text for job in jobs)
        return run(self, jobs, *args)

    monkeypatch.setattr(Model, "run", spy)
    return seen


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright keeps an event loop running in the tests' own thread."""
    from playwright.sync_api import sync_playwright

    if (chromium := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def sample_file():
    return ROOT / "dashboard" / "sample" / "synthetic_reviews.csv"


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the folder that `make(folder)` fills, once for all of a run's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, make):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / name).exists():
                make(shared / name)
        return shared / name

    return folder


@pytest.fixture(scope="session")
def tiny_recipe(made_once, sample_file):
    """A recipe that trains in seconds, on a random two-layer backbone with a window of 64."""
    from tiny import write_recipe

    text = sample_file.read_text(encoding="utf-8")
    return made_once("recipe", lambda folder: write_recipe(folder, text)) / "tiny.toml"


@pytest.fixture(scope="session")
def tiny_model(made_once, tiny_recipe, sample_file):
    from absq_core.cli import main

    def train(out):
        assert (
            main(["train", str(sample_file), "--recipe", str(tiny_recipe), "--out", str(out)]) == 0
        )

    return made_once("tiny", train)
