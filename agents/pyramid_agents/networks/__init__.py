"""The kinds of network. A new one is a module with a `Kind`, and a row here."""

from pyramid_agents.networks import cards, mlp, own, scorer
from pyramid_agents.networks.base import Kind
from pyramid_agents.networks.own import OwnClasses, is_own

KINDS = {"scorer": scorer.KIND, "cards": cards.KIND, "mlp": mlp.KIND}


def kind_of(policy: str, classes: OwnClasses | None = None) -> Kind:
    """A user's own kind can make its network only with the class, which the caller must have named."""
    return own.kind(classes) if is_own(policy) else KINDS[policy]
