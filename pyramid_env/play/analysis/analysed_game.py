"""A game, with what an agent and the solver say of each position. Both work in the background."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypeVar

from pyramid_env.game import Game
from pyramid_env.play.agents import AgentFactory, AgentRunner, CheckedAdvice
from pyramid_env.play.jobs import Jobs
from pyramid_env.render.text import spelled
from pyramid_env.solver import solve
from pyramid_env.solver.blame import SOLVER_LIMITS, Analysis, Blame, analyse, blame
from pyramid_env.support.errors import InputError

T = TypeVar("T")
_Topic = Literal["advice", "verdict", "analysis"]


def _winnable(game: Game, cancel: threading.Event) -> bool | None:
    return solve(game, "win", SOLVER_LIMITS, cancel).winnable


class AnalysedGame:
    """`name` played the game. The agent that `make` makes comments on its moves and, if it `plays`, adds its own.

    `advices[n]`, `winnable[n]` and `analyses[n]` belong to the position after n moves. `winnable[n]` is None where
    the solver gave up. `scoring` is None for a game that may be shown under any.
    """

    def __init__(
        self,
        game: Game,
        name: str,
        make: AgentFactory | None = None,
        plays: bool = False,
        seed: tuple[int, int] = (0, 0),
        scoring: str | None = None,
    ) -> None:
        self.game, self.name, self.plays, self.scoring = game, name, plays, scoring
        self.main = self  # the game as it was played, if this is a variation
        self.branch_at: int | None = None  # the number of moves that a variation shares with that
        self.advices: list[CheckedAdvice] = []
        self.winnable: list[bool | None] = []
        self.analyses: dict[int, Analysis] = {}
        self.blunder: int | None = None  # the index of the move that threw a winnable game away
        self.blame: Blame | None = None
        self.error: str | None = None
        self._make, self._runner = make, make and AgentRunner(make, seed)
        self._asked: set[_Topic] = set()
        self._names: list[str] = []
        self._cancelled = threading.Event()  # for good

    def __len__(self) -> int:
        return len(self.game.actions)

    @property
    def complete(self) -> bool:
        return self.game.over or not self.plays or self.error is not None

    @property
    def move_names(self) -> list[str]:
        """As the cards print them."""
        if len(self._names) != len(self):
            self._names = [*self._names, *(spelled(self.game, move) for move in self.game.moves[len(self._names) :])]
        return self._names

    def advice_at(self, moves: int) -> CheckedAdvice | None:
        return self.advices[moves] if moves < len(self.advices) else None

    def seek(self, game: Game, moves: int) -> None:
        """Play or undo in a copy of the game until it stands after this many moves. A new copy would take a frame."""
        while len(game.actions) > moves:
            game.undo()
        for action in self.game.actions[len(game.actions) : moves]:
            game.play(action)

    def variation(self, at: int, actions: Sequence[int], name: str) -> "AnalysedGame":
        """A game that shares the first `at` moves, and what is known of them, and goes on with these."""
        game = Game.at(self.game.copy(0).state, self.game.deal, [*self.game.actions[:at], *actions])
        analysed = AnalysedGame(game, name, self._make, scoring=self.scoring)
        analysed.main, analysed.branch_at = self.main, at if self.branch_at is None else min(at, self.branch_at)
        analysed.advices, analysed.winnable = self.advices[: at + 1], self.winnable[: at + 1]
        analysed.analyses = {moves: analysis for moves, analysis in self.analyses.items() if moves <= at}
        if self.blunder is not None and self.blunder < at:
            analysed.blunder, analysed.blame = self.blunder, self.blame
        wins = self.analyses[at].wins[actions[0]] if at in self.analyses else None
        if wins is not None and len(analysed.winnable) == at + 1:
            analysed._decided(wins)
        return analysed

    def cancel(self) -> None:
        """Nobody comes back to a variation, so the solver drops its work on one."""
        if self.branch_at is not None:
            self._cancelled.set()

    def request_advice(self, jobs: Jobs, positions: int) -> None:
        """Ask the agent about the next position, unless it has had this many."""
        at, runner = len(self.advices), self._runner

        def note(advice: CheckedAdvice) -> None:
            self.advices.append(advice)
            if self.plays and at == len(self):
                self.game.play(advice.action)

        if runner and at < min(positions, len(self) + (not self.game.over)):
            self._ask(jobs, "advice", at, lambda game, _: runner.advise(game), note)

    def request_verdict(self, jobs: Jobs) -> None:
        """Ask the solver about the next position; and about the blunder, once that is found and analysed."""
        at, blunder = len(self.winnable), self.blunder
        if blunder is not None and self.blame is None:
            self._analyse_first(jobs, [blunder])
            if analysis := self.analyses.get(blunder):
                judge = partial(blame, action=self.game.actions[blunder], analysis=analysis, limits=SOLVER_LIMITS)
                self._ask(jobs, "verdict", blunder, lambda game, _: judge(game), partial(setattr, self, "blame"))
        elif False in self.winnable:  # what is lost stays lost
            self.winnable += [False] * (len(self) + 1 - at)
        elif at <= len(self):
            self._ask(jobs, "verdict", at, _winnable, self._decided)

    def request_analysis(self, jobs: Jobs, at: int) -> None:
        """Ask the solvers about each legal move here and in the next position; unless in a variation, then in all."""
        order = [at, at + 1] if self.branch_at is not None else [*range(at, len(self) + 1), *range(at)]
        self._analyse_first(jobs, order)

    def wait_for(self, jobs: Jobs, moves: int) -> None:
        """Wait until all is known of this many moves. For those who have no frames to paint meanwhile."""
        while self.error is None:
            self.request_advice(jobs, moves)
            self.request_verdict(jobs)
            if not jobs.busy:
                return
            jobs.wait()
            jobs.poll()
        raise InputError(self.error)

    def _decided(self, verdict: bool | None) -> None:
        if self.winnable[-1:] == [True] and verdict is False:
            self.blunder = len(self.winnable) - 1
        self.winnable.append(verdict)

    def _analyse_first(self, jobs: Jobs, positions: list[int]) -> None:
        """The first of these positions that has no analysis yet."""
        if missing := [at for at in positions if at <= len(self) and at not in self.analyses]:
            self._ask(jobs, "analysis", missing[0], analyse, partial(self.analyses.__setitem__, missing[0]))

    def _ask(
        self, jobs: Jobs, topic: _Topic, at: int, work: Callable[[Game, threading.Event], T], done: Callable[[T], None]
    ) -> None:
        """About the position after `at` moves, unless an answer on this topic is still to come."""
        if topic in self._asked:
            return
        position = partial(Game.at, self.game.copy(0).state, self.game.deal, self.game.actions[:at])
        cancel = jobs.closing if self.branch_at is None else self._cancelled

        def unless_cancelled() -> T:
            if cancel.is_set():
                raise InputError("it was cancelled")
            return work(position(), cancel)

        def answered(answer: T) -> None:
            self._asked.remove(topic)
            done(answer)

        def failed(cause: str) -> None:
            self.error = cause if topic == "advice" else f"the solver failed: {cause}"

        self._asked.add(topic)
        jobs.run("agent" if topic == "advice" else "solver", unless_cancelled, answered, failed)
