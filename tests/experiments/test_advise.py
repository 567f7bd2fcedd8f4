"""`advise`, and the other commands that a person answers."""

import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pyramid_agents import load_agent
from pyramid_agents.sources import resolve
from pyramid_env import Game, Rules
from pyramid_env.game import card_name
from pyramid_env.game.small_boards import board_deal
from pyramid_env.solver import solve


def saved(position):
    Path("game.txt").write_text(str(position))
    return "game.txt"


def midgame(rules=None):
    return Game(2, rules, solve(Game(2, rules)).actions[:12])


@pytest.mark.parametrize("rules", [Rules(), Rules("face-down")], ids=str)
def test_advice_is_the_agents_own_and_ignores_cards_that_are_not_turned(pyramid, rules):
    game = Game(2, rules, ["4d 9d", "draw", "draw"])
    advice = load_agent("ppo", rules).advise(game.view(), np.random.default_rng(0))
    for position in (game.view(), game, game.view().sample(np.random.default_rng(0))):
        (record,) = pyramid(f"advise {saved(position)} --agent ppo --stock {rules.stock} --json").records
        assert record["move"] == game.move_name(advice.action) == next(iter(record["probabilities"]))
        expected = {game.move_name(action): advice.probabilities[action] for action in game.legal_actions}
        assert record["probabilities"] == pytest.approx(expected, abs=1e-4)
        assert record["win_estimate"] == pytest.approx(advice.win_estimate, abs=1e-4)


def test_advise_refuses_what_it_cannot_know(pyramid):
    assert "sees every card" in pyramid(f"advise {saved(midgame().view())} --agent solver").err
    unnamed = str(Game(2, Rules("face-down")).view()).split("\n", 1)[1]  # without its line of rules
    assert "--stock face-down" in pyramid(f"advise {saved(unnamed)}").err
    (record,) = pyramid(f"advise {saved(Game(2, moves=solve(Game(2)).actions))} --json").records
    assert (record["move"], record["win_estimate"]) == (None, 1)


@pytest.mark.parametrize(("rules", "drawn"), [(Rules(), 0), (Rules("face-down"), 5)], ids=str)
def test_a_person_is_advised_through_a_whole_game(pyramid, monkeypatch, rules, drawn):
    """The person mistypes, takes a move back, and does not remember the waste under its top."""
    game, slips = Game(2, rules, ["draw"] * drawn), ["Td", "nonsense", "draw", "undo"]
    saved(re.sub(r"(?<=Waste: ).*(?=\w\w)", lambda under: "?? " * len(under[0].split()), str(game.view())))

    def answer(question):
        if slips:
            return slips.pop(0)
        if move := re.fullmatch(r"Your move \[(.*)\]: ", question):
            game.play(move[1])
            return move[1].upper().replace("T", "10") * (game.move_count % 2)
        return card_name(game.waste[-1] if "waste" in question else game.stock[0])

    monkeypatch.setattr("builtins.input", answer)
    text = pyramid(f"advise game.txt --follow --agent ppo --stock {rules.stock}").out
    assert game.over and text.endswith("Pyramid cleared.\n" if game.won else "No more moves.\n")
    assert text.count("is none of the legal moves") == 2


def test_quitting_prints_the_position_with_what_has_been_learned(pyramid, monkeypatch):
    answers = iter(["draw", "6 of diamonds", "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    text = pyramid(f"advise {saved(Game(2).view())} --follow --agent greedy").out
    assert text.endswith(f"\n{Game(2, moves=['draw']).view()}\n")


def test_ctrl_c_prints_the_position_and_q_is_a_queen_where_a_card_is_asked_for(pyramid, monkeypatch):
    def answer(_):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop(0)

    answers = ["draw", "q"]
    monkeypatch.setattr("builtins.input", answer)
    stopped = pyramid(f"advise {saved(Game(2).view())} --follow --agent greedy")
    assert stopped.status == 130 and re.search(r"Stock.*: Q\w \?\?", stopped.out.split("save this position")[1])


def test_play_and_versus_read_moves_from_a_pipe(pyramid, monkeypatch):
    for command, moves, seen in (("play", "4 9\n", "Moves 1"), ("versus greedy", "end\ny\n", "greedy wins")):
        monkeypatch.setattr("sys.stdin", io.StringIO(moves))
        assert seen in pyramid(f"{command} --text --deal 2").out


SECOND_PASS = """2h / Ts Ks / -- 4s Qd / -- -- -- 7s / -- -- -- -- Jd / -- -- -- -- -- -- / -- -- -- -- -- -- --
Stock: 2s 3h 9c Js 9s Ac 6d 7c 6c 3c 4c Th
Waste: --
Removed: Ad Ah As 2c 2d 3d 3s 4d 4h 5c 5d 5h 5s 6h 6s 7d 7h 8c 8d 8h 8s 9d 9h Tc Td Jc Jh Qc Qh Qs Kc Kd Kh
Redeals left: 0""".replace(" / ", "\n")


def test_the_position_to_save_reopens_as_the_same_game(pyramid, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "quit")
    printed = pyramid(f"advise {saved(SECOND_PASS)} --stock face-down --follow").out.split("position:\n\n")[1]
    (record,) = pyramid(f"advise {saved(printed)} --json").records
    assert (record["move"], record["win_estimate"], record["exact"]) == ("draw", 0, True)


def test_a_small_boards_agent_gets_its_own_board_or_the_person_is_told(pyramid, monkeypatch):
    source = replace(resolve("greedy"), trained_rows=4)
    monkeypatch.setattr("pyramid_agents.sources.resolve", lambda *_, **__: source)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    small = Game(board_deal(2, 4))
    (record,) = pyramid("advise --deal 2 --agent small --json").records
    assert {*record["probabilities"]} == {*map(small.move_name, small.legal_actions)}
    assert "trained on 4 rows" in pyramid(f"advise {saved(Game(2, moves=['draw']).view())} --agent small").err
    assert "Deal 2 on 4 rows" in pyramid("versus small --deal 2 --text").out


def test_ranks_get_no_suits_and_any_suit_of_a_rank_is_taken(pyramid, monkeypatch):
    saved(re.sub(r"\b([2-9TJQKA])[cdhs]\b", r"\1", str(Game(5).view())))
    answers, questions = iter(["4 9", "4 9(right)", "2s Jd", "draw", "7s", "quit"]), []
    monkeypatch.setattr("builtins.input", lambda question: questions.append(question) or next(answers))
    text = pyramid("advise game.txt --follow --agent greedy").out
    assert "could be any of: 4 9(left), 4 9(right)" in text and "Q -- -- 9 -- 6 --\nStock: 7 ??" in text
    assert not re.search(r"\b[2-9TJQKA][cdhs]\b", re.sub("2s Jd|7s", "", text.split("\n", 1)[1] + str(questions)))
