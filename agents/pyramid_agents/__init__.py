"""Players of Pyramid solitaire, and the Stable-Baselines3 pieces that train them. docs/agents.md is the manual."""

import importlib
from typing import TYPE_CHECKING, Any

from pyramid_agents.base import Advice, Agent, BatchAdvice
from pyramid_agents.players.function import FunctionAgent
from pyramid_agents.sources import load_agent

if TYPE_CHECKING:
    from pyramid_agents.networks.cards.policy import CardPolicy
    from pyramid_agents.networks.scorer.policy import MoveScorerPolicy
    from pyramid_agents.sb3.model import ModelAgent
    from pyramid_agents.sb3.vec_env import PyramidVecEnv
    from pyramid_agents.storage.models import load_model
    from pyramid_agents.storage.saving import save_model

__all__ = [
    "Advice",
    "Agent",
    "BatchAdvice",
    "CardPolicy",
    "FunctionAgent",
    "ModelAgent",
    "MoveScorerPolicy",
    "PyramidVecEnv",
    "load_agent",
    "load_model",
    "save_model",
]

_NEED_TORCH = {
    "CardPolicy": "networks.cards.policy",
    "ModelAgent": "sb3.model",
    "load_model": "storage.models",
    "MoveScorerPolicy": "networks.scorer.policy",
    "PyramidVecEnv": "sb3.vec_env",
    "save_model": "storage.saving",
}


def __getattr__(name: str) -> Any:
    if name not in _NEED_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_NEED_TORCH[name]}"), name)
