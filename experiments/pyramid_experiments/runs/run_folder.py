"""The files of one run. Each is written atomically, so a kill at any moment leaves a folder that can resume."""

import json
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

import filelock
import numpy as np
import tomli_w

from pyramid_agents.storage.weights import Weights, load_tensors, save_tensors
from pyramid_env import InputError
from pyramid_env.support.errors import reporting_os_errors
from pyramid_env.support.files import write_atomic
from pyramid_env.support.terminal import printable, quoted
from pyramid_experiments.runs.config import Config, resolve_config
from pyramid_experiments.runs.config_file import read_stored

FORMAT = 1
_PACKAGES = ("pyramid-env", "gymnasium", "stable-baselines3", "sb3-contrib", "torch", "numpy", "numba")
_KEPT_CHECKPOINTS = 2


def new_folder(out: str | Path | None, stem: str) -> Path:
    """Make `out`, which must hold nothing yet; or else the first free runs/STEM-N."""
    with reporting_os_errors(f"make the folder {out or 'runs'}"):
        if out is not None:
            Path(out).mkdir(parents=True, exist_ok=True)
            if any(not entry.name.startswith(".") for entry in Path(out).iterdir()):
                raise InputError(f"{out} is not empty: choose another --out, or go on with --resume")
            return Path(out)
        path = next(path for number in count(1) if not (path := Path("runs", f"{stem}-{number}")).exists())
        path.mkdir(parents=True, exist_ok=True)
        return path


def first_weights_note(run: str | Path) -> str:
    """For a run whose best weights are from step 0, which would pass for the result of its training."""
    return (
        f"The best weights of {printable(str(run))} are its first, from step 0: training has not improved on them. "
        f"For the trained ones, give {quoted(Path(run, 'last.json'))} as the AGENT."
    )


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes out of a folder or a file. The system lets go of the lock if this one dies."""
    try:
        lock = filelock.FileLock(path / ".lock" if path.is_dir() else path.with_name(f".{path.name}.lock"))
        held = lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"{path} is in use by another process") from None
    with held:
        yield


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    @property
    def exists(self) -> bool:
        return (self.path / "config.toml").is_file()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder's lock, and turn a failed write into advice."""
        remedy = f". Make room or fix that, then go on with --resume {quoted(self.path)}"
        with reporting_os_errors(f"write in {self.path}", remedy), locked(self.path):
            yield

    def read_config(self) -> Config:
        if not self.exists:
            raise InputError(f"{self.path} is not a run folder: it has no config.toml")
        path = self.path / "config.toml"
        return resolve_config(read_stored(path), origin=f"{path}: ")

    def weights(self, name: str) -> Weights | None:
        """Its "best" or "last", if that is there and whole."""
        try:
            return Weights.load(self.path / f"{name}.json")
        except InputError:
            return None

    @property
    def has_weights(self) -> bool:
        return any(self.path.glob("*.safetensors"))

    def write_config(self, config: Config) -> None:
        write_atomic(self.path / "config.toml", tomli_w.dumps(config.stored))

    def record_start(self, config: Config, steps: int, callbacks: str | None) -> None:
        """Add the command and versions of this start or resumption to run.json, and clear a kill's leftovers."""
        for draft in (*self.path.glob(".*.tmp"), *self.path.glob("checkpoints/.*.tmp")):
            draft.unlink()
        start = {
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "at_step": steps,
            "length": config.steps or config.minutes,
            "callbacks": callbacks,
            "command": " ".join(map(quoted, [Path(sys.argv[0]).name, *sys.argv[1:]])),
            "versions": versions(),
        }
        about = {"format": FORMAT, "seed": config.seed, "starts": [*self.starts(), start]}
        write_atomic(self.path / "run.json", json.dumps(about, indent=2) + "\n")

    def starts(self) -> list[dict]:
        path = self.path / "run.json"
        try:
            return list(map(dict, json.loads(path.read_bytes())["starts"])) if path.exists() else []
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged: move it away to resume without it") from None

    def is_finished(self, config: Config) -> bool:
        """By its latest validation, since every run ends with one."""
        weights = self.weights("last") or self.weights("best")
        clock, end = ("steps", config.steps) if config.steps else ("seconds", round(60 * (config.minutes or 0), 1))
        return bool(weights and weights.history and weights.history[-1][clock] >= end)

    def save_checkpoint(self, steps: int, tensors: dict[str, np.ndarray], notes: dict) -> None:
        path = self.path / "checkpoints" / f"{steps:012}.safetensors"
        save_tensors(path, tensors, notes)
        for old in [other for other in self._checkpoints() if other <= path][_KEPT_CHECKPOINTS:]:
            old.unlink()

    def load_checkpoint(self) -> tuple[dict[str, np.ndarray], dict] | None:
        """The newest whole checkpoint; None if the run has not written one yet."""
        errors = []
        for path in self._checkpoints():
            try:
                return load_tensors(path)
            except InputError as problem:
                errors.append(problem)
                print(f"Passing over a checkpoint: {problem}", file=sys.stderr)
        if errors:
            raise InputError(f"{self.path} has no whole checkpoint: {errors[0]}")
        return None

    def _checkpoints(self) -> list[Path]:
        return sorted(self.path.glob("checkpoints/[0-9]*.safetensors"), reverse=True)
