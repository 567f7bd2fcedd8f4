"""What a sweep is to run: a config with a `[sweep]` table, stored as sweep.toml in the sweep's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, model_validator

from pyramid_agents.networks.own import is_own, require_trusted
from pyramid_env import InputError
from pyramid_env.game.rules import FIELDS
from pyramid_env.support.files import require_new_name, write_atomic
from pyramid_experiments.runs.checking import checked
from pyramid_experiments.runs.config import Config, resolve_config
from pyramid_experiments.runs.config_file import read_stored, read_toml, was_stored


class Range(BaseModel):
    """The numbers from `low` to `high`; whole ones if both are."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    low: int | float
    high: int | float
    log: bool = False

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high or (self.log and self.low <= 0):
            raise ValueError("a range needs low <= high, and low > 0 if log is true")
        return self


class Sweep(BaseModel):
    """The `[sweep]` table."""

    model_config = ConfigDict(extra="forbid")

    seeds: int = Field(3, gt=0, le=1000)  # counted up from the config's seed
    variants: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], dict[str, Any]] = {}  # changes to the config, by name
    # These two are worked out when the sweep is made: all the changes that a variant brings, and that a policy does.
    resolved: dict[str, dict[str, Any]] = {}
    policy_defaults: dict[str, dict[str, Any]] = {}

    trials: int | None = Field(None, gt=0, le=10_000)  # if set, an Optuna search takes the place of seeds and variants
    together: int = Field(4, gt=0)  # trials that run side by side
    space: dict[str, Range | Annotated[list, Field(min_length=1)]] = {
        "learning_rate": Range(low=3e-4, high=1e-2, log=True),
        "ent_coef": Range(low=1e-3, high=5e-2, log=True),
        "gae_lambda": Range(low=0.7, high=1.0),
    }

    def choices(self, key: str) -> list[str]:
        """The values of a key that its variants and trials pick."""
        tried = self.space.get(key)
        varied = (changes[key] for changes in (*self.variants.values(), *self.resolved.values()) if key in changes)
        return list(map(str, [*varied, *(tried if isinstance(tried, list) else ())]))


@dataclass(frozen=True)
class Plan:
    config: Config
    sweep: Sweep

    @classmethod
    def load(
        cls, source: str | Path | None, changes: dict, sweep_changes: dict, policies: Any = None, wrappers: Any = None
    ) -> Self:
        """Every run that the plan could make is checked here, before any has started.

        The caller names `policies` and `wrappers`. One that the config does not have is the one to train.
        """
        values, origin = ({}, "") if source is None else (read_toml(source), f"{source}: ")
        plan = cls._of(dict(values), origin, changes, sweep_changes)
        for key, named in (("policy", policies), ("wrapper", wrappers)):
            if unused := [each for each in named or () if each not in plan.classes(key)]:
                plan = cls._of(dict(values), origin, changes := changes | {key: unused[0]}, sweep_changes)
        for name in plan.sweep.variants:
            require_new_name(name, plan.sweep.variants)
        if source is not None and was_stored(source, values):
            return plan.trusted([policies, wrappers, changes.get("policy"), changes.get("wrapper")], source)
        return plan

    @classmethod
    def _of(cls, values: dict[str, Any], origin: str, changes: dict[str, Any], sweep_changes: dict[str, Any]) -> Self:
        table = values.pop("sweep", {})
        if not isinstance(table, dict):
            raise InputError(f"{origin}sweep must be a table, written [sweep]")
        if "seeds" in sweep_changes:
            table.pop("trials", None)
        sweep = checked(Sweep, table | sweep_changes, origin)
        alike = {"policy": "mlp"} if sweep.choices("wrapper") and "start_from" not in values | changes else {}
        layers = {"threads": 1} | alike | values, changes  # the variants without a wrapper get the same network
        config = resolve_config(*layers, origin=origin)

        def resolved(own: dict[str, Any], where: str, name: str = "") -> dict[str, Any]:
            """Changes to the resolved config that give what `train` makes of the layers and these."""
            stored = sweep.resolved.get(name) or sweep.policy_defaults.get(str(own.get("policy")), {})
            try:
                found = resolve_config(layers[0], stored, changes, own).stored
            except InputError as error:
                raise InputError(f"{where}{error}") from None
            rules = FIELDS if found["stock"] != config.rules.stock else ()
            return {key: each for key, each in found.items() if key in (*own, *rules) or config.stored.get(key) != each}

        variants = {name: resolved(variant, f"variant {name}: ", name) for name, variant in sweep.variants.items()}
        tried = (str(policy) for policy in sweep.choices("policy") if sweep.trials and policy != config.policy)
        defaults = {policy: resolved({"policy": policy}, f"{origin}sweep.space: ") for policy in tried}
        plan = cls(config, sweep.model_copy(update={"resolved": variants, "policy_defaults": defaults}))
        if plan.sweep.trials is None:
            plan.runs()
            return plan
        for key, choices in plan.sweep.space.items():
            for value in (choices.low, choices.high) if isinstance(choices, Range) else choices:
                plan.config_with({key: value}, f"{origin}sweep.space: ")
        return plan

    @classmethod
    def stored(cls, folder: Path, sweep_changes: dict[str, Any], named: Any = None) -> Self:
        path = folder / "sweep.toml"
        if not path.is_file():
            raise InputError(f"{folder} is not a sweep's folder: it has no sweep.toml")
        values = read_stored(path)
        if not isinstance(table := values.get("sweep"), dict) or not {"seeds", "variants", "space"} <= table.keys():
            raise InputError(f"{path} is damaged: its [sweep] table is incomplete")
        return cls._of(values, f"{path}: ", {}, sweep_changes).trusted(named, folder)

    def classes(self, key: str) -> list[str]:
        """The users' classes that its runs import, as their "policy" or their "wrapper"."""
        return list(filter(is_own, dict.fromkeys([getattr(self.config, key), *self.sweep.choices(key)])))

    def require_tools(self) -> None:
        """Refuse what this machine could not train."""
        tried = ({key: choice} for key, each in self.sweep.space.items() if isinstance(each, list) for choice in each)
        configs = (self.config, *map(self.config_with, tried)) if self.sweep.trials else self.runs().values()
        for config in {repr(config.stored | {"seed": 0}): config for config in configs}.values():
            config.own_keys.require_tools(config.device)
            if config.deals and not config.wrapper and not is_own(config.policy):
                from pyramid_agents.storage.models import make_env  # torch takes seconds to load

                make_env(config.spec, config.num_envs, **config.env_keys)  # it refuses deals that it cannot use

    def config_with(self, changes: dict[str, Any], origin: str = "") -> Config:
        """That of a variant or a trial."""
        try:
            return self.config.changed(self.sweep.policy_defaults.get(str(changes.get("policy")), {}) | changes)
        except InputError as error:
            raise InputError(f"{origin}{error}") from None

    def trusted(self, named: Any, source: Any) -> Self:
        for key in ("policy", "wrapper"):
            for path in self.classes(key):
                require_trusted({key: path}, named, str(source))
        return self

    def save(self, folder: Path) -> None:
        tables = self.config.stored | {"sweep": self.sweep.model_dump(exclude_none=True)}
        write_atomic(folder / "sweep.toml", tomli_w.dumps(tables))

    def runs(self) -> dict[str, Config]:
        """Without Optuna: each variant with each seed, by the name of its folder."""
        runs = {}
        for name, changes in (self.sweep.resolved or {"": {}}).items():
            variant = self.config_with(changes, f"variant {name}: ")
            for seed in range(variant.seed, variant.seed + self.sweep.seeds):
                runs[f"{name}-seed-{seed}".lstrip("-")] = variant.changed({"seed": seed})
        return runs
