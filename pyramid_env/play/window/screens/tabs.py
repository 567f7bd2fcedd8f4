"""The screens of a window, and the ways between them. Each is made when first wanted, and keeps its game."""

from collections.abc import Callable

from pyramid_env.game import Deal, Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.context import RANDOM_DEALS
from pyramid_env.play.playlist import Playlist
from pyramid_env.play.window.screens.advice import AdviceScreen
from pyramid_env.play.window.screens.base import Screen
from pyramid_env.play.window.screens.solo import SoloScreen
from pyramid_env.play.window.screens.versus import VersusScreen
from pyramid_env.play.window.screens.watch import FINDING, WatchScreen
from pyramid_env.play.window.ui.context import BackgroundTask, WindowContext
from pyramid_env.play.window.ui.widgets import Button


class Tabs:
    def __init__(self, context: WindowContext) -> None:
        self._context = context
        self.screen = Screen(context)
        self._solo: SoloScreen | None = None
        self._versus: VersusScreen | None = None
        self._watch: WatchScreen | None = None
        self._advice: AdviceScreen | None = None
        self._search = BackgroundTask[Playlist](context, "solver", FINDING, "Nothing to watch")

    def buttons(self) -> list[Button]:
        typing = self.screen is self._advice and self._advice.takes_ranks
        ways: list[tuple[str, Callable[[], object], str]]
        ways = [("Play", self.solo, "1"), ("Watch", self.watch_playlist, "2"), ("Versus", self.versus, "3")]
        return [
            Button(tab, way, "" if typing else key, chosen=tab == self.screen.tab)
            for tab, way, key in [*ways, ("Advice", self.advise, "4")]
            if self.screen.tab
        ]

    def solo(self, game: Game | None = None) -> SoloScreen:
        """The arguments are those of `Controller.open`, for when the screen is made."""
        self._show(screen := self._solo or SoloScreen(self._context, self))
        if self._solo is None:
            self._solo = screen
            screen.human.open(game)
        return screen

    def versus(self, game: Game | None = None, opponent: Opponent | None = None) -> None:
        self._show(screen := self._versus or VersusScreen(self._context, self))
        if self._versus is None:
            self._versus = screen
            screen.human.open(game, opponent)

    def watch_playlist(self, playlist: Playlist | None = None) -> None:
        """A `playlist` stands at its first game."""
        if self._watch:
            self._show(self._watch)
        elif playlist:
            self._watch = WatchScreen(self._context, self, playlist)
            self._show(self._watch)
            self._watch.show_current()
        else:
            self._search.run(self._random_playlist().started, self.watch_playlist)

    def watch(self, analysed: AnalysedGame, at: int | None = None) -> None:
        self._watch = self._watch or WatchScreen(self._context, self, self._random_playlist())
        self._watch.show(analysed, at)
        way_back = f"{self.screen.tab}, at the top left, leads back to your game"
        self._show(self._watch)
        self._context.say(way_back, 6)

    def advise(self, deal: Deal | None = None) -> None:
        self._advice = self._advice or AdviceScreen(self._context)
        self._show(self._advice)
        if deal:
            self._advice.use_deal(deal)

    def take_over(self, game: Game) -> None:
        self.solo().take_over(game)

    def _random_playlist(self) -> Playlist:
        """Not on the player's deal, which watching would spoil."""
        first = self._context.random.choice(RANDOM_DEALS)
        return Playlist.winnable(first, self._context.registry.get_or_default(""), self.screen.rules)

    def _show(self, screen: Screen) -> None:
        self._search.cancel()
        if screen is self.screen:
            return
        for component in self.screen.components:
            component.leave()
        if self.screen.tab:  # a notice from before the first screen stays
            self._context.close_panel()
        self._context.say("")
        self.screen = screen
        for component in screen.components:
            component.enter()
