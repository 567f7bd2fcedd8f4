"""A user's own policy class, on the plain batched env. A run stores its name, and the caller supplies the class."""

import copy
import sys
from functools import cached_property, partial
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


class OwnPolicy:
    """A class that the caller has named, as itself or as `module:Class`. It is pickled so, and imported once."""

    def __init__(self, reference: type | str) -> None:
        self.reference = reference

    @cached_property
    def policy_class(self) -> type:
        from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

        found = imported(self.reference) if isinstance(self.reference, str) else self.reference
        if not (isinstance(found, type) and issubclass(found, MaskableActorCriticPolicy)):
            name = path_of(self.reference)
            raise InputError(f"the policy {name} must be a subclass of sb3_contrib's MaskableActorCriticPolicy")
        return found

    def __reduce__(self) -> tuple:
        return OwnPolicy, (self.reference,)


def kind(own: OwnPolicy | None) -> Kind:
    """Without the class it can describe a network, but not make one."""
    return Kind(OwnSpec, plain_env, partial(_policy, own), keys=PlainKeys)


def require_trusted(stored: str, named: Any, who: str) -> OwnPolicy:
    """The policy that a file calls `stored`, if the caller has `named` it: as a class, as text, or in a list."""
    module, _, name = stored.partition(":")
    already_loaded = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    for each in _flatten(named):
        moved = module == "__main__" and str(path_of(each)).partition(":")[2] == name  # from a script to a module
        if path_of(each) == stored or moved or (isinstance(each, type) and each is already_loaded):
            return OwnPolicy(each)
    raise _untrusted_error(stored, who)


def _untrusted_error(stored: str, who: str) -> InputError:
    module, _, name = stored.partition(":")
    flag = quoted(f"your_module:{name}" if module == "__main__" else stored)
    return InputError(
        f"{who} uses the policy {stored}, and importing that runs its code. If you trust it, pass --policy {flag} "
        "(in Python: policy=...)"
    )


def _flatten(named: Any) -> list[Any]:
    return [each for part in named for each in _flatten(part)] if isinstance(named, list | tuple) else [named]


def _policy(own: OwnPolicy | None, spec: OwnSpec) -> tuple[Any, dict[str, Any]]:
    if own is None:
        raise _untrusted_error(spec.policy, "this run")
    return own.policy_class, copy.deepcopy(spec.policy_kwargs)
