"""Where things go: a size in, rectangles out.

A slot is somewhere a card can lie: the pyramid places 0 to 27 (`game.board` has the diagram), then the three piles.

    STOCK  WASTE        0              REMOVED
    pass              1   2
    Draw            3   4   5
                       ...
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from pygame import Rect

from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, ROW, ROWS

WASTE, STOCK, REMOVED = range(PYRAMID_SIZE, PYRAMID_SIZE + 3)

_ASPECT = 1.4  # a card's height; like the rest, in card widths
_PITCH = 1.06  # from one card to the next in a row
_MARGIN = 0.13
_NEEDED = (ROWS * _PITCH + 2 * _MARGIN, (ROWS + 1) / 2 * _ASPECT + 2 * _MARGIN)
_WIDEST = 10.6  # on a wider table the piles stay within reach of the pyramid
_LARGER_SHARE = 0.56
_MOST_STEP, _MOST_LIFT = 0.8, 1.1  # of a spread board, in card heights: from row to row, and from the piles to the apex


@lru_cache(maxsize=4)
def unit_of(size: tuple[int, int]) -> float:
    """The scale of text and controls: 1 at 800x600. It grows more slowly than the window, to leave the cards room."""
    fit = min(size[0] / 800, size[1] / 600)
    return round(min(fit, fit**0.75), 2)


def status_bar(size: tuple[int, int]) -> Rect:
    return Rect(0, 0, size[0], round(32 * unit_of(size)))


def board_width(height: int) -> int:
    """The width that a board needs to fill this height."""
    return math.ceil(height * _NEEDED[0] / _NEEDED[1])


def card_width(area: Rect) -> int:
    """The widest card with which a board fits the area."""
    return max(int(min(area.w / _NEEDED[0], area.h / _NEEDED[1])), 4)


@dataclass(frozen=True)
class BoardLayout:
    """One board. `slots` has a rectangle for each slot; the pass counter and the Draw button lie under the stock."""

    area: Rect
    card: tuple[int, int]
    slots: tuple[Rect, ...]
    counter: Rect
    draw: Rect

    @classmethod
    def of(cls, area: Rect, spread: bool = False) -> "BoardLayout":
        """Each row half covers the one above. A `spread` board in a narrow area uses the height that is left."""
        width = card_width(area)
        height = 2 * int(width * _ASPECT / 2)
        room = int(area.h - 2 * _MARGIN * width) - height if spread else 0
        step = max(min(room // (ROWS - 1), int(_MOST_STEP * height)), height // 2)
        lift = max(min(room - (ROWS - 1) * step, int(_MOST_LIFT * height)), 0)
        top = area.centery - (lift + (ROWS - 1) * step + height + 1) // 2
        pyramid = []
        for row, column in zip(ROW.tolist(), COLUMN.tolist(), strict=True):
            left = round(area.centerx + ((column - row / 2) * _PITCH - 0.5) * width)
            pyramid.append(Rect(left, top + lift + row * step, width, height))
        reach = round(min(area.w / 2 - 1.6 * _MARGIN * width, _WIDEST * width / 2))
        stock = Rect(area.centerx - reach, top, width, height)
        waste = stock.move(round(1.16 * width), 0)
        removed = Rect(area.centerx + reach - width, top, width, height)
        counter = Rect(stock.x, stock.bottom + round(0.09 * width), width, max(round(0.24 * width), 14))
        draw = Rect(stock.x, counter.bottom + round(0.06 * width), width, max(round(0.38 * width), 24))
        return cls(area, (width, height), (*pyramid, waste, stock, removed), counter, draw)


def split(area: Rect) -> tuple[Rect, Rect]:
    """Two boards, the first a little larger: side by side or one under the other, whichever gives larger cards."""
    width, height = round(area.w * _LARGER_SHARE), round(area.h * _LARGER_SHARE)
    beside = Rect(area.x, area.y, width, area.h), Rect(area.x + width, area.y, area.w - width, area.h)
    stacked = Rect(area.x, area.bottom - height, area.w, height), Rect(area.x, area.y, area.w, area.h - height)
    return max(beside, stacked, key=lambda halves: card_width(halves[0]))
