"""The single-game environment."""

import copy
import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from pyramid_env import render
from pyramid_env.envs.dealing import Dealer, check_reset_options
from pyramid_env.envs.illegal import MOST_IN_A_ROW, IllegalActionMonitor
from pyramid_env.envs.json_spec import JsonSpecMixin
from pyramid_env.envs.observation import observation_size, observation_space
from pyramid_env.envs.options import RENDER_MODES, Options
from pyramid_env.envs.randomness import seed_env
from pyramid_env.envs.transition import masks_many, observe_many, step_one
from pyramid_env.game.game import Game
from pyramid_env.game.position import Position
from pyramid_env.game.step import ACTIONS, blank_states
from pyramid_env.render.text import clock_text
from pyramid_env.support.errors import InputError, require_choice

_NO_ACTION, _INT8 = -1, np.dtype(np.int8)


class PyramidEnv(JsonSpecMixin, gymnasium.Env[np.ndarray, Any]):
    """Pyramid solitaire: remove pairs that add up to 13, and Kings, until the pyramid is gone.

    Actions are `Discrete(46)`. A card in play comes from one of nine sources: the pyramid's seven diagonals (0 to 6),
    the waste (7) and the stock (8). Actions 0 to 35 pair two sources, in the order (0, 1), (0, 2), ... (7, 8);
    36 + s removes the King of source s; 45 draws, or redeals if the stock is empty. Under `overlap`, the card of
    diagonal d pairs with one that it covers by action 36 + d (up to the right) or the pair (d - 1, d) (to the left).

    An observation is a flat array of zeros and ones, and `observation_fields` names its parts. The env can be pickled
    or deep-copied in mid-game.

    `np_random` decides the deals: assign a generator, restore a copy of it or of its state, or replay an unseeded env
    with `reset(seed=env.np_random_seed)`. Drawing from the env's own generator changes no deal; an assigned one is
    drawn from for each deal.

    Args:
        render_mode: None, "ansi" (text), "rgb_array" (800 x 600) or "human" (a window, or text with no display).
        **options: The keyword arguments below. A bad value raises `InputError`.

    Keyword Args:
        stock (str): "face-up" or "face-down".
        redeals (int): 0, 1 or 2. By default 2 face-up and 1 face-down.
        win (str): "pyramid" (the default), or "all": the stock and the waste must be cleared too.
        overlap (bool): Whether a free card may pair with a card that only it covers. By default it may not.
        rows (int): 7, or 4, 5 or 6 for a small board, with the same spaces. It applies to `deals` and `reset` too.
        scoring (str): "timed" (the default), "standard" or "microsoft".
        seconds_per_move (float): The simulated clock of timed scoring: 0 to 86,400, and 2 by default.
        reward (str): "win" (the default: 1 for a win), "cards" (that, and 1/28 a pyramid card; under `win="all"`, 1/52
            any card) or "score" (its change).
        observe (str): "memory" (the default: 898 values), "table" (534: only what lies open) or "all" (898, unfair).
        illegal (str): What an illegal action does. "ignore" (the default): nothing, but the 500th in a row truncates.
            "terminate": it loses the game, with a reward of 0. "raise": an `InputError`.
        winnable_only (bool): Deal only games that the solver can win. Each costs a search.
        deals (Any): A range, or a list or file of up to a million deals, to draw from evenly. By default the training
            range. `spec` holds a range as `{"start": 5, "stop": 9}`, which is taken too, so that `to_json` works.
        dtype (str): That of observations: "float32" (the default), or "int8": faster, but it holds no scaled values.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 3}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        require_choice("render_mode", render_mode, (None, *RENDER_MODES))
        self.options = Options.of(**options)
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(ACTIONS)
        self.observation_space = observation_space(self.options.observe, self.options.dtype)
        self._size, self._dtype = observation_size(self.options.observe), np.dtype(self.options.dtype)
        self._settings = self.options.settings()
        self._state = blank_states(1, self.options.rules)
        self._dealer = Dealer(1, self.options)
        self._monitor, self._illegal_in_a_row = IllegalActionMonitor(), 0
        seed_env(self, None, 1)
        self._actions: list[int] | None = None
        self._start: Game | None = None  # if `reset` was given one
        self._viewer: render.Viewer | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start a game. Returns its observation, and an info with `action_mask` (int8[46]) and `score`.

        Args:
            seed: Starts a repeatable stream of deals.
            options: `{"deal": number, Deal or text}` plays that deal, winnable or not. `{"game": game}` goes on from a
                copy of a `Game`, with its score and clock.

        Raises:
            InputError: If that game is over, has other rules, or does not fit `rows`.
        """
        options = check_reset_options(options, "deal", "game")
        self._start = copy.deepcopy(self._dealer.requested_game(options.get("deal"), options.get("game")))
        if seed is not None:
            seed_env(self, seed, 1)
        if self._start is None:
            self._dealer.deal(self._state, np.zeros(1, np.int64), self.np_random)
        else:
            self._dealer.place(self._state, 0, self._start)
        self._actions, self._illegal_in_a_row = [], 0
        observation, mask = np.empty(self._size, self._dtype), np.zeros(ACTIONS, _INT8)
        score = observe_many(self._state, self._settings, observation[None], mask[None]).item()
        if self.render_mode == "human":
            self._render_to_window()
        return observation, {"action_mask": mask, "score": score}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Play an action, and return Gymnasium's five values. A finished game ignores every action.

        The 500th illegal action in a row truncates, and so does closing the "human" window. The info has `action_mask`,
        `score`, `illegal` and, once the game is over or cut off for illegal actions, `is_success`. Raises `InputError`
        if `action` is not a whole number, or is illegal under `illegal="raise"`.
        """
        if self._actions is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        try:
            action = operator.index(action)
        except TypeError:
            raise InputError(f"an action is a whole number from 0 to {ACTIONS - 1}, not {action!r}") from None
        observation, mask = np.empty(self._size, self._dtype), np.zeros(ACTIONS, _INT8)
        checked = action if 0 <= action < ACTIONS else _NO_ACTION
        legal, reward, score, over, won = step_one(self._state, self._settings, checked, observation, mask)
        info, stuck = {"action_mask": mask, "score": score, "illegal": not legal}, False
        if legal:
            self._actions.append(action)
        if not legal or self._monitor.excess:  # masked play skips this
            if (mistake := not (legal or over)) and self.options.illegal == "raise":
                raise InputError(f"action {action} is not legal here (legal: {np.flatnonzero(mask).tolist()})")
            self._monitor.note(mistake, legal)
            self._illegal_in_a_row = self._illegal_in_a_row + 1 if mistake else 0
            stuck = self._illegal_in_a_row >= MOST_IN_A_ROW
        if over or stuck:
            info["is_success"] = won
        closed = self.render_mode == "human" and self._render_to_window()
        return observation, reward, over, stuck or closed, info

    def action_masks(self) -> np.ndarray:
        """Returns the legal actions as bool[46], for MaskablePPO. A finished game's mask is all true."""
        return masks_many(self._state)[0]

    def move_name(self, action: int) -> str:
        """Returns `action` as "Kh", "6d 7c", "draw" or "redeal". Raises `InputError` if it is illegal."""
        return Position(self._state).move_name(action)

    @property
    def game(self) -> Game:
        """A copy of the game in progress, hidden cards included: for the solver and for display, not for agents."""
        if self._actions is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        game = copy.deepcopy(self._start) or Game(self._dealer.deal_of(0), self.options.rules)
        for action in self._actions:
            game.play(action)
        return game

    def render(self) -> Any:
        """Returns text under "ansi", uint8[600, 800, 3] under "rgb_array", and else None."""
        if self.render_mode == "ansi":
            game, seconds = self.game, self._seconds()
            score = game.score(self.options.scoring, seconds)
            return f"{render.render_text(game)}Time {clock_text(seconds)}   Score {score} ({self.options.scoring})\n"
        if self.render_mode == "rgb_array":
            return render.render_rgb(self.game, self.options.scoring, self._seconds())
        return None

    def close(self) -> None:
        if self._viewer is not None:
            self._viewer.close()
            self._viewer = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_viewer": None}

    def _seconds(self) -> float:
        return Position(self._state).move_count * self.options.seconds_per_move

    def _render_to_window(self) -> bool:
        """Draw the game in the window. Returns whether the user has just closed it."""
        if self._viewer is None:
            self._viewer = render.Viewer(self.options.scoring, fps=self.metadata["render_fps"])
        was_closed = self._viewer.closed
        self._viewer.show(self.game, self._seconds())
        return self._viewer.closed and not was_closed
