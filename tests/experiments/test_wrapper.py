"""Runs and sweeps with a wrapper, and what the commands make of any SB3 model."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest
from gymnasium import wrappers
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pyramid_agents import PyramidVecEnv, load_agent, load_model
from pyramid_agents.importing import imported
from pyramid_env import Game, InputError
from pyramid_env.game import VALIDATION_DEALS
from pyramid_env.planning import Games
from pyramid_env.wrappers import MaskInObservation
from pyramid_experiments import collect, evaluate, plots, resume, train
from pyramid_experiments.evaluation.games_file import read_games
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder

MODULE = """
import gymnasium

class Bonus(gymnasium.RewardWrapper):
    def __init__(self, env, bonus=1):
        super().__init__(env)
        self.bonus = bonus

    def reward(self, reward):
        return reward + self.bonus

class Reversed(gymnasium.ObservationWrapper):
    def observation(self, observation):
        return observation[::-1].copy()

class Leak(gymnasium.ObservationWrapper):
    def observation(self, observation):
        return observation + self.unwrapped.game.state["cards"][0, -1]

class Twice(gymnasium.Wrapper):
    def step(self, action):
        self.env.step(action)
        return self.env.step(action)

def plain():
    from stable_baselines3 import PPO
    return PPO("MlpPolicy", gymnasium.make("pyramid_env:Pyramid-v0"), seed=0)
"""
SHORT = {"steps": 128, "validations": 1, "validation_deals": 4, "rows": 4}


@pytest.fixture(autouse=True)
def own_module():
    Path("shapes.py").write_text(MODULE)
    yield
    sys.modules.pop("shapes", None)


def test_a_run_learns_from_its_wrapper_and_opens_only_for_who_names_it(pyramid):
    flags = "--wrapper shapes:Bonus --set wrapper_kwargs.bonus=100 --rows 4 --redeals 0"
    assert pyramid(f"train tiny.toml {flags} --out run").status == 0
    config = RunFolder("run").read_config()
    assert (config.policy, config.wrapper, config.wrapper_kwargs) == ("mlp", "shapes:Bonus", {"bonus": 100})
    commands = (
        *("evaluate run --deals 2 --rows 7", "train --resume run --steps 1024", "advise --deal 1 --agent run --json"),
        *("train run/config.toml --steps 1", "train tiny.toml --set start_from=run --steps 1", "watch run --text"),
    )
    del sys.modules["shapes"]
    for command in commands:
        answer = pyramid(command)
        assert answer.status == 2 and "--wrapper shapes:Bonus" in answer.err, command
    with pytest.raises(InputError, match="wrapper="):
        load_model("run")
    assert "shapes" not in sys.modules
    for command in commands[:-1]:
        assert pyramid(f"{command} --wrapper shapes:Bonus").status == 0, command
    assert [RunFolder(run).read_config().wrapper_kwargs for run in Path("runs").iterdir()] == [{"bonus": 100}] * 2
    assert EventAccumulator("run/tensorboard").Reload().Scalars("rollout/episode_return")[-1].value > 100
    found = evaluate("run", 2, fair_ceiling=False, wrapper="shapes:Bonus")
    with pytest.raises(InputError, match="no estimate"):
        plots.game_estimates(found.game("run", 0), load_agent("run", wrapper="shapes:Bonus"))


@pytest.mark.parametrize(
    ("wrapper", "arguments"),
    [("shapes:Reversed", {}), (wrappers.FrameStackObservation, {"stack_size": 2}), (MaskInObservation, {})],
)
def test_validation_and_evaluation_play_through_it(wrapper, arguments):
    run = resume(train("tiny.toml", wrapper=wrapper, wrapper_kwargs=arguments, **SHORT), steps=256)
    model = load_model(run.path / "last.json", wrapper=wrapper)
    deals, env = RunFolder(run.path).read_config().validation_deals, model.env.envs[0]
    found = evaluate({"run": run.path / "last.json"}, VALIDATION_DEALS[:deals], wrapper=wrapper, fair_ceiling=False)
    assert found.win_rate("run").value == run.history[-1]["win_rate"]
    for deal, game in zip(VALIDATION_DEALS, found["run"].games, strict=False):
        observation, info = env.reset(options={"deal": deal})
        for action in game.actions:
            assert model.predict(observation, action_masks=info["action_mask"], deterministic=True)[0] == action
            observation, *_, info = env.step(action)
    with pytest.raises(InputError, match="does not have it"):
        load_model(run, env=PyramidVecEnv(2))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wrapper": "shapes:Bonus", "policy": "scorer"}, 'takes no wrapper: set policy = "mlp"'),
        ({"wrapper": "shapes:Bonus", "start_from": "ppo"}, "policy cards .* takes no wrapper"),
        ({"wrapper": "shapes:Bonus", "mix": ["face-up-2"]}, "cannot go with mix"),
        ({"wrapper": "shapes:Bonus", "wrapper_kwargs": {"malus": 1}}, "cannot make Bonus.*malus"),
        ({"wrapper": "shapes:Bonus", "wrapper_kwargs": {"bonus": print}}, "plain data"),
        ({"wrapper_kwargs": {"bonus": 1}}, "needs a wrapper"),
        ({"wrapper": lambda env: env}, "give a Gymnasium wrapper class"),
        ({"wrapper": "pathlib:Path"}, "must be a subclass"),
        ({"wrapper": "shapes:Twice"}, "changes the game"),
        ({"wrapper": "shapes:Leak"}, 'observe = "all"'),
        ({"wrapper": wrappers.NormalizeObservation}, "running statistics"),
    ],
)
def test_a_mistake_is_named_before_there_is_a_folder(changes, cause):
    with pytest.raises(InputError, match=cause):
        train("tiny.toml", "run", **changes)
    assert not Path("run").exists()


def test_a_new_wrapper_drops_the_arguments_of_the_old():
    config = load_config(wrapper="shapes:Bonus", wrapper_kwargs={"bonus": 2})
    assert config.changed({"wrapper_kwargs": {"other": 3}}).wrapper_kwargs == {"bonus": 2, "other": 3}
    assert config.changed({"wrapper": "shapes:Reversed"}).wrapper_kwargs is None


def test_a_sweep_compares_wrappers_on_one_kind_of_network(pyramid):
    variants = '[sweep.variants]\nplain = {}\nbonus = { wrapper = "shapes:Bonus", wrapper_kwargs = { bonus = 2 } }'
    Path("study.toml").write_text(f"{Path('tiny.toml').read_text()}{variants}")
    answer = pyramid("sweep study.toml --seeds 1 --steps 1 --jobs 1 --out study")
    assert "pyramid evaluate study --wrapper shapes:Bonus" in answer.out
    configs = [RunFolder(f"study/{name}-seed-0").read_config() for name in ("plain", "bonus")]
    assert [(each.policy, each.wrapper_kwargs) for each in configs] == [("mlp", None), ("mlp", {"bonus": 2})]
    del sys.modules["shapes"]
    commands = ("evaluate study --deals 2", "sweep --resume study --jobs 1", "sweep study/sweep.toml --jobs 1")
    assert all("--wrapper shapes:Bonus" in pyramid(command).err for command in commands) and "shapes" not in sys.modules
    assert all(pyramid(f"{command} --wrapper shapes:Bonus").status == 0 for command in commands)


def test_illegal_moves_are_counted_and_their_games_replay(pyramid, monkeypatch):
    (record,) = pyramid("evaluate shapes:plain --deals 5 --json --blunders --games games.csv").records
    assert (record["illegal"], record["wins"], record["played"]) == (5, 0, 5)
    assert [game.over for _, game in read_games(Path("games.csv"))] == [False] * 5
    table = evaluate(["greedy", "shapes:plain"], 5).tables()[0]
    assert (table.header[-1], [row[-1] for row in table.rows]) == ("lost by an illegal move", ["0", "5", "-"])
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    assert pyramid("watch --games games.csv --text").status == 0
    for command in ("watch shapes:plain --text", "versus shapes:plain --text", "advise --deal 1 --agent shapes:plain"):
        answer = pyramid(command)
        assert answer.status == 2 and "takes no mask" in answer.err, command


def test_no_data_set_holds_a_game_that_was_stopped(monkeypatch, tmp_path):
    pytest.importorskip("minari")
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    with pytest.raises(InputError, match="before its end"):
        collect(imported("shapes:plain")(), 2, "pyramid/plain-v0", rows=4)


@pytest.mark.parametrize(
    ("network", "zero"),
    [
        ({"policy": "cards", "policy_kwargs": {"rounds": 1}}, True),
        ({"policy": "cards", "policy_kwargs": {"rounds": 1}, "end_at_deadlock": False}, False),
        ({"features": []}, True),
    ],
)
def test_a_network_that_never_met_a_deadlock_gives_it_no_chance(network, zero):
    run, views = train("tiny.toml", **network | SHORT), Games(map(Game, range(1, 41))).views()
    deadlocked = load_agent("ppo-v1").advise_batch(views).win_estimates == 0
    for source in (run, load_model(run)):
        estimates = load_agent(source).advise_batch(views).win_estimates
        assert np.array_equal(estimates == 0, deadlocked & zero) and deadlocked.any()
