"""Reading a TOML config: one that a person typed, a shipped one, or one that a run or a sweep stored."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyramid_agents.networks.base import PPO_DEFAULTS
from pyramid_env import InputError
from pyramid_env.support.files import as_text

MAX_CONFIG = 2**20
_FIRST_RELEASE_VALUES = {"reward_scale": 1.0, "best_by": "win_rate"}  # what a stored config without these keys ran with
_PLAIN_CHARACTERS = str.maketrans("“”\u00a0", '"" ', "\x1a")  # what word processors and old editors put in
_PACKAGE = Path(__file__).parent.parent
SHIPPED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"  # wheel, checkout

_ALWAYS_STORED = (
    *("format", "stock", "redeals", "seed", "policy", "observe", "reward", "hidden", "features", "num_envs", "anneal"),
    *(*PPO_DEFAULTS, "validation_deals", "validations", "threads", "device"),
)
_FILES_BESIDE = {  # what a run or a sweep keeps beside its config
    "config.toml": ("run.json", "best.safetensors", "last.safetensors", "checkpoints/[0-9]*.safetensors"),
    "sweep.toml": ("trials.json", "*seed-[0-9]*/config.toml"),
}


def was_stored(source: str | Path, values: Mapping[str, Any]) -> bool:
    """Whether a run or a sweep wrote this config. It is then not the caller's own word for what to import.

    Such a file has the `format` key, wherever it is copied to. In its folder it is theirs whatever has been edited.
    """
    paths = (Path(source), Path(source).resolve())
    beside = (file for path in paths for name in _FILES_BESIDE.get(path.name, ()) for file in path.parent.glob(name))
    return "format" in values or any(beside)


def read_stored(path: Path) -> dict[str, Any]:
    """A stored config has every key. Defaults in the place of lost ones would go on with another run."""
    values = read_toml(path)
    missing = [key for key in _ALWAYS_STORED if key not in values]
    if missing or not {"steps", "minutes"} & values.keys():
        lost = missing[0] if missing else "steps or minutes"
        raise InputError(f"{path} is damaged: it has no {lost}. Restore it, or train anew with start_from")
    sweep = values.get("sweep")  # with `resolved`, a variant that names no policy need not have the config's
    variants = sweep.get("variants") if isinstance(sweep, dict) and "resolved" not in sweep else None
    for each in (values, *(variants.values() if isinstance(variants, dict) else ())):
        is_scorer = isinstance(each, dict) and each.get("policy", values["policy"]) == "scorer"
        if is_scorer and each.get("start_from") == "ppo":
            each["start_from"] = "face-up-2"  # the move scorer that "ppo" named when this was stored
    return _FIRST_RELEASE_VALUES | values


def read_toml(source: str | Path) -> dict[str, Any]:
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = Path(source) if Path(source).is_file() else shipped.get(str(source).removesuffix(".toml"), Path(source))
    try:
        with path.open("rb") as file, as_text(file) as text:
            content = text.read(MAX_CONFIG + 1)
        if len(content) > MAX_CONFIG:
            raise InputError(f"{source} is larger than the limit of 1 MiB for a config")
        return tomllib.loads(content.translate(_PLAIN_CHARACTERS))
    except FileNotFoundError:
        raise InputError(f"no config {source}: give a TOML file, or one of {', '.join(shipped)}") from None
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}") from None
