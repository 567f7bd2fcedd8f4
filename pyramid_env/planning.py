"""Many games in one array, for planners. Each operation on them is one compiled call."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pyramid_env.envs.observation import observe
from pyramid_env.game import Game, View, Views
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import NOWHERE
from pyramid_env.game.cards import DECK
from pyramid_env.game.position import Position, keys_of, stock_known
from pyramid_env.game.scoring import SECONDS_PER_MOVE, scores_of, scoring_code
from pyramid_env.game.shuffle import shuffle_from
from pyramid_env.game.soundness import as_actions, require_one
from pyramid_env.game.step import DRAW, STATE, masks_of, step_all
from pyramid_env.solver.api import QUICK_NODES
from pyramid_env.solver.batch import Solved, solve_all
from pyramid_env.solver.limits import NO_LIMITS
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import kernel

__all__ = ["Games", "Solved"]

_BYTES = np.dtype((np.void, STATE.itemsize))  # NumPy copies these many times faster than records


class Games:
    """Copies of n `games`, hidden cards included and without their history.

    `games[i]` is a `Game`. A slice, a mask or an array of indices gives new `Games`, and can be assigned to.
    A `View` that hides cards raises `InputError`: use `Games.sample` for it.
    """

    def __init__(self, games: Iterable[Game | View] = ()) -> None:
        games = list(games)
        for game in games:
            if not isinstance(game, Position) or (isinstance(game, View) and not game.stock_known):
                raise InputError(f"Games takes games, not a {type(game).__name__}. For a view, use Games.sample")
        self._states = np.array([require_one(game.state)[0] for game in games], STATE)

    @classmethod
    def sample(cls, position: Game | View, rng: np.random.Generator, count: int = 1) -> "Games":
        """Returns `count` games that a player could not tell from `position`. `rng` shuffles their unseen cards."""
        return _from_states(require_one(position.state)).repeat(count).shuffled(rng)

    @classmethod
    def arranged(cls, position: Game | View, orders: Any) -> "Games":
        """Returns `position`, a game or a view, with its unseen cards in each of these `orders`, as int[n, unseen].

        A row has each card of `position.unseen` once, the next to be seen first. Any other raises `InputError`.
        """
        orders, unseen = np.asarray(orders), position.unseen
        if orders.shape[1:] != (len(unseen),) or (np.sort(orders) != unseen).any():
            raise InputError(f"each row of orders must hold the {len(unseen)} unseen cards, once each")
        games = _from_states(require_one(position.state)).repeat(len(orders))
        games._states["cards"][:, DECK - len(unseen) :] = orders
        return games

    def copy(self) -> "Games":
        """Returns independent copies of the games."""
        return self.repeat(1)

    __copy__ = copy

    def repeat(self, times: Any) -> "Games":
        """Returns each game `times` times in a row, as `numpy.repeat` does: one count for all, or int[n]."""
        return _from_states(np.repeat(self._states.view(_BYTES), times).view(STATE))

    def shuffled(self, rng: np.random.Generator) -> "Games":
        """Returns a copy in which `rng` has put each game's unseen cards in a new order, independent of the old."""
        games = self.copy()
        _shuffle_unseen(games._states, rng.integers(2**63, size=len(self)))
        return games

    def step(self, actions: Any) -> None:
        """Play int[n] `actions`. A finished game ignores its own. An illegal one raises `InputError`: no game moves."""
        actions = as_actions(actions, len(self))
        if (game := step_all(self._states, actions)) != NOWHERE:
            raise InputError(f"action {actions[game]} is not legal in game {game} (legal: {self[game].legal_actions})")

    def random_actions(self, rng: np.random.Generator) -> np.ndarray:
        """Returns int64[n]: a legal action for each game, drawn evenly with `rng`."""
        return _pick_legal_actions(self._states, rng.random(len(self)))

    @property
    def action_masks(self) -> np.ndarray:
        """bool[n, 46]: True for each legal action."""
        return masks_of(self._states["legal"])

    @property
    def over(self) -> np.ndarray:
        """bool[n]: whether no legal move is left."""
        return self._states["legal"] == 0

    @property
    def won(self) -> np.ndarray:
        """bool[n]: whether the game is won."""
        return self._states["won"].copy()

    @property
    def stock_known(self) -> np.ndarray:
        """bool[n]: whether a player knows the order of the whole stock."""
        return stock_known(self._states)

    @property
    def unseen_counts(self) -> np.ndarray:
        """int64[n]: the cards that have not been shown yet."""
        return DECK - self._states["seen"]

    def scores(self, scoring: str = "standard") -> np.ndarray:
        """Returns int64[n] scores, under `scoring` "standard", "timed" or "microsoft"."""
        return scores_of(self._states, scoring_code(scoring), self._states["moves"] * SECONDS_PER_MOVE)

    def observe(self, mode: str = "memory", dtype: Any = "int8") -> np.ndarray:
        """Returns the env's observations, [n, size]. `mode` and `dtype` are those of `pyramid_env.envs.observe`."""
        return observe(Views(self._states), mode, dtype)

    def views(self, fair: bool = True) -> Views:
        """Returns what `Agent.choose_batch` takes. With `fair=False` every card counts as seen."""
        return Views.of(self._states, fair)

    def keys(self, fair: bool = False) -> list[bytes]:
        """Returns each game's `key`. With `fair`, its view's: equal for games that a player could not tell apart."""
        return keys_of(self.views().states if fair else self._states)

    def solve(self, nodes: int | None = None) -> Solved:
        """Returns whether each game can be won, seeing every card: exactly, or as far as `nodes` for each can tell."""
        if nodes is not None and not 0 < nodes < 2**63:
            raise InputError(f"the limit on nodes must be above 0, not {nodes}")
        return solve_all(self._states, int(nodes)) if nodes else solve_all(self._states, QUICK_NODES, NO_LIMITS)

    def __len__(self) -> int:
        return len(self._states)

    def __iter__(self) -> Iterator[Game]:
        return (self[game] for game in range(len(self)))

    def __getitem__(self, chosen: Any) -> Any:
        states = np.array(self._states.view(_BYTES)[chosen]).reshape(-1).view(STATE)
        return Game.at(states) if isinstance(chosen, int | np.integer) else _from_states(states)

    def __setitem__(self, chosen: Any, games: "Games | Game") -> None:
        states = games._states if isinstance(games, Games) else Games([games])._states[0]
        self._states[chosen] = states


def _from_states(states: np.ndarray) -> Games:
    """The states must be sound. Nobody else may change them, so that no step has to check them again."""
    games = Games.__new__(Games)
    games._states = states
    return games


@kernel
def _shuffle_unseen(states: np.ndarray, seeds: np.ndarray) -> None:
    for game in range(len(states)):
        cards, first = states[game].cards, states[game].seen
        for last in range(first, DECK):  # sorted first, so that a seed gives the same games from a game and its view
            place = last
            while place > first and cards[place - 1] > cards[place]:
                cards[place - 1], cards[place] = cards[place], cards[place - 1]
                place -= 1
        shuffle_from(cards, first, seeds[game])


@kernel
def _pick_legal_actions(states: np.ndarray, shares: np.ndarray) -> np.ndarray:
    actions = np.empty(len(states), np.int64)
    for game in range(len(states)):
        legal = states[game].legal
        for _ in range(int(shares[game] * count(legal))):
            legal &= legal - 1
        actions[game] = min(lowest(legal), DRAW)
    return actions
