"""Stored weights: NAME.safetensors, and NAME.json that says what they are for. Loading them runs no code."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import ValidationError

from pyramid_agents.base import require_trained
from pyramid_agents.networks import KINDS, is_own, kind_of
from pyramid_agents.networks.base import Kind, Spec
from pyramid_agents.networks.own import OwnClasses, require_trusted
from pyramid_env import InputError, Rules
from pyramid_env.support.files import write_atomic

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "weights"
FINE_TUNING_RATE, _SMALL_NETWORK = 2e-4, 100_000  # a learning rate, and the largest network that it is safe for


@dataclass(frozen=True)
class Weights:
    spec: Spec
    tensors: dict[str, np.ndarray]  # the policy's `state_dict`
    history: Sequence[dict[str, float]] = ()  # its run's validations: steps, seconds, share_of_winnable and more
    settings: Mapping[str, Any] = field(default_factory=dict)  # the keys of its run's config that a model takes
    own: OwnClasses | None = None  # a user's policy and wrapper, once the caller has named them. Never stored

    @property
    def kind(self) -> Kind:
        return kind_of(self.spec.policy, self.own)

    @property
    def trained_with(self) -> dict[str, Any]:
        """What their values mean. A wrapper may shape the reward, and the scorer's games always end at a deadlock."""
        return {"shaped": bool(self.spec.wrapper), "end_at_deadlock": self.spec.policy == "scorer", **self.settings}

    @property
    def steps(self) -> int | None:
        """The step count of their run at its last validation; None if they come from no run."""
        return int(self.history[-1]["steps"]) if self.history else None

    @property
    def fine_tuning_rate(self) -> float:
        """A learning rate that keeps what they have learnt. A step moves every weight, so more weights need a lower."""
        size = sum(tensor.size for tensor in self.tensors.values())
        return float(f"{FINE_TUNING_RATE * _SMALL_NETWORK / max(size, _SMALL_NETWORK):.0e}")

    def trusted(self, named: Any, source: Any) -> Self:
        """These weights, ready to play. A user's own classes must be `named`, or in the `Run` that `source` is."""
        allowed = [named, getattr(source, "policy", None), getattr(source, "wrapper", None)]
        return replace(self, own=require_trusted(dict(self.spec), allowed, os.fspath(source)))

    def for_rules(self, rules: Rules | None, name: str) -> Self:
        """These weights with `rules` as their own, if they were trained for them."""
        if rules is None:
            return self
        require_trained(f"the weights in {name} were", self.spec.trained_for, rules)
        return self.with_rules(rules)

    def with_rules(self, rules: Rules) -> Self:
        """These weights with `rules` as their own, even if they were not trained for them."""
        return replace(self, spec=self.spec.model_copy(update=rules.fields))

    def save(self, path: str | Path) -> None:
        """The JSON never changes during a run, so each later save is one atomic write."""
        header = {"format": FORMAT, "feature_version": self.spec.version, **self.spec.model_dump()}
        write_atomic(Path(path).with_suffix(".json"), json.dumps(header, indent=2) + "\n")
        notes = {"spec": self.spec.model_dump(), "history": list(self.history), "settings": dict(self.settings)}
        save_tensors(Path(path).with_suffix(".safetensors"), self.tensors, notes)

    @classmethod
    def load(cls, source: str | Path) -> Self:
        """From a run folder (its best weights) or either file of the pair."""
        path = Path(source)
        if path.suffix in (".zip", ".pt", ".pth", ".pkl") and path.is_file():
            raise InputError(
                f"loading {source} can run code. If you trust it, put these two lines in mine.py, and give mine:model "
                f"as the AGENT: `from sb3_contrib import MaskablePPO` and `model = MaskablePPO.load({str(path)!r})`"
            )
        path = (path / "best" if path.is_dir() else path).with_suffix(".json")
        spec = _read_spec(path)
        tensors, notes = load_tensors(path.with_suffix(".safetensors"))
        if _spec_of(notes.get("spec"), path.with_suffix(".safetensors")) != spec:
            raise InputError(f"{path} does not describe the weights in the file beside it")
        return cls(spec, tensors, notes["history"], notes.get("settings", {}))


def save_tensors(path: Path, tensors: dict[str, np.ndarray], notes: dict) -> None:
    """Write arrays and JSON notes as one file, with a checksum."""
    text = json.dumps(notes)
    header = {"format": FORMAT, "notes": text, "sha256": _checksum(tensors, text)}
    write_atomic(path, safetensors.numpy.save(tensors, {"pyramid": json.dumps(header)}))


def load_tensors(path: Path) -> tuple[dict[str, np.ndarray], dict]:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["pyramid"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version, text, checksum = header["format"], header["notes"], header["sha256"]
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
        header = json.loads(path.read_bytes())
        version, features = header.pop("format"), header.pop("feature_version")
    except FileNotFoundError:
        raise InputError(f"no weights there: {path} is missing") from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged, or does not describe weights ({error!r})") from None
    _require_format(path, version)
    spec = _spec_of(header, path)
    if features != spec.version:
        raise InputError(f"{path} needs feature version {features!r}, and this release has version {spec.version}")
    return spec


def _spec_of(header: Any, path: Path) -> Spec:
    policy = header.get("policy") if isinstance(header, dict) else None
    if not isinstance(policy, str) or not (policy in KINDS or is_own(policy)):
        raise InputError(f"{path} is for a network of the kind {policy!r}, and this release has {', '.join(KINDS)}")
    try:
        return kind_of(policy).spec.model_validate(header)
    except ValidationError as error:
        first = error.errors()[0]
        cause = "is from a newer release" if first["type"] == "extra_forbidden" else "is damaged"
        raise InputError(f"{path} {cause}: {first['loc'][0]}: {first['msg']}") from None
