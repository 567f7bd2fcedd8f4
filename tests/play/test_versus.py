"""Playing against an agent."""

import json
import sys
from pathlib import Path

import numpy as np

from play.driver import Drawer, Greedy, deal_where, greedy_game, until_dead_end, winning_line
from pyramid_env import Deal, Game, InputError
from pyramid_env.game import DRAW
from pyramid_env.play import Opponent, import_record
from pyramid_env.play.match import result_of
from pyramid_env.play.record.store import Store
from pyramid_env.solver import solve


def test_the_agent_moves_in_step_with_you_and_back_with_undo(match):
    table, theirs = match(4), greedy_game(4).actions
    for moves in range(1, 6):
        table.key("d")
        table.wait()
        assert table.screen.agent.shown.actions == theirs[:moves]
    table.key("u", "u")
    table.wait()
    assert table.screen.agent.shown.actions == theirs[:3]


def test_its_board_shows_no_card_that_you_have_not_seen(match):
    deal = next(
        n for n in range(1, 500) if DRAW not in greedy_game(n).actions[:4] and len(greedy_game(n).copy(4).unseen) == 23
    )
    cards = Deal.of(deal).cards
    frames = []
    Store().change_options(introduced=True)
    for order in (cards, cards[:29] + cards[:28:-1]):
        table = match(Deal(order), Drawer)
        frames.append([])
        for action in greedy_game(deal).actions[:4]:
            table.play([action])
            for seconds in (0.3, 0.1, 0.1, 1):
                table.wait(seconds)
                frames[-1].append(table.frame())
        assert len(table.screen.agent.shown.waste) == 4
    assert np.array_equal(*frames)


def test_clearing_beats_an_agent_that_does_not(match):
    deal = deal_where(winnable=True)
    table = match(deal)
    table.press("Hint", "Hint")
    table.play(winning_line(deal))
    table.wait_until(lambda: table.title)
    assert table.title == "You win!"
    you, agent, solver = table.table[1:]
    assert you == ("You", "Cleared", str(table.game.score()), "1")
    assert (agent[0], agent[2]) == ("greedy", str(greedy_game(deal).score()))
    assert solver[1] == "Cleared"
    assert [(game.mode, game.result) for game in Store().record().games] == [("versus", "won")]


def test_the_same_game_is_a_draw(match):
    deal = deal_where(winnable=False)
    table = match(deal)
    table.play(until_dead_end(greedy_game(deal)))
    table.wait()
    table.press("Finish the match")
    table.wait_until(lambda: table.title)
    assert table.title == "A tie"
    assert table.table[-1][2] == str(solve(Game(deal), "score").score)
    table.key("escape", "u", "t")
    assert table.game.actions == until_dead_end(greedy_game(deal))
    assert ("greedy", "Face-up, 2 redeals", "1", "0", "1") in [line[:5] for line in table.table]
    table.press("Solo, timed")
    assert "No games yet" in table.words


def test_ending_early_loses_to_the_higher_score(match):
    table = match(4)
    table.press("End my game", "Finish the match")
    table.wait_until(lambda: table.title)
    assert table.title == "greedy wins"
    table.key("escape", "i", "e")
    table.frame()
    slots = [*table.board.layout.slots, *table.screen.agent.board.layout.slots]
    assert (
        table.screen.agent.divider.collidelist(slots) == -1 and slots[0].x < table.screen.agent.divider.x < slots[-1].x
    )
    table.press("Watch the agent's game")
    table.key("end")
    table.wait(0)
    assert table.game.score("timed") != table.game.score()
    assert ("Standard score", str(table.game.score())) in table.app.layout.status.numbers
    labels = [button.label for button, _ in table.app.layout.buttons]
    assert labels.count("Play") == 1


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
    assert again.screen.agent.shown.actions == greedy_game(4).actions[:3]


def test_an_opponent_that_cannot_load_is_reported_and_costs_no_loss(match):
    def opponent(rules):
        raise InputError("These weights are for other rules")

    table = match(4, opponent)
    assert table.words == "These weights are for other rules"
    table.key("enter", "d", "n")
    table.wait()
    assert not Store().record().games


AGENTS = [Opponent("greedy", Greedy, "Easy"), Opponent("drawer", Drawer, "Hard", "only draws")]


def test_a_match_keeps_its_opponent_and_the_record_has_a_row_for_each(match):
    first = match(4, AGENTS[1], agents=AGENTS)
    first.key("d")
    first.close()
    other = match(None, AGENTS[0], agents=AGENTS)
    assert not other.game.actions
    other.press("End my game", "Finish the match")
    other.close()
    again = match(None, None, agents=AGENTS)
    assert (again.game.moves, again.screen.agent.analysed.name) == (["draw"], "drawer")
    again.press("Opponent…", "greedy", "Leave it", "Record")
    assert again.screen.agent.analysed.name == again.session.opponent == "greedy"
    assert [(line[0], line[2]) for line in again.table[1:]] == [("drawer", "1"), ("greedy", "1")]


def test_the_opponent_is_chosen_in_the_window_and_remembered(match):
    table = match(4, None, agents=AGENTS)
    table.press("Opponent…", "drawer: only draws")
    assert (table.game.deal.number, table.screen.agent.analysed.name) == (4, "drawer")
    assert match(5, None, agents=AGENTS).screen.agent.analysed.name == "drawer"


def test_a_stored_opponent_is_never_imported_and_waits_to_be_named_again(match, tmp_path, monkeypatch):
    (tmp_path / "homemade.py").write_text("Agent = None")
    monkeypatch.syspath_prepend(tmp_path)
    own = Opponent("homemade:Agent", Drawer)
    first = match(4, own)
    first.key("d")
    first.close()
    table = match(None, None, agents=AGENTS)
    assert not table.game.actions and "homemade:Agent" in table.message
    assert "homemade" not in sys.modules
    assert match(None, own).game.moves == ["draw"]


def test_at_the_end_the_agents_cards_turn_up_and_both_games_can_be_replayed(match):
    table = match(4, Drawer)
    table.key("d")
    table.press("End my game", "Finish the match")
    table.wait_until(lambda: table.title)
    agent = table.screen.agent
    assert len(agent.shown.waste) > 10 and all(agent.board.spots[card].face_up for card in agent.shown.waste)
    table.press("Watch the agent's game")
    table.wait_until(lambda: table.game.over)
    assert table.game.actions == agent.shown.actions
    table.press("Versus", "Result", "Review my game")
    assert table.pane.analysed.game.moves == ["draw"]


def test_both_boards_use_the_height(match):
    table = match(4)
    table.press("Got it")
    for size in ((800, 600), (1920, 1080)):
        table.frame(size)
        for board in (table.board, table.screen.agent.board):
            assert board.layout.slots[0].unionall(board.layout.slots).h > 0.85 * board.layout.area.h


def test_released_matches_keep_a_row_and_an_unfinished_one_resumes_against_anyone(match, tmp_path):
    export = json.loads((Path(__file__).parents[1] / "release/format-1/export.json").read_text())
    export["games"][-1] |= {"mode": "versus", "scoring": "standard"}
    (tmp_path / "old.json").write_text(json.dumps(export))
    import_record(tmp_path / "old.json")
    table = match(None, AGENTS[1])
    assert (len(table.game.actions), table.session.opponent) == (5, "drawer")
    table.press("Record")
    assert table.table[1][:4] == ("Unrecorded", "Face-up, 2 redeals", "1", "1")
