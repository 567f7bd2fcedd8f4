"""The game at a prompt, on fed input."""

import io
import re
import sys
from itertools import count

import pytest

from play.driver import Cheat, Drawer, Greedy, deal_where, greedy_game, stacked, until_dead_end, winning_line
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import card_name
from pyramid_env.play import play, versus, watch
from pyramid_env.play.analysis.narration import verdict_kind
from pyramid_env.play.record.saved import fingerprint
from pyramid_env.play.record.store import Store
from pyramid_env.solver import last_winnable, solve
from pyramid_env.solver.blame import blame


@pytest.fixture
def typing(monkeypatch, capsys):
    """Calls an entry point with these lines piped in, and returns what it printed."""

    def typing(lines, entry, *arguments, **keywords):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        capsys.readouterr()
        entry(*arguments, **{"text": True} | keywords)
        return capsys.readouterr().out

    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return typing


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("pyramid_env.render.display.has_display", lambda: False)
    monkeypatch.setattr("pyramid_env.play.launch.at_terminal", lambda: True)


def moves_of(deal, actions):
    return Game(deal, moves=actions).moves


def lost_game():
    game = greedy_game(deal_where(winnable=True))
    return game.copy(len(until_dead_end(game)))


def unfinished(mode="solo"):
    store = Store()
    game = store.resume(mode)
    store.release()
    return game


def test_a_win_enters_the_record_and_stays(typing):
    moves = moves_of(2, winning_line(2))
    text = typing(["hint", "H", "4 of diamonds, 9♦", "U", *moves, "undo", "d", "record"], play, Greedy, deal=2)
    (game,) = Store().record().games
    assert (game.result, game.moves, game.hints, game.used_solver) == ("won", ", ".join(moves), 1, False)
    assert text.count("Hint: 4d 9d") == 2 and "You win" in text and "best score and fastest time" in text
    assert "stays won" in text and re.search(r"Face-up, 2 redeals +1 +1 +0 +100%", text)
    assert text.replace("9♦", "", 1).isascii() and "\x1b" not in text and "is saved" not in text


def test_what_is_no_move_changes_nothing(typing):
    slips = ["", "undo", "K", "Td 3s", "new x", "\x1b[2J[red]", "d " * 200, "help", "\ufeffd\r", "new 5", ""]
    text = typing(slips, play, Greedy, deal=2)
    assert (unfinished().deal, unfinished().moves) == (2, "draw")
    assert all(words in text for words in ("no move to undo", "legal moves: 4d 9d", "at most 100", r"\x1b[2J[red]"))
    assert "\x1b" not in text and text.count("Deal 2,") == 2


def test_leaving_a_game_for_another_is_a_loss(typing):
    typing(["d", "new 5", "y", "retry", "d"], play, Greedy, deal=2)
    assert [(game.deal, game.result) for game in Store().record().games] == [(2, "lost")]
    assert unfinished().deal == 5


def test_a_lost_game_gets_its_verdict_and_a_way_back(typing):
    game = lost_game()
    at = last_winnable(game)
    before = game.copy(at)
    found = blame(before, game.actions[at])
    text = typing(game.moves, play, Greedy, deal=game.deal)
    assert f"until move {at + 1} " in text and f"{verdict_kind(found).capitalize()}. " in text
    assert [(each.result, each.used_solver) for each in Store().record().games] == [("lost", False)]
    win = moves_of(game.deal, [*before.actions, *solve(before).actions])[at:]
    assert "cannot set a best" in typing([*game.moves, "back", *win], play, Greedy, deal=game.deal).split("You win")[1]
    assert [(each.result, each.used_solver) for each in Store().record().games[1:]] == [("won", True)]
    hopeless = greedy_game(deal_where(winnable=False))
    assert "could not have been won" in typing(hopeless.moves, play, Greedy, deal=hopeless.deal)


def test_a_game_goes_between_the_prompt_and_the_window(typing, solo, match):
    for mode, entry, agents, window in (("solo", play, [Greedy], solo), ("versus", versus, [Greedy] * 2, match)):
        assert "is saved" in typing(["4 9", "quit", "d"], entry, *agents, deal=2)
        table = window()
        assert table.game.moves == ["4d 9d"]
        table.key("d")
        table.close()
        assert "Resumed" in typing(["d"], entry, *agents)
        assert unfinished(mode).moves == "4d 9d, draw, draw"


def test_ctrl_c_keeps_the_game_and_its_clock_which_waits_for_a_move(monkeypatch):
    def answer(_):
        now[0] += 10
        if not answers:
            raise KeyboardInterrupt
        return answers.pop()

    now = [0.0]
    monkeypatch.setattr("builtins.input", answer)
    monkeypatch.setattr("pyramid_env.play.text.human.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    for deal, moves, seconds in ((2, "draw, draw", 20), (None, "draw, draw, draw, draw", 40)):
        answers = ["d", "d"]
        with pytest.raises(KeyboardInterrupt):
            play(Greedy, deal=deal, text=True)
        assert (unfinished().moves, unfinished().seconds) == (moves, seconds)


def test_a_data_folder_that_cannot_be_used_does_not_stop_play(typing, data):
    data.write_text("")
    text = typing(["d", "d"], play, Greedy, deal=2)
    assert text.count("Not saved") == 1 and "Moves 2" in text and "is saved" not in text


@pytest.mark.parametrize("stock", ["face-up", "face-down"])
def test_no_unseen_card_is_shown_even_where_the_opponent_has_drawn_it(typing, stock):
    deal = stacked("6d 7c 5d 8c 4d 9c Kh", "2c Ks Kd Kc")
    moves = ["6d 7c", "5d 8c", "4d 9c", "Kh"]

    class DrawsThenRemoves(Greedy):
        def choose(self, view, rng):
            king = [action for action in view.legal_actions if view.move_name(action) in ("Ks", "Kd")]
            return king[0] if king else view.legal_actions[-1]

    text = typing([*moves, "hint", "end", "y"], versus, DrawsThenRemoves, Greedy, deal=deal, stock=stock)
    assert "Last move: ##" in text and Store().record().games
    assert not set(re.findall(r"\w+", text)) & {*map(card_name, Game(deal, Rules(stock), moves).unseen)}


def test_a_match_is_decided_as_in_the_window(typing):
    lost = lost_game()
    assert "You win!" in typing(moves_of(2, winning_line(2)), versus, Drawer, Greedy, deal=2)
    assert "greedy wins" in typing(["end", "n", "end", "y", "undo", "d"], versus, Greedy, Greedy, deal=2)
    text = typing(lost.moves, versus, Greedy, Greedy, deal=lost.deal)
    assert "A tie" in text and "It could be won until" in text
    results = [(game.opponent, game.result, game.scoring) for game in Store().record().games]
    assert results == [("drawer", "won", "standard"), ("greedy", "lost", "standard"), ("greedy", "drawn", "standard")]


def test_a_broken_agent_costs_no_game(typing):
    with pytest.raises(InputError, match="the opponent cannot play"):
        typing(["d"], versus, Cheat, Greedy, deal=2)
    assert unfinished("versus").moves == "draw" and not Store().record().games
    assert "No hint: " in typing(["hint"], play, Cheat, deal=2)


def test_a_terminal_with_no_display_gets_the_prompt(typing, terminal):
    assert "Your move" in typing([], play, Greedy, text=False)
    assert "Your move" in typing([], versus, Greedy, Greedy, text=False)
    assert not unfinished() and not unfinished("versus")


def test_watch_steps_through_a_game_with_its_board(typing, terminal):
    game = greedy_game(deal_where(winnable=True))
    deals = map(Deal.of, count(game.deal.number))
    lines = ["", "", "back", "5", "why", "end", "", "x", "next"]
    text = typing(lines, watch, Greedy, rules=Rules(), deals=deals, text=False)
    losing = last_winnable(game)
    assert [int(moves) for moves in re.findall(r"Moves (\d+)", text)] == [0, 1, 2, 1, 4, losing, len(game.actions), 0]
    assert f"At move {losing + 1}," in text and "game is over" in text and "'x' is not a command" in text
    assert f"Deal {game.deal.number + 1}," in text and fingerprint(game.deal) in Store().record().solved


def test_watch_skips_the_deals_that_cannot_be_won_unless_one_is_named(typing):
    assert re.search(r"Skipped 1 deal that cannot be won.*Deal 2,", typing([], watch, Greedy, rules=Rules()), re.DOTALL)
    assert "This deal cannot be won" in typing([], watch, Greedy, rules=Rules(), deals=1)


@pytest.mark.parametrize(
    ("variable", "encoding", "colour", "symbols"),
    [("X", "UTF-8", True, True), ("NO_COLOR", "UTF-8", False, True), ("X", "ANSI_X3.4-1968", True, False)],
)
def test_colour_and_symbols_follow_the_terminal(typing, monkeypatch, variable, encoding, colour, symbols):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("locale.getencoding", lambda: encoding)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv(variable, "1")
    text = typing(["hint"], play, Greedy, deal=2)
    assert ("\x1b[31m" in text, "10♦" in text, text.isascii()) == (colour, symbols, not symbols)
