"""A config's `start_from`: the weights that it names, and the keys that a run takes over from them."""

from collections.abc import Mapping
from typing import Any

from pyramid_agents.networks import is_own
from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError
from pyramid_env.game.rules import RULES_BY_KEY
from pyramid_env.support.terminal import printable

_SCORER_HIDDEN = (128, 64)  # of ppo-v1
_COMMON_SHAPE = ("hidden", "features")  # keys of every config. The rest of a shape goes in `policy_kwargs`


def means_ppo_v1(explicit: Mapping[str, Any]) -> bool:
    """In the first release "ppo" was the move scorer, and a config that asks for its kind or shape still gets that."""
    shaped = explicit.get("hidden") == _SCORER_HIDDEN or "features" in explicit
    return explicit["start_from"] == "ppo" and explicit.get("policy", "scorer" if shaped else None) == "scorer"


def starting_weights(explicit: Mapping[str, Any]) -> Weights:
    """`explicit` are the keys that a config sets."""
    source = "ppo-v1" if means_ppo_v1(explicit) else explicit["start_from"]
    try:
        return stored_weights("ppo-v1", RULES_BY_KEY[source]) if source in RULES_BY_KEY else stored_weights(source)
    except (OSError, ValueError) as error:
        hint = "It takes a run folder, a weights file, ppo, ppo-v2, or a set of ppo-v1 such as face-up-2"
        raise InputError(printable(f"start_from: {error}. {hint}")) from None


def inherited_keys(explicit: Mapping[str, Any]) -> dict[str, Any]:
    """The source's kind and shape and a gentle learning rate, as far as the config leaves them open.

    A user's own class is never taken over, since a file must not name what to import. Whatever does not fit is refused
    when the run starts.
    """
    if not explicit.get("start_from") or {"format", "policy", "hidden", "learning_rate"} <= explicit.keys():
        return {}  # a stored config is whole, and its source may be gone
    try:
        weights = starting_weights(explicit)
    except InputError:
        if "policy" in explicit:
            return {}  # the run that it names may be yet to come
        raise
    spec = weights.spec
    if explicit.get("policy", None if is_own(spec.policy) else spec.policy) != spec.policy:
        return {}
    found = {"policy": spec.policy, "learning_rate": weights.fine_tuning_rate}
    found |= {key: getattr(spec, key) for key in _COMMON_SHAPE if key in spec.shape}
    if spec.observe == "table":  # the others have one size, and to see every card must be asked for
        found["observe"] = spec.observe
    rest = spec.shape.get("policy_kwargs", {key: value for key, value in spec.shape.items() if key not in found})
    kwargs = {"policy_kwargs": rest | explicit.get("policy_kwargs", {})} if rest else {}
    return {key: value for key, value in found.items() if key not in explicit} | kwargs
