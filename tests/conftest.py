import os
from pathlib import Path
from uuid import uuid4

import pytest

ROOT = Path(__file__).parent.parent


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
