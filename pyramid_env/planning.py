"""Many games in one array, for planners. Each operation on them is one compiled call."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pyramid_env.envs.observation import observe
from pyramid_env.errors import InputError, require_choice
from pyramid_env.game import Game, View, Views
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import NOWHERE, PYRAMID_SIZE, is_won
from pyramid_env.game.cards import DECK
from pyramid_env.game.position import Position, stock_known
from pyramid_env.game.scoring import SCORINGS, SECONDS_PER_MOVE, score_of
from pyramid_env.game.shuffle import shuffle_from
from pyramid_env.game.soundness import as_actions, require_one, require_sound
from pyramid_env.game.step import DRAW, STATE, is_legal, masks_of, step
from pyramid_env.jit import kernel
from pyramid_env.solver import solve
from pyramid_env.solver.batch import UNDECIDED, WON, solve_all

__all__ = ["Games", "Solved"]

_QUICK = 4000  # nodes. The few games that need more go to `solve`, which has shortcuts for them and heeds Ctrl-C
_LONGEST_KEY = DECK + 5  # four counts, and a mark between waste and stock
_BYTES = np.dtype((np.void, STATE.itemsize))  # NumPy copies these many times faster than records


class Solved(NamedTuple):
    winnable: np.ndarray  # bool[n]; False where it is not decided
    decided: np.ndarray  # bool[n]; False where the nodes ran out
    nodes: np.ndarray  # int64[n]: those searched


class Games:
    """Copies of some games, hidden cards included and without their history. `Games.sample` makes them from a view.

    `games[i]` is a `Game`. A slice, a mask or an array of indices gives new `Games`, and can be assigned to.
    """

    def __init__(self, games: Iterable[Game | View] = ()) -> None:
        games = list(games)
        for game in games:
            if not isinstance(game, Position) or (isinstance(game, View) and not game.stock_known):
                raise InputError(f"Games takes games, not a {type(game).__name__}. For a view, use Games.sample")
        self._states = require_sound(np.array([require_one(game.state)[0] for game in games], STATE))

    @classmethod
    def sample(cls, position: Game | View, rng: np.random.Generator, count: int = 1) -> "Games":
        """`count` games that a player could not tell from this one."""
        return _from_states(require_one(position.state)).repeat(count).shuffled(rng)

    @classmethod
    def arranged(cls, position: Game | View, orders: Any) -> "Games":
        """Likewise, with a game for each row of `orders`: the position's `unseen` cards, the next to be seen first."""
        orders, unseen = np.asarray(orders), position.unseen
        if orders.shape[1:] != (len(unseen),) or (np.sort(orders) != unseen).any():
            raise InputError(f"each row of orders must hold the {len(unseen)} unseen cards, once each")
        games = _from_states(require_one(position.state)).repeat(len(orders))
        games._states["cards"][:, DECK - len(unseen) :] = orders
        return games

    def copy(self) -> "Games":
        return self.repeat(1)

    def repeat(self, times: Any) -> "Games":
        """Each game so many times in a row, as `numpy.repeat` has it."""
        return _from_states(np.repeat(self._states.view(_BYTES), times).view(STATE))

    def shuffled(self, rng: np.random.Generator) -> "Games":
        """A copy in which each game's unseen cards are in a new order, which owes nothing to the old."""
        games = self.copy()
        _shuffle_unseen(games._states, rng.integers(2**63, size=len(self)))
        return games

    def step(self, actions: Any) -> None:
        """Play one action in each game. A finished game ignores its own. If any is illegal, no game moves."""
        actions = as_actions(actions, len(self))
        if (game := _step_unfinished(self._states, actions)) != NOWHERE:
            raise InputError(f"action {actions[game]} is not legal in game {game} (legal: {self[game].legal_actions})")

    def random_actions(self, rng: np.random.Generator) -> np.ndarray:
        """int64[n]: any legal action of each game, all equally likely."""
        return _pick_legal_actions(self._states, rng.random(len(self)))

    @property
    def action_masks(self) -> np.ndarray:
        """bool[n, 46]"""
        return masks_of(self._states["legal"])

    @property
    def over(self) -> np.ndarray:
        """bool[n]"""
        return self._states["legal"] == 0

    @property
    def won(self) -> np.ndarray:
        """bool[n]"""
        return is_won(self._states["left"])

    @property
    def stock_known(self) -> np.ndarray:
        """bool[n]"""
        return stock_known(self._states)

    @property
    def unseen_counts(self) -> np.ndarray:
        """int64[n]: the cards that have not been shown yet."""
        return DECK - self._states["seen"]

    def scores(self, scoring: str = "standard") -> np.ndarray:
        """int64[n]"""
        require_choice("scoring", scoring, SCORINGS)
        return _scores(self._states, scoring == "timed")

    def observe(self, mode: str = "memory", dtype: Any = "int8") -> np.ndarray:
        """The env's observation of each game."""
        return observe(Views(self._states), mode, dtype)

    def views(self, fair: bool = True) -> Views:
        """What `Agent.choose_batch` takes."""
        return Views.of(self._states, fair)

    def keys(self, fair: bool = False) -> list[bytes]:
        """Each game's `key`. With `fair`, its view's: equal for games that a player could not tell apart."""
        keys = np.empty((len(self), _LONGEST_KEY), np.uint8)
        lengths = _write_keys(self.views().states if fair else self._states, keys)
        whole = keys.tobytes()
        starts = range(0, len(whole), _LONGEST_KEY)
        return [whole[start : start + length] for start, length in zip(starts, lengths.tolist(), strict=True)]

    def solve(self, nodes: int | None = None) -> Solved:
        """Whether each game can be won by one who sees every card: exactly, or as far as `nodes` for each can tell."""
        if nodes is not None and not 0 < nodes < 2**63:
            raise InputError(f"the limit on nodes must be above 0, not {nodes}")
        outcomes, spent = solve_all(self._states, int(nodes or _QUICK))
        found = Solved(outcomes == WON, outcomes != UNDECIDED, spent)
        for game in np.flatnonzero(~found.decided) if nodes is None else ():
            solution = solve(Position(self._states[[game]]))
            found.winnable[game], found.decided[game] = solution.winnable, True
            found.nodes[game] += solution.nodes
        return found

    def __copy__(self) -> "Games":
        return self.copy()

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
def _step_unfinished(states: np.ndarray, actions: np.ndarray) -> int:
    for game in range(len(states)):
        if not is_legal(states[game], actions[game]) and states[game].legal:
            return game
    for game in range(len(states)):
        step(states[game], actions[game])
    return NOWHERE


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


@kernel
def _write_keys(states: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """`Position.key` in each row of `keys`. Returns their lengths."""
    lengths = np.empty(len(states), np.int64)
    for game in range(len(states)):
        state, key, length = states[game], keys[game], 4
        key[0], key[1], key[2], key[3] = state.face_up, state.redeals, state.redeals_left, DECK - state.seen
        for place in range(DECK + 1):
            held = state.left >> place & 1
            if place == state.gap or (place < PYRAMID_SIZE and not held):
                key[length] = DECK
                length += 1
            if held:
                key[length] = state.cards[place]
                length += 1
        lengths[game] = length
    return lengths


@kernel
def _scores(states: np.ndarray, timed: bool) -> np.ndarray:
    scores = np.empty(len(states), np.int64)
    for game in range(len(states)):
        scores[game] = score_of(states[game], timed, states[game].moves * SECONDS_PER_MOVE)
    return scores
