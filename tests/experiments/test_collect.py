import signal
from functools import partial
from pathlib import Path

import minari
import numpy as np
import pytest

from pyramid_agents import Agent, FunctionAgent
from pyramid_env import InputError, Rules
from pyramid_env.game import TRAINING_DEALS
from pyramid_env.solver import winning_actions
from pyramid_env.support.jit import COMPILING
from pyramid_experiments import collect, evaluate
from pyramid_experiments.offline import collect as module
from pyramid_experiments.offline import episodes

SETS, REFERENCE_DEALS = Path("sets"), 30


@pytest.fixture(autouse=True)
def own_data_sets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / SETS))
    monkeypatch.setattr(episodes, "REFERENCE_DEALS", REFERENCE_DEALS)


def test_episodes_replay_in_the_env_and_carry_the_solvers_verdicts(pyramid, monkeypatch):
    monkeypatch.setattr(module, "_BATCH", 4)
    command = "collect careful --deals 6 --id a/b/mine-v0 --stock face-down --reward cards --seed 1 --jobs 1 --json"
    (written,) = pyramid(command).records
    data = minari.load_dataset("a/b/mine-v0")
    env, wins, lost_on_the_way = data.recover_environment(), 0, 0
    for episode, about in zip(data, data.storage.get_episode_metadata(range(6)), strict=True):
        assert int(about["options"]["deal"]) in TRAINING_DEALS[1:]  # a range scans itself for a NumPy number
        (observation, info), winning = env.reset(options=about["options"]), episode.infos["winning_actions"]
        for step in range(len(episode) + 1):
            assert np.array_equal(observation, episode.observations[step])
            assert np.array_equal(env.unwrapped.game.action_mask, episode.infos["action_mask"][step])
            verdicts = winning_actions(env.unwrapped.game)
            assert np.flatnonzero(winning[step]).tolist() == list(filter(verdicts.get, verdicts))
            if step < len(episode):
                observation, reward, over, _, info = env.step(episode.actions[step])
                assert (reward, over) == (episode.rewards[step], episode.terminations[step])
        wins += info["is_success"]
        lost_on_the_way += winning[0].any() and not info["is_success"]
    assert lost_on_the_way and (written["wins"], written["steps"]) == (wins, data.total_steps)
    assert "hidden cards" in data.storage.metadata["description"]
    assert minari.namespace.list_local_namespaces() == ["a", "a/b"]
    assert "is there already" in pyramid(command).err


def test_a_set_keeps_what_makes_torchrl_and_d3rlpy_refuse_it():
    """TorchRL would read floats as all zeros. With a step limit, d3rlpy would put observations out of step."""
    collect("careful", 1, "mine-v0")
    data = minari.load_dataset("mine-v0")
    assert data.observation_space.dtype == data[0].observations.dtype == np.int8
    assert data.recover_environment().observation_space == data.observation_space
    assert data.env_spec.max_episode_steps is None


class Failing(Agent):
    def choose(self, view, rng):
        return 99


def test_an_agent_is_refused_under_rules_that_it_was_not_trained_for():
    with pytest.raises(InputError, match="not for face-down"):
        collect(FunctionAgent(lambda _, masks: masks, rules=Rules()), 1, "first-v0", stock="face-down")


def test_a_failure_leaves_nothing():
    with pytest.raises(InputError, match="not legal"):
        collect(Failing(), 2, "some/x-v0")
    assert not list(SETS.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../x-v0", "looks like"),
        ("x", "looks like"),
        ("x" * 300 + "-v0", "at most 255 bytes"),
        ("new/" + "é" * 130 + "-v0", "at most 255 bytes"),
        ("x-v01", "end it in -v1"),
        ("data/x-v0", "named data"),
        ("mine/Data/x-v0", "named data"),
        ("set-v0/x-v0", "set-v0 for a data set"),
        ("file/deeper/x-v0", "file is not a folder"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_bad_id_is_refused_before_any_game(name, cause):
    (SETS / "set-v0" / "data").mkdir(parents=True)
    (SETS / "file").touch()
    with pytest.raises(InputError, match=cause):
        collect(Failing(), 2, name)
    assert sorted(path.name for path in SETS.rglob("*")) == ["data", "file", "set-v0"]


@pytest.mark.parametrize("folder", ["tiny.toml", "tiny.toml/sets", "x" * 300, ""], ids=lambda text: text[:20])
def test_a_folder_that_cannot_be_made_is_named(pyramid, monkeypatch, folder):
    monkeypatch.setenv("MINARI_DATASETS_PATH", folder)
    answer = pyramid("collect greedy --deals 2 --id x-v0")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "set MINARI_DATASETS_PATH" in answer.err


@pytest.mark.parametrize("kilobytes", [4, 20, 600])
def test_a_failed_write_is_one_line(spawn, kilobytes):
    resource = pytest.importorskip("resource")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)
    process = spawn("collect greedy --deals 30 --id some/x-v0", preexec_fn=limit)
    lines = [line for line in process.communicate()[1].splitlines() if line != COMPILING]
    assert (process.returncode, lines) == (2, [f"pyramid: cannot write {SETS.absolute()}/some/x-v0: File too large"])
    assert not list(SETS.iterdir())


@pytest.fixture
def collecting(spawn, wait_for):
    """A long run, once it is writing its games."""
    process = spawn("collect greedy --deals 1000000 --id long-v0 --jobs 1")
    wait_for(lambda: any(file.stat().st_size for file in SETS.rglob("*.hdf5")))
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_write_stops_it(collecting, number):
    collecting.send_signal(number)
    err = collecting.communicate(timeout=60)[1]
    assert collecting.returncode == 130 and err.endswith("pyramid: stopped\n") and "Traceback" not in err
    assert not list(SETS.iterdir())


def test_an_interrupt_that_numba_has_wrapped_is_still_a_stop(pyramid, monkeypatch):
    def interrupted(*_):
        inner = SystemError()
        inner.__cause__ = KeyboardInterrupt()
        raise SystemError from inner

    monkeypatch.setattr(module, "episodes_of", interrupted)
    answer = pyramid("collect greedy --deals 2 --id x-v0")
    assert (answer.status, answer.err) == (130, "pyramid: stopped\n") and not list(SETS.iterdir())


def test_the_next_run_removes_the_drafts_of_dead_runs_only(collecting):
    (running,) = SETS.iterdir()
    (recent := SETS / ".draft-recent").mkdir()  # of a run that has yet to take its lock
    collect("greedy", 1, "first-v0")
    assert set(SETS.glob(".*")) == {running, recent}
    collecting.kill()
    collecting.communicate()
    collect("greedy", 1, "second-v0")
    assert set(SETS.glob(".*")) == {recent}
    assert list(minari.list_local_datasets()) == ["first-v0", "second-v0"]


@pytest.mark.parametrize(
    ("options", "expert", "figure"),
    [
        ({"stock": "face-down", "redeals": 2}, "solver", "win_rate"),
        ({"rows": 4}, "solver", "win_rate"),
        ({"rows": 5, "reward": "score", "scoring": "standard"}, "solver-score", "mean_score"),
    ],
)
def test_a_normalized_score_runs_from_random_to_the_solver(options, expert, figure):
    collect("greedy", 1, "x-v0", **options)
    settings = {key: value for key, value in options.items() if key != "reward"}
    found = evaluate(["random", expert], REFERENCE_DEALS, jobs=1, **settings)
    returns = np.array([record[figure] for record in found.records()])
    if figure == "mean_score":
        returns -= found.game("random", 0).copy(0).score()  # a return counts from the start of the game
    assert minari.get_normalized_score(minari.load_dataset("x-v0"), returns) == pytest.approx([0, 1])
