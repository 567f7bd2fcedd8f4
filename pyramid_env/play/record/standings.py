"""The record's figures, worked out from the finished games."""

from dataclasses import dataclass

from pyramid_env.game import Rules
from pyramid_env.play.record.saved import Mode, Record, SavedGame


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
    def of(cls, record: Record, mode: Mode, rules: Rules, scoring: str) -> "Standing":
        setting = (mode, rules.stock, rules.redeals)
        games = [game for game in record.games if game.result and (game.mode, game.stock, game.redeals) == setting]
        unaided = [game for game in games if not game.used_solver]
        scored = [game for game in unaided if game.scoring == scoring and game.score]
        run = best_run = 0
        for game in games:
            run = run + (not game.used_solver) if game.result == "won" else 0
            best_run = max(best_run, run)
        return cls(
            played=len(games),
            won=sum(game.result == "won" for game in games),
            drawn=sum(game.result == "drawn" for game in games),
            best=max(scored, key=lambda game: game.score, default=None),
            fastest=min((game for game in unaided if game.cleared), key=lambda game: game.seconds, default=None),
            best_run=best_run,
        )


def razed(record: Record) -> bool:
    """Whether the award "Pyramid razed" is unlocked."""
    return any(game.cleared for game in record.games)
