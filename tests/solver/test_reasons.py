"""The verdict names the move that matters, and every reason that it gives is true."""

from functools import cache
from itertools import islice

import numpy as np
import pytest

from pyramid_env import Game, InputError, Rules
from pyramid_env.game import DRAW, card_name, rank_of
from pyramid_env.play.analysis.narration import verdict_text
from pyramid_env.solver import solve
from pyramid_env.solver.blame import before_loss, blame
from pyramid_env.solver.partners import need_for
from pyramid_experiments.evaluation.blunders import find_blunder
from solver.test_fair import ANSWERS, view_of

RULES = [
    Rules("face-up", 2),
    Rules("face-down", 1),
    Rules("face-up", 2, "all"),
    Rules("face-down", 2, overlap=True),
    Rules("face-up", 1, "all", overlap=True),
]


def careless(game, rng):
    while not game.over:
        removals = [action for action in game.legal_actions if action != DRAW]
        game.play(rng.choice(removals or [DRAW]))
    return game


@cache
def losses(rules, deals=60):
    """Each lost game before its losing move, with every card in sight, and that move."""
    games = [careless(Game(number, rules), np.random.default_rng(number)) for number in range(deals)]
    found = [(before, game.actions[len(before.actions)]) for game in games if (before := before_loss(game))]
    return [(Game.at(before.view(fair=False).state), action) for before, action in found]


def partner_in(before, line, card):
    game = Game.at(before.state)
    for action in line:
        if card in (cards := game.action_cards(action)):
            return sum(cards) - card
        game.play(action)
    return None


def with_talon_shuffled(before, action, rng):
    """The cards of the move stay where they are."""
    state = before.state.copy()
    cards, movable = state["cards"][0], {*before.waste, *before.stock} - {*before.action_cards(action)}
    places = [place for place, card in enumerate(cards) if card in movable]
    tops = {card for card in before.in_play if card is not None}  # so that the legal moves stay the same
    places = [place for place in places if cards[place] not in tops]
    cards[places] = rng.permutation(cards[places])
    return Game.at(state)


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_solver_wins_only_by_the_pair_that_the_reason_names_whatever_the_stock(rules):
    rng, met = np.random.default_rng(0), 0
    for before, action in losses(rules):
        if need := need_for(before, action):
            met += 1
            assert need.by and need.card in before.action_cards(action)
            assert {rank_of(card) + rank_of(need.card) for card in need.by} == {13}
            for game in (before, *(with_talon_shuffled(before, action, rng) for _ in range(3))):
                assert solve(Game.at(game.state, moves=[action])).winnable is False
                if (solution := solve(game)).winnable:
                    assert partner_in(game, solution.actions, need.card) in need.by
    assert met >= 3


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(overlap=True), Rules(win="all"), Rules("face-down", 2, "all")], ids=str
)
def test_on_a_small_board_no_line_at_all_wins_without_that_pair(rules):
    def wins_otherwise(game, need, tried):
        if game.won or game.key in tried or not solve(game).winnable:
            return game.won
        tried.add(game.key)
        meant = [{need.card, other} for other in need.by]
        others = [action for action in game.legal_actions if set(game.action_cards(action)) not in meant]
        return any(wins_otherwise(Game.at(game.state, moves=[action]), need, tried) for action in others)

    needs = ((game, need_for(game, action)) for game in endgames(rules) for action in game.legal_actions)
    found = list(islice(((game, need) for game, need in needs if need and solve(game).winnable), 5))
    assert len(found) == 5
    assert all(need.by and not wins_otherwise(game, need, set()) for game, need in found)


def endgames(rules):
    """Four rows and a stock of four, with every Ace and Queen, so that partners lie under each other."""
    rng = np.random.default_rng(1)
    for _ in range(1000):
        cards = [card_name(card) for card in rng.permutation([*range(6), *range(42, 50)])]
        rows = [" ".join(cards[row * (row + 1) // 2 :][: row + 1]) for row in range(4)]
        gone = [" ".join(["--"] * (row + 1)) for row in range(4, 7)]
        yield Game("\n".join([*rows, *gone, f"stock: {' '.join(cards[10:])}", "Redeals left: 2"]), rules)


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_move_that_is_named_rules_the_losing_one_out_and_those_before_it_do_not(rules):
    def key_after(before, moves):
        try:
            return Game.at(before.state, moves=moves).key
        except InputError:
            return None

    for before, action in losses(rules):
        found, lost = blame(before, action), before.move_name(action)
        *shared, matters = found.better
        assert Game.at(before.state, moves=found.win).won
        assert key_after(before, [lost, *shared]) == key_after(before, [*shared, lost]) is not None
        first, last = (key_after(before, moves) for moves in ([lost, *found.better], [*found.better, lost]))
        assert first is None or first != last
        assert f"{matters} would have won" in verdict_text(found, str)
        assert ("waiting" in verdict_text(found)) == bool(shared)


def test_a_pair_that_only_puts_off_the_choice_is_not_named():
    games = (view_of(ANSWERS[0]).sample(np.random.default_rng(seed)) for seed in range(9))
    game = next(game for game in games if solve(game).winnable)
    assert verdict_text(blame(game, game.action_of("Qd Ad")), here=True).endswith("Here A♦ Q♣ would have won.")
    game.play("Qd Ad")
    assert (find_blunder(game).better, find_blunder(game).matters) == ("Ad Qc", "Ad Qc")


def test_the_reason_is_in_card_terms_and_evaluate_names_the_move_that_the_verdict_names():
    game = Game(5)
    while not game.over:
        game.play(game.legal_actions[0])
    before = before_loss(game)
    text = verdict_text(blame(before, game.actions[len(before.actions)]))
    assert text.startswith("The A♦ needed that Queen. ") and text.endswith("A♣ Q♦ would have won.")
    assert find_blunder(game).matters == "Ac Qd"
