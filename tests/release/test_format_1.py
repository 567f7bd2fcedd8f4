"""Everything in format-1/ was written by commit 150500e, and must open in every later release. Never rewrite it.

pinned.jsonl holds games of the networks: their moves, and at every eighth move their top probability and estimate.
The figures of ppo-v2 come from the script that trained it.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from pyramid_agents import load_agent, load_model
from pyramid_env import play
from pyramid_env.game import ALL_RULES
from pyramid_env.play.record.store import Store
from pyramid_experiments import cli, evaluate, resume
from pyramid_experiments.evaluation.games_file import read_games

HERE = Path(__file__).parent
PINNED = [json.loads(line) for line in (HERE / "pinned.jsonl").read_text().splitlines()]
RULES = {rules.key: rules for rules in ALL_RULES}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "format-1", tmp_path / "copy", copy_function=shutil.copyfile))
    monkeypatch.setenv("PYRAMID_DATA_DIR", "data")
    monkeypatch.setattr(cli.options, "start", lambda: None)


@pytest.mark.parametrize(("name", "key"), sorted({(pin["agent"], pin["rules"]) for pin in PINNED}))
def test_a_stored_network_plays_and_judges_as_it_did(name, key):
    pins, rules = [pin for pin in PINNED if (pin["agent"], pin["rules"]) == (name, key)], RULES[key]
    found = evaluate(name, [pin["deal"] for pin in pins], stock=rules.stock, redeals=rules.redeals)
    agent = load_agent(name, rules)
    for index, pin in enumerate(pins):
        game = found.game(name, index)
        assert bytes(game.actions).hex() == pin["actions"]
        advice = [agent.advise(game.copy(move).view(), None) for move in range(0, len(game.actions), 8)]
        assert [each.probabilities.max() for each in advice] == pytest.approx(pin["favourite"], abs=1e-4)
        assert [each.win_estimate for each in advice] == pytest.approx(pin["estimate"], abs=1e-4)


@pytest.mark.parametrize("name", ["scorer", "mlp"])
def test_a_paused_run_resumes_and_loads_as_a_model(name):
    before = load_model(name).policy.state_dict()
    run = resume(name)
    assert [point["steps"] for point in run.history] == [0, 256, 512]
    assert [start["at_step"] for start in json.loads(Path(name, "run.json").read_text())["starts"]] == [0, 256]
    after = load_model(f"{name}/last.json").policy.state_dict()
    assert all(np.allclose(before[key], after[key], atol=0.05) for key in before)
    assert any(not np.array_equal(before[key], after[key]) for key in before)


@pytest.mark.parametrize(("folder", "more", "runs"), [("sweep", "--seeds=3", 3), ("trials", "--trials=2", 2)])
def test_a_sweep_is_extended_and_evaluated(folder, more, runs):
    kept = {path: path.read_bytes() for path in Path(folder).glob("*/*.safetensors")}
    assert cli.run(["sweep", "--resume", folder, more, "--jobs=1"]) == 0
    assert kept == {path: path.read_bytes() for path in kept} != {}
    found = evaluate(folder, 5)
    assert len(found.results) == runs
    assert [len(group) for group, _ in found.over_seeds().values()] == [3] * (folder == "sweep")


@pytest.mark.parametrize("name", ["games.csv", "games.jsonl"])
def test_a_games_file_replays(name):
    games = list(read_games(Path(name)))
    assert [(agent, game.deal.number) for agent, game in games] == [
        (a, n) for a in ("greedy", "ppo") for n in (1, 2, 3)
    ]
    pinned = [pin["actions"] for pin in PINNED if (pin["agent"], pin["rules"]) == ("ppo-v1", "face-up-2")]
    assert [bytes(game.actions).hex() for _, game in games[3:]] == pinned[:3]


@pytest.mark.parametrize("imported", [False, True])
def test_a_record_and_its_export_open_whole(imported):
    if imported:
        shutil.rmtree("data")
        assert play.import_record("export.json") == 3
    store = Store()
    record, unfinished = store.record(), store.resume("solo")
    store.release()
    assert [(game.mode, game.score, game.initials) for game in record.games] == [
        ("versus", 240, ""),
        ("solo", 23573, "ABC"),
    ]
    assert (unfinished.deal, len(unfinished.replay().actions), record.initials) == (4, 5, "ABC")
    assert imported or (store.options().table, store.options().sound) == ("wood", False)
    assert not store.notices
