"""Agents as the window knows them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np

from pyramid_env.game import ACTIONS, Game, Rules, View
from pyramid_env.game.agent_rng import game_rng
from pyramid_env.game.board import PYRAMID_SIZE, ROWS
from pyramid_env.render.text import as_estimate
from pyramid_env.support.errors import InputError

MAX_NAME = 1000


class Advice(Protocol):
    @property
    def action(self) -> int: ...

    @property
    def probabilities(self) -> np.ndarray: ...

    @property
    def win_estimate(self) -> float | None: ...


class Player(Protocol):
    """What the window needs of an agent. Every `pyramid_agents.Agent` has it.

    `for_game`, and the advice's `card_chances` and `exact`, are used if they are there. A player that `for_game`
    returns is asked about each position of its game once and in order; after an undo, a new one is.
    """

    @property
    def name(self) -> str:
        """What the window calls it."""

    @property
    def fair(self) -> bool:
        """Whether the unseen cards are hidden from it."""

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        """Return a legal `action`, `probabilities` as float[46], and a `win_estimate` from 0 to 1, or None."""


AgentFactory = Callable[[Rules], Player]


@dataclass(frozen=True)
class Opponent:
    """An agent that the window offers.

    Attributes:
        name: Its name in the menu and in the record.
        make: Makes the `Player` for given `Rules`.
        level: Its label in the menu, such as "Easy".
        about: A few words after its name there.
        rows: The board that it was trained on. A match against it is dealt for that.
    """

    name: str
    make: AgentFactory
    level: str = ""
    about: str = ""
    rows: int = ROWS


def no_agent(rules: Rules) -> Player:
    raise InputError("this window was opened without an agent")


class AgentRegistry:
    """The only agents that a window loads: those that its caller passed, each made once for a rule setting.

    A stored name is only ever looked up here, so opening a match imports nothing.
    """

    def __init__(self, adviser: AgentFactory, opponents: Sequence[Opponent]) -> None:
        self.adviser = cache(adviser)
        self.opponents: dict[str, Opponent] = {}
        for opponent in opponents or [Opponent("The adviser", self.adviser)]:
            self.add(opponent)

    def add(self, new: Opponent) -> Opponent:
        """One that is here already keeps its place in the menu, and its description."""
        name = new.name.encode(errors="replace").decode()[:MAX_NAME]  # so that it can be stored
        old = self.opponents.get(name, new)
        self.opponents[name] = Opponent(name, cache(new.make), old.level, old.about, new.rows)
        return self.opponents[name]

    def get_or_default(self, name: str) -> Opponent:
        """The one of this name, or else ppo, or else any."""
        known = (self.opponents[each] for each in (name, "ppo", *self.opponents) if each in self.opponents)
        return next(known)


@dataclass(frozen=True)
class CheckedAdvice:
    """An agent's advice, checked."""

    by: str
    fair: bool
    action: int
    probabilities: np.ndarray
    estimate: float | None
    card_chances: np.ndarray | None
    exact: bool = False  # the estimate is a solver's


class AgentRunner:
    """Asks an agent for advice through one game, on one thread. With `fair`, no agent is shown an unseen card."""

    def __init__(self, make: AgentFactory, seed: tuple[int, int] = (0, 0), fair: bool = False) -> None:
        self._make, self._seed, self._always_fair = make, seed, fair
        self._last: tuple[list[int], CheckedAdvice] | None = None  # the moves last asked about, and the answer

    def advise(self, game: Game) -> CheckedAdvice:
        """A player with a memory sees each position once and in order. After an undo, a new one takes its place."""
        if self._last and self._last[0] == game.actions:
            return self._last[1]
        if self._last and self._last[0] == game.actions[: len(self._last[0])]:
            unseen_from = len(self._last[0]) + 1
        else:
            unseen_from, self._agent, self._rng = 0, self._make(game.rules), game_rng(*self._seed)
            self._fair, self._player = self._agent.fair, player_for_game(self._agent)
        self._last = None
        for moves in range(unseen_from, len(game.actions)) if self._player is not self._agent else ():
            self._ask(game.copy(moves))
        self._last = list(game.actions), self._ask(game)
        return self._last[1]

    def _ask(self, game: Game) -> CheckedAdvice:
        advice = checked_advice(self._player, self._agent.name, game, self._fair or self._always_fair, self._rng)
        if self._agent.fair != self._fair:
            raise InputError(f"{advice.by} changed `fair` during play: set it in the class or in __init__")
        return advice


def player_for_game(agent: Player) -> Player:
    return getattr(agent, "for_game", lambda: agent)()


def checked_advice(player: Player, name: str, game: Game, fair: bool, rng: np.random.Generator) -> CheckedAdvice:
    advice, legal = player.advise(game.view(fair), rng), game.legal_actions
    chances, estimate = getattr(advice, "card_chances", None), advice.win_estimate
    if advice.action not in legal:
        raise InputError(f"{name} chose action {advice.action}, which is not legal here (legal: {legal})")
    if np.shape(advice.probabilities) != (ACTIONS,):
        raise InputError(f"{name} must give {ACTIONS} move probabilities")
    if chances is not None and np.shape(chances) != (PYRAMID_SIZE,):
        raise InputError(f"{name} must give {PYRAMID_SIZE} card chances, or None")
    probabilities, exact = _probabilities(advice.probabilities), bool(getattr(advice, "exact", False))
    estimate = None if estimate is None or not np.isfinite(estimate) else float(np.clip(estimate, 0, 1))
    estimate = estimate if exact or estimate is None else as_estimate(estimate)
    chances = None if chances is None else _probabilities(chances)
    return CheckedAdvice(name, fair, int(advice.action), probabilities, estimate, chances, exact)


def _probabilities(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.asarray(values, float)).clip(0, 1)
