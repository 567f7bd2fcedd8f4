"""Pyramid solitaire: the game, its Gymnasium environments and an exact solver."""

import gymnasium

from pyramid_env.game import Deal, Game, Rules, View
from pyramid_env.render import render_png
from pyramid_env.support.errors import InputError

__all__ = ["Deal", "Game", "InputError", "Rules", "View"]

Game._repr_png_ = render_png  # type: ignore[attr-defined]  # for Jupyter; set here, since `game` knows no renderer

for _stock in ("face-up", "face-down"):
    gymnasium.register(
        Rules(_stock).env_id,
        entry_point="pyramid_env.envs:PyramidEnv",
        vector_entry_point="pyramid_env.envs:PyramidVectorEnv",
        kwargs={"stock": _stock},
    )
