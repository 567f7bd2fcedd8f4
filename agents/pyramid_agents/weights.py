"""Stored weights: NAME.safetensors, and NAME.json that says what they are for. Loading them runs no code."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from pyramid_agents.networks.scorer.features import FEATURE_VERSION
from pyramid_env import InputError, Rules
from pyramid_env.files import write_atomic

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights"


class Spec(BaseModel):
    """What a set of weights is for, and the shape of its network."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    stock: Literal["face-up", "face-down"]
    redeals: Literal[0, 1, 2]
    policy: Literal["scorer", "mlp"]
    observe: Literal["table", "memory", "all"]
    hidden: tuple[PositiveInt, ...]
    features: tuple[Literal["deadlock", "timing"], ...]

    @property
    def rules(self) -> Rules:
        return Rules(self.stock, self.redeals)


@dataclass(frozen=True)
class Weights:
    spec: Spec
    tensors: dict[str, np.ndarray]  # the policy's `state_dict`
    history: Sequence[dict[str, float]] = ()  # its run's validations: steps, seconds, win_rate, share_of_winnable

    def save(self, path: str | Path) -> None:
        """The JSON never changes during a run, so each later save is one atomic write."""
        about = {"format": FORMAT, "feature_version": FEATURE_VERSION, **self.spec.model_dump()}
        write_atomic(Path(path).with_suffix(".json"), json.dumps(about, indent=2) + "\n")
        notes = {"spec": self.spec.model_dump(), "history": list(self.history)}
        save_tensors(Path(path).with_suffix(".safetensors"), self.tensors, notes)

    @classmethod
    def load(cls, source: str | Path = "ppo", rules: Rules | None = None) -> Self:
        """From "ppo" (the shipped weights for `rules`), a run folder (its best weights) or a weights file."""
        path = SHIPPED / (rules or Rules()).key if source == "ppo" else Path(source)
        if path.suffix in (".zip", ".pt", ".pth", ".pkl") and path.is_file():
            raise InputError(f"loading {source} can run code: if you trust it, load it yourself and pass the model")
        path = path / "best" if path.is_dir() else path
        spec = _read_spec(path.with_suffix(".json"))
        if rules is not None and spec.rules != rules:
            raise InputError(f"the weights in {source} were trained for {spec.rules}, not for {rules}")
        tensors, notes = load_tensors(path.with_suffix(".safetensors"))
        if notes.get("spec") != spec.model_dump(mode="json"):
            raise InputError(f"{path.with_suffix('.json')} does not describe the weights in the file beside it")
        return cls(spec, tensors, notes["history"])


def save_tensors(path: Path, tensors: dict[str, np.ndarray], notes: dict) -> None:
    """Write arrays and JSON notes as one file, with a checksum."""
    text = json.dumps(notes)
    about = {"format": FORMAT, "notes": text, "sha256": _checksum(tensors, text)}
    write_atomic(path, safetensors.numpy.save(tensors, {"pyramid": json.dumps(about)}))


def load_tensors(path: Path) -> tuple[dict[str, np.ndarray], dict]:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()["pyramid"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version, text, checksum = about["format"], about["notes"], about["sha256"]
    except FileNotFoundError:
        raise InputError(f"{path} is missing") from None
    except (OSError, safetensors.SafetensorError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not one of our weight files ({error})") from None
    _require_format(path, version)
    if checksum != _checksum(tensors, str(text)):
        raise InputError(f"{path} is damaged: its checksum does not match")
    return tensors, json.loads(text)


def _checksum(tensors: dict[str, np.ndarray], notes: str) -> str:
    digest = hashlib.sha256(notes.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name}{tensor.dtype}{tensor.shape}".encode() + tensor.tobytes())
    return digest.hexdigest()


def _require_format(path: Path, version: object) -> None:
    if version != FORMAT:
        raise InputError(f"{path} has format {version!r}, and this release reads format {FORMAT}")


def _read_spec(path: Path) -> Spec:
    try:
        about = json.loads(path.read_bytes())
        version, features = about.pop("format"), about.pop("feature_version")
    except FileNotFoundError:
        raise InputError(f"no weights there: {path} is missing") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged, or does not describe weights ({error!r})") from None
    _require_format(path, version)
    try:
        spec = Spec.model_validate(about)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path} is damaged: {first['loc'][0]}: {first['msg']}") from None
    if spec.policy == "scorer" and features != FEATURE_VERSION:
        raise InputError(f"{path} needs feature version {features!r}, and this release has version {FEATURE_VERSION}")
    return spec
