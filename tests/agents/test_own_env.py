"""Any SB3 model is played through its own wrappers, as its env would play it, or refused."""

import copy
import pickle
import threading

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium import wrappers
from sb3_contrib import MaskablePPO, RecurrentPPO
from sb3_contrib.common.maskable.utils import get_action_masks
from sb3_contrib.common.wrappers import ActionMasker
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    SubprocVecEnv,
    VecEnvWrapper,
    VecFrameStack,
    VecMonitor,
    VecNormalize,
)

from pyramid_agents import CardPolicy, ModelAgent, PyramidVecEnv, load_agent, save_model
from pyramid_agents.playing import play_games
from pyramid_env import Game, InputError, Rules
from pyramid_env.envs import PyramidEnv
from pyramid_env.game import DRAW, board_deal
from pyramid_env.wrappers import MaskInObservation
from pyramid_experiments import evaluate

SMALL = {"n_steps": 8, "batch_size": 8, "n_epochs": 1, "seed": 0, "gamma": 1, "policy_kwargs": {"net_arch": [8]}}
DEALS, RNG = range(1, 7), np.random.default_rng(0)


def make(**options):
    return gymnasium.make("pyramid_env:Pyramid-v0", rows=4, **options)


def trained(env):
    policy = "MultiInputPolicy" if isinstance(env.observation_space, gymnasium.spaces.Dict) else "MlpPolicy"
    return MaskablePPO(policy, env, **SMALL).learn(16)


class Reversed(gymnasium.ObservationWrapper):
    def observation(self, observation):
        return observation[::-1].copy()


class Mirrored(gymnasium.ActionWrapper):
    def action(self, action):
        return 45 - action

    def action_masks(self):
        return self.env.unwrapped.action_masks()[::-1]


class Shaped(gymnasium.Wrapper):
    def step(self, action):
        observation, reward, *rest = self.env.step(action)
        return observation, reward + len(self.unwrapped.game.removed) / 100, *rest


class DrawIfIllegal(gymnasium.Wrapper):
    def step(self, action):
        return self.env.step(action if self.unwrapped.action_masks()[action] else DRAW)


class Adds(gymnasium.ObservationWrapper):
    """Puts a number that it reads from the env in the observation."""

    def __init__(self, env, read):
        super().__init__(env)
        self.read = read

    def observation(self, observation):
        observation[:52] = np.arange(52) == self.read(self.unwrapped) % 52
        return observation


class VecReversed(VecEnvWrapper):
    def reset(self):
        return self.venv.reset()[:, ::-1].copy()

    def step_wait(self):
        observations, *rest = self.venv.step_wait()
        return observations[:, ::-1].copy(), *rest


def masked_by_a_closure():
    env = make()
    return ActionMasker(Reversed(env), lambda _: env.unwrapped.action_masks())


def in_its_env(model, deal):
    """The legal moves that it makes there, and whether it then tries an illegal one."""
    env, memory, moves = model.env, None, []
    env.set_options({"deal": deal})
    observations, done, game = env.reset(), False, Game(board_deal(deal, 4))
    while not done:
        masks = {"action_masks": get_action_masks(env)} if isinstance(model, MaskablePPO) else {}
        actions, memory = model.predict(observations, memory, np.full(env.num_envs, not moves), True, **masks)
        action = 45 - actions[0] if env.env_is_wrapped(Mirrored)[0] else actions[0]
        if env.env_is_wrapped(DrawIfIllegal)[0] and action not in game.legal_actions:
            action = DRAW
        if action not in game.legal_actions:
            return moves, True
        observations, _, (done, *_), _ = env.step(actions)
        game.play(action)
        moves.append(action)
    return moves, False


def assert_plays_as_in_its_env(model):
    found = evaluate(model, DEALS, fair_ceiling=False)
    games = found["model"].games
    assert found["model"].fair and found.rows == 4
    for each in (model.env, getattr(model.env, "venv", None)):
        if isinstance(each, VecNormalize):
            each.training = False
    if isinstance(model.env, DummyVecEnv):
        model.env.envs[0].set_wrapper_attr("update_running_mean", False)
    assert [(list(game.actions), game.stopped == "illegal") for game in games] == [in_its_env(model, n) for n in DEALS]
    assert [game.won for game in games] == [found.game("model", index).won for index in range(len(DEALS))]
    return games


@pytest.mark.parametrize(
    "env",
    [
        lambda: Reversed(make()),
        lambda: Mirrored(make()),
        lambda: Shaped(make()),
        lambda: wrappers.FrameStackObservation(make(observe="table"), 3),
        lambda: wrappers.TimeAwareObservation(make(max_episode_steps=99)),
        lambda: wrappers.NormalizeObservation(make()),
        lambda: MaskInObservation(make()),
        lambda: Adds(make(), lambda env: len(env.game.actions) + sum(env.game.view().unseen)),
        masked_by_a_closure,
        lambda: VecFrameStack(VecNormalize(PyramidVecEnv(3, rows=4)), 2),
        lambda: VecNormalize(VecFrameStack(VecMonitor(PyramidVecEnv(3, rows=4)), 2, "first")),
        lambda: VecFrameStack(DummyVecEnv([lambda: MaskInObservation(Reversed(make()))] * 2), 2),
        lambda: VecReversed(PyramidVecEnv(2, rows=4)),
    ],
)
def test_a_model_makes_the_moves_that_it_makes_in_its_env(env):
    assert_plays_as_in_its_env(trained(env()))


@pytest.mark.parametrize("env", [lambda: make(max_episode_steps=9), lambda: PyramidVecEnv(rows=4, max_episode_steps=9)])
def test_a_time_limit_loses_the_games_that_it_cuts_short(env):
    games = assert_plays_as_in_its_env(trained(env()))
    assert max(len(game.actions) for game in games) == 9 and "wrapper" in {game.stopped for game in games}


@pytest.mark.filterwarnings("error:No env says", "ignore:You have specified a mini-batch")
@pytest.mark.parametrize("wrap", [lambda env: env, DrawIfIllegal])
@pytest.mark.parametrize("algorithm", [PPO, A2C, DQN, RecurrentPPO])
def test_any_algorithm_plays_and_an_illegal_move_loses(algorithm, wrap):
    recurrent = algorithm is RecurrentPPO
    options = {"buffer_size": 8} if algorithm is DQN else {"n_steps": 4}
    shape = {"net_arch": [8]} | ({"lstm_hidden_size": 8} if recurrent else {})
    policy = "MlpLstmPolicy" if recurrent else "MlpPolicy"
    model = algorithm(policy, wrap(make()), seed=0, policy_kwargs=shape, **options).learn(2)
    games = assert_plays_as_in_its_env(model)
    assert any(game.stopped == "illegal" for game in games)
    assert min(len(game.actions) for game in games) > 5 or wrap is not DrawIfIllegal
    assert not any(game.won and game.stopped for game in games)
    with pytest.raises(InputError, match="takes no mask"):
        load_agent(model).advise(Game(1).view(), RNG)


def test_a_game_that_an_illegal_move_lost_counts_among_the_blunders():
    found = evaluate(DQN("MlpPolicy", make(), seed=0, buffer_size=8), DEALS, blunders=True, fair_ceiling=False)
    blunders = found["model"].blunders
    assert len(blunders) == (found.winnable & ~found["model"].won).sum()
    assert "illegal move" in {blunder.kind for blunder in blunders.values()}


def test_the_env_and_the_model_are_not_disturbed_and_no_game_depends_on_another(tmp_path):
    inner = wrappers.NormalizeObservation(make())
    model = trained(VecNormalize(DummyVecEnv([lambda: Monitor(inner, str(tmp_path))])))

    def state():
        kept = (inner.obs_rms, inner.update_running_mean, inner.unwrapped.game.key, inner.np_random)
        return pickle.dumps((kept, model.env, torch.get_rng_state().numpy(), (tmp_path / "monitor.csv").read_text()))

    before, agent, deals = state(), ModelAgent(model), [board_deal(deal, 4) for deal in DEALS]
    together = play_games(agent, deals, Rules())
    assert together == [play_games(agent, [deal], Rules(), places=[at])[0] for at, deal in enumerate(deals)]
    assert state() == before


def peek(env):
    ahead = copy.deepcopy(env)
    for _ in range(3):
        ahead.step(DRAW)
    return (ahead.game.waste or [0])[-1]


@pytest.mark.parametrize(
    "read", [lambda env: env.game.state["cards"][0, -1], lambda env: env._state["cards"][0, -1], peek]
)
def test_a_wrapper_that_shows_unseen_cards_is_not_fair(read):
    model = trained(Adds(make(), read))
    found = evaluate(model, DEALS, fair_ceiling=False)
    assert "sees all cards" in found.label("model")
    assert [list(game.actions) for game in found["model"].games] == [in_its_env(model, deal)[0] for deal in DEALS]


class Spy(gymnasium.Wrapper):
    orders = []  # noqa: RUF012

    def step(self, action):
        game = self.unwrapped.game
        self.orders.append((game.state["cards"][0, 52 - len(game.unseen) :].tolist(), game.unseen, game.deal.number))
        return self.env.step(action)


def test_the_wrappers_of_a_fair_model_cannot_find_the_order_of_the_unseen_cards():
    agent = ModelAgent(trained(Spy(make())))
    Spy.orders.clear()
    assert evaluate(agent, 3, fair_ceiling=False)["model"].fair
    assert Spy.orders and all((order, number) == (unseen, None) for order, unseen, number in Spy.orders)


class DrawThree(gymnasium.Wrapper):
    def step(self, action):
        for _ in range(3 if action == DRAW else 1):
            outcome = self.env.step(action)
        return outcome


class NoDraw(gymnasium.Wrapper):
    def step(self, action):
        return (self.observation_space.low, 0, False, False, {}) if action == DRAW else self.env.step(action)


class Redeals(gymnasium.Wrapper):
    def step(self, action):
        self.unwrapped._state["redeals_left"] = 1
        return self.env.step(action)


class OneDeal(gymnasium.Wrapper):
    def reset(self, **_):
        return self.env.reset(options={"deal": 7})


class SecondDeal(gymnasium.Wrapper):
    def reset(self, **arguments):
        self.env.reset(**arguments)
        return self.env.reset()


class Locked(gymnasium.Wrapper):
    def __init__(self, env):
        super().__init__(env)
        self.lock = threading.Lock()


class Variant(PyramidEnv):
    pass


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (lambda: DrawThree(make()), "DrawThree: .*ceiling: it makes 3 moves for one action"),
        (lambda: NoDraw(make()), "makes 0 moves"),
        (lambda: Redeals(make()), "edits the state"),
        (lambda: OneDeal(make()), "picks its own deals"),
        (lambda: SecondDeal(make()), "deals again"),
        (lambda: Locked(make()), "Locked: .*lock"),
        (lambda: Adds(make(), lambda _: np.random.randint(52)), "self.np_random"),
        (lambda: DummyVecEnv([make, lambda: Reversed(make())]), "differ in their wrappers"),
        (Variant, "is a Variant"),
    ],
)
def test_another_game_or_what_cannot_be_copied_is_refused_with_its_cause(env, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(MaskablePPO("MlpPolicy", env(), **SMALL), 2)


@pytest.mark.slow
def test_wrappers_in_other_processes_are_refused():
    for wrap, works in ((Monitor, True), (wrappers.NormalizeReward, False)):
        env = SubprocVecEnv([lambda wrap=wrap: wrap(gymnasium.make("pyramid_env:Pyramid-v0"))], "fork")
        model = MaskablePPO("MlpPolicy", env, **SMALL)
        if works:
            assert ModelAgent(model).own_env is None
        else:
            with pytest.raises(InputError, match="NormalizeReward is out of reach"):
                ModelAgent(model)
        env.close()


def test_a_model_without_wrappers_plays_in_batches_with_no_env():
    for env in (make(), VecNormalize(VecMonitor(PyramidVecEnv(2)))):
        assert ModelAgent(trained(env)).own_env is None


def test_advice_is_true_or_refused():
    view = Game(board_deal(1, 4)).view()
    for env, is_chance in (
        (make(), True),
        (ActionMasker(make(), lambda env: env.unwrapped.action_masks()), True),
        (Shaped(make()), False),
        (wrappers.NormalizeReward(make()), False),
        (VecNormalize(PyramidVecEnv(2, rows=4), norm_obs=False), False),
    ):
        model = trained(env)
        advice = load_agent(model).advise(view, RNG)
        assert (advice.action, advice.win_estimate is not None) == (in_its_env(model, 1)[0][0], is_chance)
        assert load_agent("ppo-lookahead", network=model).choose(view, RNG) in view.legal_actions
    for env in (Reversed(make()), Mirrored(make())):
        agent = load_agent(trained(env))
        for use in (lambda each: each.advise(view, RNG), lambda each: load_agent("search", network=each)):
            with pytest.raises(InputError, match="plays only whole games"):
                use(agent)


def test_our_networks_give_no_chance_after_other_rewards(tmp_path):
    envs = (VecNormalize(PyramidVecEnv(2), norm_obs=False), PyramidVecEnv(2, reward="cards"))
    for index, env in enumerate(envs):
        model = MaskablePPO(CardPolicy, env, **SMALL | {"policy_kwargs": {"rounds": 1}})
        for source in (model, save_model(model, tmp_path / str(index))):
            assert load_agent(source).advise(Game(1).view(), RNG).win_estimate is None


def test_saving_drops_no_wrapper(tmp_path):
    for env in (Reversed(make()), Shaped(make()), make(max_episode_steps=500), VecReversed(PyramidVecEnv(2))):
        with pytest.raises(InputError, match="would lack"):
            save_model(trained(env), tmp_path)
    model = trained(ActionMasker(make(), lambda env: env.unwrapped.action_masks()))
    found = evaluate({"model": model, "saved": save_model(model, tmp_path)}, 5, fair_ceiling=False)
    assert found["model"].games == found["saved"].games
