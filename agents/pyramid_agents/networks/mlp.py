"""SB3's own MlpPolicy, on the plain batched env."""

from typing import Any, Literal

from pyramid_agents.networks.base import Kind, MixedSpec, Width
from pyramid_agents.networks.envs import PlainKeys, plain_env


class MlpSpec(MixedSpec):
    hidden: tuple[Width, ...]
    features: tuple[()] = ()  # it deduces none
    value_hidden: tuple[Width, ...] | Literal["same"] = "same"  # the value's layers
    activation: Literal["Tanh", "ReLU", "LeakyReLU", "ELU", "GELU", "SiLU"] = "Tanh"  # of torch.nn


def _policy(spec: MlpSpec) -> tuple[Any, dict[str, Any]]:
    from torch import nn

    layers = list(spec.hidden)
    net_arch = layers if spec.value_hidden == "same" else {"pi": layers, "vf": list(spec.value_hidden)}
    return "MlpPolicy", {"net_arch": net_arch, "activation_fn": getattr(nn, spec.activation)}


def _shape_of(policy: Any) -> dict[str, Any] | None:
    from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

    if type(policy) is not MaskableActorCriticPolicy:
        return None
    layers = policy.net_arch if isinstance(policy.net_arch, dict) else dict.fromkeys(("pi", "vf"), policy.net_arch)
    hidden, value_hidden = (list(layers.get(part, ())) for part in ("pi", "vf"))
    return {
        "hidden": hidden,
        "value_hidden": "same" if value_hidden == hidden else value_hidden,
        "activation": getattr(policy.activation_fn, "__name__", None),
    }


KIND = Kind(MlpSpec, plain_env, _policy, keys=PlainKeys, shape_of=_shape_of)
