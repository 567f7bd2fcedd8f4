"""The agent's side of a match."""

from pygame import Rect

from pyramid_env.game import Game
from pyramid_env.play.line import Line
from pyramid_env.play.outcome import agent_game
from pyramid_env.play.player import Opponent
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.human import Human
from pyramid_env.play.ui.desk import Desk
from pyramid_env.render.board import Board
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.motion import FLIGHT_SECONDS

LOOKAHEAD = 2  # moves that the agent has ready
PACE = 0.22  # seconds a move, when it has moves to catch up


class Rival(Part):
    """`shown` is its game as its board shows it: a move for each of the person's, and the rest once they are done."""

    def __init__(self, desk: Desk, human: Human) -> None:
        self._desk, self._human = desk, human
        self.board = Board(Rect(0, 0, 400, 300), spread=True)
        self.line, self.shown = Line(Game(0), ""), Game(0)
        self.hurry = False  # to the end of its game
        self._wait = 0.0

    @property
    def moving(self) -> bool:
        return self.board.moving(self._desk.now)

    @property
    def state(self) -> str:
        if self.shown.over:
            return "cleared" if self.shown.won else "no moves"
        behind = self._human.done or len(self.line) < len(self._human.game.actions)
        return "thinking…" if behind and not self.line.complete else ""

    def begin(self, game: Game, opponent: Opponent) -> None:
        self.shown, self.hurry = game.copy(0), False
        self.line = agent_game(game, opponent)
        self.board.deal(self.shown, self._desk.now, hidden=game.unseen)

    def show(self, most: int) -> None:
        """At most this many of its moves. Until the match is decided, no card that the person has not seen."""
        self.line.bring(self.shown, min(most, len(self.line)))
        hidden = () if self._human.session.result else self._human.game.unseen
        self.board.show(self.shown, self._desk.now, FLIGHT_SECONDS, hidden)
        self._desk.changed = True

    def advance(self, seconds: float) -> None:
        human, at = self._human, len(self.shown.actions)
        if human.dealing:
            return
        due = len(self.line) if human.done else len(human.game.actions)
        self.line.extend(self._desk.jobs, due + LOOKAHEAD)
        self._wait -= seconds
        if at < min(due, len(self.line)) and self._wait <= 0:
            self._wait = PACE
            self.show(at + 1 if human.done and not self.hurry else due)

    def paint(self, surface: Canvas) -> None:
        if not self._human.dealing:
            self.board.paint(surface, self._desk.now, self._desk.theme)
