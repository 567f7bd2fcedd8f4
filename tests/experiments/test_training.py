import errno
import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import Deal, InputError
from pyramid_experiments import evaluate, resume, train
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder, locked
from pyramid_experiments.training import loop, validation
from pyramid_experiments.training.learner import Learner
from pyramid_experiments.training.tensorboard_log import TensorBoardLog


def weights(run):
    return Path(run, "last.safetensors")


def same(one, other):
    one, other = (Weights.load(weights(run)).tensors for run in (one, other))
    return all(np.array_equal(one[name], other[name]) for name in one)


def scalars(run, name):
    return {event.step: event.value for event in EventAccumulator(f"{run}/tensorboard").Reload().Scalars(name)}


def paused(path, **changes):
    RunFolder(path).write_config(load_config("tiny.toml", **changes))
    return resume(path, until=0.5)


def test_a_run_folder_holds_what_it_takes_to_trust_it(pyramid):
    (record,) = pyramid("train tiny.toml --seed 7 --stock face-down --set ent_coef=0.02 --json").records
    run = Path(record["run"])
    assert record["steps"] == 512 and record["steps_per_second"] > 0
    assert RunFolder(run).read_config() == load_config("tiny.toml", seed=7, stock="face-down", redeals=1, ent_coef=0.02)
    about = json.loads((run / "run.json").read_text())
    assert (about["format"], about["seed"]) == (1, 7)
    assert {"python", "torch", "pyramid-env"} <= about["starts"][0]["versions"].keys()
    for name in ("validation/win_rate", "validation/share_of_winnable", "train/loss", "time/steps_per_second"):
        assert max(scalars(run, name)) == 512
    history = Weights.load(weights(run)).history
    assert Weights.load(run).history[-1]["win_rate"] == max(point["win_rate"] for point in history)
    assert pyramid(f"evaluate {run} --deals 5 --json").records[0]["stock"] == "face-down"


@pytest.mark.parametrize("policy", ["scorer", "cards", "mlp"])
def test_the_same_seed_gives_the_same_weights(policy):
    one, again, other = (train("tiny.toml", seed=seed, policy=policy, threads=2) for seed in (1, 1, 2))
    assert same(one, again) and not same(one, other)


def test_training_learns():
    run = train(steps=50_000, num_envs=256, validation_deals=400, validations=1, stock="face-down", threads=1)
    before, after = (point["share_of_winnable"] for point in run.history)
    assert after > max(before + 0.1, 0.3)


def test_a_run_is_never_overwritten():
    train("tiny.toml", "mine")
    before = weights("mine").read_bytes()
    with pytest.raises(InputError, match="not empty"):
        train("tiny.toml", "mine")
    with locked(Path("mine")), pytest.raises(InputError, match="in use"):
        resume("mine", steps=9999)
    with pytest.raises(InputError, match="keeps its seed"):
        resume("mine", seed=5)
    assert resume("mine").steps == 512
    assert weights("mine").read_bytes() == before


def test_resuming_goes_on_with_the_schedule_and_the_step_count():
    assert paused("run").steps == 256
    assert resume("run").steps == 512
    assert scalars("run", "train/learning_rate") == pytest.approx({128 * (n + 1): 3e-3 * (1 - n / 4) for n in range(4)})
    assert resume("run", steps=640).steps == 640
    assert len(json.loads(Path("run/run.json").read_text())["starts"]) == 3


@pytest.mark.parametrize("policy", ["scorer", "cards", "mlp"])
def test_resuming_restores_the_optimizer_and_deals_new_games(policy):
    paused("run", policy=policy)
    folder = RunFolder("run")
    tensors, notes = folder.load_checkpoint()
    fresh, resumed = Learner(folder.read_config()), Learner(folder.read_config())
    resumed.restore(tensors, notes)
    assert tensors["optimizer/0/step"] == 4 and tensors["optimizer/0/exp_avg"].any()
    assert any(name.endswith("momentum") for name in tensors) == (policy == "cards")
    assert all(np.array_equal(tensor, resumed.checkpoint()[0][name]) for name, tensor in tensors.items())
    deals = []
    for learner in (fresh, resumed):
        learner.reseed()
        learner.env.reset()
        deals.append({cards.tobytes() for cards in learner.env.games.states["cards"]})
    assert not deals[0] & deals[1]


def test_a_damaged_checkpoint_gives_way_to_the_one_before():
    paused("run")
    max(Path("run/checkpoints").iterdir()).write_bytes(b"half")
    assert resume("run").steps == 512
    for path in Path("run/checkpoints").iterdir():
        path.write_bytes(b"half")
    with pytest.raises(InputError, match="no whole checkpoint"):
        resume("run")


@pytest.mark.parametrize("writes", range(2, 14))
def test_a_disk_that_fills_at_any_write_leaves_a_run_that_resumes(monkeypatch, writes):
    allowed = iter(range(writes))

    def fsync(_):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        with pytest.raises(InputError, match=r"No space left.*--resume run"):
            train("tiny.toml", "run")
    assert resume("run").steps == 512


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_process_resumes(spawn, wait_for, stop):
    process = spawn("train tiny.toml --steps 100000000 --out run --json")
    wait_for(lambda: list(Path("run").glob("checkpoints/0*")) and scalars_written())
    process.send_signal(stop)
    out, err = process.communicate()
    saved = RunFolder("run").load_checkpoint()[1]["steps"]
    if stop != signal.SIGKILL:
        assert (process.returncode, "--resume run" in err) == (130, True)
        assert json.loads(out)["steps"] == saved > 0
    assert resume("run", steps=saved + 128).steps == saved + 128


def scalars_written():
    return any(b"train/loss" in path.read_bytes() for path in Path("run/tensorboard").iterdir())


def test_a_warm_start_begins_at_the_given_weights():
    run = train("tiny.toml", hidden=[128, 64], start_from="face-up-2", learning_rate=1e-30)
    shipped = stored_weights("ppo-v1").tensors
    assert all(np.allclose(tensor, shipped[name]) for name, tensor in Weights.load(run.path).tensors.items())
    with pytest.raises(InputError, match=r"set hidden = \[128, 64\]"):
        train("tiny.toml", "other", start_from="face-up-2")
    assert not Path("other").exists()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_under_the_log_raises_in_the_caller():
    board = TensorBoardLog(Path("log"), 0)
    (path,) = Path("log").iterdir()
    path.unlink()
    path.symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space"):
        board.add_scalars({"loss": 1.0}, 1)


def test_a_mixed_run_is_validated_under_each_setting_and_plays_only_those(pyramid):
    mix = '["face-up-2","face-down-1"]'
    assert (
        pyramid(f"train tiny.toml --set policy=cards --set mix={mix} --set policy_kwargs.rounds=1 --out run").status
        == 0
    )
    for name in ("validation/share_of_winnable/face-down-1", "train/card_loss", "rollout/episode_length"):
        assert max(scalars("run", name)) == 512
    assert Weights.load("run").spec.rounds == 1
    assert pyramid("evaluate run --deals 2 --stock face-down").status == 0
    assert "not for face-up, no redeal" in pyramid("evaluate run --redeals 0").err


def test_the_rate_warms_up_holds_and_falls():
    run = train("tiny.toml", steps=1024, warmup=2, hold=0.5, learning_rate=0.004)
    rates = list(scalars(run.path, "train/learning_rate").values())
    assert rates == pytest.approx([0.002, 0.004, 0.004, 0.004, 0.004, 0.003, 0.002, 0.001])


def test_the_card_network_learns_from_random_weights():
    small = {"hidden": [32, 16], "policy_kwargs": {"rounds": 1}, "num_envs": 64, "batch_size": 128, "card_reward": 0.05}
    run = train(policy="cards", **small, steps=12_000, validation_deals=150, validations=1, threads=1)
    before, after = (point["share_of_winnable"] for point in run.history)
    assert after > max(before + 0.15, 0.3)


def test_a_validation_for_score_plays_each_deal_once(monkeypatch):
    played, play_games = [], validation.play_games
    monkeypatch.setattr(
        validation, "play_games", lambda *args, **more: played.extend(args[1]) or play_games(*args, **more)
    )
    weights, deals = stored_weights("ppo-v1"), tuple(map(Deal.numbered, range(1, 13)))
    figures = validation.validate(weights, deals, "cpu", "standard")
    assert tuple(played) == deals
    assert figures.pop("mean_score") == evaluate("ppo-v1", 12, scoring="standard").mean_score("ppo-v1").value
    assert figures == validation.validate(weights, deals, "cpu")
