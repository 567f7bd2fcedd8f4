"""A user's own policy class, on the plain batched env. A run stores its name, and the caller supplies the class."""

import copy
import sys
from functools import partial
from typing import Any

from pydantic import Field, JsonValue

from pyramid_agents.importing import IMPORT_PATH, imported, path_of
from pyramid_agents.networks.base import Kind, Spec
from pyramid_agents.networks.envs import plain_env
from pyramid_env import InputError
from pyramid_env.terminal import quoted


class OwnSpec(Spec):
    policy: str = Field(pattern=IMPORT_PATH)
    policy_kwargs: dict[str, JsonValue] = Field(default_factory=dict)


def kind(named: Any) -> Kind:
    """`named` is what the caller has named: a class, a `module:Class`, a list of those, or None."""
    return Kind(OwnSpec, plain_env, partial(_policy, named))


def consent_to(stored: str, named: Any, who: str = "this run") -> Any:
    """The one of `named` that is the policy which a file calls `stored`. Nothing is imported."""
    module, _, name = stored.partition(":")
    for each in _flat(named):
        moved = module == "__main__" and str(path_of(each)).partition(":")[2] == name  # from a script to a module
        if path_of(each) == stored or moved or (isinstance(each, type) and _loaded(module, name) is each):
            return each
    flag = quoted(f"your_module:{name}" if module == "__main__" else stored)
    raise InputError(
        f"{who} uses the policy {stored}, and importing that runs its code. If you trust it, pass --policy {flag} "
        "(in Python: policy=...)"
    )


def _flat(named: Any) -> list[Any]:
    return [each for part in named for each in _flat(part)] if isinstance(named, list | tuple) else [named]


def _loaded(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), "__dict__", {}).get(name)


def _policy(named: Any, spec: OwnSpec) -> tuple[Any, dict[str, Any]]:
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

    policy = consent_to(spec.policy, named)
    policy = imported(policy) if isinstance(policy, str) else policy
    if not (isinstance(policy, type) and issubclass(policy, MaskableActorCriticPolicy)):
        raise InputError(f"the policy {spec.policy} must be a subclass of sb3_contrib's MaskableActorCriticPolicy")
    return policy, copy.deepcopy(spec.policy_kwargs)
