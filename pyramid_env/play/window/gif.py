"""A watched game as a GIF."""

from collections.abc import Iterator

from pygame import Rect, Surface

from pyramid_env.game.step import MOST_MOVES
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.window.screens.analysis_pane import AnalysisPane
from pyramid_env.play.window.ui.painter import paint_message
from pyramid_env.play.window.ui.sidebar import Sidebar
from pyramid_env.play.window.ui.widgets import message_rect
from pyramid_env.render.board import Board
from pyramid_env.render.layout import status_bar
from pyramid_env.render.pictures import SMALL, GifFrame, animation
from pyramid_env.render.scene import paint_status
from pyramid_env.render.text import ending_text
from pyramid_env.render.themes import FELT, background
from pyramid_env.solver.blame import analyse


def gif_frames(analysed: AnalysedGame, jobs: Jobs) -> Iterator[GifFrame]:
    analysed.wait_for(jobs, MOST_MOVES)
    pane, board, sidebar = AnalysisPane(analysed), Board(spread=True), Sidebar()
    for at in set(range(len(analysed) + 1)) - analysed.analyses.keys():
        analysed.analyses[at] = analyse(analysed.game.copy(at))
    top, strip = status_bar(SMALL).bottom, message_rect(SMALL).move_to(bottom=SMALL[1])

    def show(moves: int, now: float) -> None:
        pane.go_to(moves)
        pane.explain()
        sidebar.place(Rect(0, top, SMALL[0], strip.top - top), SMALL, pane.explanation)
        board.place(Rect(0, top, sidebar.rect.x, strip.top - top))
        board.show(pane.game, now, seconds=1)

    def paint(surface: Surface, now: float) -> None:
        surface.blit(background(FELT, SMALL))
        paint_status(surface, pane.status("timed"))
        sidebar.paint(surface, FELT)
        board.paint(surface, now, FELT, pane.marks)
        paint_message(surface, ending_text(pane.game) if pane.game.over else pane.legend, strip)

    yield from animation(len(analysed), show, paint, analysed.blunder)
