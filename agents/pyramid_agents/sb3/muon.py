"""Muon (Jordan and others, 2024) for a network's inner matrices and Adam for the rest, as the one optimizer SB3 wants.

torch's own Muon is separate from Adam, takes one matrix at a time, and works in bfloat16, which most CPUs emulate.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_A, _B, _C = 3.4445, -4.775, 2.0315  # five rounds of this quintic bring every singular value near 1
_ROUNDS = 5


class MuonAdam(torch.optim.Adam):
    """`matrices` are among the `parameters`. They move at `muon_ratio` times the rate, and only they decay.

    With a ratio of 0 it is plain Adam.
    """

    def __init__(
        self,
        parameters: Iterable[Tensor],
        matrices: Iterable[Tensor],
        lr: float,
        muon_ratio: float = 2.0,
        weight_decay: float = 0.01,
        **adam: Any,
    ) -> None:
        options: dict[str, Any] = {"betas": (0.9, 0.99), "fused": True} | adam
        super().__init__(parameters, lr, **options)
        self.param_groups[0] |= {"muon_ratio": muon_ratio, "muon_decay": weight_decay}
        self._stacks = defaultdict(list)
        for matrix in matrices if muon_ratio else ():
            self._stacks[matrix.shape].append(matrix)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        rate = group["lr"] * group["muon_ratio"]
        for (rows, columns), matrices in self._stacks.items():
            for matrix in matrices:
                if not self.state[matrix]:
                    self.state[matrix] = {"step": torch.zeros(()), "momentum": torch.zeros_like(matrix)}
            gradients: Any = [matrix.grad for matrix in matrices]
            momenta = [self.state[matrix]["momentum"] for matrix in matrices]
            torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
            steps = _orthogonal(torch.stack(gradients).lerp(torch.stack(momenta), _MOMENTUM))
            torch._foreach_mul_(matrices, 1 - rate * group["muon_decay"])
            torch._foreach_add_(matrices, steps.unbind(), alpha=-rate * max(1, rows / columns) ** 0.5)
            for matrix in matrices:
                matrix.grad = None  # so that Adam passes it over
        return super().step(closure)


def _orthogonal(matrices: Tensor) -> Tensor:
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if tall else matrices).to(torch.bfloat16 if matrices.is_cuda else torch.float32)
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(_ROUNDS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C), x, beta=_A)
    return (x.mT if tall else x).float().contiguous()
