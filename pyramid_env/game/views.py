"""The fair views of many games, as an agent that plays in batches gets them."""

from collections.abc import Iterator

import numpy as np

from pyramid_env.game.game import View
from pyramid_env.game.position import as_seen
from pyramid_env.game.rules import Rules
from pyramid_env.game.step import masks_of


class Views:
    """The views of n games under the same rules. `views[i]` is a `View`, and `states` is a copy of their n states."""

    def __init__(self, states: np.ndarray) -> None:
        self.states = states

    @classmethod
    def of(cls, states: np.ndarray, fair: bool = True) -> "Views":
        """Returns views of n true states, without the order of the unseen cards. With `fair=False` all cards show."""
        return cls(as_seen(states, fair))

    @property
    def rules(self) -> Rules:
        """Those of all n games."""
        return self[0].rules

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
