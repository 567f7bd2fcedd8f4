"""A person at a board: moves, undo and redo, the clock, and saving."""

from collections.abc import Callable

from pygame import Event, Rect

from pyramid_env.game import Game
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.analysis.hints import is_dead_end
from pyramid_env.play.record.session import Session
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


class HumanSide(Component):
    """`moved` is called after every change of position, with whether that has just ended the game."""

    def __init__(self, context: WindowContext, moved: Callable[[bool], None]) -> None:
        self.context, self._moved = context, moved
        self.session = Session(Game(0), "solo", "timed")  # until the first deal, which may take a search
        self.dealing = True
        self.ended = False  # no card can be removed any more
        self.done = False  # the player has left the rest to an opponent
        self.clock_held = False
        self._clock_started = False  # by a move or an undo since the game was dealt or resumed
        self.board = Board(Rect(0, 0, 800, 500), spread=True)
        self.cards = CardInput(context, self.board, self.game, self.play)
        self.hints = Hints(context)
        self._undone: list[int] = []  # the next to redo comes last

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def present(self) -> bool:
        """Whether there is a game that is in the player's hands."""
        return not (self.dealing or self.done)

    @property
    def can_move(self) -> bool:
        return self.present and not self.game.over

    def begin(self, session: Session) -> None:
        self.session, self._undone = session, []
        self.dealing = self.ended = self.done = self._clock_started = False
        self.hints.begin(session)
        self.board.deal(self.game, self.context.now)
        self.context.sound("shuffle")
        self._refresh()

    def play(self, action: int) -> None:
        self._undone = self._undone[:-1] if self._undone[-1:] == [action] else []
        self.context.sound(action_sound(self.game, action))
        self.game.play(action)
        self.session.started = self._clock_started = True
        self._refresh()

    def go_back(self, moves: int) -> None:
        """Undo until this many moves are left."""
        self.context.close_panel()
        while len(self.game.actions) > moves:
            self._undone.append(self.game.actions[-1])
            self.game.undo()
        self.session.result, self.session.demonstrated = None, False
        self._clock_started = True
        self.context.sound("draw")
        self._refresh()

    def review(self) -> AnalysedGame:
        """With standard scoring, since the time of each move is not kept."""
        return AnalysedGame(self.game.copy(), "Your game", self.context.registry.adviser, scoring="standard")

    def _refresh(self) -> None:
        ended_before, self.ended = self.ended, is_dead_end(self.game.view())
        self.hints.clear()
        self.context.say("")
        self.board.show(self.game, self.context.now, FLIGHT_SECONDS)
        self.cards.follow(self.game)
        self.context.profile.save_progress(self.session)
        self._moved(self.ended and not ended_before)

    # As a component of the screen.

    def status(self) -> Status:
        if self.dealing:
            return Status("Dealing", str(self.context.options.rules))
        session = self.session
        note = " · ".join(filter(None, [str(self.game.rules), session.caveat]))
        return Status(deal_text(self.game), note, status_numbers(self.game, session.scoring, session.seconds))

    def idle_message(self) -> str:
        if self.dealing:
            return "Finding a winnable deal…"
        return ending_text(self.game) if self.ended else ""

    def undo_button(self) -> Button:
        able = self.present and bool(self.game.actions) and not self.session.cleared
        return Button("Undo", lambda: self.go_back(len(self.game.actions) - 1), "u z", "undo", able)

    def tools(self) -> list[Button]:
        return [
            self.undo_button(),
            Button("Redo", lambda: self.play(self._undone[-1]), "y", "redo", self.present and bool(self._undone)),
            Button("Hint", self.hints.ask, "h", "hint", self.can_move),
            Button("Pause", lambda: self.context.open_panel(self._pause), "p", "pause", self.can_move),
        ]

    def board_buttons(self) -> Placed:
        return [] if self.dealing else [self.cards.draw_button(self.can_move, self.hints.draw)]

    def enter(self) -> None:
        self.context.profile.save_progress(self.session)

    def leave(self) -> None:
        self.hints.clear()
        self.context.profile.save_progress(self.session)

    def handle(self, event: Event) -> bool:
        if self.can_move:
            self.cards.handle(event)
        return self.can_move

    def escape(self) -> bool:
        return self.cards.put_back()

    def advance(self, seconds: float) -> None:
        shown = int(self.session.seconds)
        if self._clock_started and self.present and not (self.ended or self.clock_held):
            self.session.run_clock(seconds)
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
