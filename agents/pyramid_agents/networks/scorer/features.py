"""What the network reads: one row for each candidate move, describing the position that the move leads to.

Everything is deduced from what the player knows. No feature names a rank or a suit, and none plays the game out.
A family is two ranks that add up to 13. Stored weights are tied to these rows: a change needs a new version.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pyramid_agents.choices import candidate_masks
from pyramid_agents.networks.scorer.matchings import IN_WINDOW, SIDE, WEIGHTINGS, log_ways, weigh_family
from pyramid_agents.networks.scorer.timing import NOW, RELATED, SCHEDULE, Schedule, make_schedule
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import BLOCKERS, PYRAMID, PYRAMID_SIZE, clear_free, free_cards, stock_cards
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.deadlock import DEALT, FAMILIES, Dealt, debt, fewest_stranded, highs, load_deal, lows
from pyramid_env.game.step import ACTIONS, DRAW, State, is_face_up, rank_at, removed_by
from pyramid_env.support.jit import inner, kernel

DEADLOCK, TIMING = 1, 2
GROUPS = {"deadlock": DEADLOCK, "timing": TIMING}  # the deductions that can be switched off

BEHIND, AHEAD = 5, 8  # the talon cards described, on each side of the gap
PER_PLACE, PER_FAMILY, PER_TALON = 6, 7, 5
AT_DEADLOCK, AT_WON, AT_MOVE = 0, 1, 2
AT_TABLE = AT_MOVE + 6
AT_TIMING = AT_TABLE + 12
AT_PLACES = AT_TIMING + 12
AT_FAMILIES = AT_PLACES + PER_PLACE * PYRAMID_SIZE
AT_TALON = AT_FAMILIES + PER_FAMILY * FAMILIES
FEATURES = AT_TALON + PER_TALON * (BEHIND + AHEAD)
DEADLOCK_PENALTY = 20.0  # taken from the score of a move into deadlock, and added to that of a winning one


class Scratch(NamedTuple):
    dealt: np.ndarray  # DEALT[1]
    plan: np.ndarray  # SCHEDULE[1]
    weights: np.ndarray  # float64[WEIGHTINGS, 4, 4]
    support: np.ndarray  # float64[2, 52]: the sums of each card's IN_WINDOW and ON_PACE weights


@inner
def _write(row: np.ndarray, at: int, values: Any) -> None:
    for offset in range(len(values)):
        row[at + offset] = values[offset]


@inner
def _apply_move(plan: Schedule, dealt: Dealt, state: State, action: int, row: np.ndarray) -> None:
    """Set the plan to the position after a move, with no card newly shown, and describe the move itself."""
    removed = removed_by(state, action)
    plan.left = clear_free(state.left & ~removed, dealt.of_rank[KING])
    plan.gap, plan.seen, plan.redeals_left = state.gap, state.seen, state.redeals_left
    plan.face_up = is_face_up(state)
    redeal = action == DRAW and not stock_cards(state.left, state.gap)
    if redeal:
        plan.gap, plan.redeals_left = PYRAMID_SIZE, state.redeals_left - 1
    elif action == DRAW:
        plan.gap = lowest(stock_cards(state.left, state.gap)) + 1
    inside, freed = count(removed & PYRAMID), count(free_cards(plan.left) & ~free_cards(state.left))
    row[AT_WON] = plan.left & PYRAMID == 0
    from_stock = stock_cards(removed, state.gap) != 0
    _write(row, AT_MOVE, (1.0 * (action == DRAW), 1.0 * redeal))
    _write(row, AT_MOVE + 2, (1.0 * (inside == 2), 1.0 * (inside == 1), 1.0 * from_stock, freed / 2))


@inner
def _describe_table(plan: Schedule, row: np.ndarray) -> None:
    pyramid, free = plan.left & PYRAMID, free_cards(plan.left)
    cards, stock = count(pyramid), plan.size - plan.waste_size
    redeals, unseen = plan.redeals_left, plan.size - plan.known
    _write(row, AT_TABLE, (cards / 14, count(free) / 4, plan.size / 12, stock / 12, plan.waste_size / 12, unseen / 12))
    _write(row, AT_TABLE + 6, (1.0 * (redeals == 0), 1.0 * (redeals == 1), 1.0 * (redeals == 2)))
    _write(row, AT_TABLE + 9, (1.0 * (stock == 0), (plan.end - NOW) / 24, 2 / (1 + cards)))
    while pyramid:
        place = lowest(pyramid)
        pyramid &= pyramid - 1
        at = AT_PLACES + PER_PLACE * place
        row[at] = 1
        row[at + 1] = count(plan.partners[place] & plan.left & ~RELATED[place]) / 3


@inner
def _describe_talon(plan: Schedule, support: np.ndarray, row: np.ndarray) -> None:
    for index in range(max(0, plan.waste_size - BEHIND), min(plan.known, plan.waste_size + AHEAD)):
        place = plan.order[index]
        partners = plan.partners[place] & plan.left
        share = count(partners & PYRAMID) / count(partners)
        nearest = DECK
        while partners & PYRAMID:
            nearest = min(nearest, count(BLOCKERS[lowest(partners)] & plan.left))
            partners &= partners - 1
        pairs_with_next = index + 1 < plan.known and plan.partners[place] >> plan.order[index + 1] & 1
        at = AT_TALON + PER_TALON * (index - plan.waste_size + BEHIND)
        _write(row, at, (1.0, share, 1 / (1 + nearest), 1.0 if pairs_with_next else 0.0, support[1, place] / 2))


@inner
def _describe_timing(plan: Schedule, support: np.ndarray, row: np.ndarray) -> None:
    pyramid = plan.left & PYRAMID
    pass_end = NOW + plan.size - plan.waste_size
    at_once = this_pass = urgent = tight = squeezed = 0
    least = 24
    while pyramid:
        place = lowest(pyramid)
        pyramid &= pyramid - 1
        slack = plan.latest[place] - plan.earliest[place]
        at_once += plan.earliest[place] <= NOW
        this_pass += plan.earliest[place] < pass_end
        urgent += plan.latest[place] < pass_end
        tight += slack <= 2
        squeezed += slack < 0
        least = min(least, slack)
        wait, at = (plan.earliest[place] - NOW) / 16, AT_PLACES + PER_PLACE * place
        _write(row, at + 2, (wait, slack / 24, 1 / (0.5 + support[0, place]), 1 / (1 + 2 * support[1, place])))
    spare = plan.end - plan.earliest[0]
    _write(row, AT_TIMING, (at_once / 6, this_pass / 12, urgent / 6, tight / 6, squeezed / 6, least / 12))
    _write(row, AT_TIMING + 6, (spare / 24, 1.0 * (spare < 0), count(plan.missed) / 2))


@inner
def _describe_families(scratch: Scratch, timing: bool, row: np.ndarray) -> None:
    """One block for each family, the one with the fewest ways to pair off first."""
    plan, dealt = scratch.plan[0], scratch.dealt[0]
    free = free_cards(plan.left)
    for family in range(FAMILIES):
        low, high = plan.left & lows(dealt, family), plan.left & highs(dealt, family)
        owed, at = debt(dealt, plan.left, family), AT_FAMILIES + PER_FAMILY * family
        _write(row, at, (count(low) / 3, count((low | high) & PYRAMID) / 4, owed / 2, count((low | high) & free) / 2))
        if timing:
            weigh_family(plan, low, high, scratch.weights, scratch.support)
            for weighting in range(WEIGHTINGS):
                ways = log_ways(scratch.weights, weighting, max(0, -owed))
                row[at + 4 + weighting] = ways / 3
                row[AT_TIMING + 9 + weighting] += ways / 8
        while at > AT_FAMILIES and _tightness(row, at) > _tightness(row, at - PER_FAMILY):
            for slot in range(at, at + PER_FAMILY):
                row[slot], row[slot - PER_FAMILY] = row[slot - PER_FAMILY], row[slot]
            at -= PER_FAMILY


@inner
def _tightness(row: np.ndarray, at: int) -> float:
    return 0.01 * (row[at + 2] + 0.3 * row[at + 1]) - row[at + 4 + IN_WINDOW] if row[at + 1] else -9.0


@inner
def _describe_move(scratch: Scratch, state: State, action: int, groups: int, row: np.ndarray) -> None:
    plan, dealt = scratch.plan[0], scratch.dealt[0]
    for place in range(DECK):
        scratch.support[0, place] = scratch.support[1, place] = 0
    _apply_move(plan, dealt, state, action, row)
    if groups & DEADLOCK:
        row[AT_DEADLOCK] = fewest_stranded(dealt, plan.left) > 0
    make_schedule(plan, dealt)
    _describe_table(plan, row)
    _describe_families(scratch, groups & TIMING != 0, row)
    _describe_talon(plan, scratch.support, row)
    if groups & TIMING:
        _describe_timing(plan, scratch.support, row)


@kernel
def _describe_moves(
    scratch: Scratch, states: np.ndarray, games: np.ndarray, actions: np.ndarray, groups: int, rows: np.ndarray
) -> None:
    plan, dealt = scratch.plan[0], scratch.dealt[0]
    for move in range(len(games)):
        state = states[games[move]]
        if move == 0 or games[move] != games[move - 1]:
            load_deal(dealt, state)
            for place in range(DECK):
                plan.partners[place] = dealt.of_rank[KING - rank_at(state, place)]
        _describe_move(scratch, state, actions[move], groups, rows[move])


class MoveFeatures(NamedTuple):
    """The m candidate moves of some games, game by game."""

    rows: np.ndarray  # float32[m, FEATURES]
    games: np.ndarray  # int64[m]
    actions: np.ndarray  # int64[m]


def describe(states: np.ndarray, groups: Iterable[str]) -> MoveFeatures:
    """The moves of STATE[n], with the given groups of deductions."""
    games, actions = np.divmod(np.flatnonzero(candidate_masks(states)), ACTIONS)
    rows = np.zeros((len(games), FEATURES), np.float32)
    weights, support = np.zeros((WEIGHTINGS, SIDE, SIDE)), np.zeros((2, DECK))
    scratch = Scratch(np.zeros(1, DEALT), np.zeros(1, SCHEDULE), weights, support)
    _describe_moves(scratch, states, games, actions, sum(GROUPS[name] for name in set(groups)), rows)
    return MoveFeatures(rows, games, actions)
