"""A real game that is being entered, rank by rank."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from pyramid_env.game import Deal, Rules
from pyramid_env.game.board import BLOCKERS, PYRAMID_SIZE
from pyramid_env.game.cards import COPIES, DECK, KING
from pyramid_env.game.progress import laid_out

GAP = 0  # in place of a rank: a card that is gone from the pyramid, or one of a pile that is not known
PILES = ("stock", "waste", "removed")


class Draft(NamedTuple):
    """The pyramid is entered first, and then the piles from their tops. What is never entered lies under the stock."""

    pyramid: tuple[int | None, ...] = (None,) * PYRAMID_SIZE  # None is still to come
    piles: Mapping[str, tuple[int, ...]] = dict.fromkeys(PILES, ())
    pile: str = "stock"  # the one that is being entered
    redeals_used: int = 0

    @property
    def place(self) -> int | None:
        """Of the pyramid's next card, until it is whole."""
        return self.pyramid.index(None) if None in self.pyramid else None

    @property
    def left(self) -> Counter[int]:
        """The cards that have not been entered, by rank."""
        entered = [*self.pyramid, *(rank for pile in self.piles.values() for rank in pile)]
        return Counter({rank: COPIES - entered.count(rank) for rank in range(1, KING + 1)})

    @property
    def spare(self) -> int:
        """How many of those no gap in a pile stands for."""
        return self.left.total() - sum(pile.count(GAP) for pile in self.piles.values())

    @property
    def unaccounted(self) -> int:
        """The cards that must be gone as well, since the pyramid has more gaps than there are removed cards."""
        return max(self.pyramid.count(GAP) - len(self.piles["removed"]), 0)

    def with_rank(self, rank: int) -> "Draft | None":
        """None if no such card can come next. A gap's covering cards are gone too, and a removed card's partner."""
        if self.place is None:
            removing = self.pile == "removed"
            ranks = (rank, KING - rank) if removing and rank != KING else (rank,)
            return None if removing and rank == GAP else self._with_pile((*self.piles[self.pile], *ranks))
        taken = 1 << self.place | (int(BLOCKERS[self.place]) if rank == GAP else 0)
        pyramid = tuple(rank if taken >> place & 1 else old for place, old in enumerate(self.pyramid))
        return self._replace(pyramid=pyramid)._if_possible()

    def with_rest_removed(self) -> "Draft | None":
        """None unless they pair off."""
        left = self.left
        paired = left.total() and all(left[rank] == left[KING - rank] for rank in range(1, KING))
        return self._with_pile((*self.piles[self.pile], *left.elements())) if paired else None

    def without(self, place: int) -> "Draft":
        """To enter this place of the pyramid again."""
        return self._replace(pyramid=(*self.pyramid[:place], None, *self.pyramid[place + 1 :]))

    def deal(self, rules: Rules) -> Deal:
        """Once the pyramid is whole, and no card is `unaccounted`."""
        copies = {rank: iter(range(COPIES * (rank - 1), COPIES * rank)) for rank in range(1, KING + 1)}
        ranks, unknown = [*self.piles["waste"][::-1], *self.piles["stock"], *[GAP] * self.spare], self.left.elements()
        pyramid = [next(copies[rank]) if rank else None for rank in self.pyramid]
        talon, in_waste = [next(copies[rank or next(unknown)]) for rank in ranks], len(self.piles["waste"])
        cards, progress = laid_out(pyramid, talon[:in_waste], talon[in_waste:])
        places = sum(1 << place for place, rank in enumerate(ranks, DECK - len(ranks)) if rank == GAP)
        redeals_left = max(rules.redeals - self.redeals_used, 0) if self.redeals_used else None
        return Deal(cards, None, progress._replace(unknown=places, redeals_left=redeals_left), rules, suited=False)

    def _with_pile(self, ranks: tuple[int, ...]) -> "Draft | None":
        return self._replace(piles={**self.piles, self.pile: ranks})._if_possible()

    def _if_possible(self) -> "Draft | None":
        return self if min(self.left.values()) >= 0 and self.spare >= self.unaccounted else None
