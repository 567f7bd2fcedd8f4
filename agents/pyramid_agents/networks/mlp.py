"""SB3's own MlpPolicy, on the plain batched env."""

from typing import Any

from pyramid_agents.networks.base import Kind, Spec, Width
from pyramid_agents.networks.envs import plain_env


class MlpSpec(Spec):
    hidden: tuple[Width, ...]
    features: tuple[()] = ()  # it deduces none


def _policy(spec: MlpSpec) -> tuple[Any, dict[str, Any]]:
    return "MlpPolicy", {"net_arch": list(spec.hidden)}


KIND = Kind(MlpSpec, plain_env, _policy)
