"""The watch screen as a GIF."""

from collections.abc import Iterator
from pathlib import Path

from pygame import Rect

from pyramid_env.errors import InputError
from pyramid_env.play.player import Line
from pyramid_env.play.screens.watch import BLUNDER_BEATS, WatchScreen
from pyramid_env.play.ui.widgets import Button
from pyramid_env.render import ink
from pyramid_env.render.layout import status_bar
from pyramid_env.render.pictures import SMALL, Frame, beats, save_gif


class _Bare(WatchScreen):
    """Without the toolbar."""

    @property
    def area(self) -> Rect:
        top = status_bar(self.size).bottom
        return Rect(0, top, self.size[0], self.size[1] - top)

    def toolbar(self) -> list[Button]:
        return []


def record_gif(line: Line, path: Path) -> None:
    screen = _Bare(None, line, iter(()))
    try:
        save_gif(_frames(screen), path)
    finally:
        screen.close()


def _frames(screen: WatchScreen) -> Iterator[Frame]:
    line, surface = screen.line, ink.canvas(SMALL)
    while not line.complete or len(line.verdicts) <= len(line):
        line.extend(screen.jobs, len(line) + 1)
        line.judge(screen.jobs)
        screen.jobs.wait()
        screen.jobs.poll()
    if line.error is not None:
        raise InputError(line.error)
    screen.resize(SMALL)
    for move in range(len(line) + 1):
        start = screen.now = 2 * move
        screen.go_to(move, seconds=1)
        for part, milliseconds in beats(move, len(line)):
            screen.now = start + part
            screen.paint(surface)
            yield ink.image_of(surface), milliseconds * (BLUNDER_BEATS if part > 1 and move == line.blunder else 1)
