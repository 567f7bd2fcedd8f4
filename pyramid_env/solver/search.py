"""Depth-first search on an explicit stack, so that it can stop after any number of nodes and go on later."""

import numpy as np

from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import FULL, PYRAMID, TALON, waste_cards
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.deadlock import ALL_FAMILIES, Dealt, cost_of, fewest_stranded, load_deal
from pyramid_env.game.rules import MOST_REDEALS
from pyramid_env.game.step import DRAW, MOST_MOVES, State, cards_to_clear, is_face_up, rank_at, removed_by, step
from pyramid_env.solver.bounds import fewest_moves
from pyramid_env.solver.burial import buried_cards, cards_of, pairing_families
from pyramid_env.solver.children import push_children, remove_free_kings
from pyramid_env.solver.limits import PAUSED
from pyramid_env.solver.nodes import CLEAR, SCORE, SHORTEST, TARGET, WIN, Node, Search, Workspace
from pyramid_env.solver.transpositions import clear_table, is_dominated
from pyramid_env.support.jit import inner, kernel

EXHAUSTED, FOUND = range(2)


@inner
def load_cards(search: Search, dealt: Dealt, state: State) -> None:
    """Point a search at a game's cards and rules."""
    load_deal(dealt, state)
    search.face_up, search.to_clear = is_face_up(state), cards_to_clear(state)
    search.apex_waits = search.counts_moves = False
    for place in range(DECK):
        search.ranks[place] = rank_at(state, place)
        search.partners[place] = dealt.of_rank[KING - rank_at(state, place)]


@kernel
def begin(space: Workspace, states: np.ndarray, objective: int | np.int64, goal: int | np.int64) -> None:
    """Set up a search from `states[0]`."""
    search, dealt, root, state = space.search[0], space.dealt[0], space.stack[1], states[0]
    load_cards(search, dealt, state)
    search.objective, search.goal, search.enough = objective, goal, -1
    search.counts_moves = objective in (SHORTEST, TARGET)
    if objective == CLEAR:
        search.to_clear, dealt.pyramid_only, dealt.spare_pairs_count = PYRAMID, True, False
    elif objective in (SCORE, TARGET):
        search.apex_waits, dealt.spare_pairs_count = search.to_clear == PYRAMID, not search.face_up
    else:
        dealt.must = search.to_clear
    search.pending = 2
    search.nodes = search.line_length = 0
    clear_table(search, space.arena)
    # A King in the talon can go whenever it is in the way, so for `win` and `clear` it might as well not be there.
    # Under `win="all"` too: once the other cards are gone, each King that is left comes up in turn.
    root.left = state.left & ~(dealt.of_rank[KING] & TALON) if objective in (WIN, CLEAR) else state.left
    search.may_pair = TALON if is_face_up(state) else 0
    if objective in (WIN, SHORTEST):
        search.may_pair = cards_of(dealt, pairing_families(search, dealt, root.left, ALL_FAMILIES))
    root.gap, root.redeals_left = state.gap, state.redeals_left
    root.taken = root.tried = root.moves = root.depth = 0


@inner
def _time(node: Node) -> int:
    """The draws and redeals that lead from the start of the first possible pass to here, with the cards now left."""
    pass_length = count(node.left & TALON) + 1
    return (MOST_REDEALS - node.redeals_left) * pass_length + count(waste_cards(node.left, node.gap))


@inner
def may_deadlock(search: Search, node: Node) -> bool:
    """The parent had no deadlock, and a move cannot make one unless it leaves its own family in debt.

    Or with a spare pair in a face-down talon that has to be cleared.
    """
    if not node.taken:
        return True
    one_rank = search.partners[lowest(node.taken)]
    if not one_rank:
        return False
    other_rank = search.partners[lowest(one_rank)]
    debt = count(node.left & PYRAMID & one_rank) - count(node.left & TALON & other_rank)
    return debt > 0 or (debt < 0 and search.to_clear == FULL and not search.face_up)


@inner
def _is_pruned(search: Search, dealt: Dealt, arena: np.ndarray, node: Node) -> bool:
    time, cost = _time(node), 0
    if search.counts_moves:
        if node.moves + fewest_moves(search, dealt, node) > search.goal:
            return True
        cost = node.moves - time + MOST_MOVES
    if is_dominated(search, arena, node.left, time, cost):
        return True
    if search.objective == SCORE:
        return fewest_stranded(dealt, node.left) >= search.goal
    if search.objective == TARGET:
        return fewest_stranded(dealt, node.left) > search.enough
    too_many = search.goal if search.objective == CLEAR else 1  # pyramid cards that stay
    if (search.objective == CLEAR or may_deadlock(search, node)) and fewest_stranded(dealt, node.left) >= too_many:
        return True
    return node.redeals_left == 0 and buried_cards(search, dealt, node, DECK, search.may_pair) >= too_many


@inner
def _keep_line(search: Search, depth: int) -> None:
    for level in range(depth + 1):
        search.line_left[level] = search.path_left[level]
        search.line_taken[level] = search.path_taken[level]
    search.line_length = depth + 1


@kernel
def advance(space: Workspace, budget: int) -> int:
    """Search up to `budget` more nodes. FOUND comes only once the line is known to be the best."""
    search, dealt, stack, node = space.search[0], space.dealt[0], space.stack, space.stack[0]
    stop = search.nodes + budget
    while search.pending > 1:
        if search.nodes >= stop:
            return PAUSED
        search.nodes += 1
        search.pending -= 1
        stack[0] = stack[search.pending]
        remove_free_kings(search, dealt, node)
        if _is_pruned(search, dealt, space.arena, node):
            continue
        search.path_left[node.depth], search.path_taken[node.depth] = node.left, node.taken
        if search.objective in (SCORE, CLEAR):
            cost = cost_of(dealt, node.left)
            if cost < search.goal:
                search.goal = cost
                _keep_line(search, node.depth)
                if cost <= search.enough:
                    return FOUND
        elif not node.left & dealt.must and (search.objective != TARGET or cost_of(dealt, node.left) <= search.enough):
            _keep_line(search, node.depth)
            search.goal = node.moves - 1
            if search.objective == WIN:
                return FOUND
            continue
        if node.left & search.to_clear:
            push_children(search, dealt, stack, node)
    return FOUND if search.line_length else EXHAUSTED


@inner
def _action_toward(state: State, taken: int, kings: int) -> int:
    """The legal action that removes one of `kings`, or else `taken`, or else the draw."""
    choice = DRAW
    legal = state.legal & ~(1 << DRAW)
    while legal:
        action = lowest(legal)
        removed = removed_by(state, action)
        if removed & kings:
            return action
        if removed == taken:
            choice = action
        legal &= legal - 1
    return choice


@kernel
def play_line(space: Workspace, states: np.ndarray, actions: np.ndarray) -> int:
    """Play the line found on `states[0]` with the game's own step. Fills `actions` and returns how many there are."""
    search, dealt, state = space.search[0], space.dealt[0], states[0]
    played = 0
    for level in range(search.line_length):
        left, taken = search.line_left[level], search.line_taken[level]
        gone = taken | PYRAMID & ~left if left else search.to_clear  # talon Kings were left out, and go last
        while state.left & gone:
            actions[played] = _action_toward(state, taken, dealt.of_rank[KING] & ~left)
            if not step(state, actions[played]):
                raise RuntimeError("the solver's line does not replay")
            played += 1
    return played
