"""A match: the agent's game, who wins, and what the solver could have done."""

from functools import partial

from pyramid_env.game import Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.record.saved import Result
from pyramid_env.play.record.session import Session
from pyramid_env.render.text import cards_left
from pyramid_env.solver import solve
from pyramid_env.solver.blame import SOLVER_LIMITS

_UNDECIDED = ("Undecided", "–")
SOLVER_NOTE = "The solver sees every card: its row shows what could have been done."


class Match:
    """`theirs` is the opponent's game on the same deal, which grows as it is asked for moves."""

    def __init__(self, mine: Session, opponent: Opponent) -> None:
        self._mine, self._start, seed = mine, mine.game.copy(0), (mine.game.deal.number or 0, 0)
        self.theirs = AnalysedGame(self._start.copy(), opponent.name, opponent.make, True, seed, "standard")
        self._solvers = ("…", "…")  # its cards and score

    @property
    def result(self) -> Result:
        return result_of(self._mine.game, self.theirs.game)

    @property
    def title(self) -> str:
        return {"won": "You win!", "lost": f"{self.theirs.name} wins", "drawn": "A tie"}[self.result]

    @property
    def table(self) -> list[tuple[str, ...]]:
        """With its header."""
        return [
            ("", "Cards", "Standard score", "Hints"),
            ("You", *_summary(self._mine.game), str(self._mine.hints)),
            (self.theirs.name, *_summary(self.theirs.game), ""),
            ("The solver", *self._solvers, ""),
        ]

    def ask_solver(self, jobs: Jobs) -> None:
        """For its row of the table: its highest-scoring game, or a win if that game is not one."""

        def think() -> tuple[str, str]:
            win, most = (solve(self._start, goal, SOLVER_LIMITS, jobs.closing) for goal in ("win", "score"))
            best = Game.at(self._start.state, moves=most.actions)
            if win.winnable and not best.won:
                best = Game.at(self._start.state, moves=win.actions)
            return _summary(best) if best.actions else _UNDECIDED

        keep = partial(setattr, self, "_solvers")
        jobs.run("solver", think, keep, lambda _: keep(_UNDECIDED))


def result_of(mine: Game, theirs: Game) -> Result:
    """A won game is the better, and then the higher standard score."""
    me, them = (mine.won, mine.score()), (theirs.won, theirs.score())
    return "won" if me > them else "lost" if me < them else "drawn"


def _summary(game: Game) -> tuple[str, str]:
    return "Cleared" if game.won else f"{cards_left(game)} left", str(game.score())
