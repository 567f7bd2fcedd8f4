"""Small boards in every command, and what a run is validated on."""

import warnings
from pathlib import Path

import gymnasium
import pytest
from sb3_contrib import MaskablePPO

from pyramid_agents import PyramidVecEnv, load_agent, load_model
from pyramid_agents.sb3.training_env import DecisionVecEnv
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import TRAINING_DEALS, VALIDATION_DEALS, board_deal
from pyramid_env.solver import solve
from pyramid_experiments import collect, evaluate, plots, resume, train
from pyramid_experiments.evaluation.games_file import read_games
from pyramid_experiments.runs.config import load_config


def winnable(numbers, rows):
    return [bool(solve(Game(board_deal(number, rows))).winnable) for number in numbers]


def test_solve_takes_numbers_and_typed_deals_to_the_board(pyramid):
    records = pyramid("solve --rows 4 --deals 12 --json --jobs 1").records
    assert [(each["number"], each["winnable"]) for each in records] == list(enumerate(winnable(range(1, 13), 4), 1))
    assert all(Game(each["deal"], moves=each["moves"]).won for each in records if each["winnable"])
    assert pyramid("solve --rows 4 --json --deal", str(Deal.numbered(2))).records[0]["deal"] == records[1]["deal"]
    assert pyramid("solve --rows 5 --deal 2").out.startswith("Deal 2 on 5 rows (face-up")
    assert pyramid("solve --rows 5 --deals 9 --jobs 1").out.startswith("5 rows, face-up, 2 redeals: ")
    for command in ("solve --deal 1", "evaluate random", "watch random", "train", "sweep"):
        answer = pyramid(f"{command} --rows 3")
        assert (answer.status, "rows" in answer.err) == (2, True)


@pytest.mark.parametrize("name", ["games.csv", "games.jsonl"])
def test_an_evaluation_says_its_board_and_its_games_replay(pyramid, name):
    out = pyramid(f"evaluate greedy --rows 5 --deals 9 --games {name}").out
    assert "Deals 1 to 9 (5 rows, face-up, 2 redeals)" in out
    assert "starts at 140" in out
    found = evaluate("greedy", 9, rows=5)
    assert (found.rows, found.records()[0]["rows"], found.winnable.tolist()) == (5, 5, winnable(range(1, 10), 5))
    for index, (_, game) in enumerate(read_games(Path(name))):
        assert (game.deal.number, game.key) == (index + 1, found.game("greedy", index).key)
    assert evaluate("greedy", found.deals).rows == 5
    mixed = evaluate("greedy", [1, found.deals[1]])
    assert (mixed.rows, str(mixed).startswith("2 deals (face-up")) == (7, True)


def test_a_run_keeps_its_rows_and_is_validated_and_shown_on_them(pyramid, monkeypatch):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)
    assert "validation deals of 4 rows" in pyramid("train tiny.toml --rows 4 --set validation_deals=40").out
    path = "runs/4-rows-face-up-2-1"
    run, on_validation_deals = resume(path), evaluate(f"{path}/last.json", VALIDATION_DEALS[:40])
    assert run.history[-1]["ceiling"] == sum(winnable(VALIDATION_DEALS[:40], 4)) / 40
    assert run.history[-1]["win_rate"] == on_validation_deals.results[0].won.mean()
    for agents in (["random", run], load_agent(run), load_model(run)):
        assert evaluate(agents, 2).rows == 4
    assert evaluate(run, 2, rows=7).deals == [Deal.numbered(1), Deal.numbered(2)]
    assert "Deal 1 on 4 rows" in pyramid(f"watch {path}").out
    assert "Deal 3 on 6 rows" in pyramid(f"watch {path} --rows 6 --deal 3").out
    legend = plots.learning_curves(run, "ppo-v1").legends[0]
    assert [text.get_text().partition("(")[2] for text in legend.get_texts()[1:]] == [
        f"4 rows, {Rules()})",
        f"{Rules()})",
    ]
    with pytest.raises(InputError, match="keeps its rows"):
        resume(run, rows=5)
    with pytest.raises(InputError, match="different boards"):
        evaluate([run, train("tiny.toml", rows=5, steps=1, start_from=path)], 2)


def test_a_sweep_and_a_report_take_rows(pyramid):
    assert "deals (4 rows" in pyramid("sweep tiny.toml --rows 4 --seeds 1 --steps 1 --jobs 1 --out s").out
    assert pyramid("report s --rows 5 --deals 3").status == 0
    assert "<h1>Pyramid solitaire: 5 rows, face-up" in Path("report.html").read_text()


def test_the_envs_for_sb3_take_rows_even_with_a_mix_of_rules():
    mixed = DecisionVecEnv(16, rows=5, mix=["face-up-0", "face-down-1"])
    mixed.seed(0)
    mixed.reset()
    games = mixed.env_method("game")
    assert {game.rules.key for game in games} == {"face-up-0", "face-down-1"}
    for game in games:
        assert game.pyramid[15:] == [None] * 13
        assert game.move_count or game.key == Game(game.deal, game.rules).key
    assert evaluate(MaskablePPO("MlpPolicy", PyramidVecEnv(2, rows=6), n_steps=32), 2).rows == 6


def test_collected_small_games_replay_in_the_recovered_env(monkeypatch, tmp_path):
    minari = pytest.importorskip("minari")
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "sets"))
    collect("greedy", 4, "small-v0", rows=4)
    data = minari.load_dataset("small-v0")
    env = gymnasium.make(data.env_spec)
    for number, episode in zip(TRAINING_DEALS, data, strict=False):
        seen = [env.reset(options={"deal": number})[0], *(env.step(action)[0] for action in episode.actions)]
        assert (episode.observations == seen).all()
        assert env.unwrapped.game.over
        assert [episode.infos["winning_actions"][0].any()] == winnable([number], 4)


def test_validation_takes_a_set_of_deals_and_refuses_where_it_would_be_the_wrong_game():
    lines = {number: solve(Game(number)).actions for number in TRAINING_DEALS[:8]}
    late = [str(Game(number, moves=line[:20])) for number, line in lines.items() if line]
    with pytest.raises(InputError, match="would pick its best weights on whole games"):
        train("tiny.toml", deals=late, steps=1)
    Path("late.txt").write_text("\n\n".join(late))
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*validation_deals")
        train("tiny.toml", rows=4, deals=[board_deal(number, 4) for number in TRAINING_DEALS[:8]], steps=1)
        for given in (late, "late.txt", VALIDATION_DEALS[50:57]):
            run = resume(train("tiny.toml", deals=late, validation_deals=given, steps=1), steps=200)
            found = evaluate(str(run.path / "last.json"), given)
            assert run.history[-1]["win_rate"] == found.results[0].won.mean()
            assert run.history[-1]["ceiling"] == found.winnable.mean()
    with pytest.warns(UserWarning, match="holds evaluation deals"):
        train("tiny.toml", validation_deals=[1, 2], steps=1)
    with pytest.raises(InputError, match="more than 4 rows"):
        train("tiny.toml", "never", rows=4, validation_deals=late)
    assert not Path("never").exists()


@pytest.mark.parametrize("bad", [0, -1, 2.5, float("nan"), 10**400, 10**6 + 1, [], "", range(10**7), {"a": 1}])
def test_bad_validation_deals_are_refused(bad):
    with pytest.raises(InputError, match="validation_deals"):
        load_config(validation_deals=bad)
