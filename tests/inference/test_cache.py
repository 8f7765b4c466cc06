import os
import time

import pytest

from absq_core.inference import cache


@pytest.mark.parametrize(
    ("hours", "kept"), [((20, 30, 40), ["0", "1"]), ((1, 2, 3), ["0", "1", "2"])]
)
def test_a_full_cache_loses_its_stalest_files_but_none_in_use(monkeypatch, tmp_path, hours, kept):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "_MOST_BYTES", 250)
    for number, age in enumerate(hours):
        (path := tmp_path / f"{number}.sqlite").write_bytes(bytes(100))
        os.utime(path, (time.time() - 3600 * age,) * 2)
    cache.Cache("a network")
    assert sorted(path.stem for path in tmp_path.iterdir()) == kept
