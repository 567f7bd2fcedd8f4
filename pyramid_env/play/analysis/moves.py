"""What the two solvers say of each legal move in a position, and of the move that lost a game."""

import threading
from dataclasses import replace
from typing import NamedTuple

from pyramid_env.game import Game
from pyramid_env.play.agents import CheckedAdvice
from pyramid_env.solver import Limits, last_winnable, solve, solve_fair
from pyramid_env.solver.blame import Blame, blame
from pyramid_env.solver.fair.api import worth_trying
from pyramid_env.solver.verdicts import NODES, judgement_from, sampled_judgement

SOLVER_LIMITS = Limits(seconds=20)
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


class Loss(NamedTuple):
    """The move that turned a winnable game into a lost one."""

    before: Game
    action: int
    analysis: Analysis  # of the position before it


def find_loss(game: Game, cancel: threading.Event | None = None) -> Loss | None:
    """For a lost game. None if its deal could never be won."""
    if (moves := last_winnable(game)) is None:
        return None
    before = game.copy(moves)
    return Loss(before, game.actions[moves], analyse(before, cancel))


def judge_loss(loss: Loss, advice: CheckedAdvice | None) -> Blame:
    """The verdict that `blame` gives, taken from the analysis so that nothing is solved again.

    The win that it names begins with the best exact chance; among equals, with the adviser's choice; then with a King.
    """
    before, played, (wins, lines, chances) = loss
    if not lines:  # the solver gave up on every winning move, so it is given more time
        return blame(before, played, SOLVER_LIMITS)
    if before.stock_known:
        chances = {action: float(action in lines) for action in wins}
    others = [action for action in wins if action != played]
    judged = judgement_from(chances, played, others) if chances else sampled_judgement(before.view(), played, others)

    def chance(action: int) -> float:
        return round(chances[action], 12) if chances else 0

    def merit(action: int) -> tuple[float, float, bool, bool]:
        probability = advice.probabilities[action] if advice else 0
        return chance(action), probability, len(before.action_cards(action)) == 1, action == judged.best

    named = max(lines, key=merit)
    if chances and chance(named) == chance(judged.best):
        judged = replace(judged, best=named)
    return Blame(judged, lines[named])
