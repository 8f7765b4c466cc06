import itertools
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from absq_core.analysis import saved
from absq_core.errors import InputError
from absq_core.files import write_files


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("held", ["a.csv", "workbook.xlsx", "stale.csv"])
def test_a_file_open_in_excel_leaves_the_whole_output_as_it_was(tmp_path, monkeypatch, held):
    before = dict.fromkeys(["a.csv", "workbook.xlsx", "stale.csv", "stale2.csv"], b"old")
    write_files(tmp_path, before)

    def as_on_windows(change):
        def attempt(*paths, **options):
            if tmp_path / held in paths:
                raise PermissionError(13, "The file is being used by another process")
            return change(*paths, **options)

        return attempt

    monkeypatch.setattr(Path, "replace", as_on_windows(Path.replace))
    monkeypatch.setattr(Path, "unlink", as_on_windows(Path.unlink))
    new = dict.fromkeys(["a.csv", "b.csv", "workbook.xlsx"], b"new")
    with pytest.raises(InputError, match=f"{held} cannot be replaced.*close it"):
        write_files(tmp_path, new, stale=["stale2.csv", "stale.csv", "a.csv"])
    assert contents(tmp_path) == before
    monkeypatch.undo()
    write_files(tmp_path, new, stale=["stale2.csv", "stale.csv", "a.csv"])
    assert contents(tmp_path) == new


@pytest.mark.skipif(os.name == "nt", reason="Windows has no umask")
@pytest.mark.parametrize("umask", [0o022, 0o002, 0o077])
def test_files_and_the_folder_they_are_made_in_follow_the_umask(tmp_path, monkeypatch, umask):
    """On Windows a file keeps the permissions of the folder that it was made in."""
    made_in = []

    def move(file, target, move=Path.replace):
        made_in.append(stat.S_IMODE(file.parent.stat().st_mode) & 0o777)
        return move(file, target)

    monkeypatch.setattr(Path, "replace", move)
    earlier = os.umask(umask)
    try:
        write_files(tmp_path, {"a.csv": b""})
    finally:
        os.umask(earlier)
    assert stat.S_IMODE((tmp_path / "a.csv").stat().st_mode) == 0o666 & ~umask
    assert made_in == [0o777 & ~umask]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    target, link = tmp_path / "elsewhere" / "a.absq", tmp_path / "link.absq"
    target.touch(0o600)
    link.symlink_to(target)
    write_files(tmp_path, {"link.absq": b"new"})
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o600)


def test_a_read_only_file_is_not_replaced(tmp_path):
    write_files(tmp_path, {"a.csv": b"old", "b.csv": b"old"})
    (tmp_path / "b.csv").chmod(0o444)
    with pytest.raises(InputError, match=r"b\.csv is read-only"):
        write_files(tmp_path, {"a.csv": b"new", "b.csv": b"new"})
    assert contents(tmp_path) == {"a.csv": b"old", "b.csv": b"old"}


def test_ctrl_c_at_any_move_leaves_the_old_files(tmp_path, monkeypatch):
    before = dict.fromkeys(["a.csv", "b.csv", "stale.csv"], b"old")
    write_files(tmp_path, before)
    for fatal in range(6):
        moves = itertools.count()

        def move(file, target, move=Path.replace, moves=moves, fatal=fatal):
            move(file, target)
            if next(moves) == fatal:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", move)
            with pytest.raises(KeyboardInterrupt):
                write_files(
                    tmp_path,
                    dict.fromkeys(["a.csv", "b.csv", "c.csv"], b"new"),
                    stale=["stale.csv"],
                )
        assert contents(tmp_path) == before


# Forks, so as to import only once. A child is killed after a seeded number of calls into C.
KILLS = """
import os, random, signal, sys
from pathlib import Path
from absq_core.analysis import saved
from absq_core.export.ownership import write_output

def calls_survived(work, most):
    made = 0
    def count(frame, event, function):
        nonlocal made
        made += event == "c_return" and function.__module__ in ("posix", "io", "_io", "fcntl")
        if made == most:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(count)
    work()
    sys.setprofile(None)
    return made

def kill_often(old, new, state):
    old()
    calls = calls_survived(new, -1)
    for moment in random.Random(0).choices(range(1, calls + 1), k=100):
        old()
        assert not list(folder.glob(".absq-*"))
        if not (child := os.fork()):
            calls_survived(new, moment)
            os._exit(0)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        print(state())

folder = Path(sys.argv[2])
if sys.argv[1] == "saves":
    states = {(folder / name).read_bytes(): name for name in ("old", "new")}
    saved.to_bytes = bytes  # what is written takes no time, and all the moments are on the disk
    path = folder / "a.absq"
    old, new = (lambda content=content: saved.save(content, path) for content in states)
    kill_often(old, new, lambda: states[path.read_bytes()])
else:
    def run(word, names):
        header = b"group,category,quantifier,sentiment,estimate,low,high,true,n "
        write_output(folder, dict.fromkeys(names, header + word), stale=["groups.csv"])

    kill_often(
        lambda: run(b"old", ["a.csv", "b.csv", "groups.csv"]),
        lambda: run(b"new", ["a.csv", "b.csv"]),
        lambda: "+".join({path.read_text()[-3:] for path in folder.glob("*.csv")}),
    )
"""


def states_after_kills(what, folder):
    command = [sys.executable, "-c", KILLS, what, folder]
    states = subprocess.check_output(command, text=True).splitlines()
    assert len(states) == 100
    return set(states)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot fork")
def test_a_save_killed_at_100_moments_leaves_the_old_analysis_or_the_new(simulated, tmp_path):
    for size, name in enumerate(["old", "new"], 1):
        saved.save(simulated(["positive"] * size), tmp_path / name)
    assert states_after_kills("saves", tmp_path) == {"old", "new"}


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot fork")
def test_output_killed_at_100_moments_is_never_a_mix_and_the_next_run_clears_up(tmp_path):
    assert states_after_kills("output", tmp_path) - {""} == {"old", "new"}
