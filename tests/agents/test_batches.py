"""Advice for many games at once, and a function as an agent."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from pyramid_agents import FunctionAgent, PyramidVecEnv, load_agent, load_model
from pyramid_agents.networks.cards.inputs import REMOVAL
from pyramid_env import Game, InputError, Rules
from pyramid_env.envs.observation import observation_fields
from pyramid_env.planning import Games
from pyramid_env.solver import solve
from pyramid_experiments import evaluate

WEIGHTS = np.random.default_rng(0).normal(size=(898, 46))


def linear(observations, masks):
    return observations @ WEIGHTS


def mlp(reward="win", gamma=1, **options):
    return MaskablePPO("MlpPolicy", PyramidVecEnv(2, reward=reward, **options), n_steps=2, batch_size=4, gamma=gamma)


@pytest.fixture(scope="module")
def games():
    """A won game, a lost one, and positions on the way to the win."""
    deal = next(deal for deal in range(1, 9) if solve(Game(deal)).winnable)
    won, lost = Game(deal, moves=solve(Game(deal)).actions), Game(deal)
    while not lost.over:
        lost.play(lost.legal_actions[-1])
    return Games([won, lost, *(won.copy(moves) for moves in range(0, len(won.actions), 9))])


@pytest.mark.parametrize(
    ("source", "estimates"),
    [
        *(("ppo", True), ("ppo-v1", True), ("careful", False), (FunctionAgent(linear), False)),
        *((lambda: load_model("ppo"), True), (lambda: load_model("ppo-v1"), True), (mlp, True)),
        *((lambda: mlp("cards"), False), (lambda: mlp(gamma=0.9), False)),
    ],
)
def test_a_batch_gets_the_advice_of_each_position_and_the_result_of_finished_games(games, source, estimates):
    agent = load_agent(source)
    judged = agent.advise_batch(games.views())
    assert judged.win_estimates[:2].tolist() == [1, 0] and judged.actions[:2].tolist() == [-1, -1]
    assert not judged.probabilities[~games.action_masks].any()
    assert judged.probabilities[2:].sum(axis=1) == pytest.approx(1)
    assert np.isnan(judged.win_estimates[2:]).tolist() == [not estimates] * (len(games) - 2)
    for index, view in list(enumerate(games.views()))[2:]:
        alone = agent.advise(view, None)
        assert judged.actions[index] == alone.action == agent.choose(view, None)
        assert judged.probabilities[index] == pytest.approx(alone.probabilities, abs=1e-4)
        assert judged[index].win_estimate == pytest.approx(alone.win_estimate, abs=1e-4)
    for count in (0, 2):
        assert agent.advise_batch(games[:count].views()).probabilities.shape == (count, 46)
    games.copy().step(judged.actions)


def test_the_cards_of_a_finished_game_have_gone_or_not(games):
    chances = load_agent("ppo").advise_batch(games.views()).card_chances
    assert chances[:2].tolist() == [[card is None for card in games[game].pyramid] for game in (0, 1)]


def test_a_scaled_reward_is_no_larger_chance(games):
    model = mlp(reward_scale=4)
    model.policy.value_net.weight.data[:], model.policy.value_net.bias.data[:] = 0, 1
    assert load_agent(model).advise_batch(games.views()).win_estimates[2] == 0.25


def test_a_batch_is_refused_in_the_wrong_form(games):
    with pytest.raises(InputError, match=r"games.views\(\)"):
        load_agent("careful").advise_batch(games)
    with pytest.raises(InputError, match="fair=False"):
        FunctionAgent(linear, observe="all").advise_batch(games.views())


def test_card_vectors_lie_in_the_order_of_the_observation(games):
    policy, going = load_model("ppo").policy, games[2:]
    vectors, fields = policy.card_vectors(going.observe()), observation_fields(going.observe())
    assert vectors.shape == (len(going), 52, 96) and vectors.requires_grad
    chances = policy.network.card_head(vectors)[:, :28, REMOVAL].sigmoid().detach().numpy()
    held = fields["pyramid"][..., :12].any(axis=-1)
    assert chances[held] == pytest.approx(load_agent("ppo").advise_batch(going.views()).card_chances[held], abs=1e-3)
    assert np.array_equal(vectors[:, :28].any(-1), held)
    for view, own in zip(going.views(), vectors, strict=True):
        stock = [*(card for card in view.stock if card is not None), *view.unseen]
        talon = [*stock, *[None] * (24 - len(stock) - len(view.waste)), *view.waste]
        assert own[28:].any(-1).tolist() == [card is not None and card < 48 for card in talon]
    first, unseen = vectors[0, 29:], going[0].unseen  # unseen cards are alike just if their ranks are
    alike = [torch.allclose(first[at], first[at + 1], atol=1e-4) for at in range(22)]
    assert alike == [unseen[at] // 4 == unseen[at + 1] // 4 for at in range(22)]


def test_a_function_plays_alike_by_actions_scores_or_tensors():
    sizes = []

    def actions(observations, masks):
        sizes.append(len(masks))
        return np.where(masks, linear(observations, masks), -np.inf).argmax(axis=1)

    def tensors(observations, masks):
        return torch.tensor(linear(observations, masks), requires_grad=True)

    agents = [FunctionAgent(each) for each in (linear, actions, tensors, lambda *seen: (actions(*seen), None))]
    found = evaluate(agents, 8)
    assert [result.agent for result in found.results] == ["linear", "actions", "tensors", "function"]
    assert all(result.games == found["linear"].games for result in found.results) and sizes[0] == 8


def test_a_function_says_what_it_sees_and_what_it_is_for(games):
    first = FunctionAgent(lambda _, masks: np.full(masks.shape, -np.inf), observe="all", rules=Rules("face-down"))
    found = evaluate(first, 2)
    assert found.rules == Rules("face-down") and not found.results[0].fair
    sure = FunctionAgent(lambda observations, masks: (masks, observations[:, 0] * 0 + 0.5))
    assert sure.advise_batch(games.views()).win_estimates[:3].tolist() == [1, 0, 0.5]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda masks: masks.argmin(axis=1), "not legal there"),
        (lambda masks: masks.argmax(axis=1) - 46, "not legal there"),
        (lambda masks: masks.argmax(axis=1) * 1.0, "whole numbers"),
        (lambda masks: masks[0], "scores of the shape"),
        (lambda masks: None, "scores of the shape"),
        (lambda masks: masks * np.nan, "NaN"),
        (lambda masks: (masks, masks.sum(axis=1) + 1), "chance from 0 to 1"),
    ],
)
def test_a_functions_bad_answer_is_named(games, answer, cause):
    with pytest.raises(InputError, match=cause):
        FunctionAgent(lambda _, masks: answer(masks)).advise_batch(games.views())


def test_a_function_may_answer_in_bfloat16():
    def halved(observations, masks):
        return torch.arange(46.0, requires_grad=True).bfloat16().expand(len(masks), 46), torch.ones(1).bfloat16() / 2

    advice = FunctionAgent(halved).advise_batch(Games([Game(1)]).views())
    assert (advice.actions.tolist(), advice.win_estimates.tolist()) == ([max(Game(1).legal_actions)], [0.5])
