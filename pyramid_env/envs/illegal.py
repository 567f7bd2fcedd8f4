"""Noticing a policy that ignores the mask."""

import warnings

_ENOUGH = 50  # illegal actions. Fewer may come from a check of the env, or from a person
_ADVICE = (
    "Most actions are illegal and change nothing, so the policy seems to ignore the action mask. Take it from "
    'info["action_mask"] or action_masks(); with SB3, use MaskablePPO and sb3_contrib.common.maskable.evaluation.'
    'evaluate_policy. To stop at the first illegal action, pass illegal="raise".'
)


class IllegalWatch:
    """Warns once, when illegal actions have run far ahead of legal ones."""

    def __init__(self) -> None:
        self.lead, self._warned = 0, False

    def note(self, illegal: int, legal: int) -> None:
        self.lead = max(0, self.lead + illegal - legal)
        if self.lead >= _ENOUGH and not self._warned:
            self._warned = True
            warnings.warn(_ADVICE, stacklevel=2)
