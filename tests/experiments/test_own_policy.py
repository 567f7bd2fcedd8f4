"""A user's own network in the harness, and the consent that opening its runs takes."""

import pickle
import re
import sys
import tomllib
from pathlib import Path

import pytest
import tomli_w
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from pyramid_agents import PyramidVecEnv, load_agent, load_model
from pyramid_agents.networks import own
from pyramid_agents.sources import resolve
from pyramid_env import InputError, Rules
from pyramid_experiments import evaluate, plots, resume, train
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.sweeps.plan import Plan

MODULE = """
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

class Net(MaskableActorCriticPolicy):
    def __init__(self, *args, hidden=4, **kwargs):
        super().__init__(*args, net_arch=[hidden], optimizer_class=torch.optim.SGD, **kwargs)
"""


@pytest.fixture(autouse=True)
def own_module():
    Path("own_net.py").write_text(MODULE)
    tiny = Path("tiny.toml").read_text().replace("hidden = [16]", 'policy = "own_net:Net"')
    Path("own.toml").write_text(f"{tiny}[policy_kwargs]\nhidden = 8\n")
    yield
    for name in ("own_net", "mine"):
        sys.modules.pop(name, None)


def test_nothing_is_imported_until_the_caller_names_the_class(pyramid):
    assert pyramid("train own.toml --out run").status == 0
    assert pyramid("sweep own.toml --seeds 2 --jobs 1 --out seeds").status == 0
    commands = (
        *("evaluate run --deals 5", "evaluate seeds --deals 5", "report run --deals 2", "watch run --record a.gif"),
        *("train --resume run --steps 640", "train run/config.toml", "sweep --resume seeds --jobs 1"),
        *("sweep seeds/sweep.toml --seeds 1 --jobs 1", "advise - --agent run", "versus run"),
    )
    del sys.modules["own_net"]
    for command in commands:
        for flag in ("", " --policy other:Net")[: 1 + command.startswith("evaluate")]:
            answer = pyramid(command + flag)
            assert answer.status == 2 and "--policy own_net:Net" in answer.err, command
    with pytest.raises(InputError, match="policy="):
        load_model("run")
    assert plots.learning_curves("run", "seeds").axes[0].lines and "own_net" not in sys.modules
    for command in (*commands[:3], *commands[4:8]):
        assert pyramid(f"{command} --policy own_net:Net").status == 0, command


class Counting(BaseCallback):
    starts = ends = 0

    def _on_training_start(self):
        self.starts += 1

    def _on_step(self):
        self.logger.record("mine/calls", self.n_calls)
        return self.num_timesteps < 400

    def _on_training_end(self):
        self.ends += 1


def test_python_takes_the_class_and_callbacks_that_see_one_training():
    namespace = {"__name__": "__main__"}
    exec(MODULE, namespace)
    counting = Counting()
    run = train("own.toml", policy=namespace["Net"], policy_kwargs={"hidden": 6}, callback=[counting])
    assert (counting.starts, counting.ends, run.steps, run.interrupted) == (1, 1, 400, True)
    assert run.history[-1]["steps"] == 400
    logged = EventAccumulator(str(run.path / "tensorboard")).Reload()
    assert [event.value for event in logged.Scalars("mine/calls")] == [8, 16, 24, 25]
    assert not resume(run).interrupted
    assert load_model(run).policy.net_arch == [6]
    moved = load_agent(run.path, policy="own_net:Net")
    found = evaluate({"as trained": run, "moved": moved}, 5)
    assert found["as trained"].games == found["moved"].games


def test_a_callback_can_save_the_card_network():
    train(
        "tiny.toml",
        policy="cards",
        policy_kwargs={"rounds": 1},
        steps=128,
        threads=2,
        callback=CheckpointCallback(8, "."),
    )
    assert MaskablePPO.load("rl_model_128_steps.zip").num_timesteps == 128


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"policy": "pathlib:Path"}, "must be a subclass"),
        ({"policy_kwargs": {"depth": 2}}, "cannot make own_net:Net.*depth"),
        ({"policy_kwargs": {"activation_fn": int}}, "plain data"),
        ({"hidden": [3]}, "takes no hidden"),
        ({"callback": Counting}, "callback takes"),
    ],
)
def test_a_mistake_is_named_before_there_is_a_folder(changes, cause):
    with pytest.raises(InputError, match=cause):
        train("own.toml", "run", **changes)
    assert not Path("run").exists()


@pytest.mark.filterwarnings("ignore:No env says")
def test_the_loader_that_the_refusal_of_a_zip_shows_works(pyramid):
    MaskablePPO("MlpPolicy", PyramidVecEnv(2)).save("it's.zip")
    refusal = pyramid("evaluate it's.zip")
    assert refusal.status == 2 and "mine:model" in refusal.err
    Path("mine.py").write_text("\n".join(re.findall("`(.*?)`", refusal.err)))
    assert pyramid("evaluate mine:model --deals 3 --json").records[0]["deals"] == 3


def test_no_lost_key_makes_a_stored_config_the_callers_own_word(pyramid):
    assert pyramid("sweep own.toml --seeds 1 --steps 1 --jobs 1 --out seeds").status == 0
    del sys.modules["own_net"]
    for path, load in (
        (Path("seeds/seed-0/config.toml"), load_config),
        (Path("seeds/sweep.toml"), lambda source: Plan.load(source, {}, {})),
    ):
        values = tomllib.loads(path.read_text())
        for key in values.keys() - {"policy", "sweep"}:
            for place in [path] if key == "format" else [path, Path("copy.toml")]:
                place.write_text(tomli_w.dumps({name: value for name, value in values.items() if name != key}))
                with pytest.raises(InputError, match="--policy own_net:Net"):
                    load(place)
    assert "own_net" not in sys.modules
    Path("config.toml").write_text(Path("own.toml").read_text())
    assert load_config("config.toml").policy == "own_net:Net"


def test_a_sweep_from_a_stored_config_trains_the_policy_that_is_named():
    RunFolder(".").write_config(load_config("tiny.toml"))
    assert Plan.load("config.toml", {}, {}, ["mlp"]).config.policy == "mlp"


def test_the_class_is_looked_up_once_for_a_run_and_once_for_an_evaluation(monkeypatch):
    looked_up, imported = [], own.imported
    monkeypatch.setattr(own, "imported", lambda path: looked_up.append(path) or imported(path))
    run = train("own.toml")
    assert (len(run.history), run.policy, looked_up) == (3, "own_net:Net", ["own_net:Net"])
    evaluate(run, 3)
    assert len(looked_up) == 2
    sent = pickle.loads(pickle.dumps(resolve(run)))  # as to a worker
    assert sent.make(Rules()).policy.net_arch == [8] and len(looked_up) == 3
