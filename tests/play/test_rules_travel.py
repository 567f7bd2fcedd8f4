"""A deal's own rules hold wherever a person meets it, unless a flag overrules them."""

import pytest

from play.driver import Greedy, winning_line
from pyramid_env import Deal, Game, Rules
from pyramid_env.game.rules import EVERY_SETTING, FIELDS
from pyramid_env.game.small_boards import rows_of
from pyramid_env.play import Opponent, play, versus
from pyramid_env.play.record.saved import Options, fingerprint
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.store import Store

OWN = Rules("face-down", 0)


def named(rules=OWN, number=2):
    return str(Deal(Deal.numbered(number).cards, rules=rules))


def paste(table, text):
    table.key("g")
    table.app.layout.entry.set(text)
    table.key("enter")
    table.wait(0)


@pytest.mark.parametrize("screen", ["solo", "match", "watching"])
def test_an_opened_or_pasted_deal_is_played_under_its_rules(request, screen):
    more = {"rules": None} if screen == "watching" else {}
    table = request.getfixturevalue(screen)(named(), **more)
    assert (table.game.rules, table.title) == (OWN, None)
    paste(table, named(Rules("face-up", 1), 3))
    assert (table.game.rules, table.title) == (Rules("face-up", 1), None)
    assert Store().options().rules == Rules()


def test_advice_is_under_the_positions_rules(solo):
    table = solo(str(Game(2, OWN).view()))
    assert (table.screen.tab, table.game.rules, table.title) == ("Advice", OWN, None)


def test_a_flag_overrules_a_deal_with_a_notice_until_other_rules_are_chosen(solo):
    table = solo(named(), redeals=2)
    table.wait()
    assert table.game.rules == Rules("face-down", 2) and "played as asked" in table.words
    table.press("OK", "Options", "1", "Done")
    paste(table, named())
    assert table.game.rules == OWN


def test_each_deal_of_a_file_is_watched_under_its_own_rules(watching, tmp_path):
    (file := tmp_path / "deals.txt").write_text(f"{named()}\n{named(Rules('face-up', 1), 3)}")
    table = watching(file, rules=None)
    assert table.game.rules == OWN
    table.press("Next deal")
    assert table.game.rules == Rules("face-up", 1)


def test_the_prompt_plays_a_deal_under_its_rules(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "quit")
    play(Greedy, deal=named(), text=True)
    versus(Greedy, Greedy, deal=named(), text=True)
    assert capsys.readouterr().out.count(f"Custom deal, {OWN}") == 2


@pytest.mark.parametrize("rules", EVERY_SETTING, ids=str)
def test_the_rules_are_stored_flat_and_a_deal_is_the_same_under_any(rules):
    game = Game(str(Game(2, rules, ["draw"])), moves=["draw"])
    saved = Session(game, "solo", "timed").saved("")
    assert saved.model_dump(include={*FIELDS}) == rules.fields and "Rules" not in saved.deal
    assert saved.replay().key == game.key
    assert Options.model_validate_json(Options(**rules.fields, window=(8, 6)).model_dump_json()).rules == rules
    assert fingerprint(Deal.of(named(rules))) == fingerprint(Deal.numbered(2))


def test_asking_the_solver_marks_the_deal_whatever_rules_it_names(solo):
    solo(named(Rules())).press("Can I still win?")
    table = solo(2)
    table.play(winning_line(2)[:1])
    assert table.session.used_solver


def test_a_match_is_dealt_for_the_opponents_board_or_says_that_it_is_not(match):
    small = Opponent("small", Greedy, rows=4)
    assert [rows_of(match(deal, small).game.deal) for deal in (2, None)] == [4, 4]
    assert "small was trained on 4 rows" in match(str(Game(2, moves=["draw"])), small).message
