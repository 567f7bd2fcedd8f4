"""The searching agents around any network."""

import numpy as np
import pytest

from pyramid_agents import Agent, FunctionAgent, load_agent, load_model
from pyramid_agents.playing import play_games
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.planning import Games
from pyramid_experiments import evaluate

DOWN = Rules("face-down")


def draws(observations, masks):
    """It draws whenever it can, and so loses."""
    return 45 - masks[:, ::-1].argmax(axis=1)


def test_naming_ppo_as_the_network_changes_no_move():
    usual, named = (load_agent("ppo-lookahead", DOWN, **network) for network in ({}, {"network": "ppo"}))
    assert play_games(usual, [Deal.of(3)], DOWN) == play_games(named, [Deal.of(3)], DOWN)


@pytest.mark.parametrize("network", [draws, lambda *seen: (draws(*seen), np.full(len(seen[0]), 0.5))])
def test_search_overrules_a_network_that_only_names_a_bad_move(network):
    alone = FunctionAgent(network, "draws")
    found = evaluate([alone, load_agent("ppo-lookahead", network=alone)], 4, stock="face-down")
    assert found["ppo-lookahead(draws)"].won.sum() > found["draws"].won.sum() == 0


def test_a_model_guides_the_search_as_its_weights_do():
    views = Games(Game(deal, DOWN, ["draw"]) for deal in range(1, 7)).views()
    compiled, through_torch = (
        load_agent("ppo-lookahead", DOWN, network=network).advise_batch(views)
        for network in ("ppo-v1", load_model("ppo-v1", DOWN))
    )
    assert through_torch.probabilities == pytest.approx(compiled.probabilities, abs=0.02)
    assert compiled.win_estimates == pytest.approx(load_agent("ppo-v1", DOWN).advise_batch(views).win_estimates)


def test_it_plays_the_rules_of_its_network_and_is_as_fair():
    agent = load_agent("search", network=FunctionAgent(draws, observe="all", rules=DOWN))
    found = evaluate(agent, 3)
    assert found.rules == DOWN and "sees all cards" in str(found)
    assert found.results[0].won.tolist() == found.winnable.tolist()
    judged = agent.advise_batch(Games([Game(1, DOWN)]).views(fair=False))
    assert judged[0].exact and judged.win_estimates[0] == found.winnable[0]
    with pytest.raises(InputError, match="trained for face-down"):
        evaluate(agent, 1, stock="face-up")


def test_what_cannot_take_or_be_a_network_is_refused():
    class Remembering(Agent):
        def for_game(self):
            return Remembering()

    with pytest.raises(InputError, match="keeps a memory"):
        load_agent("search", network=Remembering())
    with pytest.raises(InputError, match="take a network, not ppo"):
        load_agent("ppo", network="ppo-v1")
