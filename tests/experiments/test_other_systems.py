"""Windows and macOS, each as its documented behaviour is mocked here."""

import errno
import io
import os
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.core

from pyramid_env import Deal, InputError
from pyramid_env.play.jobs import Jobs
from pyramid_env.support import files
from pyramid_env.support.kernel_cache import cache_folder
from pyramid_experiments import cli, collect
from pyramid_experiments.workers.executor import Executor


@pytest.fixture
def long_waits(monkeypatch):
    """The main thread's waits during which Windows would ignore Ctrl-C. Queues, futures and events all wait here."""
    found, wait = [], threading.Condition.wait

    def noting(condition, timeout=None):
        starting_a_thread = sys._getframe(2).f_code is threading.Thread.start.__code__
        if threading.current_thread() is threading.main_thread() and not starting_a_thread:
            found.extend([timeout] if timeout is None or timeout > 1 else [])
        return wait(condition, timeout)

    monkeypatch.setattr(threading.Condition, "wait", noting)
    return found


def test_ctrl_c_gets_through_while_tasks_and_their_input_are_awaited(long_waits):
    slow_input = (time.sleep(0.05) or 0.3 for _ in range(2))
    with Executor(2, threads=True) as executor:
        assert list(executor.map(time.sleep, slow_input)) == [None, None]
    assert not long_waits


def test_ctrl_c_gets_through_while_a_game_awaits_its_agent_or_a_save(long_waits):
    jobs, finished = Jobs(), []
    for worker, wait in (("agent", jobs.wait), ("disk", jobs.finish_saves)):
        jobs.run(worker, lambda: time.sleep(0.3), finished.append, pytest.fail)
        wait()
    jobs.close()
    assert finished == [None, None] and not long_waits


@pytest.fixture
def forbidden(monkeypatch, tmp_path):
    """A folder that refuses new entries, though `os.access` allows them. `tempfile` then tries 2^31 names."""
    (folder := tmp_path / "forbidden").mkdir()

    def guarded(make):
        def call(path, *arguments, **options):
            if Path(path).is_relative_to(folder) and Path(path) != folder and not os.path.exists(path):
                assert sys._getframe(1).f_globals["__name__"] != "tempfile", "on Windows this would hang"
                raise PermissionError(errno.EACCES, "Access is denied", path)
            return make(path, *arguments, **options)

        return call

    monkeypatch.setattr("tempfile._O_TMPFILE_WORKS", False, raising=False)
    for name in ("open", "mkdir"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    return folder


@pytest.mark.parametrize("command", ["evaluate random --games {}/games.csv", "collect random --deals 1 --id a-v0"])
def test_a_forbidden_folder_is_refused_at_once(pyramid, forbidden, monkeypatch, command):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(forbidden))
    answer = pyramid(command.format(forbidden))
    assert answer.status == 2 and "Access is denied" in answer.err


def test_a_forbidden_cache_is_passed_over(forbidden, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(forbidden))
    monkeypatch.setattr(Path, "is_dir", lambda _: True)
    assert cache_folder("0" * 16) is None


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (10**9, "old")])
def test_a_file_is_replaced_once_its_reader_lets_go(monkeypatch, tmp_path, refusals, content):
    files.write_atomic(path := tmp_path / "own" / "file", "old")
    turns, replace = iter(range(refusals)), os.replace

    def while_open(draft, target):
        if next(turns, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", while_open)
    monkeypatch.setattr(files, "_RETRY_SECONDS", 0)
    if content == "new":
        files.write_atomic(path, "new")
    else:
        with pytest.raises(PermissionError):
            files.write_atomic(path, "new")
    assert path.read_text() == content and list(path.parent.iterdir()) == [path]


def test_a_pattern_is_expanded_where_the_shell_does_not(monkeypatch, capsys):
    Path("deals-1.txt").write_text(str(Deal.numbered(17)))
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["pyramid", "solve", "deals-*", "--json"])
    assert cli.run() == 0 and len(capsys.readouterr().out.splitlines()) == 1


def test_a_pipe_that_breaks_as_on_windows_is_one_line(pyramid, monkeypatch):
    class Broken(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Broken())
        answer = pyramid("solve --deal 1")
    assert (answer.status, answer.err) == (2, "pyramid: cannot write the output: Invalid argument\n")


@pytest.mark.parametrize("name", ["Cards/other-v0", "cards/Mine-v0"])
def test_data_sets_that_would_share_a_folder_are_refused(monkeypatch, tmp_path, name):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "sets"))
    Path("sets/cards/mine-v0").mkdir(parents=True)
    with pytest.raises(InputError, match=r"one folder on macOS and Windows|is there already"):
        collect("random", 1, name)


def test_variants_that_would_share_a_folder_are_refused(pyramid):
    Path("plan.toml").write_text("[sweep.variants]\nwide = { hidden = [8] }\nWide = { hidden = [16] }")
    answer = pyramid("sweep plan.toml")
    assert answer.status == 2 and "wide and Wide would be one folder" in answer.err and not Path("runs").exists()


def test_a_run_is_not_overwritten_under_another_spelling(pyramid):
    """Links stand for the spellings that such a file system takes for the same."""
    Path("run").mkdir()
    Path("run/BEST.json").write_text("{}")
    Path("RUN").exists() or Path("RUN").symlink_to("run")
    assert "is the input" in pyramid("evaluate run --games RUN/BEST.json").err
