"""Where an env's games come from. Each has a stream: one int64 that picks its deals in turn."""

from itertools import islice
from typing import Any

import numpy as np

from pyramid_env.envs.deal_set import DealSet, warn_if_held_out
from pyramid_env.envs.options import Options
from pyramid_env.envs.randomness import deal_streams
from pyramid_env.game.board import ROWS
from pyramid_env.game.deals import TRAINING_DEALS, Deal
from pyramid_env.game.game import Game
from pyramid_env.game.openings import opening_states
from pyramid_env.game.position import Position
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.rules import Rules
from pyramid_env.game.shuffle import deal_cards, splitmix
from pyramid_env.game.small_boards import board_deal, cut_to_board, require_fit, rows_of, setting_text
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import start
from pyramid_env.solver import solve
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import kernel

_UNNUMBERED = -1
_SAMPLE, _FEWEST_WINNABLE = 1000, 5


def require_winnable_deals(rules: Rules, rows: int, deals: DealSet = TRAINING_DEALS) -> None:
    """Refuse `winnable_only` where no deal can be won, or so few that each game would take a long search for one."""
    sample, needed = (deals[:_SAMPLE], _FEWEST_WINNABLE) if isinstance(deals, range) and deals[_SAMPLE:] else (deals, 1)
    games = (Game(board_deal(deal, rows), rules) for deal in sample)
    if (wins := len([*islice((game for game in games if solve(game).winnable), needed)])) < needed:
        raise InputError(
            f"winnable_only leaves too few deals ({setting_text(rules, rows)}): "
            f"{wins} of {len(sample):,} could be won. Allow a redeal, or list winnable ones in `deals`"
        )


@kernel
def _pick(streams: np.ndarray, games: np.ndarray, count: int, picks: np.ndarray) -> None:
    for game in games:
        drawn = splitmix(streams[game], 1)
        streams[game] = np.int64(drawn)
        picks[game] = np.int64(drawn % np.uint64(count))


@kernel
def _deal_in_range(
    states: np.ndarray, streams: np.ndarray, games: np.ndarray, span: tuple[int, ...], rows: int, numbers: np.ndarray
) -> None:
    first, step, count = span
    _pick(streams, games, count, numbers)
    for game in games:
        numbers[game] = first + step * numbers[game]
        deal_cards(states[game].cards, numbers[game])
        if rows != ROWS:
            cut_to_board(states[game].cards, rows)
        start(states[game], rows)


class Dealer:
    """Deals new games into STATE[n]."""

    def __init__(self, count: int, options: Options) -> None:
        self.options = options
        self.numbers = np.zeros(count, np.int64)  # each game's deal number on this board; -1 for any other deal
        self._unnumbered_deals = np.full(count, None, object)  # the deals that have -1 there
        self._deals: DealSet = options.deals or TRAINING_DEALS
        if not isinstance(self._deals, range):
            self._deals = tuple(board_deal(deal, options.rows) for deal in self._deals)
            self._openings = opening_states(self._deals, options.rules)
            self._listed_numbers = np.array([self._number(deal) for deal in self._deals])
            if not self._openings["legal"].all():
                raise InputError("one of the deals is a game that is already over")
        if options.deals:
            warn_if_held_out(options.deals)
        if options.winnable_only:
            require_winnable_deals(options.rules, options.rows, self._deals)

    def deal(self, states: np.ndarray, games: np.ndarray, rng: np.random.Generator) -> None:
        """Start the next deal in each of `games` (int64 indices)."""
        streams = deal_streams(rng, len(states))
        if streams is None:
            streams = np.zeros(len(states), np.int64)
            streams[games] = rng.integers(2**63, size=len(games))
        while len(games):
            self._deal_next(states, streams, games)
            if not self.options.winnable_only:
                return
            games = games[[not solve(Position(states[[game]])).winnable for game in games]]

    def requested_game(self, deal: Any, game: Any) -> Game | None:
        """Where the reset options `deal` and `game` say to start, winnable or not."""
        if deal is not None and game is not None:
            raise InputError("reset takes a deal or a game, not both")
        if deal is None and game is None:
            return None
        rules, rows = self.options.rules, self.options.rows
        if deal is not None:
            game = Game(board_deal(Deal.of(deal, Reading(rules=rules)), rows), rules)
        if not isinstance(game, Game):
            raise InputError(f"game must be a Game, such as view.sample(rng), not {type(game).__name__}")
        require_one(game.state, unfinished=True)
        if game.rules != rules:
            raise InputError(f"the game's rules ({game.rules}) are not the env's ({rules})")
        if rows != ROWS:
            require_fit(tuple(game.state["cards"][0].tolist()), game.state["left"].item(), rows)
        return game

    def place(self, states: np.ndarray, index: int, game: Game) -> None:
        states[index] = game.state[0]
        self.numbers[index], self._unnumbered_deals[index] = self._number(game.deal), game.deal

    def deal_of(self, index: int) -> Deal:
        number = int(self.numbers[index])
        return self._unnumbered_deals[index] if number == _UNNUMBERED else board_deal(number, self.options.rows)

    def _number(self, deal: Deal) -> int:
        return deal.number if deal.number is not None and rows_of(deal) == self.options.rows else _UNNUMBERED

    def _deal_next(self, states: np.ndarray, streams: np.ndarray, games: np.ndarray) -> None:
        deals = self._deals
        if isinstance(deals, range):
            span = deals.start, deals.step, len(deals)
            _deal_in_range(states, streams, games, span, self.options.rows, self.numbers)
            return
        _pick(streams, games, len(deals), self.numbers)
        picks = self.numbers[games]
        states[games], self.numbers[games] = self._openings[picks], self._listed_numbers[picks]
        self._unnumbered_deals[games] = [deals[pick] for pick in picks.tolist()]


def check_reset_options(options: dict[str, Any] | None, *known: str) -> dict[str, Any]:
    for key in options or {}:
        if key not in known:
            raise InputError(f"unknown reset option {key!r} (known: {', '.join(known)})")
    return options or {}
