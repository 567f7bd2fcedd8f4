"""The settings of a training run. The keys of a TOML config are the fields of `Config`."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pyramid_agents.sources import DEVICES
from pyramid_agents.weights import Spec
from pyramid_env import InputError, Rules
from pyramid_env.files import as_text

MAX_CONFIG = 2**20
MAX_ROLLOUT = 2**20
DEFAULT_MINUTES = 5.0
_AS_TYPED = str.maketrans("“”\u00a0", '"" ', "\x1a")  # what word processors and old editors put in
_PACKAGE = Path(__file__).parent.parent
SHIPPED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"  # wheel, checkout

Share = Annotated[float, Field(ge=0, le=1)]
Model = TypeVar("Model", bound=BaseModel)


class Diverged(InputError):
    """These settings made the loss blow up."""


class Config(BaseModel):
    """The defaults are tuned for the move scorer on a laptop's CPU."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format: Literal[1] = 1
    stock: Literal["face-up", "face-down"] = "face-up"
    redeals: int | None = Field(None, ge=0, le=2)  # by default 2 face-up and 1 face-down
    seed: int = Field(0, ge=0, lt=2**32)

    # The length of the run: one of the two, or five minutes. Steps are rounded up to whole rollouts.
    steps: int | None = Field(None, gt=0)
    minutes: float | None = Field(None, gt=0)

    policy: Literal["scorer", "mlp"] = "scorer"  # the move scorer, or SB3's MlpPolicy on the plain env
    observe: Literal["table", "memory", "all"] = "memory"
    reward: Literal["win", "score", "cards"] = "win"
    hidden: tuple[Annotated[int, Field(gt=0, le=4096)], ...] = Field((64, 32), max_length=8)  # layer widths
    features: tuple[Literal["deadlock", "timing"], ...] = ("deadlock", "timing")  # the scorer's deductions
    start_from: str | None = None  # a run folder, or shipped weights such as "face-up-2"

    num_envs: int = Field(512, gt=0)
    learning_rate: float = Field(3e-3, gt=0)
    anneal: bool = True  # whether the learning rate falls in a straight line to 0
    # These are MaskablePPO's own arguments.
    n_steps: int = Field(16, gt=0)
    batch_size: int = Field(1024, gt=1)
    n_epochs: int = Field(1, gt=0)
    gamma: Share = 1.0
    gae_lambda: Share = 0.9
    clip_range: float = Field(0.2, gt=0)
    ent_coef: float = Field(0.01, ge=0)
    vf_coef: float = Field(1.0, ge=0)
    max_grad_norm: float = Field(0.5, gt=0)

    validation_deals: int = Field(1000, gt=0, le=10**6)
    validations: int = Field(6, gt=0)  # evenly spaced, besides the one before the first step
    threads: int = Field(2, gt=0, le=256)
    device: str = Field("cpu", pattern=DEVICES)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        rollout = self.num_envs * self.n_steps
        if self.steps is not None and self.minutes is not None:
            raise ValueError("give steps or minutes, not both")
        if not 2 <= rollout <= MAX_ROLLOUT:
            raise ValueError(f"num_envs * n_steps must lie between 2 and {MAX_ROLLOUT}, not {rollout}")
        if rollout % self.batch_size == 1:
            raise ValueError(
                f"a rollout of {rollout} leaves a last minibatch of one, which gives NaN: change batch_size"
            )
        if self.policy == "scorer" and (self.observe == "table" or self.reward != "win"):
            raise ValueError(
                'the scorer needs reward "win" and observe "memory" or "all": set policy = "mlp" for others'
            )
        return self

    @property
    def rules(self) -> Rules:
        return Rules(self.stock, self.redeals)

    @property
    def spec(self) -> Spec:
        shape = self.model_dump(include=set(Spec.model_fields))
        features = self.features if self.policy == "scorer" else ()
        return Spec.model_validate(shape | {"redeals": self.rules.redeals, "features": features})

    def changed(self, changes: Mapping[str, Any], origin: str = "") -> "Config":
        """A copy with other values. A new length replaces the old, and a new `stock` brings its own redeals."""
        values = self.model_dump()
        if "steps" in changes or "minutes" in changes:
            values |= {"steps": None, "minutes": None}
        if changes.get("stock", self.stock) != self.stock:
            values["redeals"] = None
        return checked(Config, values | dict(changes), origin)

    def resolved(self) -> "Config":
        """With nothing left to a default that a later release might change."""
        length = {} if self.steps or self.minutes else {"minutes": DEFAULT_MINUTES}
        return self.changed({"redeals": self.rules.redeals, **length})


def load_config(source: str | Path | None = None, **changes: Any) -> Config:
    """The config in a TOML file, or a shipped one by name, or the defaults; with `changes` on top."""
    values = {} if source is None else read_toml(source)
    if "sweep" in values:
        raise InputError(f"{source} has a [sweep] table: run it with pyramid sweep")
    return checked(Config, values, f"{source}: ").changed(changes)


def read_toml(source: str | Path) -> dict[str, Any]:
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = Path(source) if Path(source).is_file() else shipped.get(str(source).removesuffix(".toml"), Path(source))
    try:
        with path.open("rb") as file, as_text(file) as text:
            content = text.read(MAX_CONFIG + 1)
        if len(content) > MAX_CONFIG:
            raise InputError(f"{source} is larger than the limit of 1 MiB for a config")
        return tomllib.loads(content.translate(_AS_TYPED))
    except FileNotFoundError:
        raise InputError(f"no config {source}: give a TOML file, or one of {', '.join(shipped)}") from None
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}") from None


def checked(kind: type[Model], values: Mapping[str, Any], origin: str = "") -> Model:
    """`kind(**values)`, with the first fault as one line that suggests the cure."""
    for key, value in values.items():
        field = kind.model_fields.get(key)
        if field is None:
            raise InputError(f"{origin}unknown key {key!r}. {_suggestion(key, list(kind.model_fields))}")
        if isinstance(value, bool) and field.annotation is not bool:
            raise InputError(f"{origin}{key} cannot be {str(value).lower()}")
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    message = fault["msg"].removeprefix("Value error, ")
    if not fault["loc"]:
        raise InputError(f"{origin}{message}")
    choices = fault.get("ctx", {}).get("expected", "").split("'")[1::2]
    hint = f". {_suggestion(str(fault['input']), choices)}" if choices else ""
    where = ".".join(map(str, fault["loc"][:2]))
    raise InputError(f"{origin}{where} = {fault['input']!r}: {message[0].lower()}{message[1:]}{hint}")


def _suggestion(word: str, known: list[str]) -> str:
    word = {"lr": "learning_rate", "n_envs": "num_envs", "net_arch": "hidden"}.get(word, word.lower())
    close = difflib.get_close_matches(word, known, 1) or [name for name in known if name in word]
    return f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(known)}"
