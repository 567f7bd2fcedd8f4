"""A screen on which a person plays: moves, undo, hints, the clock, new games and saving."""

import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pygame
from pygame import Event, Surface

from pyramid_env.errors import InputError
from pyramid_env.game import DRAW, Deal, Game, Rules
from pyramid_env.play.player import Factory, consult, remembering
from pyramid_env.play.record.saved import EMPTY_RECORD, Mode, Record, Result, Scoring
from pyramid_env.play.record.session import Sitting
from pyramid_env.play.record.standings import Standing, razed
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.base import Screen
from pyramid_env.play.sounds import action_sound
from pyramid_env.play.ui import menus, painter
from pyramid_env.play.ui.card_input import Hand
from pyramid_env.play.ui.record_menu import RecordMenu
from pyramid_env.play.ui.widgets import Award, Button, Buttons, Panel, Placed, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.layout import status_bar
from pyramid_env.render.motion import FLIGHT_SECONDS, action_slots
from pyramid_env.render.scene import paint_status
from pyramid_env.render.text import deal_text, figures, symbol_text
from pyramid_env.solver import Limits, solve

RANDOM_DEALS = range(1, 10**7)  # short enough to pass on to a friend
_QUICK = Limits(seconds=0.5)  # a deal that takes longer to decide is passed over


class PlayingScreen(Screen):
    """`stock` and `redeals` override the remembered options for this run. Without a `deal`, a saved game resumes."""

    store: Store
    mode: ClassVar[Mode]
    controls: ClassVar[Sequence[tuple[str, str]]] = (
        ("Click", "Lift a card, then click its partner: they add up to 13"),
        ("Drag", "Drop a card on its partner"),
        ("Values", "A is 1, J is 11, Q is 12; a King goes alone"),
        ("Arrows, Enter", "Walk the playable cards, and take one"),
        ("D", "Draw, or redeal"),
        ("U, H", "Undo, Hint"),
        ("N, R, G", "New game, Retry, Go to a deal by number or file"),
        ("T, O", "The record, Options"),
    )

    def __init__(
        self,
        store: Store,
        adviser: Factory,
        stock: str | None = None,
        redeals: int | None = None,
        deal: Deal | None = None,
    ) -> None:
        super().__init__(store)
        asked = None if stock is None and redeals is None else Rules(stock or self.options.stock, redeals)
        if asked:
            self.options = self.options.changed(stock=asked.stock, redeals=asked.redeals)
        self.adviser = remembering(adviser)
        self.random = random.Random()
        self.record: Record = EMPTY_RECORD
        self.sitting = Sitting(Game(0), self.mode, self.scoring)  # until the first deal, which may take a search
        self.dealing = True
        self.position = 0  # changes with the position, so that a late answer can tell it is out of date
        self.lit: tuple[int, ...] = ()
        self.honours: list[Row] = []  # what the game that just ended has earned
        self.board = Board(self.area)
        self.hand = Hand(self.board, self.game, self.play, self.sound)
        self._ending_due = math.inf
        self._confetti_from = -math.inf
        self._hinting: int | None = None
        self._told: set[str] = set()
        self.arrange()
        self._open(asked, deal)

    @property
    def game(self) -> Game:
        return self.sitting.game

    @property
    def scoring(self) -> Scoring:
        """For the next game."""
        return self.options.scoring

    @property
    def can_move(self) -> bool:
        return not self.dealing and not self.game.over

    @property
    def can_undo(self) -> bool:
        return not self.dealing and bool(self.game.actions) and not self.sitting.cleared

    @property
    def announcing(self) -> bool:
        return self._ending_due < math.inf

    @property
    def moving(self) -> bool:
        return self.board.moving(self.now) or self.now < self._confetti_from + painter.CONFETTI_SECONDS

    def ending(self) -> Panel:
        """The panel for a game that is over."""
        raise NotImplementedError

    def game_over(self) -> None:
        raise NotImplementedError

    def extra_tools(self) -> list[Button]:
        raise NotImplementedError

    # Games.

    def _open(self, asked: Rules | None, deal: Deal | None) -> None:
        saved = None
        try:
            saved = None if deal else self.store.resume(self.mode, asked)
            self.record = self.store.record()
        except InputError as error:
            self.trouble.append(str(error))
        if saved:
            self.begin(Sitting.of(saved))
            self.say("Your unfinished game is back")
        else:
            self.start(deal)
        self._report_trouble()

    def _report_trouble(self) -> None:
        """Tell of each fault in the data folder once."""
        if news := [text for text in dict.fromkeys([*self.trouble, *self.store.notices]) if text not in self._told]:
            self._told.update(news)
            self.alert("About your saved files", " ".join(news))

    def start(self, deal: Deal | None = None, rules: Rules | None = None) -> None:
        """Leave this game for a new one, on a random deal unless one is given."""
        self.escape()
        if self.sitting.started and self.sitting.result is None:
            self.finish("lost")
        rules = rules or self.options.rules
        self.position += 1
        if deal is None and self.options.winnable_only:
            self._find_winnable(rules)
            return
        deal = deal or Deal.numbered(self.random.choice(RANDOM_DEALS))
        name = str(deal) if deal.number is None else deal.number
        solved = self.sitting.used_solver and self.game.deal == deal
        solved |= any(game.used_solver and game.deal == name for game in self.record.games)
        self.begin(Sitting(Game(deal, rules), self.mode, self.scoring, solved))

    def _find_winnable(self, rules: Rules) -> None:
        def search() -> Deal:
            while True:
                game = Game(self.random.choice(RANDOM_DEALS), rules)
                if solve(game, "win", _QUICK).winnable or self.jobs.closing.is_set():
                    return game.deal

        def found(deal: Deal) -> None:
            if position == self.position:
                self.start(deal, rules)

        def failed(cause: str) -> None:
            found(Deal.numbered(self.random.choice(RANDOM_DEALS)))
            self.alert("This deal may not be winnable", cause)

        position, self.dealing, self._ending_due = self.position, True, math.inf
        self.say("Finding a winnable deal…", math.inf)
        self.jobs.run("solver", search, found, failed)

    def begin(self, sitting: Sitting) -> None:
        self.sitting, self.dealing, self.honours, self._confetti_from = sitting, False, [], -math.inf
        self.board.deal(self.game, self.now)
        self.sound("shuffle")
        self.moved()

    def leave_for(self, deal: Deal | None = None, rules: Rules | None = None) -> None:
        """`start`, after asking if that would give up a game."""

        def leave() -> None:
            self.close_panel()
            self.start(deal, rules)

        if self.sitting.started and self.sitting.result is None:
            choices = [Button("Keep playing", self.close_panel), Button("Leave it", leave, primary=True)]
            self.open_panel(lambda: Panel("Leave this game?", [Text("It will count as lost."), Buttons(choices)], 400))
        else:
            leave()

    def retry(self) -> None:
        self.leave_for(self.game.deal, self.game.rules)

    def change_options(self, **changes: Any) -> None:
        """New rules or scoring apply at once to a game that has not begun, and otherwise to the next."""
        super().change_options(**changes)
        if self.dealing or self.sitting.started:
            return
        if self.options.winnable_only and changes.keys() & {"winnable_only", "stock", "redeals"}:
            self.start()
        elif changes.keys() & {"stock", "redeals"}:
            self.start(self.game.deal)
        self.sitting.scoring = self.scoring

    # Moves.

    def play(self, action: int) -> None:
        self.sound(action_sound(self.game, action))
        self.game.play(action)
        self.sitting.started = True
        self.moved()

    def go_back(self, moves: int) -> None:
        """Undo until this many moves are left."""
        self.escape()
        self.close_panel()
        while len(self.game.actions) > moves:
            self.game.undo()
        self.sitting.result, self.sitting.demonstrated = None, False
        self.sound("draw")
        self.moved()

    def moved(self) -> None:
        self.position += 1
        self.lit, self._ending_due = (), math.inf
        self.say("")
        self.board.show(self.game, self.now, FLIGHT_SECONDS)
        self.hand.follow(self.game)
        self.refresh()
        if self.game.over:
            self.game_over()
        if self.sitting.result is None:
            self.save()

    def hint(self) -> None:
        position, view = self.position, self.game.view(fair=True)

        def think() -> int:
            rng = np.random.default_rng([0, view.move_count])  # asking again gives the same hint
            return consult(self.adviser(view.rules), view, rng).action

        def show(action: int) -> None:
            self._hinting = None
            if position == self.position:
                self.lit = action_slots(self.game, action)
                wait = action == DRAW and len(view.legal_actions) > 1
                self.say(f"Hint: {symbol_text(view.move_name(action))}" + wait * ", and leave these cards for now")

        def failed(cause: str) -> None:
            self._hinting = None
            self.say("")
            self.alert("No hint", cause)

        if self._hinting != position:
            self._hinting = position
            self.escape()
            self.say("Looking for a good move…", math.inf)
            self.jobs.run("agent", think, show, failed)

    # Endings and the record.

    def finish(self, result: Result) -> None:
        sitting = self.sitting
        before = Standing.of(self.record, self.mode, self.game.rules, sitting.scoring)
        self.honours = [Award(True)] if sitting.cleared and not razed(self.record) else []
        if sitting.used_solver:
            self.honours.append(Text("The solver helped, so this game sets no best.", ink.MUTED))
        elif sitting.cleared:
            best = before.best is None or sitting.score > before.best.score
            fastest = before.fastest is None or sitting.seconds < before.fastest.seconds
            if feats := ["best score"] * best + ["fastest time"] * fastest:
                self.honours.append(Text(f"Your {' and '.join(feats)} under these rules.", ink.GREEN))
        sitting.result = result
        self.save()

    def announce(self) -> None:
        """Show the ending, once the last cards have landed."""
        self._ending_due = self.now + 2 * FLIGHT_SECONDS

    def save(self) -> None:
        if self.sitting.started:
            saved = self.sitting.saved(self.record.initials)
            self.update_record(lambda: self.store.save(saved))

    def update_record(self, work: Callable[[], Record | None]) -> None:
        def keep(record: Record | None) -> None:
            self.record = record or self.record
            self._report_trouble()

        self.jobs.run("disk", work, keep, self.not_saved)

    def close(self) -> None:
        if self.sitting.result is None:
            self.save()
        super().close()
        self.store.release()

    # The screen.

    def new_button(self, primary: bool = False) -> Button:
        return Button("New game", self.leave_for, "n", "" if primary else "new", not self.dealing, primary=primary)

    def undo_button(self, icon: str = "") -> Button:
        return Button("Undo", lambda: self.go_back(len(self.game.actions) - 1), "u z", icon, self.can_undo)

    def toolbar(self) -> list[Button]:
        return [
            self.new_button(),
            Button("Retry", self.retry, "r", "retry", not self.dealing),
            Button("Deal…", lambda: menus.DealMenu(self).open(), "g", "deal"),
            self.undo_button("undo"),
            Button("Hint", self.hint, "h", "hint", self.can_move),
            *self.extra_tools(),
            Button("Record", lambda: RecordMenu(self).open(), "t", "record"),
            Button("Options", lambda: self.open_panel(lambda: menus.options_panel(self)), "o", "options"),
            self.help_button(),
        ]

    def table_buttons(self) -> Placed:
        label = "Redeal" if self.board.can_redeal else "Draw"
        return [] if self.dealing else [(Button(label, self.draw, "d", enabled=self.can_move), self.board.layout.draw)]

    def draw(self) -> None:
        self.escape()
        self.hand.draw(self.now)

    def escape(self) -> bool:
        return self.hand.put_back()

    def table_event(self, event: Event) -> None:
        if event.type == pygame.DROPFILE:
            menus.DealMenu(self).open_file(Path(event.file))
        elif self.can_move:
            self.hand.handle(event, self.now)
            self.stale |= self.hand.dragged_to is not None

    def advance(self, seconds: float) -> None:
        shown = int(self.sitting.seconds)
        self.sitting.run_clock(seconds)
        self.stale |= int(self.sitting.seconds) != shown
        if self.now >= self._ending_due and not self.panel:
            self._ending_due = math.inf
            self.sound("win" if self.sitting.result == "won" else "lose" if not self.game.won else "remove")
            if self.sitting.result == "won":
                self._confetti_from = self.now
            self.open_panel(self.ending)

    def paint_table(self, surface: Surface) -> None:
        if self.dealing:
            paint_status(surface, status_bar(self.size), "Dealing", str(self.options.rules), [])
            return
        note = str(self.game.rules) + self.sitting.used_solver * " · solver used"
        numbers = figures(self.game, self.sitting.scoring, self.sitting.seconds)
        paint_status(surface, status_bar(self.size), deal_text(self.game), note, numbers)
        hand = self.hand
        marks = Marks(hand.lifted, hand.dragged_to, hand.focus, dict.fromkeys(self.lit, ink.HINT))
        self.board.paint(surface, self.now, self.theme, marks)

    def paint_effects(self, surface: Surface) -> None:
        if self.now < self._confetti_from + painter.CONFETTI_SECONDS:
            painter.paint_confetti(surface, self.now - self._confetti_from)
