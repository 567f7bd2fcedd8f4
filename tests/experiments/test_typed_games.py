"""The commands on games in progress, and games files that have been through a spreadsheet."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest

from pyramid_agents import load_agent
from pyramid_env import Deal, Game, Rules
from pyramid_env.game import card_name
from pyramid_env.solver import solve
from pyramid_experiments.evaluation.games_file import read_games


def saved(position):
    Path("game.txt").write_text(str(position))
    return "game.txt"


def midgame(rules=None):
    return Game(2, rules, solve(Game(2, rules)).actions[:12])


def test_solve_goes_on_from_a_position(pyramid):
    game = midgame()
    (record,) = pyramid(f"solve {saved(game)} --json").records
    assert Game(record["deal"]).key == game.key and Game(record["deal"], moves=record["moves"]).won
    assert f"Waste, top card last: {' '.join(map(card_name, game.waste))}" in pyramid("solve game.txt").out
    refused = pyramid("solve game.txt --redeals 1")
    assert refused.status == 2 and "game.txt: line 2: 'Redeals left: 2' is more than" in refused.err
    assert "pyramid advise" in pyramid(f"solve {saved(game.view())}").err


def test_solve_says_how_far_a_lost_game_can_go(pyramid):
    (record,) = pyramid("solve --deal 1 --json").records
    most = Game(1, moves=record["clearing_moves"]).pyramid.count(None)
    assert (record["winnable"], record["moves"], record["most_cleared"]) == (False, [], most) and most
    text = pyramid("solve --deal 1").out
    assert f"At most {most} of the 28 pyramid cards can go" in text
    assert text.count("Remove") == sum(move not in ("draw", "redeal") for move in record["clearing_moves"])


def test_solve_takes_the_order_from_flags(pyramid):
    cards = str(Deal.numbered(2)).split()
    rows = [cards[row * (row + 1) // 2 :][: row + 1] for row in range(7)]
    saved("\n".join(map(" ".join, [*([row[d] for row in rows[d:]] for d in range(7)), cards[:27:-1]])))
    told = pyramid("solve game.txt --json --layout diagonals --stock-order top-last")
    assert (told.records[0]["deal"], told.err) == (" ".join(cards), "")
    assert "--layout diagonals" in pyramid("solve game.txt --json").err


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
    assert "--stock face-down" in pyramid(f"advise {saved(Game(2, Rules('face-down')).view())}").err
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


def test_a_games_file_reads_after_a_spreadsheet_in_watch_and_in_solve(pyramid):
    saved(f"{midgame()}\n{Deal.numbered(3)}")
    pyramid("evaluate greedy --deals-file game.txt --blunders --games games.csv")
    header, *rows = csv.reader(Path("games.csv").read_text().splitlines())
    with Path("sheet.csv").open("w", encoding="utf-16", newline="") as file:
        file.write("sep=;\r\nMy games;;\r\n")
        numbers = ([f"{cell}.0" if cell.isdigit() else cell for cell in row] for row in rows)
        csv.writer(file, delimiter=";").writerows([map(str.title, header), *numbers, ["Total", "", ""]])
    games, again = (
        [(game.deal, game.moves) for _, game in read_games(Path(name))] for name in ("games.csv", "sheet.csv")
    )
    assert games == again and len(games) == 2
    for name in ("games.csv", "sheet.csv"):
        answer = pyramid(f"solve {name} --json")
        assert [Deal.of(record["deal"]) for record in answer.records] == [deal for deal, _ in games]
        assert "rules" not in answer.err
    assert "has stock = face-up, but is played as asked" in pyramid("solve games.csv --stock face-down --redeals 2").err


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
