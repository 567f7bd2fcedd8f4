import hashlib
import json
import re
import runpy
import signal
from itertools import count, islice
from pathlib import Path

import pytest

from pyramid_agents import Agent, load_model
from pyramid_agents.storage.shipped import FILES, shipped_file
from pyramid_env import Game, InputError
from pyramid_env.game import board_deal
from pyramid_env.solver import solve
from pyramid_experiments import BenchmarkResult, benchmark, evaluate, leaderboard, load_evaluation, train
from pyramid_experiments.evaluation.benchmarking import playing, results
from pyramid_experiments.evaluation.benchmarking.suite import TASKS, Task
from pyramid_experiments.intervals import proportion
from pyramid_experiments.runs.run_folder import locked

SCRIPTS = Path(__file__).parents[2] / "experiments" / "benchmarks"


@pytest.fixture
def short(monkeypatch):
    """The suite with 12 deals a task, in batches of 5."""
    monkeypatch.setattr(playing, "_BATCH", 5)
    monkeypatch.setattr(playing, "_PLAYED_AGAIN", 3)
    for name, task in TASKS.items():
        numbers = task.numbers[:12]
        cards = b"".join(bytes(board_deal(number, 7).cards) for number in numbers)
        changes = {"numbers": numbers, "sha256": hashlib.sha256(cards).hexdigest()}
        monkeypatch.setitem(TASKS, name, Task(**task.model_dump() | changes))


class Own(Agent):
    def __init__(self, choice=0, games=None):
        self.choice, self.games = choice, games

    def for_game(self):
        if self.games is not None and next(self.games, None) is None:
            raise KeyboardInterrupt
        return self

    def choose(self, view, rng):
        return view.legal_actions[self.choice]


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def test_the_figures_follow_from_the_games_that_evaluate_plays(pyramid, short):
    records = pyramid("benchmark random --out r.json --json --jobs 1").records
    assert [record["task"] for record in records] == list(TASKS)
    for record, (name, task) in zip(records, TASKS.items(), strict=True):
        played = evaluate("random", task.numbers[-1], rows=task.rows, fair_ceiling=False, jobs=1, **task.rules.fields)
        loaded = load_evaluation("r.json", task=name)
        assert loaded["random"].games == [played["random"].games[number - 1] for number in task.numbers]
        assert (loaded.rules, loaded.rows) == (task.rules, task.rows)
        assert (record["wins"], record["deals"]) == (played["random"].won.sum(), 12)
        assert record["interval"] == proportion(record["wins"], 12).interval
    assert pyramid("benchmark --verify r.json --json").records == records
    assert all(name in pyramid("benchmark --help").out.replace("\n", "").replace(" ", "") for name in TASKS)


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_the_first_thousand_winnable_deals(name):
    task = TASKS[name]
    winnable = (number for number in count(1) if solve(Game(board_deal(number, task.rows), task.rules)).winnable)
    assert [deal.number for deal in task.deals] == list(islice(winnable, 1000))


def swap_two_kings(lines):
    """Another legal game, with the same end."""
    moves = next(game["moves"] for game in lines[1:] if re.match("K. K. ", " ".join(game["moves"])))
    moves[:2] = moves[1::-1]


EDITS = {
    "not a legal move": lambda lines: lines[3]["moves"].insert(0, "Ac 2c"),
    "before the game's end": lambda lines: lines[3]["moves"].pop(),
    "has deal 4,": lambda lines: lines[3].update(deal=lines[4]["deal"], moves=lines[4]["moves"]),
    "a game dropped": lambda lines: lines.pop(5),
    "added": lambda lines: lines.insert(5, lines[5]),
    "no further game": lambda lines: lines.append(lines[-1]),
    "has deals 12": lambda lines: lines.pop(),
    "has won": lambda lines: lines[3].update(won=not lines[3]["won"]),
    "has score": lambda lines: lines[3].update(score=1),
    "has fair": lambda lines: lines[3].update(fair=False),
    "has wins 99": lambda lines: lines[0]["tasks"]["face-up-2"].update(wins=99),
    "has interval": lambda lines: lines[0]["tasks"]["face-up-2"].update(interval=[0.9, 1.0]),
    "suite must be": lambda lines: lines[0].update(suite="pyramid-v9"),
    "not a benchmark's file": lambda lines: lines.pop(0),
}


@pytest.mark.parametrize("cause", EDITS)
def test_a_change_is_found_even_with_a_new_checksum(pyramid, short, monkeypatch, cause):
    monkeypatch.setattr(results, "_checksum", lambda *_: "")
    benchmark("greedy", "g", "face-up-2", jobs=1)
    EDITS[cause](lines := lines_of("g"))
    Path("g").write_text("\n".join(map(json.dumps, lines)))
    answer = pyramid("benchmark --verify g")
    assert answer.status == 2 and re.search(cause.replace("4,", f"{TASKS['face-up-2'].numbers[2]},"), answer.err)


@pytest.mark.parametrize("edit", [swap_two_kings, lambda lines: lines[0]["tasks"]["face-up-2"].update(seconds=0.0)])
def test_the_checksum_finds_what_a_replay_cannot(pyramid, short, edit):
    benchmark("greedy", "g", jobs=1)
    lines = lines_of("g")
    Path("g").write_text("".join(json.dumps(line, separators=(",", ":")) + "\r\n" for line in lines))
    assert pyramid("benchmark --verify g").status == 0
    edit(lines)
    Path("g").write_text("\n".join(map(json.dumps, lines)))
    for command in ("benchmark --verify g", "benchmark greedy --out g"):
        assert "checksum" in pyramid(command).err


def test_a_stopped_run_goes_on_and_only_with_its_own_agent(pyramid, short):
    with pytest.raises(KeyboardInterrupt):
        benchmark(Own(games=iter(range(22))), "stopped", ["5-rows", "face-up-1"])
    answer, before = pyramid("benchmark --verify stopped"), Path("stopped").read_bytes()
    assert answer.status == 2 and "unfinished: face-up-1 has 5 of its 12 games" in answer.err
    for agent, keywords in (("greedy", {"name": "Own"}), (Own(-1), {}), (Own(), {"seed": 1})):
        with pytest.raises(InputError, match="another agent"):
            benchmark(agent, "stopped", **keywords)
    assert Path("stopped").read_bytes() == before
    benchmark(Own(games=iter(range(7 + 2 * 3 + 2))), "stopped", "face-up-1")  # the rest, the trials and the warm-ups
    benchmark(Own(), "whole", ["face-up-1", "5-rows"])
    assert lines_of("stopped")[1:] == lines_of("whole")[1:]
    first, second = leaderboard("stopped", "whole").rows
    assert first == second


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_loses_no_saved_game(pyramid, spawn, wait_for, stop):
    process = spawn(command := "benchmark ppo-v1 --out g --tasks face-up-2 --jobs 1")
    wait_for(lambda: Path("g").exists() and len(lines_of("g")) > 1)
    process.send_signal(stop)
    assert stop == signal.SIGKILL or "same command goes on" in process.communicate()[1]
    process.wait()
    saved = lines_of("g")[1:]
    assert pyramid(command).status == pyramid("benchmark --verify g").status == 0
    assert lines_of("g")[1 : len(saved) + 1] == saved


def test_a_run_skips_other_rules_and_its_weights_are_pinned(pyramid, short):
    train("tiny.toml", "run")
    table = pyramid("benchmark Mine=run --out g --jobs 1").out
    assert table.count("skipped") == 6 and sha256("run/best.safetensors")[:12] in table and "Mine on" in table
    assert pyramid("benchmark --verify g").status == 0
    assert "trained for other rules" in pyramid("benchmark Mine=run --out g --other-rules --tasks 4-rows --jobs 1").out
    train("tiny.toml", "other", seed=1)
    for file in Path("other").glob("best.*"):
        file.replace(Path("run", file.name))
    assert "the file has weights" in pyramid("benchmark Mine=run --out g --other-rules").err


@pytest.mark.slow
def test_each_task_names_the_weights_that_played_it(short):
    tasks = ["face-up-1", "face-up-2-all", "face-up-2-overlap"]
    for name, task in benchmark("ppo", "ppo", tasks, jobs=1).tasks.items():
        assert task.weights == sha256(shipped_file("ppo", TASKS[name].rules).with_suffix(".safetensors"))
    assert benchmark("search", "s", "4-rows", jobs=1).tasks["4-rows"].weights_file == "cards.safetensors"
    assert benchmark(Own(), "own", "4-rows", weights="tiny.toml").tasks["4-rows"].weights == sha256("tiny.toml")
    model = load_model("ppo-v1")
    benchmark(model, "model", "face-up-2")
    next(model.policy.parameters()).data += 1
    with pytest.raises(InputError, match="the file has weights"):
        benchmark(model, "model", "face-up-2")


def test_bad_input_is_named_and_no_other_file_is_written_over(pyramid):
    pyramid("evaluate greedy --deals 2 --games games.jsonl")
    before = {name: Path(name).read_bytes() for name in ("tiny.toml", "games.jsonl")}
    for command, cause in {
        "greedy --out tiny.toml": "not a benchmark's file",
        "greedy --out games.jsonl": "not a benchmark's file",
        "greedy --out g --tasks 4-rows nope": "a task must be one of",
        "greedy careful --out g": "one AGENT",
        "greedy": "--out FILE",
        "--verify missing": "cannot read missing",
        "greedy --out held": "in use by another process",
    }.items():
        with locked(Path("held")):
            answer = pyramid(f"benchmark {command}")
        assert answer.status == 2 and cause in answer.err
    assert before == {name: Path(name).read_bytes() for name in before} and not Path("g").exists()


def test_other_commands_read_a_finished_file_and_leave_it_whole(pyramid, short):
    benchmark("greedy", "g.jsonl", "4-rows", jobs=1)
    whole = Path("g.jsonl").read_text()
    assert "holds a benchmark's results" in pyramid("evaluate careful --games g.jsonl --deals 2").err
    assert [answer["winnable"] for answer in pyramid("solve g.jsonl --json").records] == [True] * 12
    assert Path("g.jsonl").read_text() == whole
    Path("g.jsonl").write_text("".join(whole.splitlines(keepends=True)[:-1]))
    assert "was changed" in pyramid("evaluate g.jsonl").err


def test_a_task_that_was_never_begun_can_be_left_out(pyramid, short):
    with pytest.raises(KeyboardInterrupt):
        benchmark(Own(games=iter(range(8))), "own.jsonl", ["4-rows", "5-rows"])
    assert "unfinished" in pyramid("evaluate own.jsonl").out
    benchmark(Own(), "own.jsonl", "4-rows")
    assert list(results.verify("own.jsonl").tasks) == ["4-rows"]


def test_the_file_of_release_0_3_replays(pyramid):
    stored = Path(__file__).parents[1] / "release" / "0.3" / "benchmark.jsonl"
    assert "right so far, but unfinished: 4-rows has 3 of" in pyramid("benchmark --verify", str(stored)).err
    assert len(load_evaluation(stored).deals) == 3


def test_a_report_shows_each_task_with_those_who_played_it(pyramid, short):
    benchmark("greedy", "a", ["4-rows", "face-up-2"], jobs=1)
    benchmark("solver-fair", "b", ["4-rows", "face-up-2"], jobs=1)
    assert "choose one with --task" in pyramid("evaluate a b").err
    assert "no games of the task face-up-2" in pyramid("evaluate a b --task face-up-2").err
    assert pyramid("report a b").status == 0
    assert re.findall("<h2>(.*)</h2>", Path("report.html").read_text())[1:] == [
        "4 rows, face-up, no redeal",
        "face-up, 2 redeals",
    ]
    assert pyramid("report a --task face-up-2").status == 0
    assert "Where games were lost" in Path("report.html").read_text()


def test_the_leaderboard_is_as_its_script_writes_it_and_as_the_agents_play(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    script = runpy.run_path(str(SCRIPTS / "leaderboard.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8")
    stored = {line["agent"]: BenchmarkResult(**line) for line in lines_of(script["FILE"])}
    assert benchmark("careful", "c", "5-rows", jobs=1).tasks["5-rows"].wins == stored["careful"].tasks["5-rows"].wins
    for agent, result in stored.items():
        for name, task in result.tasks.items():
            file = shipped_file(agent if agent in FILES else "ppo", TASKS[name].rules).with_suffix(".safetensors")
            assert task.weights in (None, sha256(file)), f"{agent} has new weights: play the benchmark again"
            assert task.deals_sha256 == TASKS[name].sha256
