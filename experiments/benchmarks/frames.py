"""How long the window takes to make a frame: python experiments/benchmarks/frames.py [--size 1920 1080]

It plays whole games on each screen at 60 frames a second of made-up time, and times every frame that is painted, with
the CPU clock of the painting thread. It needs no display, so copying the frame to the screen is not counted.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from pyramid_agents import load_agent
from pyramid_env import Deal, Game, Rules
from pyramid_env.play import Player
from pyramid_env.play.player import Line
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.base import Screen
from pyramid_env.play.screens.human import PlayingScreen
from pyramid_env.play.screens.solo import SoloScreen
from pyramid_env.play.screens.versus import MatchScreen
from pyramid_env.play.screens.watch import WatchScreen
from pyramid_env.play.ui.record_menu import RecordMenu
from pyramid_env.render import ink
from pyramid_env.solver import solve

FRAMES_PER_MOVE = 20
TARGET_MS = 8


def careful(rules: Rules) -> Player:
    return load_agent("careful", rules)


def frames(screen: Screen, count: int) -> Iterator[float]:
    """Milliseconds for each of the next `count` frames that has to be painted."""
    surface = ink.canvas(screen.size)
    surface.fill(0)
    for _ in range(count):
        screen.jobs.wait()
        start = time.thread_time()
        screen.tick(screen.now + 1 / 60)
        if screen.stale:
            screen.paint(surface)
            yield 1000 * (time.thread_time() - start)


def winning(screen: PlayingScreen) -> Iterator[float]:
    yield from frames(screen, 60)
    for action in solve(screen.game).actions:
        screen.play(action)
        yield from frames(screen, FRAMES_PER_MOVE)


def reading(screen: PlayingScreen) -> Iterator[float]:
    RecordMenu(screen).open()
    for _ in range(100):
        screen.refresh()
        yield from frames(screen, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080), metavar=("WIDTH", "HEIGHT"))
    width, height = parser.parse_args().size
    deal = next(deal for deal in map(Deal.numbered, range(1, 100)) if solve(Game(deal)).winnable)
    with tempfile.TemporaryDirectory() as folder:
        solo = SoloScreen(Store(Path(folder)), careful, deal=deal)
        match = MatchScreen(Store(Path(folder)), careful, careful, deal=deal)
        watch = WatchScreen(None, Line(Game(deal), careful), iter(()))
        scenes: dict[str, Callable[[], Iterator[float]]] = {
            "play": lambda: winning(solo),
            "win screen": lambda: frames(solo, 240),
            "record": lambda: reading(solo),
            "versus": lambda: winning(match),
            "watch": lambda: frames(watch, 3000),
        }
        for screen in (solo, match, watch):
            screen.resize((width, height))
        first = max(frames(solo, 1))
        print(f"{width}x{height}, milliseconds a frame (target: under {TARGET_MS}); the first took {first:.0f}")
        print(f"{'screen':12}{'frames':>8}{'median':>8}{'99%':>8}{'worst':>8}")
        for name, scene in scenes.items():
            times = list(scene())
            print(f"{name:12}{len(times):8}" + "".join(f"{ms:8.1f}" for ms in np.percentile(times, (50, 99, 100))))
        for screen in (solo, match, watch):
            screen.close()


if __name__ == "__main__":
    main()
