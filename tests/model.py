"""The rules a second time, on plain lists of card names. It shares no code with the game, and is compared with it."""

from itertools import combinations, pairwise

VALUE = {rank: value for value, rank in enumerate("A23456789TJQK", 1)}
DECK = [rank + suit for rank in VALUE for suit in "cdhs"]


def value(card):
    return VALUE[card[0]]


class Model:
    """`rows` is the pyramid, with None for a card that is gone. `stock` has its top first, `waste` its top last.

    A move is "draw", "redeal" or a frozenset of cards. `after` returns a new model.
    """

    def __init__(self, rows, stock, waste, face_up, redeals, points=0, shown=frozenset(), win="pyramid", overlap=False):
        self.rows, self.stock, self.waste = rows, stock, waste
        self.face_up, self.redeals, self.points = face_up, redeals, points
        self.win, self.overlap = win, overlap
        self.shown = shown.union(waste[-1:], stock[:1] if face_up else [])

    @classmethod
    def deal(cls, text, stock, redeals, **rules):
        cards = text.split()
        rows = [[cards.pop(0) for _ in range(size)] for size in range(1, 8)]
        return cls(rows, cards, [], stock == "face-up", redeals, **rules)

    @property
    def pyramid(self):
        return [card for row in self.rows for card in row]

    @property
    def won(self):
        return not any(map(any, self.rows)) and not (self.win == "all" and self.stock + self.waste)

    def free(self):
        return [
            card
            for row, below in zip(self.rows, [*self.rows[1:], []], strict=True)
            for column, card in enumerate(row)
            if card and not any(below[column : column + 2])
        ]

    def overlapping(self):
        """Each free card with each card that it alone covers."""
        free = self.free()
        for row, below in pairwise(self.rows):
            for column, card in enumerate(row):
                covers = [cover for cover in below[column : column + 2] if cover]
                if len(covers) == 1 and covers[0] in free:
                    yield covers[0], card

    def moves(self):
        if self.won:
            return []
        in_play = self.free() + self.waste[-1:] + (self.stock[:1] if self.face_up else [])
        moves = [frozenset([card]) for card in in_play if value(card) == 13]
        pairs = [*combinations(in_play, 2), *(self.overlapping() if self.overlap else ())]
        moves += [frozenset(pair) for pair in pairs if value(pair[0]) + value(pair[1]) == 13]
        if self.stock:
            moves.append("draw")
        elif self.waste and self.redeals:
            moves.append("redeal")
        return moves

    def after(self, move):
        rows, stock, waste, redeals, points = self.rows, self.stock, self.waste, self.redeals, self.points
        if move == "draw":
            stock, waste = stock[1:], [*waste, stock[0]]
        elif move == "redeal":
            stock, waste, redeals = waste, [], redeals - 1
        else:
            rows = [[None if card in move else card for card in row] for row in rows]
            stock = [card for card in stock if card not in move]
            waste = [card for card in waste if card not in move]
            points += 10 if len(move) == 2 else 5
        return Model(rows, stock, waste, self.face_up, redeals, points, self.shown, self.win, self.overlap)

    def replay(self, names):
        model = self
        for name in names:
            assert move_of(name) in model.moves(), f"{name} is illegal"
            model = model.after(move_of(name))
        return model

    def microsoft_score(self):
        cards = [*filter(None, self.pyramid), *self.stock, *self.waste]
        kings = sum(value(card) == 13 for card in cards)
        removals = 4 - kings + (48 - len(cards) + kings) // 2
        bonuses = zip(reversed(self.rows), (25, 50, 75, 100, 150, 250, 500), strict=True)
        return 5 * removals + sum(bonus for row, bonus in bonuses if not any(row))

    def timed_score(self, seconds):
        seconds = int(seconds)
        return max(0, self.points - 2 * (seconds // 10)) + (700_000 // max(seconds, 30) if self.won else 0)


def move_of(name):
    return name if name in ("draw", "redeal") else frozenset(name.split())
