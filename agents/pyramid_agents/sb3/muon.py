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

    With a ratio of 0 it is plain Adam. A parameter with no gradient, such as a frozen one, stays as it is.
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
        self._matrices = list(matrices) if muon_ratio else []

    def __getstate__(self) -> dict[str, Any]:
        """What a copy or a pickle keeps. torch's own leaves out a subclass's attributes."""
        return super().__getstate__() | {"_matrices": self._matrices}

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        gradients = {matrix: matrix.grad for matrix in self._matrices if matrix.grad is not None}
        by_shape = defaultdict(list)
        for matrix in gradients:
            by_shape[matrix.shape].append(matrix)
        for matrices in by_shape.values():
            self._muon_step(matrices)
        for matrix in gradients:
            matrix.grad = None  # so that Adam passes it over
        super().step()
        for matrix, gradient in gradients.items():
            matrix.grad = gradient
        return loss

    def _muon_step(self, matrices: list[Tensor]) -> None:
        """For matrices of one shape, each with a gradient."""
        group, (rows, columns) = self.param_groups[0], matrices[0].shape
        rate = group["lr"] * group["muon_ratio"]
        for matrix in matrices:
            if not self.state[matrix]:
                self.state[matrix] = {"step": torch.zeros(()), "momentum": torch.zeros_like(matrix)}
        gradients: Any = [matrix.grad for matrix in matrices]
        momenta = [self.state[matrix]["momentum"] for matrix in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
        steps = _orthogonal(torch.stack(gradients).lerp(torch.stack(momenta), _MOMENTUM))
        torch._foreach_mul_(matrices, 1 - rate * group["muon_decay"])
        torch._foreach_add_(matrices, steps.unbind(), alpha=-rate * max(1, rows / columns) ** 0.5)


def _orthogonal(matrices: Tensor) -> Tensor:
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if tall else matrices).to(torch.bfloat16 if matrices.is_cuda else torch.float32)
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(_ROUNDS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C), x, beta=_A)
    return (x.mT if tall else x).float().contiguous()
