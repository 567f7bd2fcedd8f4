import minari
import numpy as np
import pytest

from pyramid_agents import Agent
from pyramid_env import InputError
from pyramid_env.game import TRAINING_DEALS
from pyramid_env.solver import winning_actions
from pyramid_experiments import collect
from pyramid_experiments.offline import collect as module


@pytest.fixture(autouse=True)
def own_data_sets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "sets"))


def test_episodes_replay_in_the_env_and_carry_the_solvers_verdicts(pyramid, monkeypatch):
    monkeypatch.setattr(module, "_CHUNK", 4)
    command = "collect careful --deals 6 --id a/b/mine-v0 --stock face-down --reward cards --seed 1 --jobs 1 --json"
    (written,) = pyramid(command).records
    data = minari.load_dataset("a/b/mine-v0")
    env, wins, lost_on_the_way = data.recover_environment(), 0, 0
    for episode, about in zip(data, data.storage.get_episode_metadata(range(6)), strict=True):
        assert about["options"]["deal"] in TRAINING_DEALS[1:]
        (observation, info), winning = env.reset(options=about["options"]), episode.infos["winning_actions"]
        for step in range(len(episode) + 1):
            assert np.array_equal(observation, episode.observations[step])
            assert np.array_equal(info["action_mask"], episode.infos["action_mask"][step])
            verdicts = winning_actions(env.unwrapped.game)
            assert np.flatnonzero(winning[step]).tolist() == list(filter(verdicts.get, verdicts))
            if step < len(episode):
                observation, reward, over, _, info = env.step(episode.actions[step])
                assert (reward, over) == (episode.rewards[step], episode.terminations[step])
        wins += info["is_success"]
        lost_on_the_way += winning[0].any() and not info["is_success"]
    assert lost_on_the_way and (written["wins"], written["steps"]) == (wins, data.total_steps)
    assert "hidden cards" in data.storage.metadata["description"]
    assert "is there already" in pyramid(command).err


class Failing(Agent):
    def choose(self, view, rng):
        return 99


def test_a_failure_leaves_nothing(tmp_path):
    for agent, name, cause in ((Failing(), "x-v0", "not legal"), ("greedy", "../x-v0", "id"), ("greedy", "x", "id")):
        with pytest.raises(InputError, match=cause):
            collect(agent, 2, name)
    assert not list((tmp_path / "sets").iterdir())
