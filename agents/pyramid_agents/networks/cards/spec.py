"""The shape of a card network, and the config keys that are its own."""

import os
import subprocess
import sys
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from pyramid_agents.networks.base import MixedSpec, MixKeys, Width
from pyramid_agents.networks.keys import For
from pyramid_env import InputError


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

    def require_tools(self) -> None:
        """torch looks for its compiler in this way, but only at the first rollout."""
        if not self.compile:
            return
        compiler = os.environ.get("CXX", {"win32": "cl", "darwin": "clang++"}.get(sys.platform, "g++"))
        try:
            subprocess.run([compiler, "/help" if os.name == "nt" else "--version"], capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            raise InputError(
                f"compile = true needs a C++ compiler, and {compiler!r} does not run: "
                "install it, name another in the variable CXX, or set compile = false"
            ) from None
