"""The interface that every agent implements."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyramid_env import InputError, Rules
from pyramid_env.game import ACTIONS, View, Views
from pyramid_env.game.board import PYRAMID_SIZE, ROWS, is_won
from pyramid_env.game.position import stock_known
from pyramid_env.game.soundness import require_one, require_sound


@dataclass(frozen=True)
class Advice:
    """An agent's move, with what it thinks of the position."""

    action: int
    probabilities: np.ndarray  # float[46]: sums to 1 over the legal actions
    win_estimate: float | None = None  # its own chance of winning from here, if it has a notion of that
    card_chances: np.ndarray | None = None  # float[28]: each pyramid card's chance of being removed; 1 where it is gone
    exact: bool = False  # whether a solver has shown that no move is better, and that `win_estimate` is the chance


@dataclass(frozen=True)
class BatchAdvice:
    """`Advice` for n positions, as arrays. `advice[i]` is that for one of them."""

    actions: np.ndarray  # int64[n]: -1 for a finished game, which `Games.step` ignores
    probabilities: np.ndarray  # float[n, 46]: all 0 for a finished game
    win_estimates: np.ndarray  # float[n]: 1 or 0 for a finished game; else NaN if the agent has no estimate
    card_chances: np.ndarray | None = None  # float[n, 28]
    exact: np.ndarray | None = None  # bool[n]. `advise_batch` always gives it, and it is True for a finished game

    def __getitem__(self, game: int) -> Advice:
        estimate = float(self.win_estimates[game])
        cards = None if self.card_chances is None else self.card_chances[game]
        action, exact = int(self.actions[game]), self.exact is not None and bool(self.exact[game])
        return Advice(action, self.probabilities[game], None if np.isnan(estimate) else estimate, cards, exact)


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

    def advise_batch(self, views: Views, rngs: Sequence[np.random.Generator] | None = None) -> BatchAdvice:
        """`advise` for many games, finished ones included. Without `rngs`, each game has a stream of seed 0."""
        if not isinstance(views, Views):
            raise InputError(f"advise_batch takes the views of games, as games.views(), not {type(views).__name__}")
        if rngs is not None and len(rngs) != len(views):
            raise InputError(f"rngs has {len(rngs)} entries for {len(views)} games")
        states = require_sound(views.states)
        going = np.flatnonzero(states["legal"]).tolist()
        if not self.fair and not stock_known(states[going]).all():
            raise InputError(f"{self.name} sees every card: give it games.views(fair=False)")
        found = self._advise_unfinished(Views(states[going]), None if rngs is None else [rngs[at] for at in going])
        actions, probabilities = np.full(len(states), -1), np.zeros((len(states), ACTIONS))
        estimates, cards = is_won(states["left"]).astype(float), None
        actions[going], probabilities[going], estimates[going] = found.actions, found.probabilities, found.win_estimates
        if found.card_chances is not None:
            cards = 1.0 - (states["left"][:, None] >> np.arange(PYRAMID_SIZE) & 1)
            cards[going] = found.card_chances
        exact = np.ones(len(states), bool)
        exact[going] = False if found.exact is None else found.exact
        return BatchAdvice(actions, probabilities, estimates, cards, exact)

    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        """For sound, unfinished games, of which there may be none. A network does this in one pass."""
        streams = rngs or (np.random.default_rng(0) for _ in range(len(views)))
        each = [self.advise(view, rng) for view, rng in zip(views, streams, strict=True)]
        cards = [advice.card_chances for advice in each if advice.card_chances is not None]
        return BatchAdvice(
            np.array([advice.action for advice in each], np.int64),
            np.array([advice.probabilities for advice in each], float).reshape(-1, ACTIONS),
            np.array([advice.win_estimate for advice in each], float),  # None becomes NaN
            np.array(cards) if cards and len(cards) == len(each) else None,
            np.array([advice.exact for advice in each], bool),
        )


class BatchAgent(Agent):
    """An agent that writes `choose_batch` in place of `choose`."""

    def choose(self, view: View, rng: np.random.Generator) -> int:
        return int(self.choose_batch(Views(require_one(view.state, unfinished=True).copy()), [rng])[0])

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        raise NotImplementedError


def require_trained(who_was: str, trained_for: Sequence[Rules], rules: Rules) -> None:
    if trained_for and rules not in trained_for:
        raise InputError(f"{who_was} trained for {' and '.join(map(str, trained_for))}, not for {rules}")
