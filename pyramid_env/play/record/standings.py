"""The record's figures, worked out from the finished games."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyramid_env.game import Rules
from pyramid_env.play.record.saved import Mode, Record, SavedGame, Scoring
from pyramid_env.play.record.session import Session
from pyramid_env.render.text import clock_text

HEADER = ("Rules", "Played", "Won", "Drawn", "Win rate", "Best", "Fastest", "Best run")


class Heading(NamedTuple):
    """What the games of one row have in common."""

    mode: Mode
    scoring: Scoring
    opponent: str
    stock: str
    redeals: int

    @classmethod
    def of(cls, game: SavedGame) -> "Heading":
        return cls(game.mode, game.scoring, game.opponent, game.stock, game.redeals)


@dataclass(frozen=True)
class Standing:
    """One row of the record. Games that used the solver count as played and won, and set none of the last three."""

    played: int
    won: int
    drawn: int
    best: SavedGame | None
    fastest: SavedGame | None
    best_run: int

    @classmethod
    def of(cls, finished: Sequence[SavedGame]) -> "Standing":
        games = [game for game in finished if not game.practice]
        unaided = [game for game in games if not game.used_solver]
        scored = [game for game in unaided if game.score]
        run = best_run = 0
        for game in finished:
            if game.practice == "handed" or (not game.practice and game.result != "won"):
                run = 0  # handing a game over is no way to save a streak
            elif not game.practice and not game.used_solver:
                run += 1
            best_run = max(best_run, run)
        return cls(
            played=len(games),
            won=sum(game.result == "won" for game in games),
            drawn=sum(game.result == "drawn" for game in games),
            best=max(scored, key=lambda game: game.score, default=None),
            fastest=min((game for game in unaided if game.cleared), key=lambda game: game.seconds, default=None),
            best_run=best_run,
        )


def standings(record: Record) -> dict[Heading, Standing]:
    """The rows that have a game, in the order of their headings."""
    groups = defaultdict(list)
    for game in record.games:
        groups[Heading.of(game)].append(game)
    return {heading: row for heading in sorted(groups) if (row := Standing.of(groups[heading])).played}


def razed(record: Record) -> bool:
    """Whether the award "Pyramid razed" is unlocked."""
    return any(game.cleared and not game.practice for game in record.games)


def cells(heading: Heading, standing: Standing) -> tuple[str, ...]:
    best, fastest = standing.best, standing.fastest
    return (
        str(Rules(heading.stock, heading.redeals)).capitalize(),
        *map(str, (standing.played, standing.won, standing.drawn)),
        f"{standing.won / standing.played:.0%}" if standing.played else "–",
        f"{best.initials} {best.score:,}".strip() if best else "–",
        clock_text(fastest.seconds) if fastest else "–",
        str(standing.best_run),
    )


class Achievements(NamedTuple):
    award: bool = False  # this game unlocks it
    note: str = ""
    is_best: bool = False  # the note tells of a new best score or time


def achievements(session: Session, record: Record) -> Achievements:
    """Of a game that is about to enter this record."""
    if session.practice:
        return Achievements(note="You did not play all of this game, so it sets no record.")
    award = session.cleared and not razed(record)
    if session.used_solver:
        return Achievements(award, "The solver was used on this deal, so it sets no best.")
    if not session.cleared:
        return Achievements()
    before = standings(record).get(Heading.of(session.saved(""))) or Standing.of([])
    bests = []
    if before.best is None or session.score > before.best.score:
        bests.append("best score")
    if before.fastest is None or session.seconds < before.fastest.seconds:
        bests.append("fastest time")
    return Achievements(award, f"Your {' and '.join(bests)} under these rules." if bests else "", bool(bests))
