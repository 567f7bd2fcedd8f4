"""Keys: their names, and walking a panel's buttons."""

import math

import pygame
from pygame import Event

from pyramid_env.play.window.ui.widgets import Button, Placed

ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)
COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
_LABELS = {"copy": "Ctrl+C", "up": "↑", "down": "↓", "left": "←", "right": "→"}


def key_label(button: Button) -> str:
    key = button.keys.partition(" ")[0]
    return _LABELS.get(key, key.capitalize())


def held(event: Event, modifiers: int) -> bool:
    return bool(getattr(event, "mod", 0) & modifiers)


def key_name(event: Event) -> str:
    """The character that a key typed, or else its name. With Ctrl or Cmd, only Undo, Redo and Copy have one."""
    typed = getattr(event, "unicode", "").lower()
    if held(event, COMMAND):
        names = {pygame.K_z: "y" if held(event, pygame.KMOD_SHIFT) else "z", pygame.K_y: "y", pygame.K_c: "copy"}
        return names.get(event.key, "ctrl")
    if typed.isascii() and typed.isprintable() and typed.strip():
        return typed
    return pygame.key.name(event.key) if event.key else ""


def focused(buttons: Placed, focus: int | None) -> int:
    """The button that Enter presses."""
    live = _live(buttons)
    return focus if focus in live else next((index for index in live if buttons[index][0].primary), live[-1])


def steer(buttons: Placed, focus: int | None, event: Event) -> int | None:
    """The focus after a key: arrows and Tab move it."""
    live, current = _live(buttons), focused(buttons, focus)
    if event.key == pygame.K_TAB:
        return live[(live.index(current) + (-1 if held(event, pygame.KMOD_SHIFT) else 1)) % len(live)]
    if event.key not in ARROWS:
        return focus
    (right, down), here = ARROWS[event.key], buttons[current][1]

    def distance(index: int) -> float:
        dx, dy = buttons[index][1].centerx - here.centerx, buttons[index][1].centery - here.centery
        if right:
            return abs(dx) if dx * right > 0 and dy == 0 else math.inf
        return 1000 * abs(dy) + abs(dx) if dy * down > 0 else math.inf

    nearest = min(live, key=distance)
    return nearest if distance(nearest) < math.inf else current


def _live(buttons: Placed) -> list[int]:
    return [index for index, (button, _) in enumerate(buttons) if button.enabled]
