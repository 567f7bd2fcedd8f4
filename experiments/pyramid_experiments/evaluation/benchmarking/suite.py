"""The tasks. A suite never changes: other rules or deals would be a new one, with a new name."""

import hashlib
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from pyramid_env import Deal
from pyramid_env.game.small_boards import board_deal
from pyramid_env.game.stored_rules import StoredRules

SUITE = "pyramid-v1"


class Task(StoredRules):
    rows: int
    sha256: str  # of the cards of its deals, before they are cut to the board
    numbers: list[int]  # of the first 1,000 deals that can be won

    @cached_property
    def deals(self) -> list[Deal]:
        whole = list(map(Deal.numbered, self.numbers))
        if hashlib.sha256(b"".join(bytes(deal.cards) for deal in whole)).hexdigest() != self.sha256:
            raise RuntimeError(f"this installation does not deal the cards that {SUITE} pins")
        return [board_deal(deal, self.rows).under(self.rules) for deal in whole]


TASKS = TypeAdapter(dict[str, Task]).validate_json(Path(__file__).with_name(f"{SUITE}.json").read_bytes())
