"""The env at the heart of a copy of a model's wrappers."""

from dataclasses import replace
from typing import Any

from pyramid_env import Game, InputError
from pyramid_env.envs import PyramidEnv
from pyramid_env.envs.options import Options
from pyramid_env.game.position import as_seen

CHANGED = "a wrapper changes the game, which voids the solver's ceiling: it"


class Table(PyramidEnv):
    """Plays on in one `game`. If `blind`, the wrappers find its unseen cards in sorted order, wherever they look."""

    def __init__(self, game: Game, options: Options, blind: bool, seed: int) -> None:
        kept = {name: getattr(options, name) for name in ("observe", "dtype", "reward", "scoring", "seconds_per_move")}
        super().__init__(**game.rules.fields, **kept)
        self.options = replace(options, rules=game.rules, illegal="ignore")
        self._played, self._blind, self._seed, self._shown = game, blind, seed, self._state.copy()
        self._opening = self.game
        self.action_space.seed(seed)
        self.calls: list[str] = []  # "reset", "move" or "illegal", for each call from the wrappers

    @property
    def game(self) -> Game:
        start = self._played.copy(0).state
        start["cards"] = as_seen(self._played.state, self._blind)["cards"]
        return Game.at(start, None if self._blind else self._played.deal, self._played.actions)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_played": self.game}  # or a wrapper could peek by playing on in a copy

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        if options or self._state != self._shown:
            raise InputError(f"{CHANGED} {'picks its own deals' if options else 'edits the state'}")
        outcome = super().reset(seed=self._seed, options={"game": self._opening})
        self._shown = self._state.copy()
        self.calls.append("reset")
        return outcome

    def step(self, action: Any) -> Any:
        if self._state != self._shown:
            raise InputError(f"{CHANGED} edits the state")
        self._state[:] = self._played.state
        *outcome, info = super().step(action)
        if not info["illegal"]:
            self._played.play(action)
        self._state[:] = self._shown = as_seen(self._state) if self._blind else self._state.copy()
        self.calls.append("illegal" if info["illegal"] else "move")
        return *outcome, info
