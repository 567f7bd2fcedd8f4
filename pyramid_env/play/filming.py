"""A watched game as a GIF."""

from collections.abc import Iterator
from pathlib import Path

from pygame import Rect

from pyramid_env.game.step import MOST_MOVES
from pyramid_env.play.analysis import analyse
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.line import Line
from pyramid_env.play.screens.lesson import Lesson
from pyramid_env.play.ui.painter import paint_message
from pyramid_env.play.ui.widgets import MESSAGE_HEIGHT
from pyramid_env.render import ink
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.pictures import SMALL, Frame, beats, save_gif
from pyramid_env.render.scene import paint_status
from pyramid_env.render.tables import FELT, table
from pyramid_env.render.text import ending_text

BLUNDER_MS = 5000  # time to read the verdict


def record_gif(line: Line, jobs: Jobs, path: Path) -> None:
    save_gif(_frames(line, jobs), path)


def _frames(line: Line, jobs: Jobs) -> Iterator[Frame]:
    line.work_out(jobs, MOST_MOVES)
    lesson, surface, top = Lesson(line), ink.canvas(SMALL), status_bar(SMALL).bottom
    line.analyses = {at: line.analyses.get(at) or analyse(line.game.copy(at)) for at in range(len(line) + 1)}
    strip = Rect(0, 0, SMALL[0], round(MESSAGE_HEIGHT * unit_of(SMALL)))
    strip.bottom = SMALL[1]
    for move in range(len(line) + 1):
        lesson.go_to(move, 2 * move, seconds=1)
        lesson.arrange(Rect(0, top, SMALL[0], strip.top - top), SMALL)
        for part, milliseconds in beats(move, len(line)):
            surface.blit(table(FELT, SMALL))
            paint_status(surface, lesson.status("timed"))
            lesson.sidebar.paint(surface, FELT)
            lesson.paint_board(surface, 2 * move + part, FELT)
            paint_message(surface, ending_text(lesson.game) if lesson.game.over else lesson.legend, strip)
            yield ink.image_of(surface), BLUNDER_MS if part > 1 and move == line.blunder else milliseconds
