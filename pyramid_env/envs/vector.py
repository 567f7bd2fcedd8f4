"""The batched environment: many games in one array, stepped by compiled loops."""

import warnings
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from pyramid_env.envs.dealing import Dealer, check_reset_options
from pyramid_env.envs.illegal import MOST_IN_A_ROW, IllegalActionMonitor
from pyramid_env.envs.json_spec import JsonSpecMixin
from pyramid_env.envs.observation import observation_size, observation_space
from pyramid_env.envs.options import Options
from pyramid_env.envs.randomness import deal_streams, seed_env, stream_of
from pyramid_env.envs.single import PyramidEnv
from pyramid_env.envs.transition import masks_many, observe_many, step_many
from pyramid_env.game.game import Game
from pyramid_env.game.position import Position
from pyramid_env.game.rules import FIELDS
from pyramid_env.game.soundness import as_actions
from pyramid_env.game.step import ACTIONS, blank_states, settle
from pyramid_env.support.errors import InputError, require_choice

_SHARED = ("options", "render_mode", "spec", "action_space", "observation_space")  # by all games of a batch
_NOT_RESET = (
    'A finished game was stepped. Under autoreset_mode="Disabled" it ends again at every step, and counts as another '
    'episode each time. Call reset(options={"reset_mask": terminated | truncated}) first.'
)


class PyramidVectorEnv(JsonSpecMixin, VectorEnv):
    """n games that match a `SyncVectorEnv` of `PyramidEnv`s step for step. Every array returned is new.

    A subclass can change the game by overriding `play_moves`, `finished` and `deal_games`. They work on `states`.

    Args:
        num_envs: The number of games, n.
        max_episode_steps: Truncate a game after so many steps.
        autoreset_mode: "NextStep", "SameStep", or "Disabled": then reset finished games with `reset_mask`.
        render_mode: Must be None. To render, use `make_vec(..., vectorization_mode="sync")`.
        **options: Those of `PyramidEnv`. As there, a bad value raises `InputError`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(num_envs, int | np.integer) or num_envs < 1:
            raise InputError(f"num_envs must be a whole number above 0, not {num_envs!r}")
        if max_episode_steps is not None and not max_episode_steps > 0:
            raise InputError(f"max_episode_steps must be None or above 0, not {max_episode_steps!r}")
        if not isinstance(autoreset_mode, AutoresetMode):
            require_choice("autoreset_mode", autoreset_mode, [mode.value for mode in AutoresetMode])
        if render_mode is not None:
            raise InputError('the batched env does not render: pass vectorization_mode="sync" to make_vec')
        self.options = Options.of(**options)
        self.num_envs = int(num_envs)
        self.max_episode_steps = max_episode_steps
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.single_observation_space = observation_space(self.options.observe, self.options.dtype)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._states = blank_states(self.num_envs, self.options.rules)
        self._size, self._monitor = observation_size(self.options.observe), IllegalActionMonitor()
        self._settings = self.options.settings()
        self._dealer = Dealer(self.num_envs, self.options)
        self._steps, self._illegal_in_a_row = np.zeros((2, self.num_envs), np.int64)
        self._all_games = np.ones(self.num_envs, bool)
        self._ended: np.ndarray | None = None
        self._warn_if_not_reset = self.autoreset_mode is AutoresetMode.DISABLED  # until it has warned
        self._attributes: dict[str, Sequence[Any]] = {}  # from `set_attr`: a value for each game
        seed_env(self, None, self.num_envs)

    @property
    def states(self) -> np.ndarray:
        """STATE[n], hidden cards included."""
        return self._states

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start games. Returns observations [n, size], and an info with `action_mask` (int8[n, 46]) and `score`.

        Args:
            seed: Game i gets `seed + i`, so space the seeds of separate runs apart. Or a list with one for each game.
            options: `deal` or `game`, as for `PyramidEnv` or as a list of n, and `reset_mask` (bool[n]).
        """
        options = check_reset_options(options, "deal", "game", "reset_mask")
        chosen = np.array(self._per_game("reset_mask", options.get("reset_mask", True)), bool)
        deals, games = self._per_game("deal", options.get("deal")), self._per_game("game", options.get("game"))
        starts = list(map(self._dealer.requested_game, deals, games))
        if self._ended is None and not chosen.all():
            raise gymnasium.error.ResetNeeded("reset every game before resetting some")
        self._reseed(seed, chosen)
        for game in np.flatnonzero(chosen).tolist():
            if (start := starts[game]) is not None:
                self._dealer.place(self.states, game, start)
        self.deal_games(chosen & [start is None for start in starts])
        self._steps[chosen] = self._illegal_in_a_row[chosen] = 0
        self._ended = ~chosen if self._ended is None else self._ended & ~chosen
        return self._observe(self.states, chosen)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """Play int[n] `actions`, and return Gymnasium's five values. Raises `InputError` for another shape or type."""
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        if self._warn_if_not_reset and self._ended.any():
            self._warn_if_not_reset = False
            warnings.warn(_NOT_RESET, stacklevel=2)
        restarting = self._ended if self.autoreset_mode is AutoresetMode.NEXT_STEP else np.zeros(self.num_envs, bool)
        if self.options.illegal == "raise":
            self._require_legal(as_actions(actions, self.num_envs), ~restarting & (self.states["legal"] != 0))
        rewards, illegal = self.play_moves(actions)
        self.deal_games(restarting)
        finished = self.finished()
        if not rewards.shape == illegal.shape == finished.shape == self.states.shape:
            raise InputError("play_moves and finished must give one value for each game")
        moved, mistakes, truncated = ~restarting, 0, np.zeros(self.num_envs, bool)
        rewards[restarting], illegal, terminated = 0, illegal & moved, finished & moved
        if np.count_nonzero(illegal) or np.count_nonzero(self._illegal_in_a_row):  # masked play skips this
            self._illegal_in_a_row = (self._illegal_in_a_row + 1) * (illegal & ~terminated)
            mistakes, truncated = int(np.count_nonzero(self._illegal_in_a_row)), self._illegal_in_a_row >= MOST_IN_A_ROW
        self._monitor.note(mistakes, self.num_envs - mistakes)
        self._ended, won = terminated | truncated, self.states["won"].copy()
        outcome = {"illegal": illegal, "_illegal": moved, "is_success": won, "_is_success": self._ended.copy()}
        if self.max_episode_steps:
            self._steps = (self._steps + 1) * moved
            truncated |= self._steps >= self.max_episode_steps
            self._ended |= truncated
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            outcome = self._restart_now(self._ended, outcome)
        observations, info = self._observe(self.states, self._all_games)
        return observations, rewards, terminated, truncated, info | outcome

    def action_masks(self) -> np.ndarray:
        """Returns the legal actions as bool[n, 46]. A finished game's row is all true."""
        return masks_many(self.states)

    def move_name(self, game: int, action: int) -> str:
        """Returns the name of an action in the game with this index. Raises `InputError` if it is illegal."""
        return Position(self.states[[game]]).move_name(action)

    def game(self, index: int) -> Game:
        """A copy of one game as it stands, with its deal and its hidden cards. The batch keeps no earlier moves."""
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        state = self.states[[index]]
        settle(state[0])  # a game that an illegal action has ended gets its legal moves back
        return Game.at(state, self._dealer.deal_of(index))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As in Gymnasium's vector envs: for each game, a single env's attribute or what its method returns."""
        games = range(self.num_envs)
        if name == "action_masks":
            return tuple(self.action_masks())
        if name in ("game", "move_name"):
            return tuple(getattr(self, name)(game, *args, **kwargs) for game in games)
        if name in self._attributes:
            return tuple(value(*args, **kwargs) if callable(value) else value for value in self._attributes[name])
        if name not in _SHARED:
            raise AttributeError(f'the games of a batch have no {name!r}: pass vectorization_mode="sync" to make_vec')
        return (getattr(self, f"single_{name}" if name.endswith("_space") else name),) * self.num_envs

    get_attr = call

    def set_attr(self, name: str, values: Any) -> None:
        """As in Gymnasium's vector envs: one value for all games, or a list or tuple with one for each.

        It keeps attributes of your own, for `get_attr`. The env's own are refused, since a change would have no effect.
        """
        if name in _SHARED or hasattr(PyramidEnv, name) or name in (*FIELDS, *vars(self.options)):
            raise AttributeError(f"{name!r} cannot be changed in a batch: make a new env")
        each = self._per_game(name, values) if isinstance(values, list | tuple) else [values] * self.num_envs
        self._attributes[name] = each

    @property
    def deal_numbers(self) -> np.ndarray:
        """int64[n]: each game's deal, or -1 for one that was given as cards."""
        return self._dealer.numbers.copy()

    def play_moves(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Hook: play n actions. Returns float64[n] rewards, and bool[n]: which actions were illegal."""
        return step_many(self.states, self._settings, as_actions(actions, self.num_envs))

    def finished(self) -> np.ndarray:
        """Hook: bool[n], the games that `play_moves` has just left terminated."""
        return self.states["legal"] == 0

    def deal_games(self, games: np.ndarray) -> None:
        """Hook: start a new game wherever bool[n] says so."""
        self._dealer.deal(self.states, games.nonzero()[0], self.np_random)

    def _observe(self, states: np.ndarray, shown: np.ndarray) -> tuple[np.ndarray, dict[str, Any]]:
        observations = np.empty((len(states), self._size), self.options.dtype)
        masks = np.zeros((len(states), ACTIONS), np.int8)
        scores = observe_many(states, self._settings, observations, masks)
        info = {"action_mask": masks, "_action_mask": shown.copy(), "score": scores, "_score": shown.copy()}
        return observations, info

    def _restart_now(self, ended: np.ndarray, outcome: dict[str, Any]) -> dict[str, Any]:
        """Deal new games at once. The finished ones' observations and info move to `final_obs` and `final_info`."""
        last_observations, last = self._observe(self.states[ended], ended)
        final_observations = np.full(self.num_envs, None, object)
        for game, observation in zip(np.flatnonzero(ended), last_observations, strict=True):
            final_observations[game] = observation
        for key in ("action_mask", "score"):
            values = np.zeros((self.num_envs, *last[key].shape[1:]), last[key].dtype)
            values[ended] = last[key]
            last[key] = values
        self.deal_games(ended)
        self._steps[ended] = self._illegal_in_a_row[ended] = 0
        return {
            "illegal": outcome["illegal"] & ~ended,
            "_illegal": ~ended,
            "final_obs": final_observations,
            "_final_obs": ended.copy(),
            "final_info": last | outcome | {"illegal": outcome["illegal"] & ended, "_illegal": ended.copy()},
            "_final_info": ended.copy(),
        }

    def _require_legal(self, actions: np.ndarray, playing: np.ndarray) -> None:
        legal = (self.action_masks() & (actions[:, None] == np.arange(ACTIONS))).any(axis=1)
        for game in np.flatnonzero(playing & ~legal):
            raise InputError(f"action {actions[game]} is not legal in game {game}")

    def _reseed(self, seed: Any, chosen: np.ndarray) -> None:
        """The games that are not chosen, or whose seed is None, keep their streams."""
        one_seed = isinstance(seed, int | np.integer)
        seeds = range(int(seed), int(seed) + self.num_envs) if one_seed else self._per_game("seed", seed)
        games = [game for game in np.flatnonzero(chosen).tolist() if seeds[game] is not None]
        if not games:
            return
        streams = np.zeros(self.num_envs, np.int64)
        if len(games) < self.num_envs:
            kept = deal_streams(self.np_random, self.num_envs)
            streams[:] = self.np_random.integers(2**63, size=self.num_envs) if kept is None else kept
        if one_seed or deal_streams(self.np_random, self.num_envs) is None:
            seed_env(self, int(seed if one_seed else seeds[games[0]]), self.num_envs)
        streams[games] = [stream_of(seeds[game]) for game in games]
        self.np_random.bit_generator.streams = streams  # type: ignore[attr-defined]

    def _per_game(self, name: str, value: Any) -> Sequence[Any]:
        """One value for each game, from one for all or from a sequence."""
        if isinstance(value, str) or not isinstance(value, Sequence | np.ndarray):
            return [value] * self.num_envs
        if len(value) != self.num_envs:
            raise InputError(f"{name} has {len(value)} entries for {self.num_envs} games")
        return list(value)
