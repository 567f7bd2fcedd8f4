"""A watched game as a GIF."""

from collections.abc import Iterator

from pygame import Rect

from pyramid_env.game.step import MOST_MOVES
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.window.screens.analysis_pane import AnalysisPane
from pyramid_env.play.window.ui.painter import paint_message
from pyramid_env.play.window.ui.widgets import MESSAGE_HEIGHT
from pyramid_env.render import gfx
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.pictures import SMALL, GifFrame, frame_times
from pyramid_env.render.scene import paint_status
from pyramid_env.render.text import ending_text
from pyramid_env.render.themes import FELT, background
from pyramid_env.solver.blame import analyse

BLUNDER_MS = 5000  # time to read the verdict


def gif_frames(analysed: AnalysedGame, jobs: Jobs) -> Iterator[GifFrame]:
    analysed.wait_for(jobs, MOST_MOVES)
    pane, surface, top = AnalysisPane(analysed), gfx.new_surface(SMALL), status_bar(SMALL).bottom
    for at in set(range(len(analysed) + 1)) - analysed.analyses.keys():
        analysed.analyses[at] = analyse(analysed.game.copy(at))
    strip = Rect(0, 0, SMALL[0], round(MESSAGE_HEIGHT * unit_of(SMALL)))
    strip.bottom = SMALL[1]
    for move in range(len(analysed) + 1):
        pane.go_to(move, 2 * move, seconds=1)
        pane.arrange(Rect(0, top, SMALL[0], strip.top - top), SMALL, with_button=False)
        for part, milliseconds in frame_times(move, len(analysed)):
            surface.blit(background(FELT, SMALL))
            paint_status(surface, pane.status("timed"))
            pane.sidebar.paint(surface, FELT)
            pane.paint_board(surface, 2 * move + part, FELT)
            paint_message(surface, ending_text(pane.game) if pane.game.over else pane.legend, strip)
            yield gfx.image_of(surface), BLUNDER_MS if part > 1 and move == analysed.blunder else milliseconds
