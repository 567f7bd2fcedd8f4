"""A match: the agent's game, who wins, and what the solver could have done."""

import threading

from pyramid_env.game import Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.analysis.moves import SOLVER_LIMITS
from pyramid_env.play.record.saved import Result
from pyramid_env.play.record.session import Session
from pyramid_env.render.text import cards_left
from pyramid_env.solver import solve

UNDECIDED = ("Undecided", "–")
SOLVER_NOTE = "The solver sees every card: its row shows what could have been done."


def agent_game(game: Game, opponent: Opponent) -> AnalysedGame:
    """The opponent's game on the same deal, before its first move."""
    return AnalysedGame(game.copy(0), opponent.name, opponent.make, True, (game.deal.number or 0, 0), "standard")


def result_of(mine: Game, theirs: Game) -> Result:
    """A cleared pyramid wins, then the higher standard score."""
    me, them = (mine.won, mine.score()), (theirs.won, theirs.score())
    return "won" if me > them else "lost" if me < them else "drawn"


def result_title(mine: Game, theirs: AnalysedGame) -> str:
    return {"won": "You win!", "lost": f"{theirs.name} wins", "drawn": "A tie"}[result_of(mine, theirs.game)]


def result_table(mine: Session, theirs: AnalysedGame, solver: tuple[str, str]) -> list[tuple[str, ...]]:
    """With its header. `solver` is what `solver_result` returned."""
    return [
        ("", "Pyramid", "Score", "Hints"),
        ("You", *_summary(mine.game), str(mine.hints)),
        (theirs.name, *_summary(theirs.game), ""),
        ("The solver", *solver, ""),
    ]


def solver_result(start: Game, cancel: threading.Event) -> tuple[str, str]:
    """The solver's pyramid and score: those of its highest-scoring game, or of a win if that game is not one."""
    win, most = (solve(start, goal, SOLVER_LIMITS, cancel) for goal in ("win", "score"))
    best = Game(start.deal, start.rules, most.actions)
    if win.winnable and not best.won:
        best = Game(start.deal, start.rules, win.actions)
    return _summary(best) if best.actions else UNDECIDED


def _summary(game: Game) -> tuple[str, str]:
    return "Cleared" if game.won else f"{cards_left(game)} left", str(game.score())
