"""Opening a real window, and finding out when there can be none."""

import os
import sys

import pygame

from pyramid_env.render import gfx

MIN_SIZE = (640, 480)
FRAME_SECONDS = 1 / 60
_INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")


def has_display() -> bool:
    """SDL falls back to an invisible driver without a word. That counts as a display only if the user chose it."""
    chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    if sys.platform == "linux" and not (chosen or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # or SDL would turn SIGTERM into a closed window
    os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    was_running = pygame.display.get_init()
    try:
        pygame.display.init()
    except pygame.error:
        return False
    if chosen or pygame.display.get_driver() not in _INVISIBLE_DRIVERS:
        return True
    if not was_running:
        pygame.display.quit()
    return False


def open_window(title: str, size: tuple[int, int] | None = None) -> pygame.Window:
    """A resizable window, by default of a size that suits the desktop. Call `has_display` first."""
    if pygame.display.get_driver() == "x11":  # frames are ready-made pixels: OpenGL would only add a copy
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    desktop = pygame.display.get_desktop_sizes()[0]
    height = max(min(desktop[1] * 4 // 5, desktop[0] * 3 // 5), 600)
    if size is None or size[0] > desktop[0] or size[1] > desktop[1]:
        size = (height * 4 // 3, height)
    size = (max(size[0], MIN_SIZE[0]), max(size[1], MIN_SIZE[1]))
    window = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
    window.minimum_size = MIN_SIZE
    emblem = gfx.rounded_rect((64, 64), 12, "#187a46").copy()
    gfx.blit_at(emblem, gfx.icon("pyramid", 52, gfx.GOLD), center=(32, 32))
    window.set_icon(emblem)
    return window


def in_pixels(event: pygame.Event, points: tuple[int, int], pixels: tuple[int, int]) -> pygame.Event:
    """On a Retina screen the pointer is reported in the window's points, and its surface has more pixels than those."""
    if points != pixels and hasattr(event, "pos"):
        event.pos = tuple(at * many // max(few, 1) for at, many, few in zip(event.pos, pixels, points, strict=True))
    return event
