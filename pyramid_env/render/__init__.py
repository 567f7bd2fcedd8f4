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
    """Draw the table as a new uint8[height, width, 3] array.

    Args:
        game: The position to draw.
        scoring: `"timed"`, `"standard"` or `"microsoft"`, for the score that is shown.
        seconds: The time on the clock. By default, two seconds for each move.
        size: Width and height in pixels, each from 64 to 8192.

    Raises:
        InputError: If an argument is invalid, or pygame-ce is missing.
    """
    require_pygame()
    from pyramid_env.render.pictures import still

    return np.array(still(game, scoring, seconds, size))


def render_png(game: Game) -> bytes:
    """Draw `game` as `render_rgb` does, and return the bytes of a 640x480 PNG file."""
    require_pygame()
    from pyramid_env.render.pictures import SMALL, still

    file = io.BytesIO()
    still(game, "timed", None, SMALL).save(file, "PNG")
    return file.getvalue()


def write_gif(game: Game, path: str | Path, scoring: str = "timed", caption: str = "") -> None:
    """Animate the moves of `game` from its start, and write them to `path` as a 640x480 GIF.

    The `caption` is its title, by default the deal's number. `scoring` and the errors are those of `render_rgb`, and a
    file that cannot be written raises `InputError` too.
    """
    require_pygame()
    from pyramid_env.render.pictures import animation, save_gif
    from pyramid_env.render.scene import Scene

    scene = Scene(scoring, caption)
    save_gif(animation(len(game.actions), lambda at, now: scene.show(game.copy(at), now, 1), scene.paint), path)
