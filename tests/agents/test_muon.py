"""MuonAdam keeps the contract of a torch optimizer."""

import copy
import pickle

import pytest
import torch
from sb3_contrib import MaskablePPO

from pyramid_agents import PyramidVecEnv
from pyramid_agents.networks.cards.policy import CardPolicy
from pyramid_agents.sb3.muon import MuonAdam


def network_and_optimizer():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.Linear(4, 4), torch.nn.Linear(4, 2))
    return network, MuonAdam(network.parameters(), [layer.weight for layer in network], lr=0.01)


def backward(network):
    network.zero_grad()
    loss = network(torch.eye(4)).square().sum()
    loss.backward()
    return loss


def same_weights(one, other):
    return all(map(torch.equal, one.parameters(), other.parameters()))


@pytest.mark.parametrize("frozen", [{0}, {2}, {0, 1}], ids=str)
def test_a_frozen_layer_stays_and_the_others_move_as_they_would(frozen):
    (start, _), (whole, whole_optimizer), (network, optimizer) = (network_and_optimizer() for _ in range(3))
    for layer in frozen:
        network[layer].requires_grad_(False)
    for each, own in ((whole, whole_optimizer), (network, optimizer)):
        backward(each)
        own.step()
    for layer in range(3):
        expected = start if layer in frozen else whole
        torch.testing.assert_close(network[layer].state_dict(), expected[layer].state_dict())


@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda both: pickle.loads(pickle.dumps(both))], ids=["copy", "pickle"]
)
def test_a_copy_goes_on_alike_and_by_itself(clone):
    network, optimizer = network_and_optimizer()
    optimizer.step(lambda: backward(network))
    twin, twin_optimizer = clone((network, optimizer))
    twin_optimizer.step(lambda: backward(twin))
    assert not same_weights(network, twin)
    optimizer.step(lambda: backward(network))
    assert same_weights(network, twin)


def test_a_closure_is_called_first_and_the_gradients_stay():
    (network, optimizer), (other, other_optimizer) = network_and_optimizer(), network_and_optimizer()
    loss = backward(network)
    gradient = network[0].weight.grad.clone()
    optimizer.step()
    assert other_optimizer.step(lambda: backward(other)) == loss and same_weights(network, other)
    assert torch.equal(network[0].weight.grad, gradient)


def test_maskable_ppo_fine_tunes_a_copied_policy_with_a_frozen_round():
    options = {"n_steps": 8, "batch_size": 16, "n_epochs": 1, "policy_kwargs": {"net_arch": [8], "rounds": 2}}
    model = MaskablePPO(CardPolicy, PyramidVecEnv(4), seed=0, **options)
    before, model.policy = model.policy.network.rounds, copy.deepcopy(model.policy)
    after = model.policy.network.rounds
    after[0].requires_grad_(False)
    model.learn(32)
    assert same_weights(before[0], after[0]) and not same_weights(before[1], after[1])
