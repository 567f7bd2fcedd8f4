"""The card network: it reads only the cards and their relations, and learns the rest."""

from typing import Any

from pyramid_agents.networks.base import Kind
from pyramid_agents.networks.cards.inference import CardAgent
from pyramid_agents.networks.cards.spec import CardsKeys, CardsSpec
from pyramid_agents.networks.envs import decision_env


def _policy(spec: CardsSpec, **optimizer: Any) -> tuple[Any, dict[str, Any]]:
    from pyramid_agents.networks.cards.policy import CardPolicy

    return CardPolicy, {**spec.rules.fields, **spec.shape, "optimizer_kwargs": optimizer}


def _trainer(*arguments: Any, **settings: Any) -> Any:
    from pyramid_agents.networks.cards.ppo import CardPPO

    return CardPPO(*arguments, **settings)


def _shape_of(policy: Any) -> dict[str, Any] | None:
    from pyramid_agents.networks.cards.policy import CardPolicy

    if type(policy) is not CardPolicy:
        return None
    return {"hidden": policy.hidden, "message": policy.message, "rounds": policy.rounds}


KIND = Kind(
    CardsSpec,
    decision_env,
    _policy,
    CardAgent,
    _trainer,
    rewards=("win",),
    defaults={"num_envs": 128, "batch_size": 256, "learning_rate": 3e-3, "gae_lambda": 0.7, "max_grad_norm": 1.0},
    keys=CardsKeys,
    shape_of=_shape_of,
)
