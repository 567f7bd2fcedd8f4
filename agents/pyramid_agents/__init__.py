"""Players of Pyramid solitaire, and the Stable-Baselines3 pieces that train them. docs/agents.md is the manual."""

import importlib
from typing import TYPE_CHECKING, Any

from pyramid_agents.base import Advice, Agent
from pyramid_agents.loading import load_agent

if TYPE_CHECKING:
    from pyramid_agents.ppo.model import ModelAgent, load_model
    from pyramid_agents.ppo.policy import MoveScorerPolicy
    from pyramid_agents.vec_env import PyramidVecEnv

__all__ = ["Advice", "Agent", "ModelAgent", "MoveScorerPolicy", "PyramidVecEnv", "load_agent", "load_model"]

_NEED_TORCH = {
    "ModelAgent": "ppo.model",
    "load_model": "ppo.model",
    "MoveScorerPolicy": "ppo.policy",
    "PyramidVecEnv": "vec_env",
}


def __getattr__(name: str) -> Any:
    if name not in _NEED_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_NEED_TORCH[name]}"), name)
