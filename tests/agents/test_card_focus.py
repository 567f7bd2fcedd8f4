"""The card network's returns, and its two ways to spend training where the game is open: `settled` and `keep`."""

import numpy as np
import pytest
import torch
from stable_baselines3.common.callbacks import ConvertCallback

from pyramid_agents.networks.cards.spec import CardsSpec
from pyramid_agents.networks.cards.targets import Outcome, lambda_returns, sample_by_error
from pyramid_agents.storage.models import make_env, make_model

SPEC = CardsSpec(stock="face-up", redeals=2, policy="cards", observe="memory", hidden=(8,), rounds=1)
CHANCES = torch.tensor([0.1, 0.2, 0.3])[:, None, None].expand(3, 1, 29)


def trainer(**keys):
    return make_model(SPEC, make_env(SPEC, 16), {"n_steps": 4, "batch_size": 16} | keys, True, seed=0, device="cpu")


def returns_if_the_second_step_ends(truncated):
    """Of winning, of a card that stays, and of one that goes."""
    outcomes = [
        Outcome(*map(torch.tensor, ([done], [done and truncated], [0.0], [1]))) for done in (False, True, False)
    ]
    return lambda_returns(CHANCES, torch.full((1, 29), 0.4), outcomes, 1, 0.5)[:, 0, :3].T.tolist()


def test_returns_end_with_their_game_and_blend_the_estimates_before_that():
    winning, stays, goes = returns_if_the_second_step_ends(truncated=False)
    assert winning == stays == pytest.approx([0.1, 0, 0.4])
    assert goes == pytest.approx([0.6, 1, 0.4])


def test_a_truncated_game_is_neither_won_nor_lost():
    for returns in returns_if_the_second_step_ends(truncated=True):
        assert returns == pytest.approx([0.2, 0.2, 0.4])


def test_the_sample_favours_large_errors_and_its_weights_undo_that():
    torch.manual_seed(0)
    errors = torch.zeros(400, 29)
    errors[:40, 0] = torch.randn(40)
    draws, weighted = torch.zeros(400), torch.zeros(400)
    for _ in range(500):
        steps, weights = sample_by_error(errors, 100)
        draws.index_add_(0, steps, torch.ones(100))
        weighted.index_add_(0, steps, weights)
    assert draws[:40].sum() > 0.8 * draws.sum()
    assert (weighted / weighted.mean()).tolist() == pytest.approx([1] * 400, abs=0.6)
    assert [weighted[:40].mean(), weighted[40:].mean()] == pytest.approx([500 / 4] * 2, rel=0.02)


@pytest.mark.parametrize("keep, minibatches", [(1, 4), (0.95, 4), (0.5, 2), (0.01, 1)])
def test_keep_is_rounded_to_whole_minibatches(keep, minibatches, monkeypatch):
    model, steps = trainer(keep=keep), []
    monkeypatch.setattr(model.policy.optimizer, "step", lambda: steps.append(1))
    assert model.learn(64, log_interval=None).num_timesteps == 64 and len(steps) == minibatches


def test_logged_episodes_are_those_of_the_games_that_are_never_truncated():
    """They match, number for number, the same games in a batch where nothing is given up."""
    truncating, plain = make_env(SPEC, 16), make_env(SPEC, 16)
    episodes = {truncating: [], plain: []}
    for env in episodes:
        env.seed(0)
        env.reset()
        for step in range(120):
            if env is truncating:
                env.truncate_after_next_move(np.full(16, step % 5 == 4))
            infos = env.step(env.action_masks().argmax(axis=1))[3]
            episodes[env] += [(game, info["episode"]) for game, info in enumerate(infos) if "episode" in info]
    assert episodes[truncating] == [(game, episode) for game, episode in episodes[plain] if game in (0, 8)]
    lengths = [episode["l"] for _, episode in episodes[truncating]]
    assert truncating.episode_means()["length"] == pytest.approx(np.mean(lengths)) and max(lengths) > 5


@pytest.mark.parametrize("logit, settled", [(-8, True), (0, False), (6, False), (8, True)])
def test_settled_games_are_truncated_alike_with_and_without_a_callback(logit, settled):
    infos, returns = [], []
    for callback in (None, ConvertCallback(lambda seen, _: infos.append(seen["infos"]) or True)):
        model = trainer(settled=0.003)
        model.policy.network.table_head[2].bias.data[0] = logit
        returns.append(model.learn(64, callback, log_interval=None)._batch.returns)
    truncated = np.array([[info.get("TimeLimit.truncated", False) for info in step] for step in infos])
    assert truncated.any(axis=0).tolist() == [settled and game % 8 > 0 for game in range(16)]
    assert torch.equal(*returns)
