"""The agent's side of a match."""

from pygame import Rect

from pyramid_env.game import Game
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.render.board import Board
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.motion import FLIGHT_SECONDS

LOOKAHEAD = 2  # moves that the agent has ready
PACE = 0.22  # seconds a move, when it has moves to catch up


class AgentSide(Component):
    """`shown` is its game as its board shows it: a move for each of the person's, and the rest once they are done."""

    def __init__(self, context: WindowContext, human: HumanSide) -> None:
        self._context, self._human = context, human
        self.board = Board(Rect(0, 0, 400, 300), spread=True)
        self.analysed, self.shown = AnalysedGame(Game(0), ""), Game(0)
        self.hurry = False  # to the end of its game
        self._wait = 0.0

    @property
    def moving(self) -> bool:
        return self.board.moving(self._context.now)

    @property
    def state(self) -> str:
        if self.shown.over:
            return "cleared" if self.shown.won else "no moves"
        behind = self._human.done or len(self.analysed) < len(self._human.game.actions)
        return "thinking…" if behind and not self.analysed.complete else ""

    def begin(self) -> None:
        """The match that the person has begun."""
        self.analysed, self.shown, self.hurry = self._human.match.theirs, self._human.game.copy(0), False
        self.board.deal(self.shown, self._context.now, hidden=self._human.game.unseen)

    def show(self, most: int) -> None:
        """At most this many of its moves. Until the match is decided, no card that the person has not seen."""
        self.analysed.seek(self.shown, min(most, len(self.analysed)))
        hidden = () if self._human.session.result else self._human.game.unseen
        self.board.show(self.shown, self._context.now, FLIGHT_SECONDS, hidden)
        self._context.changed = True

    def advance(self, seconds: float) -> None:
        human, at = self._human, len(self.shown.actions)
        if human.dealing:
            return
        due = len(self.analysed) if human.done else len(human.game.actions)
        self.analysed.request_advice(self._context.jobs, due + LOOKAHEAD)
        self._wait -= seconds
        if at < min(due, len(self.analysed)) and self._wait <= 0:
            self._wait = PACE
            self.show(at + 1 if human.done and not self.hurry else due)

    def paint(self, surface: DrawTarget) -> None:
        if not self._human.dealing:
            self.board.paint(surface, self._context.now, self._context.theme)
