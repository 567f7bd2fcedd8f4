"""The record's figures, worked out from the finished games."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyramid_env.game import Rules
from pyramid_env.play.record.saved import Mode, Record, SavedGame, Scoring
from pyramid_env.play.record.session import Session
from pyramid_env.render.text import clock_text

HEADER = ("Rules", "Played", "Won", "Tied", "Win rate", "Best", "Fastest", "Best run")
GAMES_HEADER = ("Date", "Deal", "Rules", "Game", "Result", "Score")
_LATEST = 2**33  # a Unix time that every system can print


class Category(NamedTuple):
    """What the games of one row have in common."""

    mode: Mode
    scoring: Scoring
    opponent: str
    rules: Rules

    @classmethod
    def of(cls, game: SavedGame) -> "Category":
        return cls(game.mode, game.scoring, game.opponent, game.rules)

    @property
    def title(self) -> str:
        """Without the rules."""
        solo = f"Solo, {self.scoring.replace('microsoft', 'Microsoft')}"
        return solo if self.mode == "solo" else f"Versus {self.opponent or 'an unrecorded opponent'}"


@dataclass(frozen=True)
class Stats:
    """One row of the record. Games that used the solver count as played and won, and set none of the last three."""

    played: int
    won: int
    drawn: int
    best: SavedGame | None
    fastest: SavedGame | None
    best_streak: int

    @classmethod
    def of(cls, finished: Sequence[SavedGame]) -> "Stats":
        games = [game for game in finished if not game.practice]
        unaided = [game for game in games if not game.used_solver]
        scored = [game for game in unaided if game.score]
        streak = best_streak = 0
        for game in finished:
            if game.practice == "handed" or (not game.practice and game.result != "won"):
                streak = 0  # handing a game over is no way to save a streak
            elif not game.practice and not game.used_solver:
                streak += 1
            best_streak = max(best_streak, streak)
        return cls(
            played=len(games),
            won=sum(game.result == "won" for game in games),
            drawn=sum(game.result == "drawn" for game in games),
            best=max(scored, key=lambda game: game.score, default=None),
            fastest=min((game for game in unaided if game.cleared), key=lambda game: game.seconds, default=None),
            best_streak=best_streak,
        )


def stats_by_category(record: Record) -> dict[Category, Stats]:
    """The rows that have a game, in the order of their categories."""
    groups = defaultdict(list)
    for game in record.games:
        groups[Category.of(game)].append(game)
    order = sorted(groups, key=lambda category: (*category[:-1], category.rules.key))
    return {category: row for category in order if (row := Stats.of(groups[category])).played}


def has_award(record: Record) -> bool:
    """Whether the award "Pyramid razed" is unlocked."""
    return any(game.cleared and not game.practice for game in record.games)


def cells(category: Category, stats: Stats) -> tuple[str, ...]:
    best, fastest = stats.best, stats.fastest
    return (
        str(category.rules).capitalize(),
        *map(str, (stats.played, stats.won, stats.drawn)),
        f"{stats.won / stats.played:.0%}" if stats.played else "–",
        f"{best.initials} {best.score:,}".strip() if best else "–",
        clock_text(fastest.seconds) if fastest else "–",
        str(stats.best_streak),
    )


def game_cells(game: SavedGame) -> tuple[str, ...]:
    """One line of the list of past games."""
    result = "Not counted" if game.practice else "Tied" if game.result == "drawn" else str(game.result).capitalize()
    return (
        time.strftime("%Y-%m-%d %H:%M", time.localtime(min(max(game.updated, 0), _LATEST))),
        str(game.deal) if isinstance(game.deal, int) else "Custom",
        str(game.rules).capitalize(),
        Category.of(game).title,
        result,
        f"{game.score:,}",
    )


class Achievements(NamedTuple):
    award: bool = False  # this game unlocks it
    note: str = ""
    is_best: bool = False  # the note tells of a new best score or time


def achievements(session: Session, record: Record) -> Achievements:
    """Of a game that is about to enter this record."""
    if session.practice:
        return Achievements(note="You did not play all of this game, so it is not counted.")
    award = session.cleared and not has_award(record)
    if session.used_solver:
        return Achievements(award, "The solver was used on this deal, so it cannot set a best score or time.")
    if not session.cleared:
        return Achievements()
    before = stats_by_category(record).get(Category.of(session.saved(""))) or Stats.of([])
    bests = []
    if before.best is None or session.score > before.best.score:
        bests.append("best score")
    if before.fastest is None or session.seconds < before.fastest.seconds:
        bests.append("fastest time")
    return Achievements(award, f"Your {' and '.join(bests)} under these rules." if bests else "", bool(bests))
