"""One game with its history, and a player's view of it. Each can be made from the other."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from pyramid_env.game.bits import below
from pyramid_env.game.deals import Deal, DealLike
from pyramid_env.game.notation import move_names
from pyramid_env.game.openings import deal_at, opening_states, position_text
from pyramid_env.game.position import Position, as_seen
from pyramid_env.game.reader.reading import DEFAULT_READING, Reading
from pyramid_env.game.rules import Rules
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import states_after
from pyramid_env.support.errors import InputError


class Game(Position):
    """A game that can be played and taken back. In Jupyter it displays as a picture.

    `str(game)` is the position as people type it, with its rules and every card: `Game(str(game))` has the same `key`.

    Args:
        deal: A deal number, a `Deal`, or text, which may be a game in progress.
        rules: By default those that the deal names, or else `Rules()`.
        moves: Actions or move names to play at once. An illegal one raises `InputError`, as an unreadable deal does.
    """

    def __init__(self, deal: DealLike, rules: Rules | None = None, moves: Iterable[int | str] = ()) -> None:
        deal = Deal.of(deal, Reading(rules=rules))
        rules = rules or deal.rules or Rules()
        self.deal = deal.under(rules)
        self._begin(opening_states([self.deal], rules), moves)

    @classmethod
    def at(cls, state: np.ndarray, deal: Deal | None = None, moves: Iterable[int | str] = ()) -> "Game":
        """Returns a game that begins at a copy of a position's `state`, which is also its `deal` by default."""
        game, state = cls.__new__(cls), require_one(state)
        if deal:
            game.deal = deal.under(Position(state).rules)
        game._begin(state.copy(), moves)
        return game

    def _begin(self, state: np.ndarray, moves: Iterable[int | str]) -> None:
        self.state = state
        self.actions: list[int] = []
        self._history: list[np.ndarray] = []
        for move in moves:
            self.play(move)

    @cached_property
    def deal(self) -> Deal:
        """Where the game began."""
        return deal_at(self._first_state)

    @property
    def _first_state(self) -> np.ndarray:
        return self._history[0] if self.actions else self.state

    @property
    def moves(self) -> list[str]:
        """The names of the moves so far."""
        return move_names(self._history[0], self.actions) if self.actions else []

    @property
    def removed(self) -> list[int]:
        """The removed cards, first to last. Those that were gone when the game began come first, sorted."""
        left, cards = self._first_state["left"].item(), self._cards()
        gone = sorted(card for place, card in enumerate(cards) if not left >> place & 1)
        played = zip(self._history, self.actions, strict=True)
        return gone + [card for state, action in played for card in Position(state).action_cards(action)]

    def play(self, move: int | str) -> None:
        """Play an action (0 to 45) or a move such as "6d 7c". If illegal, raises `InputError` and changes nothing."""
        action = self.action_of(move) if isinstance(move, str) else int(move)
        self._require_legal(action)
        self._history.append(require_one(self.state))
        self.actions.append(action)
        self.state = states_after(self.state, [action])

    def undo(self) -> None:
        """Take back the last move. Raises `InputError` if there is none."""
        if not self.actions:
            raise InputError("there is no move to undo")
        self.actions.pop()
        self.state = self._history.pop()

    def copy(self, moves: int | None = None) -> "Game":
        """Returns an independent game, as it stands or as it stood after its first `moves` moves."""
        return Game.at(self._first_state, vars(self).get("deal"), self.actions[:moves])

    def view(self, fair: bool = True) -> "View":
        """Returns what a player knows. With `fair=False` every card counts as seen."""
        return View(as_seen(self.state, fair))

    def __str__(self) -> str:
        return position_text(self.state)

    def __repr__(self) -> str:
        start = deal_at(self._first_state)
        numbered = start == self.deal and self.deal.number is not None
        deal = self.deal.number if numbered else repr(str(replace(start, rules=None)))
        return f"Game({deal}, {self.rules!r}, moves={self.moves})"


class View(Position):
    """One game as a player knows it. It holds no deal number, and its unseen cards lie in sorted order.

    `str(view)` has `??` for each unseen card, and `View.of` reads that.
    """

    @classmethod
    def of(cls, deal: DealLike, rules: Rules | None = None, reading: Reading = DEFAULT_READING) -> "View":
        """Returns a fair view of a `deal` or a typed position. The arguments are those of `Game` and `Deal.of`.

        Stock cards that have not been turned may be `??`. For any other card, that raises `InputError`.
        """
        reading = replace(reading, rules=rules or reading.rules, unknown=True)
        deal = Deal.of(deal, reading)
        state = opening_states([deal], reading.rules_under(deal.rules), allow_unknown=True)
        if deal.progress and deal.progress.unknown & below(state["seen"].item()):
            raise InputError("this position has ?? for a card that has been turned, and a View needs all of those")
        return cls(as_seen(state))

    def sample(self, rng: np.random.Generator) -> Game:
        """Returns a game that looks like this view: `rng` shuffles the unseen cards, which stay unseen."""
        state = require_one(self.state).copy()
        rng.shuffle(state["cards"][0, self._field("seen") :])
        return Game.at(state)

    def __str__(self) -> str:
        return position_text(self.state, self.unseen)
