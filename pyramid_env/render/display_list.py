"""Painting only what has changed. A frame is recorded whole, and compared with the one before."""

from itertools import zip_longest
from typing import Any

from pygame import Rect, Surface

_DrawCall = tuple[Surface | str, int, int, int, int]  # a picture or a colour, and its rectangle


class DisplayList:
    """Draw calls that are worked out once, and may be painted in many frames."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._calls: list[_DrawCall] = []

    def blit(self, picture: Surface, corner: Any) -> None:
        self._calls.append((picture, int(corner[0]), int(corner[1]), *picture.size))

    def fill(self, colour: str, rect: Any) -> None:
        x, y, width, height = Rect(rect)
        self._calls.append((colour, x, y, width, height))

    def paint(self, surface: "DrawTarget") -> None:
        if isinstance(surface, DisplayList):
            surface._calls += self._calls
            return
        for what, *rect in self._calls:
            surface.fill(what, rect) if isinstance(what, str) else surface.blit(what, rect)


DrawTarget = Surface | DisplayList  # what there is to paint on


class DirtyRects(DisplayList):
    """Pictures are told apart by identity, so none may be altered once it has been painted."""

    def __init__(self) -> None:
        super().__init__((0, 0))
        self._surface: Surface | None = None
        self._earlier: list[_DrawCall] = []

    def begin(self, surface: Surface) -> None:
        fresh = surface is not self._surface or surface.size != self.size
        self._earlier, self._calls = [] if fresh else self._calls, []
        self._surface, self.size = surface, surface.size

    def forget(self) -> None:
        """Paint all of the next frame."""
        self._surface = None

    def finish(self, surface: Surface) -> None:
        rects = [Rect(call[1:]) for call in self._calls]
        for region in self._changes():
            surface.set_clip(region)
            for index in region.collidelistall(rects):
                what = self._calls[index][0]
                surface.fill(what, rects[index]) if isinstance(what, str) else surface.blit(what, rects[index])
        surface.set_clip(None)

    def _changes(self) -> list[Rect]:
        """Regions that hold each draw call that came, went, or changed its place in the order."""
        old, new = set(self._earlier), set(self._calls)
        changed = old ^ new
        before, after = list(filter(new.__contains__, self._earlier)), list(filter(old.__contains__, self._calls))
        if before != after:
            changed.update(call for pair in zip_longest(before, after) if pair[0] != pair[1] for call in pair if call)
        regions: list[Rect] = []
        for region in sorted((Rect(call[1:]) for call in changed), key=_area, reverse=True):
            for other in region.collideobjectsall(regions):
                if _area(other.union(region)) <= _area(other) + _area(region):
                    other.union_ip(region)
                    break
            else:
                regions.append(region)
        whole = Rect((0, 0), self.size)
        return [whole] if sum(map(_area, regions)) > _area(whole) / 2 else regions


def _area(rect: Rect) -> int:
    return rect.w * rect.h
