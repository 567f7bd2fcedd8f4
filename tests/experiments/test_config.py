from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_agents.networks import KINDS
from pyramid_env import InputError, Rules
from pyramid_experiments.runs.config import Config, load_config
from pyramid_experiments.runs.config_file import SHIPPED, read_toml
from pyramid_experiments.sweeps.plan import Plan

TEXT = '# Björn\'s run\nstock = "face-down"\nredeals = "1"\nsteps = 1e6\nhidden = [32, 16]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_config_reads_the_same_however_it_was_saved(encoding, newline):
    Path("c.toml").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert load_config("c.toml") == Config(stock="face-down", redeals=1, steps=10**6, hidden=(32, 16))


def test_flags_override_the_file():
    Path("c.toml").write_text('stock = "face-down"\nredeals = 0\nsteps = 5\nseed = 4')
    config = load_config("c.toml", minutes=2, stock="face-up")
    assert (config.steps, config.minutes, config.seed, config.rules) == (None, 2, 4, Rules("face-up", 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learnign_rate = 0.1", "unknown key 'learnign_rate'. Did you mean 'learning_rate'"),
        ("lr = 0.1", "Did you mean 'learning_rate'"),
        ('stock = "facedown"', "Did you mean 'face-down'"),
        ('features = ["timming"]', "Did you mean 'timing'"),
        ("learning_rate = -1", "learning_rate = -1: input should be greater than 0"),
        ("minutes = nan", "minutes"),
        ("seed = true", "seed cannot be true"),
        ("steps = 5\nminutes = 5", "not both"),
        ("num_envs = 5\nn_steps = 13\nbatch_size = 64", "minibatch of one"),
        ("num_envs = 99999999", "num_envs"),
        ('reward = "score"', 'policy = "mlp"'),
        ('mix = ["face-up-2"]', "policy scorer takes no mix"),
        ('policy = "cards"\nmix = ["face-up-1"]', "mix must have face-up-2"),
        ('policy = "cards"\n[policy_kwargs]\nround = 3', "Did you mean 'rounds'"),
        ('policy = "cards"\nhidden = [8, 8, 8]', "hidden"),
        ('policy = "cards"\nfeatures = []', "takes no features"),
        ('policy = "card"', "Did you mean 'cards'"),
        ("format = 2", "format"),
        ("steps = ", "not valid TOML"),
        ("[sweep]", "pyramid sweep"),
        ("#" * 2**20 + "#", "limit of 1 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_config_is_refused_before_anything_is_made(pyramid, text, message):
    Path("c.toml").write_text(text)
    answer = pyramid("train c.toml")
    assert (answer.status, answer.err.count("\n")) == (2, 1)
    assert message in answer.err and "c.toml" in answer.err
    assert not Path("runs").exists()


@pytest.mark.parametrize("name", [path.stem for path in SHIPPED.glob("*.toml")])
def test_shipped_configs_load_by_name_and_round_trip(name):
    if "sweep" in read_toml(name):
        plan = Plan.load(name, {}, {})
        plan.save(Path())
        assert Plan.load("sweep.toml", {}, {}) == plan
    else:
        config = load_config(name)
        Path("c.toml").write_text(tomli_w.dumps(config.model_dump(exclude_none=True)))
        assert load_config("c.toml") == config


values = st.recursive(st.integers() | st.floats() | st.text(max_size=8) | st.booleans(), st.lists, max_leaves=3)


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.dictionaries(st.sampled_from(sorted(Config(policy="cards").key_names)), values, max_size=2))
def test_any_values_give_a_config_or_one_clear_line(changes):
    try:
        assert isinstance(load_config(**changes).spec.rules, Rules)
    except InputError as error:
        assert "\n" not in str(error)


def test_a_kind_brings_its_defaults_and_keeps_what_was_asked_for():
    Path("c.toml").write_text("batch_size = 1024")
    cards = load_config("c.toml", policy="cards")
    assert (cards.batch_size, cards.gae_lambda) == (1024, KINDS["cards"].defaults["gae_lambda"])
    assert cards.changed({"policy": "scorer"}).card_coef is None
    assert load_config("cards-gpu", policy_kwargs={"rounds": 2}).spec.shape == {
        "hidden": [192, 96],
        "message": 24,
        "rounds": 2,
    }
