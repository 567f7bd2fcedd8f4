"""Expectimax over the next unseen card, on an explicit stack so that it can stop after any number of nodes.

A position is searched against a floor, as in alpha-beta. A result above the floor is exact, and so is 0. Any other is
an upper bound, which shows that the move is no better than one already found.
"""

import numpy as np

from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import TALON
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.deadlock import ALL_FAMILIES, Dealt, fewest_stranded
from pyramid_env.solver.burial import buried_cards, cards_of, pairing_families
from pyramid_env.solver.children import push_children, remove_free_kings
from pyramid_env.solver.fair.moves import push_single_moves, talon_tops
from pyramid_env.solver.fair.records import CHANCE, CHOICE, KNOWN, ORDERS, USELESS, FairWorkspace, Frame
from pyramid_env.solver.fair.transpositions import ABSENT, NEVER, find, make_key, store
from pyramid_env.solver.fair.unseen import ranks_among, swap_cards, useless_cards
from pyramid_env.solver.limits import PAUSED
from pyramid_env.solver.nodes import WIN, Node, Search
from pyramid_env.solver.search import load_cards, may_deadlock
from pyramid_env.support.jit import inner, kernel

OPEN = float(PAUSED)  # in place of a value: more search is needed
_ALMOST_ONE = 1 - 2.0**-40
_AVERAGING_RATE = 0.3  # of the moving average in `win_shares`


@kernel
def begin(space: FairWorkspace, states: np.ndarray, unseen: int, floor: float) -> None:
    """Set up a search from `states[0]`, for a player who does not know which card lies at which place of `unseen`."""
    search, dealt, state, root, caller = space.search[0], space.dealt[0], states[0], space.stack[0], space.frames[0]
    load_cards(search, dealt, state)
    search.objective, search.pending, space.depth[0] = WIN, 1, 0
    root.left, root.gap, root.redeals_left = state.left, state.gap, state.redeals_left
    root.taken = root.tried = root.moves = root.depth = 0
    caller.kind, caller.unseen, caller.first_child = CHOICE, unseen, 0
    caller.families = pairing_families(search, dealt, root.left, ALL_FAMILIES)
    caller.orders = caller.ceiling = ORDERS[count(unseen)]
    caller.value, caller.parent_floor, caller.floor = 0, floor, floor


@inner
def _drop_talon_kings(dealt: Dealt, frame: Frame, node: Node) -> None:
    """Leave out those whose places are known: each can go as it comes up, and then the player chooses again.

    Under `win="all"` too: once the other cards are gone, each King that is left comes up in turn.
    """
    kings = dealt.of_rank[KING] & TALON
    if not frame.unseen & ~kings:
        frame.unseen = 0
    node.left &= ~kings | frame.unseen


@inner
def _cards_to_turn(search: Search, frame: Frame, node: Node) -> int:
    waste_top, stock_top = talon_tops(search, node)
    return (waste_top | stock_top) & frame.unseen


@inner
def _classify(search: Search, frame: Frame, node: Node, useless: int) -> None:
    """Set the kind of a position whose parent was not KNOWN."""
    frame.ranks_to_try = ranks_among(search, frame.unseen, useless)
    if count(frame.ranks_to_try) <= 1:
        frame.kind, frame.unseen, node.tried = KNOWN, 0, 0
    else:
        frame.kind = CHANCE if _cards_to_turn(search, frame, node) else CHOICE


@inner
def _look_up(search: Search, table: np.ndarray, frame: Frame) -> float:
    """The value, if the table has enough to settle it.

    An upper bound is stored as its negative. A KNOWN entry has two times, since drawing only moves time forward: cards
    that can be won at one time can be won at any earlier one.
    """
    slot = find(search, table, frame)
    if frame.kind == KNOWN:
        frame.won_before, frame.lost_from = divmod(NEVER if slot == ABSENT else int(table[slot].value), NEVER + 1)
        return frame.orders if frame.time < frame.won_before else 0.0 if frame.time >= frame.lost_from else OPEN
    if slot == ABSENT:
        return OPEN
    frame.ceiling = abs(table[slot].value)
    return frame.ceiling if table[slot].value >= 0 or frame.ceiling <= frame.floor else OPEN


@inner
def _store_value(search: Search, table: np.ndarray, frame: Frame) -> None:
    if frame.kind == KNOWN:
        won_before = frame.time + 1 if frame.value else frame.won_before
        value = float(won_before * (NEVER + 1) + (frame.lost_from if frame.value else frame.time))
    else:
        value = frame.value if frame.value > frame.floor or not frame.value else -frame.value
    store(search, table, frame, value)


@inner
def _enter(space: FairWorkspace, search: Search, dealt: Dealt, depth: int) -> float:
    """Look at a new position. Returns its value if that takes no search; else its frame is now ready for one."""
    parent, frame, node = space.frames[depth - 1], space.frames[depth], space.path[depth]
    remove_free_kings(search, dealt, node)
    if node.left & dealt.of_rank[KING] & TALON:
        _drop_talon_kings(dealt, frame, node)
    if not node.left & search.to_clear:
        return frame.orders
    removed = depth == 1 or (parent.kind != CHANCE and node.taken != 0)
    if removed and may_deadlock(search, node) and fewest_stranded(dealt, node.left):
        return 0.0

    useless = useless_cards(search, dealt, node.left)
    frame.kind, frame.first_child, frame.ceiling, frame.parent_floor = KNOWN, search.pending, frame.orders, frame.floor
    frame.families = parent.families
    if parent.kind != KNOWN:
        _classify(search, frame, node, useless)
    if parent.kind == CHOICE and node.taken:
        rank = search.ranks[lowest(node.taken)]
        family = parent.families & 1 << min(rank, KING - rank) - 1
        frame.families ^= family ^ pairing_families(search, dealt, node.left, family)
    if frame.kind == CHOICE:
        push_single_moves(search, dealt, space.stack, node)
    # One move is not worth an entry. Nor has a position its true value while some of its cards must wait.
    frame.in_table = frame.kind != CHOICE or (search.pending - frame.first_child > 1 and not node.tried)
    value = OPEN
    if frame.in_table:
        make_key(search, frame, node, useless)
        value = _look_up(search, space.table, frame)
    worth_testing = value == OPEN and (frame.kind != CHOICE or node.redeals_left == 0)
    seen = lowest(frame.unseen | 1 << DECK)  # to have known cards at hand as well only makes that game more generous
    if worth_testing and buried_cards(search, dealt, node, seen, cards_of(dealt, frame.families)):
        value = 0.0
    if value != OPEN:
        search.pending = frame.first_child
        return value

    frame.value = frame.orders if frame.kind == CHANCE else 0
    if frame.kind == KNOWN:
        push_children(search, dealt, space.stack, node)
    elif frame.kind == CHOICE and search.pending - frame.first_child > 1 and frame.ceiling == frame.orders:
        frame.floor = max(frame.floor, frame.orders * _ALMOST_ONE)  # first ask for a sure win, which one loss refutes
    return OPEN


@inner
def _next_move(space: FairWorkspace, search: Search, depth: int) -> bool:
    """Put the next child of a CHOICE or KNOWN position on the path, if one is left that could matter."""
    frame, child = space.frames[depth], space.frames[depth + 1]
    if search.pending == frame.first_child and frame.parent_floor < frame.value <= frame.floor:
        # The search for a sure win found none. Search again, against the parent's floor.
        frame.floor, frame.ceiling, frame.value = frame.parent_floor, frame.value, 0
        push_single_moves(search, space.dealt[0], space.stack, space.path[depth])
    if search.pending == frame.first_child or frame.value >= frame.ceiling:
        return False
    search.pending -= 1
    space.path[depth + 1] = space.stack[search.pending]
    child.unseen, child.orders, child.floor = frame.unseen, frame.orders, max(frame.floor, frame.value)
    return True


@inner
def _child_floor(frame: Frame, child: Frame) -> float:
    """With no more than this after the rank being tried, a CHANCE position stays at or under its own floor."""
    return child.orders - (frame.value - frame.floor) / frame.copies


@inner
def _next_card(space: FairWorkspace, search: Search, dealt: Dealt, depth: int) -> bool:
    """Turn the next rank of a CHANCE position. The worst comes first, since only losses can end the search early."""
    frame, child, node = space.frames[depth], space.frames[depth + 1], space.path[depth]
    if not frame.ranks_to_try:
        return False
    unseen, place = frame.unseen, lowest(_cards_to_turn(search, frame, node))
    rank, others = lowest(frame.ranks_to_try), frame.ranks_to_try
    while others:
        if space.win_shares[count(unseen), lowest(others)] < space.win_shares[count(unseen), rank]:
            rank = lowest(others)
        others &= others - 1
    cards = unseen & (useless_cards(search, dealt, node.left) if rank == USELESS else dealt.of_rank[rank])
    frame.ranks_to_try ^= 1 << rank
    frame.rank, frame.copies = rank, count(cards)
    swap_cards(search, dealt, place, lowest(cards))
    space.path[depth + 1] = node
    child.unseen, child.orders = unseen ^ 1 << place, ORDERS[count(unseen) - 1]
    child.floor = _child_floor(frame, child)
    return True


@inner
def _back_up(space: FairWorkspace, depth: int, value: float) -> None:
    """Give a position the value of its child."""
    frame, child = space.frames[depth], space.frames[depth + 1]
    if frame.kind != CHANCE:
        frame.value = max(frame.value, value)
        return
    shares = space.win_shares[count(frame.unseen)]
    shares[frame.rank] += _AVERAGING_RATE * (value / child.orders - shares[frame.rank])
    refuted = value <= _child_floor(frame, child)
    frame.value = max(0.0, frame.value - frame.copies * (child.orders - value))
    if refuted:
        frame.ranks_to_try, frame.value = 0, max(0.0, min(frame.value, frame.floor))


@kernel
def advance(space: FairWorkspace, budget: int) -> float:
    """Search up to `budget` more nodes. Returns the orders that are won, or OPEN."""
    search, dealt, depth = space.search[0], space.dealt[0], space.depth[0]
    stop = search.nodes + budget
    while True:
        frame = space.frames[depth]
        if search.nodes >= stop and depth:
            space.depth[0] = depth
            return OPEN
        if _next_card(space, search, dealt, depth) if frame.kind == CHANCE else _next_move(space, search, depth):
            search.nodes += 1
            value = _enter(space, search, dealt, depth + 1)
            if value == OPEN:
                depth += 1
                continue
        elif depth:
            if frame.in_table:
                _store_value(search, space.table, frame)
            value, search.pending = frame.value, frame.first_child
            depth -= 1
        else:
            return frame.value
        _back_up(space, depth, value)
