"""A standard stream that is closed, or that nobody reads, gives no traceback and loses no file."""

import os
import sys
from functools import partial
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="closes a child's streams before it starts")


@pytest.fixture
def unread():
    """The writing end of a pipe whose reader has gone, as in `| true`."""
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("flag", ["", "--json"])
def test_games_are_written_before_anything_is_printed(pyramid, monkeypatch, unread, flag):
    with open(unread, "w", 1, closefd=False) as pipe, monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(sys, "stdout", pipe)
        try:
            pyramid(f"evaluate greedy --deals 3 --games games.jsonl {flag}")
        finally:
            os.dup2(os.open(os.devnull, os.O_WRONLY), unread)  # so that the pipe can be closed
    assert len(Path("games.jsonl").read_text().splitlines()) == 3


def test_a_note_that_nobody_reads_stops_no_work(spawn, unread):
    Path("noisy.py").write_text(
        "import sys\nfrom pyramid_agents import FunctionAgent\nprint('a note', file=sys.stderr)\n"
        "agent = FunctionAgent(lambda _, masks: masks)"
    )
    process = spawn("evaluate noisy:agent --deals 3 --jobs 1 --games games.jsonl", stdout=unread, stderr=unread)
    assert process.wait() == 1 and len(Path("games.jsonl").read_text().splitlines()) == 3


def test_a_closed_input_is_an_empty_one(spawn):
    process = spawn("solve", preexec_fn=partial(os.close, 0))
    error = process.communicate()[1]
    assert process.returncode == 2 and error.startswith("pyramid: standard input") and error.count("\n") == 1


def test_with_every_stream_closed_the_workers_play_and_the_file_is_whole(spawn):
    command = "evaluate random greedy --deals 3 --jobs 2 --games games.jsonl"
    assert spawn(command, preexec_fn=partial(os.closerange, 0, 3)).wait() == 0
    assert len(Path("games.jsonl").read_text().splitlines()) == 6
