import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from pyramid_agents import load_agent
from pyramid_agents.networks import KINDS
from pyramid_agents.storage.weights import SHIPPED, Weights
from pyramid_env import InputError, Rules


@pytest.fixture
def run(tmp_path):
    for suffix in (".json", ".safetensors"):
        shutil.copy(SHIPPED / f"face-up-2{suffix}", tmp_path / f"best{suffix}")
    return tmp_path


def edit(run, **changes):
    path = run / "best.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_folder_and_either_file_load(run):
    for source in (run, run / "best.json", run / "best.safetensors"):
        assert load_agent(source).name == str(source)


def test_weights_for_other_rules_are_refused(run):
    with pytest.raises(InputError, match="trained for face-up, 2 redeals, not for face-down, 1 redeal"):
        load_agent(run, Rules("face-down"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"feature_version": 2}, "feature version 2"),
        ({"format": 7}, "format 7"),
        ({"hidden": [5]}, "does not describe"),
        ({"redeals": 1}, "does not describe"),
        ({"stock": "sideways"}, "damaged: stock"),
        ({"policy": "lstm"}, "of the kind 'lstm'"),
        ({"dropout": 1}, "newer release: dropout"),
    ],
)
def test_a_wrong_description_is_refused(run, changes, message):
    edit(run, **changes)
    with pytest.raises(InputError, match=message):
        load_agent(run)


@pytest.mark.parametrize("name", ["best.json", "best.safetensors"])
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"\xff" + data[-8:], None],
)
def test_a_damaged_or_missing_file_is_named(run, name, damage):
    path = run / name
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(InputError, match=name):
        load_agent(run)


def test_a_pickled_model_is_never_opened(tmp_path):
    (tmp_path / "model.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match="can run code"):
        load_agent(tmp_path / "model.zip")


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean greedy"):
        load_agent("gredy")


def test_a_users_class_instance_or_factory_loads_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "my_players.py").write_text(
        "from pyramid_agents import Agent\nclass Mine(Agent): pass\none = Mine()\nmake = lambda: one\nseven = 7\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert {load_agent(f"my_players:{name}").name for name in ("Mine", "one", "make")} == {"Mine"}
    for source, message in {
        "my_players:x": "no attribute x",
        "my_players:seven": "not int",
        "nope:x": "import",
    }.items():
        with pytest.raises(InputError, match=message):
            load_agent(source)


def test_playing_needs_no_torch():
    code = (
        "import sys; from pyramid_experiments import evaluate; evaluate(['ppo', 'ppo-lookahead'], 2);"
        "assert not {'torch', 'pygame'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) < 15 * 10**6


def test_a_field_that_a_later_release_adds_leaves_stored_weights_readable(run, monkeypatch):
    class Later(KINDS["scorer"].spec):
        dropout: float = 0

    monkeypatch.setitem(KINDS, "scorer", replace(KINDS["scorer"], spec=Later))
    assert Weights.load(run).spec.dropout == 0
