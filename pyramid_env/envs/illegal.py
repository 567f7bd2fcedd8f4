"""Noticing a policy that ignores the mask."""

import warnings

MOST_IN_A_ROW = 500  # illegal actions, after which an episode is truncated
_WARN_AT = 50  # illegal actions. Fewer may come from a check of the env, or from a person
_WARNING = (
    "Most actions are illegal and change nothing, so the policy seems to ignore the action mask. Take it from "
    'info["action_mask"] or action_masks(); with SB3, use MaskablePPO and sb3_contrib.common.maskable.evaluation.'
    'evaluate_policy. To end the game at the first illegal action, pass illegal="terminate".'
)


class IllegalActionMonitor:
    """Warns once, when illegal actions have run far ahead of legal ones."""

    def __init__(self) -> None:
        self.excess, self._warned = 0, False

    def note(self, illegal: int, legal: int) -> None:
        self.excess = max(0, self.excess + illegal - legal)
        if self.excess >= _WARN_AT and not self._warned:
            self._warned = True
            warnings.warn(_WARNING, stacklevel=2)
