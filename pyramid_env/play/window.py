"""The loop that puts a screen in a real window."""

import sys
import time

import pygame

from pyramid_env.game import Game
from pyramid_env.play.screens.base import Screen
from pyramid_env.play.sounds import Speaker
from pyramid_env.render import render_text
from pyramid_env.render.display import FRAME_SECONDS, in_pixels, open_window

DOZE_AFTER, DOZE_SECONDS = 1.0, 0.04  # pygame's blocking wait polls every millisecond, so the loop sleeps instead
SWITCH_SECONDS = 0.001  # how long a thinking agent may keep the interpreter from the painter


def run(screen: Screen) -> None:
    """Until the user closes the window. However it ends, the game is saved."""
    _load_kernels()
    window, speaker, switch = open_window(screen.title), Speaker(), sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        _loop(screen, window, speaker)
    finally:
        screen.close()
        sys.setswitchinterval(switch)
        pygame.key.set_repeat()
        speaker.close()
        window.destroy()


def _load_kernels() -> None:
    """Use every kernel that the painting thread needs. Numba compiles one at a time, so a first use in mid-game would
    freeze the window for as long as an agent or the solver is being compiled.
    """
    render_text(Game(0, moves=["draw"]))


def _loop(screen: Screen, window: pygame.Window, speaker: Speaker) -> None:
    screen.paint(window.get_surface())  # the first frame makes the table, which would eat into the deal's animation
    window.flip()
    opened, active, fullscreen, typing = time.monotonic(), 0.0, False, False
    while not screen.closed:
        now = time.monotonic() - opened
        screen.tick(now)
        events = pygame.event.get()
        for event in events:
            screen.handle(in_pixels(event, window.size, window.get_surface().size))
        if screen.fullscreen != fullscreen:
            fullscreen = screen.fullscreen
            window.set_fullscreen(desktop=True) if fullscreen else window.set_windowed()
        if (screen.typing is not None) != typing:  # a held key repeats in a text field, but never plays cards
            typing = not typing
            pygame.key.set_repeat(*(400, 40) if typing else ())
        if screen.stale and screen.visible:
            screen.paint(window.get_surface())
            window.flip()
        for name in screen.sounds:
            speaker.play(name)
        screen.sounds.clear()
        if events or screen.moving:
            active = now
        pause = FRAME_SECONDS if now < active + DOZE_AFTER else DOZE_SECONDS
        time.sleep(max(opened + now + pause - time.monotonic(), 0.001))
