"""The shape of a card network, and the config keys that are its own."""

from contextlib import nullcontext
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from pyramid_agents.networks.base import MixedSpec, MixKeys, Width
from pyramid_agents.networks.keys import For
from pyramid_env import InputError

_NEEDS = {
    "compile": "For CUDA it needs Triton, a C compiler and Python.h, and for a CPU it needs a C++ compiler",
    "bf16": "For CUDA it needs compute capability 8 or more, which a T4 lacks",
}


class CardsSpec(MixedSpec):
    version: ClassVar[int] = 1  # of inputs.py and network.py

    observe: Literal["memory", "all"]
    hidden: tuple[Width, ...] = Field(min_length=1, max_length=2)  # a round's two layers; the last is a card's vector
    message: Width = 8
    rounds: int = Field(6, gt=0, le=64)


class CardsKeys(MixKeys):
    """docs/reference/networks.md explains each."""

    for_gpu: ClassVar[tuple[str, ...]] = ("compile", "bf16")

    end_at_deadlock: Annotated[bool, For.ENV] = True
    muon_ratio: Annotated[float, For.POLICY] = Field(2.0, ge=0)
    weight_decay: Annotated[float, For.POLICY] = Field(0.01, ge=0)
    card_coef: Annotated[float, For.TRAINER] = Field(1.75, ge=0)
    card_reward: Annotated[float, For.TRAINER] = Field(0.01, ge=0)
    settled: Annotated[float, For.TRAINER] = Field(0.0, ge=0, lt=0.5)
    keep: Annotated[float, For.TRAINER] = Field(1.0, gt=0, le=1)
    compile: Annotated[bool, For.TRAINER] = False
    bf16: Annotated[bool, For.TRAINER] = False

    def require_tools(self, device: str) -> None:
        """torch would fail only at the first rollout. Each key that is on joins the trial in turn, to find the one."""
        keys = [key for key in self.for_gpu if getattr(self, key)]
        for count, key in enumerate(keys, 1):
            try:
                _try_a_step(device, keys[:count])
            except Exception as error:  # torch and the compilers raise many kinds
                cause = str(error).strip().partition("\n")[0][:200]
                raise InputError(f"set {key} = false: it fails on {device} ({cause}). {_NEEDS[key]}") from error


def _try_a_step(device: str, keys: list[str]) -> None:
    import torch
    from stable_baselines3.common.utils import get_device

    def layer(weights: torch.Tensor) -> torch.Tensor:
        with torch.autocast(weights.device.type, torch.bfloat16) if "bf16" in keys else nullcontext():
            return (weights @ weights).tanh()

    weights = torch.ones(8, 8, device=get_device(device), requires_grad=True)
    torch.compiler.reset()  # torch refuses a ninth compilation of one function
    (torch.compile(layer, fullgraph=True) if "compile" in keys else layer)(weights).sum().backward()
