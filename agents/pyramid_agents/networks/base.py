"""What every kind of network has: a spec, a row in the table of kinds, and perhaps a player that needs no torch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import ConfigDict, Field, JsonValue

from pyramid_agents.base import Agent, BatchAdvice, PolicyAgent
from pyramid_agents.choices import only_candidates
from pyramid_agents.estimates import FOR_WINS, win_chances
from pyramid_agents.importing import IMPORT_PATH
from pyramid_agents.networks.keys import For, Keys
from pyramid_env import InputError, Rules
from pyramid_env.game import Views
from pyramid_env.game.rules import RULES_BY_KEY
from pyramid_env.game.stored_rules import StoredRules

Width = Annotated[int, Field(gt=0, le=4096)]
if TYPE_CHECKING:
    RulesKey = str
else:
    RulesKey = Literal[*RULES_BY_KEY]

# MaskablePPO's arguments as `pyramid train` has them, unless a kind or a config says otherwise.
PPO_DEFAULTS: dict[str, Any] = {
    "learning_rate": 3e-3,
    "n_steps": 16,
    "batch_size": 1024,
    "n_epochs": 1,
    "gamma": 1.0,
    "gae_lambda": 0.9,
    "clip_range": 0.2,
    "ent_coef": 0.01,
    "vf_coef": 1.0,
    "max_grad_norm": 0.5,
}
REWARD_KEYS = ("reward", "scoring", "reward_scale")  # of a config, for its env


class Spec(StoredRules):
    """What a set of weights is for. Each kind adds the shape of its network.

    A field that is added later needs a default, which is what the files stored without it mean.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)
    version: ClassVar[int] = 1  # a kind raises its own when the same weights would mean something else

    policy: str
    observe: Literal["table", "memory", "all"]
    rows: Literal[4, 5, 6, 7] = 7  # of the board that it trained on. It can play any
    wrapper: str | None = Field(None, pattern=IMPORT_PATH)  # a user's, around each game
    wrapper_kwargs: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def trained_for(self) -> tuple[Rules, ...]:
        """Starting with `rules`."""
        return (self.rules,)

    @property
    def shape(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude=set(Spec.model_fields))


class MixedSpec(Spec):
    """For a kind that can train on several settings at once."""

    mix: tuple[RulesKey, ...] = ()  # the settings that it trains on, each as often as it is listed

    @property
    def trained_for(self) -> tuple[Rules, ...]:
        return tuple(dict.fromkeys([self.rules, *(rules for key, rules in RULES_BY_KEY.items() if key in self.mix)]))

    @property
    def shape(self) -> dict[str, Any]:
        return {key: value for key, value in super().shape.items() if key != "mix"}


class MixKeys(Keys):
    """The config key that goes with a `MixedSpec`."""

    mix: Annotated[tuple[RulesKey, ...], For.ENV] = Field((), max_length=1000)

    def require_fit(self, spec: Spec) -> None:
        if self.mix and spec.rules.key not in self.mix:
            raise InputError(f"the config's own rules pick the best weights: mix must have {spec.rules.key}")


@dataclass(frozen=True)
class Kind:
    """One kind of network. Its functions import torch only when they are called, and `agent` never does."""

    spec: type[Spec]
    env: Callable[..., Any]  # (num_envs, **the env's options): the VecEnv that it trains on
    policy: Callable[..., tuple[Any, dict[str, Any]]]  # (spec): MaskablePPO's `policy` and `policy_kwargs`
    agent: Callable[[Any, dict[str, np.ndarray], str], Agent] | None = None  # (spec, tensors, name); None uses torch
    trainer: Callable[..., Any] | None = None  # a subclass of MaskablePPO, if `pyramid train` uses one
    rewards: tuple[str, ...] = ("win", "score", "cards")
    defaults: Mapping[str, Any] = field(default_factory=dict)  # where its config's differ from the usual
    keys: type[Keys] = Keys  # the config keys that only it takes. Each is passed to `env`, `policy` or `trainer`
    shape_of: Callable[[Any], dict[str, Any] | None] | None = None  # (a torch policy): its shape, if of this kind

    def keys_in(self, settings: Mapping[str, Any]) -> Keys:
        """Its own keys among a run's settings, with defaults for the rest."""
        return self.keys.model_validate({key: settings[key] for key in self.keys.model_fields if key in settings})


class NetworkOutput(NamedTuple):
    """A network's outputs for n positions."""

    scores: np.ndarray  # float[n, 46]: the moves' log probabilities, up to a constant; -inf unless a candidate
    values: np.ndarray  # float[n]: the chances of winning
    cards: np.ndarray | None = None  # float[n, 28]: the pyramid cards' chances of being removed


class NetworkAgent(PolicyAgent):
    """A trained network alone, always playing its most probable move. No move depends on the batch around it."""

    settings: Mapping[str, Any] = {}  # of its training, where known

    def __init__(self, spec: Spec, name: str) -> None:
        self.name, self.fair, self.trained_for = name, spec.observe != "all", spec.trained_for
        self.trained_rows = spec.rows

    def forward(self, states: np.ndarray) -> NetworkOutput:
        """The network's own outputs for STATE[n], which must be valid and unfinished. Estimates come from `predict`."""
        raise NotImplementedError

    def predict(self, states: np.ndarray) -> NetworkOutput:
        """`forward`, with its values as chances of winning, or NaN."""
        outputs = self.forward(states)
        return outputs._replace(values=win_chances(outputs.values, states, {**FOR_WINS, **self.settings}))

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        actions = only_candidates(views.states)
        if (choosing := actions < 0).any():
            actions[choosing] = self.forward(views.states[choosing]).scores.argmax(axis=1)
        return actions

    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        scores, values, cards = self.predict(views.states)
        return BatchAdvice(scores.argmax(axis=1), softmax(scores), values, cards)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def require_shapes(tensors: Mapping[str, np.ndarray], shapes: Mapping[str, tuple[int, ...]]) -> None:
    for name in sorted({*tensors, *shapes}):
        if name not in tensors or tensors[name].shape != shapes.get(name):
            raise InputError(f"the weights do not fit the network that their JSON describes ({name})")
