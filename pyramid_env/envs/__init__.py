"""The Gymnasium environments."""

from pyramid_env.envs.observation import observation_fields, observe
from pyramid_env.envs.single import PyramidEnv
from pyramid_env.envs.vector import PyramidVectorEnv

__all__ = ["PyramidEnv", "PyramidVectorEnv", "observation_fields", "observe"]
