"""The shape of a card network, and the config keys that are its own."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from pyramid_agents.networks.base import RulesKey, Spec, Width
from pyramid_agents.networks.keys import For, Keys
from pyramid_env import InputError, Rules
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

    @property
    def shape(self) -> dict[str, Any]:
        return {key: value for key, value in super().shape.items() if key != "mix"}


class CardsKeys(Keys):
    """docs/networks.md explains each."""

    mix: Annotated[tuple[RulesKey, ...], For.ENV] = Field((), max_length=1000)
    end_at_deadlock: Annotated[bool, For.ENV] = True
    muon_ratio: Annotated[float, For.POLICY] = Field(2.0, ge=0)
    weight_decay: Annotated[float, For.POLICY] = Field(0.01, ge=0)
    card_coef: Annotated[float, For.TRAINER] = Field(1.75, ge=0)
    card_reward: Annotated[float, For.TRAINER] = Field(0.01, ge=0)
    compile: Annotated[bool, For.TRAINER] = False
    bf16: Annotated[bool, For.TRAINER] = False

    def require_fit(self, spec: CardsSpec) -> None:
        if self.mix and spec.rules.key not in self.mix:
            raise InputError(
                f"stock and redeals give the rules that pick the best weights: mix must have {spec.rules.key}"
            )
