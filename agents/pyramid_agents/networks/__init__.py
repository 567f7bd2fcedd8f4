"""The kinds of network. A new one is a module with a `Kind`, and a row here."""

import re
from typing import Any

from pyramid_agents.importing import IMPORT_PATH
from pyramid_agents.networks import cards, mlp, own, scorer
from pyramid_agents.networks.base import Kind

KINDS = {"scorer": scorer.KIND, "cards": cards.KIND, "mlp": mlp.KIND}


def is_own(policy: Any) -> bool:
    """Whether it names a user's class, as `module:Class`."""
    return isinstance(policy, str) and re.fullmatch(IMPORT_PATH, policy) is not None


def kind_of(policy: str, own_policy: own.OwnPolicy | None = None) -> Kind:
    """A user's own kind can make its network only with the class, which the caller must have named."""
    return own.kind(own_policy) if is_own(policy) else KINDS[policy]
