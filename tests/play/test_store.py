"""The record's figures, and that no mishap loses a game."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from play.driver import deal_where, winning_line
from pyramid_env import Game, InputError, Rules
from pyramid_env.play import export_record, import_record
from pyramid_env.play.record import saved
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.stats import Category, Stats, has_award, stats_by_category
from pyramid_env.play.record.store import Store
from pyramid_env.support import files


def game(result, seconds=60, scoring="timed", solver=False, rules=None, practice=None):
    deal = deal_where(winnable=True, rules=rules)
    moves = winning_line(deal, rules) if result == "won" else ["draw"]
    return Session(
        Game(deal, rules, moves), "solo", scoring, "", practice, solver, 0, seconds, True, result=result
    ).saved("AB")


def filled(*games):
    store = Store()
    for one in games:
        store.save(one)
    store.release()
    return store


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.suffix in (".json", ".bak")}


def test_standings():
    games = [game("won", 90), game("won", 31, solver=True), game("won", 70), game("lost"), game("won", 50, "standard")]
    record = filled(*games, game("won", 30, rules=Rules("face-up", 1))).record()
    timed = Category("solo", "timed", "", Rules())
    rows = stats_by_category(record)
    assert rows.pop(timed) == Stats(4, 3, 0, games[2], games[2], 2)
    assert rows.pop(timed._replace(scoring="standard")) == Stats(1, 1, 0, games[4], games[4], 1)
    assert [(heading.rules.redeals, row.played) for heading, row in rows.items()] == [(1, 1)]


def test_practice_counts_for_nothing_and_cannot_erase_a_loss_or_save_a_run():
    lost = game("lost")
    again = game("won", practice="handed").model_copy(update={"id": lost.id})
    games = [game("won"), game("lost", practice="joined"), game("won"), game("won", 1, practice="handed"), game("won")]
    (row,) = stats_by_category(filled(*games, lost, again).record()).values()
    assert (row.played, row.won, row.fastest.seconds, row.best_streak) == (4, 3, 60, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_an_editor_saved_is_read(tmp_path, encoding):
    other, path = Store(tmp_path / "other"), tmp_path / "in.json"
    other.save(game("won"))
    other.export_to(path)
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert import_record(path) == 1


def test_the_award_needs_a_cleared_pyramid():
    assert not has_award(filled(game("lost"), game("won", practice="joined")).record())
    assert has_award(filled(game("won")).record())


def test_export_and_import_move_everything_and_merge(tmp_path, monkeypatch):
    won, unfinished = game("won"), game(None)
    filled(won, unfinished).set_initials("XYZ")
    assert export_record(tmp_path / "out.json") == 2
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "elsewhere"))
    lost = game("lost")
    store = filled(lost)
    assert [import_record(tmp_path / "out.json") for _ in range(2)] == [2, 0]
    assert (store.record().initials, store.record().games) == ("XYZ", (won, lost))
    assert store.resume("solo") == unfinished


def test_an_old_export_does_not_reopen_a_finished_game(tmp_path):
    unfinished = game(None)
    filled(unfinished).export_to(tmp_path / "old.json")
    store = filled(game("won").model_copy(update={"id": unfinished.id}))
    store.import_from(tmp_path / "old.json")
    assert store.resume("solo") is None


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:200], "Invalid JSON"),
        (lambda text: "[" * 100_000, "not a valid record"),
        (lambda text: "{}", "initials"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "newer"),
        (lambda text: text.replace('"version": 3,', ""), "no format version"),
        (lambda text: text.replace('"redeals": 2', '"redeals": 7'), "redeals"),
        (lambda text: text.replace('"seconds": 60.0', '"seconds": NaN'), "seconds"),
        (lambda text: text.replace('"id": "', '"id": "../'), "id"),
        (lambda text: text.replace('"moves": "', '"moves": "redeal, '), "does not replay"),
        (lambda text: text.replace('"score": ', '"score": 9'), "do not lead to its score"),
    ],
)
def test_a_bad_import_changes_nothing(tmp_path, data, spoil, cause):
    other, path = Store(tmp_path / "other"), tmp_path / "in.json"
    other.save(game("won"))
    other.export_to(path)
    path.write_text(spoil(path.read_text()))
    filled(game("lost"))
    before = contents(data)
    with pytest.raises(InputError, match=cause):
        import_record(path)
    assert contents(data) == before


def test_missing_and_oversized_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot read"):
        import_record(tmp_path / "missing.json")
    with pytest.raises(InputError, match="cannot write"):
        export_record(tmp_path)
    monkeypatch.setattr(saved, "MAX_BYTES", 100)
    (tmp_path / "large.json").write_text(" " * 101)
    with pytest.raises(InputError, match="larger than"):
        import_record(tmp_path / "large.json")


@pytest.mark.parametrize("damage", [b"", b'{"version": 1, "ini', b"\xff\x00"])
def test_damaged_files_are_restored_and_kept(data, damage):
    won, unfinished = game("won"), game(None)
    filled(won, unfinished).change_options(table="wood")
    for path in data.rglob("*.json"):
        path.write_bytes(damage)
    store = Store()
    assert (store.record().games, store.resume("solo"), store.options().table) == ((won,), unfinished, "wood")
    assert [path.read_bytes() for path in data.rglob("*.damaged-*")] == [damage] * 3
    assert any("record.json was damaged" in notice for notice in store.notices)


def test_a_newer_record_is_not_overwritten_and_games_wait_for_it(data):
    first, second = game("lost"), game("won")
    store, path = filled(first), data / "record.json"
    ours, newer = path.read_text(), json.dumps({"version": 4, "something": "else"})
    path.write_text(newer)
    for change in (lambda: store.save(second), lambda: store.set_initials("A")):
        with pytest.raises(InputError, match="newer"):
            change()
    assert path.read_text() == newer
    path.write_text(ours)
    assert Store().record().games == (first, second)


@pytest.mark.parametrize("writes", range(4))
def test_a_kill_at_any_write_loses_nothing_that_was_saved(monkeypatch, writes):
    old, unfinished = game("lost"), game(None)
    store, won = filled(old, unfinished), game("won").model_copy(update={"id": unfinished.id})
    lives = [None] * writes
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(files.os, "fsync", lambda _: lives.pop())
        store.save(won)
    store.release()
    after = Store()
    assert (after.record().games, after.resume("solo")) == (((old, won), None) if writes else ((old,), unfinished))


def test_windows_that_save_at_once_lose_no_game():
    games = [game("lost") for _ in range(16)]
    with ThreadPoolExecutor(4) as windows:
        list(windows.map(filled, games))
    assert set(Store().record().games) == set(games)
