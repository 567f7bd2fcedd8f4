"""A watched game as a GIF."""

from collections.abc import Iterator
from pathlib import Path

from pygame import Rect

from pyramid_env.game.step import MOST_MOVES
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.line import Line
from pyramid_env.play.screens.lesson import Lesson
from pyramid_env.render import ink
from pyramid_env.render.layout import status_bar
from pyramid_env.render.pictures import SMALL, Frame, beats, save_gif
from pyramid_env.render.scene import paint_status
from pyramid_env.render.tables import FELT, table

BLUNDER_MS = 5000  # time to read the verdict


def record_gif(line: Line, jobs: Jobs, path: Path) -> None:
    save_gif(_frames(line, jobs), path)


def _frames(line: Line, jobs: Jobs) -> Iterator[Frame]:
    line.work_out(jobs, MOST_MOVES)
    lesson, surface, top = Lesson(line), ink.canvas(SMALL), status_bar(SMALL).bottom
    for move in range(len(line) + 1):
        lesson.go_to(move, 2 * move, seconds=1)
        lesson.arrange(Rect(0, top, SMALL[0], SMALL[1] - top), SMALL)
        for part, milliseconds in beats(move, len(line)):
            surface.blit(table(FELT, SMALL))
            paint_status(surface, lesson.status("timed"))
            lesson.paint_sidebar(surface, FELT)
            lesson.paint_board(surface, 2 * move + part, FELT)
            yield ink.image_of(surface), BLUNDER_MS if part > 1 and move == line.blunder else milliseconds
