"""The record's figures, worked out from the finished games."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyramid_env.play.record.saved import Mode, Record, SavedGame, Scoring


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
            if game.practice != "joined":  # handing a game over is no way to save a run
                run = run + (not game.used_solver) if game.result == "won" and not game.practice else 0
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
