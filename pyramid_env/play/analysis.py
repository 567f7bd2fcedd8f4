"""What the two solvers say of each legal move in a position."""

import threading
from dataclasses import replace
from typing import NamedTuple

from pyramid_env.game import Game
from pyramid_env.play.player import Opinion
from pyramid_env.solver import Limits, solve, solve_fair
from pyramid_env.solver.blame import Blame
from pyramid_env.solver.fair.api import worth_trying
from pyramid_env.solver.verdicts import NODES

_MOVE_LIMITS = Limits(nodes=10_000_000)  # for the solver that sees every card, after one move


class Analysis(NamedTuple):
    wins: dict[int, bool | None]  # by action, with every card in sight. None where the solver gave up
    lines: dict[int, tuple[int, ...]]  # for each action that wins, a win that begins with it
    chances: dict[int, float] | None  # by action, exact, for a player who sees no hidden card. None if out of reach


def analyse(game: Game, cancel: threading.Event | None = None) -> Analysis:
    """The fair solver gets the nodes that it has for a verdict, so the chances are exact wherever a verdict is."""
    afters = {action: Game.at(game.state, game.deal, [action]) for action in game.legal_actions}
    solutions = {action: solve(after, "win", _MOVE_LIMITS, cancel) for action, after in afters.items()}
    wins = {action: solution.winnable for action, solution in solutions.items()}
    lines = {action: (action, *solution.actions) for action, solution in solutions.items() if solution.winnable}
    if not game.stock_known:
        return Analysis(wins, lines, solve_fair(game, worth_trying(game, NODES), cancel).chances)
    return Analysis(wins, lines, None if None in wins.values() else {action: float(action in lines) for action in wins})


def with_best_win(before: Game, found: Blame, analysis: Analysis, opinion: Opinion | None) -> Blame:
    """The same verdict, with the win that is most worth naming.

    That one begins with the best exact chance; among equals, with the adviser's favourite; and then with a King.
    """

    def merit(action: int) -> tuple[float, float, bool, bool]:
        chance = round(analysis.chances[action], 12) if analysis.chances else 0
        favour = opinion.probabilities[action] if opinion else 0
        return chance, favour, len(before.action_cards(action)) == 1, found.win[:1] == (action,)

    if not analysis.lines:
        return found
    best, judged = max(analysis.lines, key=merit), found.judgement
    if analysis.chances and merit(best)[0] == merit(judged.best)[0] and not judged.stocks:
        judged = replace(judged, best=best)
    return Blame(judged, analysis.lines[best])
