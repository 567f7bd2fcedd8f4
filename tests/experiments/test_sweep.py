import signal
from pathlib import Path

import pytest
import tomli_w

from pyramid_experiments.runs.config import load_config
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.sweeps import optuna_search
from pyramid_experiments.sweeps.plan import Plan


def plan(text):
    Path("plan.toml").write_text(Path("tiny.toml").read_text() + text)


def test_seeds_and_variants_are_trained_grouped_and_extended(pyramid):
    plan("[sweep]\nseeds = 2\n[sweep.variants]\nfull = {}\nbare = { features = [] }")
    first = pyramid("sweep plan.toml --out s --jobs 1 --json").records
    assert [Path(record["run"]).name for record in first] == [
        "full-seed-0",
        "full-seed-1",
        "bare-seed-0",
        "bare-seed-1",
    ]
    assert RunFolder("s/bare-seed-1").read_config().features == ()
    more = pyramid("sweep --resume s --seeds 3 --jobs 1 --json").records
    assert len(more) == 6 and all(record in more for record in first)
    records = pyramid("evaluate s --deals 30 --json").records
    for group in (records[:3], records[3:]):
        assert group[0]["over_seeds"]["runs"] == [record["agent"] for record in group]
        assert group[0]["over_seeds"]["win_rate"] == pytest.approx(sum(record["win_rate"] for record in group) / 3)
    assert "s/full-seed-*" in pyramid("evaluate s --deals 5").out
    assert "s/full-seed-*" in pyramid("sweep --resume s --jobs 1").out


def test_a_search_prunes_and_is_the_same_after_a_stop(pyramid, monkeypatch):
    plan(
        "[sweep]\ntrials = 6\ntogether = 2\n[sweep.space]\nlearning_rate = {low = 1e-3, high = 1}\nhidden = [[4], [8]]"
    )

    def outcomes(command):
        return [(r["state"], r["changes"], r["steps"], r["validation_win_rate"]) for r in pyramid(command).records]

    whole = outcomes("sweep plan.toml --out whole --jobs 1 --json")
    assert {"complete", "pruned"} == {state for state, *_ in whole}
    assert all(steps < 512 for state, _, steps, _ in whole if state == "pruned")
    calls, advance = iter(range(11)), optuna_search.train_until

    def stopping(task):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return advance(task)

    with monkeypatch.context() as patch:
        patch.setattr(optuna_search, "train_until", stopping)
        assert pyramid("sweep plan.toml --out parts --jobs 1").status == 130
    assert outcomes("sweep --resume parts --jobs 1 --json") == whole
    assert "best first" in pyramid("sweep --resume parts --jobs 1").out


def test_a_trial_that_blows_up_fails_alone(pyramid):
    plan("[sweep]\ntrials = 4\n[sweep.space]\nlearning_rate = [1e-3, 1e30]")
    records = pyramid("sweep plan.toml --jobs 1 --json").records
    assert {(r["changes"]["learning_rate"], r["state"]) for r in records} == {(1e-3, "complete"), (1e30, "fail")}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_stopped_sweep_saves_its_runs(spawn, wait_for, jobs):
    process = spawn(f"sweep tiny.toml --steps 100000000 --seeds 1 --jobs {jobs} --out s")
    wait_for(lambda: any(b"train/loss" in path.read_bytes() for path in Path("s").glob("*/tensorboard/*")))
    process.send_signal(signal.SIGTERM)
    assert [line for line in process.communicate()[1].splitlines() if "Compiling" not in line][1:] == [
        "pyramid: stopped"
    ]
    assert process.returncode == 130
    assert RunFolder("s/seed-0").load_checkpoint()[1]["steps"] > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[sweep]\nseed = 2", "Did you mean 'seeds'"),
        ("[sweep.variants]\na = { gama = 1 }", "variant a: unknown key 'gama'"),
        ('[sweep.variants]\n"../a" = {}', "variants"),
        ("[sweep]\ntrials = 2\n[sweep.space]\ngamma = { low = 0, high = 2 }", "sweep.space: gamma"),
    ],
)
def test_a_bad_plan_is_refused_before_any_run(pyramid, text, cause):
    plan(text)
    assert cause in pyramid("sweep plan.toml").err
    assert not Path("runs").exists()


@pytest.mark.parametrize("base", ["scorer", "cards"])
def test_a_variant_with_another_policy_is_what_train_would_make_of_the_same_keys(base):
    typed = f'policy = "{base}"\nbatch_size = 512\nthreads = 1\n'
    variants = {"cards": {"policy": "cards"}, "mlp": {"policy": "mlp", "gae_lambda": 0.5}, "same": {}}
    Path("base.toml").write_text(typed)
    Path("plan.toml").write_text(typed + tomli_w.dumps({"sweep": {"seeds": 1, "variants": variants}}))
    expected = [load_config("base.toml", **changes) for changes in variants.values()]
    assert [(each.num_envs, each.batch_size, each.gae_lambda) for each in expected[:2]] == [
        (128, 512, 0.7),
        (512, 512, 0.5),
    ]
    made = Plan.load("plan.toml", {}, {})
    made.save(Path())
    for each in (made, Plan.stored(Path(), {}), Plan.load("sweep.toml", {}, {})):
        assert list(each.runs().values()) == expected
    assert {config.num_envs for config in Plan.load("sweep.toml", {"num_envs": 32}, {}).runs().values()} == {32}


def test_a_trial_with_another_policy_gets_its_defaults(pyramid):
    plan('[sweep]\ntrials = 1\n[sweep.space]\npolicy = ["cards"]')
    assert pyramid("sweep plan.toml --out s --jobs 1 --steps 128").status == 0
    config = RunFolder("s/trial-000").read_config()
    assert (config.policy, config.gae_lambda, config.num_envs) == ("cards", 0.7, 16)


def test_a_sweep_of_an_earlier_release_goes_on_with_the_values_that_it_ran_with():
    stored = (Path(__file__).parents[1] / "release/format-1/sweep/sweep.toml").read_text()
    Path("sweep.toml").write_text(stored.replace("[sweep.variants]", '[sweep.variants]\na = { policy = "cards" }'))
    for _ in range(2):
        again = Plan.stored(Path(), {"seeds": 3})
        assert {(config.gae_lambda, config.max_grad_norm) for config in again.runs().values()} == {(0.9, 0.5)}
        again.save(Path())
