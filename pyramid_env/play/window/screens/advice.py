"""Advice on a game at another table: a position with ??, whose cards the player names as they are turned."""

from functools import partial

import pygame
from pygame import Event, Rect

from pyramid_env.game import DRAW, Deal, Game, Rules, card_name
from pyramid_env.game.step import STOCK
from pyramid_env.play.agents import player_for_game
from pyramid_env.play.analysis.partial_game import PartialGame, Recommendation, pile_name, recommend
from pyramid_env.play.window.screens.advice_steps import Step
from pyramid_env.play.window.screens.base import Screen
from pyramid_env.play.window.screens.human import CARD_CONTROLS
from pyramid_env.play.window.sounds import action_sound
from pyramid_env.play.window.ui.card_input import CardInput
from pyramid_env.play.window.ui.context import BackgroundTask, WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.menus import copy_button
from pyramid_env.play.window.ui.sidebar import Sidebar
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Placed, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.motion import FLIGHT_SECONDS, action_slots
from pyramid_env.render.scene import Status
from pyramid_env.render.text import symbol_text
from pyramid_env.support.errors import InputError

_CARDS_IN_A_ROW = 8


class AdviceScreen(Screen):
    """Nothing here is saved or counted. Unknown cards lie face down, and no move is taken while one is in play."""

    tab = "Advice"
    controls = (
        *CARD_CONTROLS,
        ("Legal moves", "Click the one that you made"),
        ("A", "Make the advised move, or name the card that was turned"),
        ("U", "Take back a move or a card"),
        ("Ctrl+C", "Copy the position, to continue another time"),
    )

    def __init__(self, context: WindowContext, deal: Deal, rules: Rules) -> None:
        super().__init__(context)
        self.board, self.sidebar = Board(Rect(0, 0, 800, 500), spread=True), Sidebar()
        self._task = BackgroundTask[Recommendation](context, "agent", "Looking for the best move…", "No advice")
        self._deal, self._steps = deal, [Step(PartialGame.of(deal, rules))]
        self._cards = CardInput(context, self.board, self.game, self._play)
        self.advice: Recommendation | None = None
        self._ask_at: float | None = None  # once the cards have landed

    @property
    def position(self) -> PartialGame:
        return self._steps[-1].position

    @property
    def game(self) -> Game:
        return self.position.game

    @property
    def rules(self) -> Rules:
        return self.game.rules

    def _play(self, action: int) -> None:
        self.context.sound(action_sound(self.game, action))
        self._steps.append(self._steps[-1].after(action, self.advice))
        self._refresh(FLIGHT_SECONDS)

    def _name(self, source: int, entry: Entry, typed: str) -> None:
        try:
            self._steps.append(self._steps[-1]._replace(position=self.position.showing(source, typed)))
        except InputError as error:
            entry.error = str(error)
        else:
            self.context.close_panel()
            self._refresh()

    def _undo(self) -> None:
        self._steps.pop()
        self.context.close_panel()
        self._refresh()

    def _refresh(self, seconds: float = 0) -> None:
        """The cards fly for `seconds`. They must not when stand-ins have changed places."""
        context, now, self.advice = self.context, self.position, None
        self._task.cancel()
        self.board.show(now.game, context.now, seconds, now.candidates, self._steps[-1].removed)
        self._cards.follow(now.game)
        self._ask_at = context.now + seconds if now.to_ask else None
        if self._steps[-1].can_move:
            self._task.run(partial(self._recommend, now), partial(setattr, self, "advice"))

    def _recommend(self, position: PartialGame) -> Recommendation:
        player = player_for_game(self.context.registry.adviser(position.game.rules))
        return recommend(position, player, player)

    def _ask(self, source: int) -> None:
        entry = Entry(prompt="Click it, or type it: its rank is enough", limit=40)
        name, doubtful = partial(self._name, source, entry), source == STOCK and len(self._steps) == 1
        note = "If your stock lies face down, close this and say so under Options." if doubtful else ""
        candidates = map(card_name, sorted(self.position.candidates))
        cards = [Button(symbol_text(card), partial(name, card)) for card in candidates]

        def panel() -> Panel:
            starts = range(0, len(cards), _CARDS_IN_A_ROW)
            rows: list[Row] = [Buttons(cards[at : at + _CARDS_IN_A_ROW], columns=_CARDS_IN_A_ROW) for at in starts]
            okay = Button("OK", lambda: name(entry.text), primary=True)
            remark = Text(entry.error or note, gfx.RED if entry.error else gfx.MUTED, 13)
            rows = [entry, *rows, remark, Buttons([self._undo_button(), okay])]
            return Panel(f"Which card is on top of the {pile_name(source)}?", rows, 520, dims=False)

        self._ask_at = None
        self.context.open_panel(panel)

    # The screen.

    def enter(self) -> None:
        self._refresh()

    def leave(self) -> None:
        self._task.cancel()

    def use_deal(self, deal: Deal) -> None:
        self._begin(deal, deal.rules or self.rules)

    def option_changed(self, name: str) -> None:
        if name == "rules" and len(self._steps) == 1:
            self._begin(self._deal, self.context.options.rules)

    def options_footer(self) -> tuple[str, list[Button]]:
        return "To change this game's rules, first undo back to its start." if len(self._steps) > 1 else "", []

    def _begin(self, deal: Deal, rules: Rules) -> None:
        with self.context.alerting():
            self._deal, self._steps = deal, [Step(PartialGame.of(deal, rules))]
            self._refresh()

    def advance(self, seconds: float) -> None:
        due = self._ask_at is not None and self.context.now >= self._ask_at
        if due and not self.context.build_panel and (source := self.position.to_ask):
            self._ask(source)

    def handle(self, event: Event) -> bool:
        if event.type == pygame.MOUSEWHEEL:
            self.sidebar.game_moves.scroll(-event.y)
        elif self._steps[-1].can_move:
            self._cards.handle(event)
        elif event.type == pygame.MOUSEBUTTONUP and self.position.to_ask:
            self._ask_at = self.context.now
        return True

    def escape(self) -> bool:
        return self._cards.put_back()

    @property
    def moving(self) -> bool:
        return self._cards.moving

    def arrange(self, area: Rect) -> None:
        self.explanation = self._steps[-1].explanation(self.advice)
        self.sidebar.place(area, self.context.size, self.explanation)
        self.board.place(Rect(area.x, area.y, self.sidebar.rect.x - area.x, area.h))
        advised = action_slots(self.game, self.advice.action) if self.advice else ()
        self.marks = Marks(glows=dict.fromkeys(advised, gfx.HINT))

    def status(self) -> Status:
        return Status("Your real game", f"{self.rules} · not counted", [("Moves", str(len(self._steps[-1].moves)))])

    def toolbar(self) -> list[Button]:
        return [self._undo_button(), copy_button(self.context, self.position)]

    def board_buttons(self) -> Placed:
        advised = self.advice.action if self.advice else None
        draw = self._cards.draw_button(self._steps[-1].can_move, advised == DRAW)
        placed = [draw, *self.sidebar.legal_moves.buttons(self._play)]
        if source := self.position.to_ask:
            button = Button("Name the card", partial(self._ask, source), "a", primary=True)
        elif advised is not None:
            button = Button("Make this move", partial(self._play, advised), "a", primary=True)
        else:
            return placed
        return [*placed, (button, self.sidebar.button)]

    def paint_background(self, surface: DrawTarget) -> None:
        self.sidebar.paint(surface, self.context.theme, self.board.just_moved(self.context.now))

    def paint(self, surface: DrawTarget) -> None:
        self._cards.paint(surface, self.marks)

    def _undo_button(self) -> Button:
        return Button("Undo", self._undo, "u z", "undo", len(self._steps) > 1)
