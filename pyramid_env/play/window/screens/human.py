"""A person at a board, with the hints and the ways to the next game."""

from collections.abc import Callable

from pygame import Event, Rect

from pyramid_env.game import Deal, Game
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.controller import Controller, review_of
from pyramid_env.play.record.saved import Mode
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.hints import Hints
from pyramid_env.play.window.sounds import action_sound
from pyramid_env.play.window.ui.card_input import CardInput
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Placed, Text
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import REMOVED, STOCK, WASTE
from pyramid_env.render.motion import FLIGHT_SECONDS
from pyramid_env.render.scene import Status
from pyramid_env.render.text import deal_text, ending_text, status_numbers

CARD_CONTROLS = (
    ("Click", "Lift a card, then click its partner: they add up to 13"),
    ("Drag", "Drop a card on its partner"),
    ("Values", "A is 1, J is 11, Q is 12; a King is removed alone"),
    ("Arrows, Enter", "Move between the playable cards, and pick one"),
    ("D", "Draw, or redeal"),
)
CONTROLS = (
    *CARD_CONTROLS,
    ("U, Y, H, P", "Undo, Redo, Hint, Pause"),
    ("N, R, G", "New game, Retry, Go to a deal by number or file"),
    ("T, O, I", "The record, Options, How to play"),
)
_PILE_NAMES = {STOCK: "Stock", WASTE: "Waste", REMOVED: "Removed"}


class HumanSide(Controller, Component):
    """`moved` is called after every change of position, with whether that has just ended the game."""

    context: WindowContext

    def __init__(self, context: WindowContext, mode: Mode, moved: Callable[[bool], None]) -> None:
        super().__init__(context, mode)
        self._moved, self.clock_held = moved, False
        self.may_leave: Callable[[], bool] = lambda: True  # asked before a game is given up
        self.board = Board(Rect(0, 0, 800, 500), spread=True)
        self.cards = CardInput(context, self.board, self.game, self.play)
        self.hints = Hints(context, self)

    @property
    def present(self) -> bool:
        """Whether there is a game that is in the player's hands."""
        return not (self.dealing or self.done)

    @property
    def can_move(self) -> bool:
        return self.present and not self.game.over

    def play(self, action: int) -> None:
        self.context.sound(action_sound(self.game, action))
        super().play(action)

    def go_back(self, moves: int) -> None:
        self.context.close_panel()
        self.context.sound("draw")
        super().go_back(moves)

    def leave_for(self, game: Game | None = None) -> None:
        """`start`, after asking if that would cost a game."""

        def leave() -> None:
            self.context.close_panel()
            self.start(game)

        if not self.may_leave():
            return
        if self.leaving_loses:
            choices = [Button("Keep playing", self.context.close_panel), Button("Leave it", leave, primary=True)]
            self.context.open_panel(
                lambda: Panel("Leave this game?", [Text("It will count as lost."), Buttons(choices)], 400)
            )
        else:
            leave()

    def review(self) -> AnalysedGame:
        return review_of(self.session, self.context)

    def began(self) -> None:
        self.hints.warm_up()
        self.board.deal(self.game, self.context.now)
        self.context.sound("shuffle")

    def changed(self, just_ended: bool) -> None:
        self.hints.clear()
        self.context.say("")
        self.board.show(self.game, self.context.now, FLIGHT_SECONDS)
        self.cards.follow(self.game)
        self._moved(just_ended)

    # As a component of the screen.

    def status(self) -> Status:
        if self.dealing:
            return Status("Dealing", str(self.context.options.rules))
        session = self.session
        note = " · ".join(filter(None, [str(self.game.rules), session.caveat]))
        return Status(deal_text(self.game), note, status_numbers(self.game, session.scoring, session.seconds)[1:])

    def idle_message(self) -> str:
        if self.dealing:
            return "Finding a winnable deal…"
        return ending_text(self.game) if self.ended else ""

    def new_button(self, primary: bool = True) -> Button:
        return Button("New game", self.leave_for, "n", "new", not self.dealing, primary=primary)

    def retry_button(self) -> Button:
        return Button("Retry", lambda: self.leave_for(self.game.copy(0)), "r", "retry", not self.dealing)

    def undo_button(self) -> Button:
        able = self.present and bool(self.game.actions) and not self.session.cleared
        return Button("Undo", lambda: self.go_back(len(self.game.actions) - 1), "u z", "undo", able)

    def tools(self) -> list[Button]:
        return [
            self.undo_button(),
            Button("Hint", self.hints.ask, "h", "hint", self.can_move),
        ]

    def menu(self) -> list[Button]:
        return [
            Button("Redo", lambda: self.play(self.undone[-1]), "y", "redo", self.present and bool(self.undone)),
            Button("Pause", lambda: self.context.open_panel(self._pause), "p", "pause", self.can_move),
        ]

    def board_buttons(self) -> Placed:
        return [] if self.dealing else [self.cards.draw_button(self.can_move, self.hints.draw)]

    def enter(self) -> None:
        self.save()

    def leave(self) -> None:
        self.hints.clear()
        self.save()

    def use_deal(self, deal: Deal) -> None:
        self.leave_for(self.context.read_game(deal))

    def option_changed(self, name: str) -> None:
        """New rules apply at once to a game that has not begun, and otherwise to the next."""
        options = self.context.options
        if self.session.started or self.session.practice:
            return
        if (options.winnable_only or self.dealing) and name in ("winnable_only", "rules"):
            self.start()
        elif name == "rules":
            self.start(Game(self.game.deal, options.rules))

    def handle(self, event: Event) -> bool:
        if self.can_move:
            self.cards.handle(event)
        return self.can_move

    def escape(self) -> bool:
        return self.cards.put_back()

    def advance(self, seconds: float) -> None:
        shown = int(self.session.seconds)
        if not self.clock_held:
            self.run_clock(seconds)
        self.context.changed |= int(self.session.seconds) != shown

    @property
    def moving(self) -> bool:
        return self.cards.moving

    def paint(self, surface: DrawTarget) -> None:
        if not self.dealing:
            labels = _PILE_NAMES if self.context.piles_labelled else {}
            self.cards.paint(surface, Marks(glows=self.hints.glows, labels=labels))

    def _pause(self) -> Panel:
        resume = Button("Resume", self.context.close_panel, "p", primary=True)
        return Panel("Paused", [Text("The clock has stopped."), Buttons([resume])], 320, hides=True)
