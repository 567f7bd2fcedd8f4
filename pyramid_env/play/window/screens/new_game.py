"""From one game of a person's to the next."""

from collections.abc import Callable
from functools import partial

from pyramid_env.game import Deal, Game, Rules
from pyramid_env.play.record.saved import Mode
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Text


class NewGameFlow(Component):
    """`begin` gets each new game."""

    def __init__(self, context: WindowContext, human: HumanSide, mode: Mode, begin: Callable[[Session], None]) -> None:
        self._context, self._human, self._mode, self._begin = context, human, mode, begin
        self.may_leave: Callable[[], bool] = lambda: True  # asked before a game is given up
        self._search: object = None  # the one whose result is wanted

    def start(self, game: Game | None = None) -> None:
        """Give up the game in progress for this one, or else for a random deal."""
        options = self._context.options
        self._context.profile.abandon(self._human.session)
        if game is None and options.winnable_only:
            self._find_winnable(options.rules)
        else:
            self.deal(game or self._context.random_game(options.rules))

    def deal(self, game: Game) -> None:
        self._begin(Session.new(game, self._mode, self._context.options.scoring))

    def leave_for(self, game: Game | None = None) -> None:
        """`start`, after asking if that would cost a game."""
        context, session = self._context, self._human.session

        def leave() -> None:
            context.close_panel()
            self.start(game)

        if not self.may_leave():
            return
        if session.under_way and not session.practice:
            choices = [Button("Keep playing", context.close_panel), Button("Leave it", leave, primary=True)]
            panel = Panel("Leave this game?", [Text("It will count as lost."), Buttons(choices)], 400)
            context.open_panel(lambda: panel)
        else:
            leave()

    def use_deal(self, deal: Deal) -> None:
        self.leave_for(Game(deal, self._context.options.rules))

    def options_changed(self, names: set[str]) -> None:
        """New rules apply at once to a game that has not begun, and otherwise to the next."""
        human, options = self._human, self._context.options
        if human.session.started or human.session.practice:
            return
        if (options.winnable_only or human.dealing) and names & {"winnable_only", "stock"}:
            self.start()
        elif "stock" in names:
            self.start(Game(human.game.deal, options.rules))

    def button(self, primary: bool = True) -> Button:
        return Button("New game", self.leave_for, "n", "new", not self._human.dealing, primary=primary)

    def retry_button(self) -> Button:
        return Button("Retry", lambda: self.leave_for(self._human.game.copy(0)), "r", "retry", not self._human.dealing)

    def _find_winnable(self, rules: Rules) -> None:
        search = partial(self._context.random_game, rules, winnable_only=True)

        def found(game: Game) -> None:
            if self._search is search and self._human.dealing:
                self.deal(game)

        def failed(cause: str) -> None:
            found(self._context.random_game(rules))
            self._context.alert("This deal may not be winnable", cause)

        self._search, self._human.dealing = search, True
        self._context.jobs.run("solver", search, found, failed)
