"""Anti-aliased text and shapes as cached surfaces. None of it needs a display, or pygame to be initialised."""

import io
import math
from functools import lru_cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import pygame
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from pygame import Rect, Surface

from pyramid_env.render.display_list import DrawTarget

WHITE, MUTED, GOLD, DARK = "#f7f4ec", "#b9c2c0", "#f5c451", "#14191d"
GREEN, RED, BLUE, HINT = "#62d68b", "#ff7468", "#5cc8ff", "#ff8f1f"
SHADE = "#0a0e1299"
REGULAR, BOLD, SERIF, MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif-Bold", "DejaVuSansMono"


@lru_cache(maxsize=64)
def _font(font: str, size: int) -> ImageFont.FreeTypeFont:
    matplotlib = find_spec("matplotlib")  # it ships the DejaVu fonts, and finding it does not import it
    if matplotlib is None or matplotlib.origin is None:
        raise ModuleNotFoundError("drawing needs the fonts that come with matplotlib: pip install matplotlib")
    path = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{font}.ttf"
    return ImageFont.truetype(path, max(size, 4), layout_engine=ImageFont.Layout.BASIC)


def surface_of(image: Image.Image) -> Surface:
    """In the pixel order of a window, which pygame blits fastest."""
    return pygame.image.frombytes(image.convert("RGBA").tobytes("raw", "BGRA"), image.size, "BGRA")


def image_of(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def new_surface(size: tuple[int, int]) -> Surface:
    """An opaque surface to paint a frame on."""
    return Surface(size, 0, 32)


@lru_cache(maxsize=4096)
def _advance(letter: str, size: int, font: str) -> float:
    return _font(font, size).getlength(letter)


@lru_cache(maxsize=2048)
def _glyph(letter: str, size: int, font: str) -> Surface:
    """Black, with a margin of `size` on either side. Text is set from these, since Pillow takes long over each line."""
    loaded = _font(font, size)
    image = Image.new("LA", (math.ceil(_advance(letter, size, font)) + 2 * size, sum(loaded.getmetrics())))
    ImageDraw.Draw(image).text((size, 0), letter, (0, 255), loaded)
    return surface_of(image)


@lru_cache(maxsize=2048)
def text_width(text: str, size: float, font: str = REGULAR) -> int:
    return round(sum(_advance(letter, round(size), font) for letter in text.replace("\n", " ")))


@lru_cache(maxsize=1024)
def text_image(text: str, size: float, colour: str = WHITE, font: str = REGULAR) -> Surface:
    points = round(size)
    picture = Surface((text_width(text, size, font) + 2, sum(_font(font, points).getmetrics())), pygame.SRCALPHA, 32)
    picture.fill(colour + "00")
    left = 1.0 - points
    for letter in text.replace("\n", " "):
        picture.blit(_glyph(letter, points, font), (round(left), 0), special_flags=pygame.BLEND_RGBA_MAX)
        left += _advance(letter, points, font)
    return picture


def blit_at(surface: DrawTarget, picture: Surface, **anchor: Any) -> Rect:
    """Blit by an anchor such as `center=(x, y)`."""
    rect = picture.get_rect(**anchor)
    surface.blit(picture, rect)
    return rect


@lru_cache(maxsize=256)
def shorten(text: str, size: float, width: float, font: str = REGULAR, keep_end: bool = False) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if text_width(text, size, font) <= width:
        return text
    for length in range(min(len(text) - 1, int(4 * width / size)), 0, -1):
        cut = "…" + text[-length:] if keep_end else text[:length].rstrip() + "…"
        if text_width(cut, size, font) <= width:
            return cut
    return ""


@lru_cache(maxsize=128)
def wrap(text: str, size: float, width: float) -> tuple[str, ...]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(shorten(word, size, width, keep_end=True))
    return tuple(lines)


def svg_image(body: str, box: tuple[float, float], size: tuple[int, int]) -> Surface:
    """Rasterise SVG elements, drawn in a `box` of their own units, to `size` pixels."""
    width, height = max(size[0], 1), max(size[1], 1)
    scaled = f'<g transform="scale({width / box[0]} {height / box[1]})">{body}</g>'
    document = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{scaled}</svg>'
    return pygame.image.load(io.BytesIO(document.encode()), "shape.svg").convert(Surface((1, 1), pygame.SRCALPHA, 32))


def _paint(kind: str, colour: str | None) -> str:
    if colour is None:
        return f'{kind}="none"'
    return f'{kind}="{colour[:7]}" {kind}-opacity="{pygame.Color(colour).a / 255}"'


@lru_cache(maxsize=128)
def rounded_rect(
    size: tuple[int, int], radius: float, fill: str | None, edge: str | None = None, line: float = 1
) -> Surface:
    """A rounded rectangle. Colours are "#rrggbb" or "#rrggbbaa"."""
    corner = math.ceil(radius + line) + 1
    width, height = (2 * corner + 1 if side > 4 * corner else side for side in size)
    if (width, height) != tuple(size):  # rasterising is slow, so a long one is a short one with its middle stretched
        return _stretched(rounded_rect((width, height), radius, fill, edge, line), size, corner)
    inset = line / 2 if edge else 0
    shape = f'x="{inset}" y="{inset}" width="{size[0] - 2 * inset}" height="{size[1] - 2 * inset}" rx="{radius}"'
    body = f'<rect {shape} {_paint("fill", fill)} {_paint("stroke", edge)} stroke-width="{line}"/>'
    return svg_image(body, (max(size[0], 1), max(size[1], 1)), size)


def _stretched(small: Surface, size: tuple[int, int], corner: int) -> Surface:
    large = Surface(size, pygame.SRCALPHA, small)
    across, down = (
        [(0, corner, 0, corner), (corner, 1, corner, side - 2 * corner), (corner + 1, corner, side - corner, corner)]
        if side != short
        else [(0, side, 0, side)]
        for side, short in zip(size, small.size, strict=True)
    )
    for (x, width, to_x, to_width), (y, height, to_y, to_height) in product(across, down):
        part = large.subsurface(to_x, to_y, to_width, to_height)
        pygame.transform.scale(small.subsurface(x, y, width, height), part.size, part)
    return large


@lru_cache(maxsize=32)
def shadow_image(size: tuple[int, int], blur: int, colour: str) -> Surface:
    """A soft shadow or glow for a rectangle of `size`, to be centred on it."""
    margin = 2 * blur
    mask = Image.new("L", (size[0] + 2 * margin, size[1] + 2 * margin))
    box = (margin, margin, margin + size[0] - 1, margin + size[1] - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, min(size) // 12, pygame.Color(colour).a)
    image = Image.new("RGB", mask.size, colour[:7])
    image.putalpha(mask.filter(ImageFilter.GaussianBlur(blur * 0.8)))
    return surface_of(image)


@lru_cache(maxsize=512)
def pill(text: str, size: float, colour: str = WHITE, fill: str = SHADE, font: str = BOLD) -> Surface:
    """Text on a capsule."""
    words = text_image(text, size, colour, font)
    shape = (words.width + round(size * 1.1), words.height + round(size * 0.4))
    capsule = rounded_rect(shape, shape[1] / 2, fill).copy()
    blit_at(capsule, words, center=capsule.get_rect().center)
    return capsule


# Strokes on a 24 x 24 grid.
_ICONS = {
    "new": "M12 5v14M5 12h14",
    "retry": "M19.5 13a7.6 7.6 0 1 1-2.6-6.7L20 9M20 4v5h-5",
    "deal": "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
    "undo": "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-4",
    "redo": "M15 4l5 5l-5 5M20 9H10a5.5 5.5 0 0 0 0 11h4",
    "hint": "M9.5 17c0-3-3.5-4-3.5-8a6 6 0 0 1 12 0c0 4-3.5 5-3.5 8zM10 21h4",
    "ask": "M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5L21 21",
    "play": "M7 4.5l13 7.5l-13 7.5z",
    "pause": "M8 5v14M16 5v14",
    "step": "M6 5.5l9 6.5l-9 6.5zM19 5v14",
    "back": "M18 5.5l-9 6.5l9 6.5zM5 5v14",
    "next": "M4 12h15M13 6l6 6l-6 6",
    "previous": "M20 12H5M11 6l-6 6l6 6",
    "swap": "M4 8h15M15 4l4 4l-4 4M20 16H5M9 12l-4 4l4 4",
    "agent": "M5 9h14v11H5zM12 9V5M12 4v.4M9 13.5v1.5M15 13.5v1.5",
    "chances": "M18 5L6 19M7.5 5a2.5 2.5 0 1 0 .01 0zM16.5 14a2.5 2.5 0 1 0 .01 0z",
    "review": "M4 4v16h16M7 14l4-5l4 3l5-6",
    "slower": "M11 6l-6 6l6 6M19 6l-6 6l6 6",
    "faster": "M13 6l6 6l-6 6M5 6l6 6l-6 6",
    "flag": "M6 21V4h13l-3 4.5l3 4.5H6",
    "record": "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3.5c0 4 1.5 5 3.7 5M17 6h3.5c0 4-1.5 5-3.7 5M12 15v5M8 20h8",
    "options": "M4 6h16M4 12h16M4 18h16M9 3.5v5M16 9.5v5M8 15.5v5",
    "menu": "M4 6h16M4 12h16M4 18h16",
    "help": "M8 8.5a4 4 0 1 1 6 3.4c-1.4.8-2 1.6-2 3.1M12 19.3v.4",
    "copy": "M9 9h11v12H9zM15 6V3H4v12h2",
    "close": "M6 6l12 12M18 6L6 18",
    "lock": "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
    "pyramid": "M11.5 4L2 18.5l12.5 2l7.5-4zM11.5 4l3 16.5",
}


@lru_cache(maxsize=128)
def icon(name: str, size: int, colour: str = WHITE) -> Surface:
    stroke = f'{_paint("stroke", colour)} stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
    return svg_image(f'<path d="{_ICONS[name]}" fill="none" {stroke}/>', (24, 24), (size, size))
