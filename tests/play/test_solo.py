"""Undo, hints, the solver, the clock, options and panels."""

import re
import threading

import numpy as np
import pygame
import pytest

from play.driver import Drawer, Greedy, deal_where, greedy_game, stacked, until_dead_end, winning_line
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game.rules import NAMED_RULES
from pyramid_env.play import export_record, import_record
from pyramid_env.play.record.store import Store
from pyramid_env.play.window.ui import widgets
from pyramid_env.render import gfx
from pyramid_env.render.layout import STOCK
from pyramid_env.render.text import symbol_text
from pyramid_env.render.themes import THEMES
from pyramid_env.solver import last_winnable, solve
from pyramid_experiments.evaluation.blunders import find_blunder


def lose(solo):
    deal = deal_where(winnable=True)
    table = solo(deal)
    table.play(until_dead_end(greedy_game(deal)))
    table.wait()
    return table


def test_the_end_is_announced_when_it_comes_and_undo_and_redo_go_all_the_way(solo):
    deal = deal_where(winnable=True)
    table = solo(deal)
    line = until_dead_end(greedy_game(deal))
    assert len(line) < len(greedy_game(deal).actions)
    for action in line:
        assert table.title is None
        table.play([action])
        table.wait()
    assert table.title == "No card can be removed any more"
    table.press("Undo")
    table.key(*"u" * 100)
    assert table.game.state.tobytes() == Game(deal).state.tobytes()
    assert not table.enabled("Undo")
    table.control("y")
    table.control("z", pygame.KMOD_SHIFT)
    table.play(line[2:3])
    table.key(*"y" * 100)
    assert table.game.actions == line
    table.key(*"u" * 100)
    table.play([next(action for action in table.game.legal_actions if action != line[0])])
    assert not table.enabled("Redo")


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
    table.context.random.seed(1)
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
    table.press("Deal…", "1", "7", "5", "←", "Deal")
    assert table.game.deal.number == 17


def test_a_deal_from_a_chosen_or_dropped_file(solo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deals").mkdir()
    (tmp_path / "deals" / "nine.txt").write_text(str(Deal.of(9)))
    (tmp_path / "bad.txt").write_text("Ah Ah what")
    table = solo(1)
    (tmp_path / "photo.png").touch()
    table.press("Deal…", "From a file…")
    assert [button.label for button, _ in table.panel.buttons[:-6]] == ["data/", "deals/", "bad.txt"]
    table.press("deals/", "nine.txt")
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
        assert sorted(table.cards.marks.glows) == table.slots(action)
        assert adviser.views[-1].state.tobytes() == table.game.view(fair=True).state.tobytes()
        table.play([action])
        assert table.cards.marks.glows == {}
    assert not table.session.used_solver


def test_play_goes_on_while_the_adviser_thinks_and_its_late_hint_is_dropped(solo):
    class Slow(Greedy):
        def choose(self, view, rng):
            return (not view.move_count or go.wait(30)) and super().choose(view, rng)

    go = threading.Event()
    table = solo(3, adviser=Slow)
    table.key("d", "h", "d")
    table.frame()
    assert table.game.moves == ["draw", "draw"]
    go.set()
    table.wait()
    assert table.cards.marks.glows == {}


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
    assert table.title == f"Yes, until move {turning_point + 1}"
    assert f"{symbol_text(find_blunder(table.game).better)} would have won" in table.words
    table.press("Go back there", "Can I still win?")
    assert len(table.game.actions) == turning_point
    assert table.title == "Yes, you can still win"
    table.press("Keep playing")
    table.play(solve(table.game).actions)
    table.wait()
    (saved,) = Store().record().games
    assert (saved.result, saved.used_solver) == ("won", True)
    assert "cannot set a best" in table.words


def test_an_unwinnable_deal_is_called_so(solo):
    table = solo(deal_where(winnable=False))
    table.press("Show solution", "Show solution")
    assert table.title == "This deal cannot be won"


def test_the_key_beside_draw_asks_before_it_marks_the_deal(solo):
    table = solo(deal_where(winnable=True))
    table.key("d", "s", "s", "d", "enter")
    table.wait()
    assert (table.title, table.game.moves, table.screen.solver.line) == (None, ["draw"], None)
    assert not (table.session.used_solver or Store().record().solved)


def test_the_solution_waits_for_each_move_and_is_no_win(solo):
    table = solo(deal_where(winnable=True))
    table.press("Show solution", "Show solution")
    table.wait(100)
    table.frame()
    assert not table.game.actions and table.cards.marks.glows
    table.play([table.screen.solver.line.moves[table.game.key].action])
    table.press("Hide")
    assert len(table.game.actions) == 1 and not table.cards.marks.glows
    table.press("Show solution")
    assert "counts as lost" in table.words
    table.press("Show solution")
    while not table.game.won:
        table.key(" ")
    table.wait()
    table.key(" ", " ")
    assert (table.title, table.side.title) == ("That was the solution", "Solution")
    (saved,) = Store().record().games
    assert saved.score == saved.replay().score("standard")
    saved.model_copy(update={"score": table.game.score("timed", saved.seconds)}).replay()  # as format 2 stored it
    assert [(game.result, game.cleared) for game in Store().record().games] == [("lost", False)]
    table.press("Back to my position")
    assert len(table.game.actions) == 1
    table.press("Retry", "Leave it")
    assert table.session.used_solver


def test_the_clock_starts_at_the_first_move_and_stops_out_of_sight_and_under_a_panel(solo):
    table = solo(1)
    table.wait(50)
    assert table.session.seconds == 0
    table.key("d")
    table.wait(7)
    for away, back in [(pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED), (pygame.WINDOWHIDDEN, pygame.WINDOWSHOWN)]:
        table.send(away)
        table.wait(100)
        table.send(back)
        table.wait(1)
    for key in "pot":
        table.key(key)
        table.wait(100)
        table.key("escape")
    assert table.session.seconds == 9


def test_pause_hides_the_cards(solo):
    frames = []
    for deal in (1, 2):
        table = solo(deal)
        table.press(*["Got it"] * (deal == 1), "Pause")
        frames.append(table.frame()[:, 40:])
    assert np.array_equal(*frames)


def test_an_idle_table_is_painted_only_when_the_clock_changes(solo):
    table = solo(1)
    table.key("d")
    table.wait(2.1)
    table.frame()
    table.wait(0.5)
    table.send(pygame.MOUSEMOTION, pos=(400, 300))
    assert not table.app.stale
    table.wait(0.5)
    assert table.app.stale


def test_full_screen_mute_help_and_escape(solo):
    table = solo(1)
    table.key("f", "?")
    assert (table.app.fullscreen, table.title) == (True, "Controls")
    table.key("d", "escape")
    assert (table.app.fullscreen, table.title, table.game.actions) == (True, None, [])
    table.key("escape", "d")
    assert not table.app.fullscreen
    assert table.context.sounds[-1] == "draw"
    table.context.sounds.clear()
    table.key("m", "d")
    assert not table.context.sounds


def test_options_are_remembered_and_new_rules_wait_for_the_next_game(solo):
    table = solo(1)
    table.press("Options", "Face-down", "Standard", "Off", "Marble", "Done")
    assert (table.game.rules, table.session.scoring) == (Rules("face-down", 1), "standard")
    table.key("d", "o")
    table.press("0")
    assert table.game.rules.redeals == 1
    assert "next game" in table.words
    table.close()
    again = solo(2)
    assert (again.game.rules, again.context.profile.options.sound, again.context.theme.label) == (
        Rules("face-down", 0),
        False,
        "Marble",
    )


def test_options_by_keyboard(solo):
    table = solo(1)
    table.key("o", "up", "right", "right", "right", "right", "enter")
    assert table.context.theme.label == "High contrast"


def test_winnable_deals_only(solo):
    Store().change_options(winnable_only=True)
    table = solo(None, "face-down", 0)
    table.context.random.seed(0)
    for _ in range(6):
        table.press("New game")
        assert solve(table.game).winnable
    assert not table.session.used_solver


def test_an_unfinished_game_resumes_and_survives_other_games(solo):
    first = solo(8)
    first.key("d", "d")
    first.wait(12)
    first.close()
    for other in (solo(9), solo(None, "face-down")):
        assert not other.game.actions
        other.close()
    again = solo()
    assert (again.game.deal.number, again.game.moves, again.session.seconds) == (8, ["draw", "draw"], 12)
    again.wait(30)
    again.key("d")
    again.wait(2)
    assert again.session.seconds == 14  # the clock waits for the first move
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
    best = f"ABC {table.session.score:,}"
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
    assert table.message.startswith("Not saved")


@pytest.mark.parametrize("size", [(640, 480), (800, 600), (1920, 1080), (700, 1000)], ids=str)
def test_every_panel_and_button_fits_the_window(solo, size):
    table, window = lose(solo), pygame.Rect((0, 0), size)
    frames = set()
    for key in "otg?w":
        frames.add(table.frame(size).tobytes())
        assert window.contains(table.panel.rect)
        table.key("escape")
        assert all(window.contains(rect) for _, rect in table.app.layout.buttons)
        assert widgets.message_rect(size).collidelist(table.board.layout.slots) == -1
        table.key(key)
        table.wait()
    assert len(frames) == 5


def test_every_table_can_be_chosen_and_looks_different(solo):
    table, colours = solo(1), set()
    table.press("Got it")
    for theme in THEMES.values():
        table.press("Options", theme.label, "Done")
        colours.add(tuple(np.round(table.frame()[720:790, 200:300].mean(axis=(0, 1)) / 8)))
    assert len(colours) == 5


def test_a_first_visit_says_how_to_play_without_getting_in_the_way(solo):
    table = solo(1)
    assert table.side.title == "How to play" and table.app.layout.side.rect.collidelist(table.board.layout.slots) == -1
    table.key("d")
    assert table.game.moves == ["draw"]
    assert not solo(2).side
    table.wait()
    stock = table.board.layout.slots[STOCK]
    with_label = table.frame()[stock.x : stock.right, stock.y : stock.bottom]
    table.context.piles_labelled = False
    assert not np.array_equal(with_label, table.frame()[stock.x : stock.right, stock.y : stock.bottom])
    table.press("Got it")
    assert not table.side
    table.press("How to play", "Controls")
    assert (table.side.title, table.context.piles_labelled, table.title) == ("How to play", True, "Controls")


def test_a_hint_to_draw_lights_no_pair(solo):
    table = solo(stacked("6d 7c 9h 9s 9d 9c 5h", stock="2s"), adviser=Drawer)
    table.press("Hint")
    assert (set(table.cards.marks.glows) - {STOCK}, table.cards.marks.draw, table.message) == (
        set(),
        gfx.HINT,
        "Hint: Draw",
    )
    table.press("Draw")
    assert not table.cards.marks.draw


def test_a_look_at_the_solver_is_remembered_after_quitting_and_in_an_export(solo, tmp_path, monkeypatch):
    deal = deal_where(winnable=True)
    waiting, table = solo(deal), solo(deal)
    table.press("Can I still win?")
    table.close()
    assert solo(str(Deal.of(deal))).session.used_solver
    waiting.play(winning_line(deal))
    waiting.wait()
    assert [game.used_solver for game in Store().record().games] == [True]
    solo(deal + 1).press("Can I still win?")
    export_record(tmp_path / "out.json")
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "elsewhere"))
    import_record(tmp_path / "out.json")
    assert [solo(number).session.used_solver for number in (deal + 1, deal + 2)] == [True, False]


def test_pasted_text_reaches_the_reader_whole_and_its_notices_are_shown(solo, monkeypatch):
    *rows, stock = str(Game(9)).splitlines()[1:9]
    table = solo(1, "face-up")
    for text, title in (
        ("\r\n".join([f"{stock} # from the top", *rows]), None),
        (str(Game(9, Rules("face-down"))), "How the deal was read"),
    ):
        monkeypatch.setattr("pygame.scrap.get_text", lambda text=text: text)
        table.key("g", "7")
        table.control("a")
        table.control("v")
        table.frame()
        table.key("enter")
        table.wait()
        assert (table.game.deal, table.title) == (Deal.of(9), title)


def test_a_game_in_progress_is_played_saved_and_resumed_and_sets_no_record(solo):
    deal = deal_where(winnable=True)
    line = winning_line(deal)
    position = Game(deal, moves=line[:20])
    table = solo(str(position))
    assert (table.game.key, len(table.board.spots), table.enabled("Undo")) == (position.key, 52, False)
    table.play(line[20:22])
    table.close()
    again = solo()
    again.key("u", "u")
    assert again.game.key == position.key
    again.play(line[20:])
    again.wait()
    assert "is not counted" in again.words
    again.key("escape", "t")
    assert "No games yet" in again.words
    other = solo(1, redeals=0)
    other.key("g")
    other.type(Deal.of(str(position)))
    assert "more than the rules give" in other.words and other.game.deal.number == 1


def test_rules_are_chosen_by_name_and_the_options_fit_the_smallest_window(solo):
    table = solo(1)
    table.press("Options")
    for name, rules in NAMED_RULES.items():
        table.press(table.panel.buttons[0][0].label)
        assert pygame.Rect(0, 0, 800, 600).contains(table.panel.rect)
        table.press(f"{name}: {rules}")
        assert (table.title, table.game.rules, Store().options().rules) == ("Options", rules, rules)
        assert pygame.Rect(0, 0, 800, 600).contains(table.panel.rect)


def test_a_game_under_microsofts_scoring_and_both_new_rules_enters_the_record(solo):
    rules = Rules(win="all", overlap=True)
    table = solo(str(Game(deal_where(winnable=True, rules=rules), rules)))
    table.press("Options", "Microsoft", "Done")
    table.play(solve(table.game).actions)
    table.wait()
    (saved,) = Store().record().games
    assert ("Microsoft score", "1,290") in table.table
    assert (saved.scoring, saved.score, saved.rules, saved.replay().won) == ("microsoft", 1290, rules, True)


def test_a_deal_of_ranks_is_played_resumed_and_reviewed_without_suits(solo):
    table = solo(re.sub("[cdhs]", "", str(Deal.of(5))))
    table.key("d")
    table.close()
    table = solo()
    table.press("Hint")
    assert table.message == "Hint: 4 + 9"
    table.press("Hand over", "greedy")
    table.wait()
    info = table.pane.explanation
    assert info.suitless and not re.search("[♣♦♥♠]", str([info.moves, info.choices, info.verdict]))
