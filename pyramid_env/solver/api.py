"""Exact answers about one position."""

import threading
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

from pyramid_env.game import Game, Rules, View
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.deadlock import FAMILIES, MOST_COST
from pyramid_env.game.notation import move_names
from pyramid_env.game.position import Position
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import MOST_MOVES
from pyramid_env.solver.challenges import Aim, Challenge, challenge_of
from pyramid_env.solver.limits import NO_LIMITS, PAUSED, LimitReached, Limits, LimitTracker
from pyramid_env.solver.nodes import CLEAR, OBJECTIVES, SCORE, SHORTEST, TARGET, WIN, Workspace, new_workspace
from pyramid_env.solver.search import FOUND, advance, begin, play_line
from pyramid_env.support.errors import InputError, require_choice

QUICK_NODES = 4000  # enough for most positions. After that, a proof of loss is sought in easier games
_per_thread = threading.local()


@dataclass(frozen=True)
class Solution:
    """What `solve` found, in `seconds` of search over `nodes` positions.

    Attributes:
        winnable: None if a limit stopped the search. The line is then empty.
        actions: The line, replayed with the game's own step. Under "win" and "shortest", empty for a lost position.
        score: The score at the end of the line.
        achieved: Under "score" that score, and under "rank" the cards of the rank that the line removes. It is below
            the target if no line reaches that.
    """

    winnable: bool | None
    actions: tuple[int, ...]
    score: int
    seconds: float
    nodes: int
    start: Position = field(repr=False, compare=False)
    achieved: int | None = None

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The line in move notation."""
        return tuple(move_names(self.start.state, self.actions))

    @cached_property
    def cleared(self) -> int:
        """The pyramid cards that the line removes."""
        return Game.at(self.start.state, moves=self.actions).pyramid.count(None) - self.start.pyramid.count(None)


class _Searches:
    """Runs searches from one position against one set of limits."""

    def __init__(self, state: np.ndarray, limits: Limits, cancel: threading.Event | None) -> None:
        self.state, self.space = state, workspace(limits.megabytes)
        self.tracker = LimitTracker(limits, cancel)

    def search(self, objective: int, goal: int = 0, state: np.ndarray | None = None, aim: Aim | None = None) -> bool:
        begin(self.space, self.state if state is None else state, objective, goal)
        if aim:
            search, dealt = self.space.search[0], self.space.dealt[0]
            dealt["card_costs"], dealt["row_costs"], search["enough"], dealt["must"] = aim
        return self.tracker.run(advance, self.space) == FOUND

    def can_win(self) -> bool:
        begin(self.space, self.state, WIN, 0)
        status = self.tracker.run(advance, self.space, QUICK_NODES)
        if status != PAUSED:
            return status == FOUND
        return all(self.search(WIN, state=easier) for easier in _easier_games(self.state)) and self.search(WIN)

    def line(self) -> tuple[tuple[int, ...], Position]:
        """What the last search found, played with the game's own step: the actions, and where they lead."""
        actions, end = np.empty(MOST_MOVES, np.int64), Position(self.state.copy())
        return tuple(actions[: play_line(self.space, end.state, actions)].tolist()), end

    def best_line(self, challenge: Challenge, target: int | None, winnable: bool) -> tuple[tuple[int, ...], Position]:
        """First any line that reaches the target, or else the best there is. Then the shortest that does as well."""
        if not (winnable and challenge.start.rules.win == "all"):  # else the win just found removes every card
            self.search(SCORE, MOST_COST, aim=challenge.aim(target))
        actions, end = self.line()
        for way in () if target is None else challenge.ways(min(target, challenge.achieved(end))):
            if self.search(TARGET, len(actions) - 1, aim=way):
                actions, end = self.line()
        return actions, end


def _easier_games(state: np.ndarray) -> Iterator[np.ndarray]:
    """The position with the cards of two families, and then of one, turned into Kings, and won with the pyramid.

    Any win also wins these games, so one that is lost proves the position lost; and they have far fewer states.
    """
    state = state.copy()
    state["rules"] = Rules.asked(usual=Position(state).rules, win="pyramid").code
    ranks = state["cards"] // 4 + 1
    families = np.minimum(ranks, KING - ranks) - 1
    for first, second in (*combinations(range(FAMILIES), 2), *((family, family) for family in range(FAMILIES))):
        easier = state.copy()
        easier["cards"][(families == first) | (families == second)] = DECK - 1
        yield easier


def workspace(megabytes: float = NO_LIMITS.megabytes) -> Workspace:
    """This thread's workspace. Making one also loads the kernels, so that no search is charged for that."""
    if getattr(_per_thread, "megabytes", None) != megabytes:
        _per_thread.space, _per_thread.megabytes = new_workspace(megabytes), megabytes
        state = Game(0).state
        begin(_per_thread.space, state, WIN, 0)
        advance(_per_thread.space, 0)
    return _per_thread.space


def solve(
    position: Position,
    objective: str = "win",
    limits: Limits = NO_LIMITS,
    cancel: threading.Event | None = None,
    *,
    scoring: str = "standard",
    rank: str | int | None = None,
    target: int | None = None,
) -> Solution:
    """Returns the exact `Solution` of a position, seeing every card. It releases the GIL, and is thread-safe.

    Args:
        position: A `Game`, or a `View` whose whole stock is known.
        objective: "win" (some win), "shortest" (a win in the fewest moves), "score" (the highest score, which need not
            be a win), "clear" (the most pyramid cards) or "rank" (the most cards of one rank, in a win if that can be).
        limits: How far to search.
        cancel: Setting it stops the search as a limit does.
        scoring: "standard" or "microsoft".
        rank: For "rank": such as "A", "7" or "K", or 1 to 13.
        target: For "score" and "rank": the fewest moves to this score, or that remove this many more cards of the
            rank. If no line gets there, the fewest moves to the best that can be had.

    Raises:
        InputError: For a bad argument, or a view that hides cards.
    """
    require_choice("objective", objective, OBJECTIVES)
    _require_exact(position)
    start = Position(position.state.copy())
    challenge = challenge_of(start, objective, scoring, rank, target)
    searches = _Searches(start.state, limits, cancel)
    try:
        winnable = searches.can_win()
        if objective == "shortest" and winnable:
            searches.search(SHORTEST, MOST_MOVES)
        elif objective == "clear" and not winnable:
            searches.search(CLEAR, DECK + 1)
        actions, end = searches.best_line(challenge, target, winnable) if challenge else searches.line()
    except LimitReached:
        winnable, actions, end, challenge = None, (), start, None
    tracker, achieved = searches.tracker, challenge.achieved(end) if challenge else None
    return Solution(winnable, actions, end.score(scoring), tracker.seconds, tracker.nodes, start, achieved)


def winning_actions(position: Position, limits: Limits = NO_LIMITS) -> dict[int, bool | None]:
    """Returns, for each legal action, whether the game can still be won after it: None where `limits` stopped that.

    The limits apply to each action. Raises `InputError` for a view that hides cards.
    """
    _require_exact(position)
    afters = {action: Game.at(position.state, moves=[action]) for action in position.legal_actions}
    return {action: solve(after, limits=limits).winnable for action, after in afters.items()}


def _require_exact(position: Position) -> None:
    require_one(position.state)
    if isinstance(position, View) and not position.stock_known:
        raise InputError("this view hides the order of its unseen cards, so it has no exact answer: pass the Game")


def last_winnable(game: Game) -> int | None:
    """Returns the most moves after which `game` could still be won, or None if its deal never could."""
    moves = range(len(game.actions) + 1)
    first_lost = bisect_left(moves, True, key=lambda played: not solve(game.copy(played)).winnable)
    return first_lost - 1 if first_lost else None
