"""A real game that is being entered, rank by rank."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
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
        entered = [*self.pyramid, *chain(*self.piles.values())]
        return Counter({rank: COPIES - entered.count(rank) for rank in range(1, KING + 1)})

    @property
    def spare(self) -> int:
        """How many of those no gap in a pile stands for."""
        return self.left.total() - sum(pile.count(GAP) for pile in self.piles.values())

    @property
    def unaccounted(self) -> int:
        """The cards that must be gone as well, since the pyramid has more gaps than there are removed cards."""
        return max(self.pyramid.count(GAP) - len(self.piles["removed"]), 0)

    @property
    def partners(self) -> list[int]:
        """The ranks that must be gone as well, for the removed cards to pair off."""
        removed = Counter(rank for rank in self.piles["removed"] if rank != KING)
        return list((Counter(KING - rank for rank in removed.elements()) - removed).elements())

    @property
    def history(self) -> list["Draft"]:
        """One way to enter it, card by card, for Undo to go back along."""
        if pile := next((pile for pile in reversed(PILES) if self.piles[pile]), None):
            return [*self._replace(piles={**self.piles, pile: self.piles[pile][:-1]}, pile=pile).history, self]
        entered = [place for place, rank in enumerate(self.pyramid) if rank is not None]
        return [*Draft(self.pyramid).without(entered[-1]).history, self] if entered else [self]

    def if_possible(self) -> "Draft | None":
        shaped = len(self.pyramid) == PYRAMID_SIZE and set(self.piles) == {*PILES, self.pile} == set(PILES)
        ranks = {*self.pyramid, *chain(*self.piles.values())} <= {None, *range(KING + 1)} and self.redeals_used >= 0
        return self if shaped and ranks and min(self.left.values()) >= 0 and self.spare >= self.unaccounted else None

    def with_rank(self, rank: int) -> "Draft | None":
        """None if no such card can come next. A gap's covering cards are gone too."""
        if self.place is None:
            return None if (self.pile, rank) == ("removed", GAP) else self._with_pile((*self.piles[self.pile], rank))
        taken = 1 << self.place | (int(BLOCKERS[self.place]) if rank == GAP else 0)
        pyramid = tuple(rank if taken >> place & 1 else old for place, old in enumerate(self.pyramid))
        return self._replace(pyramid=pyramid).if_possible()

    def with_rest_removed(self) -> "Draft | None":
        """None unless they pair off."""
        draft = self._with_pile((*self.piles[self.pile], *self.left.elements()))
        return draft if draft and draft != self and not draft.partners else None

    def without(self, place: int) -> "Draft":
        """To enter this place of the pyramid again."""
        return self._replace(pyramid=(*self.pyramid[:place], None, *self.pyramid[place + 1 :]))

    def deal(self, rules: Rules) -> Deal:
        """Once the pyramid is whole, and no card is `unaccounted` or among `partners`."""
        copies = {rank: iter(range(COPIES * (rank - 1), COPIES * rank)) for rank in range(1, KING + 1)}
        ranks, unknown = [*self.piles["waste"][::-1], *self.piles["stock"], *[GAP] * self.spare], self.left.elements()
        pyramid = [next(copies[rank]) if rank else None for rank in self.pyramid]
        talon, in_waste = [next(copies[rank or next(unknown)]) for rank in ranks], len(self.piles["waste"])
        cards, progress = laid_out(pyramid, talon[:in_waste], talon[in_waste:])
        places = sum(1 << place for place, rank in enumerate(ranks, DECK - len(ranks)) if rank == GAP)
        redeals_left = max(rules.redeals - self.redeals_used, 0) if self.redeals_used else None
        return Deal(cards, None, progress._replace(unknown=places, redeals_left=redeals_left), rules, suited=False)

    def _with_pile(self, ranks: tuple[int, ...]) -> "Draft | None":
        return self._replace(piles={**self.piles, self.pile: ranks}).if_possible()
