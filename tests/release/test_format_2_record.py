"""format-2/data and format-2/export.json were written by commit 789f7b2, and must open in every later release."""

import json
import shutil
from pathlib import Path

import pytest

from pyramid_env import Deal, play
from pyramid_env.play.record.saved import fingerprint
from pyramid_env.play.record.stats import has_award, stats_by_category
from pyramid_env.play.record.store import Store

STORED = Path(__file__).parent / "format-2"
NEW_RULES = {"win": "pyramid", "overlap": False}  # what format 2 means by leaving them out


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "data"))
    return shutil.copytree(STORED / "data", tmp_path / "data", copy_function=shutil.copyfile)


@pytest.mark.parametrize("imported", [False, True])
def test_a_record_and_its_export_open_whole(data, imported):
    if imported:
        shutil.rmtree(data)
        assert play.import_record(STORED / "export.json") == 6
    store = Store()
    record, solo, match = store.record(), store.resume("solo"), store.resume("versus")
    store.release()
    assert [(game.result, game.score, game.hints, game.opponent, game.practice) for game in record.games] == [
        ("won", 9559, 1, "", None),
        ("won", 30, 1, "drawer", None),
        ("lost", 0, 0, "", "handed"),
        ("won", 23573, 0, "", "joined"),
    ]
    assert [len(game.replay().actions) for game in (*record.games, solo, match)] == [45, 3, 2, 25, 2, 3]
    assert (solo.deal, solo.seconds, solo.used_solver, match.deal, match.opponent) == (7, 12, True, 8, "drawer")
    assert record.solved == (fingerprint(Deal.of(5)), fingerprint(Deal.of(7)))
    assert [(row.played, row.won, row.best.score) for row in stats_by_category(record).values()] == [
        (1, 1, 9559),
        (1, 1, 30),
    ]
    assert (record.initials, has_award(record), store.notices) == ("XYZ", True, [])


def test_the_options_keep_every_value():
    assert Store().options().model_dump() == json.loads((STORED / "data/options.json").read_text()) | NEW_RULES


def test_a_new_export_holds_all_that_the_old_one_did(tmp_path):
    assert play.export_record(tmp_path / "again.json") == 6
    old, new = (json.loads(path.read_text()) for path in (STORED / "export.json", tmp_path / "again.json"))
    assert new == old | {
        "version": 3,
        "games": [game | NEW_RULES | {"suited": True, "draft": None} for game in old["games"]],
    }


def test_the_unfinished_game_resumes(monkeypatch, capsys):
    def end_of_input(question):
        raise EOFError

    monkeypatch.setattr("builtins.input", end_of_input)
    play.play(lambda rules: None, text=True)
    said = capsys.readouterr().out
    assert "Deal 7, face-up, 2 redeals (solver used)" in said and "Moves 2   Time 0:12" in said
