"""Watching a game explained, and going between the screens."""

from itertools import count

import numpy as np
import pygame
import pytest

from play.driver import Cheat, Drawer, Greedy, deal_where, greedy_game, until_dead_end, winning_line
from pyramid_env import Deal, Game, Rules
from pyramid_env.game import board_deal, card_name
from pyramid_env.play import Opponent
from pyramid_env.play.record.stats import stats_by_category
from pyramid_env.play.record.store import Store
from pyramid_env.render import gfx
from pyramid_env.render.motion import action_slots
from pyramid_env.render.text import percent, symbol_text
from pyramid_env.solver import solve, winning_actions
from pyramid_experiments.evaluation.blunders import find_blunder


class Fearful(Greedy):
    """It expects to be stopped at place 12."""

    def advise(self, view, rng):
        advice = super().advise(view, rng)
        advice.card_chances = np.where(np.isin(np.arange(28), [0, 1, 2, 3, 4, 5, 7, 8, 12]), 0.3, 0.96)
        advice.card_chances[[1, 27]] = 0.1, 0.95
        return advice


def test_pause_step_back_speed_and_the_deals_before_and_after(watching):
    table = watching([Deal.of(4), Deal.of(9)])
    table.wait(2)
    table.wait(1)
    assert table.pane.at == 2
    table.press("Pause")
    table.wait(10)
    table.press("Step", "Step", "Back")
    assert table.game.actions == greedy_game(4).actions[:3]
    table.key(" ", "up", "up")
    table.wait(0.25)
    assert table.pane.at == 4
    table.press("Next deal")
    assert (table.game.deal.number, table.pane.at) == (9, 0)
    table.press("Next deal")
    assert (table.game.deal.number, table.enabled("Next deal")) == (9, False)
    table.press("Previous deal", "Previous deal")
    assert table.game.deal.number == 3


def test_it_goes_on_after_a_win_and_stops_after_a_loss(watching):
    won, lost = deal_where(winnable=True, greedy_wins=True), deal_where(winnable=False)
    table = watching(map(Deal.of, [won, lost, 500]))
    table.wait_until(lambda: table.screen.playback.paused)
    assert "won 1 of 2" in table.wait(100).status.note
    assert (table.game.deal.number, table.game.over) == (lost, True)
    assert table.pane.explanation.verdict.title == "This deal cannot be won"
    table.key(" ")
    assert (table.game.deal.number, table.screen.playback.paused) == (500, False)


def test_the_moves_are_ranked_and_add_up_on_the_cards(watching):
    table = watching(next(n for n in count(1) if len(Game(n).legal_actions) == 4))
    game, probabilities, on_cards = table.game, table.pane.analysed.advices[0].probabilities, {}
    names = [symbol_text(game.move_name(action)) for action in game.legal_actions]
    choices = table.pane.explanation.choices
    assert [choice[1:3] for choice in choices] == list(zip(names, [0.625, 0.125, 0.125, 0.125], strict=True))
    assert [choice.is_next for choice in choices] == [True, False, False, False]
    for action in game.legal_actions[:-1]:
        for slot in action_slots(game, action):
            on_cards[slot] = on_cards.get(slot, 0) + probabilities[action]
    assert table.pane.marks.labels == {slot: percent(share) for slot, share in on_cards.items()}


def test_the_overlay_agrees_with_the_estimate_hides_safe_cards_and_has_a_legend(watching):
    table = watching(4, Fearful)
    assert table.pane.marks.chances == {0: 0.25, 1: 0.25, **dict.fromkeys([2, 3, 4, 5, 7, 8, 12], 0.3), 27: 0.95}
    assert (table.pane.marks.hardest, table.pane.explanation.estimates[0]) == (12, (0.25, False))
    assert "greedy's estimated chance" in table.message
    assert f"Red: the {symbol_text(card_name(table.game.pyramid[12]))} holds up those above" in table.message
    table.wait(1)
    with_overlay = table.frame()
    table.press("Chances")
    assert not table.pane.marks.chances and not np.array_equal(table.frame(), with_overlay)


@pytest.mark.parametrize("fair", [True, False])
def test_the_talon_is_shown_as_the_agent_knows_it(watching, fair):
    table = watching(4, type("Agent", (Drawer,), {"fair": fair}), rules=Rules("face-down"))
    table.press("Step", "Step")
    info, talon = table.pane.explanation, list(Deal.of(4).cards[28:])
    assert [*info.waste, *info.stock] == (talon[:2] + [None] * 22 if fair else talon)
    assert info.estimates[:3] == [(0.25, False) if fair else (solve(Game(4, table.game.rules)).winnable, True)] * 3


@pytest.mark.parametrize("verdict", ["mistake", "bad-luck", "unclear"])
def test_the_losing_move_is_judged_and_the_win_that_it_missed_can_be_followed(watching, verdict):
    rules = Rules("face-down")
    blunders = ((n, find_blunder(greedy_game(n, rules))) for n in count(1))
    deal, blunder = next((n, found) for n, found in blunders if found and found.verdict == verdict)
    table = watching(deal, rules=rules)
    table.wait_until(lambda: table.game.over)
    table.press("Go to the losing move")
    info = table.pane.explanation
    assert (info.at, info.verdict.kind, info.kinds[info.at]) == (
        blunder.move - 1,
        *[verdict.replace("-", " ")] * 2,
    )
    winners = [action for action, wins in winning_actions(table.game).items() if wins]
    assert sorted(choice.action for choice in info.choices if choice.outcome == "wins") == winners
    table.press("Show the winning moves")
    table.wait(100)
    assert table.pane.at == info.at
    table.key(" ")
    table.wait_until(lambda: table.game.over)
    assert table.game.won and table.game.moves[info.at] == blunder.better
    assert blunder.matters in table.game.moves and f"{symbol_text(blunder.matters)} would have won" in info.verdict.text
    table.press("Back to the game as played")
    assert table.pane.explanation == info
    plot = table.sidebar.plot
    table.stroke(plot.center, (plot.x - 50, plot.y))
    assert table.pane.at == 0


def test_an_illegal_choice_is_reported(watching):
    assert "not legal" in watching(4, Cheat).words


def test_the_agent_the_rules_and_the_deal_are_chosen_in_the_window(watching):
    table = watching(4, agents=[Opponent("drawer", Drawer)])
    table.press("Agent…", "drawer", "Options", "Face-down", "Done", "Deal…", "7", "Deal", "Next deal", "Step")
    assert (table.pane.analysed.name, table.game.rules, table.game.deal.number) == ("drawer", Rules("face-down", 1), 8)
    assert table.game.moves == ["draw"]


def test_each_screen_keeps_its_game_and_its_clock_waits(solo):
    table = solo(4)
    table.press("Draw", "Watch")
    table.wait(50)
    assert (table.screen.tab, table.pane.at) == ("Watch", 1)
    table.press("Versus", "Draw", "Draw")
    table.key("1")
    assert (table.game.moves, table.session.seconds, table.session.used_solver) == (["draw"], 0, False)
    table.key("3")
    assert table.game.moves == ["draw", "draw"]


def test_a_game_that_is_taken_over_sets_no_record_and_your_own_comes_back(solo):
    deal = deal_where(winnable=True, greedy_wins=True)
    table = solo(deal + 1)
    table.press("Draw", "Watch", "Deal…", *str(deal), "Deal", "Step", "Step", "Take over")
    assert (table.screen.tab, table.game.actions) == ("Play", greedy_game(deal).actions[:2])
    table.play(greedy_game(deal).actions[2:])
    table.wait()
    assert (table.title, stats_by_category(Store().record())) == ("Pyramid cleared!", {})
    table.key("escape")
    table.press("My game")
    assert (table.game.deal.number, table.game.moves, table.session.practice) == (deal + 1, ["draw"], None)
    assert solo(deal).session.used_solver


def test_a_game_that_is_handed_over_goes_on_from_there_and_sets_no_record(solo):
    table = solo(4)
    table.press("Draw", "Draw", "Hand over", "greedy")
    assert (table.screen.tab, table.pane.at) == ("Watch", 2)
    table.wait_until(lambda: table.game.over)
    assert table.game.moves[:2] == ["draw", "draw"]
    table.key("1")
    table.press("New game")
    assert (table.title, stats_by_category(Store().record())) == (None, {})


def test_end_goes_to_the_last_move_of_a_game_that_is_still_being_played(watching):
    table = watching([1])
    table.key("end")
    for _ in range(len(greedy_game(1).actions)):
        table.wait(0)
    assert table.game.over and table.game.deal.number == 1


def test_the_status_bar_shows_the_longest_rules_whole(solo, monkeypatch):
    table, shown, shorten = solo(f"Rules: face-down, 2 redeals, all 52 cards, overlap\n{Deal.of(1)}"), [], gfx.shorten
    monkeypatch.setattr(gfx, "shorten", lambda *given, **more: shown.append(shorten(*given, **more)) or shown[-1])
    table.screen.note_solved()
    table.key("d")
    table.frame((800, 600))
    assert "face-down, 2 redeals, all 52 cards, overlap · solver used" in shown


def test_review_opens_your_game_at_the_move_that_lost_it(solo):
    deal = deal_where(winnable=True)
    table, line = solo(deal), until_dead_end(greedy_game(deal))
    table.play(line)
    table.wait()
    table.press("Review")
    assert (table.pane.analysed.game.actions, table.pane.at) == (line, find_blunder(greedy_game(deal)).move - 1)
    assert all(table.pane.explanation.estimates)
    table.key("1", *"u" * 100)
    table.play(winning_line(deal))
    table.wait()
    assert "cannot set a best" in table.words
    table.press("Review")
    assert (table.pane.analysed.game.won, table.pane.at) == (True, 0)
    table.key("end", " ")
    assert (table.game.deal.number, table.pane.at, table.screen.playback.paused) == (deal, 0, False)


def test_a_player_with_a_memory_sees_each_position_of_its_game_once_and_in_order(solo):
    class Remembering(Greedy):
        def for_game(self):
            players.append(Greedy())
            return players[-1]

    players = []
    table = solo(4, adviser=Remembering, agents=[Opponent("own", Remembering)])
    table.press("Draw", "Draw", "Hint", "Hint", "Draw", "Hint", "Undo", "Hint", "Hand over", "own")
    assert [[view.move_count for view in player.views] for player in players] == [[0, 1, 2, 3], [0, 1, 2], [*range(6)]]


@pytest.mark.parametrize("size", [(640, 480), (800, 600), (1920, 1080), (700, 1000), (2000, 500)], ids=str)
def test_the_explanation_fits_beside_the_board(watching, size):
    table, window = watching(4, Fearful), pygame.Rect((0, 0), size)
    table.frame(size)
    sidebar = table.sidebar
    assert window.contains(sidebar.rect) and sidebar.rect.contains(sidebar.plot) and sidebar.plot.h > 50
    assert sidebar.rect.collidelist(table.board.layout.slots) == -1
    assert all(window.contains(rect) for _, rect in table.app.layout.buttons)


def test_a_small_board_stays_for_other_deals_and_a_game_taken_over_is_saved_on_it(watching):
    table = watching(5, rows=4)
    table.press("Previous deal")
    assert table.game.deal == board_deal(4, 4)
    table.screen.use_deal(Deal.of(9))
    table.press("Next deal")
    assert table.game.deal == board_deal(10, 4)
    table.press("Take over")
    assert table.session.saved("").replay().key == Game(board_deal(10, 4)).key
