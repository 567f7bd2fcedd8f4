"""Review and Watch as an analysis board: the move that matters, the lists, exploring, and whose the figures are."""

from dataclasses import replace
from itertools import count, product
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pygame
import pytest

from play.driver import Drawer, Greedy, deal_where, greedy_game, stacked
from play.test_watch import Fearful
from pyramid_env import Game, Rules
from pyramid_env import play as entry
from pyramid_env.game import ACTIONS, DRAW
from pyramid_env.play.analysis.narration import Verdict, verdict_kind, verdict_text
from pyramid_env.play.window.ui.sidebar import TITLE_TEXT, VERDICT_TEXT
from pyramid_env.play.window.ui.widgets import LEADING, play_area
from pyramid_env.render import gfx
from pyramid_env.render.layout import STOCK, WASTE
from pyramid_env.render.text import percent
from pyramid_env.solver import solve, solve_fair
from pyramid_env.solver.partners import Need
from pyramid_env.solver.verdicts import Judgement
from pyramid_experiments.evaluation.blunders import find_blunder
from solver.test_fair import ANSWERS, view_of


class Indifferent(Fearful):
    def advise(self, view, rng):
        advice = super().advise(view, rng)
        advice.probabilities = view.action_mask / view.action_mask.sum()
        return advice


def buried_king(solo, adviser):
    """Move 30 of deal 2 draws over the Kd. Both that King and 4d 9d would have won."""
    table = solo(2, adviser=adviser)
    table.key(*"d" * 33)
    table.press("Can I still win?")
    return table


@pytest.mark.parametrize("adviser", [Indifferent, Greedy])
def test_every_winning_move_is_marked_and_the_one_that_evaluate_names_is_named(solo, adviser):
    table, named = buried_king(solo, adviser), "K♦"
    assert find_blunder(table.game).better == "Kd"
    assert f"At move 30, {named} would have won" in table.words
    table.press("Go back there")
    glows = {STOCK: gfx.RED, WASTE: gfx.GREEN, 24: gfx.GREEN, 27: gfx.GREEN}
    assert (len(table.game.actions), table.cards.marks.glows) == (29, glows)
    assert f"in green: {named}, " in table.message
    table.key("y")
    table.press("Can I still win?", "Review")
    info = table.pane.explanation
    assert (info.at, table.pane.marks.glows) == (29, glows)
    assert {each.name: (each.outcome, each.chance) for each in info.choices} == {
        "K♦": ("wins", "100%"),
        "4♦ 9♦": ("wins", "100%"),
        "Draw": ("loses", "0%"),
    }
    assert f"Here {named} would have won" in info.verdict.text
    assert (info.estimates[29], table.pane.marks.chances) == ((1, True), {})  # the adviser's guess is 25%
    table.press("Step")
    assert f"At move 30, {named} would have won" in table.pane.explanation.verdict.text


def test_each_legal_move_shows_its_exact_chance_where_that_is_in_reach(drive, watching):
    view = view_of(ANSWERS[0])
    games = (view.sample(np.random.default_rng(seed)) for seed in count())
    game = next(game for game in games if solve(game).winnable)
    game.play("Qd Ad")
    info = drive(entry.replay, [game], ["someone"]).pane.explanation
    known = {view.action_of(move): percent(chance) for move, chance in ANSWERS[0]["chances"].items()}
    assert {choice.action: choice.chance for choice in info.choices} == known
    assert (info.verdict.title, "75% to 0%" in info.verdict.text) == ("Mistake: Q♦ A♦ loses", True)
    assert {choice.chance for choice in watching(2).pane.explanation.choices} == {"unknown"}


def test_a_review_solves_the_losing_position_once_for_its_verdict_and_its_list(drive, monkeypatch):
    games = (view_of(ANSWERS[0]).sample(np.random.default_rng(seed)) for seed in count())
    game, solver = next(game for game in games if solve(game).winnable), Mock(wraps=solve_fair)
    game.play("Qd Ad")
    monkeypatch.setattr("pyramid_env.solver.blame.solve_fair", solver)
    assert drive(entry.replay, [game], ["someone"]).pane.analysed.blame.judgement.cost == 0.75
    assert [call.args[0].move_count for call in solver.call_args_list].count(game.move_count - 1) == 1


def test_a_move_is_explored_by_list_cards_or_keys_and_going_back_leaves_the_variation(watching):
    table = watching(2, Drawer)
    main = table.pane.analysed
    table.press("Draw")
    assert (table.pane.analysed, table.pane.at, table.screen.playback.paused) == (main, 1, True)
    pair = table.game.action_of("4d 9d")
    rank = [choice.action for choice in table.pane.explanation.choices].index(pair)
    for explore in (
        lambda: table.press("4♦ 9♦"),
        lambda: table.play([pair]),
        lambda: table.drag(*table.slots(pair)),
        lambda: table.key(*["tab"] * (rank + 1), "enter"),
    ):
        explore()
        table.press("Draw")
        info = table.pane.explanation
        assert (info.moves, info.branch_at, info.by) == (["Draw", "4♦ 9♦", "Draw"], 1, "drawer")
        assert (info.verdict.kind == "winnable") == solve(table.game).winnable
        table.press("Back", "Back")
        assert (table.pane.analysed, table.game.moves) == (main, ["draw"])
    assert set(main.game.actions) == {DRAW}


def test_every_legal_move_and_every_move_of_the_game_can_be_reached(watching, drive):
    table = watching(stacked("6d 7c 6h 7s 6s 7d Kh"))
    rows = {button.label: rect for button, rect in table.app.layout.buttons}
    listed = [rows[choice.name] for choice in table.pane.explanation.choices]
    assert len(listed) == len(table.game.legal_actions) > 10 and all(rect.h >= 12 for rect in listed)
    assert table.sidebar.game_moves.rect.collidelist(listed) == -1
    table = drive(entry.replay, [Game(2, moves=[DRAW] * 40)], ["someone"])
    table.press("8. Draw")
    assert table.pane.at == 7
    table.send(pygame.MOUSEWHEEL, x=0, y=-99)
    table.press("41. …")
    assert table.pane.at == 40


def test_copy_position_gives_text_that_reads_back(watching, monkeypatch):
    copied, table = [], watching(4)
    monkeypatch.setattr("pygame.scrap.put_text", copied.append)
    table.press("Step", "Step", "Copy position")
    table.control("c")
    assert [Game(text).key for text in copied] == [table.game.key] * 2


def test_with_no_deal_named_only_winnable_deals_are_shown_and_it_says_so(watching):
    rules = Rules("face-up", 1)
    first, second = [number for number in range(1, 30) if solve(Game(number, rules)).winnable][:2]
    table = watching(None, rules=rules)
    assert (table.game.deal.number, "winnable deals only" in table.app.layout.status.note) == (first, True)
    assert first > 1 and f"Skipped {first - 1} deal" in table.message
    table.press("Next deal")
    assert table.game.deal.number == second
    table.press("Previous deal", "Previous deal", "Previous deal")
    assert table.game.deal.number in (0, first) and "no more deals" in table.message
    lost = deal_where(winnable=False, rules=rules)
    table.press("Deal…", *str(lost), "Deal", "Next deal")
    assert (table.game.deal.number, "winnable" in table.app.layout.status.note) == (lost + 1, False)


@pytest.mark.parametrize("size", [(640, 480), (800, 600), (1920, 1080)], ids=str)
def test_the_longest_verdict_leaves_room_for_the_moves(watching, size):
    table, before = watching(4), SimpleNamespace(actions=[DRAW] * 103, move_name=lambda _: "Th 3h", deal=Game(4).deal)
    table.frame(size)
    sidebar, need = table.sidebar, Need(44, (36, 37, 38))
    for verdict, stocks, before.stock_known in product(("mistake", "bad-luck", "unclear"), (0, 1024), (True, False)):
        judged = Judgement(verdict, ACTIONS - 2, (0.999, 0.996), stocks)
        found = SimpleNamespace(before=before, judgement=judged, win=(0,), shared=20, need=need, better=["Th 3h"])
        longest = Verdict("mistake", f"{verdict_kind(found).capitalize()}: 10♥ 3♥ loses", verdict_text(found))
        sidebar.place(play_area(size), size, replace(table.pane.explanation, verdict=longest))
        text, title = VERDICT_TEXT * sidebar.unit, TITLE_TEXT * sidebar.unit
        assert len(gfx.wrap(longest.text, text, sidebar.text.w)) * text * LEADING <= sidebar.text.h + 1
        assert gfx.text_width(longest.title, title, gfx.BOLD) <= sidebar.title.w
        rows = round(sidebar.game_moves.rect.h / (15 * sidebar.unit))
        assert sidebar.button.bottom < sidebar.game_moves.rect.y and rows >= 4


def painted_words(table, monkeypatch):
    words, draw = [], gfx.text_image
    with monkeypatch.context() as patch:
        patch.setattr(gfx, "text_image", lambda text, *more, **named: words.append(text) or draw(text, *more, **named))
        table.frame((801, 600) if table.context.size == (800, 600) else (800, 600))
    return words


def test_the_curve_is_exact_wherever_that_is_known_and_no_column_is_all_unknown(watching, monkeypatch):
    table = watching(4, Drawer)
    words = painted_words(table, monkeypatch)
    assert {"— estimate", "outcome"} <= set(words) and not {"— exact", "Its exact", "unknown"} & set(words)
    table.wait_until(lambda: table.pane.at == 22)
    chances, game = table.pane.explanation.estimates, table.pane.analysed.game
    assert chances[0] == (0.25, False)
    for at in range(20, len(game.actions)):
        assert chances[at] == (pytest.approx(solve_fair(game.copy(at)).chance), True)
    assert {"— estimate", "— exact", "Its exact"} <= set(painted_words(table, monkeypatch))


def test_after_a_deadlock_the_curve_is_at_zero_and_the_verdict_says_why(drive):
    table = drive(entry.replay, [greedy_game(5).copy(6)], ["someone"])
    table.press("Go to the losing move")
    info = table.pane.explanation
    assert (info.at, info.verdict.text[:26]) == (2, "The A♦ needed that Queen. ")
    assert info.estimates[3:] == [(0, True)] * 4


@pytest.mark.parametrize("win", ["pyramid", "all"])
def test_the_apex_has_the_chance_of_winning_only_where_to_remove_it_wins(watching, win):
    assert watching(4, Fearful, rules=Rules(win=win)).pane.marks.chances[0] == (0.3 if win == "all" else 0.25)
