"""Training for score or on a set of deals, players with a memory, and groups."""

import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

from pyramid_agents import Agent, PyramidVecEnv, load_agent
from pyramid_agents.storage.weights import Weights
from pyramid_env import Game, InputError
from pyramid_env.game import DRAW, TRAINING_DEALS
from pyramid_env.solver import solve
from pyramid_experiments import evaluate, plots, train
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.training.learner import Learner


def test_solver_score_plays_the_optimum_of_every_deal():
    found = evaluate(["solver", "solver-score"], 12, scoring="standard")
    best = [solve(Game(deal), "score").score for deal in found.deals]
    assert [game.score for game in found["solver-score"].games] == best
    assert "ceiling is for wins" in str(found)
    worse, record = found.records()
    assert worse["mean_score"] < record["mean_score"] == pytest.approx(np.mean(best))
    assert record["score_interval"][1] - np.mean(best) == pytest.approx(2.201 * np.std(best, ddof=1) / 12**0.5, 1e-3)


def test_a_run_for_score_is_scaled_and_picked_by_score():
    run = train("tiny.toml", policy="mlp", reward="score", scoring="standard", validations=4)
    assert Weights.load(run.path).history[-1]["mean_score"] == max(point["mean_score"] for point in run.history)
    config = RunFolder(run.path).read_config()
    assert config.changed({"reward": "win"}).env_keys["reward_scale"] == 1
    assert config.changed({"best_by": "win_rate"}).measure == "win_rate"
    learner = Learner(config)
    learner.learn_rollout()
    assert learner.model.rollout_buffer.rewards.max() == pytest.approx(10 / 250)
    stored = run.path / "config.toml"
    stored.write_text(re.sub("(reward_scale|best_by|scoring) = .*\n", "", stored.read_text()))
    earlier = RunFolder(run.path).read_config()
    assert (earlier.reward_scale, earlier.best_by, earlier.scoring) == (1, "win_rate", "timed")


def test_a_run_keeps_to_its_deals_and_stores_them():
    for deals in (TRAINING_DEALS[:40:2], list(TRAINING_DEALS[:40:2])):
        RunFolder(".").write_config(load_config("tiny.toml", deals=deals))
        learner = Learner(RunFolder(".").read_config())
        learner.env.reset()
        assert set(learner.env.games.deal_numbers) <= set(deals)
    with pytest.warns(UserWarning, match="evaluation deals"):
        Learner(load_config("tiny.toml", deals=[2]))
    for deals in (100, {"start": 1}, []):
        with pytest.raises(InputError, match="deals"):
            load_config(deals=deals)


def test_sb3_gets_the_infos_of_each_reset():
    env = PyramidVecEnv(2, max_episode_steps=2)
    env.set_options([{"game": Game(1, moves=["draw"])}, {}])
    env.reset()
    assert env.env_method("game")[0].move_count == 1
    for _ in range(2):
        assert np.array_equal([info["action_mask"] for info in env.reset_infos], env.action_masks())
        for _ in range(2):
            env.step(np.full(2, DRAW))


class Remembering(Agent):
    def __init__(self):
        self.turns = 0

    def for_game(self):
        return Remembering()

    def choose(self, view, rng):
        assert self.turns == view.move_count
        self.turns += 1
        return view.legal_actions[0]


def test_a_player_with_a_memory_sees_its_own_game_alone():
    agent = Remembering()
    assert all(game.actions for game in evaluate(agent, 6)["Remembering"].games) and agent.turns == 0


def test_a_group_is_compared_as_a_whole(pyramid):
    found = evaluate({"solver": "random", "rules": ["greedy", "careful"], "best": "solver"}, 40, blunders=True)
    rates = [found.win_rate(name).value for name in ("rules/0", "rules/1", "solver", "best")]
    assert rates[0] != rates[1] and found.win_rate("rules").value == pytest.approx(np.mean(rates[:2]))
    first, member, _, last = found.records()
    assert (last["difference"]["from"], member["over_seeds"]["difference"]["from"]) == ("rules", "solver")
    assert last["difference"]["win_rate"] == pytest.approx(rates[3] - np.mean(rates[:2]))
    assert [row[0] for row in found.tables()[2].rows] == ["rules - solver", "best (ceiling) - rules"]
    assert [row[0] for row in found.tables()[0].rows][::3] == ["solver", "best (ceiling)"]
    frame = found.to_pandas()
    assert frame.groupby("group").won.mean()["rules"] == pytest.approx(np.mean(rates[:2]))
    assert frame.blunder_move.count() == sum(len(result.blunders) for result in found.results)
    records = pyramid("evaluate solver=random rules=greedy best=solver rules=careful --deals 40 --json").records
    assert [record["wins"] for record in records] == [record["wins"] for record in found.records()]
    assert records[0]["agent"] == first["agent"]


def test_plots_draw_into_given_axes_and_a_group_has_one_curve_in_a_band():
    runs = [train("tiny.toml", seed=seed) for seed in range(2)]
    found = evaluate(["greedy", *runs], 10, blunders=True)
    figure = Figure()
    drawings = [
        (plots.learning_curves, *runs, {"shipped": "ppo-v1"}),
        *((plot, found) for plot in (plots.win_rates, plots.blunder_moves, plots.blunder_kinds)),
        (plots.by_rules, [found]),
        (plots.calibration, found, runs[0]),
        (plots.game_estimates, found.game("greedy", 0), load_agent("ppo-v1")),
    ]
    for (plot, *arguments), axes in zip(drawings, figure.subplots(len(drawings)), strict=True):
        assert plot(*arguments, ax=axes) is figure and (axes.has_data() or axes.child_axes)
    curves = figure.axes[0]
    assert (len(curves.lines), len(curves.collections), curves.get_xscale()) == (3, 1, "symlog")
    shares = [[point["share_of_winnable"] for point in run.history] for run in runs]
    assert curves.lines[1].get_ydata() == pytest.approx(np.mean(shares, axis=0))
    assert str(Path("runs/face-up-2-*")) in found.sides
