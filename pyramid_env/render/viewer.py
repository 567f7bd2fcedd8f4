"""The window of `render_mode="human"`."""

import sys
import time
import weakref
from typing import TYPE_CHECKING, Any

from pyramid_env.game import Game
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.render.text import render_text
from pyramid_env.render.toolkit import require_pygame
from pyramid_env.support.errors import InputError, require_choice

if TYPE_CHECKING:
    import pygame

    from pyramid_env.render.scene import Scene

# All windows share one event queue, so whichever viewer reads it serves the others too.
_open_viewers: "weakref.WeakSet[Viewer]" = weakref.WeakSet()


class Viewer:
    """A window that shows `fps` positions a second. With no display it says so once, and prints them.

    `scoring` is that of the score that is shown, as for `render_rgb`. A bad argument raises `InputError`.
    """

    def __init__(self, scoring: str = "timed", fps: float = 2) -> None:
        require_choice("scoring", scoring, SCORINGS)
        if not fps > 0:
            raise InputError(f"fps must be above 0, not {fps!r}")
        self.scoring, self.fps = scoring, fps
        self.closed = False
        self._printing = False
        self._window: pygame.Window | None = None
        self._scene: Scene | None = None
        self._due = 0.0

    def show(self, game: Game, seconds: float | None = None) -> None:
        """Animate the step from the last position to `game`, with `seconds` on the clock. Once closed, do nothing."""
        if self.closed:
            return
        if not self._printing and not self._open():
            print("There is no display, so the game is shown as text.", file=sys.stderr)
            self._printing = True
        if not self._printing:
            self._animate(game, seconds)
            return
        if sys.stdout.isatty():
            time.sleep(max(self._due - time.monotonic(), 0))
            self._due = time.monotonic() + 1 / self.fps
        print(render_text(game), flush=True)

    def close(self) -> None:
        """Close the window for good, as the user also can."""
        self.closed = True
        self._drop_window()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens a window of its own."""
        return Viewer, (self.scoring, self.fps)

    def _drop_window(self) -> None:
        _open_viewers.discard(self)
        if self._window is not None:
            self._window.destroy()
            self._window = None

    def _open(self) -> bool:
        require_pygame()
        import pygame

        from pyramid_env.render.display import has_display, open_window

        if not pygame.display.get_init():
            _drop_windows()
        if self._window is None:
            if not has_display():
                return False
            self._window = open_window("Pyramid")
            _open_viewers.add(self)
            pygame.register_quit(_drop_windows)
        return True

    def _animate(self, game: Game, seconds: float | None) -> None:
        from pyramid_env.render.display import FRAME_SECONDS
        from pyramid_env.render.motion import FLIGHT_SECONDS
        from pyramid_env.render.scene import Scene

        scene = self._scene = self._scene or Scene(self.scoring)
        now, period = time.monotonic(), 1 / self.fps
        self._due = max(self._due + period, now + period / 2)  # the caller's own time counts towards the pace
        flight = min(FLIGHT_SECONDS, period / 2) if game.actions and period > 4 * FRAME_SECONDS else 0
        scene.show(game, now, flight, seconds)
        stale = True
        while True:
            stale |= _read_events()
            if self._window is None:
                return
            now = time.monotonic()
            if stale:
                scene.paint(self._window.get_surface(), now)
                self._window.flip()
                stale = scene.board.moving(now)
            if now >= self._due:
                return
            time.sleep(max(min(now + FRAME_SECONDS, self._due) - time.monotonic(), 0))


def _drop_windows() -> None:
    """Other code quit pygame, as many envs do in `close`. Each viewer opens a new window at its next `show`."""
    for viewer in list(_open_viewers):
        viewer._drop_window()


def _read_events() -> bool:
    """Close the viewers that the user closed. Returns whether anything happened."""
    import pygame

    events = pygame.event.get()
    for event in events:
        closing = event.type == pygame.WINDOWCLOSE or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE)
        for viewer in list(_open_viewers):
            if event.type == pygame.QUIT or (closing and getattr(event, "window", None) is viewer._window):
                viewer.close()
    return any(event.type != pygame.MOUSEMOTION for event in events)
