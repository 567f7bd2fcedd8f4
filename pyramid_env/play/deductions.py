"""What a player can be told without being shown a hidden card: a hint, and that the game is at a dead end."""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pyramid_env.game import DRAW, View
from pyramid_env.game.position import Position
from pyramid_env.game.step import step_all
from pyramid_env.play.player import Opinion
from pyramid_env.render.text import percent, symbol_text
from pyramid_env.solver.verdicts import Judgement, judge_move

SURE = 0.9  # the probability from which an adviser that draws means it
HOPELESS = 0.01  # the estimate below which its preferences mean little
CLEAR_LEAD = 0.05  # of a chance, by which a draw must be shown to lead a removal
_NODES = 200_000  # for each removal: the player is waiting


class Hint(NamedTuple):
    action: int  # one that removes cards, if any does
    draw_leads: Judgement | None = None  # the evidence, if a draw is clearly better
    leans_to_draw: bool = False  # the adviser is sure of a draw, with or without evidence

    @property
    def draw_instead(self) -> bool:
        return self.draw_leads is not None


def hint_from(view: View, opinion: Opinion) -> Hint:
    removals = [action for action in view.legal_actions if action != DRAW]
    if opinion.action != DRAW or not removals:
        return Hint(opinion.action)
    leads = {action: _draw_leads(view, action) for action in removals}
    best = max(removals, key=lambda action: (leads[action] is None, opinion.probabilities[action]))
    sure = opinion.probabilities[DRAW] >= SURE and (opinion.estimate is None or opinion.estimate >= HOPELESS)
    return Hint(best, leads[best], bool(sure and not view.stock_known))


def hint_text(position: Position, hint: Hint, spell: Callable[[str], str] = symbol_text) -> str:
    """The hint as a sentence. `spell` writes a move's name."""
    move, lead = spell(position.move_name(hint.action)), hint.draw_leads
    if lead is None:
        aside = f" can go, though the adviser leans to a {position.move_name(DRAW)}" if hint.leans_to_draw else ""
        return f"Hint: {move}{aside}"
    figures = " against ".join(map(percent, lead.chances))
    evidence = (
        f"{figures} of {lead.stocks} sampled stocks stay winnable" if lead.stocks else f"exactly {figures} to win"
    )
    return f"Hint: {move} can go, but a {position.move_name(DRAW)} is clearly better: {evidence}"


def _draw_leads(view: View, action: int) -> Judgement | None:
    judged = judge_move(view, action, [DRAW], _NODES)
    return judged if judged.verdict == "mistake" and judged.chances[0] - judged.chances[1] > CLEAR_LEAD else None


def is_dead_end(view: View) -> bool:
    """Whether drawing is all that is left to do, in whatever order the unseen cards lie.

    A move takes at most two cards, so it is enough to try every two unseen cards as the next ones.
    """
    unseen = view.unseen
    orders = ([*two, *(card for card in unseen if card not in two)] for two in permutations(unseen, 2))
    return not view.over and _only_draws(view, [unseen]) and _only_draws(view, [unseen, *orders])


def _only_draws(view: View, orders: list[list[int]]) -> bool:
    states = view.state.repeat(len(orders))
    states["cards"][:, view.state["seen"].item() :] = orders
    while np.all(states["legal"] == 1 << DRAW):
        step_all(states, np.full(len(states), DRAW))
    return not states["legal"].any()
