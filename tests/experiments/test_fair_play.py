"""The fair solver in the commands, the agents and the tables."""

import json
import re

import numpy as np
import pytest

from model import DECK
from pyramid_agents import load_agent
from pyramid_env import Game, InputError
from pyramid_env.game import board_deal
from pyramid_env.play.analysis.partial_game import PartialGame
from pyramid_env.solver import solve, solve_fair
from pyramid_experiments import evaluate, plots
from pyramid_experiments.evaluation.games_file import game_records
from solver.test_fair import ANSWERS, UNKNOWN_WASTE, view_of

FIRST = ANSWERS[0]
SURE = "\n".join(["Ac", "Ad --", *("-- " * size for size in range(3, 8)), "Stock: 8c 9c", "Waste: ?? ?? 4c 5c 2c Jc"])


@pytest.fixture
def position(tmp_path):
    (path := tmp_path / "position.txt").write_text(FIRST["position"])
    return path


def test_solve_gives_every_moves_chance_or_says_unknown(pyramid, position):
    fair = f"solve {position} --objective fair --redeals 1"
    record = json.loads(pyramid(fair, "--json").out)
    assert (record["chance"], list(record["chances"].values())) == (0.75, [0.75, 0.75, 0, 0, 0])
    assert record["chances"]["4c 9s"] == 0.75 and record["seconds"] >= 0
    assert "75.0% (exact)" in pyramid(fair).out and "Unknown" in pyramid(fair, "--max-nodes=9").out
    position.write_text(json.dumps(record))  # its own output reads back, with no notice
    stopped = pyramid(fair, "--json", "--max-nodes=9")
    assert [json.loads(stopped.out)[key] for key in ("deal", "chance", "chances")] == [record["deal"], None, None]
    assert not stopped.err


def test_unknown_deals_widen_the_mean_chance(pyramid):
    many = "solve --rows 4 --redeals 0 --deals 9 --objective fair"
    assert "9 deals have a mean chance of" in pyramid(many).out
    assert "unknown: their mean chance lies between" in pyramid(many, "--max-nodes=30").out


def test_a_fresh_deal_is_unknown_at_the_default_limit_which_any_given_limit_replaces(pyramid, position, monkeypatch):
    monkeypatch.setattr("pyramid_experiments.cli.solving._FAIR_NODES", 9)
    for deals in ("--deal 2", "--deals 9"):
        answer = pyramid(f"solve {deals} --objective fair")
        assert (answer.status, answer.err) == (0, "") and "unknown" in answer.out.lower()
        assert "raise --max-nodes" in answer.out
    for limit in ("--max-seconds=600", "--max-nodes=10000000"):
        assert "(exact)" in pyramid(f"solve {position} --objective fair --redeals 1", limit).out


@pytest.mark.parametrize("agent", ["search", "greedy"])
def test_advice_is_exact_where_that_is_in_reach(pyramid, position, agent):
    advise = f"advise {position} --redeals 1 --agent {agent}"
    record = json.loads(pyramid(advise, "--json").out)
    assert (record["exact"], record["win_estimate"], len(record["chances"])) == (True, 0.75, 5)
    assert record["chances"][record["move"]] == {"search": 0.75, "greedy": 0}[agent]
    assert "75.0%, exact" in pyramid(advise, "--once").out


def test_advice_is_not_called_exact_otherwise(pyramid):
    for agent in ("ppo", "solver"):
        record = json.loads(pyramid(f"advise --deal 2 --agent {agent} --json").out)
        assert (record["exact"], record["chances"]) == (False, None) and 0 < record["win_estimate"] < 1


def test_unknown_cards_in_the_waste_get_exact_chances(pyramid, position):
    (advice,) = pyramid(f"advise {UNKNOWN_WASTE} --json").records
    (solved,) = pyramid(f"solve {UNKNOWN_WASTE} --objective fair --json").records
    assert (advice["move"], advice["win_estimate"], advice["exact"]) == ("Ad Qs", 1 / 3, True)
    assert advice["chances"] == solved["chances"] and list(solved["chances"].values()) == [1 / 3, 0, 0]
    position.write_text(json.dumps(solved))
    assert solved["deal"].count("??") == 3 and "33.3% (exact)" in pyramid(f"solve {position} --objective fair").out
    position.write_text(UNKNOWN_WASTE.read_text().replace("?? Qs", "Qs ??"))
    assert "top card of the waste" in pyramid(f"solve {position} --objective fair").err


def test_out_of_reach_enough_orders_of_the_waste_are_tried(pyramid, position, monkeypatch):
    monkeypatch.setattr(PartialGame, "exact_chances", lambda _: None)
    for seed in range(3):
        (advice,) = pyramid(f"advise {UNKNOWN_WASTE} --json --seed {seed}").records
        assert (advice["move"], advice["exact"]) == ("Ad Qs", False) and 1 / 6 <= advice["win_estimate"] < 0.36
        assert max(advice["probabilities"], key=advice["probabilities"].get) == "Ad Qs"


@pytest.mark.parametrize("agent", ["search", "solver-fair"])
@pytest.mark.parametrize("won", [False, True])
def test_an_estimate_is_never_certain(pyramid, position, monkeypatch, agent, won):
    """Every order of this waste wins if there is a redeal, and loses if there is none."""
    monkeypatch.setattr(PartialGame, "exact_chances", lambda _: None)
    gone = " ".join(card for card in DECK if card not in [*SURE.split(), "Qc", "Qd"])
    position.write_text(f"{SURE}\nRemoved: {gone}\nRedeals left: {int(won)}")
    (advice,) = pyramid(f"advise {position} --agent {agent} --json").records
    assert 0 < abs(advice["win_estimate"] - won) < 0.05
    assert not re.search(r"winning: (0|100)\.0%", pyramid(f"advise {position} --agent {agent}").out)


@pytest.mark.parametrize("name", ["search", "ppo-lookahead", "solver-fair"])
def test_a_searching_agent_plays_a_best_move_and_knows_its_chance(name):
    overruled = 0
    for answer in (answer for answer in ANSWERS if answer["unseen"] <= 5):
        view, rng = view_of(answer), np.random.default_rng(0)
        chances = {view.action_of(move): chance for move, chance in answer["chances"].items()}
        advice = load_agent(name, view.rules).advise(view, rng)
        if name == "ppo-lookahead" and not advice.exact:  # it spends few nodes where its network is sure
            continue
        assert advice.exact and advice.probabilities.argmax() == advice.action
        assert advice.win_estimate == pytest.approx(chances[advice.action]) == max(chances.values())
        overruled += chances[load_agent("ppo", view.rules).choose(view, rng)] < max(chances.values())
    assert overruled


def test_solver_fair_refuses_a_game_that_is_out_of_its_reach():
    with pytest.raises(InputError, match=r"out of its reach.*--rows 4 or 5"):
        evaluate("solver-fair", [2], budget=1000)


def test_a_small_board_shows_the_fair_ceiling_that_solver_fair_reaches():
    setting = {"rows": 4, "stock": "face-down", "redeals": 0, "jobs": 1}
    shown, played = evaluate("careful", 300, **setting), evaluate("solver-fair", 300, **setting)
    assert shown.win_rate("careful").value < shown.fair_ceiling.value < shown.ceiling.value
    assert shown.fair_ceiling == played.win_rate("solver-fair") and repr(played).count("(fair ceiling)") == 1
    assert (
        "solver-fair (fair ceiling)" in repr(shown) and shown.records()[0]["fair_ceiling"] == shown.fair_ceiling.value
    )
    assert "fair ceiling" in plots.win_rates(shown).axes[0].get_xlabel()
    chances = [solve_fair(Game(board_deal(deal, 4), shown.rules)).chance for deal in range(1, 301)]
    assert shown.fair_ceiling.low < np.mean(chances) < shown.fair_ceiling.high
    assert evaluate("careful", 3, rows=6).fair_ceiling is None


def test_the_games_file_has_the_verdict_and_its_exact_cost():
    view = view_of(FIRST)
    games = (view.sample(np.random.default_rng(seed)) for seed in range(9))
    deal = next(game for game in games if solve(game).winnable).deal
    (record,) = game_records(evaluate("greedy", [deal], redeals=1, blunders=True))
    assert [record[f"blunder_{key}"] for key in ("move", "verdict", "cost")] == [1, "mistake", 0.75]
