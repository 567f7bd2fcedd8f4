"""A config's `start_from`: the weights that it names, and the keys that a run takes over from them."""

from typing import Any

from pyramid_agents.networks import is_own
from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import FINE_TUNING_RATE, Weights
from pyramid_env import InputError, Rules
from pyramid_env.game.rules import FIELDS, RULES_BY_KEY
from pyramid_env.support.terminal import printable

_COMMON_SHAPE = ("hidden", "features")  # keys of every config. The rest of a shape goes in `policy_kwargs`
# What counts as a win has changed, so the weights must move far, and the policy must try moves that it has ruled out.
_FOR_A_NEW_AIM = {"learning_rate": FINE_TUNING_RATE, "ent_coef": 0.003, "warmup": 3}


def starting_weights(source: Any, rules: Rules) -> Weights:
    """A name with several sets of weights gives the one for `rules`. Any other weights keep their own rules."""
    try:
        if source in tuple(RULES_BY_KEY):
            return stored_weights("ppo-v1", RULES_BY_KEY[source])
        return stored_weights(source, rules if source in ("ppo", "ppo-v1") else None)
    except (OSError, ValueError, TypeError) as error:
        hint = (
            "It takes a run folder, a weights file, a shipped network such as ppo, or a set of ppo-v1 such as face-up-2"
        )
        raise InputError(printable(f"start_from: {error}. {hint}")) from None


def with_inherited_keys(given: dict[str, Any]) -> dict[str, Any]:
    """The `given` keys, on top of the rules, kind and shape of their `start_from`, and a gentle learning rate.

    A user's own class is never taken over, since a file must not name what to import. Whatever does not fit is refused
    when the run starts.
    """
    if not given.get("start_from"):
        return given
    asked = {name: given.get(name) for name in FIELDS}
    try:
        weights = starting_weights(given["start_from"], Rules.asked(**asked))
    except InputError:
        if "policy" in given:
            return given  # the run that it names may be yet to come
        raise
    spec = weights.spec
    given = given | Rules.asked(usual=spec.rules, **asked).fields
    if spec.wrapper and given.get("wrapper") == spec.wrapper:
        given = {"wrapper_kwargs": spec.wrapper_kwargs} | given
    if given.get("policy", None if is_own(spec.policy) else spec.policy) != spec.policy:
        return given
    found = {"policy": spec.policy, "learning_rate": weights.fine_tuning_rate}
    if all(rules.win != given["win"] for rules in spec.trained_for):
        found |= _FOR_A_NEW_AIM
    found |= {key: getattr(spec, key) for key in _COMMON_SHAPE if key in spec.shape}
    if spec.observe == "table":  # the others have one size, and to see every card must be asked for
        found["observe"] = spec.observe
    rest = spec.shape.get("policy_kwargs", {key: value for key, value in spec.shape.items() if key not in found})
    own = given.get("policy_kwargs", {})
    return found | given | ({"policy_kwargs": rest | own} if rest and isinstance(own, dict) else {})
