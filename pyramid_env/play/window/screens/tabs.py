"""The screens of a window, and the ways between them. Each is made when first wanted, and keeps its game."""

from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pyramid_env.game import Deal, Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.playlist import Playlist
from pyramid_env.play.record.saved import Mode
from pyramid_env.play.window.screens.advice import AdviceScreen
from pyramid_env.play.window.screens.base import Screen
from pyramid_env.play.window.screens.solo import SoloScreen
from pyramid_env.play.window.screens.versus import VersusScreen
from pyramid_env.play.window.screens.watch import WatchScreen
from pyramid_env.play.window.ui.context import FINDING, BackgroundTask, WindowContext
from pyramid_env.play.window.ui.widgets import Button

S = TypeVar("S", bound=Screen)


class Tabs:
    def __init__(self, context: WindowContext) -> None:
        self._context, self.screen = context, Screen(context, self)
        self._screens: dict[type[Screen], Any] = {}
        self._search = BackgroundTask[Playlist](context, "solver", FINDING, "Nothing to watch")

    def buttons(self) -> list[Button]:
        """A digit is a rank while a card is being entered."""
        typing = isinstance(self.screen, AdviceScreen) and self.screen.takes_ranks
        tabs = [
            Button("Play", partial(self.play, "solo"), "1"),
            Button("Watch", self.watch_playlist, "2"),
            Button("Versus", partial(self.play, "versus"), "3"),
            Button("Advice", self.advise, "4"),
        ]
        return [replace(tab, keys="" if typing else tab.keys, chosen=tab.label == self.screen.tab) for tab in tabs]

    def play(self, mode: Mode, game: Game | None = None, opponent: Opponent | None = None) -> None:
        """The other arguments are those of `Controller.open`, for when the screen is made."""
        kind = SoloScreen if mode == "solo" else VersusScreen
        is_new, screen = kind not in self._screens, self._show(kind)
        if is_new:
            screen.open(game, opponent)

    def take_over(self, game: Game) -> None:
        self.play("solo")
        self._show(SoloScreen).take_over(game)

    def watch_playlist(self, playlist: Playlist | None = None) -> None:
        """A `playlist` stands at its first game."""
        if WatchScreen in self._screens:
            self._show(WatchScreen)
        elif playlist:
            self._show(WatchScreen).show_playlist(playlist)
        else:
            self._search.run(self._context.random_playlist(self.screen.rules).started, self.watch_playlist)

    def watch(self, analysed: AnalysedGame, at: int | None = None) -> None:
        """Play the game from move `at`. Without it, wait at the move that lost the game."""
        way_back = f"{self.screen.tab}, at the top left, leads back to your game"
        self._show(WatchScreen).show(analysed, at)
        self._context.say(way_back, 6)

    def advise(self, deal: Deal | None = None) -> None:
        screen = self._show(AdviceScreen)
        if deal:
            screen.use_deal(deal)

    def _show(self, kind: type[S]) -> S:
        self._search.cancel()
        if not isinstance(self.screen, kind):
            self.screen.leave()
            if self.screen.tab:  # a notice from before the first screen stays
                self._context.close_panel()
            self._context.say("")
            self.screen = self._screens[kind] = self._screens.get(kind) or kind(self._context, self)
            self.screen.enter()
        return self._screens[kind]
