"""The rules, compiled. The envs, the window, the agents and the solver's replay all call this step.

A card in play comes from one of nine sources: the seven diagonals (each holds at most one free card), the waste and
the stock. Actions 0..35 pair two sources, 36..44 remove a King from one, and 45 draws or redeals.

Under `overlap`, a free card on diagonal d pairs with the card that it covers on the same diagonal by action 36 + d, and
with the one on diagonal d - 1 by the pair (d - 1, d). Neither action has another use then: the card is no King, and
diagonal d - 1 has no free card.
"""

from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from pyramid_env.game.bits import bytes_equal, highest, lowest
from pyramid_env.game.board import (
    COLUMN,
    DIAGONALS,
    FULL,
    NOWHERE,
    PYRAMID,
    PYRAMID_SIZE,
    ROWS,
    TALON,
    covered_only_by,
    free_cards,
    stock_cards,
    stock_top,
    waste_cards,
)
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.progress import BOARD_GAP, BOARD_PLACES
from pyramid_env.game.rules import SHIFTS, Rules
from pyramid_env.support.jit import inner, kernel

WASTE, STOCK, SOURCES = ROWS, ROWS + 1, ROWS + 2
ACTION_SOURCES = np.array([*combinations(range(SOURCES), 2), *((source, source) for source in range(SOURCES))])
FIRST_KING = len(ACTION_SOURCES) - SOURCES
DRAW = len(ACTION_SOURCES)
"""45, the action that draws or redeals."""
ACTIONS = DRAW + 1
"""46, the number of actions."""
_FIRST_PAIR = np.searchsorted(ACTION_SOURCES[:FIRST_KING, 0], range(SOURCES))  # of a source with the later ones
_PARTNER = np.array([KING - rank if 0 < rank < KING else KING + 1 for rank in range(16)])  # no card has KING + 1
_FACE_DOWN, _REDEALS_SHIFT = 1 << SHIFTS["stock"], SHIFTS["redeals"]
_WIN_ALL, _OVERLAP = 1 << SHIFTS["win"], 1 << SHIFTS["overlap"]
MOST_MOVES = 128  # in a game: three passes of draws, two redeals and 28 removals are fewer

STATE = np.dtype(
    [
        ("left", np.int64),  # a bit for each place that still holds its card
        ("legal", np.int64),  # a bit for each legal action; none once the game is over
        ("in_play", np.int64),  # four bits for each source: the rank of its card, or 0
        ("gap", np.int64),  # the waste lies before this place, the stock from it on
        ("seen", np.int64),  # the cards before this place have been shown
        ("moves", np.int64),
        ("cards", np.int8, DECK),  # the card dealt to each place
        ("rules", np.int8),  # `Rules.code`
        ("redeals_left", np.int8),
        ("won", np.bool_),
        ("padding", np.int8),  # named, so that equal states have equal bytes
    ],
    align=True,
)
State: TypeAlias = Any  # one STATE record, as compiled code sees it


def blank_states(count: int, rules: Rules) -> np.ndarray:
    """STATE[count] with the rules set. Fill in the cards, then `start` them."""
    states = np.zeros(count, STATE)
    states["rules"] = rules.code
    return states


def masks_of(actions: np.ndarray) -> np.ndarray:
    """bool[n, 46], from int64[n] with a bit for each action."""
    as_bytes = actions.astype("<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(as_bytes, axis=1, count=ACTIONS, bitorder="little").view(bool)


@inner
def is_face_up(state: State) -> Any:
    """Python calls it too, for bool[n] from STATE[n]."""
    return state["rules"] & _FACE_DOWN == 0


@inner
def redeals_of(state: State) -> int:
    """The redeals that the rules give."""
    return state.rules >> _REDEALS_SHIFT & 3


@inner
def has_overlap(state: State) -> Any:
    """Python calls it too, for bool[n] from STATE[n]."""
    return state["rules"] & _OVERLAP != 0


@inner
def cards_to_clear(state: State) -> int:
    """The places that a win leaves empty."""
    return FULL if state.rules & _WIN_ALL else PYRAMID


@inner
def rank_at(state: State, place: int) -> int:
    return (state.cards[place] >> 2 & 15) + 1  # the mask tells the compiler that an index made of it is not negative


@inner
def _source_cards(state: State, source: int) -> int:
    """A set of places whose lowest is the card that the source has in play. It is empty if there is none."""
    if source == WASTE:
        return state.left & TALON & 1 << max(highest(waste_cards(state.left, state.gap)), 0)
    if source == STOCK:
        return stock_cards(state.left, state.gap) if is_face_up(state) else 0
    return free_cards(state.left) & DIAGONALS[source]


@inner
def source_place(state: State, source: int) -> int:
    """The place of the card that a source has in play, or NOWHERE."""
    cards = _source_cards(state, source)
    return lowest(cards) if cards else NOWHERE


@inner
def ranks_in_play(state: State) -> int:
    """A source with no card reads one all the same, which is faster than a branch."""
    ranks = 0
    for source in range(SOURCES):
        cards = _source_cards(state, source)
        ranks |= (rank_at(state, lowest(cards | 1 << DECK - 1)) & -int(cards != 0)) << 4 * source
    return ranks


@inner
def _overlap_actions(state: State) -> int:
    actions, free = 0, free_cards(state.left)
    while free:
        place = lowest(free)
        free &= free - 1
        covered = covered_only_by(state.left, place)
        while covered:
            under = lowest(covered)
            covered &= covered - 1
            if rank_at(state, place) + rank_at(state, under) == KING:
                diagonal = COLUMN[under]
                actions |= 1 << (FIRST_KING + diagonal if diagonal == COLUMN[place] else _FIRST_PAIR[diagonal])
    return actions


@inner
def legal_actions(state: State) -> int:
    if state.won:
        return 0
    ranks = state.in_play
    legal = later = 0  # `later` has a byte for each later source: its rank
    for source in range(SOURCES - 2, -1, -1):
        later = later << 8 | ranks >> 4 * (source + 1) & 15
        legal |= bytes_equal(later, _PARTNER[ranks >> 4 * source & 15]) << _FIRST_PAIR[source]
    legal |= (bytes_equal(later, KING) << 1 | int(ranks & 15 == KING)) << FIRST_KING
    if has_overlap(state):
        legal |= _overlap_actions(state)
    can_redeal = (state.redeals_left > 0) & (waste_cards(state.left, state.gap) != 0)
    return legal | int((stock_cards(state.left, state.gap) != 0) | can_redeal) << DRAW


@kernel
def settle(state: State) -> None:
    """Bring the fields that follow from the others up to date."""
    shown = stock_top(state.left, state.gap) + 1 if is_face_up(state) else 0
    state.seen = max(state.seen, state.gap, shown)
    state.won = state.left & cards_to_clear(state) == 0
    state.in_play = ranks_in_play(state)
    state.legal = legal_actions(state)


@inner
def start(state: State, rows: int) -> None:
    """Begin a game under the state's rules, on cards that are laid out for a board of so many rows."""
    state.left = BOARD_PLACES[rows]
    state.gap = state.seen = BOARD_GAP[rows]
    state.moves = 0
    state.redeals_left = redeals_of(state)
    settle(state)


@inner
def is_legal(state: State, action: int) -> bool:
    return 0 <= action < ACTIONS and state.legal >> action & 1 != 0


@inner
def _top_card(state: State, left: int, source: int) -> int:
    """A source's uppermost card among `left`, as a set. On a diagonal, it need not be free."""
    return 1 << (highest(left & DIAGONALS[source]) if source < ROWS else source_place(state, source))


@inner
def removed_by(state: State, action: int) -> int:
    """The places that a legal action clears. All other code learns from this what an action does."""
    if action == DRAW:
        return 0
    first, second = ACTION_SOURCES[action, 0], ACTION_SOURCES[action, 1]
    card = _top_card(state, state.left, first)
    return card if state.in_play >> 4 * first & 15 == KING else card | _top_card(state, state.left ^ card, second)


@inner
def king_actions(state: State) -> int:
    """The legal actions that remove a King, as bits."""
    kings = 0
    for source in range(SOURCES):
        kings |= int(state.in_play >> 4 * source & 15 == KING) << FIRST_KING + source
    return kings & state.legal


@kernel
def step(state: State, action: int) -> bool:
    """Play an action. An illegal one changes nothing and returns False."""
    if not is_legal(state, action):
        return False
    if action != DRAW:
        removed = removed_by(state, action)
        top = stock_top(state.left, state.gap)
        if top != NOWHERE and (removed >> top) & 1:
            state.gap = top + 1
        state.left &= ~removed
    elif stock_cards(state.left, state.gap):
        state.gap = stock_top(state.left, state.gap) + 1
    else:
        state.gap = PYRAMID_SIZE
        state.redeals_left -= 1
    state.moves += 1
    settle(state)
    return True


@kernel
def start_all(states: np.ndarray, rows: int) -> None:
    for state in states:
        start(state, rows)


@kernel
def step_all(states: np.ndarray, actions: np.ndarray) -> int:
    """Play one action (int64) in each unfinished game. If one is illegal, none moves: returns its game, or NOWHERE."""
    for game in range(len(states)):
        if not is_legal(states[game], actions[game]) and states[game].legal:
            return game
    for game in range(len(states)):
        step(states[game], actions[game])
    return NOWHERE


def states_after(states: np.ndarray, actions: Any) -> np.ndarray:
    """A copy of STATE[n], in which each game has played its legal action."""
    states = states.copy()
    step_all(states, np.asarray(actions, np.int64))
    return states


@kernel
def place_in_play(states: np.ndarray, source: int) -> int:
    """`source_place` of the first state, for Python."""
    return source_place(states[0], source)
