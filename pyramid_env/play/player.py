"""Agents as the window knows them, and the games they play in the background."""

from collections.abc import Callable
from functools import cache
from typing import Protocol

import numpy as np

from pyramid_env.errors import InputError
from pyramid_env.game import ACTIONS, Game, Rules, View
from pyramid_env.game.chance import game_rng
from pyramid_env.play.jobs import Jobs
from pyramid_env.solver import Limits, solve

SOLVER_LIMITS = Limits(seconds=20)


class Advice(Protocol):
    @property
    def action(self) -> int: ...

    @property
    def probabilities(self) -> np.ndarray: ...

    @property
    def win_estimate(self) -> float | None: ...


class Player(Protocol):
    """What the window needs of an agent. Every `pyramid_agents.Agent` has it."""

    @property
    def name(self) -> str: ...

    @property
    def fair(self) -> bool: ...

    def advise(self, view: View, rng: np.random.Generator) -> Advice: ...


Factory = Callable[[Rules], Player]


def remembering(factory: Factory) -> Factory:
    """The factory, called once for each rule setting."""
    return cache(lambda rules: _Committed(factory(rules)))


class _Committed:
    """A player that is held to whether it said it was fair."""

    def __init__(self, player: Player) -> None:
        self._player, self.name, self.fair = player, player.name, player.fair

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        advice = self._player.advise(view, rng)
        if self._player.fair != self.fair:
            raise InputError(f"{self.name} changed `fair` during play: set it in the class or in __init__")
        return advice


def consult(player: Player, view: View, rng: np.random.Generator) -> Advice:
    """The player's advice, checked."""
    legal = view.legal_actions
    advice = player.advise(view, rng)
    if advice.action not in legal:
        raise InputError(f"{player.name} chose action {advice.action}, which is not legal here (legal: {legal})")
    if np.shape(advice.probabilities) != (ACTIONS,):
        raise InputError(f"{player.name} must give {ACTIONS} move probabilities")
    return advice


class Line:
    """A game that grows a move at a time as an agent plays it, or one that is already played (no `factory`).

    `advice[n]` and `verdicts[n]` belong to the position after n moves. A verdict is None where the solver gave up.
    """

    def __init__(self, game: Game, factory: Factory | None, seed: tuple[int, int] = (0, 0), name: str = "") -> None:
        self.game, self.name = game, name
        self.advice: list[Advice] = []
        self.verdicts: list[bool | None] = []
        self.error: str | None = None
        self._factory, self._rng = factory, game_rng(*seed)
        self._thinking = self._solving = False

    def __len__(self) -> int:
        return len(self.game.actions)

    @property
    def complete(self) -> bool:
        return self.game.over or self._factory is None or self.error is not None

    @property
    def blunder(self) -> int | None:
        """The index of the move that threw a winnable game away."""
        pairs = zip(self.verdicts, self.verdicts[1:], strict=False)
        return next((move for move, (before, after) in enumerate(pairs) if before and after is False), None)

    def extend(self, jobs: Jobs, moves: int) -> None:
        """Have the agent think about its next move, unless the line is already this long."""
        if self._thinking or self.complete or len(self) >= moves or self._factory is None:
            return
        factory, game = self._factory, self.game

        def think() -> tuple[str, Advice]:
            player = factory(game.rules)
            return player.name, consult(player, game.view(player.fair), self._rng)

        def move(answer: tuple[str, Advice]) -> None:
            self.name, advice = answer
            self.advice.append(advice)
            game.play(advice.action)
            self._thinking = False

        def fail(message: str) -> None:
            self.error = message

        self._thinking = True
        jobs.run("agent", think, move, fail)

    def judge(self, jobs: Jobs) -> None:
        """Have the solver decide the first position that has no verdict."""
        if self._solving or len(self.verdicts) > len(self):
            return
        if False in self.verdicts:  # what is lost stays lost
            self.verdicts += [False] * (len(self) + 1 - len(self.verdicts))
            return

        def note(verdict: bool | None) -> None:
            self.verdicts.append(verdict)
            self._solving = False

        position = self.game.copy(len(self.verdicts))
        self._solving = True
        jobs.run(
            "solver", lambda: solve(position, "win", SOLVER_LIMITS, jobs.closing).winnable, note, lambda _: note(None)
        )
