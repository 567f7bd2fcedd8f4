"""Reading a position."""

from copy import deepcopy
from typing import Self

import numpy as np

from pyramid_env.game.board import NOWHERE, PYRAMID_SIZE, ROWS
from pyramid_env.game.cards import DECK
from pyramid_env.game.notation import action_places, move_names
from pyramid_env.game.rules import RULES_BY_CODE, Rules
from pyramid_env.game.scoring import SECONDS_PER_MOVE, scores_of, scoring_code
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import ACTIONS, SOURCES, masks_of, place_in_play
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import kernel

_KEY_SIZE = DECK + 4  # three counts, and a mark between waste and stock


def stock_known(states: np.ndarray) -> np.ndarray:
    """bool[n]. One unseen card leaves no doubt."""
    return states["seen"] >= DECK - 1


def as_seen(states: np.ndarray, fair: bool = True) -> np.ndarray:
    """A copy of true states, with the order of the unseen cards wiped; or, if not `fair`, with every card shown."""
    states = states.copy()
    if fair:
        places = np.arange(DECK)
        sort_keys = np.where(places < states["seen"][:, None], places, DECK + states["cards"])  # seen cards stay put
        states["cards"] = np.take_along_axis(states["cards"], sort_keys.argsort(axis=1), axis=1)
    else:
        states["seen"] = DECK
    return states


def keys_of(states: np.ndarray) -> list[bytes]:
    """`Position.key` for each of the sound STATE[n]."""
    return _key_bytes(states).view(f"V{_KEY_SIZE}")[:, 0].tolist()


@kernel
def _key_bytes(states: np.ndarray) -> np.ndarray:
    keys = np.full((len(states), _KEY_SIZE), DECK, np.uint8)  # which also stands for a gap, and for the mark
    for game in range(len(states)):
        state, key, at = states[game], keys[game], 3
        key[0], key[1], key[2] = state.rules, state.redeals_left, DECK - state.seen
        for place in range(DECK):
            at += place == state.gap
            if state.left >> place & 1:
                key[at] = state.cards[place]
            at += place < PYRAMID_SIZE or state.left >> place & 1
    return keys


class Position:
    """What a `Game` and a `View` have in common. Cards are numbers from 0 to 51, and `state` is the compiled record."""

    def __init__(self, state: np.ndarray) -> None:
        self.state = state

    def __copy__(self) -> Self:
        """As with a NumPy array, `copy.copy` shares nothing that can change."""
        return deepcopy(self)

    @property
    def key(self) -> bytes:
        """Hashable, and equal for equal positions, whatever moves led there. A view's tells no unseen card's place."""
        return keys_of(require_one(self.state))[0]

    @property
    def rules(self) -> Rules:
        """The rules that the game is played under."""
        return RULES_BY_CODE.get(self._field("rules")) or Position(require_one(self.state)).rules  # which raises

    @property
    def pyramid(self) -> list[int | None]:
        """The card at each of the 28 pyramid places, None where it is gone."""
        left = self._field("left")
        return [card if left >> place & 1 else None for place, card in enumerate(self._cards()[:PYRAMID_SIZE])]

    @property
    def waste(self) -> list[int]:
        """Bottom card first."""
        return self._cards_between(PYRAMID_SIZE, self._field("gap"))

    @property
    def stock(self) -> list[int | None]:
        """Top card first, with None for a card that has not been shown yet."""
        return [*self._cards_between(self._field("gap"), self._field("seen")), *[None] * len(self.unseen)]

    @property
    def unseen(self) -> list[int]:
        """The cards that have not been shown yet, sorted."""
        return sorted(self._cards()[self._field("seen") :])

    @property
    def stock_known(self) -> bool:
        """Whether a player knows the order of the whole stock."""
        return bool(stock_known(self.state)[0])

    @property
    def in_play(self) -> list[int | None]:
        """The card that each source offers: the seven diagonals, the waste, the stock."""
        cards = self._cards()
        return [None if place == NOWHERE else cards[place] for place in self._places_in_play()]

    @property
    def free_places(self) -> list[int]:
        """The pyramid places whose card is uncovered, left to right."""
        return [place for place in self._places_in_play()[:ROWS] if place != NOWHERE]

    @property
    def redeals_left(self) -> int:
        """How many more times the waste can be turned over."""
        return self._field("redeals_left")

    @property
    def current_pass(self) -> int:
        """Counted from 1."""
        return self.rules.passes - self.redeals_left

    @property
    def move_count(self) -> int:
        """The moves played, draws and redeals included."""
        return self._field("moves")

    @property
    def won(self) -> bool:
        """Whether the pyramid is cleared; under `win="all"`, the stock and the waste too."""
        return bool(self._field("won"))

    @property
    def over(self) -> bool:
        """Whether no legal move is left, as after a win."""
        return self._field("legal") == 0

    @property
    def action_mask(self) -> np.ndarray:
        """bool[46]: True for each legal action."""
        return masks_of(self.state["legal"])[0]

    @property
    def legal_actions(self) -> list[int]:
        """The actions that can be played, in rising order."""
        return np.flatnonzero(self.action_mask).tolist()

    def score(self, scoring: str = "standard", seconds: float | None = None) -> int:
        """Returns the score so far, under `scoring` "standard", "timed" or "microsoft".

        `seconds` is the time played: by default an agent's clock, of two seconds a move. A bad argument raises
        `InputError`.
        """
        seconds = self.move_count * SECONDS_PER_MOVE if seconds is None else seconds
        if not 0 <= seconds < 2**53:
            raise InputError(f"seconds must be a finite number from 0 up, not {seconds}")
        return scores_of(require_one(self.state), scoring_code(scoring), np.array([seconds], float)).item()

    def action_cards(self, action: int) -> tuple[int, ...]:
        """Returns the two, one or no cards that `action` removes. Raises `InputError` if it is illegal."""
        self._require_legal(action)
        return tuple(self._cards()[place] for place in action_places(self.state, int(action)))

    def action_piles(self, action: int) -> tuple[str, ...]:
        """Returns where each of `action_cards(action)` lies: "pyramid", "waste" or "stock"."""
        self._require_legal(action)
        places, gap = action_places(self.state, int(action)), self._field("gap")
        return tuple("pyramid" if place < PYRAMID_SIZE else "waste" if place < gap else "stock" for place in places)

    def move_name(self, action: int) -> str:
        """Returns `action` as "Kh", "6d 7c", "draw" or "redeal". Raises `InputError` if it is illegal."""
        self._require_legal(action)
        return move_names(self.state, [action])[0]

    def action_of(self, move: str) -> int:
        """Returns the action for a move's name, in any letter case or order. Raises `InputError` if it is illegal."""
        for action in reversed(self.legal_actions):  # most moves are draws
            if sorted(self.move_name(action).lower().split()) == sorted(move.lower().split()):
                return action
        legal = ", ".join(map(self.move_name, self.legal_actions))
        raise InputError(f"{move!r} is not a legal move here (legal: {legal or 'none'})")

    def _require_legal(self, action: int) -> None:
        if not (0 <= action < ACTIONS and self._field("legal") >> int(action) & 1):
            raise InputError(f"action {action} is not legal here (legal: {self.legal_actions})")

    def _places_in_play(self) -> list[int]:
        state = require_one(self.state)
        return [place_in_play(state, source) for source in range(SOURCES)]

    def _field(self, name: str) -> int:
        return self.state[name].item()

    def _cards(self) -> list[int]:
        return self.state["cards"][0].tolist()

    def _cards_between(self, first: int, end: int) -> list[int]:
        cards, left = self._cards(), self._field("left")
        return [cards[place] for place in range(first, end) if left >> place & 1]
