"""What a GPU run needs, on a CPU. torch captures the same graphs for every backend, so these tests build no code."""

import sys
from pathlib import Path

import pytest
import torch

from pyramid_env import InputError
from pyramid_experiments import resume, train
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.training.learner import Learner

CARDS = {"policy": "cards", "policy_kwargs": {"rounds": 1}, "steps": 128, "validation_deals": 1}


@pytest.fixture
def compilations(monkeypatch):
    """A list that grows with each graph that is compiled."""
    graphs, compile = [], torch.compile

    def backend(graph, _inputs):
        graphs.append(graph)
        return graph

    monkeypatch.setattr(torch, "compile", lambda work, **options: compile(work, backend=backend, **options))
    monkeypatch.setenv("CXX", sys.executable)  # it answers --version
    return graphs


@pytest.mark.parametrize("how", ["", "--device cpu"])
def test_a_gpu_run_resumes_on_a_cpu_without_compile_and_bf16(pyramid, monkeypatch, how):
    monkeypatch.setenv("CXX", "no-such-compiler")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for name in ("compile", "autocast"):
        monkeypatch.setattr(torch, name, None)
    folder = RunFolder(train("tiny.toml", "run", **CARDS).path)
    folder.write_config(folder.read_config().changed({"device": "cuda", "compile": True, "bf16": True}))
    answer = pyramid(f"train --resume run --steps 256 {how}")
    assert answer.status == 0 and "256 steps" in answer.out and answer.err.count("compile and bf16") == 1
    assert folder.read_config().compile and folder.read_config().bf16
    with pytest.raises(InputError, match="compiler"):
        resume("run", steps=384, compile=True)


@pytest.mark.parametrize("command", ["train tiny.toml --set compile=true", "sweep varied.toml", "sweep searched.toml"])
def test_without_a_compiler_there_is_one_line_and_no_folder(pyramid, monkeypatch, command):
    monkeypatch.setenv("CXX", "no-such-compiler")
    Path("varied.toml").write_text("[sweep.variants]\nfast = { compile = true }")
    Path("searched.toml").write_text("[sweep]\ntrials = 2\n[sweep.space]\ncompile = [false, true]")
    answer = pyramid(f"{command} --set policy=cards")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "needs a C++ compiler" in answer.err
    assert not Path("runs").exists()


def test_a_process_compiles_more_configs_than_torch_keeps(compilations):
    """With torch's limit of eight lowered to one, the second config stands for the ninth."""
    with torch._dynamo.config.patch(cache_size_limit=1):
        for width in (4, 8):
            learner = Learner(load_config("tiny.toml", **CARDS, compile=True, hidden=[width]))
            learner.model._last_obs = learner.env.reset()
            learner.model._predictor(learner.env)()
    assert len(compilations) == 2


@pytest.mark.parametrize("threads", [1, 2])
def test_a_frozen_layer_stays_as_it_is_while_the_rest_learns(monkeypatch, threads):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    monkeypatch.setattr(torch, "set_num_threads", lambda _: None)
    learner = Learner(load_config("tiny.toml", **CARDS | {"steps": 9999}))
    learner.learn_rollout()  # so that each layer has a gradient and momentum
    network = learner.model.policy.network
    for layer in (network.card, network.rounds):
        layer.requires_grad_(False)
    before = {name: weights.clone() for name, weights in network.named_parameters()}
    learner.learn_rollout()
    for name, weights in network.named_parameters():
        assert torch.equal(weights, before[name]) == name.startswith(("card.", "rounds."))
    network.requires_grad_(False)
    with pytest.raises(InputError, match="every layer"):
        learner.learn_rollout()
