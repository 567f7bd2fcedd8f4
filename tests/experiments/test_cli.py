import json
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pyramid_env import Deal, Game, Rules
from pyramid_env.render import render_text


@pytest.mark.parametrize("objective", ["win", "shortest", "score"])
def test_solve_answers_in_input_order_with_lines_that_replay(pyramid, objective):
    deals = [Deal.numbered(number) for number in range(70, 0, -1)]
    Path("deals.txt").write_text("\n".join(map(str, deals)))
    records = pyramid(f"solve deals.txt --objective {objective} --redeals 0 --jobs 3 --json").records
    assert [record["deal"] for record in records] == list(map(str, deals))
    assert any(record["winnable"] for record in records)
    for record in records:
        game = Game(record["deal"], Rules(redeals=0), record["moves"])
        assert game.won == record["winnable"] or objective == "score"  # the top score may lie in not winning
        assert game.score() == record["score"]


def test_solve_answers_the_challenges(pyramid):
    (record,) = pyramid("solve --deal 2 --objective score --scoring microsoft --target 400 --json").records
    assert Game(2, moves=record["moves"]).score("microsoft") == record["score"] == record["achieved"] >= 400
    assert "2 cards of rank A can go in" in pyramid("solve --deal 2 --objective rank --rank a --target 2").out
    assert "out of reach. At most 2 cards" in pyramid("solve --deal 1 --objective rank --rank 6 --target 3").out
    beyond = pyramid("solve --deal 2 --objective score --target 1200").out
    assert "highest standard score" in beyond and "--scoring microsoft" in beyond
    assert "takes no --target" in pyramid("solve --deal 1 --objective fair --target 3").err


def test_advice_says_when_it_ignores_the_order_of_the_stock(pyramid):
    assert "run pyramid solve" in pyramid("advise --agent random --deal 2").out
    assert "run pyramid solve" not in pyramid("advise --agent solver --deal 2").out


def test_made_up_suits_are_called_so(pyramid):
    ranks = "".join(card[0] for card in str(Deal.of(2)).split())
    assert "made up" in pyramid(f"solve --deal {ranks}").out and "made up" not in pyramid("solve --deal 2").out


def test_a_person_can_follow_the_printed_steps(pyramid):
    text, game = pyramid("solve --deal 3").out, Game(3)
    for step in re.findall(r"^ *\d+\. (.*)", text, re.MULTILINE):
        cards = re.findall(r"\b[2-9ATJQK][cdhs]\b", step)
        if step.startswith("Draw"):
            for _ in range(int(step.split()[1].replace("a", "1"))):
                game.play("draw")
            assert f"Waste {cards[0]}" in render_text(game)
        else:
            game.play(" ".join(cards) or "redeal")
    assert game.won


def test_many_deals_give_the_share_and_a_limit_gives_unknown(pyramid):
    winnable = sum(record["winnable"] for record in pyramid("solve --deals 40 --json").records)
    assert f"{winnable} of 40 deals winnable" in pyramid("solve --deals 40").out
    assert pyramid("solve --deal 3 --max-nodes 1 --json").records[0]["winnable"] is None


@pytest.mark.parametrize("flags", ["--json", "--json --jobs 1", ""])
def test_deals_before_a_bad_line_are_still_answered(pyramid, flags):
    Path("deals.txt").write_text(f"{Deal.numbered(3)}\n{str(Deal.numbered(2))[:-3]}\n{Deal.numbered(1)}\n")
    answer = pyramid(f"solve deals.txt {flags}")
    assert (answer.status, answer.out.lower().count("winnable")) == (2, 1)
    assert "line 2" in answer.err


def test_solve_answers_a_pipe_at_once_and_stops_on_ctrl_c(spawn):
    process = spawn("solve - --json --jobs 2", stdin=subprocess.PIPE)
    print(Deal.numbered(3), file=process.stdin, flush=True)
    assert json.loads(process.stdout.readline())["winnable"]
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert "Traceback" not in process.stderr.read()


def test_a_closed_pipe_ends_quietly(spawn):
    process = spawn("solve --deals 1000000 --json")
    process.stdout.readline()
    process.stdout.close()
    process.wait()
    assert "Error" not in process.stderr.read()


@pytest.mark.parametrize(("command", "unwanted"), [("--help", "numpy"), ("solve --deal 1", "torch")])
def test_a_command_imports_no_more_than_it_needs(command, unwanted):
    code = f"import sys; from pyramid_experiments.cli import run; run({command.split()})"
    code += f"; sys.exit({unwanted!r} in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solv", "solv"),
        ("solve missing.txt", "missing.txt"),
        ("solve --deal 1 --deals 2", "not both"),
        ("solve --deal -4", "-4"),
        ("solve --deals 0", "--deals"),
        ("solve --deal 1 --objective best", "objective"),
        ("solve --deal 1 --stock up", "stock"),
        ("solve --deal 1 --redeals 3", "redeals"),
        ("solve --deal 1 --jobs 0", "jobs"),
        ("evaluate", "AGENT"),
        ("evaluate nobody", "nobody"),
        ("evaluate .", "best.json"),
        ("evaluate ppo --deals 0", "number of deals"),
        ("evaluate ppo --deals 2000000", "1,000,000"),
        ("evaluate ppo --deals-file missing.txt", "missing.txt"),
        ("evaluate ppo --deals-file tiny.toml --games tiny.toml", "is the input"),
        ("evaluate ppo --games .", "folder"),
        ("evaluate ppo --games tiny.toml/g.csv", "cannot write"),
        ("evaluate ppo --device gpu9", "device"),
        ("evaluate search --budget 0", "budget"),
        ("train missing.toml", "missing.toml"),
        ("train --steps 5 --minutes 1", "not both"),
        ("train --set seed", "KEY=VALUE"),
        ("train --resume nowhere", "not a run folder"),
        ("train tiny.toml --out tiny.toml", "cannot make"),
        ("sweep --resume .", "sweep.toml"),
        ("sweep --seeds 0", "seeds"),
        ("watch nobody", "nobody"),
        ("watch --games missing.jsonl", "missing.jsonl"),
        ("versus nobody", "nobody"),
        ("play --redeals 5", "redeals"),
        ("record import missing.json", "missing.json"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_names_the_cause(pyramid, command, cause):
    answer = pyramid(command)
    assert (answer.status, answer.out, answer.err.count("\n")) == (2, "", 1)
    assert cause in answer.err


@pytest.mark.parametrize(
    ("module", "command", "extra"),
    [("optuna", "sweep --trials 2", "optuna"), ("distributed", "solve --deal 1 --scheduler 127.0.0.1:1", "dask")],
)
def test_a_missing_extra_says_how_to_install_it(pyramid, monkeypatch, module, command, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in pyramid(command).err


def test_watch_replays_an_evaluated_game_in_the_terminal_without_a_display(pyramid, monkeypatch):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)
    monkeypatch.setattr("time.sleep", lambda _: None)
    pyramid("evaluate greedy ppo --deals 3 --games g.jsonl")
    moves = json.loads(Path("g.jsonl").read_text().splitlines()[-1])["moves"]
    for command in ("watch ppo --games g.jsonl --game 3", "watch --games g.jsonl --game 6", "watch --deal 3"):
        assert re.findall(r"(?m)^ *\d+  (.+?)  .*%", pyramid(command).out) == moves
    assert "no game 7" in pyramid("watch --games g.jsonl --game 7").err


def test_report_writes_its_page(pyramid):
    assert pyramid("report greedy --deals 5 --out out/page.html").status == 0
    assert "Deals 1 to 5" in Path("out/page.html").read_text()


def test_demo_without_a_display_says_the_game_and_ends_on_its_table_and_three_commands(pyramid, monkeypatch):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)
    monkeypatch.setattr("pyramid_env.render.pictures.save_gif", lambda *_: None)
    lines = pyramid("demo --minutes 0.001 --deals 3").out.splitlines()
    assert len(lines) < 55 and any(line.startswith("Stock") for line in lines)
    assert "add up to 13" in lines[0] and not lines[2]
    assert any(line.endswith("mean score (standard)") for line in lines)
    assert [line.split()[0] for line in lines[-11:-8]] == ["yours", "ppo", "solver"]
    play, *others = (shlex.split(line, comments=True) for line in lines[-3:])
    assert play == ["pyramid", "play"]
    assert [pyramid(*command[1:]).status for command in others] == [0, 0]
