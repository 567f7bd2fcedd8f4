"""What a fair player does not know of a position."""

from collections import Counter
from collections.abc import Collection
from math import factorial, prod

from pyramid_env.game import rank_of
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.position import Position
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import STOCK, WASTE, place_in_play
from pyramid_env.support.errors import InputError


class Pool:
    """The unseen cards and those at the `unknown` places. Any of them may lie at any of their `places`.

    Attributes:
        state: The position with these cards sorted, so that their true order can change nothing.
        searched: The places that a search must turn. If no known card lies among them, the Kings' are left out: each
            King goes as it comes up, and the others come in the same order wherever the Kings were.
    """

    def __init__(self, position: Position, unknown: Collection[int] = ()) -> None:
        self.state = state = require_one(position.state).copy()
        left, gap, seen, cards = state["left"].item(), state["gap"].item(), state["seen"].item(), state["cards"][0]
        talon = [place for place in range(PYRAMID_SIZE, DECK) if left >> place & 1]
        for place in unknown:
            if place not in talon:
                raise InputError(f"an unknown place must hold a card of the stock or the waste, and {place} does not")
        for source, pile in ((WASTE, "waste"), (STOCK, "stock")):
            if len(unknown) and place_in_play(state, source) in unknown and not position.won:
                raise InputError(f"the top card of the {pile} lies face up, so it cannot be unknown")
        self.places = self.searched = [place for place in talon if place >= seen or place in unknown]
        self.forgotten = any(place < seen for place in unknown)  # whether a card that has been turned is among them
        self.cards = sorted(cards.take(self.places).tolist())
        cards.put(self.places, self.cards)

        self.chance_of_drawing_a_king = 0.0  # one that the search leaves out
        if self.places and talon.index(self.places[-1]) - talon.index(self.places[0]) < len(self.places):
            self.searched = self.places[: sum(rank_of(card) != KING for card in self.cards)]
            if not position.rules.face_up and self.places[:1] == [place for place in talon if place >= gap][:1]:
                self.chance_of_drawing_a_king = 1 - len(self.searched) / len(self.places)

    @property
    def orders_of_ranks(self) -> int:
        """How many different ones the searched places can hold."""
        copies = Counter(map(rank_of, self.cards[: len(self.searched)]))
        return factorial(copies.total()) // prod(map(factorial, copies.values()))
