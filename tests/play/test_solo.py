"""Undo, hints, the solver, the clock, options and panels."""

import threading

import numpy as np
import pygame
import pytest

from play.driver import Greedy, deal_where, greedy_game, winning_line
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.play.record.store import Store
from pyramid_env.render.tables import THEMES
from pyramid_env.solver import last_winnable, solve


def lose(solo):
    deal = deal_where(winnable=True)
    table = solo(deal)
    table.play(greedy_game(deal).actions)
    table.wait()
    return table


def test_no_more_moves_comes_only_at_the_end_and_undo_goes_back_to_the_deal(solo):
    deal = deal_where(winnable=True)
    table = solo(deal)
    for action in greedy_game(deal).actions:
        assert table.title is None
        table.play([action])
        table.wait()
    assert table.title == "No more moves"
    table.press("Undo")
    table.key(*"u" * 100)
    assert table.game.state.tobytes() == Game(deal).state.tobytes()
    assert not table.enabled("Undo")


def test_a_lost_game_that_is_undone_and_won_counts_once(solo):
    table = lose(solo)
    assert [game.result for game in Store().record().games] == ["lost"]
    table.key(*"u" * 100)
    table.play(winning_line(table.game.deal))
    table.wait()
    assert [game.result for game in Store().record().games] == ["won"]
    assert "best score and fastest time" in table.words


def test_retry_and_new_game_ask_before_giving_a_game_up(solo):
    table = solo(5)
    table.key("d", "r")
    table.press("Keep playing")
    assert table.game.moves == ["draw"]
    table.press("Retry", "Leave it")
    assert (table.game.deal.number, table.game.actions) == (5, [])
    table.screen.random.seed(1)
    table.press("New game")
    assert table.game.deal.number != 5
    assert [game.result for game in Store().record().games] == ["lost"]


def test_a_deal_by_number_from_keys_or_mouse(solo):
    table = solo(1)
    table.key("g")
    table.type("9" * 30)
    assert "deal number" in table.words
    table.type("42")
    assert (table.title, table.game.deal.number) == (None, 42)
    table.press("Deal…", "1", "7", "5", "←", "Play")
    assert table.game.deal.number == 17


def test_a_deal_from_a_chosen_or_dropped_file(solo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deals").mkdir()
    (tmp_path / "deals" / "nine.txt").write_text(str(Deal.of(9)))
    (tmp_path / "bad.txt").write_text("Ah Ah what")
    table = solo(1)
    table.press("Deal…", "From a file…", "deals/", "nine.txt")
    assert table.game.deal == Deal.of(9)
    table.send(pygame.DROPFILE, file=str(tmp_path / "bad.txt"))
    table.wait()
    assert table.title == "That deal cannot be read"
    assert table.game.deal == Deal.of(9)


def test_hints_light_the_advisers_move_and_show_it_no_hidden_card(solo):
    adviser = Greedy()
    adviser.fair = False
    table = solo(3, "face-down", adviser=lambda rules: adviser)
    for _ in range(12):
        table.press("Hint")
        action = table.game.legal_actions[0]
        assert sorted(table.screen.lit) == table.slots(action)
        assert adviser.views[-1].state.tobytes() == table.game.view(fair=True).state.tobytes()
        table.play([action])
        assert table.screen.lit == ()
    assert not table.screen.sitting.used_solver


def test_play_goes_on_while_the_adviser_thinks_and_its_late_hint_is_dropped(solo):
    go = threading.Event()
    table = solo(3, adviser=lambda rules: go.wait(30) and Greedy())
    table.key("h", "d")
    table.frame()
    assert table.game.moves == ["draw"]
    go.set()
    table.wait()
    assert table.screen.lit == ()


def test_an_adviser_that_cannot_load_is_reported(solo):
    def adviser(rules):
        raise InputError("No weights for these rules")

    table = solo(3, adviser=adviser)
    table.press("Hint")
    assert table.words == "No weights for these rules"


def test_can_i_still_win_offers_the_last_winnable_position(solo):
    table = lose(solo)
    turning_point = last_winnable(table.game)
    table.press("Could I have won?")
    assert f"before move {turning_point + 1}" in table.words
    table.press("Go back there", "Can I still win?")
    assert len(table.game.actions) == turning_point
    assert table.title == "Yes, you can still win"
    table.press("Keep playing")
    table.play(solve(table.game).actions)
    table.wait()
    (saved,) = Store().record().games
    assert (saved.result, saved.used_solver) == ("won", True)
    assert "sets no best" in table.words


def test_an_unwinnable_deal_is_called_so(solo):
    table = solo(deal_where(winnable=False))
    table.press("Show solution")
    assert table.title == "This deal cannot be won"


def test_show_solution_plays_it_out_and_is_no_win(solo):
    table = solo(deal_where(winnable=True))
    table.press("Show solution")
    table.wait()
    table.key("escape")
    table.wait()
    assert len(table.game.actions) == 1
    table.press("Show solution")
    table.wait_until(lambda: table.title)
    assert table.game.won
    assert [(game.result, game.cleared) for game in Store().record().games] == [("lost", False)]
    table.press("Back to my position")
    assert len(table.game.actions) == 1
    table.press("Retry", "Leave it")
    assert table.screen.sitting.used_solver


def test_the_clock_starts_at_the_first_move_and_stops_out_of_sight(solo):
    table = solo(1)
    table.wait(50)
    assert table.screen.sitting.seconds == 0
    table.key("d")
    table.wait(7)
    for away, back in [(pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED), (pygame.WINDOWHIDDEN, pygame.WINDOWSHOWN)]:
        table.send(away)
        table.wait(100)
        table.send(back)
        table.wait(1)
    assert table.screen.sitting.seconds == 9


def test_an_idle_table_is_painted_only_when_the_clock_changes(solo):
    table = solo(1)
    table.key("d")
    table.wait(2.1)
    table.frame()
    table.wait(0.5)
    table.send(pygame.MOUSEMOTION, pos=(400, 300))
    assert not table.screen.stale
    table.wait(0.5)
    assert table.screen.stale


def test_full_screen_mute_help_and_escape(solo):
    table = solo(1)
    table.key("f", "?")
    assert (table.screen.fullscreen, table.title) == (True, "Controls")
    table.key("d", "escape")
    assert (table.screen.fullscreen, table.title, table.game.actions) == (True, None, [])
    table.key("escape", "d")
    assert not table.screen.fullscreen
    assert table.screen.sounds[-1] == "draw"
    table.screen.sounds.clear()
    table.key("m", "d")
    assert not table.screen.sounds


def test_options_are_remembered_and_new_rules_wait_for_the_next_game(solo):
    table = solo(1)
    table.press("Options", "Face down", "Standard", "Off", "Marble", "Done")
    assert (table.game.rules, table.screen.sitting.scoring) == (Rules("face-down", 2), "standard")
    table.key("d", "o")
    table.press("0")
    assert table.game.rules.redeals == 2
    assert "next game" in table.words
    table.close()
    again = solo(2).screen
    assert (again.game.rules, again.options.sound, again.theme.label) == (Rules("face-down", 0), False, "Marble")


def test_options_by_keyboard(solo):
    table = solo(1)
    table.key("o", "up", "right", "right", "right", "right", "enter")
    assert table.screen.theme.label == "High contrast"


def test_winnable_deals_only(solo):
    Store().change_options(winnable_only=True)
    table = solo(None, "face-down", 0)
    table.screen.random.seed(0)
    for _ in range(6):
        table.press("New game")
        assert solve(table.game).winnable
    assert not table.screen.sitting.used_solver


def test_an_unfinished_game_resumes_and_survives_other_games(solo):
    first = solo(8)
    first.key("d", "d")
    first.wait(12)
    first.close()
    for other in (solo(9), solo(None, "face-down")):
        assert not other.game.actions
        other.close()
    again = solo()
    assert (again.game.deal.number, again.game.moves, again.screen.sitting.seconds) == (8, ["draw", "draw"], 12)
    assert not solo().game.actions  # a second window leaves it to the first
    assert Store().options().stock == "face-up"


def test_the_record_panel_with_initials_export_and_import(solo, tmp_path):
    deal = deal_where(winnable=True)
    table = solo(deal)
    table.press("Record")
    assert "No games yet" in table.words
    table.press("Done")
    table.play(winning_line(deal))
    table.wait()
    table.press("Initials…")
    table.type("ab!cd")
    table.key("escape")
    table.press("Record")
    best = f"ABC {table.screen.sitting.score:,}"
    assert ("Face-up, 2 redeals", "1", "1", "0", "100%", best, "0:00", "1") in table.table
    table.press("Export…")
    table.type(tmp_path / "mine.json")
    table.press("Import…")
    table.type(tmp_path / "mine.json")
    assert "Games added from mine.json: 0." in table.words
    table.press("Export…")
    table.type(tmp_path / "mine.json")
    assert table.title == "Replace this file?"


def test_a_game_given_up_without_a_point_is_no_best(solo):
    table = solo(1)
    table.press("Draw", "New game", "Leave it", "Record")
    assert ("Face-up, 2 redeals", "1", "0", "0", "0%", "–", "–", "0") in table.table


def test_a_data_folder_that_cannot_be_used_does_not_stop_play(solo, data):
    data.write_text("a file is in the way")
    table = solo(1)
    assert "cannot use the data folder" in table.words.lower()
    table.key("enter", "d")
    table.wait(0)
    assert table.game.moves == ["draw"]
    assert table.screen.message.startswith("Not saved")


@pytest.mark.parametrize("size", [(640, 480), (800, 600), (1920, 1080), (700, 1000)], ids=str)
def test_every_panel_and_button_fits_the_window(solo, size):
    table, window = lose(solo), pygame.Rect((0, 0), size)
    frames = set()
    for key in "otg?w":
        frames.add(table.frame(size).tobytes())
        assert window.contains(table.screen.panel.rect)
        table.key("escape")
        assert all(window.contains(rect) for _, rect in table.screen.buttons)
        table.key(key)
        table.wait()
    assert len(frames) == 5


def test_every_table_can_be_chosen_and_looks_different(solo):
    table, colours = solo(1), set()
    for theme in THEMES.values():
        table.press("Options", theme.label, "Done")
        colours.add(tuple(np.round(table.frame()[720:790, 200:300].mean(axis=(0, 1)) / 8)))
    assert len(colours) == 5
