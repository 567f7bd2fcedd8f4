"""The agent's side of a match."""

from pygame import Rect, Surface

from pyramid_env.game import Game
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import PlayScreen
from pyramid_env.render import gfx
from pyramid_env.render.board import Board
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import split, unit_of
from pyramid_env.render.motion import FLIGHT_SECONDS

LOOKAHEAD = 2  # moves that the agent has ready
PACE = 0.22  # seconds a move, when it has moves to catch up


class AgentSide(Component):
    """`shown` is its game as its board shows it: a move for each of the person's, and the rest once they are done."""

    def __init__(self, human: PlayScreen) -> None:
        self._context, self._human, self.board = human.context, human, Board(spread=True)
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
        self.analysed.seek(self.shown, most)
        hidden = () if self._human.session.result else self._human.game.unseen
        self.board.show(self.shown, self._context.now, FLIGHT_SECONDS, hidden)
        self._context.changed = True

    def advance(self, seconds: float) -> None:
        human, at = self._human, len(self.shown.actions)
        due = len(self.analysed) if human.done else len(human.game.actions)
        self.analysed.request_advice(self._context.jobs, due + LOOKAHEAD)
        self._wait -= seconds
        if at < min(due, len(self.analysed)) and self._wait <= 0:
            self._wait = PACE
            self.show(at + 1 if human.done and not self.hurry else due)

    def arrange(self, area: Rect) -> None:
        """It takes its half, and leaves the person's."""
        unit, (mine, theirs) = unit_of(self._context.size), split(area)
        width, inset = max(round(2 * unit), 2), round(8 * unit)
        if mine.y == theirs.y:
            self.divider = Rect(theirs.x - width // 2, area.y + inset, width, area.h - 2 * inset)
        else:
            self.divider = Rect(area.x + inset, mine.y - width // 2, area.w - 2 * inset, width)
        score = " · ".join(filter(None, [f"{self.shown.score()} points", self.state]))
        sides = (
            (mine, "You", f"{self._human.game.score()} points", gfx.GOLD),
            (theirs, self.analysed.name, score, gfx.WHITE),
        )
        self._name_tags: list[tuple[Surface, tuple[float, float]]] = []
        for half, name, points, colour in sides:
            tag = gfx.pill(f"{gfx.shorten(name, 13 * unit, half.w / 2, gfx.BOLD)} · {points}", 13 * unit, colour)
            self._name_tags.append((tag, (half.centerx - tag.width // 2, half.y + 6 * unit)))
            half.update(half.clip(half.move(0, 6 * unit + tag.height)))
        self.board.place(theirs)
        area.update(mine)

    def paint(self, surface: DrawTarget) -> None:
        surface.blit(gfx.rounded_rect(self.divider.size, 0, "#ffffff80"), self.divider)
        for tag, corner in self._name_tags:
            surface.blit(tag, corner)
        self.board.paint(surface, self._context.now, self._context.theme)
