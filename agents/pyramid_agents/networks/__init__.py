"""The kinds of network. A new one is a module with a `Kind`, and a row here."""

from pyramid_agents.networks import cards, mlp, scorer

KINDS = {"scorer": scorer.KIND, "cards": cards.KIND, "mlp": mlp.KIND}
