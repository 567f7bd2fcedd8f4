"""Any function of observations and masks as an agent, whatever library it was trained with."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyramid_agents.base import BatchAdvice, PolicyAgent
from pyramid_agents.networks.base import softmax
from pyramid_env import InputError, Rules
from pyramid_env.envs import observe
from pyramid_env.envs.observation import MODES, observation_dtype
from pyramid_env.game import ACTIONS, Views
from pyramid_env.support.errors import require_choice

_MAX_SCORE = np.finfo(float).max / 2  # in place of an infinite score


class FunctionAgent(PolicyAgent):
    """Plays a function of observations and masks, such as a network from any library.

    Args:
        function: Takes n observations and bool[n, 46] masks, in NumPy. Returns n actions, or [n, 46] scores (logits)
            of which the best legal one is played, or the pair `(scores, n chances of winning)`. Tensors will do.
        name: Its name in tables. By default the function's.
        observe: The env's observation mode. With "all", the agent is not fair.
        dtype: That of the observations.
        rules: If given, it is evaluated only under these.

    Raises:
        InputError: An argument is invalid; or, in play, the function gives an illegal action, NaN or another shape.
    """

    def __init__(
        self,
        function: Callable[[np.ndarray, np.ndarray], Any],
        name: str | None = None,
        *,
        observe: str = "memory",
        dtype: Any = "float32",
        rules: Rules | None = None,
    ) -> None:
        if not callable(function):
            raise InputError(f"FunctionAgent takes a function of observations and masks, not {type(function).__name__}")
        require_choice("observe", observe, MODES)
        function_name = getattr(function, "__name__", "")
        self.name = name or (function_name if function_name.isidentifier() else "function")
        self.function, self.observe, self.dtype = function, observe, observation_dtype(dtype)
        self.fair, self.trained_for = observe != "all", (rules,) if rules else ()

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return self._scores(views)[0].argmax(axis=1)

    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        scores, estimates = self._scores(views)
        chances = np.full(len(views), np.nan) if estimates is None else _array(estimates).astype(float).ravel()
        if estimates is not None and (len(chances) != len(views) or not ((chances >= 0) & (chances <= 1)).all()):
            raise InputError(f"the second value from {self.name} must be a chance from 0 to 1 for each game")
        return BatchAdvice(scores.argmax(axis=1), softmax(scores), chances)

    def _scores(self, views: Views) -> tuple[np.ndarray, Any]:
        """float[n, 46] scores, which are -inf where an action is not legal, and the second value if there is one."""
        masks, count = views.action_masks, len(views)
        if not count:
            return np.zeros((0, ACTIONS)), None
        answer = self.function(observe(views, self.observe, self.dtype), masks.copy())
        paired = isinstance(answer, tuple) and len(answer) == 2 and _array(answer[0]).ndim > 0
        first, second = (_array(answer[0]), answer[1]) if paired else (_array(answer), None)
        if first.shape == (count,) and first.dtype.kind in "iu":
            chosen = masks & (first[:, None] == np.arange(ACTIONS))
            for game in np.flatnonzero(~chosen.any(axis=1)).tolist():
                legal = views[game].legal_actions
                raise InputError(f"{self.name} chose action {first[game]}, which is not legal there (legal: {legal})")
            return np.where(chosen, 0.0, -np.inf), second
        if first.shape != masks.shape or first.dtype.kind not in "biuf":
            raise InputError(
                f"for {count} games, {self.name} must give {count} actions as whole numbers, or scores of the shape "
                f"[{count}, {ACTIONS}], not {first.dtype}{list(first.shape)}"
            )
        if np.isnan(first[masks]).any():
            raise InputError(f"{self.name} gave a legal action a score that is not a number (NaN)")
        return np.where(masks, first.astype(float).clip(-_MAX_SCORE, _MAX_SCORE), -np.inf), second


def _array(values: Any) -> np.ndarray:
    """A list can be had from any library's tensor, on any device and of types that NumPy lacks, such as bfloat16."""
    return np.asarray(values.tolist() if hasattr(values, "tolist") else values)
