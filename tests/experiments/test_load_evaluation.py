"""Tables from games files, and in every form."""

import json
from pathlib import Path

import markdown
import pytest

from pyramid_env import InputError
from pyramid_experiments import evaluate, load_evaluation
from pyramid_experiments.evaluation.games_file import write_games
from pyramid_experiments.evaluation.players import Player
from pyramid_experiments.tables import Table

RELEASES = Path(__file__).parents[1] / "release"


def saved(name, *arguments, **keywords):
    found = evaluate(*arguments, **keywords)
    with open(name, "wb") as file:
        write_games(found, file, name.endswith("csv"))
    return found


@pytest.mark.parametrize("name", ["games.csv", "games.jsonl"])
@pytest.mark.parametrize("setting", [{"stock": "face-down", "seed": 3, "scoring": "timed"}, {"rows": 6, "win": "all"}])
def test_a_file_gives_the_same_tables_with_no_agent(name, setting, monkeypatch):
    found = saved(name, {"=1": ["random", "greedy"], "7": "careful", "solver": "solver"}, 12, blunders=True, **setting)
    monkeypatch.delattr(Player, "agent")
    loaded = load_evaluation(name)
    assert repr(loaded) == repr(found)
    assert loaded.records() == [record | {"seconds": None} for record in found.records()]
    assert loaded.to_pandas().equals(found.to_pandas())


def test_files_join_each_other_and_agents_that_play(pyramid):
    rules = {"stock": "face-down", "redeals": 2}
    saved("a.csv", "random", 20, **rules)
    saved("b.jsonl", "greedy", 20, skip_unwinnable=True, **rules)
    whole = evaluate(["greedy", "random", "careful"], 20, **rules)
    joined = pyramid("evaluate b.jsonl a.csv careful --json").records
    for key in ("agent", "stock", "redeals", "deals", "interval", "share_interval", "difference"):
        assert [record.get(key) for record in joined] == [record.get(key) for record in whole.records()]
    assert f"{whole.winnable.sum()} winnable deals" in repr(load_evaluation("b.jsonl"))
    assert load_evaluation("a.csv", deals=5, scoring="timed")["random"].games == (
        evaluate("random", 5, scoring="timed", **rules)["random"].games
    )
    assert list(load_evaluation("a.csv", "a.csv").sides) == ["random", "random (2)"]
    assert load_evaluation({"both": ["a.csv", "b.jsonl"]}).over_seeds()["both"][0] == ["both/0", "both/1"]
    assert pyramid("report a.csv b.jsonl").status == 0
    assert "is the input" in pyramid("evaluate a.csv careful --games a.csv").err


def test_files_that_do_not_fit_are_refused():
    saved("a.jsonl", "greedy", 5)
    saved("longer.jsonl", "greedy", 9)
    saved("down.jsonl", "greedy", 5, stock="face-down")
    Path("mixed.jsonl").write_text(Path("a.jsonl").read_text() + Path("down.jsonl").read_text())
    Path("cut.jsonl").write_text(json.dumps(json.loads(Path("a.jsonl").read_text().splitlines()[0]) | {"moves": []}))
    for files, cause in {
        ("cut.jsonl",): "before the game's end",
        ("a.jsonl", "longer.jsonl"): "no game of deal",
        ("a.jsonl", "down.jsonl"): "played under face-down",
        ("mixed.jsonl",): "game 6: its rules are face-down",
        ("greedy",): "cannot read greedy",
        ("tiny.toml",): "not a games file",
        (): "at least one",
    }.items():
        with pytest.raises(InputError, match=cause):
            load_evaluation(*files)


@pytest.mark.parametrize("name", ["format-1/games.csv", "format-1/games.jsonl", "0.2/games.jsonl"])
def test_the_files_of_earlier_releases_open(name):
    games = [json.loads(line) for line in (RELEASES / name).with_suffix(".jsonl").read_text().splitlines()]
    loaded = load_evaluation(RELEASES / name, blunders=True)
    assert [won for result in loaded.results for won in result.won] == [game["won"] for game in games]
    assert loaded["greedy"].fair and ("does not say whether saved saw" in repr(loaded)) == name.startswith("0.2")


def test_names_stay_text_in_markdown_and_latex(pyramid):
    name = r"[a](b) *c*_d_ | <i>&% \input{x} $"
    table = Table(name, ["agent", "share"], [["first", "007"], [name, "5%"]], [name])
    page = markdown.markdown(table.to_markdown(), extensions=["tables"])
    assert page.count(r"[a](b) *c*_d_ | &lt;i&gt;&amp;% \input{x} $") == 3 and page.count("<td") == 4 and "007" in page
    latex = table.to_latex()
    assert latex.count(r"\&\% \textbackslash{}input\{x\} \$") == 3 and "\n {}[a]" in latex
    assert pyramid("evaluate greedy --deals 3 --format latex").out == evaluate("greedy", 3).to_latex() + "\n"
