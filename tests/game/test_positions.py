"""Games in progress, typed and printed."""

import json
import pickle
import random
import re

import numpy as np
import pytest

from pyramid_env import Deal, Game, InputError, Rules, View
from pyramid_env.game import ALL_RULES
from pyramid_env.game.reader import Reading, parse_deals
from pyramid_env.solver import solve

DEAL = (
    "9h Jd 9c Ad Qs As 4s 3s 9d Kd 8h 5d Kh Qh Tc 2s 7d 6c Ah Jh 8c Jc 6h 7h 6s 7c 9s Th "
    "6d 4h 2d 2c 8s Ac 7s 4d 5c Qd 8d 3h Kc Qc 3d 4c Js 3c Ks 5s Td 2h Ts 5h"
)
ROWS = "9h\nJd 9c\nAd Qs As\n4s 3s 9d Kd\n8h -- Kh Qh Tc\n2s -- -- Ah -- 8c\n-- -- -- -- -- -- Th"
STOCK = "Stock: 4d 5c Qd 8d 3h Kc Qc 3d 4c Js 3c Ks 5s Td 2h Ts 5h"
HIDDEN = "Stock: 4d" + " ??" * 16
WASTE, REDEALS = "Waste: 6d Ac 7s", "Redeals left: 1"
REMOVED = "Removed: 5d 7d 6c Jh Jc 6h 7h 6s 7c 9s 4h 2d 2c 8s"


def typed(*lines):
    return "\n".join(lines)


POSITION = typed(ROWS, STOCK, WASTE, REDEALS)


def games(rules):
    """The positions of a won game and of a random one."""
    rng = random.Random(rules.key)
    won = next(game for game in (Game(deal, rules) for deal in range(500)) if solve(game).winnable)
    for game, line in [(won, list(solve(won).actions)), (Game(0, rules), [])]:
        yield game
        while not game.over:
            game.play(line.pop(0) if line else rng.choice(game.legal_actions))
            yield game


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
def test_any_game_and_any_view_prints_and_reads_back_equal(rules, capsys):
    rng = np.random.default_rng(0)
    for game in (game for game in games(rules) if game.move_count % 3 == 0 or game.over):
        again = Game(str(game), rules)
        assert (again.key, again.legal_actions, again.score()) == (game.key, game.legal_actions, game.score())
        assert again.view().key == View.of(str(game.view()), rules).key == game.view().key
        assert sorted(again.removed) == sorted(game.removed)
        assert Deal.of(str(again.deal)) == again.deal == Game.at(game.state).deal
        if game.move_count % 9 == 0:
            for world in (game.view().sample(rng), game.view(fair=False).sample(rng)):
                assert Game(world.deal, rules).key == Game(str(world), rules).key == eval(repr(world)).key == world.key
    assert not capsys.readouterr().err


def test_a_position_is_where_its_game_starts():
    game = Game(POSITION)
    assert game.deal.in_progress and (game.current_pass, game.score(), len(game.removed)) == (2, 70, 14)
    start = game.key
    game.play("draw")
    assert game.copy(0).key == pickle.loads(pickle.dumps(game)).copy(0).key == start != game.key
    assert eval(repr(game)).key == game.key


def test_whole_deals_stay_whole():
    deal = Deal.of(DEAL)
    assert not deal.in_progress and hash(deal) == hash((deal.cards,)) and str(deal) == DEAL
    assert Deal.of(str(Game(deal))) == Deal.of(f"{DEAL}\nWaste:") == deal == Deal.of(f"{DEAL}\n{REDEALS}")
    assert repr(Game(7, moves=["draw"])).startswith("Game(7, ")


def test_the_first_pass_shows_only_what_it_has_turned():
    first = typed(ROWS, STOCK, WASTE, "Redeals left: 2")
    assert Game(first).view().key == View.of(typed(ROWS, HIDDEN, WASTE, REMOVED, "Redeals left: 2")).key
    assert len(Game(first).unseen) == 16 and len(Game(POSITION, Rules("face-down", 1)).unseen) == 17
    assert Game(POSITION).unseen == Game(f"{first}\nUnseen: 0").unseen == []


@pytest.mark.parametrize("gap", ["-", ".", "..", "_", "xx", "X", "*", "##", "[]", "( )", "—", "·", "---", "gone"])
def test_ways_to_type_a_gap(gap):
    assert Deal.of(POSITION.replace("--", gap)) == Deal.of(POSITION)


@pytest.mark.parametrize("unknown", ["?", "xx", "XX", "**", "##", "🂠", "null"])
def test_ways_to_type_an_unknown_card(unknown):
    text = typed(ROWS, HIDDEN, WASTE, REMOVED, "Redeals left: 2")
    assert View.of(text.replace("??", unknown)).key == View.of(text).key


@pytest.mark.parametrize("many", ["?? x16", "16 x ?", "+ 16 unknown cards"])
def test_many_unknown_cards_at_once(many):
    assert str(View.of(typed(ROWS, f"Stock: 4d {many}", WASTE, REMOVED, REDEALS))).splitlines()[8] == HIDDEN


CELLS = [[None if card == "--" else card for card in row.split()] for row in ROWS.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        POSITION.replace("\n", " "),
        POSITION.replace("\n", "\n\n").upper(),
        POSITION.replace(" ", ","),
        POSITION.replace(":", ""),
        POSITION.replace(": ", ":\n", 2),
        typed(ROWS.replace(" ", ""), STOCK, WASTE, REMOVED, REDEALS),
        typed(REDEALS, WASTE, STOCK, ROWS),
        typed(ROWS, STOCK.removeprefix("Stock: "), WASTE, "1 redeal left"),
        typed(ROWS, STOCK, "Waste (top first): 7s Ac 6d", "Pass 2 of 3"),
        typed(ROWS, STOCK, "Waste, top first: 7s Ac 6d", REDEALS),
        typed(ROWS, STOCK, "Waste: 6d Ac 7s <- top last", "Redeals: one"),
        json.dumps({"redealsLeft": 1, "pyramid": CELLS, "stock": STOCK.split()[1:], "waste": WASTE[7:]}, indent=1),
        f"waste,pyramid,stock,redeals left\n{WASTE[7:]},{' '.join(ROWS.split())},{STOCK[7:]},1.0",
        f'score,winnable,deal\n#1,yes,"{POSITION}"',
    ],
    ids=range(14),
)
def test_ways_to_type_a_position(text):
    notices = []
    assert Deal.of(text, Reading(notify=notices.append)) == Deal.of(POSITION) and not notices


def test_positions_follow_each_other():
    deals = [Deal.of(POSITION), Deal.numbered(1), Deal.of(POSITION.replace("left: 1", "left: 0"))]
    for texts in (map(str, deals), (str(Game(deal)) for deal in deals)):
        assert list(parse_deals("\n".join(texts))) == deals


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (POSITION.replace("Kd", "--"), "line 4: a card is gone from under Qh, which covers it"),
        (POSITION.replace(" Ac", ""), "cannot pair off: 3 of rank A and 4 of rank Q"),
        (POSITION.replace("left: 1", "left: 3"), "'Redeals left: 3' is more than the rules give"),
        (POSITION.replace("Ac", "Ad"), "line 9: duplicate card: Ad"),
        (POSITION.replace("2s -- --", "2s --"), "line 6: the pyramid has 27 places"),
        (POSITION.replace("9h", "??"), "line 1: only a card of the stock or the waste can be unknown"),
        (POSITION.replace("Waste", "Discard"), "line 9: cannot tell what 'Discard'"),
        (POSITION.replace("Waste:", "Turned\n"), "line 9: cannot tell what 'Turned'"),
        (POSITION.replace("left:", "used:"), "line 10: cannot tell what 'Redeals used: 1'"),
        (typed(ROWS, STOCK[7:], WASTE[7:]), "line 9: cannot tell the stock from the waste"),
        (typed(ROWS, STOCK, WASTE + REMOVED[8:]), "the stock and the waste have 34 cards"),
        (typed(POSITION, REMOVED[:-3]), "missing: 8s"),
        (typed(ROWS, HIDDEN, WASTE, REMOVED), "`pyramid advise` takes unknown cards"),
        (ROWS, "the position has no stock"),
        (f"{DEAL.replace(' Ks', '')}\n{REDEALS}", "missing: Ks"),
        (f"{DEAL.replace(' Ks', '').replace(' 6d', ' Stock: 6d')}\n{REDEALS}", "'Removed:'; missing: Ks"),
    ],
    ids=range(16),
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        Game(text)


def test_unknown_cards_need_the_removed_ones_and_are_never_played():
    with pytest.raises(InputError, match="'Removed:'"):
        View.of(typed(ROWS, HIDDEN, WASTE))
    with pytest.raises(InputError, match="has been turned"):
        View.of(typed(ROWS, STOCK, "Waste: ?? ?? 7s", REMOVED, REDEALS))
    with pytest.raises(InputError, match="unknown cards"):
        Game(Deal.of(typed(ROWS, HIDDEN, WASTE, REMOVED, REDEALS), Reading(unknown=True)))


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (typed(ROWS, STOCK, WASTE), "first pass"),
        (typed("Kh", "6d 7s", "Stock: 2c Jd", "Waste:", REDEALS), "taken to be cleared"),
        (typed(ROWS, STOCK, f"{WASTE} <- top", REDEALS), "'<- top'"),
        (typed(ROWS, WASTE + STOCK[6:]), "first pass"),
        (typed(DEAL[:83], "Stock:" + DEAL[98:], "Waste: 4h 2d 2c 8s").replace(" 7s", ""), "first pass"),
    ],
    ids=range(5),
)
def test_what_a_position_leaves_out_is_announced(text, notice):
    notices = []
    assert Deal.of(text, Reading(notify=notices.append)).in_progress
    assert len(notices) == 1 and notice in notices[0]
