"""Every answer and every bound against a search that prunes nothing."""

import functools
import random
from collections import Counter

import pytest

from pyramid_env.game import ALL_RULES, Game
from pyramid_env.game.rules import EVERY_SETTING
from pyramid_env.game.step import settle
from pyramid_env.solver import Limits, api, solve, winning_actions
from solver.positions import model_of, ranks_held, small_position, unpruned
from solver.probe import bounds_of

pytestmark = pytest.mark.parametrize("rules", EVERY_SETTING, ids=lambda rules: rules.key)


def endgames(rng, rules):
    """The last moves of real games, some of them spoiled by a random move or two."""
    for deal in range(1000 if rules in ALL_RULES else 100):
        if line := solve(Game(deal, rules)).actions:
            game = Game(deal, rules, line[: -rng.randint(4, 12)])
            for _ in range(rng.randint(0, 2)):
                if not game.over:
                    game.play(rng.choice(game.legal_actions))
            if len(game.removed) >= 34:
                yield game


@functools.cache
def cases(rules):
    rng = random.Random(rules.key)
    positions, kinds = [], Counter()
    for tries in range(600):  # after the first ones, only those of a kind that is still rare
        position = small_position(rng, rules, rng.randint(2, 6))
        bounds = bounds_of(position)
        kinds[kind := (position.redeals_left, solve(position).winnable, bounds.stranded > 0, bounds.buried > 0)] += 1
        if tries < (150 if rules in ALL_RULES else 30) or kinds[kind] <= 2:
            positions.append(position)
    positions += [game for _, game in zip(range(6 if rules in ALL_RULES else 1), endgames(rng, rules), strict=False)]
    return [(position, model := model_of(position), unpruned(model)) for position in positions]


def assert_exact(rules):
    for position, model, truth in cases(rules):
        win, shortest, score, clear = (
            solve(position, objective) for objective in ("win", "shortest", "score", "clear")
        )
        winnable = truth.shortest is not None
        assert win.winnable is shortest.winnable is score.winnable is clear.winnable is winnable
        assert model.replay(win.moves).won == model.replay(shortest.moves).won == winnable
        assert winnable or not win.moves
        assert len(shortest.moves) == (truth.shortest or 0)
        assert score.score == truth.score
        assert sum(map(bool, model.replay(clear.moves).pyramid)) == truth.staying
        assert clear.cleared == sum(map(bool, model.pyramid)) - truth.staying
        assert all(model.replay(found.moves).points == found.score for found in (win, shortest, score, clear))


def test_each_objective_is_exact_and_replays(rules):
    assert_exact(rules)
    kinds = Counter((model.redeals, truth.shortest is None) for _, model, truth in cases(rules))
    assert len(kinds) == 2 * rules.passes, "the cases must hold wins and losses on every pass"


def assert_challenges_are_exact(position, model, truth, rng):
    for name, moves_to in truth.moves_to.items():
        if isinstance(name, str):
            ask = functools.partial(solve, position, "score", scoring=name)
        else:
            ask = functools.partial(solve, position, "rank", rank=name)
        best = max(moves_to)
        for target in (None, best + rng.randint(0, 1), max(0, rng.choice([*moves_to]) - rng.randint(0, 1))):
            found = ask(target=target)
            end = model.replay(found.moves)
            scores = {"standard": end.points, "microsoft": end.microsoft_score()}
            assert found.achieved == scores.get(name, ranks_held(model)[name] - ranks_held(end)[name])
            assert found.score == scores.get(name, end.points) and found.winnable == (truth.shortest is not None)
            if target is None:
                assert found.achieved == best
                assert name in scores or end.won == (truth.with_a_win.get(name) == best)
            else:
                assert found.achieved >= min(target, best)
                assert len(found.moves) == min(n for amount, n in moves_to.items() if amount >= min(target, best))


def test_the_challenges_are_exact(rules):
    rng = random.Random(0)
    for case in cases(rules)[-30:]:
        assert_challenges_are_exact(*case, rng)


def test_answers_hold_when_easier_games_are_tried_at_once(rules, monkeypatch):
    monkeypatch.setattr(api, "QUICK_NODES", 1)
    assert_exact(rules)


def test_an_easier_game_is_lost_only_if_the_position_is(rules):
    proofs = 0
    for position, _, truth in cases(rules):
        games = list(api._easier_games(position.state))
        for easier in games:
            settle(easier[0])
        if not all(api._Searches(easier, api.NO_LIMITS, None).search(api.WIN) for easier in games):
            assert truth.shortest is None
            proofs += 1
    assert proofs


def test_no_bound_contradicts_the_truth(rules):
    bites = Counter()
    for position, _, truth in cases(rules):
        bounds, cards_left = bounds_of(position), 52 - truth.score // 5
        assert bool(bounds.stranded) <= bounds.cards_left <= cards_left and bounds.buried <= truth.staying
        if truth.shortest is not None:
            assert not bounds.stranded and not bounds.buried
            assert max(bounds.moves, bounds.removals) <= truth.shortest
        bites["deadlock"] += bounds.stranded > 0
        bites["buried"] += bool(bounds.buried) and not bounds.stranded
        bites["moves"] += bounds.removals < bounds.moves == truth.shortest
        bites["cards"] += 0 < bounds.cards_left == cards_left
    assert all(bites.values()), bites


def test_winning_actions(rules):
    verdicts = set()
    for position, model, _ in cases(rules)[-30:]:
        after = {action: model.replay([position.move_name(action)]) for action in position.legal_actions}
        expected = {action: unpruned(model).shortest is not None for action, model in after.items()}
        assert winning_actions(position) == expected
        verdicts.update(expected.values())
    assert verdicts == {True, False}


def test_a_tiny_table_gives_the_same_answers(rules):
    rng, overflows = random.Random(1), 0
    positions = [small_position(rng, rules, 16) for _ in range(60)]
    for objective, measure in {
        "win": lambda _: 0,
        "shortest": lambda s: len(s.actions),
        "score": lambda s: s.score,
        "clear": lambda s: s.cleared,
    }.items():
        roomy = [solve(position, objective) for position in positions]
        tiny = [solve(position, objective, Limits(megabytes=1e-6)) for position in positions]
        for large, small in zip(roomy, tiny, strict=True):
            assert (small.winnable, measure(small)) == (large.winnable, measure(large))
            overflows += small.nodes > large.nodes
    assert overflows
