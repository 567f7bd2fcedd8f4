"""The two envs that networks train on. They load torch, so only when they are asked for. int8 is faster."""

from typing import Annotated, Any

from pyramid_agents.networks.base import MixKeys
from pyramid_agents.networks.keys import For


class PlainKeys(MixKeys):
    """The config keys of a network that trains on the plain env."""

    winnable_only: Annotated[bool, For.ENV] = False


def plain_env(num_envs: int, dtype: str = "int8", **options: Any) -> Any:
    from pyramid_agents.sb3.vec_env import PyramidVecEnv

    return PyramidVecEnv(num_envs, dtype=dtype, **options)


def decision_env(num_envs: int, dtype: str = "int8", **options: Any) -> Any:
    from pyramid_agents.sb3.training_env import DecisionVecEnv

    return DecisionVecEnv(num_envs, dtype=dtype, **options)
