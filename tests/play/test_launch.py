"""The entry points: a real window, a GIF, and the terminal."""

import os
import re
import subprocess
import sys
from itertools import count
from pathlib import Path

import numpy as np
import pygame
import pytest
from numba.core import event
from PIL import Image

from play.driver import Cheat, Greedy, deal_where, greedy_game
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.play import play, replay, versus, watch
from pyramid_env.play.record.store import Store
from pyramid_env.play.window.sounds import waves
from pyramid_env.render.display import open_window
from pyramid_experiments.evaluation.blunders import find_blunder


class Random(Greedy):
    def choose(self, view, rng):
        return int(rng.choice(view.legal_actions))


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)


def test_recording_needs_no_display(no_display, tmp_path):
    replay([greedy_game(4).copy(3)], ["someone"], record=tmp_path / "three.gif")
    with Image.open(tmp_path / "three.gif") as gif:
        assert (gif.size, gif.n_frames) == ((640, 480), 16)
    with pytest.raises(InputError, match="not legal"):
        watch(Cheat, rules=Rules(), deals=[Deal.of(4)], record=tmp_path / "none.gif")
    assert [path.name for path in tmp_path.iterdir()] == ["three.gif"]


def test_with_no_display_watch_plays_the_first_game_in_the_terminal(no_display, capsys):
    watch(Random, rules=Rules(), deals=map(Deal.of, count(4)), seed=3)
    out, err = capsys.readouterr()
    game, rng = Game(4), np.random.default_rng([3, 0])
    while not game.over:
        game.play(int(rng.choice(game.legal_actions)))
    assert re.findall(r"(?m)^ *\d+  (.+?)  +\d+% +25%  ", out) == game.moves
    assert err.count("no display") == 1


def test_with_no_deal_named_the_terminal_gets_the_first_winnable_one(no_display, capsys):
    watch(Greedy, rules=Rules())
    out, err = capsys.readouterr()
    assert out.startswith("greedy: Deal 2,") and "Skipped 1 deal that cannot be won" in err


def test_the_terminal_gives_the_verdict_that_evaluate_does(no_display, capsys):
    game = greedy_game(deal_where(winnable=True))
    replay([game], ["someone"])
    verdicts, blunder = re.findall(r"(?m)^ *\d+  .+ - +-  (.+)", capsys.readouterr().out), find_blunder(game)
    said = verdicts.pop(blunder.move - 1)
    assert said.startswith(blunder.verdict.replace("-", " ")) and f"{blunder.better} would have won" in said
    assert verdicts == ["winnable"] * (blunder.move - 1) + ["lost"] * (len(game.actions) - blunder.move)


def test_what_cannot_be_shown_is_refused(no_display):
    for call in (lambda: play(Greedy), lambda: versus(Greedy, Greedy)):
        with pytest.raises(InputError, match="no display"):
            call()
    with pytest.raises(InputError, match="missing"):
        play(Greedy, deal=Path("missing.txt"))
    with pytest.raises(InputError, match="no game"):
        replay([], [])


def test_the_window_plays_events_and_saves_the_game_and_its_size_when_it_is_closed(monkeypatch):
    def opening(*arguments):
        windows.append(open_window(*arguments))
        sizes.append(windows[-1].size)
        return windows[-1]

    def events():
        windows[-1].size = (700, 500)
        return [pygame.Event(pygame.KEYDOWN, key=pygame.K_d, unicode="d", mod=0), pygame.Event(pygame.QUIT)]

    windows, sizes = [], []
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("pyramid_env.play.window.loop.STARTUP_SECONDS", None)
    monkeypatch.setattr("pyramid_env.play.window.loop.open_window", opening)
    monkeypatch.setattr("pygame.event.get", events)
    play(Greedy, deal=Deal.of(4))
    play(Greedy)
    with pytest.raises(InputError, match="deal number"):
        play(Greedy, deal=-1)
    pygame.display.quit()
    assert Store().resume("solo").moves == "draw, draw"
    assert sizes[0] != sizes[1] == (700, 500)


def test_the_window_opens_before_any_kernel_loads_and_a_stuck_agent_does_not_keep_the_program_alive():
    code = """
import threading, pygame
from pyramid_env import Rules
from pyramid_env.game import shuffle, step
from pyramid_env.play import watch
from pyramid_env.play.window import loop as window

def stuck(rules):
    pygame.event.post(pygame.Event(pygame.QUIT))
    threading.Event().wait()

def opening(*arguments, open_window=window.open_window):
    print(any(kernel.signatures for kernel in (shuffle.deal_cards, step.start_all)))
    return open_window(*arguments)

window.open_window = opening
watch(stuck, rules=Rules(), deals=4)
"""
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env, timeout=300)
    assert (ended.returncode, ended.stdout) == (0, "False\n")


def test_the_window_says_when_it_is_compiling(solo, monkeypatch):
    table = solo(1)
    with event.trigger_event("numba:compile"):
        assert "Compiling" in table.wait().message
    monkeypatch.setattr("pyramid_env.play.window.compiler._PAUSE_SECONDS", 0)
    assert not table.wait().message


def test_sounds_are_audible_and_do_not_clip():
    assert all(1000 < np.abs(wave).max() < 32767 for wave in waves().values())


def test_importing_loads_neither_pygame_nor_an_agent():
    code = "import sys, pyramid_env.play; print([m for m in ('pygame', 'torch', 'pyramid_agents') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
