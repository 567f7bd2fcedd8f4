"""The move to make in a game with unknown cards."""

from typing import NamedTuple

import numpy as np

from pyramid_env.game import Game
from pyramid_env.play.player import Counsel, Factory
from pyramid_env.play.situation import Situation


class Recommendation(NamedTuple):
    by: str
    ranked: list[int]  # the legal actions, best first
    probabilities: list[float]  # the adviser's, by action
    chances: dict[int, float] | None  # by action, if they are in reach
    chance: float | None  # of winning
    exact: bool  # or else `chance` is the adviser's estimate

    @property
    def action(self) -> int:
        return self.ranked[0]


def recommend(situation: Situation, adviser: Factory) -> Recommendation:
    """By exact chance where that is in reach, and among equals or out of reach by the adviser's preference."""
    games = situation.possible_games(np.random.default_rng(0))
    opinions = [Counsel(adviser, fair=True).on(Game.at(game.state)) for game in games]
    probabilities = np.mean([opinion.probabilities for opinion in opinions], axis=0).tolist()
    chances, estimates = situation.exact_chances(), [each.estimate for each in opinions if each.estimate is not None]
    ranked = sorted(
        situation.game.legal_actions,
        key=lambda action: (-round(chances[action], 12) if chances else 0, -probabilities[action]),
    )
    chance = chances[ranked[0]] if chances else float(np.mean(estimates)) if estimates else None
    exact = bool(chances) or (opinions[0].exact and not situation.forgotten)
    return Recommendation(opinions[0].by, ranked, probabilities, chances, chance, exact)
