"""The window of `render_mode="human"`, on SDL's dummy driver."""

import copy

import numpy as np
import pygame
import pytest

from pyramid_env import Game
from pyramid_env.render import Viewer, gfx, render_rgb


@pytest.fixture
def viewers(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pair = Viewer(fps=1000), Viewer(fps=1000)
    for viewer in pair:
        viewer.show(Game(1))
    yield pair
    for viewer in pair:
        viewer.close()
    pygame.display.quit()


def shows(viewer, game):
    viewer.show(game)
    surface = viewer._window.get_surface()
    return np.array_equal(gfx.image_of(surface), render_rgb(game, size=surface.size))


def test_it_shows_the_game_at_any_size(viewers):
    assert shows(viewers[0], Game(2, moves=["draw"]))
    viewers[0]._window.size = (900, 500)
    assert shows(viewers[0], Game(3))
    assert viewers[0]._window.get_surface().size == (900, 500)


def test_closing_one_window_leaves_the_other(viewers):
    first, second = viewers
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=first._window))
    assert shows(second, Game(2))
    assert (first.closed, second.closed) == (True, False)
    first.show(Game(2))
    first.close()
    assert first._window is None
    assert shows(second, Game(3))


def test_quit_closes_it(viewers):
    pygame.event.post(pygame.Event(pygame.QUIT))
    viewers[0].show(Game(2))
    assert viewers[0].closed


def test_it_survives_other_code_quitting_pygame_and_being_copied(viewers):
    for quits in ([pygame.quit], [pygame.display.quit], [pygame.display.quit, pygame.quit, pygame.display.init]):
        for call in quits:
            call()
        assert all(shows(viewer, Game(2)) for viewer in viewers)
    twin = copy.deepcopy(viewers[0])
    assert shows(twin, Game(3))
    twin.close()


def test_the_pointer_is_scaled_to_a_retina_windows_pixels():
    from pyramid_env.render.display import in_pixels

    click = pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(100, 30), button=1)
    assert in_pixels(click, (800, 600), (1600, 1200)).pos == (200, 60)
    assert in_pixels(pygame.Event(pygame.KEYDOWN, key=1), (800, 600), (1600, 1200)).key == 1
