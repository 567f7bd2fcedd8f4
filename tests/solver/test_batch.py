import numpy as np

from pyramid_env import Game, Rules
from pyramid_env.solver import solve
from pyramid_env.solver.batch import solve_all


def test_each_position_is_judged_rightly_and_as_if_it_were_the_only_one():
    games = [Game(deal, Rules("face-down"), ["draw"] * (deal % 5)) for deal in range(1, 60)]
    states = np.concatenate([game.state for game in games])
    exact, hurried = solve_all(states, 10**9), solve_all(states, 200)
    assert exact.winnable.tolist() == [solve(game).winnable for game in games]
    assert (hurried.decided == (exact.nodes <= 200)).all() and not hurried.decided.all()
    assert (hurried.winnable == exact.winnable & hurried.decided).all()
    assert [solve_all(game.state, 200).nodes.item() for game in games] == hurried.nodes.tolist()
