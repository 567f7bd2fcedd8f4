"""What the objectives "score" and "rank" ask of a search. It sees both as a cost of the cards that stay."""

from collections.abc import Iterator
from itertools import accumulate, combinations
from numbers import Integral
from typing import NamedTuple

from pyramid_env.game.board import BLOCKERS, FULL, PYRAMID_SIZE, ROW, ROWS
from pyramid_env.game.cards import COPIES, KING, RANKS, rank_of
from pyramid_env.game.deadlock import FAMILIES
from pyramid_env.game.position import Position
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.support.errors import InputError, require_choice

_POINTS = 5  # for each unit of cost
_NO_ROWS = (0,) * (ROWS + 1)
_UNTIMED = [name for name, scoring in SCORINGS.items() if not scoring.timed]
_RANK_NAMES = {name: rank for rank, letter in enumerate(RANKS, 1) for name in (letter, str(rank))}


class Aim(NamedTuple):
    """The costs, as a DEALT holds them, and what a line has to achieve."""

    card_costs: tuple[int, ...]
    row_costs: tuple[int, ...] = _NO_ROWS
    enough: int = -1  # a cost that is low enough
    must: int = 0  # the places that a line has to clear


class ScoreChallenge(NamedTuple):
    start: Position
    scoring: str

    def achieved(self, end: Position) -> int:
        return end.score(self.scoring)

    def aim(self, target: int | None) -> Aim:
        """The cost is the points that are not won yet."""
        pair, king, rows, _ = SCORINGS[self.scoring]
        cards = (pair // _POINTS,) * FAMILIES + (king // _POINTS,)
        row_costs = tuple(accumulate((points // _POINTS for points in rows), initial=0))
        top = COPIES * sum(cards) + row_costs[-1]
        return Aim(cards, row_costs, -1 if target is None else max(-1, (_POINTS * top - target) // _POINTS))

    def ways(self, target: int) -> Iterator[Aim]:
        """Each number of rows that may stay, with the cost that it leaves for the cards."""
        cards, row_costs, enough, _ = self.aim(target)
        for cost in sorted({cost for cost in row_costs if cost <= enough}):
            rows = ROWS - row_costs[::-1].index(cost)
            must = sum(1 << place for place in range(PYRAMID_SIZE) if ROW[place] >= rows)
            yield Aim(cards, _NO_ROWS, enough - cost, FULL if cost == enough else must)


class RankChallenge(NamedTuple):
    start: Position
    rank: int

    def achieved(self, end: Position) -> int:
        return len(self._places(self.start)) - len(self._places(end))

    def aim(self, target: int | None) -> Aim:
        """A card of the rank costs 2. Without a target, a pyramid that stays costs 1, so that a win breaks a tie."""
        family = FAMILIES if self.rank == KING else min(self.rank, KING - self.rank) - 1
        cards = tuple(2 * (each == family) for each in range(FAMILIES + 1))
        if target is None:
            return Aim(cards, (0, *[1] * ROWS))
        return Aim(cards, _NO_ROWS, max(-1, 2 * (len(self._places(self.start)) - target)))

    def ways(self, target: int) -> Iterator[Aim]:
        """Each choice of that many cards, with those that cover them."""
        for places in combinations(self._places(self.start), target):
            must = 0
            for place in places:
                must |= 1 << place | (int(BLOCKERS[place]) if place < PYRAMID_SIZE else 0)
            yield self.aim(target)._replace(must=must)

    def _places(self, position: Position) -> list[int]:
        cards, left = position.state["cards"][0].tolist(), position.state["left"].item()
        return [place for place, card in enumerate(cards) if left >> place & 1 and rank_of(card) == self.rank]


Challenge = ScoreChallenge | RankChallenge


def challenge_of(
    start: Position, objective: str, scoring: str, rank: str | int | None, target: int | None
) -> Challenge | None:
    """Checks the arguments of `solve`. The other objectives have no challenge."""
    require_choice("scoring", scoring, _UNTIMED)
    if rank is not None and objective != "rank":
        raise InputError("a rank needs the objective rank")
    if target is not None and objective not in ("score", "rank"):
        raise InputError("a target needs the objective score or rank")
    if target is not None and (isinstance(target, bool) or not isinstance(target, Integral) or target < 0):
        raise InputError(f"the target must be a whole number from 0 up, not {target!r}")
    if objective != "rank":
        return ScoreChallenge(start, scoring) if objective == "score" else None
    if str(rank).upper() not in _RANK_NAMES:
        given = "" if rank is None else f", not {rank!r}"
        raise InputError(f"the objective rank needs a rank, which must be A, 2 to 10, J, Q or K{given}")
    return RankChallenge(start, _RANK_NAMES[str(rank).upper()])
