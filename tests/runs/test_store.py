import io
import json
import os
import sqlite3
import stat
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis import saved
from absq_core.runs.store import GoneError, Store, StoreError

FIXTURES = Path(__file__).parents[1] / "fixtures"
FILE = "analyses.sqlite"
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and file modes")


@pytest.fixture(scope="module")
def analysis(simulated):
    return simulated(["positive", "negative"] * 10)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


@pytest.fixture
def token(store, analysis):
    return store.add("ann", analysis)


def check(row):
    return lambda now: now.with_answer(now.records["opinion_id"][row], "neutral")


def run_sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / FILE)) as database, database:
        return database.execute(statement, values).fetchall()


def test_an_edit_is_there_after_a_restart_and_in_the_download(store, token, tmp_path):
    edited = store.edit(token, check(0))
    assert store.open(token) is edited
    for reopened in (Store(tmp_path).open(token), absq.load(store.to_bytes(token))):
        assert len(reopened.checks) == 1
        pd.testing.assert_frame_equal(reopened.opinions, edited.opinions)


def test_a_check_rewrites_only_the_checks(store, token, tmp_path):
    before = run_sql(tmp_path, "SELECT name, rowid FROM parts")
    store.edit(token, check(0))
    after = run_sql(tmp_path, "SELECT name, rowid FROM parts")
    assert [name for name, _ in set(after) - set(before)] == ["checks.parquet"]


def test_an_older_format_is_rewritten_whole_by_its_first_edit(token, tmp_path):
    run_sql(tmp_path, "DELETE FROM parts")
    run_sql(tmp_path, "UPDATE analyses SET format = 1")
    with zipfile.ZipFile(FIXTURES / "format-1.absq") as old:
        for name in old.namelist():
            run_sql(tmp_path, "INSERT INTO parts VALUES (?, ?, ?)", token, name, old.read(name))
    edited = Store(tmp_path).edit(token, check(0))
    with zipfile.ZipFile(io.BytesIO(Store(tmp_path).to_bytes(token))) as new:
        assert json.loads(new.read("analysis.json"))["format_version"] == saved.FORMAT_VERSION
    pd.testing.assert_frame_equal(Store(tmp_path).open(token).opinions, edited.opinions)


def test_edits_at_once_all_count(store, token):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda row: store.edit(token, check(row)), range(8)))
    assert len(store.open(token).checks) == 8


def test_an_edit_that_another_process_overtakes_is_applied_again(store, token, tmp_path):
    def overtaken(now):
        if now.checks.empty:
            Store(tmp_path).edit(token, check(1))
        return check(0)(now)

    store.edit(token, overtaken)
    assert len(Store(tmp_path).open(token).checks) == 2


def test_only_the_owner_lists_renames_and_deletes(store, token, tmp_path):
    store.rename("bob", token, "Mine now")
    store.delete("bob", token)
    assert not store.entries("bob")
    assert [entry[:3] for entry in store.entries("ann")] == [(token, "simulated.csv", 20)]
    store.rename("ann", token, " Spring  survey ")
    assert store.entries("ann")[0].name == store.open(token).source.name == "Spring survey"
    assert len(Store(tmp_path, lists_all=True).entries("bob")) == 1


def test_deleting_leaves_nothing_of_it_on_the_disk(store, token, analysis, tmp_path):
    size = (tmp_path / FILE).stat().st_size
    other = store.add("ann", replace(analysis, source=replace(analysis.source, name="hush-hush")))
    store.edit(other, check(0))
    assert b"hush-hush" in (tmp_path / FILE).read_bytes()
    store.delete("ann", other)
    [file] = tmp_path.iterdir()
    assert b"hush-hush" not in file.read_bytes()
    assert file.stat().st_size < 1.1 * size
    with pytest.raises(GoneError):
        store.open(other)
    assert len(Store(tmp_path).open(token).reviews) == 20


@posix
def test_the_files_are_their_owners_alone(analysis, tmp_path):
    Store(tmp_path / "new").add("ann", analysis)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in sorted(tmp_path.rglob("*"))]
    assert modes == [0o700, 0o600]


def test_at_the_limit_nothing_is_evicted_and_only_new_analyses_are_refused(
    token, analysis, tmp_path
):
    store = Store(tmp_path, most_bytes=(tmp_path / FILE).stat().st_size)
    with pytest.raises(StoreError, match="reached their limit"):
        store.add("bob", analysis)
    assert len(store.edit(token, check(0)).checks) == 1
    store.delete("ann", token)
    assert store.add("bob", analysis)


def test_a_full_disk_leaves_the_earlier_state(store, token, analysis, tmp_path):
    def grow(now):
        texts = [os.urandom(2000).hex() for _ in now.reviews.index]
        return replace(check(0)(now), reviews=now.reviews.assign(text=texts))

    store._database.execute("PRAGMA max_page_count = 1")  # as many as it has
    with pytest.raises(StoreError, match="disk is full"):
        store.edit(token, grow)
    assert store.open(token) is analysis
    assert Store(tmp_path).open(token).checks.empty
    store._database.execute("PRAGMA max_page_count = 100000")
    assert len(store.edit(token, grow).checks) == 1


def test_a_folder_that_cannot_be_made_is_one_message(analysis, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="ABSQ_STORE"):
        Store(tmp_path / "file" / "store").add("ann", analysis)


def test_one_variable_moves_the_folder_or_keeps_nothing(analysis, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ABSQ_STORE", "None")
    store = Store.from_environment()
    assert len(store.edit(store.add("ann", analysis), check(0)).checks) == 1
    assert store.folder is None
    assert not list(tmp_path.iterdir())
    monkeypatch.setenv("ABSQ_STORE", "elsewhere")
    Store.from_environment().add("ann", analysis)
    assert (tmp_path / "elsewhere" / FILE).is_file()


@posix
def test_a_kill_at_any_moment_leaves_the_old_state_or_the_new(token, tmp_path):
    script = Path(__file__).with_name("killed_edits.py")
    output = subprocess.check_output([sys.executable, script, tmp_path, token], text=True)
    kills = [json.loads(line) for line in output.splitlines()]
    assert len(kills) == 100
    for kill in kills:
        assert kill["in_name"] == kill["in_reviews"]
        assert kill["in_name"] - kill["confirmed"] in (0, 1)
    assert any(kill["mid_write"] for kill in kills)
    assert run_sql(tmp_path, "PRAGMA integrity_check") == [("ok",)]
