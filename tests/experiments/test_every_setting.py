"""Every setting of the rules, through every kind of network, every command, every stored format and printed text."""

import inspect
import json
from dataclasses import fields
from itertools import cycle
from operator import attrgetter
from pathlib import Path

import gymnasium
import minari
import numpy as np
import pytest
from sb3_contrib import MaskablePPO

from pyramid_agents import CardPolicy, load_agent, load_model, save_model
from pyramid_agents.networks import KINDS
from pyramid_agents.storage.shipped import FILES
from pyramid_env import Deal, Game, InputError, Rules, View, play
from pyramid_env.game import ALL_RULES, board_deal
from pyramid_env.game.reader import read_deals
from pyramid_env.game.rules import EVERY_SETTING, FIELDS
from pyramid_env.planning import Games
from pyramid_env.play.record.store import Store
from pyramid_experiments import cli, evaluate, plots, train
from pyramid_experiments.evaluation.games_file import read_games
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.sweeps.plan import Plan

BRIEF = {"num_envs": 4, "n_steps": 4, "batch_size": 16, "steps": 16, "validation_deals": 2, "hidden": [4], "threads": 1}
SETS = " ".join(f"--set {key}={value}" for key, value in BRIEF.items())
COMMANDS = {
    "demo": "demo --minutes 0.001 --deals 2",
    "play": "play --text --deal 1",
    "watch": "watch greedy --deal 1",
    "versus": "versus greedy --text --deal 1",
    "solve": "solve --deal 1",
    "advise": "advise --deal 1 --agent careful",
    "train": f"train {SETS} --policy mlp",
    "evaluate": "evaluate greedy --deals 2",
    "sweep": f"sweep {SETS} --set policy=mlp --seeds 1 --jobs 1",
    "report": "report solver --deals 2",
    "collect": "collect greedy --deals 1 --id pyramid/set-v0",
}
every_setting = pytest.mark.parametrize("rules", EVERY_SETTING, ids=lambda rules: rules.key)


@pytest.fixture(autouse=True)
def no_display_and_quick_references(monkeypatch, tmp_path):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)
    monkeypatch.setattr("pyramid_env.render.pictures.save_gif", lambda *_: None)
    monkeypatch.setattr("pyramid_experiments.offline.episodes.REFERENCE_DEALS", 2)
    answers = cycle(["draw", "quit"])
    monkeypatch.setattr("builtins.input", lambda *_: next(answers))
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))


def flags(rules):
    switches = {True: "--{}", False: "--no-{}"}
    return " ".join(
        switches[value].format(name) if isinstance(value, bool) else f"--{name} {value}"
        for name, value in rules.fields.items()
    )


def under_way(rules):
    return Game(3, rules, ["draw"] * 3)


def test_the_table_has_every_field_and_the_list_here_every_command():
    assert list(FIELDS) == [field.name for field in fields(Rules)]
    assert list(COMMANDS) == [each.__name__ for each in cli._COMMANDS if "rules" in inspect.signature(each).parameters]
    for name in (str, attrgetter("key"), attrgetter("code")):
        assert len(set(map(name, EVERY_SETTING))) == len(EVERY_SETTING)


@every_setting
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_trains_plays_and_keeps_its_rules(rules, kind):
    if kind == "scorer" and rules not in ALL_RULES:
        with pytest.raises(InputError, match="the move scorer cannot play"):
            train(policy=kind, **BRIEF, **rules.fields)
        assert load_config(**rules.fields).policy == "cards" and not Path("runs").exists()
        return
    run = train(policy=kind, **BRIEF, **rules.fields)
    assert RunFolder(run.path).read_config().rules == evaluate(run, 2).rules == rules
    assert load_config(start_from=run).rules == rules and str(rules) in plots.learning_curves(run).get_suptitle()
    model = load_model(run, env=gymnasium.make(rules.env_id, **rules.fields), n_steps=4, batch_size=4).learn(4)
    assert load_agent(save_model(model, "saved")).trained_for == (rules,)


@pytest.mark.parametrize("name, rules", [(name, rules) for name in ("ppo", "ppo-v1") for rules in FILES[name]], ids=str)
def test_a_shipped_network_is_a_model_under_each_setting(rules, name):
    game = Game(1, rules)
    observation, _ = gymnasium.make(rules.env_id, **rules.fields).reset(options={"deal": 1})
    action, _ = load_model(name, rules).predict(observation, action_masks=game.action_mask, deterministic=True)
    assert action == load_agent(name, rules).choose(game.view(), None)


@every_setting
def test_each_command_plays_the_rules_of_its_flags(pyramid, rules, monkeypatch):
    said = {name: pyramid(f"{command} {flags(rules)}") for name, command in COMMANDS.items() if name != "demo"}
    assert {name: answer.err for name, answer in said.items() if answer.status} == {}
    assert all(str(rules) in said[name].out for name in ("play", "watch", "versus", "solve", "evaluate"))
    assert str(rules) in Path("report.html").read_text()
    assert RunFolder(f"runs/{rules.key}-1").read_config().rules == Plan.stored(Path("runs/sweep-1"), {}).config.rules
    assert RunFolder("runs/sweep-1/seed-0").read_config().rules == rules
    assert minari.load_dataset("pyramid/set-v0").recover_environment().unwrapped.options.rules == rules
    play.export_record("export.json")
    monkeypatch.setenv("PYRAMID_DATA_DIR", "elsewhere")
    play.import_record("export.json")
    store = Store()
    assert [store.resume(mode).replay().key for mode in ("solo", "versus")] == [Game(1, rules, ["draw"]).key] * 2
    store.release()


@pytest.mark.slow
def test_the_demo_plays_the_rules_of_its_flags(pyramid):
    rules = Rules("face-down", 2)
    assert f"({rules})" in pyramid(f"{COMMANDS['demo']} {flags(rules)}").out


@every_setting
def test_printed_text_has_its_rules(rules, capsys):
    for game in (Game(3, rules), under_way(rules), Game(board_deal(3, 4), rules)):
        assert Game(str(game)).key == Game(str(Game.at(game.state).deal)).key == game.key
        assert View.of(str(game.view())).key == game.view().key
    assert Games([game]).keys() == [game.key] and not capsys.readouterr().err


@every_setting
@pytest.mark.parametrize("name", ["games.csv", "games.jsonl"])
def test_a_games_file_and_the_answers_of_solve_keep_their_rules(pyramid, rules, name):
    Path("deals.txt").write_text(f"{under_way(rules)}\n{Game(2, rules)}")
    (record,) = pyramid(f"evaluate greedy --deals-file deals.txt --games {name} --json").records
    assert {name: record[name] for name in FIELDS} == rules.fields
    assert [game.rules for _, game in read_games(Path(name))] == [rules] * 2
    solved = pyramid(f"solve {name} --json")
    assert sum(answer["winnable"] for answer in solved.records) == record["winnable"] and "note" not in solved.err
    Path("solved.jsonl").write_text(solved.out)
    assert [Game(deal).key for deal in read_deals("solved.jsonl")] == [under_way(rules).key, Game(2, rules).key]
    assert load_config(deals="deals.txt").rules == rules


def test_solve_takes_each_deal_under_its_own_rules_and_evaluate_refuses_a_mix(pyramid):
    Path("mix.txt").write_text("\n".join(str(Game(2, rules)) for rules in ALL_RULES))
    expected = Games(Game(2, rules) for rules in ALL_RULES).solve().winnable.tolist()
    assert [answer["winnable"] for answer in pyramid("solve mix.txt --json").records] == expected != [expected[0]] * 6
    assert "different rules" in pyramid("evaluate greedy --deals-file mix.txt").err
    settled = pyramid("evaluate greedy --deals-file mix.txt --stock face-down --redeals 0")
    assert "(face-down, no redeal)" in settled.out and "but is played as asked" in settled.err


@pytest.mark.parametrize("text", ["Redeals: 0\n{}\n{}", "deal,redeals\n{},0\n{},0"])
@pytest.mark.parametrize("given", [{}, {"redeals": 0}, {"redeals": 2}])
def test_a_count_beside_whole_deals_is_the_rule_and_shows_no_card(text, given):
    Path("deals.txt").write_text(text.format(Deal.numbered(1), Deal.numbered(2)))
    found = evaluate("greedy", "deals.txt", **given)
    assert found.rules == Rules(redeals=given.get("redeals", 0))
    assert [found.game("greedy", index).copy(0).key for index in (0, 1)] == [Game(n, found.rules).key for n in (1, 2)]


def test_a_small_deal_is_reported_on_its_own_board_and_on_no_other(pyramid):
    Path("small.txt").write_text(f"{board_deal(1, 4)}\n{board_deal(2, 4)}")
    assert "4 rows, face-up" in pyramid("solve small.txt").out
    for command in ("solve", "evaluate greedy --deals-file"):
        assert "dealt for 4 rows, not for 5" in pyramid(f"{command} small.txt --rows 5").err


def test_a_shipped_curve_follows_the_rules_of_the_run_beside_it():
    run = train(stock="face-down", **BRIEF)
    figures = [plots.learning_curves(run, "ppo", rules=rules) for rules in (None, Rules("face-down"))]
    curves = [figure.axes[0].lines[-1].get_ydata() for figure in (*figures, plots.learning_curves("ppo"))]
    assert "(face-down, 1 redeal)" in figures[0].get_suptitle()
    assert np.array_equal(*curves[:2], equal_nan=True) and not np.array_equal(*curves[1:], equal_nan=True)


def test_no_game_is_judged_by_weights_for_other_rules():
    games = Games(under_way(rules) for rules in ALL_RULES)
    own = [load_agent("ppo-v1", game.rules).advise(game.view(), None).win_estimate for game in games]
    assert load_agent("ppo-v1").advise_batch(games.views()).win_estimates.tolist() == own and len(set(own)) == 6
    agent = load_agent(train(**BRIEF))
    for ask in (lambda: agent.advise_batch(games.views()), lambda: agent.advise(games[0].view(), None)):
        with pytest.raises(InputError, match="trained for face-up, 2 redeals, not for"):
            ask()
    searching = load_agent("ppo-lookahead", network=agent)
    assert json.dumps(evaluate(searching, [1], redeals=0, other_rules=True).records()).count('"other_rules": true') == 1


def test_ppo_judges_each_game_with_the_shipped_weights_for_its_rules():
    names = {"ppo-v2": Rules(), "ppo-all-v1": Rules(win="all", overlap=True), "ppo-overlap-v1": Rules(overlap=True)}
    games = Games(under_way(rules) for rules in reversed(names.values()))
    own = [load_agent(name, rules).advise(under_way(rules).view(), None).win_estimate for name, rules in names.items()]
    assert load_agent("ppo").advise_batch(games.views()).win_estimates.tolist() == own[::-1]
    assert evaluate(["ppo", "ppo-all-v1"], 1).rules == load_config(start_from="ppo-all-v1").rules == Rules(win="all")
    with pytest.raises(InputError, match="--other-rules"):
        evaluate("ppo-v2", 1, win="all")
    assert "ppo-v2 (trained for other rules)" in str(evaluate("ppo-v2", 1, win="all", other_rules=True))
    with pytest.raises(InputError, match="the move scorer cannot play"):
        evaluate("ppo-v1", 1, overlap=True, other_rules=True)


def test_a_start_across_what_wins_gets_a_rate_that_learns():
    rate = {name: load_config(start_from=name, win="all").learning_rate for name in ("ppo-v2", "ppo")}
    assert rate["ppo-v2"] == 10 * rate["ppo"] == 10 * load_config(start_from="ppo-v2").learning_rate


def test_a_policy_refuses_the_masks_of_other_rules():
    env = gymnasium.make("Pyramid-v0", overlap=True)
    with pytest.raises(InputError, match="give its rules in policy_kwargs"):
        MaskablePPO(CardPolicy, env, n_steps=512, seed=0, policy_kwargs={"hidden": [4], "rounds": 1}).learn(512)


def test_the_version_is_the_projects(pyramid):
    citation = Path(__file__).parents[2] / "CITATION.cff"
    assert f"\nversion: {pyramid('--version').out.split()[1]}\n" in citation.read_text()
