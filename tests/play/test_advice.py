"""A position with ??, in the window."""

import pytest

from play.driver import Greedy
from pyramid_env import Game, Rules
from pyramid_env.game import View, card_name
from pyramid_env.play.record.store import Store
from pyramid_env.render.text import symbol_text
from solver.test_fair import ANSWERS

STUCK = ANSWERS[0]["position"]


def test_it_advises_by_exact_chance_and_asks_for_each_card_as_it_is_turned(solo, monkeypatch):
    table = solo(STUCK, redeals=1)
    info = table.screen.explanation
    assert (table.screen.tab, info.verdict.title, info.estimates) == ("Advice", "Best move: 4♣ 9♠", [(0.75, True)])
    assert [choice.chance for choice in info.choices] == ["75%", "75%", "0%", "0%", "0%"]
    table.press("Make this move", "Draw")
    table.wait()
    assert table.title == "Which card is on top of the stock?"
    assert not table.board.spots[table.board.tops[29]].face_up
    table.type("2")
    assert "not one of the unknown cards" in table.words
    table.key("escape", "d")
    assert (table.screen.explanation.moves, table.screen.explanation.choices) == (("4♣ 9♠", "Draw"), [])
    table.press("Name the card")
    table.type("k")
    assert card_name(table.game.stock[0])[0] == "K"
    table.press("Undo", "J♥")
    assert (table.title, card_name(table.game.stock[0])) == (None, "Jh")
    copied = []
    monkeypatch.setattr("pygame.scrap.put_text", copied.append)
    table.press("Play", "Advice", "Copy position")
    assert View.of(copied[0], Rules("face-up", 1)).key == table.game.view().key


def test_a_whole_game_follows_the_real_one_and_leaves_no_record(solo):
    rules, table = Rules("face-down", 0), solo(1, "face-down", 0)
    real = Game(5, rules)
    table.key("g")
    table.app.layout.entry.set(str(real.view()))
    table.key("enter")
    while not real.over:
        table.wait()
        if table.title:
            table.press(symbol_text(card_name(real.waste[-1])))
        assert table.game.view().key == real.view().key
        real.play(table.screen.advice.action)
        table.play(real.actions[-1:])
    assert table.game.over and not Store().record().games


def test_unknown_cards_of_the_waste_show_nowhere_and_are_asked_for_when_uncovered(solo, monkeypatch):
    monkeypatch.setattr("pyramid_env.play.analysis.partial_game._EXACT_NODES", 100)
    adviser = Greedy()
    table = solo(STUCK.replace("3c 7s 3s", "?? ?? 5c"), redeals=1, adviser=lambda rules: adviser)
    info = table.screen.explanation
    assert (info.waste[-3:-1], {choice.chance for choice in info.choices}) == ([None, None], {"unknown"})
    assert info.estimates == [(pytest.approx(0.5, abs=0.3), False)] and len({view.key for view in adviser.views}) > 1
    table.press("8♦ 5♣")
    table.wait()
    assert table.title == "Which card is on top of the waste?"


def test_the_rules_can_be_put_right_and_a_position_that_does_not_fit_them_is_refused(solo):
    table = solo(str(Game(5, Rules("face-down")).view()).split("\n", 1)[1])  # without its line of rules
    assert "face down" in table.words
    table.key("escape")
    table.press("Options", "Face-down", "Done")
    assert (table.title, table.screen.advice is None) == (None, False)
    table.key("g")
    table.app.layout.entry.set(STUCK.replace("left: 1", "left: 2"))
    table.key("enter")
    assert "more than the rules give" in table.words
