"""SB3's own MlpPolicy, on the plain batched env."""

from typing import Any

from pyramid_agents.networks.base import Kind, Spec, Width


class MlpSpec(Spec):
    hidden: tuple[Width, ...]
    features: tuple[()] = ()  # it deduces none


def _env(spec: MlpSpec, num_envs: int, **options: Any) -> Any:
    from pyramid_agents.sb3.vec_env import PyramidVecEnv

    return PyramidVecEnv(num_envs, **options)


def _policy(spec: MlpSpec) -> tuple[Any, dict[str, Any]]:
    return "MlpPolicy", {"net_arch": list(spec.hidden)}


KIND = Kind(MlpSpec, _env, _policy)
