"""A person's game, with its clock and all else that is saved with it."""

import time
import uuid
from dataclasses import dataclass, field

from pyramid_env.game import Game
from pyramid_env.play.record.saved import MAX_SECONDS, Mode, Result, SavedGame, Scoring


@dataclass
class Sitting:
    game: Game
    mode: Mode
    scoring: Scoring
    used_solver: bool = False
    seconds: float = 0.0
    started: bool = False  # from the first move on, even if it is undone
    demonstrated: bool = False  # the solver made the last move
    result: Result | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, saved: SavedGame) -> "Sitting":
        return cls(saved.replay(), saved.mode, saved.scoring, saved.used_solver, saved.seconds, True, id=saved.id)

    @property
    def cleared(self) -> bool:
        return self.game.won and not self.demonstrated

    @property
    def score(self) -> int:
        return self.game.score(self.scoring, self.seconds)

    def run_clock(self, seconds: float) -> None:
        if self.started and self.result is None and not self.game.over:
            self.seconds = min(self.seconds + seconds, MAX_SECONDS)

    def saved(self, initials: str) -> SavedGame:
        deal, rules = self.game.deal, self.game.rules
        return SavedGame.model_validate(
            {
                "id": self.id,
                "mode": self.mode,
                "deal": str(deal) if deal.number is None else deal.number,
                "stock": rules.stock,
                "redeals": rules.redeals,
                "scoring": self.scoring,
                "moves": ", ".join(self.game.moves),
                "seconds": self.seconds,
                "score": self.score,
                "cleared": self.cleared,
                "used_solver": self.used_solver,
                "result": self.result,
                "initials": initials,
                "updated": time.time(),
            }
        )
