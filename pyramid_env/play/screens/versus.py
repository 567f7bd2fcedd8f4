"""Playing against an agent: the same deal on two boards."""

from typing import Any

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.game import Deal, Game, Rules
from pyramid_env.play.player import SOLVER_LIMITS, Factory, Line, remembering
from pyramid_env.play.record.saved import Result, Scoring
from pyramid_env.play.record.session import Sitting
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.human import PlayingScreen
from pyramid_env.play.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.board import Board
from pyramid_env.render.layout import split, unit_of
from pyramid_env.render.motion import FLIGHT_SECONDS
from pyramid_env.render.scene import darken
from pyramid_env.solver import solve

LOOKAHEAD = 2  # moves that the agent has ready
PACE = 0.22  # seconds a move, when it has moves to catch up


def result_of(mine: Game, theirs: Game) -> Result:
    """A cleared pyramid wins, then the higher standard score."""
    me, them = (mine.won, mine.score()), (theirs.won, theirs.score())
    return "won" if me > them else "lost" if me < them else "drawn"


def _summary(name: str, game: Game) -> tuple[str, str, str]:
    left = sum(card is not None for card in game.pyramid)
    return name, f"{left} left" if left else "Cleared", str(game.score())


class MatchScreen(PlayingScreen):
    """`shown` is the agent's game as its board shows it: a move for each of yours, and the rest once you are done."""

    mode = "versus"
    controls = (*PlayingScreen.controls, ("E", "End your game here, and let the agent finish"))

    def __init__(self, store: Store, opponent: Factory, adviser: Factory, **asked: Any) -> None:
        self.opponent = remembering(opponent)
        self.rival_board = Board(Rect(0, 0, 400, 300))
        self.line = Line(Game(0), None)
        self.shown = Game(0)
        self.done = False  # the player has finished
        self.ceiling: tuple[str, str, str] | None = None  # the solver's row on the result screen
        self._wait = 0.0
        self._hurry = self._reported = False
        super().__init__(store, adviser, **asked)

    @property
    def scoring(self) -> Scoring:
        return "standard"

    @property
    def rival(self) -> str:
        return self.line.name or "The agent"

    @property
    def can_move(self) -> bool:
        return super().can_move and not self.done

    @property
    def can_undo(self) -> bool:
        return super().can_undo and not self.done

    @property
    def moving(self) -> bool:
        return super().moving or self.rival_board.moving(self.now)

    def arrange(self) -> None:
        self._halves = split(self.area)
        plate = round(30 * unit_of(self.size))
        for board, half in zip((self.board, self.rival_board), self._halves, strict=True):
            board.place(Rect(half.x, half.y + plate, half.w, half.h - plate))

    def begin(self, sitting: Sitting) -> None:
        self.shown = sitting.game.copy(0)
        self.line = Line(self.shown.copy(), self.opponent, (sitting.game.deal.number or 0, 0))
        self.done = self._hurry = self._reported = False
        self.ceiling = None
        self.rival_board.deal(self.shown, self.now, hidden=sitting.game.unseen)
        super().begin(sitting)

    def moved(self) -> None:
        super().moved()
        self._show(min(len(self.shown.actions), len(self.game.actions)))

    def _show(self, moves: int) -> None:
        self.shown = self.line.game.copy(moves)
        self.rival_board.show(self.shown, self.now, FLIGHT_SECONDS, hidden=self.game.unseen)
        self.refresh()

    def game_over(self) -> None:
        if self.game.won:
            self.end()
        else:
            self.announce()

    def end(self) -> None:
        """The player is done: the agent plays on, and the solver looks for the best that the deal allows."""
        start, line = self.game.copy(0), self.line

        def think() -> tuple[str, str, str]:
            win, most = (solve(start, goal, SOLVER_LIMITS, self.jobs.closing) for goal in ("win", "score"))
            best = Game(start.deal, start.rules, most.actions)
            if win.winnable and not best.won:
                best = Game(start.deal, start.rules, win.actions)
            return _summary("The solver", best) if best.actions else ("The solver", "Undecided", "–")

        def keep(row: tuple[str, str, str]) -> None:
            if line is self.line:
                self.ceiling = row

        self.close_panel()
        self.escape()
        self.done = self.sitting.started = True
        self.lit, self.hand.focus = (), None
        self.position += 1
        self.jobs.run("solver", think, keep, lambda _: keep(("The solver", "Undecided", "–")))

    def leave_for(self, deal: Deal | None = None, rules: Rules | None = None) -> None:
        if self.line.error is not None:
            self.sitting.started = False  # a match without an opponent is no loss; its save stays for another time
        elif self.done and self.sitting.result is None:
            self.say(f"{self.rival} is still finishing its game")
            return
        super().leave_for(deal, rules)

    def advance(self, seconds: float) -> None:
        super().advance(0 if self.done else seconds)
        if self.dealing:
            return
        line, at = self.line, len(self.shown.actions)
        line.extend(self.jobs, len(line) + 1 if self.done else len(self.game.actions) + LOOKAHEAD)
        due = len(line) if self.done else min(len(line), len(self.game.actions))
        self._wait -= seconds
        if at < due and self._wait <= 0:
            self._wait = PACE
            self._show(due if self._hurry or not self.done else at + 1)
        if line.error is not None and not self._reported:
            self._reported = True
            self.alert("The opponent cannot play", line.error)
        if self.done and line.game.over and self.sitting.result is None:
            self.finish(result_of(self.game, line.game))
        if self.done and self.shown.over and not self._reported:
            self._reported = True
            self.announce()

    def table_event(self, event: Event) -> None:
        self._hurry |= self.done and event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN)
        super().table_event(event)

    def extra_tools(self) -> list[Button]:
        if self.done:
            return [Button("Result", lambda: self.open_panel(self.ending), "e", "flag", self.shown.over)]
        return [Button("End my game", lambda: self.open_panel(self.ending), "e", "flag", not self.dealing)]

    def ending(self) -> Panel:
        if not self.done:
            back = self.undo_button() if self.game.over else Button("Keep playing", self.close_panel)
            text = Text(f"{self.rival} will finish its game, and the better one wins.")
            choices = Buttons([back, Button("Finish the match", self.end, "e", primary=True)])
            return Panel("No more moves" if self.game.over else "End your game here?", [text, choices])
        title = {"won": "You win!", "lost": f"{self.rival} wins", "drawn": "A draw"}
        scores = [_summary("You", self.game), _summary(self.rival, self.line.game)]
        rows: list[Row] = [
            Grid([("", "Pyramid", "Score"), *scores, self.ceiling or ("The solver", "…", "…")], (2, 1, 1), True),
            Text("The solver sees every card: its row shows what could have been done.", ink.MUTED, 12),
            *self.honours,
            Buttons([Button("Retry", self.retry, "r"), self.new_button(primary=True)]),
        ]
        return Panel(title[result_of(self.game, self.line.game)], rows)

    def paint_table(self, surface: Surface) -> None:
        if not self.dealing:
            darken(surface, self._halves[1], 70)
            self.rival_board.paint(surface, self.now, self.theme)
            behind = not self.line.complete and (self.done or len(self.line) < len(self.game.actions))
            state = "cleared" if self.shown.won else "no moves" if self.shown.over else "thinking…" if behind else ""
            self._paint_plate(surface, self.board, "You", str(self.game.score()), ink.GOLD)
            standing = " · ".join(filter(None, [str(self.shown.score()), state]))
            self._paint_plate(surface, self.rival_board, self.rival, standing, ink.WHITE)
        super().paint_table(surface)

    def _paint_plate(self, surface: Surface, board: Board, name: str, standing: str, colour: str) -> None:
        size, layout = 13 * unit_of(self.size), board.layout
        text = f"{ink.shorten(name, size, layout.area.w / 2, ink.BOLD)} · {standing}"
        ink.put(surface, ink.pill(text, size, colour), midbottom=(layout.area.centerx, layout.slots[0].y - size))
