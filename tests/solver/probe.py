"""The solver's bounds, which only compiled code can call."""

from typing import NamedTuple

from pyramid_env.game.deadlock import fewest_stranded
from pyramid_env.solver.bounds import fewest_moves, fewest_removals
from pyramid_env.solver.burial import buried_cards
from pyramid_env.solver.nodes import SCORE, SHORTEST, new_workspace
from pyramid_env.solver.search import begin
from pyramid_env.support.jit import kernel

_SPACE = new_workspace(0.01)


class Bounds(NamedTuple):
    cards_left: int
    stranded: int
    removals: int
    moves: int
    buried: int


@kernel
def _bounds(space):
    search, dealt, root = space.search[0], space.dealt[0], space.stack[1]
    return (
        fewest_stranded(dealt, root.left),
        fewest_removals(search, dealt, root.left),
        fewest_moves(search, dealt, root),
        buried_cards(search, dealt, root, 52, search.may_pair),
    )


def bounds_of(position):
    begin(_SPACE, position.state, SCORE, 0)
    cards_left, *_, buried = _bounds(_SPACE)
    begin(_SPACE, position.state, SHORTEST, 0)
    return Bounds(cards_left, *_bounds(_SPACE)[:-1], buried)
