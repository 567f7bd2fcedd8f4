"""One game with its history, and a player's view of it. Each can be made from the other."""

from collections.abc import Iterable, Sequence

import numpy as np

from pyramid_env.errors import InputError
from pyramid_env.game.deals import Deal, DealLike
from pyramid_env.game.notation import move_names
from pyramid_env.game.position import Position, as_seen
from pyramid_env.game.rules import Rules
from pyramid_env.game.soundness import require_one, require_sound
from pyramid_env.game.step import blank_states, start_all, step_all


def opening_states(deals: Sequence[Deal], rules: Rules) -> np.ndarray:
    """STATE[n]: each deal before its first move."""
    states = blank_states(len(deals), rules)
    if deals:
        states["cards"] = [deal.cards for deal in deals]
    start_all(states)
    return require_sound(states)


class Game(Position):
    """A game that can be played and taken back. In Jupyter it displays as a picture.

    >>> game = Game(42, Rules("face-down"), moves=["draw"])
    >>> game.play(game.legal_actions[0])
    >>> game.undo()
    """

    def __init__(self, deal: DealLike, rules: Rules | None = None, moves: Iterable[int | str] = ()) -> None:
        deal = Deal.of(deal)
        self._begin(deal, opening_states([deal], rules or Rules()), moves)

    @classmethod
    def at(cls, state: np.ndarray, deal: Deal | None = None, moves: Iterable[int | str] = ()) -> "Game":
        """A game whose history begins at a copy of this STATE[1]. Its `deal` is by default the state's cards."""
        game = cls.__new__(cls)
        game._begin(deal or Deal(tuple(require_one(state)["cards"][0].tolist())), state.copy(), moves)
        return game

    def _begin(self, deal: Deal, state: np.ndarray, moves: Iterable[int | str]) -> None:
        self.deal, self.state = deal, state
        self.actions: list[int] = []
        self._earlier: list[np.ndarray] = []
        for move in moves:
            self.play(move)

    @property
    def moves(self) -> list[str]:
        """The names of the moves so far."""
        return move_names(self._earlier[0], self.actions) if self.actions else []

    @property
    def removed(self) -> list[int]:
        """The removed cards, first to last."""
        played = zip(self._earlier, self.actions, strict=True)
        return [card for state, action in played for card in Position(state).action_cards(action)]

    def play(self, move: int | str) -> None:
        """Play an action or a move by name. An illegal one raises `InputError` and changes nothing."""
        action = self.action_of(move) if isinstance(move, str) else int(move)
        self._require_legal(action)
        self._earlier.append(self._checked())
        self.actions.append(action)
        self.state = self.state.copy()
        step_all(self.state, np.array([action], np.int64))

    def undo(self) -> None:
        if not self.actions:
            raise InputError("there is no move to undo")
        self.actions.pop()
        self.state = self._earlier.pop()

    def copy(self, moves: int | None = None) -> "Game":
        """An independent game, as it stands or as it stood after its first `moves` moves."""
        return Game.at(self._earlier[0] if self.actions else self.state, self.deal, self.actions[:moves])

    def view(self, fair: bool = True) -> "View":
        """What a player knows. With `fair=False` every card counts as seen."""
        return View(as_seen(self.state, fair))

    def __repr__(self) -> str:
        deal = repr(str(self.deal)) if self.deal.number is None else self.deal.number
        return f"Game({deal}, {self.rules!r}, moves={self.moves})"


class View(Position):
    """One game as a player knows it. It holds no deal number, and its unseen cards lie in sorted order."""

    def sample(self, rng: np.random.Generator) -> Game:
        """One of the games that this view may be of: the unseen cards are shuffled, and stay unseen."""
        state = self._checked().copy()
        rng.shuffle(state["cards"][0, self._field("seen") :])
        return Game.at(state)
