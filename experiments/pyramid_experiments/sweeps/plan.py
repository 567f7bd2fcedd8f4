"""What a sweep is to run: a config with a `[sweep]` table, stored as sweep.toml in the sweep's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, model_validator

from pyramid_agents.networks import is_own
from pyramid_agents.networks.own import consent_to
from pyramid_env import InputError
from pyramid_env.files import write_atomic
from pyramid_experiments.runs.checking import checked
from pyramid_experiments.runs.config import Config
from pyramid_experiments.runs.config_file import read_stored, read_toml, was_stored


class Span(BaseModel):
    """The numbers from `low` to `high`; whole ones if both are."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    low: int | float
    high: int | float
    log: bool = False

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high or (self.log and self.low <= 0):
            raise ValueError("a span needs low <= high, and low > 0 if it is log")
        return self


class Sweep(BaseModel):
    """The `[sweep]` table."""

    model_config = ConfigDict(extra="forbid")

    seeds: int = Field(3, gt=0, le=1000)  # counted up from the config's seed
    variants: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], dict[str, Any]] = {}  # changes to the config, by name

    trials: int | None = Field(None, gt=0, le=10_000)  # if set, an Optuna search takes the place of seeds and variants
    together: int = Field(4, gt=0)  # trials that run side by side
    space: dict[str, Span | Annotated[list, Field(min_length=1)]] = {
        "learning_rate": Span(low=3e-4, high=1e-2, log=True),
        "ent_coef": Span(low=1e-3, high=5e-2, log=True),
        "gae_lambda": Span(low=0.7, high=1.0),
    }


@dataclass(frozen=True)
class Plan:
    config: Config
    sweep: Sweep

    @classmethod
    def load(
        cls, source: str | Path | None, changes: dict[str, Any], sweep_changes: dict[str, Any], named: Any = None
    ) -> Self:
        """Every run that the plan could make is checked here, before any has started.

        `named` lists the policies that the caller names. One that the config does not have is the one to train.
        """
        values, origin = ({}, "") if source is None else (read_toml(source), f"{source}: ")
        plan = cls._of(dict(values), origin, changes, sweep_changes)
        if was_stored(values):
            return plan.trusted([named, changes.get("policy")], source)
        if unused := [policy for policy in named or () if policy not in plan.policies]:
            return cls._of(values, origin, changes | {"policy": unused[0]}, sweep_changes)
        return plan

    @classmethod
    def _of(cls, values: dict[str, Any], origin: str, changes: dict[str, Any], sweep_changes: dict[str, Any]) -> Self:
        table = values.pop("sweep", {})
        if not isinstance(table, dict):
            raise InputError(f"{origin}sweep must be a table, written [sweep]")
        if "seeds" in sweep_changes:
            table.pop("trials", None)
        config = checked(Config, {"threads": 1} | values, origin).changed(changes).resolved()
        plan = cls(config, checked(Sweep, table | sweep_changes, origin))
        if plan.sweep.trials is None:
            plan.runs()
            return plan
        for key, choices in plan.sweep.space.items():
            for value in (choices.low, choices.high) if isinstance(choices, Span) else choices:
                config.changed({key: value}, f"{origin}sweep.space: ")
        return plan

    @classmethod
    def stored(cls, folder: Path, sweep_changes: dict[str, Any], named: Any = None) -> Self:
        path = folder / "sweep.toml"
        if not path.is_file():
            raise InputError(f"{folder} is not a sweep's folder: it has no sweep.toml")
        values = read_stored(path)
        if not isinstance(table := values.get("sweep"), dict) or not {"seeds", "variants", "space"} <= table.keys():
            raise InputError(f"{path} is damaged: its [sweep] table is not whole")
        return cls._of(values, f"{path}: ", {}, sweep_changes).trusted(named, folder)

    @property
    def policies(self) -> list[str]:
        """The users' classes that its runs import."""
        varied = [changes.get("policy") for changes in self.sweep.variants.values()]
        choices = self.sweep.space.get("policy")
        listed = [self.config.policy, *varied, *(choices if isinstance(choices, list) else ())]
        return list(dict.fromkeys(str(policy) for policy in listed if is_own(policy)))

    def trusted(self, named: Any, source: Any) -> Self:
        for policy in self.policies:
            consent_to(policy, named, str(source))
        return self

    def save(self, folder: Path) -> None:
        tables = self.config.model_dump(exclude_none=True) | {"sweep": self.sweep.model_dump(exclude_none=True)}
        write_atomic(folder / "sweep.toml", tomli_w.dumps(tables))

    def runs(self) -> dict[str, Config]:
        """Without Optuna: each variant with each seed, by the name of its folder."""
        runs = {}
        for name, changes in (self.sweep.variants or {"": {}}).items():
            variant = self.config.changed(changes, f"variant {name}: ")
            for seed in range(variant.seed, variant.seed + self.sweep.seeds):
                runs[f"{name}-seed-{seed}".lstrip("-")] = variant.changed({"seed": seed})
        return runs
