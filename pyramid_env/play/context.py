"""What the window and the prompt share: the agents, the background work, the record, and finding a game to play."""

import random
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

from pyramid_env.game import DealLike, Game, Rules
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.small_boards import board_deal
from pyramid_env.play.agents import AgentRegistry
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.playlist import Playlist, first_deal
from pyramid_env.play.record.profile import Profile
from pyramid_env.play.record.saved import Options
from pyramid_env.play.record.store import Store
from pyramid_env.solver import Limits, solve

RANDOM_DEALS = range(1, 10**7)  # short enough to pass on to a friend
_QUICK = Limits(seconds=0.5)  # a deal that takes longer to decide is passed over


class Context(ABC):
    """The `rules` of the `reading` are the flags. They and its `usual` ones take the options' place for this run."""

    def __init__(self, store: Store, registry: AgentRegistry, reading: Reading) -> None:
        self.registry, self.jobs, self.random, self._reading = registry, Jobs(), random.Random(), reading
        self.profile = Profile(store, self.jobs, self.save_failed)
        self.rules_asked = bool(reading.rules or reading.usual)
        rules = replace(reading, usual=reading.usual or self.options.rules).rules_under()
        self.profile.options = self.options.changed(**rules.fields)

    @property
    def options(self) -> Options:
        return self.profile.options

    @property
    def reading(self) -> Reading:
        return replace(self._reading, usual=self.options.rules)

    @abstractmethod
    def say(self, text: str, seconds: float = 0) -> None:
        """Tell the player."""

    def save_failed(self, cause: str) -> None:
        """The game goes on."""
        self.say(f"Not saved: {cause}", 7)

    def change_rules(self, rules: Rules) -> None:
        """The player's choice, which is remembered. It ends the flags' say."""
        self._reading, self.rules_asked = replace(self._reading, rules=None), False
        self.profile.change_options(**rules.fields)

    def read_game(self, deal: DealLike | Path) -> Game:
        found = first_deal(deal, self.reading)
        return Game(found, found.rules or self.options.rules)

    def random_game(self, rules: Rules, rows: int, winnable_only: bool = False) -> Game:
        while True:
            game = Game(board_deal(self.random.choice(RANDOM_DEALS), rows), rules)
            if not winnable_only or solve(game, "win", _QUICK).winnable or self.jobs.closing.is_set():
                return game

    def random_playlist(self, rules: Rules) -> Playlist:
        """Not from the player's deal on, which watching would spoil."""
        return Playlist.winnable(self.random.choice(RANDOM_DEALS), self.registry.get_or_default(""), rules)

    def close(self) -> None:
        """Finish the saves, and let another window take the game."""
        self.jobs.close()
        self.profile.store.release()
