"""A batch of games under a mix of rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyramid_env import InputError
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.envs.dealing import require_winnable_deals
from pyramid_env.game.position import Position
from pyramid_env.game.rules import RULES_BY_KEY
from pyramid_env.game.step import start_all
from pyramid_env.solver import solve
from pyramid_env.support.errors import require_choice


class MixedGames(PyramidVectorEnv):
    """Each setting of `mix` is dealt as often as it is listed, with `winnable_only` too. No mix is the plain batch."""

    def __init__(self, *arguments: Any, mix: Sequence[str] = (), winnable_only: bool = False, **options: Any) -> None:
        for key in mix:
            require_choice("each of mix", key, RULES_BY_KEY)
        # The dealer would judge a deal before it has its rules.
        super().__init__(*arguments, winnable_only=False if mix else winnable_only, **options)
        if mix and self.options.deals:
            raise InputError("a mix of rules takes no `deals`: a deal's number picks its rules")
        self.mix, self._winnable_only = tuple(RULES_BY_KEY[key] for key in mix), winnable_only
        for rules in self.mix if winnable_only else ():
            require_winnable_deals(rules, self.options.rows)
        self._codes = np.array([rules.code for rules in self.mix])

    def deal_games(self, games: np.ndarray) -> None:
        super().deal_games(games)
        if not (self.mix and games.any()):
            return
        dealt = self.states[games]  # deal numbers are random, so they can pick the rules too
        dealt["rules"] = self._codes[self.deal_numbers[games] % len(self.mix)]
        start_all(dealt, self.options.rows)
        self.states[games] = dealt
        while self._winnable_only and (games := self._unwinnable(games)).any():
            super().deal_games(games)  # each keeps its rules

    def _unwinnable(self, games: np.ndarray) -> np.ndarray:
        found = games.copy()
        found[games] = [not solve(Position(self.states[[game]])).winnable for game in np.flatnonzero(games)]
        return found
