"""Playing alone, with the solver on call."""

import math
from collections.abc import Sequence

import pygame
from pygame import Event, Surface

from pyramid_env.game import DRAW
from pyramid_env.play.player import SOLVER_LIMITS
from pyramid_env.play.screens.human import PlayingScreen
from pyramid_env.play.ui.record_menu import RecordMenu
from pyramid_env.play.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render.motion import action_slots
from pyramid_env.render.scene import paint_ending
from pyramid_env.render.text import clock_text, symbol_text
from pyramid_env.solver import Solution, last_winnable, solve

DRAW_PACE, PAIR_PACE = 0.4, 0.9  # seconds for which a move of the solution is lit before it is made


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


class SoloScreen(PlayingScreen):
    mode = "solo"
    controls = (*PlayingScreen.controls, ("W, S", "Can I still win?, Show solution"))

    script: Sequence[int] = ()  # the moves of the solution that are still to be shown
    _script_from = 0
    _script_wait = 0.0
    _asking: int | None = None

    def arrange(self) -> None:
        self.board.place(self.area)

    def extra_tools(self) -> list[Button]:
        open_game = not self.dealing and not self.game.won
        solution = Button("Show solution", lambda: self.ask(show=True), "s", "play", open_game)
        stop = Button("Stop solution", self.escape, "s", "pause", chosen=True)
        return [Button("Can I still win?", self.ask, "w", "ask", open_game), stop if self.script else solution]

    def ask(self, show: bool = False) -> None:
        """Ask the solver about this position, and with `show` play its win out."""
        position, game = self.position, self.game.copy()

        def think() -> tuple[Solution, int | None]:
            solution = solve(game, "win", SOLVER_LIMITS, self.jobs.closing)
            return solution, last_winnable(game) if solution.winnable is False else None

        def answer(found: tuple[Solution, int | None]) -> None:
            self._asking = None
            if position != self.position:
                return
            solution, turning_point = found
            self.say("")
            if solution.winnable is None:
                self.alert("No answer", f"The solver could not decide this in {SOLVER_LIMITS.seconds} seconds.")
                return
            self.sitting.used_solver = True
            self.save()
            if solution.winnable and show:
                self._demonstrate(solution.actions)
            else:
                self.open_panel(lambda: self._verdict(solution, turning_point, show))

        def failed(cause: str) -> None:
            self._asking = None
            self.say("")
            self.alert("No answer", cause)

        self.escape()
        self.close_panel()
        if self._asking != position:
            self._asking = position
            self.say("Asking the solver…", math.inf)
            self.jobs.run("solver", think, answer, failed)

    def _verdict(self, solution: Solution, turning_point: int | None, show: bool) -> Panel:
        stay = Button(
            "Stay here" if self.game.over else "Keep playing", self.close_panel, primary=bool(solution.winnable)
        )
        if solution.winnable:
            demonstrate = Button("Show solution", lambda: self._demonstrate(solution.actions), "s")
            text = "There is a way to clear the pyramid from here."
            return Panel("Yes, you can still win", [Text(text), Buttons([demonstrate, stay])])
        if turning_point is None:
            text = "No sequence of moves clears this pyramid under these rules, even from the start."
            return Panel("This deal cannot be won", [Text(text), Buttons([stay, self.new_button(primary=True)])])

        def go_back() -> None:
            self.go_back(turning_point)
            if show:
                self.ask(show=True)

        ago, slip = len(self.game.actions) - turning_point, symbol_text(self.game.moves[turning_point])
        text = f"It could last be won {_count(ago, 'move')} ago, before move {turning_point + 1}: {slip}."
        back = Button("Go back and show" if show else "Go back there", go_back, primary=True)
        return Panel("No, not from here", [Text(text), Buttons([stay, back])])

    def _demonstrate(self, actions: Sequence[int]) -> None:
        self.close_panel()
        self._script_from = len(self.game.actions)
        self._cue(actions)

    def _cue(self, actions: Sequence[int]) -> None:
        self.script = actions
        if actions:
            self.lit = action_slots(self.game, actions[0])
            self._script_wait = DRAW_PACE if actions[0] == DRAW else PAIR_PACE
            self.say(f"Solution: {_count(len(actions), 'move')} to go. Click or press Esc to take over.", math.inf)

    def escape(self) -> bool:
        if not self.script:
            return super().escape()
        self.script, self.lit = (), ()
        self.say("")
        return True

    def table_event(self, event: Event) -> None:
        if not self.script:
            super().table_event(event)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN):
            self.escape()

    def advance(self, seconds: float) -> None:
        super().advance(0 if self.script else seconds)
        self._script_wait -= seconds
        if self.script and self._script_wait <= 0:
            action, *rest = self.script
            self.sitting.demonstrated = not rest
            self.play(action)
            self._cue(rest)

    def game_over(self) -> None:
        self.finish("won" if self.sitting.cleared else "lost")
        self.announce()

    def ending(self) -> Panel:
        sitting, game = self.sitting, self.game
        retry, new = Button("Retry", self.retry, "r"), self.new_button(primary=True)
        if sitting.demonstrated:
            back = Button("Back to my position", lambda: self.go_back(self._script_from))
            text = "The solver cleared this pyramid, so it is not a win of yours."
            return Panel("That was the solution", [Text(text), Buttons([back, retry, new])])
        numbers = [("Time", clock_text(sitting.seconds)), ("Moves", str(game.move_count))]
        if sitting.scoring == "timed":
            extra = sitting.score - game.score()
            numbers += [("Points for cards", f"{game.score():,}"), ("Points for time", f"{extra:+,}" if extra else "0")]
        summary = Grid([*numbers, ("Score", f"{sitting.score:,}")], (2, 1))
        if game.won:
            sign = Button("Initials…", lambda: RecordMenu(self).ask_initials(self.ending, sitting.id), "i")
            return Panel("Pyramid cleared!", [summary, *self.honours, Buttons([sign, retry, new])], 440)
        left = sum(card is not None for card in game.pyramid)
        rows: list[Row] = [Text(f"{_count(left, 'card')} left in the pyramid."), summary]
        rows.append(Buttons([self.undo_button(), Button("Could I have won?", self.ask, "w")]))
        return Panel("No more moves", [*rows, Buttons([retry, new])], 440)

    def paint_table(self, surface: Surface) -> None:
        super().paint_table(surface)
        if self.game.over and not (self.dealing or self.panel or self.announcing):
            paint_ending(surface, self.area, self.game)
