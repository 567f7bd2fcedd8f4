"""Mouse, touch and keys on the cards, with the faults that other Pyramid games are known for."""

import numpy as np
import pygame
import pytest

from play.driver import deal_where, stacked, winning_line
from pyramid_env.game import ALL_RULES, DRAW, Deal, Game, Rules
from pyramid_env.render import gfx
from pyramid_env.render.layout import REMOVED, STOCK, WASTE

SIX, SEVEN, KING, NINE = 21, 22, 23, 24
DEAL = stacked("6d 7c Kh 9s 9d 9c 9h", stock="7h Ks 4h 2s", stock_end="7s")


@pytest.mark.parametrize("rules", [*ALL_RULES, Rules(win="all"), Rules("face-down", overlap=True)], ids=str)
@pytest.mark.parametrize("means", ["click", "touch", "drag", "keyboard"])
def test_a_whole_game_is_won_by_one_means_alone(solo, rules, means):
    deal = deal_where(winnable=True, rules=rules)
    table, line = solo(str(Game(deal, rules))), winning_line(deal, rules)
    for action in line:
        slots = table.slots(action)
        if means == "keyboard" and action == DRAW:
            table.key("d")
        elif means == "keyboard":
            for slot in slots:
                for _ in range(10):
                    if table.cards.focus != slot:
                        table.key("right")
                table.key("enter")
        elif means == "drag" and action != DRAW:
            table.drag(slots[-1], slots[0] if len(slots) == 2 else REMOVED)
        else:
            table.play([action], touch=means == "touch")
    table.wait()
    assert tuple(table.game.actions) == line
    assert table.title == ("All cards cleared!" if rules.win == "all" else "Pyramid cleared!")


@pytest.mark.parametrize("means", ["click", "click the covered one first", "drag", "keyboard"])
def test_a_card_pairs_with_the_one_that_it_alone_covers(solo, means):
    covered, free = 15, 21  # an 8 under a 5, once the King beside that is gone
    cards = list(stacked("5d Kh 9s 9d 9c 9h 8c").cards)
    cards[covered], cards[27] = cards[27], cards[covered]
    table = solo(Deal(tuple(cards), rules=Rules(overlap=True)))
    table.click(free, covered)
    assert not table.game.actions
    table.click(22)
    if means == "keyboard":
        for slot in (free, covered):
            while table.cards.focus != slot:
                table.key("right")
            table.key("enter")
    elif means == "drag":
        table.drag(free, covered)
    else:
        table.click(*((free, covered) if means == "click" else (covered, free)))
    assert sorted(table.game.moves[-1].split()) == ["5d", "8c"]


def test_play_goes_on_when_the_pyramid_is_gone(solo):
    rows = "\n".join(" ".join(["--"] * size) for size in range(1, 8))
    table = solo(f"Rules: face-up, no redeal, all 52 cards\n{rows}\nStock: 7c Kh\nWaste: 6d")
    table.key("escape", "down", "left", "down", "up")
    table.click(WASTE, STOCK)
    table.key("right", "enter")
    assert table.game.won


def test_a_click_lifts_a_card_and_another_puts_it_back(solo):
    table = solo(DEAL)
    table.wait()
    resting = table.frame()
    table.click(SIX)
    assert table.cards.lifted == SIX
    assert not np.array_equal(table.frame(), resting)
    table.click(SIX)
    assert np.array_equal(table.frame(), resting)
    assert not table.game.actions


def test_a_pair_takes_two_clicks_and_a_king_one(solo):
    table = solo(DEAL)
    table.click(SIX, SEVEN, NINE, KING)
    assert table.game.moves == ["6d 7c", "Kh"]
    assert table.cards.lifted is None


@pytest.mark.parametrize("means", ["click", "drag"])
def test_an_impossible_pair_shakes(solo, means):
    table = solo(DEAL)
    getattr(table, means)(SIX, NINE)
    assert table.shaking == {SIX, NINE}
    assert not table.game.actions
    table.wait()
    assert not table.shaking


def test_a_covered_card_shakes_and_never_moves(solo):
    table = solo(DEAL)
    covered_six = 20
    assert table.game.pyramid[covered_six] // 4 + 1 == 6
    table.click(covered_six)
    assert table.shaking == {covered_six}
    assert table.cards.lifted is None
    table.drag(covered_six, SEVEN)
    table.drag(SEVEN, covered_six)
    table.click(SEVEN, covered_six)
    assert not table.game.actions


def test_a_card_dropped_on_nothing_goes_back_and_a_small_slip_is_a_click(solo):
    table = solo(DEAL)
    table.stroke(table.point(SIX), (700, 250))
    assert (table.cards.lifted, table.shaking, table.game.actions) == (None, set(), [])
    table.click(SIX)
    x, y = table.point(SEVEN)
    table.stroke((x, y), (x + 9, y + 6))
    assert table.game.moves == ["6d 7c"]


def test_a_click_on_a_face_up_stock_pairs_removes_a_king_or_draws(solo):
    table = solo(DEAL, "face-up")
    table.click(SIX, STOCK, STOCK, SEVEN, STOCK)
    assert table.game.moves == ["6d 7h", "Ks", "draw"]
    assert table.cards.lifted is None


def test_draw_and_d_always_draw(solo):
    table = solo(DEAL, "face-up")
    table.click(SIX)
    table.press("Draw")
    table.key("d")
    assert table.game.moves == ["draw", "draw"]


def test_a_face_down_stock_is_not_in_play(solo):
    table = solo(DEAL, "face-down")
    table.click(SIX, STOCK, STOCK)
    assert table.game.moves == ["draw", "draw"]


def test_an_undone_draw_leaves_the_card_out_of_play(solo):
    table = solo(DEAL, "face-down")
    table.click(STOCK, WASTE)
    table.key("u")
    assert table.cards.lifted is None
    table.click(SIX, WASTE)
    table.drag(WASTE, SIX)
    assert not table.game.actions


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_last_stock_card_redeals_and_an_empty_stock(solo, rules):
    table = solo(DEAL, rules.stock, rules.redeals)
    for current in range(1, rules.passes + 1):
        for _ in range(24):
            assert not table.board.can_redeal
            table.key("d")
        table.wait()
        table.frame()
        assert (table.game.current_pass, table.game.stock) == (current, [])
        assert table.board.can_redeal == (current < rules.passes)
        table.click(STOCK)
    assert table.shaking == {STOCK} and not table.enabled("Draw")
    assert table.game.move_count == 25 * rules.passes - 1
    table.key("d")
    table.wait()
    assert table.title is None  # moves are left, so no "No more moves"
    table.click(WASTE, SIX)  # the last waste card is not stranded
    assert table.game.moves[-1] == "6d 7s"


def test_arrows_walk_only_what_is_in_play(solo):
    table = solo(DEAL)
    table.key("d")
    visited = []
    for _ in range(9):
        table.key("right")
        visited.append(table.cards.focus)
    assert visited == [*range(21, 28), STOCK, WASTE]
    table.key("down")
    assert table.cards.focus in table.game.free_places
    table.key("up")
    assert table.cards.focus == WASTE


@pytest.mark.parametrize("mode", ["solo", "match", "watching", "advised"])
def test_random_input_never_breaks_the_game(request, mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, rng = request.getfixturevalue(mode)(7), np.random.default_rng(0)
    monkeypatch.setattr("random.Random.choice", lambda _, deals: 7 + int(rng.integers(9)))
    window = gfx.new_surface((800, 600))
    keys = [
        *"dddddduyhwsnrgtoeif?1234abcxvp ",
        "left",
        "right",
        "right",
        "down",
        "enter",
        "enter",
        "tab",
        *["escape"] * 5,
    ]
    for turn in range(1200):
        point = tuple(rng.integers((0, 0), table.context.size).tolist())
        if table.title in ("Open a deal", "Export the record", "Import a record"):
            table.key("escape")  # stay out of the file system
        elif turn % 2:
            table.key(rng.choice(keys))
        else:
            table.send(
                rng.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP]), pos=point, button=1
            )
        if turn % 10 == 0:
            table.wait(0.2)
            table.app.paint(window)
        if turn % 100 == 0:  # painting only the changes comes to the same
            assert np.array_equal(pygame.surfarray.array3d(window), table.frame())
        assert getattr(table.screen, "dealing", False) or table.cards.lifted in (None, *table.cards.stops)
    table.wait()
    for saved in table.context.profile.store.record().games:
        assert saved.replay().score(saved.scoring, saved.seconds) == saved.score
    assert not table.context.profile.store.notices
