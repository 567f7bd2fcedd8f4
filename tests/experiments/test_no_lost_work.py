"""Nothing that a user made is overwritten, and every way to fail ends in one line."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pyramid_agents.storage.weights import Weights
from pyramid_env import Deal, InputError
from pyramid_env.support.terminal import printable, quoted
from pyramid_experiments import resume, train
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.tables import Table
from pyramid_experiments.training import loop


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_run_without_checkpoints_is_not_started_again(pyramid):
    train("tiny.toml", "run")
    shutil.rmtree("run/checkpoints")
    before = contents("run")
    assert resume("run").steps == 512
    answer = pyramid("train --resume run --steps 9999")
    assert answer.status == 2 and "no checkpoints" in answer.err and "start_from=run" in answer.err
    assert contents("run") == before


@pytest.mark.parametrize(
    "damage", [lambda text: "", lambda text: text[: text.index("gamma")], lambda text: text.replace("-up", "-down")]
)
def test_a_damaged_config_is_not_resumed_on_other_settings(pyramid, damage):
    train("tiny.toml", "run")
    Path("run/config.toml").write_text(damage(Path("run/config.toml").read_text()))
    before = contents("run")
    with pytest.raises(InputError, match=r"config\.toml"):
        resume("run", steps=9999)
    assert contents("run") == before
    assert pyramid("evaluate run --deals 2").status == 0


@pytest.mark.parametrize("cut_at", ["format", "[sweep"])
def test_nor_is_a_damaged_sweep(pyramid, cut_at):
    pyramid("sweep tiny.toml --seeds 1 --jobs 1 --out s")
    text = Path("s/sweep.toml").read_text()
    Path("s/sweep.toml").write_text(text[: text.index(cut_at)])
    before = contents("s")
    assert "sweep.toml is damaged" in pyramid("sweep --resume s").err
    assert contents("s") == before


def test_going_back_to_an_older_checkpoint_keeps_the_best_weights(monkeypatch):
    rates = iter([0.1, 0.2, 0.9, 0.3, 0.4])
    monkeypatch.setattr(loop, "validate", lambda *_: {"win_rate": (rate := next(rates)), "share_of_winnable": rate})
    train("tiny.toml", "run")
    max(Path("run/checkpoints").iterdir()).unlink()
    assert resume("run").history[-1]["win_rate"] == 0.3
    assert Weights.load("run").history[-1]["win_rate"] == 0.9


@pytest.mark.parametrize(
    "command",
    [
        "watch --deal-file p.txt --record p.txt",
        "watch --deal-file p.txt --record link.txt",
        "watch --games p.txt --record p.txt",
        "watch run --record run/best.safetensors",
        "evaluate run --games run/config.toml",
        "evaluate run/best.json --games run/best.safetensors",
        "report mine:Mine --out mine.py",
    ],
)
def test_no_output_replaces_an_input(pyramid, command):
    Path("run").mkdir()
    for name in ("p.txt", "mine.py", "run/best.json", "run/best.safetensors", "run/config.toml"):
        Path(name).write_text(str(Deal.numbered(1)))
    os.link("p.txt", "link.txt")
    before = contents()
    assert "is the input" in pyramid(command).err
    assert contents() == before


def test_an_export_does_not_replace_the_record(pyramid):
    Path("data").mkdir()
    Path("data/options.json").write_text("{}")
    assert "part of the record" in pyramid("record export data/options.json").err


@pytest.mark.parametrize("policy", ["scorer", "cards", "mlp"])
def test_a_run_that_diverges_says_so_and_keeps_its_weights(pyramid, policy):
    answer = pyramid(f"train tiny.toml --set policy={policy} --set learning_rate=1e30 --out run")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "lower learning_rate" in answer.err
    assert pyramid("evaluate run --deals 2").status == 0


def test_a_variant_that_diverges_is_named_and_stops_no_other(pyramid):
    plan = "[sweep]\nseeds = 1\n[sweep.variants]\nwild = { learning_rate = 1e30 }\ntame = {}"
    Path("plan.toml").write_text(Path("tiny.toml").read_text() + plan)
    wild, tame = pyramid("sweep plan.toml --out s --jobs 1 --json").records
    assert "diverged" in wild["error"] and tame["steps"] == 512
    again = pyramid("sweep --resume s --jobs 1")
    assert again.status == 0 and "s/wild-seed-0 failed" in again.err and "failed" in again.out
    assert pyramid("sweep tiny.toml --seeds 1 --jobs 1 --set learning_rate=1e30").status == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["solve --deal 1", "--help"])
def test_a_full_stdout_is_one_line(spawn, command):
    with open("/dev/full", "w") as full:
        process = spawn(command, stdout=full)
    error = process.communicate()[1]
    assert (process.returncode, error.splitlines()[-1]) == (
        2,
        "pyramid: cannot write the output: No space left on device",
    )
    assert "Error" not in error


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_a_refused_allocation_is_one_line(pyramid, monkeypatch, library):
    monkeypatch.setattr(loop, "train", lambda *_, **__: __import__(library).empty(2**50))
    answer = pyramid("train tiny.toml")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "out of memory" in answer.err


def test_stopping_an_evaluation_is_one_line(spawn, wait_for):
    Path("slow.py").write_text(
        "import pathlib, time\nfrom pyramid_agents import Agent\nclass Slow(Agent):\n"
        "    def choose(self, view, rng): pathlib.Path('playing').touch(); time.sleep(99)"
    )
    process = spawn("evaluate slow:Slow --deals 600 --jobs 2", start_new_session=True)
    wait_for(Path("playing").exists)
    os.killpg(process.pid, signal.SIGINT)
    lines = [line for line in process.communicate()[1].splitlines() if not line.startswith(("Compiling", "Evaluating"))]
    assert (process.returncode, lines) == (130, ["pyramid: stopped"])


def test_names_stay_text_on_a_terminal(monkeypatch, capsys):
    name = "n/[/b]\x1b[2J"
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar("Evaluating", 2) as show:
        show(1, name)
    for shown in (capsys.readouterr().err, repr(Table("", ["agent"], [[name]]))):
        assert printable(name) in shown and "\x1b[2J" not in shown


def test_a_folder_is_quoted_for_the_shell_at_hand():
    assert [quoted(word, "nt") for word in (r"runs\a-1", "my runs", "a&b", "it's here\\")] == [
        *(r"runs\a-1", '"my runs"', '"a&b"', '"it\'s here\\\\"')
    ]
    assert subprocess.check_output(f"printf %s {quoted('a b;$x', 'posix')}", shell=True, text=True) == "a b;$x"


def test_plain_pygame_gets_its_cure(pyramid, monkeypatch):
    monkeypatch.delattr("pygame.IS_CE")
    for command in ("play", "watch greedy --record game.gif"):
        assert "pip install pygame-ce" in pyramid(command).err


@pytest.mark.parametrize("command", ["train", "train --policy cards", "sweep"])
def test_deals_that_all_start_lost_are_refused_before_there_is_a_folder(pyramid, command):
    answer = pyramid(f"{command} --set deals=[1099511627781]")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "nothing to learn" in answer.err
    assert not Path("runs").exists()
