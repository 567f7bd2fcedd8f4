"""Any agent as the network of a search."""

from typing import Self

import numpy as np

from pyramid_agents.base import Agent
from pyramid_agents.choices import candidate_masks
from pyramid_agents.networks.base import NetworkAgent, NetworkOutput
from pyramid_env import Rules
from pyramid_env.game import Views

# An agent that only names its move gives the others no probability. They get this much less log probability than its
# least likely move, so that a search still weighs them.
_UNRATED_PENALTY = 5.0


class AgentAsNetwork(NetworkAgent):
    """An agent's advice as a network's outputs. As in the shipped networks, a King in play goes first."""

    def __init__(self, agent: Agent) -> None:
        self.agent, self.name, self.fair = agent, agent.name, agent.fair
        self.trained_for, self.trained_rows = agent.trained_for, agent.trained_rows

    def tried_under(self, rules: Rules) -> Self:
        return type(self)(self.agent.tried_under(rules))

    def forward(self, states: np.ndarray) -> NetworkOutput:
        advice = self.agent.advise_batch(Views(states))
        scores = np.log(advice.probabilities, out=np.zeros(advice.probabilities.shape), where=advice.probabilities > 0)
        scores = np.where(advice.probabilities > 0, scores, scores.min(axis=1, keepdims=True) - _UNRATED_PENALTY)
        scores[~candidate_masks(states)] = -np.inf
        return NetworkOutput(scores, advice.win_estimates, advice.card_chances)
