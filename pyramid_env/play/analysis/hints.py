"""What a player can be told without being shown a hidden card: a hint, and that the game is at a dead end."""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pyramid_env.game import DRAW, Game, View
from pyramid_env.game.position import Position
from pyramid_env.planning import Games
from pyramid_env.play.agents import AgentRunner
from pyramid_env.render.text import percent, symbol_text
from pyramid_env.solver import solve_fair
from pyramid_env.solver.fair.api import worth_trying
from pyramid_env.solver.verdicts import Judgement, judgement_from, sampled_judgement

SURE = 0.9  # the probability from which an adviser that draws means it
HOPELESS = 0.01  # the estimate below which its preferences mean little
CLEAR_LEAD = 0.05  # of a chance, by which a draw must be shown to lead a removal
_NODES = 200_000  # few, because the player is waiting


class Hint(NamedTuple):
    action: int  # one that removes cards, if any does
    draw_evidence: Judgement | None = None  # if a draw is clearly better
    prefers_draw: bool = False  # the adviser is sure of a draw, with or without evidence


def hint_from(game: Game, adviser: AgentRunner) -> Hint:
    view, advice = game.view(), adviser.advise(game)
    removals = [action for action in view.legal_actions if action != DRAW]
    if advice.action != DRAW or not removals:
        return Hint(advice.action)
    chances = solve_fair(view, worth_trying(view, _NODES)).chances
    leads = {action: _evidence_for_draw(view, action, chances) for action in removals}
    best = max(removals, key=lambda action: (leads[action] is None, advice.probabilities[action]))
    sure = advice.probabilities[DRAW] >= SURE and (advice.estimate is None or advice.estimate >= HOPELESS)
    return Hint(best, leads[best], bool(sure and not view.stock_known))


def hint_text(position: Position, hint: Hint, spell: Callable[[str], str] = symbol_text) -> str:
    """The hint as a sentence. `spell` writes a move's name."""
    move, lead = spell(position.move_name(hint.action)), hint.draw_evidence
    if lead is None:
        remark = f", though the hint agent would rather {position.move_name(DRAW)}" if hint.prefers_draw else ""
        return f"Hint: {move}{remark}"
    figures = " against ".join(map(percent, lead.chances))
    sampled = f"{figures} of {lead.stocks} sampled stock orders stay winnable"
    evidence = sampled if lead.stocks else f"exactly {figures} to win"
    return f"Hint: {move}, but a {position.move_name(DRAW)} is clearly better: {evidence}"


def _evidence_for_draw(view: View, action: int, chances: dict[int, float] | None) -> Judgement | None:
    """The evidence that a draw is clearly better than this removal: the exact `chances`, or else sampled ones."""
    judged = judgement_from(chances, action, [DRAW]) if chances else sampled_judgement(view, action, [DRAW], _NODES)
    return judged if judged.verdict == "mistake" and judged.chances[0] - judged.chances[1] > CLEAR_LEAD else None


def is_dead_end(view: View) -> bool:
    """Whether no card can be removed any more, in whatever order the unseen cards lie. True of a finished game.

    A move takes at most two cards, so it is enough to try every two unseen cards as the next ones.
    """
    unseen = view.unseen
    orders = ([*two, *(card for card in unseen if card not in two)] for two in permutations(unseen, 2))
    return _only_draws(view, [unseen]) and _only_draws(view, [unseen, *orders])


def _only_draws(view: View, orders: list[list[int]]) -> bool:
    games = Games.arranged(view, orders)
    while not games.over.all() and not np.delete(games.action_masks, DRAW, axis=1).any():
        games.step(np.full(len(games), DRAW))
    return bool(games.over.all())
