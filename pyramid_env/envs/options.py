"""The arguments that the single and the batched env share."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from pyramid_env.envs.deal_set import deal_set
from pyramid_env.envs.observation import MODES, observation_dtype
from pyramid_env.game.board import ROWS
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.rules import FIELDS, Rules
from pyramid_env.game.scoring import SCORINGS, SECONDS_PER_MOVE, scoring_code
from pyramid_env.game.small_boards import checked_rows
from pyramid_env.support.errors import InputError, require_choice

WIN, SCORE, CARDS = range(3)
REWARDS = {"win": WIN, "score": SCORE, "cards": CARDS}
RENDER_MODES = ["human", "rgb_array", "ansi"]
SETTINGS = np.dtype(
    [("seconds_per_move", np.float64), *((name, np.int64) for name in ("reward", "observe", "scoring", "terminate"))]
)


@dataclass(frozen=True)
class Options:
    """`PyramidEnv` documents each of these."""

    rules: Rules
    scoring: str = "timed"
    reward: str = "win"
    observe: str = "memory"
    seconds_per_move: float = SECONDS_PER_MOVE
    illegal: str = "ignore"
    winnable_only: bool = False
    deals: Any = field(default=None, repr=False)  # a DealSet
    dtype: Any = "float32"
    rows: int = ROWS

    def __post_init__(self) -> None:
        require_choice("scoring", self.scoring, SCORINGS)
        require_choice("reward", self.reward, REWARDS)
        require_choice("observe", self.observe, MODES)
        require_choice("illegal", self.illegal, ("ignore", "terminate", "raise"))
        if not isinstance(self.winnable_only, bool | np.bool_):
            raise InputError(f"winnable_only must be True or False, not {self.winnable_only!r}")
        if not (isinstance(self.seconds_per_move, Real) and 0 <= self.seconds_per_move <= 86_400):
            raise InputError(f"seconds_per_move must be a number from 0 to 86400, not {self.seconds_per_move!r}")
        object.__setattr__(self, "dtype", observation_dtype(self.dtype))
        object.__setattr__(self, "rows", checked_rows(self.rows))

    @classmethod
    def of(cls, deals: Any = None, **options: Any) -> "Options":
        """From an env's arguments. A rule that they leave open is that of the `deals`."""
        reading = Reading(rules={name: options.pop(name, None) for name in FIELDS})
        deals = None if deals is None else deal_set(deals, reading)
        if not isinstance(deals, tuple):
            return cls(reading.rules_under(), deals=deals, **options)
        rules = reading.one_setting(deals)
        return cls(rules, deals=tuple(deal.under(rules) for deal in deals), **options)

    def settings(self) -> np.ndarray:
        """SETTINGS[1]: what the kernels need besides the state."""
        values = (self.seconds_per_move, REWARDS[self.reward], MODES[self.observe], scoring_code(self.scoring))
        return np.array([(*values, self.illegal == "terminate")], SETTINGS)
