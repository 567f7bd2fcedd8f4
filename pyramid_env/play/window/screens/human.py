"""A person at a board, with the hints and the ways to the next game. Solo and versus build on it."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

from pyramid_env.game import Deal, Game
from pyramid_env.play.agents import CheckedAdvice
from pyramid_env.play.controller import Controller, review_of
from pyramid_env.play.window.screens.base import Component, Screen
from pyramid_env.play.window.screens.table import CARD_CONTROLS, Table
from pyramid_env.play.window.sounds import action_sound
from pyramid_env.play.window.ui.context import FINDING, BackgroundTask, WindowContext
from pyramid_env.play.window.ui.record_menu import RecordMenu
from pyramid_env.play.window.ui.widgets import Award, Button, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.board import Marks
from pyramid_env.render.motion import FLIGHT_SECONDS
from pyramid_env.render.scene import Status
from pyramid_env.render.text import deal_text, ending_text, status_numbers


class PlayScreen(Screen, Controller):
    context: WindowContext
    controls = CARD_CONTROLS

    def build(self) -> Sequence[Component]:
        Controller.__init__(self, self.context)
        self.table, self._ending_due = Table(self.context, self.play), math.inf
        self._hint = BackgroundTask[CheckedAdvice](self.context, "agent", "Looking for a good move…", "No hint")
        return [self.table]

    @abstractmethod
    def ending(self) -> Panel:
        """What is shown when the game is over."""

    @property
    def present(self) -> bool:
        """Whether there is a game that is in the player's hands."""
        return not (self.dealing or self.done)

    @property
    def can_move(self) -> bool:
        return self.present and not self.game.over

    @property
    def achievements(self) -> list[Row]:
        award: list[Row] = [Award(True)] if self.earned.award else []
        note = Text(self.earned.note, gfx.GREEN if self.earned.is_best else gfx.MUTED)
        return [*award, note] if note.text else award

    def play(self, action: int) -> None:
        self.context.sound(action_sound(self.game, action))
        super().play(action)

    def go_back(self, moves: int) -> None:
        self.context.sound("draw")
        super().go_back(moves)

    def leave_for(self, game: Game | None = None) -> None:
        """`start`, after asking if that would cost a game."""
        if self.leaving_loses:
            leave = Button("Leave it", partial(self.start, game), primary=True)
            self.context.ask("Leave this game?", "It will count as lost.", Button("Keep playing"), leave)
        else:
            self.start(game)

    def began(self) -> None:
        """The adviser looks at the first position at once, so that it is loaded and compiled before it is needed."""
        self.context.jobs.run("agent", partial(self.adviser.advise, self.game), lambda _: None, lambda _: None)
        self.table.board.deal(self.game, self.context.now)
        self.context.sound("shuffle")

    def changed(self, just_ended: bool) -> None:
        self.light({})
        self.table.board.show(self.game, self.context.now, FLIGHT_SECONDS)
        self.table.follow(self.game, not self.done)
        if just_ended and not self.done:
            self.announce_ending()
        elif self.done or not self.ended:
            self._ending_due = math.inf

    def announce_ending(self) -> None:
        """Once the last cards have landed."""
        self._ending_due = self.context.now + 2 * FLIGHT_SECONDS

    def light(self, colours: dict[int, str], why: str = "") -> None:
        """These actions, in place of any hint that is shown or awaited."""
        self._hint.cancel()
        self.table.marks = Marks.lit(self.game, colours)
        self.context.say(why, math.inf)

    def hint(self) -> None:
        def show(advice: CheckedAdvice) -> None:
            self.light({advice.action: gfx.HINT}, self.give_hint(advice.action))

        self._hint.run(partial(self.adviser.advise, self.game), show)

    # The screen.

    def status(self) -> Status:
        if self.dealing:
            return Status("Dealing", str(self.context.options.rules))
        session = self.session
        note = " · ".join(filter(None, [str(self.game.rules), session.caveat]))
        return Status(deal_text(self.game), note, status_numbers(self.game, session.scored_as, session.seconds)[1:])

    def idle_message(self) -> str:
        return FINDING if self.dealing else ending_text(self.game) if self.ended else ""

    def new_button(self, primary: bool = True) -> Button:
        return Button("New game", self.leave_for, "n", "new", not self.dealing, primary=primary)

    def retry_button(self) -> Button:
        return Button("Retry", lambda: self.leave_for(self.game.copy(0)), "r", "retry", not self.dealing)

    def undo_button(self) -> Button:
        able = self.present and bool(self.game.actions) and not self.session.cleared
        return Button("Undo", lambda: self.go_back(len(self.game.actions) - 1), "u z", "undo", able)

    def review_button(self, label: str = "Review") -> Button:
        return Button(label, lambda: self.tabs.watch(review_of(self.session, self.context)), "v", "review")

    def toolbar(self) -> list[Button]:
        hint = Button("Hint", self.hint, "h", "hint", self.can_move)
        return [self.new_button(), self.retry_button(), self.undo_button(), hint]

    def menu(self) -> list[Button]:
        resume = Button("Resume", keys="p", primary=True)
        pause = partial(self.context.ask, "Paused", "The clock has stopped.", resume, hides=True)
        return [
            Button("Redo", lambda: self.play(self.undone[-1]), "y", "redo", self.present and bool(self.undone)),
            Button("Pause", pause, "p", "pause", self.can_move),
            Button("Record", RecordMenu(self.context, self.session, self.tabs.watch).open, "t", "record"),
        ]

    def options_footer(self) -> tuple[str, list[Button]]:
        waiting = (self.rules, self.next_scoring) != (self.game.rules, self.session.scoring) and not self.dealing
        note = "A match always uses standard scoring." if self.mode == "versus" else ""
        return "These rules and scoring start with your next game." if waiting else note, [self.new_button(False)]

    def enter(self) -> None:
        self.save()

    def leave(self) -> None:
        self.light({})
        self.save()

    def use_deal(self, deal: Deal) -> None:
        self.leave_for(self.context.read_game(deal))

    def option_changed(self, name: str) -> None:
        """New rules and scoring apply at once to a game that has not begun, and otherwise to the next."""
        options = self.context.options
        if not self.session.started:
            self.session.scoring = self.next_scoring
        if self.session.started or self.session.practice:
            return
        if (options.winnable_only or self.dealing) and name in ("winnable_only", "rules"):
            self.start()
        elif name == "rules":
            self.start(Game(self.game.deal, options.rules))

    def advance(self, seconds: float) -> None:
        context, shown = self.context, int(self.session.seconds)
        self.run_clock(seconds)
        context.changed |= int(self.session.seconds) != shown
        if context.now >= self._ending_due and not (context.build_panel or self.dealing):
            self._ending_due, won = math.inf, self.session.result == "won"
            context.sound("win" if won else "remove" if self.game.won else "lose")
            context.open_panel(self.ending, confetti=won)
