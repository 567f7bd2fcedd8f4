import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from pyramid_agents import Agent
from pyramid_agents.storage.weights import Weights
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.solver import solve
from pyramid_experiments import evaluate, plots, train
from pyramid_experiments.evaluation.games_file import read_games, write_games
from pyramid_experiments.report import report_page

ODD_NAME = '=1+$x^$ <script>"'


class Odd(Agent):
    name = ODD_NAME

    def choose(self, view, rng):
        return view.legal_actions[0]


def test_the_figures_follow_from_games_that_replay(pyramid):
    records = pyramid("evaluate random ppo solver --deals 30 --stock face-down --games g.jsonl --json").records
    games = [json.loads(line) for line in Path("g.jsonl").read_text().splitlines()]
    rules = Rules("face-down")
    winnable = sum(solve(Game(number, rules)).winnable for number in range(1, 31))
    assert [record["agent"] for record in records] == ["random", "ppo", "solver"]
    for record in records:
        own = [game for game in games if game["agent"] == record["agent"]]
        replayed = [Game(game["deal"], rules, game["moves"]) for game in own]
        assert [game.deal for game in replayed] == [Deal.numbered(number) for number in range(1, 31)]
        assert all(game.over for game in replayed)
        assert [game.won for game in replayed] == [game["won"] for game in own]
        wins = sum(game.won for game in replayed)
        assert (record["deals"], record["wins"], record["winnable"]) == (30, wins, winnable)
        assert (record["win_rate"], record["share_of_winnable"]) == (wins / 30, wins / winnable)
        assert record["interval"][0] <= record["win_rate"] <= record["interval"][1]
        assert record["mean_score"] == pytest.approx(sum(game.score("standard") for game in replayed) / 30)


def test_the_table_labels_the_ceiling_and_search(pyramid):
    table = pyramid("evaluate greedy ppo-lookahead --deals 5").out
    for text in ("Deals 1 to 5 (face-up, 2 redeals)", "solver (ceiling)", "ppo-lookahead (searches)", "paired"):
        assert text in table


def test_results_depend_on_the_seed_and_not_on_the_jobs():
    one, two, other = (evaluate("random", 600, seed=seed, jobs=jobs) for seed, jobs in ((0, 1), (0, 2), (1, 1)))
    assert one["random"].games == two["random"].games != other["random"].games


def test_deals_that_nobody_can_win_have_no_share():
    found = evaluate("greedy", [1], blunders=True)
    assert found.records()[0]["share_of_winnable"] is None
    assert "<img" in report_page(found)


def test_a_blunder_is_the_move_after_which_no_win_is_left():
    found = evaluate("random", 40, blunders=True)
    result = found["random"]
    assert sorted(result.blunders) == [i for i in range(40) if found.winnable[i] and not result.won[i]]
    for index, blunder in result.blunders.items():
        game = found.game("random", index)
        before, after = game.copy(blunder.move - 1), game.copy(blunder.move)
        assert solve(before).winnable and not solve(after).winnable
        assert (blunder.in_pass, blunder.stock_seen) == (before.current_pass, len(before.unseen) < 2)
        cards = before.action_cards(after.actions[-1])
        assert ("waste" in blunder.kind) == any(card in before.waste for card in cards)
        assert (blunder.kind == "pyramid pair") == (sum(card in before.pyramid for card in cards) == 2)
        assert (blunder.kind == "draw") == (after.moves[-1] == "draw")


@pytest.mark.parametrize("name", ["games.csv", "games.jsonl"])
def test_games_files_read_back(name):
    found = evaluate([Odd(), "greedy"], 3, stock="face-down", redeals=2)
    with open(name, "wb") as file:
        write_games(found, file, name.endswith("csv"))
    expected = [(agent, repr(found.game(agent, index))) for agent in (ODD_NAME, "greedy") for index in range(3)]
    assert [(agent, repr(game)) for agent, game in read_games(Path(name))] == expected
    assert [repr(game) for _, game in read_games(Path(name), "greedy", 2)] == [expected[-1][1]]


def test_a_csv_runs_no_formula_and_survives_a_spreadsheet():
    with open("g.csv", "wb") as file:
        write_games(evaluate(Odd(), 2), file, True)
    with open("g.csv", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1][0] == f"'{ODD_NAME}"
    with open("saved.csv", "w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert repr(list(read_games(Path("saved.csv")))) == repr(list(read_games(Path("g.csv"))))


@pytest.mark.parametrize("text", ["", "hello\nthere", '{"agent": 1}', "{", '{"agent": "a", "format": 2}'])
def test_a_bad_games_file_is_named(text):
    Path("g").write_text(text)
    with pytest.raises(InputError, match="g, game 1"):
        list(read_games(Path("g")))


def test_the_report_stands_alone_and_keeps_names_as_text():
    page = report_page(evaluate([Odd(), "ppo"], 20, blunders=True))
    assert "<script" not in page and "&lt;script&gt;" in page
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"] * 4


def test_blunder_plots_ask_for_blunders():
    with pytest.raises(InputError, match="blunders=True"):
        plots.blunder_kinds(evaluate("greedy", 2))


def test_skipping_unwinnable_deals_changes_no_game_that_could_be_won():
    whole, skipping = (evaluate("random", 60, skip_unwinnable=skip) for skip in (False, True))
    assert skipping["random"].played == [
        game for game, can in zip(whole["random"].games, whole.winnable, strict=True) if can
    ]
    (record,) = skipping.records()
    assert (record["win_rate"], record["mean_score"]) == (whole.win_rate("random").value, None)
    assert record["played"] == record["winnable"] < 60


def test_an_agent_is_resolved_once(monkeypatch):
    train("tiny.toml", "run")
    reads, load = [], Weights.load
    monkeypatch.setattr(Weights, "load", lambda source: reads.append(source) or load(source))
    evaluate("run", 3)
    assert reads.count("run") == 1


def test_calibration_sets_estimates_against_outcomes():
    class Sure(Odd):
        def advise(self, view, rng):
            return replace(super().advise(view, rng), win_estimate=0.95)

    found = evaluate(Sure(), 20)
    (point,) = plots.calibration(found, Sure()).axes[0].containers[0].lines[0].get_xydata().tolist()
    assert point == pytest.approx([0.95, found.win_rate("Sure").value])
