"""A game as text or pixels. pygame loads only when something is drawn, and only `Viewer` needs a display."""

import io
from pathlib import Path

import numpy as np

from pyramid_env.game import Game
from pyramid_env.render.text import render_text
from pyramid_env.render.toolkit import require_pygame
from pyramid_env.render.viewer import Viewer

__all__ = ["Viewer", "render_png", "render_rgb", "render_text", "write_gif"]


def render_rgb(
    game: Game, scoring: str = "timed", seconds: float | None = None, size: tuple[int, int] = (800, 600)
) -> np.ndarray:
    """uint8[height, width, 3], a fresh array. `size` is (width, height); without `seconds` the clock is an agent's."""
    require_pygame()
    from pyramid_env.render.pictures import still

    return np.array(still(game, scoring, seconds, size))


def render_png(game: Game) -> bytes:
    """The table as a 640x480 PNG file."""
    require_pygame()
    from pyramid_env.render.pictures import SMALL, still

    file = io.BytesIO()
    still(game, "timed", None, SMALL).save(file, "PNG")
    return file.getvalue()


def write_gif(game: Game, path: str | Path, scoring: str = "timed", caption: str = "") -> None:
    """Animate the game's moves from the start, as a 640x480 GIF file."""
    require_pygame()
    from pyramid_env.render.pictures import save_game_gif
    from pyramid_env.render.scene import Scene

    save_game_gif(Scene(scoring, caption), game, path)
