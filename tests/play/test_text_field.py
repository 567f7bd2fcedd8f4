"""Text fields: the cursor, the selection, many lines, and the clipboard."""

import pygame
import pytest

from pyramid_env import Deal, Game


@pytest.fixture
def table(solo):
    table = solo(1)
    table.key("g")
    return table


def test_keys_move_the_cursor_select_and_erase(table):
    entry = table.app.layout.entry
    table.key(*"1234", "left", "left", "9")
    assert entry.text == "12934"
    table.key("delete", "home", "delete", "end", "backspace")
    assert entry.text == "29"
    table.key("left", mod=pygame.KMOD_SHIFT)
    table.key(*"75")
    table.press("←", "1")
    table.key("down", "right", "enter")  # Down leaves the field, and the arrows then walk the buttons
    assert (table.title, table.game.deal.number) == (None, 271)


@pytest.mark.parametrize("size", [(640, 480), (1920, 1080)], ids=str)
def test_a_pasted_game_keeps_its_lines_and_can_be_corrected(table, monkeypatch, size):
    text = str(Game(9, moves=["draw"] * 3))
    monkeypatch.setattr("pygame.scrap.get_text", lambda: "x" + text.replace("\n", "\r\n") + "\r\n" * 9)
    one_line = table.app.layout.entry_rect.h
    table.control("v")
    table.frame(size)
    entry, rect = table.app.layout.entry, table.app.layout.entry_rect
    assert rect.h > 5 * one_line and pygame.Rect((0, 0), size).contains(table.panel.rect)
    table.key(*["up"] * (len(entry.lines) - 1), "end")
    table.stroke(*[(rect.x + 1, rect.y + 1)] * 2)
    table.key("delete", "enter")
    assert table.game.deal == Deal.of(text)


def test_a_long_line_scrolls_with_the_cursor(table):
    entry, rect = table.app.layout.entry, table.app.layout.entry_rect
    entry.set(str(Deal.of(9)))
    table.stroke(*[(rect.right - 1, rect.centery)] * 2)
    assert entry.cursor == len(entry.text)
    table.key("home")
    table.stroke(*[(rect.right - 1, rect.centery)] * 2)
    assert 40 < entry.cursor < 120


@pytest.mark.parametrize("error", [UnicodeDecodeError("utf-8", b"\xff", 0, 1, "bad"), pygame.error("no clipboard")])
def test_a_clipboard_that_fails_gets_a_message_and_loses_nothing(table, monkeypatch, error):
    def fail(*text):
        raise error

    monkeypatch.setattr("pygame.scrap.get_text", fail)
    monkeypatch.setattr("pygame.scrap.put_text", fail)
    table.key(*"42")
    for letter in "vcx":
        table.control("a")
        table.control(letter)
        assert ("clipboard" in table.words, table.app.layout.entry.text) == (True, "42")
    table.key("escape")
    table.press("Watch", "Copy position")
    assert table.title == "Not copied"
