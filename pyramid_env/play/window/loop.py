"""The loop that puts the app in a real window."""

import sys
import time
from collections.abc import Callable

import pygame

from pyramid_env.play.window.app import App, ShowFirstScreen
from pyramid_env.play.window.sounds import Speaker
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.render.display import FRAME_SECONDS, in_pixels, open_window

IDLE_AFTER, IDLE_SECONDS = 1.0, 0.04  # pygame's blocking wait polls every millisecond, so the loop sleeps instead
SWITCH_SECONDS = 0.0002  # how long a thinking agent may keep the interpreter from the painter
STARTUP_SECONDS = 0.5  # for the first screen, before keys and clicks go to the empty table


def run(context: WindowContext, prepare: Callable[[], ShowFirstScreen]) -> None:
    """Until the user closes the window. However it ends, the game is saved."""
    window, app, speaker = open_window("Pyramid", context.options.window), App(context), Speaker()
    switch = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        app.paint(window.get_surface())
        window.flip()
        app.open(prepare)
        context.jobs.wait(STARTUP_SECONDS)
        _loop(app, window, speaker)
    finally:
        app.close()
        sys.setswitchinterval(switch)
        pygame.key.set_repeat()
        speaker.close()
        window.destroy()


def _loop(app: App, window: pygame.Window, speaker: Speaker) -> None:
    opened, active, fullscreen, typing, size = time.monotonic(), 0.0, False, False, window.size
    while not app.closed:
        now = time.monotonic() - opened
        with app.context.jobs.paused():
            eventful = _frame(app, window, now)
        if app.fullscreen != fullscreen:
            fullscreen = app.fullscreen
            window.set_fullscreen(desktop=True) if fullscreen else window.set_windowed()
        elif window.size != size and not fullscreen and (app.closed or not eventful):
            size = window.size
            app.context.profile.change_options(window=size)
        if (app.layout.entry is not None) != typing:  # a held key repeats in a text field, but never plays cards
            typing = not typing
            pygame.key.set_repeat(*(400, 40) if typing else ())
        while app.context.sounds:
            speaker.play(app.context.sounds.pop(0))
        if eventful or app.moving or app.context.jobs.busy:
            active = now
        pause = FRAME_SECONDS if now < active + IDLE_AFTER else IDLE_SECONDS
        time.sleep(max(opened + now + pause - time.monotonic(), 0.001))


def _frame(app: App, window: pygame.Window, now: float) -> bool:
    """Returns whether there were any events."""
    app.tick(now)
    events = pygame.event.get()
    for event in events:
        app.handle(in_pixels(event, window.size, window.get_surface().size))
    if app.stale and app.visible:
        app.paint(window.get_surface())
        window.flip()
    return bool(events)
