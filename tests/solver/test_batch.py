import numpy as np

from pyramid_env import Game, Rules
from pyramid_env.solver import winning_actions
from pyramid_env.solver.batch import judge_actions
from pyramid_env.solver.search import FOUND, PAUSED, new_workspace


def judged(game, actions, budget):
    out = np.empty((1, len(actions)), np.int64)
    judge_actions(new_workspace(1), game.state, np.array(actions), budget, out)
    return dict(zip(actions, out[0].tolist(), strict=True))


def test_each_action_is_judged_rightly_and_as_if_it_were_the_only_one():
    undecided = 0
    for deal in range(1, 40):
        game = Game(deal, Rules("face-down"))
        exact, hurried = (judged(game, game.legal_actions, budget) for budget in (10**9, 200))
        assert {action: verdict == FOUND for action, verdict in exact.items()} == winning_actions(game)
        for action, verdict in hurried.items():
            assert verdict in (exact[action], PAUSED)
            assert judged(game, [action], 200) == {action: verdict}
            undecided += verdict == PAUSED
    assert undecided
