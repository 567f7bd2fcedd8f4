"""What a GPU run needs, on a CPU. torch captures the same graphs for every backend, so these tests build no code."""

from pathlib import Path

import pytest
import torch
import torch._inductor.config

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
    return graphs


@pytest.fixture
def no_compiler():
    with torch._inductor.config.patch({"cpp.cxx": ("no-such-compiler",), "fx_graph_cache": False}):
        yield


@pytest.mark.parametrize("how", ["", "--device cpu"])
def test_a_gpu_run_resumes_on_a_cpu_without_compile_and_bf16(pyramid, monkeypatch, how):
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
def test_without_a_compiler_there_is_one_line_and_no_folder(pyramid, no_compiler, command):
    Path("varied.toml").write_text("[sweep.variants]\nfast = { compile = true }")
    Path("searched.toml").write_text("[sweep]\ntrials = 2\n[sweep.space]\ncompile = [false, true]")
    answer = pyramid(f"{command} --set policy=cards")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "needs a C++ compiler" in answer.err
    assert "set compile = false" in answer.err and not Path("runs").exists()


@pytest.mark.parametrize(("gpu", "key"), [("without Triton", "compile"), ("a T4", "bf16")])
@pytest.mark.parametrize("command", ["train", "sweep"])
def test_a_gpu_that_would_fail_later_is_refused_with_the_key_to_turn_off(pyramid, monkeypatch, command, gpu, key):
    """On a T4, inductor refuses a graph with bfloat16 among its inputs or outputs."""
    devices, compile, ones = [], torch.compile, torch.ones

    def backend(graph, inputs):
        if gpu == "without Triton" or any(output.dtype == torch.bfloat16 for output in graph(*inputs)):
            raise RuntimeError(f"not on {gpu}\nand many lines more")
        return graph

    monkeypatch.setattr(torch, "compile", lambda work, **options: compile(work, backend=backend, **options))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: not devices)
    monkeypatch.setattr(torch, "ones", lambda *shape, device, **more: devices.append(device) or ones(*shape, **more))
    answer = pyramid(f"{command} tiny.toml --device cuda --set policy=cards --set compile=true --set bf16=true")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and f"set {key} = false: it fails on cuda" in answer.err
    assert devices[0].type == "cuda" and not Path("runs").exists()


def test_a_process_compiles_more_configs_than_torch_keeps(compilations):
    """With torch's limit of eight lowered to one, the second config stands for the ninth."""
    with torch._dynamo.config.patch(cache_size_limit=1):
        for width in (4, 8):
            learner = Learner(load_config("tiny.toml", **CARDS, compile=True, hidden=[width]))
            learner.model._last_obs = learner.env.reset()
            learner.model._predictor(learner.env)()
    assert len(compilations) == 4  # each config's trial step, and its network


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
