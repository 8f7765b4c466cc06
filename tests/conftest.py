import os
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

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


@pytest.fixture(scope="session")
def sample_file():
    return ROOT / "dashboard" / "sample" / "synthetic_reviews.csv"


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory, sample_file):
    """A recipe that trains in seconds, on a random two-layer backbone with a window of 64."""
    from tiny import write_recipe

    return write_recipe(tmp_path_factory.mktemp("tiny"), sample_file.read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_recipe, sample_file):
    from absq_core.cli import main

    folder = tmp_path_factory.mktemp("models") / "tiny"
    assert (
        main(["train", str(sample_file), "--recipe", str(tiny_recipe), "--out", str(folder)]) == 0
    )
    return folder
