"""The card network: its two forms agree, torch can export it, and its additions to PPO are right."""

import numpy as np
import onnxruntime
import pytest
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO

from pyramid_agents import CardPolicy, PyramidVecEnv, load_agent, load_model
from pyramid_agents.networks.base import softmax
from pyramid_agents.networks.cards.cpu_training import forward_compiled
from pyramid_agents.networks.cards.inference import CardAgent
from pyramid_agents.networks.cards.observed import rule_flags
from pyramid_agents.networks.cards.spec import CardsSpec
from pyramid_agents.networks.matmul import matmul
from pyramid_agents.sb3.model import tensors_of
from pyramid_agents.sb3.muon import MuonAdam
from pyramid_agents.storage.models import make_env, make_model
from pyramid_env import Game, Rules
from pyramid_env.envs import observe
from pyramid_env.game import ALL_RULES, Views
from pyramid_env.game.board import BLOCKERS

NEW_RULES = [Rules(win="all"), Rules(overlap=True), Rules("face-down", 2, "all", True)]


def spec_for(rules=None, **shape):
    rules = rules or Rules()
    own = {"observe": "memory", "hidden": (20, 12), "message": 5, "rounds": 2} | shape
    return CardsSpec(**rules.fields, policy="cards", **own)


def shaken(spec):
    """A model whose every weight matters."""
    model = make_model(spec, make_env(spec, 2), {"batch_size": 2}, seed=0, device="cpu")
    for weights in model.policy.parameters():
        weights.data.normal_(0, 0.3)
    return model


def careless_views(rules, fair=True):
    """Random play, which also buries Kings in the waste."""
    env, rng, states = PyramidVecEnv(6 if rules.overlap else 3, **rules.fields), np.random.default_rng(0), []
    env.seed(0)
    env.reset()
    for _ in range(90):
        states.append(env.games.states.copy())
        env.step((rng.random((env.num_envs, 46)) * env.action_masks()).argmax(axis=1))
    return Views.of(np.concatenate(states), fair)


def trainer(spec, **keys):
    env = make_env(spec, 8, mix=spec.mix)
    return make_model(spec, env, {"n_steps": 4, "batch_size": 16} | keys, True, seed=0, device="cpu")


@pytest.mark.parametrize("shape", [{}, {"observe": "all", "hidden": (30,), "message": 26}], ids=["memory", "all"])
@pytest.mark.parametrize("rules", [*ALL_RULES, *NEW_RULES], ids=str)
def test_play_without_torch_judges_as_the_policy_does(rules, shape):
    spec = spec_for(rules, **shape)
    model, views = shaken(spec), careless_views(rules, spec.observe == "memory")
    scores, values, cards = CardAgent(spec, tensors_of(model), "").forward(views.states)
    with torch.no_grad():
        positions = model.policy.decoder(
            torch.tensor(observe(views, spec.observe)), torch.tensor(rule_flags(views.states))
        )
        outputs = model.policy.forward_positions(positions)
    np.testing.assert_array_equal(positions.legal, views.action_masks)
    np.testing.assert_allclose(softmax(scores), outputs.log_probabilities.exp(), atol=2e-4)
    np.testing.assert_allclose(values, outputs.winning.sigmoid(), atol=2e-4)
    np.testing.assert_allclose(cards[outputs.has_card], outputs.removal.sigmoid()[outputs.has_card], atol=2e-4)


@pytest.mark.parametrize("frozen", [(), ("card", "table")], ids=["all", "frozen-inputs"])
@pytest.mark.parametrize("rules, sees", [(Rules(), "memory"), (Rules("face-down"), "all"), (NEW_RULES[2], "memory")])
def test_the_compiled_rounds_give_the_gradients_that_torch_does(rules, sees, frozen):
    policy, views = shaken(spec_for(rules, observe=sees)).policy, careless_views(rules, sees == "memory")
    for name in frozen:
        getattr(policy.network, name).requires_grad_(False)
    positions = policy.decoder(torch.tensor(observe(views, sees)), torch.tensor(rule_flags(views.states)))

    def loss_and_gradients(outputs):
        moves = outputs.log_probabilities.exp() @ torch.linspace(-1, 1, 46)
        loss = (moves + outputs.winning.sin() + (outputs.removal * outputs.has_card).sin().sum(1)).mean()
        return loss, *torch.autograd.grad(loss, [each for each in policy.parameters() if each.requires_grad])

    ours, theirs = (
        loss_and_gradients(forward_compiled(policy.network, positions)),
        loss_and_gradients(policy.network(positions)),
    )
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("rows, inner, columns", [(0, 3, 8), (1, 1, 1), (3, 0, 5), (15, 7, 123), (23, 40, 50)])
def test_the_product_fills_every_tile(rows, inner, columns):
    rng = np.random.default_rng(0)
    left, right = rng.random((rows, inner), np.float32), rng.random((inner, columns), np.float32)
    out = np.full((rows, columns), np.nan, np.float32)
    matmul(out, left, right, False)
    matmul(out, np.asfortranarray(left), right, True)
    np.testing.assert_allclose(out, 2 * left @ right, rtol=1e-5)


def test_a_judgement_has_the_same_bits_alone_and_in_a_batch():
    agent, states = load_agent("ppo"), careless_views(Rules()).states[::20]
    alone = zip(*(agent.forward(states[[game]]) for game in range(len(states))), strict=True)
    assert all(
        np.array_equal(np.concatenate(each), whole) for each, whole in zip(alone, agent.forward(states), strict=True)
    )


def test_advice_gives_each_cards_chance_of_going():
    game = Game(2)
    while sum(card is None for card in game.pyramid) < 4:
        game.play(game.legal_actions[0])
    chances = load_agent("ppo").advise(game.view(), None).card_chances
    assert chances.shape == (28,) and 0 < chances.min() < chances.max() == 1
    for place, card in enumerate(game.pyramid):
        over = [chances[other] for other in range(28) if BLOCKERS[place] >> other & 1]
        if card is None or card >= 48:
            assert chances[place] == min(over, default=1)
    assert np.array_equal(load_agent("search").advise(game.view(), np.random.default_rng(0)).card_chances, chances)
    assert load_agent("ppo-v1").advise(game.view(), None).card_chances is None


class Favourite(torch.nn.Module):
    def __init__(self, policy):
        super().__init__()
        self.policy = policy

    def forward(self, observations):
        return self.policy(observations, deterministic=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("way", ["trace", "onnx-by-tracing", *["onnx"] * (torch.__version__ >= "2.6")])
def test_an_exported_policy_plays_other_positions_and_batch_sizes_alike(way, tmp_path):
    module, views = Favourite(shaken(spec_for(rounds=1)).policy).eval(), careless_views(Rules())
    observations = torch.tensor(observe(views)).float()
    if way == "trace":
        found = torch.jit.trace(module, observations[:2])(observations)
    else:
        path, options = str(tmp_path / "policy.onnx"), {"dynamo": False, "dynamic_axes": {"observations": [0]}}
        if way == "onnx":
            options = {"dynamo": True, "dynamic_shapes": [{0: torch.export.Dim("n")}], "optimize": False}
        torch.onnx.export(module, (observations[:2],), path, input_names=["observations"], **options)
        found = onnxruntime.InferenceSession(path).run(None, {"observations": observations.numpy()})
    with torch.no_grad():
        for ours, theirs in zip(module(observations)[1:], found[1:], strict=True):
            np.testing.assert_allclose(ours, torch.as_tensor(theirs).detach(), atol=1e-4)
    assert views.action_masks[np.arange(len(views)), found[0]].all()


def test_the_forward_pass_stays_on_its_device():
    """The meta device has no data, so a step through NumPy or a branch on a value would raise."""
    policy = CardPolicy(spaces.Box(0, 1, (898,), np.int8), spaces.Discrete(46), lambda _: 1e-3).to("meta")
    positions = policy.decoder(torch.zeros(3, 898, device="meta"), torch.zeros(3, 3, dtype=torch.bool, device="meta"))
    assert {part.device.type for part in policy.forward_positions(positions)} == {"meta"}


def test_it_is_an_ordinary_policy_for_maskable_ppo(tmp_path):
    env = PyramidVecEnv(4, illegal="raise")
    model = MaskablePPO(CardPolicy, env, n_steps=8, batch_size=16, n_epochs=1, policy_kwargs={"net_arch": [8]}).learn(
        64
    )
    model.save(tmp_path / "model")
    model.policy.save(tmp_path / "policy")
    again = MaskablePPO.load(tmp_path / "model", env).learn(32)
    assert again.policy.network.card.out_features == CardPolicy.load(tmp_path / "policy").network.card.out_features == 8


def test_a_mix_deals_each_setting_as_often_as_it_is_listed():
    env = make_env(spec_for(), 3000, mix=["face-up-2", "face-down-0", "face-down-0"], end_at_deadlock=False)
    env.seed(0)
    env.reset()
    rules = [view.rules for view in Views(env.games.states)]
    assert set(rules) == {Rules(), Rules("face-down", 0)}
    assert rules.count(Rules()) == pytest.approx(1000, abs=80)


def test_what_a_gpu_runs_learns_the_same_on_a_cpu(monkeypatch):
    """As one graph of one shape, and in bfloat16. The backend that needs no C++ compiler captures the same graph."""
    compile = torch.compile
    monkeypatch.setattr(torch, "compile", lambda work, **options: compile(work, backend="eager", **options))
    spec, losses = spec_for(rounds=1, mix=("face-up-2", "face-down-1")), []
    for keys in ({}, {"compile": True}, {"bf16": True}):
        model = trainer(spec, keep=0.5, settled=0.003, **keys).learn(32, log_interval=None)
        losses.append([model.logger.name_to_value[f"train/{name}_loss"] for name in ("value", "card", "entropy")])
    assert losses[1] == pytest.approx(losses[0], rel=1e-3)
    assert losses[2] == pytest.approx(losses[0], rel=0.1) and losses[2] != losses[0]


def test_muon_steps_along_an_orthogonal_matrix_and_leaves_the_rest_to_adam():
    torch.manual_seed(0)
    matrix, bias = torch.nn.Parameter(torch.zeros(4, 9)), torch.nn.Parameter(torch.zeros(3))
    matrix.grad, bias.grad = torch.randn(4, 9) * torch.tensor([[1], [3], [10], [30]]), torch.tensor([5.0, -0.1, 2])
    downhill = -matrix.grad
    MuonAdam([matrix, bias], [matrix], lr=0.5, muon_ratio=2).step()
    assert torch.linalg.svdvals(matrix.data).tolist() == pytest.approx([1] * 4, abs=0.35)
    assert (matrix.data * downhill).sum() > 0
    assert bias.tolist() == pytest.approx([-0.5, 0.5, -0.5], abs=1e-4)


def test_the_shipped_weights_play_every_setting_and_ppo_is_the_newest():
    assert set(load_agent("ppo-v2").trained_for) == set(ALL_RULES)
    assert isinstance(load_model("ppo-v2", Rules("face-down", 0)).policy, CardPolicy)
    view = Game(5).view()
    assert load_agent("ppo").advise(view, None).win_estimate == load_agent("ppo-v2").advise(view, None).win_estimate


def test_threads_change_no_game_of_a_large_batch(monkeypatch):
    def stepped(threads):
        monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
        env = make_env(spec_for(), 2100)
        env.seed(0)
        env.reset()
        return env.step_arrays(env.action_masks().argmax(axis=1))[0]

    assert np.array_equal(stepped(1), stepped(3))
