"""Which runs are seeds of one another, and what the tables and legends say of each."""

import json
import shutil
import threading
from pathlib import Path

import pytest
from stable_baselines3.common.callbacks import StopTrainingOnMaxEpisodes

from pyramid_env import Game, InputError
from pyramid_env.game import TRAINING_DEALS
from pyramid_experiments import evaluate, plots, resume, train
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.plots.style import short_label
from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder


def run(name, seed, callback=None, steps=256):
    return str(train("tiny.toml", name, seed=seed, steps=steps, callback=callback).path)


def pooling(*runs):
    return [(each.is_seed, each.no_seed) for each in list_agents(runs)]


def legend(figure):
    return [text.get_text().replace("\n", " ") for text in figure.legends[0].get_texts()]


def test_only_finished_runs_with_seeds_of_their_own_are_pooled():
    runs = [run("r0", 0), run("r1", 1), "r2", str(shutil.copytree("r0", "r3"))]
    resume(train("tiny.toml", "r4", seed=4, steps=128), steps=256)  # its learning rate took another course
    RunFolder("r2").write_config(load_config("tiny.toml", seed=2, steps=256))
    resume("r2", until=0.5)
    found = evaluate([*runs, "r4"], 5)
    assert {name: members for name, (members, _) in found.over_seeds().items()} == {"r*": ["r0", "r1"]}
    assert found.tables()[1].rows[0][:2] == ("r*", "2 seeds")
    for text in ("r2 does not count as a seed: it is unfinished", "r3 does not count as a seed: it repeats", "r4 does"):
        assert text in str(found)
    assert legend(plots.learning_curves(*runs[:3]))[1:] == ["r* (2 seeds)", "r2 (not pooled: it is unfinished)"]

    assert pooling("r0/last.json", "r1/last.json", "r1/best.json") == [(True, ""), (True, ""), (False, "")]

    named = {"mine": runs[:3]}
    found = evaluate(named, 5)
    assert found.tables()[1].rows[0][:2] == ("mine", "3 agents") and not found.records()[0]["over_seeds"]["are_seeds"]
    assert legend(plots.learning_curves(named))[1:] == ["mine (3 runs)"]
    resume("r2")
    assert evaluate(named, 5).records()[0]["over_seeds"]["are_seeds"]


def test_runs_are_pooled_only_if_their_callbacks_are_known_to_be_the_same():
    def holding(value):
        return lambda *_: bool(value)

    limits = [run(f"limit-{seed}", seed, StopTrainingOnMaxEpisodes(limit)) for seed, limit in enumerate([99, 99, 98])]
    seed, differs = (True, ""), (False, "its settings or callbacks differ")
    assert pooling(*limits, run("plain", 3)) == [seed, seed, differs, differs]
    assert pooling(run("one", 0, holding(1)), run("two", 1, holding(2))) == [differs] * 2
    locked = [run(f"lock-{seed}", seed, holding(threading.Lock())) for seed in range(2)]
    assert pooling(*locked) == [(False, "its callbacks cannot be compared")] * 2
    stopped = run("stopped", 4, holding(0))
    assert pooling("plain", stopped)[1] == (False, "it is unfinished")
    resume(stopped)
    assert pooling("plain", stopped)[1] == (False, "its callbacks cannot be compared")


def test_variants_keep_their_order_names_rules_and_marks(pyramid):
    variants = 'zed = { observe = "all" }\nbase = {}\nagain = {}\nonce = { redeals = 0 }'
    Path("plan.toml").write_text(f"{Path('tiny.toml').read_text()}[sweep]\nseeds = 2\n[sweep.variants]\n{variants}")
    answer = pyramid("sweep plan.toml --out s --seed 9 --steps 128 --jobs 1")
    zed, base, again, once = (str(Path("s", f"{name}-seed-*")) for name in ("zed", "base", "again", "once"))
    assert [line.split("   ")[0] for line in answer.out.splitlines()[4:8]] == [
        f"{zed} (sees all cards, face-up, 2 redeals)",
        f"{base} (face-up, 2 redeals)",
        f"{again} (face-up, 2 redeals)",
        f"{once} (face-up, no redeal)",
    ]
    found = evaluate("s", 20, blunders=True, other_rules=True)
    assert list(found.sides) == [zed, base, again, once]
    assert [Path(result.agent).name for result in found.results[:2]] == ["zed-seed-9", "zed-seed-10"]
    assert "x/zed-seed-*" in evaluate({"x": "s"}, 1, other_rules=True).sides
    for table in found.tables():
        assert "sees all cards" in table.rows[0][0] and any("other rules" in row[0] for row in table.rows)
    figures = [plots.learning_curves("s"), plots.blunder_moves(found), plots.by_rules([found])]
    figures.append(plots.calibration(found, found.results[0].agent))
    assert all(any("zed" in text and "sees all cards" in text for text in legend(figure)) for figure in figures)
    assert "sees all cards" in plots.blunder_kinds(found).axes[0].child_axes[0].get_yticklabels()[0].get_text()


def test_a_sweeps_summary_counts_its_deals_and_leaves_out_a_run_that_was_changed(pyramid):
    records = pyramid("sweep tiny.toml --out s --steps 128 --jobs 1 --json").records
    assert records[0]["validation_deals"] == 12 > records[0]["validation_winnable"] > 0
    resume("s/seed-0", steps=256)
    title, *_, row, _, _, note = pyramid("sweep --resume s --jobs 1").out.splitlines()
    assert title.endswith("(face-up, 2 redeals)") and "seed-0 does not count as a seed" in note
    assert row.count("%") == 3  # the mean and two seeds


def test_a_long_label_keeps_its_marks():
    label = short_label(f"{'folder/' * 9}wide-seed-* (mean of 3, sees all cards)")
    assert label.endswith("/wide-seed-*\n(mean of 3, sees all cards)") and len(label) < 70


def test_the_standard_score_is_the_default(pyramid):
    assert evaluate("greedy", 2).scoring == pyramid("evaluate greedy --deals 2 --json").records[0]["scoring"]
    for flag, scoring in (("", "standard"), ("--scoring timed", "timed")):
        assert pyramid(f"report greedy --deals 2 {flag}").status == 0
        assert f"mean score ({scoring})" in Path("report.html").read_text(encoding="utf-8")


def test_games_in_progress_need_validation_deals_unless_the_run_is_stored(pyramid):
    late = [str(Game(TRAINING_DEALS[0], moves=["draw"]))]
    with pytest.raises(InputError, match="set validation_deals"):
        train("tiny.toml", deals=late)
    Path("search.toml").write_text(f"[sweep]\ntrials = 1\n[sweep.space]\ndeals = {json.dumps([late])}")
    for answer in (pyramid("sweep tiny.toml --set", f"deals={json.dumps(late)}"), pyramid("sweep search.toml")):
        assert answer.status == 2 and "set validation_deals" in answer.err and not Path("runs").exists()
    stored = RunFolder(run("stored", 0))
    stored.write_config(stored.read_config().changed({"deals": late}))
    with pytest.warns(UserWarning, match="games in progress"):
        assert resume("stored", steps=384).steps == 384
