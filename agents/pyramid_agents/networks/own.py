"""A user's own policy class, on the plain batched env, or wrapper. A run stores its name; the caller supplies it."""

import copy
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import Field, JsonValue

from pyramid_agents.importing import IMPORT_PATH, imported, path_of
from pyramid_agents.networks.base import Kind, MixedSpec
from pyramid_agents.networks.envs import PlainKeys, plain_env
from pyramid_env import InputError
from pyramid_env.support.terminal import quoted


class OwnSpec(MixedSpec):
    policy: str = Field(pattern=IMPORT_PATH)
    policy_kwargs: dict[str, JsonValue] = Field(default_factory=dict)


@dataclass
class OwnClasses:
    """What the caller has named, as classes or as `module:Class`. Each is pickled so, and imported once."""

    policy: Any = None
    wrapper: Any = None
    _found: dict[str, type] = field(default_factory=dict)

    def subclass(self, key: str, base: type) -> type:
        if key not in self._found:
            named = getattr(self, key)
            found = imported(named) if isinstance(named, str) else named
            if not (isinstance(found, type) and issubclass(found, base)):
                raise InputError(f"the {key} {path_of(named)} must be a subclass of {base.__module__}.{base.__name__}")
            self._found[key] = found
        return self._found[key]

    def __reduce__(self) -> tuple:
        return OwnClasses, (self.policy, self.wrapper)


def is_own(policy: Any) -> bool:
    """Whether it names a user's class, as `module:Class`."""
    return isinstance(policy, str) and re.fullmatch(IMPORT_PATH, policy) is not None


def kind(own: OwnClasses | None) -> Kind:
    """Without the class it can describe a network, but not make one."""
    return Kind(OwnSpec, plain_env, partial(_policy, own), keys=PlainKeys)


def require_trusted(stored: Mapping[str, Any], named: Any, who: str) -> OwnClasses:
    """The classes among a file's `stored` keys, if the caller has `named` them: as classes, as text, or in a list."""
    paths = {key: stored[key] for key in ("policy", "wrapper") if is_own(stored.get(key))}
    found = {key: each for key, path in paths.items() for each in _flatten(named) if _is_named(path, each)}
    if missing := {key: path for key, path in paths.items() if key not in found}:
        uses = " and ".join(f"the {key} {path}" for key, path in missing.items())
        flags = " ".join(f"--{key} {quoted(re.sub('^__main__', 'your_module', path))}" for key, path in missing.items())
        fix = f"If you trust it, pass {flags} (in Python: {'=..., '.join(missing)}=...)"
        raise InputError(f"{who} uses {uses}, and importing that runs its code. {fix}")
    return OwnClasses(**found)


def _is_named(stored: str, named: Any) -> bool:
    module, _, name = stored.partition(":")
    already_loaded = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    moved = module == "__main__" and str(path_of(named)).partition(":")[2] == name  # from a script to a module
    return path_of(named) == stored or moved or (isinstance(named, type) and named is already_loaded)


def _flatten(named: Any) -> list[Any]:
    return [each for part in named for each in _flatten(part)] if isinstance(named, list | tuple) else [named]


def _policy(own: OwnClasses | None, spec: OwnSpec) -> tuple[Any, dict[str, Any]]:
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

    own = own or require_trusted(dict(spec), None, "this run")
    return own.subclass("policy", MaskableActorCriticPolicy), copy.deepcopy(spec.policy_kwargs)
