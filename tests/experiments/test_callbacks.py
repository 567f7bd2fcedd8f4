"""What SB3's callbacks read and log, whatever the kind of network."""

import numpy as np
import pytest
import torch
from matplotlib.figure import Figure as Plot
from stable_baselines3.common.callbacks import BaseCallback, StopTrainingOnMaxEpisodes
from stable_baselines3.common.logger import Figure, HParam, Image, TensorBoardOutputFormat
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pyramid_agents import PyramidVecEnv
from pyramid_agents.storage.weights import Weights
from pyramid_experiments import resume, train

CARDS = {"policy": "cards", "policy_kwargs": {"rounds": 1}}
READ = ("new_obs", "rewards", "dones", "actions", "values", "log_probs", "obs_tensor", "action_masks")


class Reading(BaseCallback):
    def _on_training_start(self):
        self.episodes, self.updates, self.losses = [], [], []

    def _on_rollout_start(self):
        self.updates.append(self.model._n_updates)
        self.losses.append(self.logger.name_to_value["train/loss"])

    def _on_step(self):
        found = self.locals
        self.forms = {name: (type(found[name]), tuple(found[name].shape)) for name in READ}
        assert ["episode" in info for info in found["infos"]] == found["dones"].tolist()
        assert found["action_masks"][np.arange(16), found["actions"]].all()
        assert np.array_equal(found["obs_tensor"], self.model._last_obs)
        assert list(self.model.ep_info_buffer) == self.episodes[-100:]
        self.episodes += [info["episode"] for info in found["infos"] if "episode" in info]
        return True


def test_a_callback_reads_the_same_from_the_card_network_as_from_maskable_ppo():
    plain, cards = Reading(), Reading()
    train("tiny.toml", rows=4, n_epochs=2, callback=plain)
    run = train("tiny.toml", rows=4, n_epochs=2, **CARDS, callback=cards)
    assert cards.forms == plain.forms
    for callback in (plain, cards):
        assert callback.updates == [0, 2, 4, 6]
        assert callback.losses[0] == 0 and all(callback.losses[1:])
        assert {episode["r"] for episode in callback.episodes} == {0, 1}
        assert any(callback.model.ep_success_buffer)
    with pytest.raises(AttributeError, match="keeps no rollout_buffer"):
        _ = cards.model.rollout_buffer.rewards
    resume(run, steps=640, callback=cards)
    assert cards.updates == [8]
    assert train("tiny.toml", rows=4, **CARDS, callback=StopTrainingOnMaxEpisodes(1)).interrupted


def test_with_no_callback_the_card_network_builds_no_infos_and_learns_the_same(monkeypatch):
    watched = train("tiny.toml", **CARDS, callback=Reading())
    calls, step_wait = [], PyramidVecEnv.step_wait
    monkeypatch.setattr(PyramidVecEnv, "step_wait", lambda env: calls.append(1) or step_wait(env))
    alone = train("tiny.toml", **CARDS)
    assert len(calls) == 1  # the step that compiles the env
    ours, theirs = (Weights.load(run.path / "last.json").tensors for run in (watched, alone))
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours)


class Logging(BaseCallback):
    def _on_step(self):
        if self.n_calls in (2, 3):
            self.logger.record("mine/dumped", self.n_calls)
            self.logger.dump(self.num_timesteps)
        return True

    def _on_rollout_end(self):
        record = self.logger.record
        record("mine/number", np.float32(1.5))
        record("mine/text", "a remark")
        record("mine/tensor", torch.arange(5.0, requires_grad=True))
        record("mine/array", np.arange(7))
        record("mine/image", Image(np.zeros((4, 6, 3), np.uint8), "HWC"), exclude=("stdout", "csv"))
        record("mine/figure", Figure(Plot((1, 1)), close=False))
        record("mine/settings", HParam({"width": 3}, {"mine/number": 0}))
        record("mine/hidden", 1, exclude="tensorboard")
        record("mine/also_hidden", "text", exclude=("stdout", "tensorboard"))
        _ = self.logger.name_to_value["mine/only_read"]

    def _on_training_end(self):
        (board,) = (each for each in self.logger.output_formats if isinstance(each, TensorBoardOutputFormat))
        board.writer.add_scalar("mine/direct", 4, 9)


@pytest.mark.parametrize("kind", [{}, CARDS], ids=["scorer", "cards"])
def test_whatever_a_callback_logs_reaches_tensorboard_unless_it_is_excluded(kind):
    run = train("tiny.toml", steps=256, **kind, callback=Logging())
    logged = EventAccumulator(str(run.path / "tensorboard"), {"histograms": 0}).Reload()
    scalars = {
        name: [(each.step, each.value) for each in logged.Scalars(name)]
        for name in logged.Tags()["scalars"]
        if name.startswith("mine/")
    }
    assert scalars == {
        "mine/number": [(128, 1.5), (256, 1.5)],
        "mine/dumped": [(32, 2), (48, 3)],
        "mine/direct": [(9, 4)],
    }
    assert [each.step for each in logged.Scalars("train/loss")] == [128, 256]
    assert sorted(logged.Tags()["tensors"]) == ["config/text_summary", "mine/text/text_summary"]
    assert [logged.Histograms(f"mine/{name}")[0].histogram_value.num for name in ("tensor", "array")] == [5, 7]
    assert [logged.Images(f"mine/{name}")[0].width for name in ("image", "figure")] == [6, 100]
    assert logged.PluginTagToContent("hparams")
