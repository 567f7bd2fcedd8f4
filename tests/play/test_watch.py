"""Watching, recording, and the entry points."""

import os
import subprocess
import sys
from itertools import count

import numpy as np
import pygame
import pytest
from PIL import Image

from play.driver import Greedy, deal_where, greedy_game
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import DRAW
from pyramid_env.play import play, replay, versus, watch
from pyramid_env.play.player import Line
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.watch import WatchScreen
from pyramid_env.play.sounds import waves
from pyramid_env.solver import last_winnable


class Random(Greedy):
    def choose(self, view, rng):
        return int(rng.choice(view.legal_actions))


class Cheat(Greedy):
    def choose(self, view, rng):
        return next(action for action in range(46) if action not in view.legal_actions)


@pytest.fixture
def watching(drive):
    def watching(*deals, agent=Greedy):
        lines = (Line(Game(deal), agent) for deal in deals)
        return drive(WatchScreen(Store(), next(lines), lines))

    return watching


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)


def test_pause_step_back_speed_and_next_deal(watching):
    table = watching(4, 5)
    table.wait(2)
    table.wait(1)
    assert table.screen.at == 2
    table.press("Pause")
    table.wait(10)
    table.press("Step", "Step", "Back")
    assert table.game.actions == greedy_game(4).actions[:3]
    table.key(" ", "up", "up")
    table.wait(0.25)
    assert table.screen.at == 4
    table.press("Next deal")
    assert (table.game.deal.number, table.screen.at) == (5, 0)
    table.press("Next deal")
    assert (table.game.deal.number, table.enabled("Next deal")) == (5, False)


def test_it_goes_on_to_the_next_deal_by_itself(watching):
    table = watching(deal_where(winnable=True, greedy_wins=True), 500)
    table.wait_until(lambda: table.game.deal.number == 500)
    assert (table.screen.wins, table.screen.finished) == (1, 1)


def test_probabilities_add_up_on_the_cards(watching):
    table = watching(next(n for n in count(1) if len(Game(n).legal_actions) > 3))
    slots, draw = table.screen.chances()
    probabilities, expected = table.screen.advice.probabilities, {}
    for action in table.game.legal_actions[:-1]:
        for slot in table.slots(action):
            expected[slot] = expected.get(slot, 0) + probabilities[action]
    assert slots == pytest.approx(expected)
    assert draw == probabilities[DRAW] > 0


def test_the_move_that_threw_the_game_away_is_marked(watching):
    deal = deal_where(winnable=True)
    table, slip = watching(deal), last_winnable(greedy_game(deal))
    table.wait_until(lambda: table.screen.at == slip)
    assert table.screen.verdict()[0] == "this move throws the win away"
    table.wait_until(lambda: table.game.over)
    assert table.screen.verdict()[0].startswith(f"lost at move {slip + 1}")
    table.stroke(*[table.screen.timeline.midleft] * 2)
    assert (table.screen.at, table.screen.paused) == (0, True)
    assert watching(deal_where(winnable=False)).screen.verdict()[0] == "this deal cannot be won"


def test_an_illegal_choice_is_reported(watching):
    assert "not legal" in watching(4, agent=Cheat).words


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
    assert [line[11:] for line in out.splitlines() if line.startswith("Last move")] == game.moves
    assert err.count("no display") == 1


def test_what_cannot_be_shown_is_refused(no_display):
    for call in (lambda: play(Greedy), lambda: versus(Greedy, Greedy)):
        with pytest.raises(InputError, match="no display"):
            call()
    with pytest.raises(InputError, match="no game"):
        replay([], [])


def test_the_window_plays_events_and_saves_when_it_is_closed(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.display.init()
    pygame.event.clear()
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_d, unicode="d", mod=0))
    pygame.event.post(pygame.Event(pygame.QUIT))
    play(Greedy, deal=Deal.of(4))
    pygame.display.quit()
    assert Store().resume("solo").moves == "draw"


def test_kernels_load_before_the_window_opens_and_a_stuck_agent_does_not_keep_the_program_alive():
    code = """
import threading, pygame
from pyramid_env import Deal, Rules
from pyramid_env.game import scoring, step
from pyramid_env.play import watch, window

def stuck(rules):
    pygame.event.post(pygame.Event(pygame.QUIT))
    threading.Event().wait()

def opening(title, open_window=window.open_window):
    print(all(kernel.signatures for kernel in (step.step_all, step.place_in_play, scoring.first_score)))
    return open_window(title)

window.open_window = opening
watch(stuck, rules=Rules(), deals=[Deal.of(4)])
"""
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env, timeout=300)
    assert (ended.returncode, ended.stdout) == (0, "True\n")


def test_sounds_are_audible_and_do_not_clip():
    assert all(1000 < np.abs(wave).max() < 32767 for wave in waves().values())


def test_importing_loads_neither_pygame_nor_an_agent():
    code = "import sys, pyramid_env.play; print([m for m in ('pygame', 'torch', 'pyramid_agents') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
