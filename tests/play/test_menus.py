"""The toolbar and its menu, the past games, and How to play."""

import shutil
from pathlib import Path

import pygame
import pytest

from play.driver import Greedy, deal_where, greedy_game, until_dead_end
from pyramid_env import Deal, Game, Rules
from pyramid_env import play as entry
from pyramid_env.game.reader import Reading
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.store import Store
from pyramid_env.play.window.ui.widgets import play_area

RELEASES = Path(__file__).parents[1] / "release"


def test_a_toolbar_has_at_most_eight_buttons_and_no_key_has_two_meanings(solo):
    table = solo(5)
    table.play(until_dead_end(greedy_game(5)))
    table.wait()
    for tab in "123":
        table.key("escape", tab)
        layout = table.wait(0)
        assert len(layout.tools) <= 8 and layout.tools[-1][0].label == "Menu"
        buttons = [*(button for button, _ in layout.buttons), *layout.menu]
        keys = [key for button in buttons for key in button.keys.split()]
        assert len(keys) == len(set(keys))


def test_the_menu_is_worked_by_mouse_or_keys_and_closes(watching):
    table = watching(4)
    table.press("Menu")
    assert pygame.Rect((0, 0), table.context.size).contains(table.panel.rect)
    table.stroke((5, 100), (5, 100))
    assert table.panel is None
    table.send(pygame.KEYDOWN, key=pygame.K_F10, unicode="", mod=0)
    table.key("down")
    assert (table.title, table.screen.playback.speed) == ("Menu", 1)  # Down is Slower's key, too
    table.key("enter")
    assert (table.panel, table.screen.playback.speed) == (None, 2)
    table.press("Menu")
    table.key("o")
    assert table.title == "Options"


def test_the_past_games_are_listed_latest_first_and_each_opens_in_review(solo):
    games = [greedy_game(number, Rules(win="all", overlap=number % 2 == 0)).copy(9) for number in range(1, 11)]
    for game, updated in zip(games, [-1e300, *range(8), 1e300], strict=True):
        saved = Session(game, "solo", "microsoft", result="lost").saved("")
        Store().save(saved.model_copy(update={"updated": float(updated)}))
    table = solo(99)
    table.press("Draw", "Record")
    top = table.panel.rect.top
    table.press("Past games")
    assert table.panel.rect.top == top  # or a double click on the tab would open a game
    assert [line[1] for line in table.table] == ["Deal", *map(str, range(10, 2, -1))]
    assert table.table[1][2:5] == ("Face-up, 2 redeals, all 52 cards, overlap", "Solo, Microsoft", "Lost")
    table.press("Next", "Game 2")
    shown = table.pane.analysed
    assert (table.screen.tab, table.panel, shown.game.key, shown.scoring) == ("Watch", None, games[1].key, "microsoft")
    table.key("1")
    assert (table.game.moves, table.session.used_solver) == (["draw"], False)


@pytest.mark.parametrize("record", sorted(RELEASES.glob("**/record.json")), ids=lambda path: path.parts[-3])
def test_every_game_of_an_earlier_release_opens_in_review(solo, data, record, monkeypatch):
    monkeypatch.setattr("pyramid_env.solver.blame.NODES", 1000)
    data.mkdir()
    shutil.copy(record, data)
    games, table = sorted(Store().record().games, key=lambda game: game.updated), solo(99)
    assert games
    for number, saved in enumerate(games, 1):
        table.key("1")
        table.press("Record", "Past games", *["Next"] * ((len(games) - number) // 8), f"Game {number}")
        assert (table.screen.tab, ", ".join(table.pane.analysed.game.moves)) == ("Watch", saved.moves)


def test_a_past_game_that_does_not_replay_is_refused(solo):
    saved = Session(Game(1, moves=["draw"]), "solo", "standard", result="lost").saved("")
    Store().save(saved.model_copy(update={"moves": "Kh Kh"}))
    table = solo(2)
    table.press("Record", "Past games", "Game 1")
    assert (table.screen.tab, "does not replay" in table.words) == ("Play", True)


def test_how_to_play_follows_the_rules_and_the_scoring_in_force(drive):
    Store().change_options(scoring="microsoft")
    table = drive(entry.play, Greedy, deal=str(Game(1, Rules("face-down", 0, "all", True))))
    lines = " ".join(row.text for row in table.side.rows[:-1])
    assert all(words in lines for words in ("clear all 52 cards", "one that it covers", "no redeal"))
    assert "face-up" not in lines
    table.press("Scoring and tips")
    assert "A pair earns 5 points" in table.words and "25, 50, 75, 100, 150, 250, 500" in table.words
    table.press("Done", "Versus")
    lines = " ".join(row.text for row in table.side.rows[:-1])
    assert "clear the pyramid" in lines and "You may redeal twice" in lines and "covers" not in lines
    table.press("Scoring and tips")
    assert "A pair earns 10 points" in table.words


@pytest.mark.parametrize("size", [(640, 480), (800, 600), (1920, 1080)], ids=str)
def test_the_fullest_side_panels_and_the_controls_fit(solo, size):
    table, rules = solo(str(Game(1, Rules(win="all", overlap=True)))), Rules("face-down", 2)

    def fits(title):
        table.frame(size)
        assert table.side.title == title and play_area(size).contains(table.app.layout.side.rect)

    fits("How to play")
    for tab in "2314":
        table.key(tab)
        table.wait(0)
        table.key("?")
        assert pygame.Rect((0, 0), size).contains(table.panel.rect) and "Menu" in table.words
        table.key("escape")
    table.key(*"aaaa2222333344445555666", *"-" * 5, "enter", "enter", "7")
    fits("The piles")
    table.screen.use_deal(Deal.of(str(Game(1, rules).view()), Reading(unknown=True)))
    table.press("Drop it", "Draw")
    fits("Which card?")


def test_space_after_asking_for_a_solution_that_there_is_not_keeps_the_game(solo):
    table = solo(deal_where(winnable=False))
    table.press("Draw", "Show solution", "Show solution")
    table.key(" ", "enter")
    assert (table.title, table.game.moves) == (None, ["draw"])
