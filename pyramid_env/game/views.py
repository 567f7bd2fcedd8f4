"""The fair views of many games, as an agent that plays in batches gets them."""

from collections.abc import Iterator

import numpy as np

from pyramid_env.game.game import View
from pyramid_env.game.position import as_seen
from pyramid_env.game.rules import Rules
from pyramid_env.game.step import masks_of
from pyramid_env.support.errors import InputError


class Views:
    """The views of n games. `views[i]` is a `View`, and `states` is a copy of their n states."""

    def __init__(self, states: np.ndarray) -> None:
        self.states = states

    @classmethod
    def of(cls, states: np.ndarray, fair: bool = True) -> "Views":
        """Returns views of n true states, without the order of the unseen cards. With `fair=False` all cards show."""
        return cls(as_seen(states, fair))

    @property
    def rules(self) -> Rules:
        """Those of all n games. Raises `InputError` if they have several."""
        rules, *others = self.settings
        if others:
            raise InputError(f"these games have several rules: {rules}, and {others[0]}")
        return rules

    @property
    def settings(self) -> dict[Rules, np.ndarray]:
        """For each of the rules that the games have, the indices of its games."""
        codes = self.states["rules"]
        games = (np.flatnonzero(codes == code) for code in sorted(set(codes.tolist())))
        return {self[each[0]].rules: each for each in games}

    @property
    def action_masks(self) -> np.ndarray:
        """bool[n, 46]: True for each legal action."""
        return masks_of(self.states["legal"])

    def __copy__(self) -> "Views":
        return Views(self.states.copy())

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, game: int) -> View:
        return View(self.states[[game]])

    def __iter__(self) -> Iterator[View]:
        return (self[game] for game in range(len(self)))
