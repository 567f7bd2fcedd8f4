"""format-2/cards is a card network's run, paused half way by commit 789f7b2. It must open in every later release.

format-2/cards-games.jsonl holds what its last weights did at that commit: their moves, and at every eighth move their
estimate of winning. Never rewrite either.
"""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

from pyramid_agents import load_agent
from pyramid_agents.storage.weights import Weights
from pyramid_env import Rules
from pyramid_env.solver import solve
from pyramid_experiments import evaluate, resume, train

HERE = Path(__file__).parent
LAST = "cards/last.json"


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(HERE / "format-2" / "cards", tmp_path / "cards", copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)


def test_it_plays_and_estimates_as_it_did():
    pins = [json.loads(line) for line in (HERE / "format-2" / "cards-games.jsonl").read_text().splitlines()]
    evaluation, agent = evaluate([LAST, "cards"], [pin["deal"] for pin in pins]), load_agent(LAST)
    assert evaluation.rules == Rules("face-down", 1)
    for index, pin in enumerate(pins):
        game = evaluation.game(LAST, index)
        assert bytes(game.actions).hex() == pin["actions"]
        for move, estimate in zip(range(0, len(game.actions), 8), pin["estimate"], strict=True):
            position = game.copy(move)
            given = agent.advise(position.view(), None).win_estimate
            if given == 0:  # a deadlock, which its training never showed it
                assert not solve(position).winnable
                given = agent.forward(position.view().state).values[0]
            assert given == pytest.approx(estimate, abs=1e-4)


def test_it_resumes_from_its_checkpoint():
    before = Weights.load(LAST).tensors
    assert [point["steps"] for point in resume("cards").history] == [0, 128, 256]
    after = Weights.load(LAST).tensors
    assert all(np.allclose(before[name], after[name], atol=0.05) for name in before)
    assert any(not np.array_equal(before[name], after[name]) for name in before)


def test_run_json_tells_the_releases_apart():
    """The version is the installed one: after a change to it, install the project again."""
    current = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    resume("cards")
    starts = json.loads(Path("cards/run.json").read_text())["starts"]
    assert [(start["at_step"], start["versions"]["pyramid-env"]) for start in starts] == [(0, "0.1.0"), (128, current)]


def test_a_new_run_starts_from_its_weights():
    sizes = {"steps": 1, "num_envs": 4, "n_steps": 4, "batch_size": 8, "validation_deals": 2, "threads": 1}
    run = train(start_from=LAST, learning_rate=1e-9, **sizes)
    old, new = Weights.load(LAST), Weights.load(run.path / "last.json")
    assert (new.spec.policy, new.spec.shape) == ("cards", old.spec.shape)
    assert all(np.allclose(old.tensors[name], new.tensors[name], atol=1e-6) for name in old.tensors)
