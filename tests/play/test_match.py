"""Playing against an agent."""

import numpy as np

from play.driver import Greedy, deal_where, greedy_game, winning_line
from pyramid_env import Deal, Game, InputError
from pyramid_env.game import DRAW
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.versus import result_of
from pyramid_env.solver import solve


class Drawer(Greedy):
    def choose(self, view, rng):
        return view.legal_actions[-1]


def test_the_agent_moves_in_step_with_you_and_back_with_undo(match):
    table, theirs = match(4), greedy_game(4).actions
    for moves in range(1, 6):
        table.key("d")
        table.wait()
        assert table.screen.shown.actions == theirs[:moves]
    table.key("u", "u")
    table.wait()
    assert table.screen.shown.actions == theirs[:3]


def test_its_board_shows_no_card_that_you_have_not_seen(match):
    deal = next(
        n for n in range(1, 500) if DRAW not in greedy_game(n).actions[:4] and len(greedy_game(n).copy(4).unseen) == 23
    )
    cards = Deal.of(deal).cards
    frames = []
    for order in (cards, cards[:29] + cards[:28:-1]):
        table = match(Deal(order), Drawer)
        frames.append([])
        for action in greedy_game(deal).actions[:4]:
            table.play([action])
            for seconds in (0.3, 0.1, 0.1, 1):
                table.wait(seconds)
                frames[-1].append(table.frame())
        assert len(table.screen.shown.waste) == 4
    assert np.array_equal(*frames)


def test_clearing_beats_an_agent_that_does_not(match):
    deal = deal_where(winnable=True)
    table = match(deal)
    table.play(winning_line(deal))
    table.wait_until(lambda: table.title)
    assert table.title == "You win!"
    you, agent, solver = table.table[1:]
    assert you == ("You", "Cleared", str(table.game.score()))
    assert (agent[0], agent[2]) == ("greedy", str(greedy_game(deal).score()))
    assert solver[1] == "Cleared"
    assert [(game.mode, game.result) for game in Store().record().games] == [("versus", "won")]


def test_the_same_game_is_a_draw(match):
    deal = deal_where(winnable=False)
    table = match(deal)
    table.play(greedy_game(deal).actions)
    table.wait()
    table.press("Finish the match")
    table.wait_until(lambda: table.title)
    assert table.title == "A draw"
    assert table.table[-1][2] == str(solve(Game(deal), "score").score)
    table.key("escape", "u", "t")
    assert table.game.over
    assert ("Face-up, 2 redeals", "1", "0", "1") in [line[:4] for line in table.table]
    table.press("Solo, timed")
    assert "No games yet" in table.words


def test_ending_early_loses_to_the_higher_score(match):
    table = match(4)
    table.press("End my game", "Finish the match")
    table.wait_until(lambda: table.title)
    assert table.title == "greedy wins"


def test_a_cleared_pyramid_beats_a_higher_score():
    games = [greedy_game(number) for number in range(1, 120)]
    cleared = min((game for game in games if game.won), key=Game.score)
    stuck = max((game for game in games if not game.won), key=Game.score)
    assert stuck.score() > cleared.score()
    assert (result_of(cleared, stuck), result_of(stuck, cleared)) == ("won", "lost")


def test_a_match_resumes_apart_from_solo_games(match, solo):
    table = match(4)
    table.key("d", "d", "d")
    table.close()
    assert not solo().game.actions
    again = match()
    again.wait()
    assert again.screen.shown.actions == greedy_game(4).actions[:3]


def test_an_opponent_that_cannot_load_is_reported_and_costs_no_loss(match):
    def opponent(rules):
        raise InputError("These weights are for other rules")

    table = match(4, opponent)
    assert table.words == "These weights are for other rules"
    table.key("enter", "d", "n")
    table.wait()
    assert not Store().record().games
