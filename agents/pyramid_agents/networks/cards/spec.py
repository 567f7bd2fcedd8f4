"""The shape of a card network."""

from typing import ClassVar, Literal

from pydantic import Field

from pyramid_agents.networks.base import RulesKey, Spec, Width
from pyramid_env import Rules
from pyramid_env.game import ALL_RULES


class CardsSpec(Spec):
    version: ClassVar[int] = 1  # of inputs.py and network.py

    observe: Literal["memory", "all"]
    hidden: tuple[Width, ...] = Field(min_length=1, max_length=2)  # a round's two layers; the last is a card's vector
    message: Width = 8
    rounds: int = Field(6, gt=0, le=64)
    mix: tuple[RulesKey, ...] = ()  # the settings that it trains on, each as often as it is listed

    @property
    def trained_for(self) -> tuple[Rules, ...]:
        return (self.rules, *(rules for rules in ALL_RULES if rules.key in self.mix and rules != self.rules))
