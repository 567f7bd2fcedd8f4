"""Stills and GIFs, painted without a display."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from PIL import Image
from pygame import Surface

from pyramid_env.game import Game
from pyramid_env.render import cards, gfx
from pyramid_env.render.scene import Scene
from pyramid_env.render.themes import FELT
from pyramid_env.support.errors import InputError, reporting_os_errors
from pyramid_env.support.files import atomic_open

SMALL = (640, 480)
MIN_SIDE, MAX_SIDE = 64, 8192
FLIGHT_FRAMES, FLIGHT_MS, HOLD_MS, FIRST_MS, LAST_MS, SLOW_MS = 4, 50, 450, 1200, 3000, 5000

GifFrame = tuple[Image.Image, int]  # a picture, and the milliseconds for which it stays


def still(game: Game, scoring: str, seconds: float | None, size: tuple[int, int]) -> Image.Image:
    if len(size) != 2 or not all(isinstance(side, int) and MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise InputError(f"a picture's size must be (width, height), each from {MIN_SIDE} to {MAX_SIDE}, not {size!r}")
    scene, surface = Scene(scoring), gfx.new_surface(size)
    scene.show(game, clock=seconds)
    scene.paint(surface)
    return gfx.image_of(surface)


def animation(
    moves: int, show: Callable[[int, float], None], paint: Callable[[Surface, float], None], slow: int | None = None
) -> Iterator[GifFrame]:
    """`show` takes the position after some moves, at a time from which its cards fly for a second.

    The one after `slow` moves stays long enough for a verdict to be read.
    """
    surface = gfx.new_surface(SMALL)
    for move in range(moves + 1):
        show(move, 2 * move)
        flight = [(frame / (FLIGHT_FRAMES + 1), FLIGHT_MS) for frame in range(1, FLIGHT_FRAMES + 1)] if move else []
        for part, milliseconds in [*flight, (1.5, {0: FIRST_MS, moves: LAST_MS, slow: SLOW_MS}.get(move, HOLD_MS))]:
            paint(surface, 2 * move + part)
            yield gfx.image_of(surface), milliseconds


def _palette(first: Image.Image) -> Image.Image:
    """One palette for all frames, so that each stores only what changed. It adds colours that may come later."""
    sample = Image.new("RGB", (first.width, first.height + 140))
    sample.paste(first)
    sample.paste(gfx.image_of(cards.back((100, 140), FELT)), (0, first.height))
    for index, colour in enumerate((gfx.GOLD, gfx.GREEN, gfx.RED, gfx.BLUE, gfx.DARK, gfx.WHITE)):
        sample.paste(colour, (100 + 40 * index, first.height, 140 + 40 * index, sample.height))
    return sample.quantize(160, Image.Quantize.MAXCOVERAGE, kmeans=1)


def save_gif(frames: Iterable[GifFrame], path: str | Path) -> None:
    with reporting_os_errors(f"write {path}"), atomic_open(path) as file:  # first, so that a bad path fails at once
        images: list[Image.Image] = []
        durations = []
        for image, milliseconds in frames:
            palette = images[0] if images else _palette(image)
            images.append(image.quantize(palette=palette, dither=Image.Dither.NONE))
            durations.append(milliseconds)
        images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
