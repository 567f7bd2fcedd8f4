"""The interface that every agent implements."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyramid_env import InputError, Rules
from pyramid_env.game import ACTIONS, View, Views
from pyramid_env.game.board import ROWS
from pyramid_env.game.soundness import require_one


@dataclass(frozen=True)
class Advice:
    """An agent's move, with what it thinks of the position."""

    action: int
    probabilities: np.ndarray  # float[46]: sums to 1 over the legal actions
    win_estimate: float | None = None  # its own chance of winning from here, if it has a notion of that
    card_chances: np.ndarray | None = None  # float[28]: each pyramid card's chance of being removed; 1 where it is gone


class Agent:
    """A player. Subclass it and write `choose`; the rest has defaults.

    One agent plays many games at once, on any thread, and the view holds all that a player may remember. To keep state
    between moves all the same, write `for_game`. `rng` is the game's own random stream: take all randomness from it,
    and results will not depend on batching or on the number of jobs.
    """

    name = "agent"  # in tables; a subclass that sets none goes by its class name
    fair = True  # an agent that sets this to False before it plays is shown every card, and labelled so
    searches = False  # whether it searches at play time; tables say so
    trained_for: tuple[Rules, ...] = ()  # if given, it is evaluated under the first, and refused under any but these
    trained_rows = ROWS  # the board that it is evaluated on, unless another is asked for

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def for_game(self) -> "Agent":
        """The player of one game, asked for before its first move. Return a new one to give it a memory."""
        return self

    def choose(self, view: View, rng: np.random.Generator) -> int:
        """One of `view.legal_actions`."""
        raise NotImplementedError

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        """int64[n]: an action for each of many unfinished games. Override it for speed."""
        return np.array([self.choose(view, rng) for view, rng in zip(views, rngs, strict=True)])

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        """The move that `choose` makes, with move probabilities and an estimate of winning."""
        require_one(view.state, unfinished=True)
        action = self.choose(view, rng)
        return Advice(action, np.eye(ACTIONS)[action])


class BatchAgent(Agent):
    """An agent that writes `choose_batch` in place of `choose`."""

    def choose(self, view: View, rng: np.random.Generator) -> int:
        return int(self.choose_batch(Views(require_one(view.state, unfinished=True).copy()), [rng])[0])

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        raise NotImplementedError


def require_trained(who_was: str, trained_for: Sequence[Rules], rules: Rules) -> None:
    if trained_for and rules not in trained_for:
        raise InputError(f"{who_was} trained for {' and '.join(map(str, trained_for))}, not for {rules}")
