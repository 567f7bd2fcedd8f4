"""The move scorer: a small network on hand-made deductions about the position after each move."""

from typing import Any

from pyramid_agents.networks.base import Kind
from pyramid_agents.networks.envs import decision_env
from pyramid_agents.networks.scorer.inference import ScorerAgent
from pyramid_agents.networks.scorer.spec import ScorerKeys, ScorerSpec


def _policy(spec: ScorerSpec) -> tuple[Any, dict[str, Any]]:
    from pyramid_agents.networks.scorer.policy import MoveScorerPolicy

    return MoveScorerPolicy, {**spec.rules.fields, **spec.shape, "optimizer_kwargs": {"eps": 1e-5, "fused": True}}


def _shape_of(policy: Any) -> dict[str, Any] | None:
    from pyramid_agents.networks.scorer.policy import MoveScorerPolicy

    return {"hidden": policy.hidden, "features": policy.features} if type(policy) is MoveScorerPolicy else None


KIND = Kind(ScorerSpec, decision_env, _policy, ScorerAgent, rewards=("win",), keys=ScorerKeys, shape_of=_shape_of)
