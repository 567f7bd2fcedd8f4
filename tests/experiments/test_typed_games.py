"""The commands on games in progress, and games files that have been through a spreadsheet."""

import csv
from pathlib import Path

from pyramid_env import Deal, Game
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
