"""The Advice tab: entering a real game, following advice on it, and keeping it."""

import json
import random
import re

import pytest

from play.driver import Greedy, deal_where
from pyramid_env import Deal, Game, InputError, Rules, play
from pyramid_env.game import View, card_name
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import Reading
from pyramid_env.game.rules import EVERY_SETTING
from pyramid_env.play.analysis.partial_game import PartialGame
from pyramid_env.play.record.store import Store
from pyramid_env.render.layout import STOCK
from pyramid_env.render.text import move_labels, symbol_text
from pyramid_env.solver import solve
from solver.test_fair import ANSWERS

STUCK = ANSWERS[0]["position"]
SUIT = re.compile(r"[♣♦♥♠]|\b[2-9TJQKA][cdhs]\b")


@pytest.fixture(autouse=True)
def few_nodes(monkeypatch):
    monkeypatch.setattr("pyramid_env.play.analysis.partial_game._EXACT_NODES", 100_000)


@pytest.fixture
def copied(monkeypatch):
    texts = []
    monkeypatch.setattr("pygame.scrap.put_text", texts.append)
    return texts


@pytest.fixture
def empty(solo):
    """The window, on an Advice tab with no game."""

    def empty(rules=None):
        table = solo(1)
        table.context.change_rules(rules or Rules())
        table.key("4")
        return table

    return empty


def keys(cards):
    return ["-" if card is None else card_name(card)[0] for card in cards]


def ranks(game):
    return [keys(pile) for pile in (game.pyramid, game.waste, game.stock)], game.redeals_left


def labels(table):
    return [button.label for button, _ in table.app.layout.board_buttons]


def paste(table, text):
    table.key("g")
    table.app.layout.entry.set(str(text))
    table.key("enter")
    table.wait()


def test_it_advises_by_exact_chance_and_asks_for_each_card_as_it_is_turned(solo, copied):
    table = solo(STUCK, redeals=1)
    info = table.sidebar.info
    assert (table.screen.tab, info.verdict.title, info.estimates) == ("Advice", "Best move: 4♣ 9♠", [(0.75, True)])
    assert [choice.chance for choice in info.choices] == ["75%", "75%", "0%", "0%", "0%"]
    assert {choice.probability for choice in info.choices} == {None}
    table.press("Make this move", "Draw")
    assert not table.board.spots[table.board.tops[STOCK]].face_up
    table.key("2")
    assert (table.screen.tab, table.message) == ("Advice", "No card of rank 2 is left for here")
    table.key("d")
    assert table.screen.step.moves == ("4♣ 9♠", "Draw")
    table.key("k")
    assert card_name(table.game.stock[0])[0] == "K"
    table.press("Undo", "J♥")
    assert card_name(table.game.stock[0]) == "Jh"
    table.press("Play", "Advice", "Copy position")
    assert View.of(copied[0], Rules("face-up", 1)).key == table.game.view().key


def test_a_whole_game_follows_the_real_one_and_leaves_no_record(solo):
    rules, table = Rules("face-down", 0), solo(1, "face-down", 0)
    real = Game(5, rules)
    paste(table, real.view())
    while not real.over:
        table.wait()
        if table.screen.takes_ranks:
            table.press(symbol_text(card_name(real.waste[-1])))
        assert table.game.view().key == real.view().key
        real.play(table.screen.advice.action if table.screen.advice else real.legal_actions[0])
        table.play(real.actions[-1:])
    assert table.game.over and not Store().record().games


def test_unknown_cards_of_the_waste_show_nowhere_and_are_asked_for_when_uncovered(solo, monkeypatch):
    monkeypatch.setattr("pyramid_env.play.analysis.partial_game._EXACT_NODES", 100)
    adviser = Greedy()
    table = solo(STUCK.replace("3c 7s 3s", "?? ?? 5c"), redeals=1, adviser=lambda rules: adviser)
    info = table.sidebar.info
    assert (info.waste[-3:-1], {choice.chance for choice in info.choices}) == ([None, None], {"unknown"})
    assert info.estimates == [(pytest.approx(0.5, abs=0.3), False)] and len({view.key for view in adviser.views}) > 1
    table.press("8♦ 5♣")
    assert table.screen.takes_ranks and "7♠" in labels(table)


def test_the_rules_can_be_put_right_and_a_position_that_does_not_fit_them_is_refused(solo):
    table = solo(str(Game(5, Rules("face-down")).view()).split("\n", 1)[1])  # without its line of rules
    assert table.screen.takes_ranks
    table.press("Options", "Face-down", "Done")
    assert (table.title, table.screen.advice is None) == (None, False)
    table.key("d", "6")
    table.press("Options", "Face-up")
    assert (table.title, table.game.rules) == ("This game does not fit those rules", Rules("face-down"))
    assert "this game keeps: face-down, 1 redeal" in table.words and "legal" not in table.words
    table.key("escape")
    paste(table, STUCK.replace("left: 1", "left: 2"))
    assert "more than the rules give" in table.words


@pytest.mark.parametrize("ten", ["t", "0", "10"])
def test_a_fresh_pyramid_takes_one_key_for_each_card(empty, ten):
    table, real = empty(), Game(5)
    table.key(*"".join(keys(real.pyramid)).replace("A", "1").replace("T", ten))
    assert table.screen.tab == "Advice" and "Begin" in labels(table)
    table.key("enter", *ten)
    assert keys(table.game.pyramid) == keys(real.pyramid)
    assert (keys(table.game.stock), len(table.screen.step.answers)) == (["T", *"-" * 23], 1)


def test_the_palette_has_the_cards_that_are_left_and_a_slip_is_put_right(empty):
    table, real = empty(Rules("face-down")), Game(5, Rules("face-down"))
    names = [symbol_text(key) for key in keys(real.pyramid)]
    table.press("7", *names[1:], "Undo", names[-1])
    assert not table.enabled("9")
    table.key("9")
    assert "No card of rank 9" in table.message
    table.click(0)
    table.frame()
    table.press(names[0], "Begin")
    assert ranks(table.game) == ranks(real)


@pytest.mark.parametrize("rules", EVERY_SETTING[::5], ids=str)
@pytest.mark.parametrize("all_known", [False, True])
def test_a_game_in_progress_is_entered_as_it_lies(empty, copied, rules, all_known):
    rng, real, table = random.Random(rules.key), Game(5, rules), empty(rules)
    while real.move_count < 14 + 15 * rules.redeals:
        real.play(rng.choice(real.legal_actions))
    while "Stock" not in labels(table):
        table.key(keys(real.pyramid)[min(table.cards.marks.glows)])
    seen = real.view(fair=not all_known)
    waste = seen.waste if all_known else [*[None] * (len(seen.waste) - 1), *seen.waste[-1:]]
    table.key(*"".join(keys(seen.stock)).rstrip("-"), "enter", *"".join(keys(waste[::-1])).replace("-", "?"), "enter")
    assert not table.enabled("Begin")
    if all_known:
        table.press("All the others are gone")
    else:
        table.key(*keys(real.removed))
    table.press(*[str(real.redeals_left)] * bool(rules.redeals), "Begin", "Copy position")
    for position in (table.screen.step.position, PartialGame.of(Deal.of(copied[0], Reading(unknown=True)), rules)):
        game, unknown = position.game, position.candidates
        assert keys(game.pyramid) == keys(real.pyramid) and game.redeals_left == real.redeals_left
        talon = [None if card in unknown else card for card in (*game.waste, *game.view(fair=False).stock)]
        assert (keys(talon), len(game.waste)) == (keys([*waste, *seen.stock]), len(waste))
        assert sorted(keys(game.removed)) == sorted(keys(real.removed))


def test_no_suit_is_shown_where_none_was_given(empty, copied):
    table = empty()
    table.key(*keys(Game(5).pyramid), "enter", "6", "d", "7")
    table.wait()
    table.press("Make this move", "Copy position")
    info = table.sidebar.info
    assert not SUIT.search(str([copied, labels(table), info.verdict, info.moves, info.choices]))
    assert info.moves[-1] == "4 + 9"
    assert len({table.board._picture(ace, True, table.context.theme) for ace in range(4)}) == 1


def test_a_rank_leaves_the_suit_open_for_the_cards_that_follow():
    rules = Rules("face-down")
    position = PartialGame.of(Deal.of(str(Game(5, rules).view()), Reading(unknown=True)), rules)
    for answer in ("draw", "7", "draw", "7c", "draw", "8"):
        position = position.answered(answer)
    assert keys(position.game.waste) == ["7", "7", "8"] and set(position.game.waste) <= position.suitless
    assert not position.suitless & set(position.game.pyramid) and not SUIT.search(str(position))
    with pytest.raises(InputError, match="not one of the unknown cards"):
        position.answered("draw").answered("9")


@pytest.mark.parametrize("rules", [Rules(), Rules(overlap=True)], ids=str)
def test_moves_without_suits_all_have_names_of_their_own(rules):
    rng = random.Random(0)
    for number in range(1, 15):
        game = Game(number, rules)
        while not game.over:
            names = move_labels(game, range(DECK))
            assert len(set(names.values())) == len(game.legal_actions) and not SUIT.search(str(names))
            game.play(rng.choice(game.legal_actions))


def test_the_game_comes_back_after_a_restart_and_goes_with_an_export(empty, solo, data, tmp_path, monkeypatch):
    table = empty(Rules(overlap=True))
    table.key(*keys(Game(5).pyramid), "enter", "6", "d", "7")
    table.wait()
    table.key(" ")
    left = table.screen.step
    table.close()
    assert play.export_record(tmp_path / "all.json") == 1
    for folder in (data, tmp_path / "elsewhere"):
        monkeypatch.setenv("PYRAMID_DATA_DIR", str(folder))
        play.import_record(tmp_path / "all.json")
        table = solo(1)
        table.key("4")
        assert (str(table.screen.step.position), table.screen.step.moves) == (str(left.position), left.moves)
        table.key("u", "u")
        assert table.screen.takes_ranks and not table.context.profile.store.notices
    table.press("New game", "Drop it")
    assert play.export_record(tmp_path / "none.json") == 0
    stored = json.loads((tmp_path / "all.json").read_text())
    for wrong in ({"result": "won"}, {"moves": "9"}, {"draft": [[14] * 28, {}, "stock", 0]}):
        (tmp_path / "bad.json").write_text(json.dumps(stored | {"games": [stored["games"][0] | wrong]}))
        with pytest.raises(InputError, match=stored["games"][0]["id"]):
            play.import_record(tmp_path / "bad.json")


def test_what_was_entered_survives_each_restart_and_can_be_put_right(empty, solo):
    def reopened(table):
        table.close()
        table = solo(1, "face-up")
        table.key("4")
        return table

    rules, names = Rules("face-down"), keys(Game(5).pyramid)
    table = empty(rules)
    table.key("7", *names[1:10])
    table = reopened(table)
    table.key("u", *names[9:], "6", "k", "enter", "d")
    table = reopened(table)
    table.key("u", "u")
    assert "Begin" in labels(table)
    table = reopened(table)
    table.key("u")
    table.click(0)
    table.key(names[0], "enter")
    assert (keys(table.game.pyramid), table.game.rules) == (names, rules)
    table.key("d")
    assert keys(table.game.waste) == ["6"]
    table.key("d")
    assert table.screen.takes_ranks and not table.context.profile.store.notices


def test_removed_cards_are_entered_one_by_one_and_must_pair_off(empty):
    table = empty()
    table.key(*"aaaa22223333555566667777kkk-", "enter", "enter", "4")
    assert not table.enabled("Begin") and "partners: 9" in table.side.rows[-1].text
    table.key("9", "enter")
    assert sorted(keys(table.game.removed)) == ["4", "9"]


@pytest.mark.parametrize("way", ["number", "position", "from Play", "new", "restart"])
def test_another_game_takes_its_place_only_after_asking(advised, way):
    table = advised(5)
    mine = ranks(table.game)
    if way == "restart":
        table.close()
        table = advised(6)
    elif way == "new":
        table.key("n")
    else:
        table.press("Play" if way == "from Play" else "Advice")
        paste(table, 6 if way == "number" else Game(6).view())
    assert table.title == "Drop this game?"
    table.key("enter")
    assert (table.title, ranks(table.game)) == (None, mine)
    paste(table, 6)
    table.press("Drop it")
    assert table.game.pyramid == Game(6).pyramid


@pytest.mark.parametrize("rules", [Rules(), Rules(win="all", overlap=True)], ids=str)
def test_with_all_cards_known_it_lists_the_shortest_win_and_waits_for_each_move(empty, copied, rules):
    table, deal = empty(rules), deal_where(winnable=True, rules=rules)
    paste(table, Deal.of(deal))
    line = table.screen.line
    table.wait(100)
    table.press("Copy list")
    assert (line.title, table.game.move_count) == ("Winning line", 0)
    assert copied[0].splitlines() == [f"{number}. {row}" for number, row in enumerate(line.rows, 1)]
    table.key(" ", " ", "u", "u")
    assert table.screen.line is line
    table.key(*" " * 130)
    table.frame()
    assert table.game.won and table.game.move_count == len(solve(Game(deal, rules), "shortest").actions)


def test_a_move_off_the_line_gets_a_new_one_and_a_lost_game_is_called_so(empty):
    table = empty()
    paste(table, 5)
    first = table.screen.line
    table.key("d")
    table.wait()
    assert table.game.key not in first.moves and table.game.key in table.screen.line.moves
    paste(table, deal_where(winnable=False))
    table.press("Drop it")
    assert table.screen.line.title == "No win is left"


@pytest.mark.parametrize(
    ("target", "button", "asked"),
    [
        ("", "The best score", {"objective": "score"}),
        ("300", "300 points in the fewest moves", {"objective": "score", "target": 300}),
        ("", "A", {"objective": "rank", "rank": "A"}),
        ("2", "10", {"objective": "rank", "rank": "T", "target": 2}),
    ],
)
def test_a_challenge_is_solved_and_followed_to_its_end(empty, target, button, asked):
    table = empty()
    paste(table, 5)
    table.key("c", *target)
    table.press(button)
    best = solve(Game(5), scoring="microsoft", **asked)
    assert table.screen.line.text.startswith(f"{best.achieved:,} ")
    table.key(*" " * 130)
    assert table.game.key == Game(5, moves=best.actions).view(fair=False).key
    assert ("Microsoft score", f"{best.score:,}") in table.app.layout.status.numbers


def test_a_challenge_needs_every_card(advised):
    table = advised(5)
    table.key("c")
    assert table.title is None and "every card" in table.message


def test_a_deal_whose_line_was_shown_sets_no_best_score(empty):
    table = empty()
    paste(table, 1)
    table.press("Play")
    assert table.session.caveat == "solver used"
