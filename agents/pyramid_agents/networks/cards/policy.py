"""The card network as a Stable-Baselines3 policy."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from pyramid_agents.networks.cards.network import CardNetwork, Outputs
from pyramid_agents.networks.cards.observed import WHERE, ObservationDecoder, PositionBatch, flags_of, is_node
from pyramid_agents.sb3.muon import MuonAdam
from pyramid_agents.sb3.policy import RAW_ONLY, WinPolicy, is_tracing, layer_widths
from pyramid_env import InputError
from pyramid_env.envs.observation import FULL_SIZE

_POSITIONS_AT_ONCE = 64  # on a CPU


class CardPolicy(WinPolicy):
    """The card network as an SB3 policy: each card is a node that gets messages from the cards it is related to.

    It is pure torch, so it stays on its device, and can be traced or exported to ONNX. SB3 passes the first three
    arguments. Give the others as `policy_kwargs`.

    Args:
        observation_space: That of `observe="memory"` or `"all"`, not normalized.
        action_space: The env's 46 actions.
        lr_schedule: SB3's learning rate schedule.
        stock: "face-up" or "face-down". An observation shows which only while the stock has cards.
        hidden: The widths of a round's two layers. The last is that of a card's vector.
        message: The width of what a card sends.
        rounds: How many times the cards exchange messages.
        net_arch: SB3's name for `hidden`.
        activation_fn: It must be GELU.
        optimizer_class: By default, Muon for the rounds' matrices and Adam for the rest.
        **kwargs: Other fields of `Rules`, and the other arguments of SB3's `MaskableActorCriticPolicy`.

    Raises:
        InputError: For another observation, activation or features extractor, or more than two widths.
    """

    def __init__(
        self,
        observation_space: spaces.Space,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        stock: str = "face-up",
        hidden: Sequence[int] = (64, 32),
        message: int = 8,
        rounds: int = 6,
        net_arch: Any = None,
        activation_fn: type[nn.Module] = nn.GELU,
        optimizer_class: type[torch.optim.Optimizer] = MuonAdam,
        **kwargs: Any,
    ) -> None:
        self.hidden, self.message, self.rounds = layer_widths(net_arch or hidden), message, rounds
        if not 1 <= len(self.hidden) <= 2:
            raise InputError(f"a round of the card network has two layers: give one or two widths, not {self.hidden}")
        if activation_fn is not nn.GELU:
            raise InputError(f"the card network's activation_fn is GELU, and cannot be {activation_fn.__name__}")
        given = {"net_arch": list(self.hidden), "activation_fn": activation_fn, "optimizer_class": optimizer_class}
        super().__init__(observation_space, action_space, lr_schedule, stock, **given, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.decoder = ObservationDecoder()
        self.network = CardNetwork(self.hidden[-1], self.message, self.hidden[0], self.rounds)
        options: dict[str, Any] = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        if self.optimizer_class is MuonAdam:
            options["matrices"] = [weights for weights in self.network.rounds.parameters() if weights.ndim == 2]
        self.optimizer = self.optimizer_class(self.parameters(), **options)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"message": self.message, "rounds": self.rounds}
        return super()._get_constructor_parameters() | own

    def judge(self, observations: Tensor, action_masks: Any) -> tuple[Tensor, Tensor]:
        positions = self.decoder(*self._decoder_arguments(observations))
        if action_masks is not None:
            positions = positions._replace(legal=self.checked_masks(action_masks, positions.legal))
        outputs = self.forward_positions(positions)
        return outputs.log_probabilities, outputs.winning.sigmoid()[:, None]

    def card_vectors(self, observations: Any) -> Tensor:
        """Returns each card's vector after the last round, as [n, 52, width] with its gradient.

        The order is the observation's: the 28 pyramid places, then the 24 rows of its `talon`. The unseen cards fill
        the stock's blank rows from the lowest rank up. An empty place and a King have zeros. `observations` must be an
        array or a tensor [n, 898] of zeros and ones: any other raises `InputError`.
        """
        observations = torch.atleast_2d(torch.as_tensor(observations, device=self.device))
        if observations.shape[1:] != (FULL_SIZE,):
            raise InputError(f"observations must have the shape [n, {FULL_SIZE}], not {list(observations.shape)}")
        arguments = self._decoder_arguments(observations)
        vectors, nodes = self.network.vectors(self.decoder(*arguments)), is_node(self.decoder.in_place(*arguments)[0])
        index = (nodes.cumsum(1) - 1).clamp(min=0)  # the decoder keeps the nodes in this order
        return vectors.take_along_dim(index[..., None], 1) * nodes[..., None]

    def _decoder_arguments(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        if not is_tracing() and not ((observations == 0) | (observations == 1)).all():
            raise InputError(RAW_ONLY)
        zero = torch.zeros_like(observations[:, 0])
        return observations, torch.stack([zero < int(flag) for flag in flags_of(self.rules)], 1)

    def forward_positions(self, positions: PositionBatch) -> Outputs:
        if is_tracing() or positions.cards.device.type != "cpu":
            return self.network(positions)
        games, parts = zip(*split_by_size(positions), strict=True)
        back = torch.cat(games).argsort()
        return Outputs(*(torch.cat(outputs)[back] for outputs in zip(*map(self.network, parts), strict=True)))


def split_by_size(positions: PositionBatch) -> Iterator[tuple[Tensor, PositionBatch]]:
    """Positions with about as many cards, the largest first, and their indices. Removed cards then cost little."""
    sizes, order = (positions.cards[..., WHERE] != 0).sum(1).sort(descending=True, stable=True)
    for games, own in zip(order.split(_POSITIONS_AT_ONCE), sizes.split(_POSITIONS_AT_ONCE), strict=True):
        part = positions.take(games)
        yield games, part._replace(cards=part.cards[:, : max(1, int(own[0]))])
