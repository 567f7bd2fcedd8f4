"""Who wins a match, and what the solver could have done."""

import threading

from pyramid_env.game import Game
from pyramid_env.play.line import SOLVER_LIMITS
from pyramid_env.play.record.saved import Result
from pyramid_env.solver import solve

UNDECIDED = ("Undecided", "–")


def result_of(mine: Game, theirs: Game) -> Result:
    """A cleared pyramid wins, then the higher standard score."""
    me, them = (mine.won, mine.score()), (theirs.won, theirs.score())
    return "won" if me > them else "lost" if me < them else "drawn"


def summary(game: Game) -> tuple[str, str]:
    """The pyramid and the score."""
    left = sum(card is not None for card in game.pyramid)
    return f"{left} left" if left else "Cleared", str(game.score())


def ceiling(start: Game, cancel: threading.Event) -> tuple[str, str]:
    """The `summary` of the highest-scoring game, or of a win if that is none."""
    win, most = (solve(start, goal, SOLVER_LIMITS, cancel) for goal in ("win", "score"))
    best = Game(start.deal, start.rules, most.actions)
    if win.winnable and not best.won:
        best = Game(start.deal, start.rules, win.actions)
    return summary(best) if best.actions else UNDECIDED
