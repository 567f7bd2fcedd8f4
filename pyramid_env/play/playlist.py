"""The games that there are to watch, one after another."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, count
from pathlib import Path

from pyramid_env.game import Deal, DealLike, Game, Rules
from pyramid_env.game.board import ROWS
from pyramid_env.game.deals import MAX_DEAL
from pyramid_env.game.reader import read_deals
from pyramid_env.game.reader.reading import DEFAULT_READING, Reading
from pyramid_env.game.small_boards import board_deal, checked_rows, rows_of
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.render.text import count_text
from pyramid_env.solver import Limits, solve
from pyramid_env.support.errors import InputError

_PROOF = Limits(nodes=2_000_000)  # a deal that takes more to be proved lost is not skipped
Item = Deal | AnalysedGame  # for the agent to play, or already played


def deals_from(
    source: Iterable[Deal] | DealLike | Path, reading: Reading = DEFAULT_READING
) -> Generator[Deal, None, None]:
    """These, or those of a file; or this deal and, if it has a number, the ones that follow it.

    A deal that names rules comes with those that hold for it under this `reading`.
    """
    if isinstance(source, Path):
        source = read_deals(source, reading)
    elif isinstance(source, str) or not isinstance(source, Iterable):
        first = Deal.of(source, reading)
        numbers = () if first.number is None else count(first.number + 1)
        source = chain([first], (board_deal(number % (MAX_DEAL + 1), rows_of(first)) for number in numbers))
    for deal in source:
        yield deal.under(reading.rules_under(deal.rules)) if isinstance(deal, Deal) and deal.rules else Deal.of(deal)


def first_deal(source: DealLike | Path, reading: Reading) -> Deal:
    with closing(deals_from(source, reading)) as deals:
        for deal in deals:
            return deal
    raise InputError(f"there is no deal in {source}")


def on_board(deal: Deal, rows: int) -> Deal:
    """For an agent that was trained on this many rows. A game in progress stays as it is."""
    return deal if deal.in_progress else board_deal(deal, rows)


def board_notice(deal: Deal, agent: str, rows: int) -> str:
    """What to tell of a game that is not on the board that this agent was trained on; else ""."""
    with suppress(InputError):
        if board_deal(deal, rows) == deal:
            return ""
    return f"{agent} was trained on {rows} rows, and this game is not on that board"


class Playlist:
    """Entries are read as they are reached. Before the first, numbered deals count down."""

    def __init__(self, items: Iterable[Item], agent: Opponent, rules: Rules, seed: int = 0, rows: int = ROWS) -> None:
        """Deals are dealt for a board of `rows`, and are played under `rules` unless they have their own."""
        self.agent, self.rules, self._seed, self._rows = agent, rules, seed, checked_rows(rows)
        self._start(items)

    @classmethod
    def winnable(cls, first: int, agent: Opponent, rules: Rules, seed: int = 0, rows: int = ROWS) -> "Playlist":
        """The deals from this number on. Those that cannot be won are skipped, until the player names a deal."""
        playlist = cls(deals_from(first), agent, rules, seed, rows=rows)
        playlist._first = first
        return playlist

    def _start(self, items: Iterable[Item]) -> None:
        self._first: int | None = None  # the number of the deal with index 0, if deals are skipped
        self.skipped = ""  # what to say of those that were passed on the way to the current one
        self._rest: Iterator[Item] | None = iter(items)
        self._read: list[Item] = []
        self.index = -1
        self.wins: dict[int, bool] = {}  # by index, for the games that were watched to their end

    @property
    def skips(self) -> bool:
        return self._first is not None

    @property
    def has_next(self) -> bool:
        return self._rest is not None or self.index + 1 < len(self._read)

    @property
    def has_previous(self) -> bool:
        return self._item(self.index - 1) is not None

    def started(self) -> "Playlist":
        """Itself, at its first game. If it skips deals, the solver has to find that."""
        if not self.forward():
            raise InputError("there is no game to show")
        return self

    def current(self) -> AnalysedGame:
        """An agent plays afresh, with the random stream that `evaluate` gives it at this index."""
        item = self._now
        if isinstance(item, AnalysedGame):
            return item
        game, seed = Game(item, item.rules or self.rules), (self._seed, abs(self.index))
        return AnalysedGame(game, self.agent.name, self.agent.make, plays=True, seed=seed)

    def forward(self) -> bool:
        """To the next game to show, for those who can wait for the solver. Returns whether there was one."""
        return self.move(1, self.search(1)())

    def search(self, direction: int) -> Callable[[], int]:
        """Work for any thread: how far off the next game to show lies, forward (1) or back (-1). 0 if there is none."""
        if self._first is None:
            return lambda: 1
        here, rules, rows = self._first + self.index, self.rules, self._rows
        numbers = range(here + direction, MAX_DEAL if direction > 0 else -1, direction)

        def may_be_won(number: int) -> bool:
            return solve(Game(board_deal(number, rows), rules), "win", _PROOF).winnable is not False

        return lambda: abs(next(filter(may_be_won, numbers), here) - here)

    def move(self, direction: int, distance: int) -> bool:
        """To the game that `search` found. Returns whether there was one."""
        if not distance or (item := self._item(self.index + direction * distance)) is None:
            return False
        self._now, self.index = item, self.index + direction * distance
        self.skipped = f"Skipped {count_text(distance - 1, 'deal')} that cannot be won" if distance > 1 else ""
        return True

    def _item(self, index: int) -> Item | None:
        """One that cannot be read raises `InputError`, and ends the list."""
        while index >= len(self._read) and (rest := self._rest):
            self._rest = None
            if (item := next(rest, None)) is not None:
                self._read.append(item if isinstance(item, AnalysedGame) else board_deal(item, self._rows))
                self._rest = rest
        first = self._read[0] if self._read else None
        if index < 0 and isinstance(first, Deal) and first.number and first.number + index >= 0:
            return board_deal(first.number + index, rows_of(first))
        return self._read[index] if 0 <= index < len(self._read) else None

    def restart(self, deal: Deal, agent: Opponent, rules: Rules) -> None:
        """Have this agent play this deal, and then the rest of the list if the deal is its current one."""
        deal, listed = board_deal(deal, self._rows).under(rules), self._item(self.index)
        Game(deal, rules)  # a game in progress may not fit the rules
        self.agent, self.wins, self.skipped = agent, {}, ""
        if isinstance(listed, Deal) and listed == deal and listed.rules:
            self._now = self._read[self.index] = listed.under(rules)
            return
        self.rules = rules
        if listed != deal:
            self._start(deals_from(deal))
            self.move(1, 1)
