"""The five tables, each generated from seeded noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame
from PIL import Image
from pygame import Surface

from pyramid_env.render import gfx

_WIDTH, _HEIGHT = 1200, 750  # of the pattern, which is stretched over the window
_GRAIN_TILE = 256


def _noise(rng: np.random.Generator, across: int, down: int, octaves: int = 1) -> np.ndarray:
    """float32[_HEIGHT, _WIDTH] around 0: smooth noise with this many cells, and finer layers on top."""
    total = np.zeros((_HEIGHT, _WIDTH), np.float32)
    for octave in range(octaves):
        cells = rng.standard_normal((down << octave, across << octave), np.float32)
        total += np.asarray(Image.fromarray(cells).resize((_WIDTH, _HEIGHT), Image.Resampling.BICUBIC)) / 2**octave
    return total


def _lamp(fall: float) -> np.ndarray:
    """Brightness: 1 in the middle, less towards the corners."""
    x, y = np.linspace(-1, 1, _WIDTH, dtype=np.float32), np.linspace(-0.9, 1.1, _HEIGHT, dtype=np.float32)
    return 1 - fall * (x**2 + y[:, None] ** 2) / 2


def _tint(light: np.ndarray, *colour: int) -> np.ndarray:
    return light[..., None] * np.array(colour, np.float32)


def _felt(rng: np.random.Generator) -> np.ndarray:
    return _tint(_lamp(0.5) + 0.006 * _noise(rng, 60, 40), 24, 122, 70)


def _wood(rng: np.random.Generator) -> np.ndarray:
    planks = 5
    plank, within = np.divmod(np.arange(_HEIGHT), _HEIGHT // planks)
    drift = _noise(rng, 3, 9, 2)
    rings = np.sin(np.arange(_HEIGHT)[:, None] * 0.33 + 7 * drift + rng.uniform(0, 6, planks)[plank, None])
    light = 1 + 0.05 * rings + 0.04 * _noise(rng, 10, 300, 2) + rng.uniform(-0.09, 0.09, planks)[plank, None]
    light[within == 0] *= 0.45
    light[within == 1] *= 1.12
    return _tint(light * _lamp(0.42), 134, 82, 44)


def _marble(rng: np.random.Generator) -> np.ndarray:
    slope = np.arange(_WIDTH, dtype=np.float32) * 0.006 + np.arange(_HEIGHT, dtype=np.float32)[:, None] * 0.008
    flow = 1.6 * slope + 0.7 * _noise(rng, 4, 3, 7)
    bands = 0.05 * np.sin(3 * flow) + 0.025 * np.sin(11 * flow)
    veins = np.exp(-14 * np.abs(np.sin(flow))) * (1 + 0.5 * _noise(rng, 6, 4)).clip(0)
    threads = np.exp(-18 * np.abs(np.sin(1.3 * slope[::-1] + 0.8 * _noise(rng, 5, 4, 6))))
    light = 1 + bands + 0.02 * _noise(rng, 40, 30, 3) - 0.3 * veins + 0.14 * threads
    return _tint(light * _lamp(0.35), 134, 119, 105)


def _midnight(rng: np.random.Generator) -> np.ndarray:
    sky = _tint(_lamp(0.6) * (1 + 0.05 * _noise(rng, 4, 3, 4)), 26, 38, 88)
    stars = 320
    sky[rng.integers(_HEIGHT, size=stars), rng.integers(_WIDTH, size=stars)] += 200 * rng.random((stars, 1)) ** 2
    return sky


def _black(rng: np.random.Generator) -> np.ndarray:
    return np.zeros((_HEIGHT, _WIDTH, 3), np.float32)


@dataclass(frozen=True)
class Theme:
    label: str
    pattern: Callable[[np.random.Generator], np.ndarray]
    grain: int  # the strength of the pixel noise over the pattern
    back: str
    suits: tuple[str, str, str, str] = ("#1b1b22", "#cf1f2e", "#cf1f2e", "#1b1b22")
    plain: bool = False  # large ranks, no figures, and bright outlines


THEMES = {
    "felt": Theme("Green felt", _felt, 9, "#9c1f2c"),
    "wood": Theme("Wood", _wood, 4, "#17563f"),
    "marble": Theme("Marble", _marble, 3, "#1f3f7a"),
    "midnight": Theme("Midnight", _midnight, 2, "#5a2a82"),
    "contrast": Theme("High contrast", _black, 0, "#0038c8", ("#006414", "#0030d0", "#c80000", "#000000"), True),
}
FELT = THEMES["felt"]


@lru_cache(maxsize=len(THEMES))
def _pattern(theme: Theme) -> Surface:
    pixels = theme.pattern(np.random.default_rng(13)).clip(0, 255).astype(np.uint8)
    surface = gfx.new_surface((_WIDTH, _HEIGHT))
    pygame.surfarray.blit_array(surface, pixels.swapaxes(0, 1))
    return surface


@lru_cache(maxsize=3)
def background(theme: Theme, size: tuple[int, int]) -> Surface:
    surface = pygame.transform.smoothscale(_pattern(theme), size)
    if theme.grain:
        tile = gfx.new_surface((_GRAIN_TILE, _GRAIN_TILE))
        grain = np.random.default_rng(13).integers(theme.grain, size=(_GRAIN_TILE, _GRAIN_TILE, 1))
        pygame.surfarray.blit_array(tile, grain.repeat(3, axis=2))
        for x in range(0, size[0], _GRAIN_TILE):
            for y in range(0, size[1], _GRAIN_TILE):
                surface.blit(tile, (x, y), special_flags=pygame.BLEND_RGB_ADD)
    return surface
