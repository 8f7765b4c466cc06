import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data_dir():
    folder = Path(os.environ.get("ABSQ_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"the public review data is not in {folder}; set ABSQ_DATA")
    return folder
