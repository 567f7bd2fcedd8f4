"""How long the window takes to make a frame: python experiments/benchmarks/frames.py [--size 1920 1080]

It plays on each screen in real time, at 60 frames a second, while agents and the solver think in the background. A
frame's time is read off the wall clock, so it includes the player's move and any wait for another thread. The last
column leaves the waits out: it is the CPU time of the thread that paints, which other programs disturb less. It needs
no display, so copying the frame to the screen is not counted.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from pygame import Surface

from pyramid_agents import load_agent
from pyramid_env import Game, Rules
from pyramid_env.game import DRAW, card_name
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.play import Opponent
from pyramid_env.play.agents import AgentRegistry
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.playlist import Playlist, deals_from
from pyramid_env.play.record.store import Store
from pyramid_env.play.window.app import App
from pyramid_env.play.window.loop import SWITCH_SECONDS
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.render import gfx
from pyramid_env.render.display import FRAME_SECONDS
from pyramid_env.solver import solve

FRAMES_PER_MOVE = 20
TARGET_MS = 8
RULES = Rules("face-up", 1)  # with one redeal, search has more to think about


def frames(app: App, surface: Surface, count: int, first: Callable[[], object] = lambda: None) -> Iterator[tuple]:
    """For each of the next `count` frames that is painted: its wall and CPU milliseconds, and whether a job ran."""
    for frame in range(count):
        start, cpu = time.perf_counter(), time.thread_time()
        with app.context.jobs.paused():
            app.tick(app.context.now + FRAME_SECONDS)
            if frame == 0:
                first()
            if app.stale:
                app.paint(surface)
                yield 1000 * (time.perf_counter() - start), 1000 * (time.thread_time() - cpu), app.context.jobs.busy
        time.sleep(max(start + FRAME_SECONDS - time.perf_counter(), 0.001))


def winning(app: App, surface: Surface, hints: bool) -> Iterator[tuple]:
    human = app.tabs.screen

    def move(action: int) -> None:
        human.play(action)
        if hints and human.can_move:
            human.hint()

    yield from frames(app, surface, 60)
    for action in solve(human.game).actions:
        yield from frames(app, surface, FRAMES_PER_MOVE, partial(move, action))


def press(app: App, key: int, typed: str = "") -> None:
    app.handle(pygame.Event(pygame.KEYDOWN, key=key, unicode=typed, mod=0))


def reviewing(app: App, surface: Surface, game: Game) -> Iterator[tuple]:
    """A game of draws is analysed. At every other move, one that was not played is explored, and taken back."""
    lost = game.copy()
    while DRAW in lost.legal_actions:
        lost.play(DRAW)
    app.tabs.watch(AnalysedGame(lost, "Your game", app.context.registry.adviser))
    playback = app.tabs.screen.playback
    for at in range(0, len(lost.actions), 2):
        yield from frames(app, surface, FRAMES_PER_MOVE, partial(playback.seek, at))
        yield from frames(app, surface, FRAMES_PER_MOVE, partial(playback.play, lost.copy(at).legal_actions[0]))
        yield from frames(app, surface, FRAMES_PER_MOVE, partial(playback.seek, at))


def entering(app: App, surface: Surface, game: Game) -> Iterator[tuple]:
    """The pyramid is typed into the Advice tab, and nothing of the stock. Each card is taken back and typed again."""
    app.tabs.advise()
    app.context.change_rules(game.rules)
    for card in game.pyramid:
        for key in [card_name(card)[0], *["u", card_name(card)[0]] * 5]:
            yield from frames(app, surface, 2, partial(press, app, 0, key))
    press(app, pygame.K_RETURN)


def advised(app: App, surface: Surface, game: Game) -> Iterator[tuple]:
    """Each card is typed as it is turned. Once all are known, the solver's line is followed."""
    screen, stock = app.tabs.screen, [card_name(card)[0] for card in game.deal.cards[PYRAMID_SIZE:]]

    def answer() -> None:
        press(app, pygame.K_SPACE, stock.pop(0) if screen.takes_ranks else "")

    while screen.takes_ranks or app.context.jobs.busy or (app.layout and screen.table.marks.glows):
        yield from frames(app, surface, FRAMES_PER_MOVE, answer)


def following(app: App, surface: Surface, game: Game) -> Iterator[tuple]:
    app.tabs.take_over(game.copy())
    app.tabs.screen.solver.ask(show=True)
    while not app.tabs.screen.game.won:
        yield from frames(app, surface, FRAMES_PER_MOVE, partial(press, app, pygame.K_SPACE))
    app.context.close_panel()


def typing(app: App, surface: Surface, game: Game) -> Iterator[tuple]:
    press(app, pygame.K_g, "g")
    app.layout.entry.set(str(game))
    for _ in range(150):
        yield from frames(app, surface, 3, partial(press, app, pygame.K_LEFT))
        yield from frames(app, surface, 3, partial(press, app, pygame.K_7, "7"))


def scenes(app: App, surface: Surface, game: Game, search: Opponent) -> Iterator[tuple[str, Iterator[tuple]]]:
    app.tabs.play("solo", game.copy())
    yield "play, with hints", winning(app, surface, hints=True)
    yield "win screen", frames(app, surface, 240)
    app.tabs.play("versus", game.copy(), search)
    yield "versus search", winning(app, surface, hints=False)
    app.tabs.watch_playlist(Playlist(deals_from(game.deal), search, RULES).started())
    app.tabs.screen.playback.speed = 4
    yield "watch search", frames(app, surface, 1800)
    yield "review, exploring", reviewing(app, surface, game)
    yield "entering a game", entering(app, surface, game)
    yield "advice on it", advised(app, surface, game)
    yield "solution", following(app, surface, game)
    yield "text field", typing(app, surface, game)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080), metavar=("WIDTH", "HEIGHT"))
    surface = gfx.new_surface(tuple(parser.parse_args().size))
    game = next(game for game in (Game(number, RULES) for number in range(1, 100)) if solve(game).winnable)
    search = Opponent("search", partial(load_agent, "search"))
    load_agent("search", RULES).advise(game.view(), np.random.default_rng(0))  # compiles
    sys.setswitchinterval(SWITCH_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        Store(Path(folder)).change_options(introduced=True)
        app = App(WindowContext(Store(Path(folder)), AgentRegistry(partial(load_agent, "ppo-lookahead"), [search])))
        ((first, *_),) = frames(app, surface, 1)
        print(
            f"{surface.width}x{surface.height}, ms a frame (target: 99% under {TARGET_MS}); the first took {first:.0f}"
        )
        print(f"{'screen':18}{'frames':>8}{'busy':>8}{'median':>8}{'99%':>8}{'worst':>8}{'CPU 99%':>9}")
        for name, scene in scenes(app, surface, game, search):
            times, cpu, busy = np.array(list(scene)).T
            figures = "".join(f"{ms:8.1f}" for ms in np.percentile(times, (50, 99, 100)))
            print(f"{name:18}{len(times):8}{busy.mean():8.0%}{figures}{np.percentile(cpu, 99):9.1f}", flush=True)
        app.close()


if __name__ == "__main__":
    main()
