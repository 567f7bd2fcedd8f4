"""A person's game, with its clock and all else that is saved with it."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyramid_env.game import Deal, Game
from pyramid_env.play.record.saved import Mode, Practice, Result, SavedGame, Scoring, cards_text

_KEPT = {"id", "mode", "scoring", "opponent", "practice", "used_solver", "hints", "seconds", "result"}  # as they are


@dataclass
class Session:
    game: Game
    mode: Mode
    scoring: Scoring
    opponent: str = ""
    practice: Practice | None = None
    used_solver: bool = False
    hints: int = 0
    seconds: float = 0.0
    started: bool = False  # from the first move on, even if it is undone
    demonstrated: bool = False  # the solver made the last move
    result: Result | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def of(cls, saved: SavedGame) -> "Session":
        return cls(saved.replay(), started=True, **saved.model_dump(include=_KEPT))

    @property
    def cleared(self) -> bool:
        return self.game.won and not self.demonstrated

    @property
    def scored_as(self) -> Scoring:
        """The solver's win earns no bonus for time."""
        return "standard" if self.demonstrated and self.scoring == "timed" else self.scoring

    @property
    def score(self) -> int:
        return self.game.score(self.scored_as, self.seconds)

    @property
    def under_way(self) -> bool:
        return self.started and self.result is None

    @property
    def caveat(self) -> str:
        """Why it counts for less than a usual game, or ""."""
        return "not counted" if self.practice else "solver used" if self.used_solver else ""

    def saved(self, initials: str, deal: Deal | None = None, moves: Sequence[str] = ()) -> SavedGame:
        """An advised game has no history of its own, so it comes with its `deal` and `moves`."""
        deal = deal or self.game.deal
        derived = {
            "deal": cards_text(deal) if deal.number is None or deal.in_progress else deal.number,
            **self.game.rules.fields,
            "suited": deal.suited,
            "moves": ", ".join(moves or self.game.moves),
            "score": self.score,
            "cleared": self.cleared,
            "initials": initials,
            "updated": time.time(),
        }
        return SavedGame.model_validate(derived | {name: getattr(self, name) for name in _KEPT})
