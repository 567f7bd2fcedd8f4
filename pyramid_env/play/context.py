"""What the window and the prompt share: the agents, the background work, the record, and finding a game to play."""

import random
from dataclasses import replace
from pathlib import Path

from pyramid_env.game import DealLike, Game, Rules
from pyramid_env.game.reader.reading import Reading
from pyramid_env.play.agents import AgentRegistry, Opponent
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.playlist import first_deal
from pyramid_env.play.record.profile import Profile
from pyramid_env.play.record.saved import Options, SavedGame
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.store import Store
from pyramid_env.solver import Limits, solve

RANDOM_DEALS = range(1, 10**7)  # short enough to pass on to a friend
_QUICK = Limits(seconds=0.5)  # a deal that takes longer to decide is passed over


class Context:
    def __init__(self, store: Store, registry: AgentRegistry, reading: Reading) -> None:
        self.registry, self.jobs, self.random, self.reading = registry, Jobs(), random.Random(), reading
        self.profile = Profile(store, self.jobs, self.save_failed)

    @property
    def options(self) -> Options:
        return self.profile.options

    def save_failed(self, cause: str) -> None:
        """Tell the player. The game goes on."""

    def read_game(self, deal: DealLike | Path) -> Game:
        """Under the rules of the options."""
        return Game(first_deal(deal, replace(self.reading, rules=self.options.rules)), self.options.rules)

    def random_game(self, rules: Rules, winnable_only: bool = False) -> Game:
        while True:
            game = Game(self.random.choice(RANDOM_DEALS), rules)
            if not winnable_only or solve(game, "win", _QUICK).winnable or self.jobs.closing.is_set():
                return game

    def resume_solo(self, rules: Rules | None) -> Session | None:
        """An unfinished game, under these rules if any are given."""
        return self.profile.resume("solo", lambda saved: rules in (None, saved.rules))

    def resume_match(self, rules: Rules | None, opponent: Opponent | None) -> tuple[Session | None, str]:
        """An unfinished match, under these rules and against this opponent if they are given; and a notice, or "".

        A match resumes only against its own opponent. The notice names one that the caller did not pass in.
        """
        known, missing = [opponent.name] if opponent else self.registry.opponents, []

        def fits(saved: SavedGame) -> bool:
            if saved.opponent not in ("", *self.registry.opponents):
                missing.append(saved.opponent)
            return rules in (None, saved.rules) and saved.opponent in ("", *known)

        session = self.profile.resume("versus", fits)
        waiting = "You have another unfinished match. To resume it, name its opponent to"
        return session, f"{waiting} pyramid versus: {missing[0]}" if missing else ""

    def close(self) -> None:
        """Finish the saves, and let another window take the game."""
        self.jobs.close()
        self.profile.store.release()
