from pyramid_agents.networks.scorer.policy import MoveScorerPolicy as MoveScorerPolicy
