"""Everything in 0.2/ was written by commit fa73f0b, and must open in every later release. Never rewrite it."""

import shutil
from pathlib import Path

import pytest

from pyramid_env import Rules
from pyramid_experiments import evaluate, resume
from pyramid_experiments.evaluation.games_file import read_games
from pyramid_experiments.sweeps.plan import Plan


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "0.2", tmp_path / "copy", copy_function=shutil.copyfile))


def test_a_small_board_run_plays_as_it_did_and_resumes():
    found = evaluate("small-board", [1], fair_ceiling=False)
    assert (found.setting, found.results[0].games[0].actions.hex()) == (
        "4 rows, face-up, no redeal",
        "2d022d2d2d0e2d06",
    )
    assert resume("small-board", steps=32).steps == 32


def test_a_saved_model_plays_as_it_did():
    found = evaluate("saved", [1])
    assert (found.rules, found.results[0].games[0].actions.hex()) == (Rules("face-down"), "2d" * 49 + "01282718")


def test_a_sweep_that_has_not_started_keeps_its_variants():
    runs = Plan.stored(Path("sweep"), {}).runs().values()
    assert [(run.policy, run.num_envs, run.learning_rate, run.start_from) for run in runs] == [
        ("scorer", 512, 3e-3, None),
        ("cards", 128, 3e-3, None),
        ("scorer", 512, 2e-4, "face-up-2"),
    ]
    assert {run.rules for run in runs} == {Rules("face-down")}


def test_a_game_that_starts_after_a_pass_with_no_removal_replays():
    games = [game for _, game in read_games(Path("games.jsonl"))]
    assert len(games) == 3 and all(game.over and game.copy(0).current_pass == 2 for game in games)
