"""The settings of a training run. The keys of a TOML config are the fields of `Config`, and its kind's own."""

import json
import os
import re
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, field_validator, model_validator

from pyramid_agents.importing import path_of
from pyramid_agents.networks import KINDS, is_own, kind_of
from pyramid_agents.networks.base import PPO_DEFAULTS, REWARD_KEYS, Spec, Width
from pyramid_agents.networks.envs import plain_env
from pyramid_agents.networks.keys import For, Keys
from pyramid_agents.networks.own import require_trusted
from pyramid_agents.sources import DEVICES
from pyramid_env import InputError
from pyramid_env.game.stored_rules import StoredRules
from pyramid_experiments.runs.checking import checked, suggestion, unknown_key
from pyramid_experiments.runs.config_file import read_toml, was_stored
from pyramid_experiments.runs.deals import DealsKey, rules_of_deals, stored_deals, stored_validation_deals
from pyramid_experiments.runs.start_from import with_inherited_keys

MAX_ROLLOUT = 2**20
DEFAULT_MINUTES = 5.0
# These bring a good game's return near 1. A stored "auto" means them, so they never change.
_SCORE_SCALES = {"standard": 1 / 250, "timed": 1 / 5000, "microsoft": 1 / 1250}

_LENGTHS = {"steps", "minutes"}
_RESOLVED = {"format", "stock", "redeals", "policy", "hidden", "learning_rate"}  # every stored config has these
Proportion = Annotated[float, Field(ge=0, le=1)]


class Diverged(InputError):
    """These settings made the loss blow up."""


class Config(StoredRules):
    """`resolve_config` makes one. The defaults are tuned for a laptop's CPU. A kind of network can have its own.

    The keys that only some kinds take are the model's extras. The kind's `Keys` checks its own, and the rest are None.
    """

    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)

    format: Literal[1] = 1
    rows: int = Field(7, ge=4, le=7)  # fewer than 7 is a small board
    seed: int = Field(0, ge=0, lt=2**32)

    # The length of the run: one of the two, or five minutes. Steps are rounded up to whole rollouts.
    steps: int | None = Field(None, gt=0)
    minutes: float | None = Field(None, gt=0)

    policy: str = "scorer"  # one of KINDS, or a user's module:Class
    observe: Literal["table", "memory", "all"] = "memory"
    reward: Literal["win", "score", "cards"] = "win"
    scoring: Literal["timed", "standard", "microsoft"] = "timed"
    reward_scale: Annotated[float, Field(gt=0)] | Literal["auto"] = "auto"
    best_by: Literal["auto", "win_rate", "mean_score"] = "auto"
    deals: DealsKey | None = None  # by default the whole training range
    hidden: tuple[Width, ...] = Field((64, 32), max_length=8)  # layer widths
    features: tuple[Literal["deadlock", "timing"], ...] = ("deadlock", "timing")  # the scorer's deductions
    policy_kwargs: dict[str, Any] | None = None  # the rest of the network's shape
    wrapper: str | None = None  # a user's Gymnasium wrapper, as module:Class
    wrapper_kwargs: dict[str, Any] | None = None
    start_from: str | None = None  # a run folder, or shipped weights such as "ppo" or "face-up-2"

    num_envs: int = Field(512, gt=0)
    anneal: bool = True  # whether the learning rate falls in a straight line to 0
    hold: float = Field(0, ge=0, lt=1)  # the part of the run before it starts to fall
    warmup: int = Field(1, gt=0)  # the rollouts over which it first rises
    ent_coef_end: float | None = Field(None, ge=0)  # `ent_coef` moves to this in a straight line
    # These are MaskablePPO's own arguments.
    learning_rate: float = Field(PPO_DEFAULTS["learning_rate"], gt=0)
    n_steps: int = Field(PPO_DEFAULTS["n_steps"], gt=0)
    batch_size: int = Field(PPO_DEFAULTS["batch_size"], gt=1)
    n_epochs: int = Field(PPO_DEFAULTS["n_epochs"], gt=0)
    gamma: Proportion = PPO_DEFAULTS["gamma"]
    gae_lambda: Proportion = PPO_DEFAULTS["gae_lambda"]
    clip_range: float = Field(PPO_DEFAULTS["clip_range"], gt=0)
    ent_coef: float = Field(PPO_DEFAULTS["ent_coef"], ge=0)
    vf_coef: float = Field(PPO_DEFAULTS["vf_coef"], ge=0)
    max_grad_norm: float = Field(PPO_DEFAULTS["max_grad_norm"], gt=0)

    validation_deals: int | DealsKey = 1000  # so many from the validation range, or a set as in `deals`
    validations: int = Field(6, gt=0)  # evenly spaced, besides the one before the first step
    threads: int = Field(2, gt=0, le=256)
    device: str = Field("cpu", pattern=DEVICES)

    @field_validator("policy", mode="before")
    @classmethod
    def _known_policy(cls, policy: Any) -> Any:
        if not is_own(policy := path_of(policy)) and policy not in tuple(KINDS):
            hint = suggestion(str(policy), list(KINDS))
            raise ValueError(f"give a kind of network, or your own as module:Class. {hint}")
        return policy

    @field_validator("wrapper", mode="before")
    @classmethod
    def _named_wrapper(cls, wrapper: Any) -> Any:
        if wrapper is not None and not is_own(wrapper := path_of(wrapper)):
            raise ValueError("give a Gymnasium wrapper class, or module:Class. Its arguments go in wrapper_kwargs")
        return wrapper

    @field_validator("policy_kwargs", "wrapper_kwargs")
    @classmethod
    def _storable(cls, values: dict[str, Any] | None) -> Any:
        try:
            tomli_w.dumps(values or {})
            return json.loads(json.dumps(values))
        except TypeError:
            raise ValueError("only plain data is stored: set classes and functions in your class's __init__") from None

    @field_validator("start_from", mode="before")
    @classmethod
    def _path_as_text(cls, source: Any) -> Any:
        return os.fspath(source) if isinstance(source, os.PathLike) else source

    _stored_deals = field_validator("deals", mode="before")(stored_deals)
    _stored_validation_deals = field_validator("validation_deals", mode="before")(stored_validation_deals)

    @model_validator(mode="after")
    def _check_own_keys(self) -> Self:
        kind, extras = kind_of(self.policy), self.model_extra or {}
        of_any_kind = [key for each in KINDS.values() for key in each.keys.model_fields]
        for key, value in extras.items():
            if key not in of_any_kind:
                raise ValueError(unknown_key(key, [*Config.model_fields, *of_any_kind]))
            if value is not None and key not in kind.keys.model_fields:
                raise ValueError(f"policy {self.policy} takes no {key}")
        for key in kind.keys.model_fields.keys() & Config.model_fields.keys():
            raise ValueError(f"the kind {self.policy} cannot have a key {key} of its own, since every config has one")
        own = checked(kind.keys, {key: value for key, value in extras.items() if value is not None})
        object.__setattr__(self, "__pydantic_extra__", dict.fromkeys(of_any_kind) | own.model_dump())
        return self

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        kind, rollout = kind_of(self.policy), self.num_envs * self.n_steps
        if self.steps is not None and self.minutes is not None:
            raise ValueError("give steps or minutes, not both")
        if not 2 <= rollout <= MAX_ROLLOUT:
            raise ValueError(f"num_envs * n_steps must lie between 2 and {MAX_ROLLOUT}, not {rollout}")
        if rollout % self.batch_size == 1:
            raise ValueError(f"a rollout of {rollout} leaves a minibatch of one, which gives NaN: change batch_size")
        if self.reward not in kind.rewards or not _allows(kind.spec, "observe", self.observe):
            raise ValueError(
                f'policy {self.policy} takes no reward "{self.reward}" with observe "{self.observe}": '
                'set policy = "mlp" for any of them'
            )
        if self.wrapper and kind.env is not plain_env:
            raise ValueError(f'policy {self.policy} reads the cards itself, and takes no wrapper: set policy = "mlp"')
        if (self.wrapper and getattr(self, "mix", None)) or (self.wrapper_kwargs and not self.wrapper):
            raise ValueError("a wrapper cannot go with mix" if self.wrapper else "wrapper_kwargs needs a wrapper")
        for key, reason in (("features", "it is given no deductions"), ("hidden", "give it [policy_kwargs]")):
            if key not in kind.spec.model_fields and getattr(self, key) != Config.model_fields[key].default:
                raise ValueError(f"policy {self.policy} takes no {key}: {reason}")
        for key in () if is_own(self.policy) else (self.policy_kwargs or {}).keys() & self.key_names:
            raise ValueError(f"{key} belongs above [policy_kwargs], with the other keys")
        self.own_keys.require_fit(self.spec)
        return self

    @property
    def stored(self) -> dict[str, Any]:
        """Every key that has a value, as config.toml holds it."""
        return self.model_dump(mode="json", exclude_none=True)

    @property
    def own_keys(self) -> Keys:
        """Those of its kind of network."""
        return kind_of(self.policy).keys_in(self.model_extra or {})

    @property
    def key_names(self) -> set[str]:
        """The keys that this config can have. The rest of a network's shape goes in `policy_kwargs`."""
        return {*Config.model_fields, *kind_of(self.policy).keys.model_fields}

    @property
    def measure(self) -> str:
        """The validation figure that picks the best weights."""
        usual = "mean_score" if self.reward == "score" else "win_rate"
        return usual if self.best_by == "auto" else self.best_by

    @property
    def spec(self) -> Spec:
        kind = kind_of(self.policy).spec
        values = self.model_dump(include=set(kind.model_fields), exclude_none=True)
        if not _allows(kind, "features", self.features):
            del values["features"]
        shape = {} if is_own(self.policy) else self.policy_kwargs or {}
        return checked(kind, values | shape, f"policy {self.policy}: ")

    @property
    def model_keys(self) -> dict[str, Any]:
        """What a model takes from the config. Weights are stored with it, so that `load_model` can go on alike."""
        kind = kind_of(self.policy)
        keys = {*PPO_DEFAULTS, *kind.keys.model_fields, "num_envs"} - kind.spec.model_fields.keys()
        return self.model_dump(include=keys) | self._reward_keys

    @property
    def env_keys(self) -> dict[str, Any]:
        return self.own_keys.passed_to(For.ENV) | self._reward_keys | {"deals": self.deals}

    @property
    def _reward_keys(self) -> dict[str, Any]:
        usual = _SCORE_SCALES[self.scoring] if self.reward == "score" else 1.0
        scale = usual if self.reward_scale == "auto" else self.reward_scale
        return self.model_dump(include=set(REWARD_KEYS)) | {"reward_scale": scale}

    def changed(self, changes: Mapping[str, Any]) -> "Config":
        return resolve_config(self.stored, changes)


def _allows(kind: type[Spec], key: str, value: Any) -> bool:
    allowed: Any = kind.model_fields[key].annotation if key in kind.model_fields else Any
    try:
        TypeAdapter(allowed).validate_python(value)
    except ValidationError:
        return False
    return True


def resolve_config(*layers: Mapping[str, Any], origin: str = "") -> Config:
    """The config that these layers of keys give, with nothing left to a default that a later release might change.

    A later layer overrides an earlier one. What none sets comes from the inputs that they name (`deals`, then
    `start_from`), or else from the kind of network, or else from `Config`. `origin` names the first layer, for errors.
    """
    try:
        given: dict[str, Any] = reduce(_overridden, layers, {})
        if not given.keys() >= _RESOLVED:  # else it is a stored config, whose inputs may be gone
            given = with_inherited_keys(rules_of_deals(given) | given)
        policy = given.setdefault("policy", _usual_policy(given))
        defaults = KINDS[policy].defaults if policy in tuple(KINDS) else {}
        length = {} if given.keys() & _LENGTHS else {"minutes": DEFAULT_MINUTES}
        config = checked(Config, {**defaults, **length, **given})
    except InputError as error:
        overridden = any(re.search(rf"\b{re.escape(key)}\b", str(error)) for layer in layers[1:] for key in layer)
        raise InputError(("" if overridden else origin) + str(error)) from None
    shape = {key: value for key, value in config.spec.shape.items() if key not in config.key_names}
    return config.model_copy(update={"policy_kwargs": shape or config.policy_kwargs or None})


def _usual_policy(given: Mapping[str, Any]) -> str:
    """The first kind that can do what is asked."""
    if "wrapper" in given:
        return "mlp"
    return "cards" if given.get("win") == "all" or given.get("overlap") else "scorer"


def _overridden(values: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A new length replaces the old, a new `stock` brings its own redeals, and a new `policy` drops the old one's keys.

    `policy_kwargs` and `wrapper_kwargs` are added to, unless their class changes. None unsets a key.
    """
    changes, dropped = {key: path_of(value) for key, value in changes.items()}, set()
    if changes.keys() & _LENGTHS:
        dropped |= _LENGTHS
    if "stock" in values and changes.get("stock") not in (None, values["stock"]):
        dropped.add("redeals")
    if "policy" in values and changes.get("policy", old := values["policy"]) != old:
        dropped |= {"policy_kwargs", *(kind_of(old).keys.model_fields if is_own(old) or old in tuple(KINDS) else ())}
    if "wrapper" in values and changes.get("wrapper", values["wrapper"]) != values["wrapper"]:
        dropped.add("wrapper_kwargs")
    for key in {"policy_kwargs", "wrapper_kwargs"} - dropped:
        if all(isinstance(each.get(key), dict) for each in (values, changes)):
            changes[key] = values[key] | changes[key]
    merged = {key: value for key, value in values.items() if key not in dropped} | changes
    return {key: value for key, value in merged.items() if value is not None}


def load_config(source: str | Path | None = None, **changes: Any) -> Config:
    """The config in a TOML file, or a shipped one by name, or the defaults; with `changes` on top."""
    values = {} if source is None else read_toml(source)
    if "sweep" in values:
        raise InputError(f"{source} has a [sweep] table: run it with pyramid sweep")
    if source is not None and was_stored(source, values):
        require_trusted({key: values[key] for key in values if key not in changes}, None, str(source))
    return resolve_config(values, changes, origin="" if source is None else f"{source}: ")
