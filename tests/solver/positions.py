"""Small positions, and a search over single moves of the plain model that prunes nothing."""

from collections import Counter, defaultdict
from typing import NamedTuple

from model import DECK, Model, value
from pyramid_env.game.position import Position
from pyramid_env.game.step import blank_states, settle


class Truth(NamedTuple):
    shortest: int | None  # None if there is no win
    score: int
    staying: int  # the fewest pyramid cards that any line leaves
    moves_to: (
        dict  # for "standard", "microsoft" and each rank: the fewest moves to each score or number of cards removed
    )
    with_a_win: dict  # for each rank, the most cards that a win removes


def ranks_held(model):
    return Counter(value(card) for card in (*model.pyramid, *model.stock, *model.waste) if card)


def unpruned(model):
    """Breadth first through every position that can be reached."""
    shortest, score, staying = None, model.points, 28
    level, seen, moves = [model], set(), 0
    moves_to, with_a_win, held, counted = defaultdict(dict), {}, ranks_held(model), set()
    while level:
        following = []
        for here in level:
            if (cards := frozenset([*here.pyramid, *here.stock, *here.waste])) not in counted:
                counted.add(cards)
                score = max(score, here.points)
                staying = min(staying, sum(map(bool, here.pyramid)))
                now = ranks_held(here)
                removed = {rank: held[rank] - now[rank] for rank in held}
                for name, amount in (removed | {"standard": here.points, "microsoft": here.microsoft_score()}).items():
                    moves_to[name].setdefault(amount, moves)
                if here.won:
                    shortest = moves if shortest is None else shortest
                    with_a_win = {rank: max(with_a_win.get(rank, 0), removed[rank]) for rank in held}
            for after in map(here.after, here.moves()):
                key = (*after.pyramid, *after.stock, after.redeals, *after.waste)
                if key not in seen:
                    seen.add(key)
                    following.append(after)
        level, moves = following, moves + 1
    return Truth(shortest, score, staying, moves_to, with_a_win)


def model_of(position):
    """The same table in the plain model, with the stock's true order."""
    state = position.state[0]
    cards = [DECK[card] if state["left"] >> place & 1 else None for place, card in enumerate(state["cards"])]
    rows = [cards[row * (row + 1) // 2 :][: row + 1] for row in range(7)]
    waste, stock = (list(filter(None, pile)) for pile in (cards[28 : state["gap"]], cards[state["gap"] :]))
    rules, points = position.rules, 5 * cards.count(None)
    return Model(rows, stock, waste, rules.face_up, position.redeals_left, points, win=rules.win, overlap=rules.overlap)


def small_position(random, rules, pairs):
    """A random table of this many pairs and some Kings, at any point of any pass.

    The pairs come from few families, so that cards compete for partners: that is where a pruning rule would go wrong.
    """
    families = random.sample(range(6), random.randint((pairs + 3) // 4, min(6, (pairs + 3) // 4 + 2)))
    lows = random.sample([4 * family + suit for family in families for suit in range(4)], pairs)
    kings = range(48, 48 + random.choice([0, 0, 1, 2, 3, 4]))
    cards = [*lows, *(47 - low for low in lows), *kings]
    random.shuffle(cards)
    shape = {(0, 0)}
    size = random.randint(max(1, len(cards) // 4, len(cards) - 24), min(28, max(1, len(cards) * 2 // 3)))
    while len(shape) < size:
        row, column = random.choice(sorted(shape))
        row, column = row + 1, column + random.randint(0, 1)
        if row < 7 and all((row - 1, above) in shape for above in (column - 1, column) if 0 <= above < row):
            shape.add((row, column))
    places = [row * (row + 1) // 2 + column for row, column in sorted(shape)]
    places += random.sample(range(28, 52), len(cards) - size)
    held, gone = dict(zip(places, cards, strict=True)), sorted(set(range(52)) - set(cards))
    states = blank_states(1, rules)
    states["cards"] = [held[place] if place in held else gone.pop() for place in range(52)]
    states["left"] = sum(1 << place for place in places)
    states["gap"] = random.choice([28, random.randint(28, 52), random.randint(28, 52)])
    states["redeals_left"] = random.randint(0, rules.redeals)
    states["seen"] = 52
    settle(states[0])
    return Position(states)
