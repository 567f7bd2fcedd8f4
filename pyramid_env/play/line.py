"""A line of play, with what an agent and the solver say of each position. Both work in the background."""

from collections.abc import Callable
from functools import partial

from pyramid_env.errors import InputError
from pyramid_env.game import Game
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.player import Counsel, Factory, Opinion
from pyramid_env.solver import Limits, solve
from pyramid_env.solver.blame import Blame, blame

SOLVER_LIMITS = Limits(seconds=20)


def snapshot(game: Game, moves: int | None = None) -> Callable[[], Game]:
    """`game.copy(moves)` as it would be now, for another thread to make."""
    return partial(Game.at, game.copy(0).state, game.deal, game.actions[:moves])


class Line:
    """`name` played the game. The agent that `make` makes comments on its moves and, if it `plays`, adds its own.

    `opinions[n]` and `verdicts[n]` belong to the position after n moves. A verdict is None where the solver gave up.
    """

    def __init__(
        self, game: Game, name: str, make: Factory | None = None, plays: bool = False, seed: tuple[int, int] = (0, 0)
    ) -> None:
        self.game, self.name, self.plays = game, name, plays
        self.opinions: list[Opinion] = []
        self.verdicts: list[bool | None] = []
        self.blunder: int | None = None  # the index of the move that threw a winnable game away
        self.blame: Blame | None = None
        self.before_blunder: Game | None = None
        self.error: str | None = None
        self._make, self._counsel = make, make and Counsel(make, seed)
        self._thinking = self._solving = False

    def __len__(self) -> int:
        return len(self.game.actions)

    @property
    def complete(self) -> bool:
        return self.game.over or not self.plays or self.error is not None

    def opinion(self, moves: int) -> Opinion | None:
        return self.opinions[moves] if moves < len(self.opinions) else None

    def bring(self, game: Game, moves: int) -> None:
        """Play or undo in a copy of the game until it stands after this many moves."""
        while len(game.actions) > moves:
            game.undo()
        for action in self.game.actions[len(game.actions) : moves]:
            game.play(action)

    def instead(self) -> "Line":
        """The same game with the blunder put right. Call it once `blame` has a win."""
        game = self.game.copy(self.blunder)
        for action in self.blame.win if self.blame else ():
            game.play(action)
        line = Line(game, "The solver's win", self._make)
        line.verdicts = [True] * (len(line) + 1)
        return line

    def extend(self, jobs: Jobs, positions: int) -> None:
        """Ask the agent about the next position, unless it has had this many."""
        at, counsel = len(self.opinions), self._counsel
        if counsel is None or self._thinking or at >= min(positions, len(self) + (not self.game.over)):
            return

        def note(opinion: Opinion) -> None:
            self.opinions.append(opinion)
            if self.plays and at == len(self):
                self.game.play(opinion.action)
            self._thinking = False

        position, self._thinking = snapshot(self.game, at), True
        jobs.run("agent", lambda: counsel.on(position()), note, partial(setattr, self, "error"))

    def judge(self, jobs: Jobs) -> None:
        """Ask the solver about the next position, and about the blunder once it is found."""
        at, blunder = len(self.verdicts), self.blunder
        if self._solving:
            return
        if blunder is not None and self.blame is None:
            position, action, self._solving = snapshot(self.game, blunder), self.game.actions[blunder], True
            jobs.run(
                "solver",
                lambda: (before := position(), blame(before, action, SOLVER_LIMITS)),
                self._blamed,
                self._failed,
            )
        elif False in self.verdicts:  # what is lost stays lost
            self.verdicts += [False] * (len(self) + 1 - at)
        elif at <= len(self):
            position, self._solving = snapshot(self.game, at), True
            decide = partial(solve, objective="win", limits=SOLVER_LIMITS, cancel=jobs.closing)
            jobs.run("solver", lambda: decide(position()).winnable, self._decided, self._failed)

    def work_out(self, jobs: Jobs, moves: int) -> None:
        """Wait until all is known of this many moves. For those who have no frames to paint meanwhile."""
        while self.error is None:
            self.extend(jobs, moves)
            self.judge(jobs)
            if not jobs.busy:
                return
            jobs.wait()
            jobs.poll()
        raise InputError(self.error)

    def _decided(self, verdict: bool | None) -> None:
        if self.verdicts[-1:] == [True] and verdict is False:
            self.blunder = len(self.verdicts) - 1
        self.verdicts.append(verdict)
        self._solving = False

    def _blamed(self, found: tuple[Game, Blame]) -> None:
        (self.before_blunder, self.blame), self._solving = found, False

    def _failed(self, cause: str) -> None:
        self.error = f"the solver failed: {cause}"
