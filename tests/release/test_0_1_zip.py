"""0.1/scorer.zip is an SB3 zip that commit 150500e saved. It names its policy as pyramid_agents.ppo.policy has it."""

from pathlib import Path

import gymnasium
from sb3_contrib import MaskablePPO

MOVES = "2728170e012d232d2d2d202c2d2c2d2d230e2d2d202d2d2d2d2d1d2d2d2d2d2d2d2d2d2d2d2d1d2d2d2d2d2d2d2d2d2d2d2d2d2d2d2d2d"


def test_it_loads_and_plays_deal_1_as_it_did():
    env = gymnasium.make("pyramid_env:Pyramid-v0", dtype="int8")
    model = MaskablePPO.load(Path(__file__).parent / "0.1" / "scorer.zip", env)
    assert [layer.out_features for layer in model.policy.layers] == [8, 2]  # that release ignored its net_arch of [4]
    (observation, _), moves, over = env.reset(options={"deal": 1}), [], False
    while not over:
        moves.append(int(model.predict(observation, action_masks=env.unwrapped.action_masks(), deterministic=True)[0]))
        observation, _, over, _, _ = env.step(moves[-1])
    assert bytes(moves).hex() == MOVES
    assert model.learn(32, reset_num_timesteps=False).num_timesteps == 64
