"""Text, stills and GIFs."""

import io
import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import ALL_RULES, card_name
from pyramid_env.render import cards, gfx, render_png, render_rgb, render_text, write_gif
from pyramid_env.render.board import Board
from pyramid_env.render.layout import REMOVED, STOCK, WASTE, BoardLayout, Rect
from pyramid_env.render.themes import THEMES

SORTED = Deal(tuple(range(52)))


def test_text():
    assert render_text(Game(SORTED, Rules("face-down"), ["6d 7c", "draw"])).splitlines() == [
        "             Ac",
        "           Ad  Ah",
        "         As  2c  2d",
        "       2h  2s  3c  3d",
        "     3h  3s  4c  4d  4h",
        "   4s  5c  5d  5h  5s  6c",
        " .  [6h][6s] .  [7d][7h][7s]",
        "",
        "Stock ## (23)   Waste 8c (1)   Removed 2",
        "Pass 1 of 2   Moves 2   Points 10",
        "Last move: draw",
    ]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_nothing_shows_the_order_of_unseen_cards(rules):
    order = Deal.of(3).cards
    one, other = (Game(Deal(deal), rules, ["draw"] * 3) for deal in (order, order[:32] + order[:31:-1]))
    assert render_text(one) == render_text(other)
    assert not any(card_name(card) in render_text(one).split() for card in one.unseen)
    assert np.array_equal(render_rgb(one), render_rgb(other))


def test_every_position_of_a_game_looks_different_and_is_a_fresh_array():
    game, frames = Game(42), []
    while not game.over:
        game.play(game.legal_actions[0])
        frames.append(render_rgb(game, "standard", seconds=0, size=(400, 300)))
    assert len({frame[20:].tobytes() for frame in frames}) == len(frames)  # below the status bar
    assert all((frame.shape, frame.dtype, frame.flags.writeable) == ((300, 400, 3), np.uint8, True) for frame in frames)
    assert not np.shares_memory(render_rgb(game), render_rgb(game))


def test_the_clock_defaults_to_an_agents():
    game = Game(42, moves=["draw"] * 5)
    assert np.array_equal(render_rgb(game), render_rgb(game, seconds=10))
    assert not np.array_equal(render_rgb(game), render_rgb(game, seconds=11))


def test_png_is_the_same_picture():
    assert np.array_equal(Image.open(io.BytesIO(render_png(Game(1)))), render_rgb(Game(1), size=(640, 480)))


def test_bad_arguments_are_named(tmp_path):
    assert render_rgb(Game(1), size=(64, 64)).shape == (64, 64, 3)
    with pytest.raises(InputError, match="size"):
        render_rgb(Game(1), size=(0, 600))
    with pytest.raises(InputError, match="scoring"):
        render_rgb(Game(1), "vegas")
    with pytest.raises(InputError, match="cannot write"):
        write_gif(Game(1), tmp_path)


def test_a_gif_runs_from_the_deal_to_the_last_move(tmp_path):
    game = Game(42, moves=["draw"] * 2)
    write_gif(game, tmp_path / "game.gif")
    with Image.open(tmp_path / "game.gif") as gif:
        assert gif.n_frames == 11
        for frame, position in ((0, game.copy(0)), (10, game)):
            gif.seek(frame)
            error = np.abs(np.array(gif.convert("RGB"), int) - render_rgb(position, size=(640, 480)))
            assert error.max() < 64


@pytest.mark.parametrize("size", [(640, 400), (800, 520), (1920, 950), (500, 900), (3000, 400)], ids=str)
def test_the_layout_fills_its_area_and_half_covers_each_row(size):
    area = Rect((0, 30), size)
    layout = BoardLayout.of(area)
    pyramid = layout.slots[0].unionall(layout.slots[:28])
    assert max(pyramid.w / area.w, pyramid.h / area.h) > 0.9
    assert layout.slots[1].top == layout.slots[0].centery
    others = [layout.slots[STOCK], layout.slots[WASTE], layout.slots[REMOVED], layout.counter, layout.draw]
    assert all(area.contains(rect) for rect in [pyramid, *others])
    assert all(rect.collidelist(layout.slots[:28]) == -1 for rect in others)
    assert not any(one.colliderect(other) for one, other in combinations(others, 2))


@pytest.mark.parametrize(("theme", "size"), [("felt", (90, 126)), ("felt", (40, 56)), ("contrast", (90, 126))])
def test_the_top_half_tells_every_card_apart(theme, size):
    faces = (cards.face(rank, suit, size, THEMES[theme]) for rank in range(1, 14) for suit in (0, 1, 2, 3, None))
    assert len({gfx.image_of(face.subsurface(0, 0, size[0], size[1] // 2)).tobytes() for face in faces}) == 65


def test_no_sliver_of_a_pip_shows_between_the_cards_that_cover_it():
    board, surface = Board(Rect(0, 0, 1920, 1080)), gfx.new_surface((1920, 1080))
    board.show(Game(SORTED))
    board.paint(surface)
    for rect in board.layout.slots[:21]:
        gap = [surface.get_at((rect.centerx, y)) for y in range(rect.centery, rect.bottom - 4)]
        assert all(min(pixel[:3]) > 100 for pixel in gap)


@pytest.mark.parametrize("rank", range(1, 14))
def test_a_rank_does_not_touch_the_suit_under_it(rank):
    face = cards.face(rank, 0, (200, 280), THEMES["felt"])
    assert np.array(gfx.image_of(face))[56:60, 6:46].min() > 200


def test_a_move_flies_and_then_lands_on_the_still_picture():
    def painted(board, now):
        surface = gfx.new_surface((800, 600))
        board.paint(surface, now)
        return gfx.image_of(surface).tobytes()

    flying, still, game = Board(Rect(0, 0, 800, 600)), Board(Rect(0, 0, 800, 600)), Game(SORTED)
    flying.show(game)
    game.play("6d 7c")
    flying.show(game, now=10, seconds=1)
    still.show(game)
    assert len({painted(flying, now) for now in (10, 10.3, 10.6, 11)}) == 4
    assert painted(flying, 11) == painted(still, 0)
    assert flying.moving(10.9) and not flying.moving(11)


def test_pygame_loads_late_and_quietly_and_an_invisible_driver_is_no_display():
    code = """
import sys
from pyramid_env import Game
from pyramid_env.render import Viewer, render_rgb, render_text
viewer, text = Viewer(), render_text(Game(1))
assert "pygame" not in sys.modules
render_rgb(Game(1))
viewer.show(Game(1))
viewer.show(Game(1))
"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "PYGAME_"))}
    environment = {name: value for name, value in environment.items() if "DISPLAY" not in name}
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout == (render_text(Game(1)) + "\n") * 2
    assert done.stderr.count("no display") == 1
