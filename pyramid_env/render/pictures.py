"""Stills and GIFs, painted without a display."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL import Image

from pyramid_env.game import Game
from pyramid_env.render import cards, gfx
from pyramid_env.render.scene import Scene
from pyramid_env.render.themes import FELT
from pyramid_env.support.errors import InputError, reporting_os_errors
from pyramid_env.support.files import atomic_open

SMALL = (640, 480)
MIN_SIDE, MAX_SIDE = 64, 8192
FLIGHT_FRAMES, FLIGHT_MS, HOLD_MS, FIRST_MS, LAST_MS = 4, 50, 450, 1200, 3000

GifFrame = tuple[Image.Image, int]  # a picture, and the milliseconds for which it stays


def still(game: Game, scoring: str, seconds: float | None, size: tuple[int, int]) -> Image.Image:
    if len(size) != 2 or not all(isinstance(side, int) and MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise InputError(f"a picture's size must be (width, height), each from {MIN_SIDE} to {MAX_SIDE}, not {size!r}")
    scene, surface = Scene(scoring), gfx.new_surface(size)
    scene.show(game, clock=seconds)
    scene.paint(surface)
    return gfx.image_of(surface)


def frame_times(move: int, moves: int) -> list[tuple[float, int]]:
    """The frames that show a move (0 is the deal): the part of its flight that is done, and how long each stays."""
    flight = [(frame / (FLIGHT_FRAMES + 1), FLIGHT_MS) for frame in range(1, FLIGHT_FRAMES + 1)] if move else []
    return [*flight, (1.5, LAST_MS if move == moves else HOLD_MS if move else FIRST_MS)]


def game_frames(scene: Scene, game: Game) -> Iterator[GifFrame]:
    surface = gfx.new_surface(SMALL)
    for move in range(len(game.actions) + 1):
        scene.show(game.copy(move), now=2 * move, seconds=1)
        for part, milliseconds in frame_times(move, len(game.actions)):
            scene.paint(surface, 2 * move + part)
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
