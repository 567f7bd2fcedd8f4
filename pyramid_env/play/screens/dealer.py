"""From one game of a person's to the next."""

import random
from collections.abc import Callable

from pyramid_env.errors import InputError
from pyramid_env.game import Deal, Game, Rules
from pyramid_env.play.dealing import random_game
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.human import Human
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.widgets import Button, Buttons, Panel, Text


class Dealer(Part):
    """`begin` gets each new game. `may_leave` is asked before the old one is given up."""

    def __init__(
        self, desk: Desk, human: Human, begin: Callable[[Game], None], may_leave: Callable[[], bool] = lambda: True
    ) -> None:
        self._desk, self._human, self._begin, self._may_leave = desk, human, begin, may_leave
        self.random = random.Random()
        self._search: object = None  # the one whose result is wanted

    def start(self, game: Game | None = None) -> None:
        """Give up the game in progress for this one, or else for a random deal."""
        options = self._desk.keeper.options
        if self._human.session.under_way:
            self._human.finish("lost")
        if game is None and options.winnable_only:
            self._find_winnable(options.rules)
        else:
            self._begin(game or self._any(options.rules))

    def leave_for(self, deal: Deal | None = None, rules: Rules | None = None) -> None:
        """`start`, after asking if that would cost a game."""
        desk, session = self._desk, self._human.session
        try:
            game = Game(deal, rules or desk.keeper.options.rules) if deal else None
        except InputError as error:
            desk.alert("That deal does not fit these rules", str(error))
            return

        def leave() -> None:
            desk.close_panel()
            self.start(game)

        if not self._may_leave():
            return
        if session.under_way and not session.practice:
            choices = [Button("Keep playing", desk.close_panel), Button("Leave it", leave, primary=True)]
            desk.open_panel(lambda: Panel("Leave this game?", [Text("It will count as lost."), Buttons(choices)], 400))
        else:
            leave()

    def use_deal(self, deal: Deal) -> None:
        self.leave_for(deal)

    def options_changed(self, names: set[str]) -> None:
        """New rules apply at once to a game that has not begun, and otherwise to the next."""
        human, options = self._human, self._desk.keeper.options
        if human.session.started or human.session.practice:
            return
        if (options.winnable_only or human.dealing) and names & {"winnable_only", "stock"}:
            self.start()
        elif "stock" in names:
            self.start(Game(human.game.deal, options.rules))

    def new_button(self, primary: bool = True) -> Button:
        return Button("New game", self.leave_for, "n", "new", not self._human.dealing, primary=primary)

    def retry_button(self) -> Button:
        game = self._human.game
        return Button("Retry", lambda: self.leave_for(game.deal, game.rules), "r", "retry", not self._human.dealing)

    def _any(self, rules: Rules) -> Game:
        return random_game(rules, False, self.random, self._desk.jobs.closing)

    def _find_winnable(self, rules: Rules) -> None:
        def search() -> Game:
            return random_game(rules, True, self.random, self._desk.jobs.closing)

        def found(game: Game) -> None:
            if self._search is search and self._human.dealing:
                self._begin(game)

        def failed(cause: str) -> None:
            found(self._any(rules))
            self._desk.alert("This deal may not be winnable", cause)

        self._search, self._human.dealing = search, True
        self._desk.jobs.run("solver", search, found, failed)
